"""Plots. Each takes a result of `core`, and returns a Plotly figure.

The names listed here are public, and the other submodules are private. The list is not meant to
grow: a chart that serves one view of the dashboard is built beside that view, from `style`.
"""

from . import style
from .assumptions import checklist, failure_map
from .bounds import bound_against_n, guide_against_n, schedule
from .bridge import bridge_penalties, bridge_risks
from .comparison import compare
from .counting import class_counts, tree_classes
from .curves import curve, curve_slopes
from .eta_plots import cross_section, eta
from .figure3 import figure3_decay, figure3_lines
from .floor import floor_curves, slalom
from .held_out import held_out_errors, held_out_tree, held_out_variables
from .held_out_plane import held_out_map
from .histogram import cells, wrong_votes
from .histogram_risk import points_needed, risk_against_s
from .learnt_boundary import learnt_boundary
from .margin_sets import margin_sets
from .penalties import oracle, penalty_growth
from .profiles import control_envelope, measured_tail, tail_profile
from .proof_terms import balance, variance_ratio
from .races import race, race_slopes
from .rate_grids import best_guarantees, winners
from .rates import ranking
from .region_maps import decision_regions
from .rules import rule
from .slopes import measured_slopes
from .split import risk_on_parts, split_map
from .style import Figure
from .tree_drawing import tree
from .tree_gallery import tree_sketches
from .trees import leaves, pruning_errors
from .validation import validated_learning_curve, validation_curve
from .variables import variable_use

__all__ = [
    "Figure",
    "balance",
    "best_guarantees",
    "bound_against_n",
    "bridge_penalties",
    "bridge_risks",
    "cells",
    "checklist",
    "class_counts",
    "compare",
    "control_envelope",
    "cross_section",
    "curve",
    "curve_slopes",
    "decision_regions",
    "eta",
    "failure_map",
    "figure3_decay",
    "figure3_lines",
    "floor_curves",
    "guide_against_n",
    "held_out_errors",
    "held_out_map",
    "held_out_tree",
    "held_out_variables",
    "learnt_boundary",
    "leaves",
    "margin_sets",
    "measured_slopes",
    "measured_tail",
    "oracle",
    "penalty_growth",
    "points_needed",
    "pruning_errors",
    "race",
    "race_slopes",
    "ranking",
    "risk_against_s",
    "risk_on_parts",
    "rule",
    "schedule",
    "slalom",
    "split_map",
    "style",
    "tail_profile",
    "tree",
    "tree_classes",
    "tree_sketches",
    "validated_learning_curve",
    "validation_curve",
    "variable_use",
    "variance_ratio",
    "winners",
    "wrong_votes",
]
