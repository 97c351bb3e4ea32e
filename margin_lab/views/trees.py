"""Pruned trees on a known distribution."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

import core

from ..model import controls
from ..model.control_types import Choice
from ..model.view import Headline, Stops, Sweep, Topic, View
from ..model.words import figure, leaf_count, percent
from .common import BRANCH, slice_note

CRITERION = Choice(
    "criterion",
    "splits are chosen by",
    "How growth scores a split. Pruning always counts errors.",
    "gini",
    {"gini": "Gini impurity", "misclassification": "misclassification"},
)

_TWO_THREADS = 200_000
"""A sample of this many values takes long enough to be worth a second core."""


@dataclass(frozen=True)
class Pruning:
    P: core.PlanarDistribution
    X: np.ndarray
    y: np.ndarray
    tree: core.PrunedTree
    branch: str
    sequence: pd.DataFrame  # One row for each tree. `selected` marks the one that is drawn.
    nodes: pd.DataFrame
    by_cross_validation: bool
    penalty: float
    leaves: int
    training_error: float
    excess_risk: float
    bayes_risk: float
    best_leaves: int
    best_excess_risk: float
    validated_leaves: int
    validated_excess_risk: float


def round_penalty(low: float, high: float) -> float:
    """A number of few digits near the middle of the penalties from ``low`` up to ``high``."""
    rounded = (float(f"{(low * high) ** 0.5:.{digits}g}") for digits in range(2, 18))
    return next((penalty for penalty in rounded if low <= penalty < high), low)


@lru_cache(maxsize=2)  # Moving the penalty needs no new fit.
def grow(
    P: core.PlanarDistribution, n: int, seed: int, criterion: str
) -> tuple[np.ndarray, np.ndarray, core.PrunedTree, pd.DataFrame]:
    X, y = P.sample(n, seed=seed)
    threads = 2 if X.size >= _TWO_THREADS else 1
    validated = core.PrunedTree(cv=10, criterion=criterion, n_jobs=threads).fit(X, y)
    return X, y, validated, core.pruning_report(P, validated)


def round_penalties(tree: core.PrunedTree) -> list[float]:
    """A penalty for each tree of the sequence, the root first."""
    ends = tree.path_.penalties.tolist()
    return list(map(round_penalty, ends, [2 * ends[0], *ends]))


def pruned(
    P: core.PlanarDistribution,
    n: int,
    seed: int,
    criterion: str,
    penalty: float | None,
    branch: str,
) -> Pruning:
    X, y, validated, table = grow(P, n, seed, criterion)
    used = round_penalties(validated)[validated.step_] if penalty is None else penalty
    tree = validated.with_penalty(used)
    leaves, risks = tree.path_.leaves.tolist(), table["excess_risk"].to_numpy()
    drawn = np.arange(len(table)) == tree.step_
    sequence = table.assign(selected=drawn, true_risk=P.bayes_risk() + risks)
    best = int(risks.argmin())
    return Pruning(
        P, X, y, tree, branch, sequence, core.node_report(P, tree),
        by_cross_validation=penalty is None,
        penalty=used,
        leaves=tree.n_leaves_,
        training_error=tree.path_.errors[tree.step_] / n,
        excess_risk=risks[tree.step_],
        bayes_risk=P.bayes_risk(),
        best_leaves=leaves[best],
        best_excess_risk=risks[best],
        validated_leaves=validated.n_leaves_,
        validated_excess_risk=risks[validated.step_],
    )  # fmt: skip


def pruned_whole(
    P: core.PlanarDistribution, n: int, seed: int, criterion: str, penalty: float | None
) -> Pruning:
    return pruned(P, n, seed, criterion, penalty, branch="")


def linked_map(report: Pruning) -> core.plot.Figure:
    return core.plot.leaves(
        report.P, report.tree, report.X, report.y, report=report.nodes, branch=report.branch
    )


def drawing(report: Pruning) -> core.plot.Figure:
    return core.plot.tree(report.tree, report.X, branch=report.branch)


def error_curves(report: Pruning) -> core.plot.Figure:
    return core.plot.pruning_errors(report.sequence, report.leaves, report.bayes_risk)


def leaf_map(report: Pruning) -> core.plot.Figure:
    return core.plot.leaves(report.P, report.tree, report.X, report.y, report=report.nodes)


def _price(penalty: float) -> str:
    return figure(penalty, 6)


def _stops(report: Pruning) -> Stops:
    penalties, step = round_penalties(report.tree), report.tree.step_
    penalties[step] = report.penalty
    labels = [
        f"{_price(penalty)} · {leaf_count(leaves)}"
        for penalty, leaves in zip(penalties, report.tree.path_.leaves, strict=True)
    ]
    return Stops(penalties[::-1], labels[::-1], len(penalties) - 1 - step)


def _kept(report: Pruning) -> str:
    leaves, price = f"**{leaf_count(report.leaves)}**", _price(report.penalty)
    if report.by_cross_validation:
        return f"Cross-validation keeps {leaves}, as a penalty of {price} does."
    return f"A penalty of {price} keeps {leaves}."


def describe_tree(report: Pruning) -> str:
    return (
        f"{_kept(report)} This tree gets {percent(report.training_error)} of its own sample wrong, "
        f"and its true excess risk is **{figure(report.excess_risk)}**.{slice_note(report)}"
    )


def describe_errors(report: Pruning) -> str:
    risk = f"This tree's true excess risk is **{figure(report.excess_risk)}**"
    if len(report.sequence) == 1:
        sentence = f"No split lowers the training error, so there is one tree. {risk}."
    elif report.excess_risk <= report.best_excess_risk:
        sentence = f"{_kept(report)} {risk}, the least of any tree in the sequence."
    else:
        least = figure(report.best_excess_risk)
        least = "a hair less" if least == figure(report.excess_risk) else least
        best = f"{least}, at {leaf_count(report.best_leaves)}"
        sentence = f"{_kept(report)} {risk}; the least in the sequence is {best}."
    if report.leaves != report.validated_leaves:
        sentence += (
            f" Cross-validation, which cannot see the true risk, picks "
            f"{leaf_count(report.validated_leaves)} ({figure(report.validated_excess_risk)})."
        )
    return sentence + slice_note(report)


def _is_slow(n: int, d: int, boundary: str, noise: tuple[core.NoiseRegion, ...]) -> bool:
    """Each noise region, like a curved boundary, makes the leaves' integrals dearer."""
    return n * (d + 8) > 10_000 or len(noise) + (boundary != "line") > 1


_PRUNING = (
    r"Pruning keeps the subtree with the least $\text{errors}/n+\text{penalty}\times\text{leaves}$."
)
_CONTROLS = (controls.PENALTY, controls.N, controls.GAMMA, controls.BOUNDARY, controls.SEED)
_RISK = Headline[Pruning]("excess risk", lambda report: report.excess_risk)

LEAVES = View(
    "leaves",
    "Leaves",
    pruned,
    (linked_map, drawing),
    describe_tree,
    f"{_PRUNING} A leaf shows its vote, and how many of its points agree.",
    _CONTROLS,
    more=(CRITERION,),
    tapped=BRANCH,
    tap_hint="Tap a branch to open it.",
    sweeps=(Sweep(controls.PENALTY),),
    stops=_stops,
    headline=_RISK,
    slow=_is_slow,
)

ERRORS = View(
    "errors",
    "Errors against size",
    pruned_whole,
    (error_curves, leaf_map),
    describe_errors,
    _PRUNING,
    _CONTROLS,
    more=(CRITERION,),
    sweeps=(Sweep(controls.PENALTY),),
    stops=_stops,
    headline=_RISK,
    slow=_is_slow,
)

TOPIC = Topic("trees", "Trees", "Grow too far, then prune back.", (LEAVES, ERRORS))
