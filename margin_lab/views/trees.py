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
    name="criterion",
    label="splits are chosen by",
    help="How growth scores a split. Pruning always counts errors.",
    default="gini",
    options={"gini": "Gini impurity", "misclassification": "misclassification"},
)

MIN_VALUES_FOR_TWO_THREADS = 200_000
"""A sample of this many values takes long enough to be worth a second core."""


@dataclass(frozen=True, kw_only=True)
class PruningReport:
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
    # The tree of the sequence with the least true risk.
    best_leaves: int
    best_excess_risk: float
    # The tree that cross-validation selects.
    validated_leaves: int
    validated_excess_risk: float


@lru_cache(maxsize=2)  # Moving the penalty needs no new fit.
def grow(
    P: core.PlanarDistribution, n: int, seed: int, criterion: str
) -> tuple[np.ndarray, np.ndarray, core.PrunedTree, pd.DataFrame]:
    """A sample X, y, the cross-validated tree, and the table of its pruning sequence."""
    X, y = P.sample(n, seed=seed)
    threads = 2 if X.size >= MIN_VALUES_FOR_TWO_THREADS else 1
    validated = core.PrunedTree(cv=10, criterion=criterion, n_jobs=threads).fit(X, y)
    return X, y, validated, core.pruning_report(P, validated)


def round_penalty(low: float, high: float) -> float:
    """The geometric mean of two penalties, to the fewest digits that keep it in [low, high)."""
    middle = (low * high) ** 0.5
    roundings = (float(f"{middle:.{digits}g}") for digits in range(2, 18))
    return next((penalty for penalty in roundings if low <= penalty < high), low)


def round_penalties(tree: core.PrunedTree) -> list[float]:
    """For each tree of the sequence, the root first, a short penalty that selects it."""
    lows = tree.path_.penalties.tolist()
    highs = [2 * lows[0], *lows[:-1]]  # The root's range has no upper end, so any will do.
    return [round_penalty(low, high) for low, high in zip(lows, highs, strict=True)]


def prune(
    P: core.PlanarDistribution,
    n: int,
    seed: int,
    criterion: str,
    penalty: float | None,
    branch: str,
) -> PruningReport:
    """A penalty of None leaves the choice to cross-validation."""
    X, y, validated, sequence = grow(P, n, seed, criterion)
    penalty_used = round_penalties(validated)[validated.step_] if penalty is None else penalty
    tree = validated.with_penalty(penalty_used)
    risks = sequence["excess_risk"].to_numpy()
    is_drawn = np.arange(len(sequence)) == tree.step_
    best_step = int(risks.argmin())
    return PruningReport(
        P=P,
        X=X,
        y=y,
        tree=tree,
        branch=branch,
        sequence=sequence.assign(selected=is_drawn, true_risk=P.bayes_risk() + risks),
        nodes=core.node_report(P, tree),
        by_cross_validation=penalty is None,
        penalty=penalty_used,
        leaves=tree.n_leaves_,
        training_error=tree.path_.errors[tree.step_] / n,
        excess_risk=risks[tree.step_],
        bayes_risk=P.bayes_risk(),
        best_leaves=int(tree.path_.leaves[best_step]),
        best_excess_risk=risks[best_step],
        validated_leaves=validated.n_leaves_,
        validated_excess_risk=risks[validated.step_],
    )


def prune_without_branch(
    P: core.PlanarDistribution, n: int, seed: int, criterion: str, penalty: float | None
) -> PruningReport:
    return prune(P, n, seed, criterion, penalty, branch="")


def map_with_branch(report: PruningReport) -> core.plot.Figure:
    return core.plot.leaves(
        report.P, report.tree, report.X, report.y, report=report.nodes, branch=report.branch
    )


def drawing(report: PruningReport) -> core.plot.Figure:
    return core.plot.tree(report.tree, report.X, branch=report.branch)


def error_curves(report: PruningReport) -> core.plot.Figure:
    return core.plot.pruning_errors(report.sequence, report.leaves, report.bayes_risk)


def leaf_map(report: PruningReport) -> core.plot.Figure:
    return core.plot.leaves(report.P, report.tree, report.X, report.y, report=report.nodes)


def _format_penalty(penalty: float) -> str:
    return figure(penalty, digits=6)


def _slider_stops(report: PruningReport) -> Stops:
    """A stop of the penalty's slider for each tree of the sequence, the largest tree first."""
    step = report.tree.step_
    penalties = round_penalties(report.tree)
    penalties[step] = report.penalty
    labels = [
        f"{_format_penalty(penalty)} · {leaf_count(leaves)}"
        for penalty, leaves in zip(penalties, report.tree.path_.leaves, strict=True)
    ]
    return Stops(values=penalties[::-1], labels=labels[::-1], place=len(penalties) - 1 - step)


def _describe_selection(report: PruningReport) -> str:
    leaves = f"**{leaf_count(report.leaves)}**"
    penalty = _format_penalty(report.penalty)
    if report.by_cross_validation:
        return f"Cross-validation keeps {leaves}, as a penalty of {penalty} does."
    return f"A penalty of {penalty} keeps {leaves}."


def describe_tree(report: PruningReport) -> str:
    return (
        f"{_describe_selection(report)} This tree gets {percent(report.training_error)} of its own "
        f"sample wrong, and its true excess risk is **{figure(report.excess_risk)}**."
        f"{slice_note(report)}"
    )


def describe_errors(report: PruningReport) -> str:
    risk = f"This tree's true excess risk is **{figure(report.excess_risk)}**"
    if len(report.sequence) == 1:
        text = f"No split lowers the training error, so there is one tree. {risk}."
    elif report.excess_risk <= report.best_excess_risk:
        text = f"{_describe_selection(report)} {risk}, the least of any tree in the sequence."
    else:
        least = figure(report.best_excess_risk)
        if least == figure(report.excess_risk):
            least = "slightly less"
        text = (
            f"{_describe_selection(report)} {risk}; the least in the sequence is {least}, at "
            f"{leaf_count(report.best_leaves)}."
        )
    if report.leaves != report.validated_leaves:
        text += (
            f" Cross-validation, which cannot see the true risk, picks "
            f"{leaf_count(report.validated_leaves)} ({figure(report.validated_excess_risk)})."
        )
    return text + slice_note(report)


def _is_slow(n: int, d: int, boundary: str, noise: tuple[core.NoiseRegion, ...]) -> bool:
    """Whether a frame may take over about 50 ms, by rough thresholds.

    Each noise region, like a curved boundary, makes the leaves' integrals slower.
    """
    return n * (d + 8) > 10_000 or len(noise) + (boundary != "line") > 1


_FORMULA = (
    r"Pruning keeps the subtree with the least $\text{errors}/n+\text{penalty}\times\text{leaves}$."
)
_CONTROLS = (controls.PENALTY, controls.N, controls.GAMMA, controls.BOUNDARY, controls.SEED)
_HEADLINE = Headline[PruningReport]("excess risk", lambda report: report.excess_risk)

LEAVES = View(
    key="leaves",
    title="Leaves",
    question="What does pruning do to a tree?",
    compute=prune,
    plots=(map_with_branch, drawing),
    sentence=describe_tree,
    formula=f"{_FORMULA} A leaf shows its vote, and how many of its points agree.",
    controls=_CONTROLS,
    more_controls=(CRITERION,),
    tapped=BRANCH,
    tap_hint="Tap a branch to open it.",
    sweeps=(Sweep(controls.PENALTY),),
    stops=_slider_stops,
    headline=_HEADLINE,
    slow=_is_slow,
)

ERRORS = View(
    key="errors",
    title="Errors against size",
    question="How well does cross-validation choose a tree's size?",
    compute=prune_without_branch,
    plots=(error_curves, leaf_map),
    sentence=describe_errors,
    formula=_FORMULA,
    controls=_CONTROLS,
    more_controls=(CRITERION,),
    sweeps=(Sweep(controls.PENALTY),),
    stops=_slider_stops,
    headline=_HEADLINE,
    slow=_is_slow,
)

TOPIC = Topic(
    slug="trees", title="Trees", blurb="Grow too far, then prune back.", views=(LEAVES, ERRORS)
)
