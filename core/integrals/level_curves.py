"""Geometry that follows from a boundary: the distance Δ, the curve itself and its length."""

from functools import lru_cache, partial

import numpy as np

from .._arrays import Bools, Floats
from ..distributions.boundary import Boundary
from .rectangles import Rectangles


def g_span(boundary: Boundary) -> tuple[float, float]:
    """The least and the greatest offset on the square."""
    low, high = boundary.g_range(Rectangles.square())
    return float(low[0]), float(high[0])


def meets(boundary: Boundary, boxes: Rectangles) -> Bools:
    """Whether each closed rectangle holds a point of the boundary."""
    low, high = boundary.g_range(boxes)
    return (low <= 0) & (high >= 0)


def sup_distance(boundary: Boundary, x1: Floats, x2: Floats) -> Floats:
    """Δ of [BS] (4), to 1e-12: the half-side at which a square about x first meets the boundary."""
    return Rectangles.at(x1, x2).growth_until(partial(meets, boundary))


def level_points(boundary: Boundary, t: Floats, u: Floats) -> tuple[Floats, Floats, Floats]:
    """Points on the curves g = t, with their area element, which is 0 outside the square."""
    x1, x2, area = boundary.level(*np.broadcast_arrays(t, u))
    return x1, x2, area * ((np.abs(x1) <= 1) & (np.abs(x2) <= 1))


@lru_cache(maxsize=64)
def outline(boundary: Boundary, steps: int = 800) -> tuple[Floats, Floats]:
    """The boundary inside the square as a polyline, with NaN where the pen lifts."""
    x1, x2, area = level_points(boundary, np.zeros(1), np.linspace(0, 1, steps + 1))
    strides = np.hypot(np.diff(x1), np.diff(x2))
    # A long stride passes to another branch, unless the curve is one graph, which may be steep.
    leaps = (strides > 20 * np.median(strides)) & (not boundary.affine_in_x2)
    lifted = (area == 0) | np.append(leaps, False)
    return np.where(lifted, np.nan, x1), np.where(lifted, np.nan, x2)


def length(boundary: Boundary) -> float:
    """The length of the boundary inside the square."""
    x1, x2 = outline(boundary, 20_000)
    return float(np.nansum(np.hypot(np.diff(x1), np.diff(x2))))
