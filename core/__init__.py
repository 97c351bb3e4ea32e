"""Margin Lab: distributions with known risks, and the rules that learn them.

The names listed here are the public interface. Submodules are private and may change.
"""

from . import plot
from ._errors import InputError
from .analysis.assumptions import check_assumptions
from .analysis.bound_curve import risks_under_bound
from .analysis.constants import margin_constants
from .analysis.expected import approximation_error, expected_excess_risk, risk_against_s
from .analysis.floor import hardest_slalom, minimax_floor, slalom_risks
from .analysis.guarantee_grid import guarantee_grid
from .analysis.held_out import HeldOut, held_out
from .analysis.held_out_plane import HeldOutPlane, held_out_plane
from .analysis.histogram_report import CellReport, cell_report, split_risks
from .analysis.measured import MeasuredExponents, measure_exponents
from .analysis.plug_in import neighbour_risk, window_risk
from .analysis.profiles import Profile, control_profile, margin_profile
from .analysis.risk import Risk, excess_risk
from .analysis.scaled_histogram import ScaledHistogram
from .analysis.split import NearFarSplit, near_far_split
from .analysis.tree_path import oracle_report, pruning_report
from .analysis.tree_report import node_report
from .classifiers.histogram.rules import HistogramRule, TrainValidateHistogram
from .classifiers.tree.nodes import TreeNodes
from .classifiers.tree.optimal import OptimalTree
from .classifiers.tree.path import PruningPath
from .classifiers.tree.pruned import PrunedTree
from .data.errors import TableError
from .data.read import read_table
from .distributions.base import Distribution
from .distributions.boundaries import Checker, Circle, Corner, Line, Wave
from .distributions.boundary import Boundary
from .distributions.custom import CustomDistribution
from .distributions.designs import OneShiftDesign, QuadrantDesign, SphereDesign, TwoShiftDesign
from .distributions.examples import EXAMPLE_FORMULAS
from .distributions.margin import MarginDistribution
from .distributions.noise import NoiseRegion
from .distributions.planar import PlanarDistribution
from .distributions.rectangles import Rectangles
from .distributions.slalom import Slalom
from .distributions.spline import Spline
from .studies.best_side import better_side_above_one
from .studies.bridge import bridge_means, bridge_study, bridge_trends
from .studies.figure3 import FIGURE3_FULL, FIGURE3_QUICK, Figure3Setting, figure3_study
from .studies.figure3_summary import figure3_decay, figure3_lines, figure3_means
from .studies.greedy_optimal import greedy_optimal_study
from .studies.learning_curve import PointsNeeded, exact_learning_curve, local_slopes, points_needed
from .studies.method import Method
from .studies.methods import METHODS
from .studies.race import race
from .studies.race_summary import race_means, race_ranking, race_slopes
from .studies.regions import decision_regions
from .studies.study import Study
from .theory.bounds import HistogramBound, MarginConstants
from .theory.counting import count_shapes, count_tree_classes, count_variable_lists, tree_shapes
from .theory.guide import HistogramGuide
from .theory.limits import family_slope, floor_exponent, plug_in_slope
from .theory.penalties import LinearPenalty, MarginPenalty, MinimumPenalty, VapnikPenalty
from .theory.rates import guarantees, rate_exponents
from .theory.terms import Balance

__all__ = [
    "EXAMPLE_FORMULAS",
    "FIGURE3_FULL",
    "FIGURE3_QUICK",
    "METHODS",
    "Balance",
    "Boundary",
    "CellReport",
    "Checker",
    "Circle",
    "Corner",
    "CustomDistribution",
    "Distribution",
    "Figure3Setting",
    "HeldOut",
    "HeldOutPlane",
    "HistogramBound",
    "HistogramGuide",
    "HistogramRule",
    "InputError",
    "Line",
    "LinearPenalty",
    "MarginConstants",
    "MarginDistribution",
    "MarginPenalty",
    "MeasuredExponents",
    "Method",
    "MinimumPenalty",
    "NearFarSplit",
    "NoiseRegion",
    "OneShiftDesign",
    "OptimalTree",
    "PlanarDistribution",
    "PointsNeeded",
    "Profile",
    "PrunedTree",
    "PruningPath",
    "QuadrantDesign",
    "Rectangles",
    "Risk",
    "ScaledHistogram",
    "Slalom",
    "SphereDesign",
    "Spline",
    "Study",
    "TableError",
    "TrainValidateHistogram",
    "TreeNodes",
    "TwoShiftDesign",
    "VapnikPenalty",
    "Wave",
    "approximation_error",
    "better_side_above_one",
    "bridge_means",
    "bridge_study",
    "bridge_trends",
    "cell_report",
    "check_assumptions",
    "control_profile",
    "count_shapes",
    "count_tree_classes",
    "count_variable_lists",
    "decision_regions",
    "exact_learning_curve",
    "excess_risk",
    "expected_excess_risk",
    "family_slope",
    "figure3_decay",
    "figure3_lines",
    "figure3_means",
    "figure3_study",
    "floor_exponent",
    "greedy_optimal_study",
    "guarantee_grid",
    "guarantees",
    "hardest_slalom",
    "held_out",
    "held_out_plane",
    "local_slopes",
    "margin_constants",
    "margin_profile",
    "measure_exponents",
    "minimax_floor",
    "near_far_split",
    "neighbour_risk",
    "node_report",
    "oracle_report",
    "plot",
    "plug_in_slope",
    "points_needed",
    "pruning_report",
    "race",
    "race_means",
    "race_ranking",
    "race_slopes",
    "rate_exponents",
    "read_table",
    "risk_against_s",
    "risks_under_bound",
    "slalom_risks",
    "split_risks",
    "tree_shapes",
    "window_risk",
]
