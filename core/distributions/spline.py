"""A boundary that passes through given points."""

import reprlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.interpolate import PchipInterpolator

from .. import _checks
from .._arrays import Floats
from .._errors import InputError
from ..integrals.rectangles import Rectangles
from .boundary import Boundary

MAX_POINTS = 200

_LEAST_GAP = 1e-3
"""Between neighbours in x₁. A steeper curve is a wall, which no function of x₁ describes well."""


@dataclass(frozen=True)
class Spline(Boundary):
    """g = x₂ − f(x₁), with f the shape-preserving cubic (PCHIP) through ``points``.

    ``points`` holds 2 to 200 pairs (x₁, x₂) of the square, in any order, at least 0.001 apart in
    x₁. Beyond the first and the last, f stays level. It never overshoots its points, so it stays
    in the square. It may touch the top or the bottom edge, but not run along it.

    >>> Spline([(1, 0.4), (-1, 0.2), (0, -0.3)])
    Spline(points=((-1.0, 0.2), (0.0, -0.3), (1.0, 0.4)))
    """

    affine_in_x2 = True

    points: tuple[tuple[float, float], ...] = ((-1.0, 0.2), (-0.3, -0.35), (0.4, 0.3), (1.0, -0.1))

    def __post_init__(self) -> None:
        given = list(self.points) if np.iterable(self.points) else []
        if not 2 <= len(given) <= MAX_POINTS:
            raise InputError(
                f"points must be 2 to {MAX_POINTS} pairs (x1, x2); got {reprlib.repr(self.points)}."
            )
        points = sorted(_checks.planar_point(f"points[{k}]", one) for k, one in enumerate(given))
        x1, x2 = np.array(points).T
        if (close := np.flatnonzero(np.diff(x1) < _LEAST_GAP * (1 - 1e-9))).size:
            raise InputError(
                f"The curve has one height at each x1, so its points must be at least {_LEAST_GAP} "
                f"apart in x1; got {points[close[0]]} and {points[close[0] + 1]}. Move one aside."
            )
        across, heights = np.concatenate([[-1], x1, [1]]), np.pad(x2, 1, "edge")
        level = (np.diff(heights) == 0) & (np.diff(across) > 0)
        if (along := np.flatnonzero(level & (np.abs(heights[1:]) == 1))).size:
            k = along[0]
            raise InputError(
                f"The curve must cross the square, but from x1 = {across[k]:g} to "
                f"{across[k + 1]:g} it runs along the edge x2 = {heights[k]:g}, where it parts no "
                "classes. Move a point inside."
            )
        object.__setattr__(self, "points", tuple(points))

    @cached_property
    def _curve(self) -> PchipInterpolator:
        return PchipInterpolator(*np.array(self.points).T)

    def _height(self, x1: Floats) -> Floats:
        return self._curve(np.clip(x1, self.points[0][0], self.points[-1][0]))

    def g(self, x1: Floats, x2: Floats) -> Floats:
        return x2 - self._height(x1)

    def level(self, t: Floats, u: Floats) -> tuple[Floats, Floats, Floats]:
        x1 = 2 * u - 1
        return x1, np.clip(self._height(x1), -1, 1) + t, np.ones_like(u)

    def g_range(self, boxes: Rectangles) -> tuple[Floats, Floats]:
        """The curve is monotone between its points, so its extremes are there or at the ends."""
        first, last = self._height(boxes.left), self._height(boxes.right)
        low, high = np.array(np.minimum(first, last)), np.array(np.maximum(first, last))
        for x1, x2 in self.points[1:-1]:
            inside = (boxes.left < x1) & (x1 < boxes.right)
            low[inside], high[inside] = np.minimum(low[inside], x2), np.maximum(high[inside], x2)
        return boxes.bottom - high, boxes.top - low

    @property
    def seams(self) -> tuple[float, ...]:
        """Each piece in four: a whole S-bend looks straight at its ends and its centre."""
        knots = [x1 for x1, _ in self.points]
        return tuple(np.unique(np.linspace(knots[:-1], knots[1:], 5)).tolist())

    @property
    def is_tree(self) -> bool:
        return len({x2 for _, x2 in self.points}) == 1
