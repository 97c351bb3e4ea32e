"""The square map of the (x₁, x₂) plane, with the boundary and the sample on it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _checks
from .._arrays import Bools, Floats, Ints
from .._errors import InputError
from ..distributions.counts import cell_centres
from ..distributions.planar import PlanarDistribution
from . import style, svg
from .style import Figure, Trace
from .svg import Fill, LayoutImage

Sample = tuple[Floats, Ints]

PREDICTS_POSITIVE = Fill("says +1", style.POSITIVE_FILL)
PREDICTS_NEGATIVE = Fill("says −1", style.NEGATIVE_FILL)
EMPTY = Fill("empty: +1", "#e9edf3", hatch=".", hatch_colour="#7f93b0")
TIED = Fill("tied: +1", "#cfe0f3", hatch="-", hatch_colour="#7f93b0")
WRONG = Fill("wrong", "", hatch="/", hatch_colour=style.ALERT)

MAX_POINTS = 5000
"""More points than this would only cover the map, and slow a drag."""

MAX_POINTS_OVER_A_RULE = 3000
"""More points than this would hide a rule's cells or leaves."""

MAX_TOOLTIPS = 400
"""Only this many boxes of a map have a tooltip, which keeps the figure small."""

READINGS_PER_AXIS = 8
"""A map without tooltips is read out at the centres of this many cells along each axis."""

_POLYLINE_TOLERANCE = 1e-3
"""How far a drawn line may be from its curve: a fifth of a pixel on a page."""


def square_map(
    traces: Iterable[Trace],
    images: Sequence[LayoutImage],
    *,
    title: str,
    meta: dict[str, Any] | None = None,
) -> Figure:
    """A map of [−1, 1]² that stays square, and has the same size whatever it shows.

    The last of the ``images`` lies on top. The legend has space for eight short entries. ``meta``
    is added to ``layout.meta``, whose keys docs/plots.md describes.
    """
    common = {"range": [-1, 1], "tickvals": [-1, 0, 1], **style.FRAMED_AXIS}
    # The middle tick names each axis, which saves the space of an axis title.
    x_axis = style.axis("", ticktext=["−1", "<b>x₁</b>", "1"], **common)
    y_axis = style.axis("", ticktext=["−1", "<b>x₂</b>", "1"], scaleanchor="x", **common)
    y_axis["constraintoward"] = "top"  # On a phone, the space below then takes a longer legend.
    return style.fixed_margin_figure(
        list(traces),
        x_axis,
        y_axis,
        title=title,
        margins=style.Margins(left=28, right=28, bottom=26),
        legend_rows=2,
        # Plotly draws only one of two images in exactly the same place, so their widths differ.
        images=[one | {"sizex": one["sizex"] + 1e-9 * k} for k, one in enumerate(images)],
        meta={"map": "rule"} | (meta or {}),
    )


def readings(
    layers: Mapping[str, NDArray[Any]], edges: Floats | None = None, *, half_width: float = 1
) -> dict[str, Any]:
    """The entry of ``layout.meta`` that gives a map's values at a few points, to be read out.

    Each layer has a name, and a value for each cell, indexed [x₁, x₂]. The cells have these
    ``edges`` in [−1, 1], or equal sides. The map shows that square enlarged by ``half_width``.
    """
    points = cell_centres(READINGS_PER_AXIS)
    rows = []
    for name, values in layers.items():
        own_edges = np.linspace(-1, 1, len(values) + 1) if edges is None else edges
        cells = np.searchsorted(own_edges, points, side="right") - 1
        rows.append([name, values[cells[:, None], cells].ravel().tolist()])
    shown_edges = np.linspace(-half_width, half_width, READINGS_PER_AXIS + 1)
    return {"readings": {"edges": shown_edges, "rows": rows}}


def boundary(P: PlanarDistribution) -> list[Trace]:
    """The line on which η crosses ½, and its legend entry."""
    return dark_line(*P.outline(), "boundary")


def dark_line(x: Floats, y: Floats, name: str, *, dash: str = "solid") -> list[Trace]:
    """A simplified polyline on a map, and its legend entry."""
    kept = simplify_polyline(x, y)
    stroke: dict[str, Any] = {"dash": dash, "width": 2.5}
    return [
        style.line(x[kept].round(4), y[kept].round(4), "", style.INK, **stroke, **style.NO_HOVER),
        style.legend_line(name, style.INK, **stroke),
    ]


def simplify_polyline(x: Floats, y: Floats) -> Bools:
    """Which vertices to keep so that a polyline moves by at most `_POLYLINE_TOLERANCE`.

    This is the Douglas–Peucker algorithm, applied to all segments at once: each pass keeps, in each
    segment, the vertex that is farthest from its place on the chord. NaN separates pieces.
    """
    if len(x) < 3:
        return np.ones(len(x), bool)
    is_gap = np.isnan(x)
    vertices = np.nan_to_num(x + 1j * y)
    arc_length = np.append(0, np.abs(np.diff(vertices)).cumsum())
    kept = np.convolve(is_gap, [1, 1, 1], "same") > 0  # Each gap, and the ends of the pieces.
    kept[[0, -1]] = True
    while True:
        ends = np.flatnonzero(kept)
        on_chord = np.interp(arc_length, arc_length[ends], vertices[ends])
        error = np.abs(vertices - on_chord) * ~kept
        largest_in_segment = np.maximum.reduceat(error, ends)[kept.cumsum() - 1]
        added = (error == largest_in_segment) & (error > _POLYLINE_TOLERANCE)
        if not added.any():
            break
        kept |= added
    kept[1:] &= ~(is_gap[1:] & is_gap[:-1])  # One NaN is enough for a gap.
    return kept


def checked_sample(
    P: PlanarDistribution, X: ArrayLike | None, y: ArrayLike | None
) -> Sample | None:
    """X, and y as ±1, or None if neither is given. Of two other labels, the greater is +1."""
    if X is None and y is None:
        return None
    if X is None or y is None:
        raise InputError("X and y must be given together, or both be left out.")
    points = _checks.points(X, P.d)
    _checks.in_cube(points[:MAX_POINTS])
    labels = _checks.labels(y, len(points))
    try:
        classes = np.unique(labels)
    except TypeError:
        raise InputError("y must hold labels of one kind: all numbers, or all text.") from None
    if len(classes) > 2:
        raise InputError(f"y must have one or two classes; got {len(classes)}.")
    is_one_number = len(classes) < 2 and labels.dtype.kind in "biuf"
    is_positive = labels > 0 if is_one_number else labels == classes[-1]
    return points, np.where(is_positive, 1, -1)


def sample_legend(positive: str = "y = +1", negative: str = "y = −1") -> list[Trace]:
    """The legend entries for the discs and crosses of `svg.points`."""
    return [
        style.legend_marker(positive, style.POSITIVE_POINT),
        style.legend_marker(negative, style.NEGATIVE_POINT, symbol="x-thin"),
    ]


def draw_sample(sample: Sample | None) -> tuple[str, list[Trace]]:
    """The first `MAX_POINTS` points as SVG elements, and their legend entries."""
    if sample is None:
        return "", []
    X, y = sample
    legend = sample_legend()
    if len(y) > MAX_POINTS:
        legend.append(style.legend_marker(f"first {MAX_POINTS:,}", "rgba(0,0,0,0)"))
    return svg.points(X[:MAX_POINTS], y[:MAX_POINTS]), legend


def draw_sample_over_rule(
    P: PlanarDistribution, X: ArrayLike | None, y: ArrayLike | None
) -> tuple[str, list[Trace]]:
    """`draw_sample`, unless the points would hide the rule or lie outside the slice drawn."""
    sample = checked_sample(P, X, y)
    is_drawn = sample and P.d == 2 and len(sample[1]) <= MAX_POINTS_OVER_A_RULE
    return draw_sample(sample if is_drawn else None)
