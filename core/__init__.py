"""Margin Lab: distributions with known risks, and the rules that learn them.

The names listed here are the public interface. Submodules are private and may change.
"""

from . import plot
from ._errors import InputError
from .data.errors import TableError
from .data.held_out import HeldOut, held_out
from .data.held_out_curve import HeldOutCurve, held_out_curve
from .data.held_out_plane import HeldOutPlane, held_out_plane
from .data.read import read_table
from .distributions.base import Distribution, MarginExponents
from .distributions.boundaries import Checker, Circle, Corner, Line, Wave
from .distributions.boundary import Boundary
from .distributions.custom import CustomDistribution
from .distributions.designs import OneShiftDesign, QuadrantDesign, SphereDesign, TwoShiftDesign
from .distributions.examples import EXAMPLE_FORMULAS
from .distributions.margin import MarginDistribution
from .distributions.noise import NoiseRegion
from .distributions.planar import PlanarDistribution
from .distributions.slalom import Slalom
from .distributions.spline import Spline
from .integrals.level_set import LevelSetModel
from .integrals.rectangles import Rectangles
from .margins.assumptions import check_assumptions
from .margins.constants import margin_constants
from .margins.masses import margin_masses
from .margins.measured import MeasuredExponents, measure_exponents
from .margins.profiles import Profile, control_profile, margin_profile
from .margins.split import NearFarSplit, near_far_split
from .rules.exact_curve import ExactCurve
from .rules.grid_sample import GridSample
from .rules.histogram.estimators import HistogramRule, TrainValidateHistogram
from .rules.histogram.expected_risk import approximation_error, expected_excess_risk, risk_against_s
from .rules.histogram.report import CellReport, cell_report, split_risks
from .rules.histogram.risk_distribution import risk_quantiles, sample_risks
from .rules.histogram.scaled import ScaledHistogram
from .rules.histogram.tuning import better_side_above_one
from .rules.histogram.wrong_votes import wrong_vote_chances
from .rules.method import Method
from .rules.methods import METHODS, RULES
from .rules.plug_in import neighbour_risk, window_risk
from .rules.plug_in.window_rule import WindowRule
from .rules.risk import Risk, excess_risk
from .rules.simulated_curve import SimulatedCurve, Tuning
from .rules.tree.node_report import node_report
from .rules.tree.nodes import TreeNodes
from .rules.tree.optimal import OptimalTree
from .rules.tree.path import PruningPath
from .rules.tree.pruned import PrunedTree
from .rules.tree.pruning_report import oracle_report, pruning_report
from .studies.bound_curve import risks_under_bound
from .studies.bridge import bridge_means, bridge_study, bridge_trends
from .studies.figure3 import FIGURE3_FULL, FIGURE3_QUICK, Figure3Setting, figure3_study
from .studies.figure3_summary import figure3_decay, figure3_lines, figure3_means
from .studies.floor import slalom_risks
from .studies.greedy_optimal import greedy_optimal_study
from .studies.learning_curve import exact_learning_curve, local_slopes
from .studies.learnt_boundary import LearntBoundary, learnt_boundary
from .studies.race import race
from .studies.race_summary import race_means, race_ranking, race_slopes
from .studies.regions import decision_regions
from .studies.rule_curves import learning_curves, measured_slopes
from .studies.sample_size import PointsNeeded, points_needed
from .studies.simulated_curve import simulated_fit, simulated_learning_curve, simulated_slopes
from .studies.study import Study
from .theory.bounds import HistogramBound, MarginConstants
from .theory.counting import count_shapes, count_tree_classes, count_variable_lists, tree_shapes
from .theory.floor import hardest_slalom, minimax_floor
from .theory.guarantee_grid import guarantee_grid
from .theory.guide import HistogramGuide
from .theory.limits import family_slope, floor_exponent, plug_in_slope
from .theory.penalties import LinearPenalty, MarginPenalty, MinimumPenalty, VapnikPenalty
from .theory.rates import guarantees, rate_exponents
from .theory.terms import Balance

__version__ = "0.1.0"

__all__ = [
    "EXAMPLE_FORMULAS",
    "FIGURE3_FULL",
    "FIGURE3_QUICK",
    "METHODS",
    "RULES",
    "Balance",
    "Boundary",
    "CellReport",
    "Checker",
    "Circle",
    "Corner",
    "CustomDistribution",
    "Distribution",
    "ExactCurve",
    "Figure3Setting",
    "GridSample",
    "HeldOut",
    "HeldOutCurve",
    "HeldOutPlane",
    "HistogramBound",
    "HistogramGuide",
    "HistogramRule",
    "InputError",
    "LearntBoundary",
    "LevelSetModel",
    "Line",
    "LinearPenalty",
    "MarginConstants",
    "MarginDistribution",
    "MarginExponents",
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
    "SimulatedCurve",
    "Slalom",
    "SphereDesign",
    "Spline",
    "Study",
    "TableError",
    "TrainValidateHistogram",
    "TreeNodes",
    "Tuning",
    "TwoShiftDesign",
    "VapnikPenalty",
    "Wave",
    "WindowRule",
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
    "held_out_curve",
    "held_out_plane",
    "learning_curves",
    "learnt_boundary",
    "local_slopes",
    "margin_constants",
    "margin_masses",
    "margin_profile",
    "measure_exponents",
    "measured_slopes",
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
    "risk_quantiles",
    "risks_under_bound",
    "sample_risks",
    "simulated_fit",
    "simulated_learning_curve",
    "simulated_slopes",
    "slalom_risks",
    "split_risks",
    "tree_shapes",
    "window_risk",
    "wrong_vote_chances",
]
