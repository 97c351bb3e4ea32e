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
from . import maps, style, svg, tree_labels
from .style import Figure
from .tree_drawing import PRUNED_NEXT_LEGEND, hover_trace, lay_out, node_key
from .tree_layout import DrawnNode

_MAX_OUTLINES = 40
"""If pruning cuts more branches than this at once, their outlines would hide the leaves."""

_MAX_TREES_WITH_MARKERS = 40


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
    """Draw a map of a tree's leaves under the true boundary, with the wrong ones hatched.

    A leaf's tooltip gives its counts, vote and cost. For d > 2 the map is the slice where the other
    coordinates are 0.

    Parameters
    ----------
    P : a distribution whose η depends on x₁ and x₂ alone.
    fitted : a `PrunedTree` or an `OptimalTree`, fitted on d columns.
    X, y : the sample. It is drawn if d = 2 and it has at most 3,000 points.
    report : the tree's `core.node_report`, if you have already computed it.
    branch : as for `tree`, for a map that stands beside that drawing. The map then outlines the
        branch, and what pruning cuts next, if that is at most 40 branches.
    title : the map's title.
    """
    check_planar(P)
    check_tree(fitted)
    nodes = fitted.nodes_
    if report is None:
        report = node_report(P, fitted)
    label, is_wrong, is_cut, positives, negatives, cost = _columns(
        report, ["label", "wrong", "cut_next", "positives", "negatives", "cost"], "node_report"
    )
    if len(report) != len(nodes):
        raise InputError(f"report must be this tree's, of {len(nodes)} rows; got {len(report)}.")
    points, sample_legend = maps.draw_sample_over_rule(P, X, y)
    lower, upper = nodes.bounds(2)
    in_slice = np.asarray(((lower[:, 2:] < 0) & (upper[:, 2:] >= 0)).all(axis=1))
    lower, upper = np.clip(lower[:, :2], -1, 1), np.clip(upper[:, :2], -1, 1)
    shown = nodes.is_leaf & in_slice
    negative, wrong = shown & (label < 0), shown & is_wrong
    elements = [
        svg.background(maps.PREDICTS_POSITIVE),
        svg.boxes(lower[negative], upper[negative], maps.PREDICTS_NEGATIVE),
        svg.boxes(lower[wrong], upper[wrong], maps.WRONG),
        svg.box_edges(lower[shown], upper[shown]),
        points,
    ]
    fills = [maps.PREDICTS_POSITIVE, maps.PREDICTS_NEGATIVE, *([maps.WRONG] if wrong.any() else [])]
    traces = [*(fill.legend_entry() for fill in fills), *sample_legend, *maps.boundary(P)]

    area = np.prod(upper - lower, axis=1) * shown
    tooltip_count = min(maps.MAX_TOOLTIPS, int(shown.sum()))
    with_tooltip = np.argsort(-area, kind="stable")[:tooltip_count].tolist()
    node_in_drawing = np.arange(len(nodes))
    if branch is not None:
        top, _, _ = lay_out(fitted, X, branch=branch)
        in_drawing = [drawn.node for drawn in top.preorder() if in_slice[drawn.node]]
        with_tooltip = list(dict.fromkeys(in_drawing + with_tooltip))
        node_in_drawing = _node_in_drawing(nodes, top)
        if top.path and in_slice[top.node]:
            elements.append(svg.box_outlines(lower[[top.node]], upper[[top.node]], style.GREEN))
            traces.append(style.legend_line("branch", style.GREEN, width=4))
        cut = is_cut & in_slice & ~_children_of(nodes, is_cut)
        if 0 < cut.sum() <= _MAX_OUTLINES:
            elements.append(svg.box_outlines(lower[cut], upper[cut], style.VIOLET, dotted=True))
            traces.append(PRUNED_NEXT_LEGEND)

    def tooltip(node: int) -> str:
        counts = tree_labels.class_counts(
            positives[node], negatives[node], is_weighted=nodes.is_weighted
        )
        vote = f"vote: {label[node]:+}".replace("-", "−") if nodes.left[node] < 0 else "a branch"
        return f"{counts}\n{vote}\ncost: {cost[node]:.3g}"

    tooltips = [tooltip(node) for node in with_tooltip]
    boxes = np.stack([lower[with_tooltip], upper[with_tooltip]], axis=2).round(4)
    rectangles = boxes.reshape(-1, 4).tolist()  # Left, right, bottom, top.
    hit_areas = [
        {"key": node_key(node_in_drawing[node]), "box": rectangle, "text": text}
        for node, rectangle, text in zip(with_tooltip, rectangles, tooltips, strict=True)
    ]
    traces.append(hover_trace(boxes.mean(axis=2), tooltips))
    return maps.square_map(traces, [svg.layer(elements)], title=title, meta={"spots": hit_areas})


def _node_in_drawing(nodes: TreeNodes, top: DrawnNode) -> Ints:
    """For each node, the folded branch of the drawing that hides it, or else the node itself."""
    shown_as = np.arange(len(nodes))
    frontier = np.array([drawn.node for drawn in top.preorder() if not drawn.children])
    while len(splits := frontier[nodes.left[frontier] >= 0]):
        left = nodes.left[splits]
        shown_as[left] = shown_as[left + 1] = shown_as[splits]
        frontier = np.concatenate([left, left + 1])
    return shown_as


def _children_of(nodes: TreeNodes, splits: Bools) -> Bools:
    """Which nodes are children of these splits."""
    is_child = np.zeros(len(nodes), bool)
    is_child[nodes.left[splits]] = is_child[nodes.left[splits] + 1] = True
    return is_child


def _columns(report: pd.DataFrame, names: list[str], source: str) -> list[Any]:
    """These columns as arrays. If one is missing, the error names the function ``source``."""
    if not isinstance(report, pd.DataFrame) or not len(report) or {*names} - {*report.columns}:
        raise InputError(f"report must come from {source}, with the columns {', '.join(names)}.")
    return [report[name].to_numpy() for name in names]


def pruning_errors(
    report: pd.DataFrame,
    leaves: int | None = None,
    bayes_risk: float | None = None,
    *,
    title: str = "Errors along the pruning sequence",
) -> Figure:
    """Draw the training, cross-validated and true error against the number of leaves.

    Parameters
    ----------
    report : the result of `core.pruning_report`, or a table with its columns leaves,
        training_error, cv_error and cv_std_error.
    leaves : the size of the tree to mark. By default it is the report's selected tree.
    bayes_risk : the distribution's Bayes risk. With it, the true risk is drawn too.
    title : the chart's title.
    """
    sizes, training_error, cv_error, cv_std_error = _columns(
        report, ["leaves", "training_error", "cv_error", "cv_std_error"], "pruning_report"
    )
    if leaves is None:
        (is_selected,) = _columns(report, ["selected"], "pruning_report")
        leaves = sizes[is_selected.argmax()]
    leaves = _checks.integer("leaves", leaves, low=1)
    mode = "lines+markers" if len(report) <= _MAX_TREES_WITH_MARKERS else "lines"
    traces = [style.line(sizes, training_error, "training", style.GOLD, dash="dash", mode=mode)]
    if not np.isnan(cv_error).all():
        low = np.maximum(cv_error - cv_std_error, 0).round(6)
        high = (cv_error + cv_std_error).round(6)
        traces += [
            style.line(sizes, cv_error, "validation", style.VIOLET, dash="dot", mode=mode),
            style.band(sizes, low, high, "± 1 s.e.", style.VIOLET),
        ]
    x_range = [1, max(sizes.max(), 2)]
    if bayes_risk is not None:
        bayes_risk = _checks.number("bayes_risk", bayes_risk, low=0, high=1)
        (excess,) = _columns(report, ["excess_risk"], "pruning_report")
        traces += [
            style.line(sizes, bayes_risk + excess, "true risk", style.GREEN, width=4, mode=mode),
            style.line(x_range, [bayes_risk, bayes_risk], "Bayes risk", style.GREY, width=2),
        ]
    return style.fixed_margin_figure(
        traces,
        style.log_axis("leaves", x_range),
        style.axis("share misclassified", rangemode="tozero", tickformat=".3~%"),
        title=title,
        annotations=[style.vertical_line(leaves, "this tree", log=True)],
        margins=style.Margins(left=68, right=22),
    )
