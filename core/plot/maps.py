"""The square map of the (x₁, x₂) plane, and the boundary and the sample on it."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import _checks
from .._arrays import Bools, Floats, Ints
from .._errors import InputError
from ..distributions.planar import PlanarDistribution
from . import style, vector
from .style import Figure, Trace
from .vector import Fill

Image = dict[str, Any]
Sample = tuple[Floats, Ints]

SAYS_POSITIVE = Fill("says +1", style.POSITIVE_FILL)
SAYS_NEGATIVE = Fill("says −1", style.NEGATIVE_FILL)
EMPTY = Fill("empty: +1", "#e9edf3", ".", "#7f93b0")
TIED = Fill("tied: +1", "#cfe0f3", "-", "#7f93b0")
WRONG = Fill("wrong", "", "/", style.ALERT)

MOST_POINTS = 5000
"""More points than this would only paint the map over, and slow a drag."""

_MOST_POINTS_OVER_A_RULE = 3000
_SAG = 1e-3
"""How far a drawn line may stray from its curve: a fifth of a pixel on a page."""


def square(
    traces: Iterable[Trace],
    images: Sequence[Image],
    title: str = "",
    meta: dict[str, Any] | None = None,
    **layout: Any,
) -> Figure:
    """A map of [−1, 1]² that stays square, and has the same size whatever it shows.

    The last of the ``images`` lies on top. The legend has room for eight short entries.
    """
    common = {"range": [-1, 1], "tickvals": [-1, 0, 1], **style.FRAMED}
    # Each axis is named at its middle, which leaves the room of a title to the map.
    x = style.axis("", ticktext=["−1", "<b>x₁</b>", "1"], **common)
    y = style.axis("", ticktext=["−1", "<b>x₂</b>", "1"], scaleanchor="x", **common)
    # Plotly draws only one of two images in exactly the same place.
    layout["images"] = [one | {"sizex": one["sizex"] + 1e-9 * k} for k, one in enumerate(images)]
    layout["meta"] = {"map": "rule"} | (meta or {})
    y["constraintoward"] = "top"  # On a phone, the room that this leaves takes a longer legend.
    return style.quick_figure(list(traces), x, y, (), (28, 28, 26), title, 2, **layout)


def outlined(x: Floats, y: Floats, name: str, dash: str = "solid") -> list[Trace]:
    """A dark line on a map, and its entry in the legend."""
    kept = telling_points(x, y)
    return [
        style.line(x[kept].round(4), y[kept].round(4), "", style.INK, dash, 2.5, **style.QUIET),
        style.line_key(name, style.INK, dash, 2.5),
    ]


def telling_points(x: Floats, y: Floats) -> Bools:
    """The points that a polyline needs, by the method of Douglas and Peucker. NaN lifts the pen."""
    if len(x) < 3:
        return np.ones(len(x), bool)
    gap, points = np.isnan(x), np.nan_to_num(x + 1j * y)
    along = np.append(0, np.abs(np.diff(points)).cumsum())
    kept = np.convolve(gap, [1, 1, 1], "same") > 0
    kept[[0, -1]] = True
    while True:
        ends = np.flatnonzero(kept)
        sag = np.abs(points - np.interp(along, along[ends], points[ends])) * ~kept
        worst = sag == np.maximum.reduceat(sag, ends)[kept.cumsum() - 1]
        if not (worst := worst & (sag > _SAG)).any():
            break
        kept |= worst
    kept[1:] &= ~(gap[1:] & gap[:-1])
    return kept


def boundary(P: PlanarDistribution) -> list[Trace]:
    """The line on which η crosses ½, and its entry in the legend."""
    return outlined(*P.outline(), "boundary")


def checked_sample(
    P: PlanarDistribution, X: ArrayLike | None, y: ArrayLike | None
) -> Sample | None:
    """X, and y as ±1. Of two labels of another kind, the later one is +1."""
    if X is None and y is None:
        return None
    if X is None or y is None:
        raise InputError("X and y must be given together, or both be left out.")
    points = _checks.points(X, P.d)
    _checks.in_cube(points[:MOST_POINTS])
    labels = _checks.labels(y, len(points))
    try:
        classes = np.unique(labels)
    except TypeError:
        raise InputError("y must hold labels of one kind: all numbers, or all text.") from None
    if len(classes) > 2:
        raise InputError(f"y must have one or two classes; got {len(classes)}.")
    by_sign = len(classes) < 2 and labels.dtype.kind in "biuf"
    return points, np.where(labels > 0 if by_sign else labels == classes[-1], 1, -1)


def sample_marks(sample: Sample | None, most: int = MOST_POINTS) -> tuple[str, list[Trace]]:
    """The first ``most`` points as markup for `vector.layer`, and their entries in the legend."""
    if sample is None:
        return "", []
    X, y = sample
    keys = [
        style.key("y = +1", style.POSITIVE_POINT, "circle"),
        style.key("y = −1", style.NEGATIVE_POINT, "x-thin"),
    ]
    if len(y) > most:
        keys.append(style.key(f"first {most:,}", "rgba(0,0,0,0)", "circle"))
    return vector.points(X[:most], y[:most]), keys


def marks_over_a_rule(
    P: PlanarDistribution, X: ArrayLike | None, y: ArrayLike | None
) -> tuple[str, list[Trace]]:
    """`sample_marks`, unless the points would hide the rule, or do not lie in the slice drawn."""
    sample = checked_sample(P, X, y)
    fits = sample and P.d == 2 and len(sample[1]) <= _MOST_POINTS_OVER_A_RULE
    return sample_marks(sample if fits else None)
