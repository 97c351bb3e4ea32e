"""A rule of `held_out` over two of the user's features, in the data's own names and units."""

import reprlib
from dataclasses import replace
from typing import Any

import numpy as np

from .._arrays import Floats
from .._errors import InputError
from ..data.held_out_plane import HeldOutPlane
from . import maps, style, svg, tree_drawing, tree_labels
from .held_out import feature_titles
from .style import Axis, Figure

_PADDING_SHARE = 0.03
"""The space beyond the data on each side, as a share of a feature's range."""

_MAX_DISCRETE_VALUES = 12
"""A feature with at most this many distinct values is jittered, so that no row hides another."""

_JITTER_SHARE = 0.3
"""The greatest jitter, as a share of the smallest gap between two values."""


def held_out_map(plane: HeldOutPlane) -> Figure:
    """Draw a rule's cells or leaves under its training rows. A tooltip gives the counts of each.

    Along a feature with few values the rows are jittered, each within its own cell or leaf.

    Parameters
    ----------
    plane : the result of `core.held_out_plane`.
    """
    if not isinstance(plane, HeldOutPlane):
        raise InputError(f"plane must come from held_out_plane; got {reprlib.repr(plane)}.")
    fit, boxes = plane.fit, plane.boxes
    is_tree = plane.rule == "tree"
    rng = np.random.default_rng(seed=0)
    points = fit.X[list(plane.features)].to_numpy()
    has_one_feature = len(plane.features) == 1
    if has_one_feature:
        points = np.column_stack([points, rng.random(len(points))])

    # Each array of length 2 below has an entry for each axis of the map.
    distinct_values = [np.unique(column) for column in points[~fit.is_test].T]
    low = np.array([values[0] for values in distinct_values])
    high = np.array([values[-1] for values in distinct_values])
    jitter = np.array([_jitter_width(values) for values in distinct_values])
    if has_one_feature:
        jitter[1] = 0
    padding_if_constant = np.maximum(np.abs(low) / 10, 0.5)
    padding = np.where(high > low, _PADDING_SHARE * (high - low) + jitter, padding_if_constant)
    start, end = low - padding, high + padding

    def to_square(values: Floats) -> Floats:
        """Data coordinates as those of [−1, 1]², in which `svg` draws."""
        return 2 * (np.clip(values, start, end) - start) / (end - start) - 1

    lower, upper = boxes[["left", "bottom"]].to_numpy(), boxes[["right", "top"]].to_numpy()
    if not is_tree:  # The outer cells take the values beyond the training range.
        lower = np.where(lower <= low, start, lower)
        upper = np.where(upper >= high, end, upper)
    drawn = rng.permutation(np.flatnonzero(plane.rows))[: maps.MAX_POINTS_OVER_A_RULE]
    points = points[drawn]
    for axis in np.flatnonzero(jitter):
        edges = np.unique([-np.inf, np.inf, *lower[:, axis], *upper[:, axis]])
        points[:, axis] = _jittered(points[:, axis], jitter[axis], edges, is_tree, rng)

    elements, legend = _draw_boxes(plane, to_square(lower), to_square(upper))
    elements.append(svg.points(to_square(points), fit.y[drawn]))
    (left, bottom), (right, top) = start.tolist(), end.tolist()
    extent = svg.Rectangle(left=left, right=right, bottom=bottom, top=top)
    axes = _axes(plane, extent)
    for axis in np.flatnonzero(jitter):
        axes[axis]["tickvals"] = distinct_values[axis]
        axes[axis]["title"]["text"] += ", spread out"
    title = f"What each {'leaf' if is_tree else 'cell'} says"
    if len(drawn) < plane.rows.sum():
        title += f" ({len(drawn):,} rows)"
    return style.fixed_margin_figure(
        legend,
        *axes,
        title=title,
        margins=style.Margins(left=76, right=12, bottom=50),
        images=[svg.layer(elements, extent)],
        meta={"spots": _tooltips(plane, np.clip(lower, start, end), np.clip(upper, start, end))},
    )


def _jitter_width(distinct_values: Floats) -> float:
    """How far a row may move along a feature with these sorted values."""
    is_discrete = 2 <= len(distinct_values) <= _MAX_DISCRETE_VALUES
    return _JITTER_SHARE * np.diff(distinct_values).min() if is_discrete else 0.0


def _jittered(
    values: Floats, width: float, edges: Floats, is_tree: bool, rng: np.random.Generator
) -> Floats:
    """Each value moved at random by at most ``width``, but across none of the sorted ``edges``.

    A value on an edge belongs to the leaf below it, or to the cell above it.
    """
    above = edges.searchsorted(values, "left" if is_tree else "right")
    low, high = np.clip([values - width, values + width], edges[above - 1], edges[above])
    return low + (high - low) * rng.uniform(low=0.05, high=0.95, size=len(values))


def _draw_boxes(
    plane: HeldOutPlane, lower: Floats, upper: Floats
) -> tuple[list[str], list[style.Trace]]:
    """The SVG elements of the boxes with these corners in [−1, 1]², and the map's legend."""
    classes = tree_labels.shorten_distinctly([*map(str, plane.fit.classes)], max_length=16)
    negative, positive = map(style.escape, classes)
    majority = (plane.boxes["positives"] - plane.boxes["negatives"]).to_numpy()
    fills = {
        svg.Fill(f"says {positive}", style.POSITIVE_FILL): majority > 0,
        svg.Fill(f"says {negative}", style.NEGATIVE_FILL): majority < 0,
        replace(maps.TIED, name=f"tied: {positive}"): majority == 0,
    }
    elements = [svg.boxes(lower[which], upper[which], fill) for fill, which in fills.items()]
    elements.append(svg.box_edges(lower, upper))
    legend = [fill.legend_entry() for fill, which in fills.items() if which.any()]
    # Empty cells are not listed, so there are some if the boxes do not cover the area of 4.
    if plane.rule != "tree" and np.prod(upper - lower, axis=1).sum() < 4 - 1e-9:
        empty = replace(maps.EMPTY, name=f"empty: {positive}")
        elements.insert(0, svg.background(empty))
        legend.append(empty.legend_entry())
    return elements, [*legend, *maps.sample_legend(f"is {positive}", f"is {negative}")]


def _tooltips(plane: HeldOutPlane, lower: Floats, upper: Floats) -> list[dict[str, Any]]:
    """The entries of ``layout.meta["spots"]``, for the boxes that hold the most rows."""
    classes = tree_labels.shorten_distinctly(
        [*map(str, plane.fit.classes)], tree_labels.TOOLTIP_NAME_LENGTH
    )
    boxes = plane.boxes.assign(rows=plane.boxes["negatives"] + plane.boxes["positives"])
    return [
        {
            "key": tree_drawing.node_key(box.node) if plane.rule == "tree" else f"cell{box.Index}",
            "box": np.column_stack([lower[box.Index], upper[box.Index]]).ravel().tolist(),
            "text": tree_labels.class_counts(
                box.positives,
                box.negatives,
                classes,
                is_weighted=plane.fit.tree.class_weight is not None,
            ),
        }
        for box in boxes.nlargest(maps.MAX_TOOLTIPS, "rows").itertuples()
    ]


def _axes(plane: HeldOutPlane, extent: svg.Rectangle) -> tuple[Axis, Axis]:
    """The x and y axes, scaled so that the map is square whatever the features' units."""
    title_of = dict(zip(plane.fit.features, feature_titles(plane.fit), strict=True))
    titles = [style.escape(style.shorten(title_of[name])) for name in plane.features]
    has_two_features = len(titles) > 1
    common = style.FRAMED_AXIS | {"type": "linear", "exponentformat": "power"}
    x_axis = style.axis(titles[0], range=[extent.left, extent.right], **common)
    y_axis = style.axis(
        titles[1] if has_two_features else "rows, spread at random",
        range=[extent.bottom, extent.top],
        showticklabels=has_two_features,
        scaleanchor="x",
        scaleratio=(extent.right - extent.left) / (extent.top - extent.bottom),
        constraintoward="top",
        **common,
    )
    return x_axis, y_axis
