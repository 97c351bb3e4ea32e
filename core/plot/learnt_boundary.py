"""The map of a rule that was fitted at one point of its learning curve, with a magnified inset."""

import itertools

import numpy as np
from contourpy import contour_generator

from .._arrays import Bools, Floats, Ints
from .._errors import InputError
from ..distributions.planar import PlanarDistribution, check_planar
from ..studies.learnt_boundary import LearntBoundary
from . import maps, style, svg
from .style import Figure, Trace

_WRONG = svg.Fill("wrong", style.ALERT)
"""Solid, since the errors are too thin for a hatching."""

_INSET_HALF_SIDE = 0.44
"""An inset in a corner then leaves the middle of the map free."""


def learnt_boundary(
    P: PlanarDistribution, learnt: LearntBoundary, *, title: str = "What the rule learnt"
) -> Figure:
    """Draw a rule's labels and its errors, with the magnified part in a corner.

    Parameters
    ----------
    P : the distribution, whose true boundary is drawn.
    learnt : the result of `core.learnt_boundary`.
    title : the map's title.
    """
    check_planar(P)
    if not isinstance(learnt, LearntBoundary):
        raise InputError(f"learnt must be the result of core.learnt_boundary; got {learnt!r}.")
    whole, part = learnt.points()
    signal, part_signal = (P.signal(one[..., 0], one[..., 1]) for one in (whole, part))
    centre, half_side = np.array(learnt.centre), learnt.half_side
    corner = _emptiest_corner(whole, learnt.labels, signal, centre, half_side)

    x, y = _dense_outline(P)
    x[_within(np.column_stack([x, y]), corner, _INSET_HALF_SIDE)] = np.nan
    inset_x, inset_y = (corner + _INSET_HALF_SIDE * whole).T
    contours = contour_generator(inset_x, inset_y, part_signal.T, line_type="ChunkCombinedNan")
    inset_lines = [np.asarray(one) for one in contours.lines(0)[0] if one is not None]
    nearest_on_inset = centre.clip(corner - _INSET_HALF_SIDE, corner + _INSET_HALF_SIDE)
    nearest_on_part = nearest_on_inset.clip(centre - half_side, centre + half_side)
    link_x, link_y = np.column_stack([nearest_on_part, nearest_on_inset])
    traces = [
        *(fill.legend_entry() for fill in (maps.PREDICTS_POSITIVE, maps.PREDICTS_NEGATIVE, _WRONG)),
        *_thin_line(x, y),
        *(trace for line in inset_lines for trace in _thin_line(*line.T)),
        style.legend_line("boundary", style.INK, width=1.5),
        _frame(centre, half_side),
        _frame(corner, _INSET_HALF_SIDE),
        style.line(link_x, link_y, "", style.INK, width=2.5, **style.NO_HOVER),
    ]
    (left, bottom), (right, top) = corner - _INSET_HALF_SIDE, corner + _INSET_HALF_SIDE
    images = [
        svg.layer(_regions(learnt.labels, signal)),
        svg.layer(
            _regions(learnt.magnified_labels, part_signal),
            svg.Rectangle(left=left, right=right, bottom=bottom, top=top),
        ),
    ]
    label = {
        "text": f"<b>×{_INSET_HALF_SIDE / half_side:.3g}</b>",
        "showarrow": False, "bgcolor": style.WHITE,
        "x": left, "xanchor": "left", "xshift": 2, "y": top, "yanchor": "top", "yshift": -2,
        "font": {"size": style.FONT_SIZE, "color": style.INK},
    }  # fmt: skip
    parts = style.parts(maps.square_map(traces, images, title=title))
    # Without the meta of a map, a page puts no handles on it. They would lie over the inset.
    meta = maps.readings({"says +1": learnt.labels > 0})
    layout = parts["layout"] | {"annotations": [label], "meta": meta}
    return style.from_dict({"data": parts["data"], "layout": layout})


def _regions(labels: Ints, signal: Floats) -> list[str]:
    edges = np.linspace(-1, 1, len(labels) + 1)
    return [
        svg.background(maps.PREDICTS_POSITIVE),
        svg.cells(labels < 0, edges, maps.PREDICTS_NEGATIVE),
        svg.cells(labels * signal < 0, edges, _WRONG),
    ]


def _within(points: Floats, centre: Floats, half_side: float) -> Bools:
    return np.abs(points - centre).max(axis=-1) <= half_side


def _emptiest_corner(
    points: Floats, labels: Ints, signal: Floats, centre: Floats, half_side: float
) -> Floats:
    """The centre of the inset that hides the least of the magnified part, and then of the rest."""
    is_edge = np.any(np.gradient(np.sign(signal)), axis=0) | (labels * signal < 0)

    def hidden(corner: Floats) -> tuple[float, int]:
        gaps = np.abs(corner - centre) - _INSET_HALF_SIDE - half_side
        overlap = np.prod(-gaps.clip(max=0))
        return overlap, int(np.sum(is_edge & _within(points, corner, _INSET_HALF_SIDE)))

    corners = (1 - _INSET_HALF_SIDE) * np.array(list(itertools.product((1, -1), (-1, 1))))
    return min(corners, key=hidden)


def _dense_outline(P: PlanarDistribution) -> tuple[Floats, Floats]:
    """The boundary with vertices close enough together for the inset to cut it off cleanly."""
    x, y = P.outline()
    if len(x) < 2:
        return x.copy(), y.copy()
    steps_per_unit = 200  # Under a pixel apart on a page.
    steps = np.ceil(steps_per_unit * np.nan_to_num(np.hypot(np.diff(x), np.diff(y)))).clip(min=1)
    position = np.append(0, steps.cumsum())
    dense = np.arange(position[-1] + 1)
    return np.interp(dense, position, x), np.interp(dense, position, y)


def _thin_line(x: Floats, y: Floats) -> list[Trace]:
    """A part of the true boundary. At the usual width it would cover the errors."""
    line, _ = maps.dark_line(x, y, "")
    return [line | {"line": line["line"] | {"width": 1.5}}]


def _frame(centre: Floats, half_side: float) -> Trace:
    x = centre[0] + half_side * np.array([-1, 1, 1, -1, -1])
    y = centre[1] + half_side * np.array([-1, -1, 1, 1, -1])
    return style.line(x, y, "", style.INK, width=2.5, **style.NO_HOVER)
