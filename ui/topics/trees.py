"""Pruned trees on the margin family."""

import numpy as np

import core
from core._arrays import Floats, Ints
from core.plot import trees

from ..model import controls
from ..model.control_types import Choice
from ..model.view import Result, Sweep, Topic, Values, View
from ..model.words import figure, leaf_count, percent
from .common import draw_sample, slice_note

CRITERION = Choice(
    "criterion",
    "splits are chosen by",
    "How growth scores a split. Pruning always counts errors.",
    "gini",
    {"gini": "Gini impurity", "misclassification": "misclassification"},
)


def grow(P: core.MarginDistribution, X: Floats, y: Ints, criterion: str) -> Values:
    validated = core.PrunedTree(cv=10, criterion=criterion, random_state=0).fit(X, y)
    table = core.pruning_report(P, validated)
    return locals()


def prune(validated: core.PrunedTree, penalty: float | None) -> Values:
    tree = validated if penalty is None else validated.with_penalty(penalty)
    return locals()


def _risk(result: Result) -> str:
    return figure(result.table["excess_risk"][result.tree.step_])


def _describe_tree(result: Result) -> str:
    chooser = (
        "Cross-validation" if result.penalty is None else f"A penalty of {figure(result.penalty)}"
    )
    wrong = result.table["training_error"][result.tree.step_]
    return (
        f"{chooser} keeps **{leaf_count(result.tree.n_leaves_)}**. This tree gets {percent(wrong)} "
        "of its own sample wrong, and its true excess risk is "
        f"**{_risk(result)}**.{slice_note(result)}"
    )


def _describe_errors(result: Result) -> str:
    table = result.table
    if len(table) == 1:
        return (
            "No split lowers the training error, so there is one tree. Its excess risk is "
            f"{_risk(result)}."
        )
    best, chosen = table.loc[table["excess_risk"].idxmin()], table.loc[result.validated.step_]
    return (
        "Training error falls at every step. The true risk is least at "
        f"**{leaf_count(best.leaves)}** (excess {figure(best.excess_risk)}). Cross-validation, "
        f"which cannot see the true risk, picks **{leaf_count(chosen.leaves)}** "
        f"(excess {figure(chosen.excess_risk)})."
    )


def _along_the_sequence(result: Result) -> list[float]:
    penalties = result.tree.path_.typical_penalties
    steps = np.unique(np.geomspace(1, len(penalties), 30).round().astype(int)) - 1
    return penalties[steps[::-1]].tolist()


_PRUNING = (
    r"Pruning keeps the subtree with the least $\text{errors}/n+\text{penalty}\times\text{leaves}$."
)
_CONTROLS = (controls.PENALTY, controls.N, controls.GAMMA, controls.BOUNDARY, controls.SEED)

LEAVES = View(
    "leaves",
    "Leaves",
    (draw_sample, grow, prune),
    (
        lambda r: trees.leaf_map(r.P, r.tree.nodes_, r.X, r.y),
        lambda r: trees.tree_drawing(r.tree.nodes_),
    ),
    _describe_tree,
    _PRUNING,
    _CONTROLS,
    more=(CRITERION,),
    sweeps=(
        Sweep(
            controls.PENALTY,
            _along_the_sequence,
            lambda r: f"{leaf_count(r.tree.n_leaves_)}: excess risk {_risk(r)}",
        ),
    ),
)

ERRORS = View(
    "errors",
    "Errors against size",
    (draw_sample, grow, prune),
    (
        lambda r: trees.pruning_errors(r.table, r.tree.n_leaves_, r.P.bayes_risk()),
        LEAVES.charts[0],
    ),
    _describe_errors,
    _PRUNING,
    _CONTROLS,
    more=(CRITERION,),
)

TOPIC = Topic("trees", "Trees", "Grow too far, then prune back.", (LEAVES, ERRORS))
