"""The square map of the (x₁, x₂) plane, and the boundary and the sample on it."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import _checks
from .._arrays import Floats, Ints
from ..distributions.planar import PlanarDistribution
from . import raster, style, vector
from .style import Figure, Trace
from .vector import Fill

Image = dict[str, Any]
Sample = tuple[Floats, Ints]

SAYS_POSITIVE = Fill("says +1", style.POSITIVE_FILL)
SAYS_NEGATIVE = Fill("says −1", style.NEGATIVE_FILL)
WRONG = Fill("wrong", "", "/", style.ALERT)

MOST_POINTS = 5000
"""More points than this would only paint the map over."""

_MOST_POINTS_OVER_A_RULE = 2000
_SAG = 5e-4
"""How far a drawn line may stray from its curve: a tenth of a pixel on a page."""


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
    common = {
        "range": [-1, 1],
        "tickvals": [-1, 0, 1],
        "showgrid": False,
        "constrain": "domain",
        "showline": True,
        "mirror": True,
        "linecolor": style.GREY,
    }
    # Each axis is named at its middle, which leaves the room of a title to the map.
    x = style.axis("", ticktext=["−1", "<b>x₁</b>", "1"], **common)
    y = style.axis("", ticktext=["−1", "<b>x₂</b>", "1"], scaleanchor="x", **common)
    # Plotly draws only one of two images in exactly the same place.
    layout["images"] = [one | {"sizex": one["sizex"] + 1e-9 * k} for k, one in enumerate(images)]
    layout["meta"] = {"map": "rule"} | (meta or {})
    y["constraintoward"] = "top"  # On a phone, the room that this leaves takes a longer legend.
    return style.quick_figure(list(traces), x, y, (), (28, 28, 22), title, 2, **layout)


def outlined(x: Floats, y: Floats, name: str, dash: str = "solid") -> list[Trace]:
    """A dark line on a map, and its entry in the legend."""
    return [
        style.line(*thinned(x, y), "", style.INK, dash, 2.5, **style.QUIET),
        style.line([np.nan], [np.nan], name, style.INK, dash, 2.5),
    ]


def thinned(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """A polyline without the points that do not show. NaN lifts the pen."""
    if len(x) < 3:
        return x, y
    strides = np.diff(x) + 1j * np.diff(y)
    turns = np.abs(np.angle(strides[1:] * strides[:-1].conj()))
    # A chord over an arc sags by (∫ √curvature ds)² / 8. Gaps and repeated points always count.
    bend = np.sqrt(turns * np.abs(strides[1:]) / (8 * _SAG))
    bend[np.isnan(bend) | (strides[1:] == 0)] = 1
    kept = np.ones(len(x), bool)
    kept[1:-1] = np.diff(np.floor(bend.cumsum()), prepend=0) > 0
    kept[1:] &= ~(np.isnan(x[1:]) & np.isnan(x[:-1]))
    return x[kept].round(4), y[kept].round(4)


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
        raise ValueError("X and y must be given together, or both be left out.")
    points, labels = _checks.points(X, P.d), np.asarray(y)
    _checks.in_cube(points[:MOST_POINTS])
    if labels.shape != (len(points),):
        raise ValueError(f"y must hold one label for each of {len(points)} rows of X.")
    classes = np.unique(labels)
    if len(classes) > 2:
        raise ValueError(f"y must have one or two classes; got {len(classes)}.")
    by_sign = len(classes) < 2 and labels.dtype.kind in "biuf"
    return points, np.where(labels > 0 if by_sign else labels == classes[-1], 1, -1)


def sample_marks(sample: Sample | None, most: int = MOST_POINTS) -> tuple[str, list[Trace]]:
    """The first ``most`` points as markup for `vector.layer`, and their entries in the legend."""
    if sample is None:
        return "", []
    X, y = sample
    keys = raster.sample_keys(0)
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
