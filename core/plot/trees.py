"""A tree's leaves on the map, and its errors along the pruning sequence."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .. import _checks
from .._arrays import Bools, Ints
from .._errors import InputError
from ..distributions.planar import PlanarDistribution, check_planar
from ..rules.tree.node_report import FittedTree, check_tree, node_report
from ..rules.tree.nodes import TreeNodes
from . import maps, style, tree_words, vector
from .style import Figure
from .tree_drawing import CUT_NEXT, hover_marks, laid_out, node_key
from .tree_layout import Card

_MOST_SPOTS = 400
"""Only this many leaves have a tooltip on the map, the largest. The drawing reaches them all."""

_MOST_FRAMES = 40
"""If pruning cuts more branches than this at once, their outlines would hide the leaves."""


def leaves(
    P: PlanarDistribution,
    fitted: FittedTree,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    report: pd.DataFrame | None = None,
    branch: str | None = None,
    title: str = "What each leaf says",
) -> Figure:
    """A map of a tree's leaves under the true boundary, with the wrong ones hatched.

    Hovering a leaf gives its counts, vote and cost. For d > 2 the map is the slice where the other
    coordinates are 0.

    Parameters
    ----------
    P : a distribution whose η depends on x₁ and x₂ alone.
    fitted : a `PrunedTree` or an `OptimalTree`, fitted on d columns.
    X, y : the sample. It is drawn if d = 2 and it has at most 3,000 points.
    report : the tree's `core.node_report`, if that is at hand.
    branch : as for `tree`, for a map that stands beside that drawing. The map then outlines the
        branch, and what pruning cuts next, if that is at most 40 branches.
    title : the words over the map.
    """
    check_planar(P)
    check_tree(fitted)
    nodes = fitted.nodes_
    if report is None:
        report = node_report(P, fitted)
    label, wrong, cut, positives, negatives, cost = _columns(
        report, "node_report", "label", "wrong", "cut_next", "positives", "negatives", "cost"
    )
    if len(report) != len(nodes):
        raise InputError(f"report must be this tree's, of {len(nodes)} rows; got {len(report)}.")
    points, keys = maps.marks_over_a_rule(P, X, y)
    lower, upper = nodes.bounds(2)
    in_slice = np.asarray(((lower[:, 2:] < 0) & (upper[:, 2:] >= 0)).all(axis=1))
    lower, upper = np.clip(lower[:, :2], -1, 1), np.clip(upper[:, :2], -1, 1)
    shown = nodes.is_leaf & in_slice
    fills = {maps.SAYS_NEGATIVE: shown & (label < 0), maps.WRONG: shown & wrong}
    marks = [
        vector.ground(maps.SAYS_POSITIVE),
        *(vector.boxes(lower[chosen], upper[chosen], fill) for fill, chosen in fills.items()),
        vector.box_edges(lower[shown], upper[shown]),
        points,
    ]
    swatches = [maps.SAYS_POSITIVE, maps.SAYS_NEGATIVE, *[maps.WRONG] * bool((shown & wrong).any())]
    traces = [*(fill.swatch() for fill in swatches), *keys, *maps.boundary(P)]
    area = np.prod(upper - lower, axis=1) * shown
    spotted = np.argsort(-area, kind="stable")[: min(_MOST_SPOTS, int(shown.sum()))].tolist()
    drawn_as = np.arange(len(nodes))
    if branch is not None:
        top = laid_out(fitted, X, branch=branch)[0]
        cards = [card.node for card in top.walk() if in_slice[card.node]]
        spotted, drawn_as = [*dict.fromkeys(cards + spotted)], _drawn_as(nodes, top)
        if top.path and in_slice[top.node]:
            marks.append(vector.frames(lower[[top.node]], upper[[top.node]], style.GREEN))
            traces.append(style.line_key("branch", style.GREEN, width=4))
        if 0 < (cut := cut & in_slice & ~_under(nodes, cut)).sum() <= _MOST_FRAMES:
            marks.append(vector.frames(lower[cut], upper[cut], style.VIOLET, dotted=True))
            traces.append(CUT_NEXT)

    def note(node: int) -> str:
        what = f"vote: {label[node]:+}" if nodes.left[node] < 0 else "a branch"
        lines = tree_words.counts(positives[node], negatives[node]), what.replace("-", "−")
        return "\n".join([*lines, f"cost: {cost[node]:.3g}"])

    boxes = np.stack([lower[spotted], upper[spotted]], axis=2).round(4)
    notes = [note(node) for node in spotted]
    spots = [
        {"key": node_key(drawn_as[node]), "box": box, "text": text}
        for node, box, text in zip(spotted, boxes.reshape(-1, 4).tolist(), notes, strict=True)
    ]
    traces.append(hover_marks(boxes.mean(axis=2), notes))
    return maps.square(traces, [vector.layer(marks)], title, {"spots": spots})


def _drawn_as(nodes: TreeNodes, top: Card) -> Ints:
    """For each node, the folded branch of the drawing that hides it, or else itself."""
    drawn_as = np.arange(len(nodes))
    level = np.array([card.node for card in top.walk() if not card.children])
    while len(level := level[nodes.left[level] >= 0]):
        children = nodes.left[level]
        drawn_as[children] = drawn_as[children + 1] = drawn_as[level]
        level = np.concatenate([children, children + 1])
    return drawn_as


def _under(nodes: TreeNodes, splits: Bools) -> Bools:
    """Which nodes are children of these splits."""
    under = np.zeros(len(nodes), bool)
    under[nodes.left[splits]] = under[nodes.left[splits] + 1] = True
    return under


def _columns(table: pd.DataFrame, source: str, *names: str) -> list[Any]:
    if not isinstance(table, pd.DataFrame) or not len(table) or {*names} - {*table.columns}:
        raise InputError(f"report must come from {source}, with the columns {', '.join(names)}.")
    return [table[name].to_numpy() for name in names]


def pruning_errors(
    report: pd.DataFrame,
    leaves: int | None = None,
    bayes_risk: float | None = None,
    *,
    title: str = "Errors along the pruning sequence",
) -> Figure:
    """Training, cross-validated and true error against the number of leaves.

    Parameters
    ----------
    report : the result of `core.pruning_report`, or a table with its columns leaves,
        training_error, cv_error and cv_std_error.
    leaves : the size of the tree to mark. By default it is the report's selected tree.
    bayes_risk : the distribution's. With it, the true risk is drawn too.
    title : the words over the chart.
    """
    names = "leaves", "training_error", "cv_error", "cv_std_error"
    x, training, cv, spread = _columns(report, "pruning_report", *names)
    if leaves is None:
        leaves = x[_columns(report, "pruning_report", "selected")[0].argmax()]
    leaves = _checks.integer("leaves", leaves, 1)
    dots = "lines+markers" if len(report) <= 40 else "lines"
    traces = [style.line(x, training, "training", style.GOLD, "dash", mode=dots)]
    if not np.isnan(cv).all():
        low, high = np.maximum(cv - spread, 0).round(6), (cv + spread).round(6)
        traces += [
            style.line(x, cv, "validation", style.VIOLET, "dot", mode=dots),
            style.band(x, low, high, "± 1 s.e.", style.VIOLET),
        ]
    ends = [1, max(x.max(), 2)]
    if bayes_risk is not None:
        least = _checks.number("bayes_risk", bayes_risk, 0, 1)
        risk = least + _columns(report, "pruning_report", "excess_risk")[0]
        traces += [
            style.line(x, risk, "true risk", style.GREEN, width=4, mode=dots),
            style.line(ends, [least] * 2, "Bayes risk", style.GREY, width=2),
        ]
    return style.quick_figure(
        traces,
        style.log_axis("leaves", ends),
        style.axis("points misclassified", rangemode="tozero", tickformat=".3~%"),
        [style.upright(leaves, "this tree", log=True)],
        room=(68, 22, 52),
        title=title,
    )
