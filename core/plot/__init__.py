"""Results in, Plotly figures out. The names listed here are public, and submodules are private."""

from .assumptions import checklist, failure_map
from .bounds import (
    balance,
    bound_against_n,
    guide_against_n,
    schedule,
    validated_learning_curve,
    validation_curve,
    variance_ratio,
)
from .bridge import bridge_penalties, bridge_risks
from .comparison import compare
from .counting import class_counts, tree_classes
from .curves import curve, curve_slopes, points_needed, risk_against_s
from .figure3 import figure3_decay, figure3_lines
from .floor import floor_curves, slalom
from .histogram import cells
from .own_data import held_out_errors, held_out_map, held_out_tree, held_out_variables
from .penalties import oracle, penalty_growth
from .profiles import control_envelope, measured_tail, tail_profile
from .races import race, race_slopes
from .rates import best_guarantees, ranking, winners
from .region_maps import decision_regions
from .rules import rule
from .sketches import tree_sketches
from .split import risk_on_parts, split_map
from .style import Figure
from .tree_drawing import tree
from .trees import leaves, pruning_errors
from .truth import cross_section, eta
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
    "leaves",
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
    "tail_profile",
    "tree",
    "tree_classes",
    "tree_sketches",
    "validated_learning_curve",
    "validation_curve",
    "variable_use",
    "variance_ratio",
    "winners",
]
