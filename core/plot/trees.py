"""A tree's leaves on the map, its drawing, and its errors along the pruning sequence."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from .._arrays import Floats, Ints
from ..classifiers.tree.nodes import TreeNodes
from ..distributions.margin import MarginDistribution
from . import maps, raster, style
from .style import Figure, Trace

_PALETTE = (style.NEGATIVE_FILL, style.POSITIVE_FILL, "#ffffff", *raster.SAMPLE_PALETTE)
_MOST_POINTS_ON_LEAVES = 3000
_DRAWN_LEAVES = 8


def leaf_pixels(nodes: TreeNodes, across: Floats, up: Floats) -> raster.Pixels:
    """0 where the tree says −1, 1 where +1, 2 on the leaves' edges; other coordinates are 0."""
    lower, upper = nodes.bounds(2)
    shown = nodes.is_leaf & ((lower[:, 2:] < 0) & (upper[:, 2:] >= 0)).all(axis=1)
    left, right = (np.searchsorted(across, side[shown, 0], "right") for side in (lower, upper))
    bottom, top = (np.searchsorted(up, side[shown, 1], "right") for side in (lower, upper))
    seen = (right > left) & (top > bottom)
    edge = 3 if seen.sum() < 60 else 1 if seen.sum() < 1500 else 0
    pixels = np.full((len(up), len(across)), 2, np.uint8)
    sides = np.column_stack([left, right, bottom, top, nodes.label[shown] > 0])[seen]
    for x0, x1, y0, y1, says_positive in sides.tolist():
        pixels[y0 + edge * (y0 > 0) : y1, x0 + edge * (x0 > 0) : x1] = says_positive
    return pixels


def leaf_map(P: MarginDistribution, nodes: TreeNodes, X: Floats, y: Ints) -> Figure:
    """The leaves over the true boundary."""
    pixels = leaf_pixels(nodes, raster.centres(), raster.centres())
    traces = [
        style.swatch("says +1", style.POSITIVE_FILL),
        style.swatch("says −1", style.NEGATIVE_FILL),
    ]
    if len(y) <= _MOST_POINTS_ON_LEAVES:
        raster.stamp_sample(pixels, X, y, 3)
        traces += raster.sample_keys(len(y))
    return maps.square([*traces, *maps.boundary(P)], [raster.layer(pixels, _PALETTE)])


def _variable(column: int) -> str:
    return "x" + style.subscript(column + 1)


def tree_drawing(
    nodes: TreeNodes,
    name_of: Callable[[int], str] = _variable,
    classes: Sequence[str] = ("−1", "+1"),
    digits: int = 4,
) -> Figure:
    """The tree as an indented outline of questions, one to a row, so that it stays readable.

    Beyond eight leaves, the splits that hold the most points are drawn and the rest are folded.
    ``name_of`` and ``classes`` give plain text, and thresholds show ``digits`` digits.
    """
    opened, counts = _largest_splits(nodes), nodes.positives + nodes.negatives
    leaves_below = nodes._summed_upwards(np.ones(int(nodes.is_leaf.sum())))
    rows: list[tuple[int, int, str]] = []  # node, its parent's row, and what leads to it
    waiting = [(0, 0, "all points")]
    while waiting:
        rows.append(waiting.pop())
        if (node := rows[-1][0]) in opened:
            name, cut = style.plain(name_of(int(nodes.column[node]))), nodes.threshold[node]
            for child, sign in ((nodes.left[node] + 1, "&gt;"), (nodes.left[node], "≤")):
                waiting.append((child, len(rows) - 1, f"{name} {sign} {cut:.{digits}g}"))

    depth = [int(nodes.depth[node]) for node, _, _ in rows]
    across, down = (
        np.array(
            [
                [(depth[parent], parent), (depth[parent], row), (depth[row], row), (np.nan, np.nan)]
                for row, (_, parent, _) in enumerate(rows)
            ]
        )
        .reshape(-1, 2)
        .T
    )
    traces = [
        style.line(across, down, "", style.GREY, width=1.5, hovertemplate=None, hoverinfo="skip")
    ]
    groups: dict[tuple[str, str, str], list[tuple[int, str, str]]] = {}
    for row, (node, _, question) in enumerate(rows):
        says = int(nodes.label[node] > 0)
        label = style.plain(classes[says])
        if nodes.is_leaf[node]:
            colour, symbol = ((style.NEGATIVE, "x"), (style.POSITIVE, "circle"))[says]
            look = (f"leaf: {label}", colour, symbol)
            question += (
                f" → <b>{label}</b> ({counts[node] - nodes.errors[node]:,} of {counts[node]:,})"
            )
        elif node in opened:
            look = ("split", style.GREY, "square")
        else:
            look = ("folded branch", style.GREY, "triangle-right")
            question += f" → {leaves_below[node]:,.0f} leaves"
        groups.setdefault(look, []).append((row, f" {question}", f"{counts[node]:,} points"))
    traces += [_labelled(look, members, depth) for look, members in groups.items()]
    x = {"visible": False, "range": [-0.4, max(depth) + 11]}
    y = {"visible": False, "range": [max(len(rows), 9) - 0.4, -0.6]}
    return style.quick_figure(traces, x, y, room=(8, 8, 8))


def _labelled(
    look: tuple[str, str, str], members: list[tuple[int, str, str]], depth: list[int]
) -> Trace:
    rows, texts, hovers = zip(*members, strict=True)
    return style.marks([depth[row] for row in rows], rows, *look) | {
        "mode": "markers+text",
        "text": texts,
        "textposition": "middle right",
        "textfont": {"size": style.FONT_SIZE + 1},
        "cliponaxis": False,
        "hovertext": hovers,
        "hovertemplate": "%{hovertext}<extra></extra>",
    }


def _largest_splits(nodes: TreeNodes) -> set[int]:
    """A parent holds more points than its children, so these splits form a subtree."""
    splits = np.flatnonzero(~nodes.is_leaf)
    order = np.argsort(-(nodes.positives + nodes.negatives)[splits], kind="stable")
    return set(splits[order[: _DRAWN_LEAVES - 1]].tolist())


def pruning_errors(report: pd.DataFrame, leaves: int, bayes_risk: float | None = None) -> Figure:
    """Errors against leaves, from the columns of `pruning_report`.

    The true risk is drawn only where the Bayes risk is known.
    """
    x, cv, spread = report["leaves"], report["cv_error"], report["cv_std_error"]
    dots = "lines+markers" if len(report) <= 40 else "lines"
    traces = [
        style.line(x, report["training_error"], "training error", style.GOLD, "dash", mode=dots),
        style.band(x, np.maximum(cv - spread, 0), cv + spread, "", style.VIOLET),
        style.line(x, cv, "cross-validated ± 1 s.e.", style.VIOLET, "dot", mode=dots),
    ]
    if bayes_risk is not None:
        risk = bayes_risk + report["excess_risk"]
        traces += [
            style.line(x, risk, "true risk", style.GREEN, width=4, mode=dots),
            style.line([1, max(x.max(), 2)], [bayes_risk] * 2, "Bayes risk", style.GREY, width=2),
        ]
    return style.figure(
        traces,
        style.log_axis("leaves", [1, max(x.max(), 2)]),
        style.axis("share of points misclassified", rangemode="tozero"),
        [style.upright(leaves, "this tree", log=True)],
    )
