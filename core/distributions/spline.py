"""A decision boundary that passes through given points."""

import reprlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.interpolate import PchipInterpolator

from .. import _checks
from .._arrays import Floats
from .._errors import InputError
from ..integrals.rectangles import Rectangles
from .boundary import Boundary, Point

MAX_POINTS = 200

_LEAST_GAP = 1e-3
"""The least distance in x₁ between two points. A steeper curve is nearly vertical, and is not
described well as a function of x₁."""

_GAP_ROUNDING = 1e-9
"""The relative slack that lets a gap of exactly `_LEAST_GAP` pass despite rounding."""

_STRIPS_PER_PIECE = 4
"""Each cubic piece is cut into this many strips of tiles. A whole S-bend would seem straight at its
two ends and its centre."""


@dataclass(frozen=True)
class Spline(Boundary, check_hooks=False):
    """A curve through points: g = x₂ − f(x₁), with f the shape-preserving cubic (PCHIP).

    f never overshoots its points, so it stays in the square. Beyond the first point and the last,
    it stays level. It may touch the top or the bottom edge, but not run along it.

    Parameters
    ----------
    points : sequence of 2 to 200 pairs (x₁, x₂)
        Points of the square, in any order, and at least 0.001 apart in x₁.

    Examples
    --------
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
        _refuse_close_points(points)
        _refuse_running_along_an_edge(points)
        object.__setattr__(self, "points", tuple(points))

    def __getstate__(self) -> dict[str, Any]:
        """Pickle the points without the interpolant."""
        return {name: value for name, value in vars(self).items() if name != "_interpolant"}

    @cached_property
    def _interpolant(self) -> PchipInterpolator:
        return PchipInterpolator(*np.array(self.points).T)

    def _height(self, x1: Floats) -> Floats:
        """Return f(x₁)."""
        return self._interpolant(np.clip(x1, self.points[0][0], self.points[-1][0]))

    def g(self, x1: Floats, x2: Floats) -> Floats:
        return x2 - self._height(x1)

    def level(self, t: Floats, u: Floats) -> tuple[Floats, Floats, Floats]:
        x1 = 2 * u - 1
        return x1, np.clip(self._height(x1), -1, 1) + t, np.ones_like(u)

    def g_range(self, boxes: Rectangles) -> tuple[Floats, Floats]:
        """f is monotone between its points, so it is extreme at one of them or at an end."""
        at_left, at_right = self._height(boxes.left), self._height(boxes.right)
        lowest = np.array(np.minimum(at_left, at_right))
        highest = np.array(np.maximum(at_left, at_right))
        for x1, x2 in self.points[1:-1]:
            inside = (boxes.left < x1) & (x1 < boxes.right)
            lowest[inside] = np.minimum(lowest[inside], x2)
            highest[inside] = np.maximum(highest[inside], x2)
        return boxes.bottom - highest, boxes.top - lowest

    @property
    def seams(self) -> tuple[float, ...]:
        knots = [x1 for x1, _ in self.points]
        strip_edges = np.linspace(knots[:-1], knots[1:], _STRIPS_PER_PIECE + 1)
        return tuple(np.unique(strip_edges).tolist())

    @property
    def is_tree(self) -> bool:
        return len({x2 for _, x2 in self.points}) == 1

    @property
    def declared_corners(self) -> tuple[Point, ...] | None:
        """The curve has none if it runs from side to side, clear of the top and the bottom.

        Otherwise nothing is declared. It may have a corner where it turns level, and where it
        touches an edge it pinches a class off.
        """
        x1, x2 = np.array(self.points).T
        is_smooth = x1[0] == -1 and x1[-1] == 1 and np.abs(x2).max() < 1
        return () if is_smooth else None

    @property
    def noun(self) -> str:
        return "curve"


def _refuse_close_points(points: list[Point]) -> None:
    """Raise an InputError if two of the sorted ``points`` are too close in x₁."""
    gaps = np.diff([x1 for x1, _ in points])
    too_close = gaps < _LEAST_GAP * (1 - _GAP_ROUNDING)
    if too_close.any():
        k = int(np.argmax(too_close))
        raise InputError(
            f"The curve has one height at each x1, so its points must be at least {_LEAST_GAP} "
            f"apart in x1; got {points[k]} and {points[k + 1]}. Move one aside."
        )


def _refuse_running_along_an_edge(points: list[Point]) -> None:
    """Raise an InputError if the curve through the sorted ``points`` is level at x₂ = ±1."""
    x1, x2 = np.array(points).T
    # Add the level stretches from the first and the last point to the sides of the square.
    x1 = np.concatenate([[-1], x1, [1]])
    x2 = np.pad(x2, pad_width=1, mode="edge")
    along_edge = (np.diff(x2) == 0) & (np.diff(x1) > 0) & (np.abs(x2[1:]) == 1)
    if along_edge.any():
        k = np.argmax(along_edge)
        raise InputError(
            f"The curve must cross the square, but from x1 = {x1[k]:g} to {x1[k + 1]:g} it runs "
            f"along the edge x2 = {x2[k]:g}, where it parts no classes. Move a point inside."
        )
