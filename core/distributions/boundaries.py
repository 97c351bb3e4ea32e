"""The built-in decision boundaries. Each is the zero set of a signed offset g(x₁, x₂).

The dashboard makes a new boundary at each move of a slider, so these classes skip the comparison
of their hooks. tests/core/distributions/test_hooks.py makes it, across the sliders' ranges.
"""

import math
from dataclasses import dataclass

import numpy as np

from .. import _checks
from .._arrays import Bools, Floats
from ..integrals.rectangles import Rectangles
from ._fields import slider, store_number
from .boundary import Boundary, Point
from .spline import Spline

_TILES_PER_PERIOD = 10
"""A wave's tiles are at most a tenth of its period, so that none can hide a whole bend."""

_JUST_BELOW_ONE = 1 - 1e-12
"""It keeps the reversed horizontal arm of a `Corner` below u = ½, where the vertical arm starts."""


@dataclass(frozen=True)
class Line(Boundary, check_hooks=False):
    """A straight boundary: g = x₂ − slope·x₁ − offset.

    Parameters
    ----------
    slope : float in [−100, 100], default=0.37
    offset : float, default=0.11
        The height at x₁ = 0. The line must cross the square, so |offset| < 1 + |slope|.
    """

    slope: float = slider(default=0.37, low=-3.0, high=3.0)
    offset: float = slider(default=0.11, low=-0.9, high=0.9)

    def __post_init__(self) -> None:
        store_number(self, "slope", low=-100, high=100)
        offset_at_corner = 1 + abs(self.slope)
        store_number(self, "offset", low=-offset_at_corner, high=offset_at_corner, ends="()")

    def g(self, x1: Floats, x2: Floats) -> Floats:
        return x2 - self.slope * x1 - self.offset

    def level(self, t: Floats, u: Floats) -> tuple[Floats, Floats, Floats]:
        """A steep line is parametrised by x₂ and any other by x₁, to keep points in the square."""
        coordinate = 2 * u - 1
        if abs(self.slope) > 1:
            return (coordinate - self.offset - t) / self.slope, coordinate, np.ones_like(u)
        return coordinate, self.slope * coordinate + self.offset + t, np.ones_like(u)

    def g_range(self, boxes: Rectangles) -> tuple[Floats, Floats]:
        return boxes.corner_range(self.g)

    @property
    def tile(self) -> float:
        return 2.0

    @property
    def is_tree(self) -> bool:
        return self.slope == 0

    @property
    def declared_corners(self) -> tuple[Point, ...]:
        return ()


@dataclass(frozen=True)
class Wave(Boundary, check_hooks=False):
    """A sine wave: g = x₂ − amplitude·sin(π·frequency·x₁).

    Parameters
    ----------
    amplitude : float in [−1, 1], default=0.35
    frequency : float in (0, 20], default=1.5
        The number of periods across the square.
    """

    affine_in_x2 = True

    amplitude: float = slider(default=0.35, low=0.0, high=0.9)
    frequency: float = slider(default=1.5, low=0.5, high=4.0)

    def __post_init__(self) -> None:
        store_number(self, "amplitude", low=-1, high=1)
        store_number(self, "frequency", low=0, high=20, ends="(]")

    def g(self, x1: Floats, x2: Floats) -> Floats:
        return x2 - self.amplitude * np.sin(math.pi * self.frequency * x1)

    def level(self, t: Floats, u: Floats) -> tuple[Floats, Floats, Floats]:
        x1 = 2 * u - 1
        # g = x₂ − f(x₁), so the curve g = t has the height f(x₁) + t, which is −g(x₁, −t).
        return x1, -self.g(x1, -t), np.ones_like(u)

    def g_range(self, boxes: Rectangles) -> tuple[Floats, Floats]:
        """The sine is extreme at an end of the interval, unless a crest or trough lies inside."""
        # Phases are in periods. The sine is 1 at ¼ and −1 at −¼, modulo 1.
        start = self.frequency * boxes.left / 2
        end = self.frequency * boxes.right / 2
        at_start, at_end = np.sin(math.tau * start), np.sin(math.tau * end)
        has_crest = np.floor(end - 0.25) >= start - 0.25
        has_trough = np.floor(end + 0.25) >= start + 0.25
        crest = self.amplitude * np.where(has_crest, 1, np.maximum(at_start, at_end))
        trough = self.amplitude * np.where(has_trough, -1, np.minimum(at_start, at_end))
        # A negative amplitude swaps the two.
        return boxes.bottom - np.maximum(crest, trough), boxes.top - np.minimum(crest, trough)

    @property
    def tile(self) -> float:
        return min(super().tile, 2 / _TILES_PER_PERIOD / self.frequency)

    @property
    def is_tree(self) -> bool:
        return self.amplitude == 0

    @property
    def declared_corners(self) -> tuple[Point, ...]:
        return ()


@dataclass(frozen=True)
class Circle(Boundary, check_hooks=False):
    """A circle about the origin, with class +1 inside: g = radius − ‖(x₁, x₂)‖₂.

    Parameters
    ----------
    radius : float in (0, √2), default=0.62
    """

    radius: float = slider(default=0.62, low=0.15, high=1.2)

    def __post_init__(self) -> None:
        store_number(self, "radius", low=0, high=math.sqrt(2), ends="()")

    def g(self, x1: Floats, x2: Floats) -> Floats:
        return self.radius - np.sqrt(x1 * x1 + x2 * x2)

    def level(self, t: Floats, u: Floats) -> tuple[Floats, Floats, Floats]:
        """In polar coordinates the area element is the radius, which is at most √2."""
        radius, angle = self.radius - t, math.tau * u
        return radius * np.cos(angle), radius * np.sin(angle), radius / math.sqrt(2)

    def g_range(self, boxes: Rectangles) -> tuple[Floats, Floats]:
        farthest_x1 = np.maximum(-boxes.left, boxes.right)
        farthest_x2 = np.maximum(-boxes.bottom, boxes.top)
        return self.g(farthest_x1, farthest_x2), self.radius - boxes.nearest_to(x1=0, x2=0)

    @property
    def declared_corners(self) -> tuple[Point, ...]:
        return ()


@dataclass(frozen=True)
class _AxisParallel(Boundary):
    """A boundary that lies on the horizontal and the vertical line through the point ``at``.

    A level curve has a horizontal arm, for u < ½, and a vertical one.
    """

    at: Point

    def __post_init__(self) -> None:
        object.__setattr__(self, "at", _checks.planar_point("at", self.at, ends="()"))

    def g_range(self, boxes: Rectangles) -> tuple[Floats, Floats]:
        return boxes.corner_range(self.g)

    def _arm_position(self, u: Floats) -> tuple[Bools, Floats]:
        """Return whether u is on the vertical arm, and its signed distance from ``at`` along it."""
        # Each arm crosses the square: x₁ = 4u − 1 on the first, and x₂ = 4u − 3 on the second.
        vertical = u >= 0.5
        return vertical, 4 * u - 1 - np.where(vertical, 2 + self.at[1], self.at[0])

    def _arm_point(self, vertical: Bools, along: Floats, across: Floats) -> tuple[Floats, Floats]:
        """Return (x₁, x₂) at these signed distances from ``at``, along an arm and across it."""
        a, b = self.at
        return a + np.where(vertical, across, along), b + np.where(vertical, along, across)

    @property
    def is_tree(self) -> bool:
        return True


@dataclass(frozen=True)
class Corner(_AxisParallel, check_hooks=False):
    """A quadrant of class +1: g = min(x₁ − a, x₂ − b). The Bayes rule is a tree with 3 leaves.

    Parameters
    ----------
    at : pair of floats in (−1, 1), default=(−0.23, −0.14)
        The corner (a, b).
    """

    at: tuple[float, float] = slider(default=(-0.23, -0.14), low=-0.8, high=0.8)

    def g(self, x1: Floats, x2: Floats) -> Floats:
        return np.minimum(x1 - self.at[0], x2 - self.at[1])

    def level(self, t: Floats, u: Floats) -> tuple[Floats, Floats, Floats]:
        vertical, along = self._arm_position(u)
        x1, x2 = self._arm_point(vertical, along, across=t)
        exists = along >= t
        return x1, x2, exists.astype(float)

    def path_parameter(self, u: Floats) -> Floats:
        """Reverse the horizontal arm, so that the path runs in along it and out along the other."""
        return np.where(u < 0.5, (0.5 - u) * _JUST_BELOW_ONE, u)

    @property
    def declared_corners(self) -> tuple[Point, ...]:
        return (self.at,)


@dataclass(frozen=True)
class Checker(_AxisParallel, check_hooks=False):
    """Four quadrants of alternating class: g = sign((x₁−a)(x₂−b))·min(|x₁−a|, |x₂−b|).

    The Bayes rule is a tree with 4 leaves, which greedy growth finds hard. The boundary crosses
    itself, so it is not a curve with corners, and declares none.

    Parameters
    ----------
    at : pair of floats in (−1, 1), default=(0.13, −0.07)
        The crossing (a, b).
    """

    at: tuple[float, float] = slider(default=(0.13, -0.07), low=-0.8, high=0.8)

    def g(self, x1: Floats, x2: Floats) -> Floats:
        offset1, offset2 = x1 - self.at[0], x2 - self.at[1]
        return np.sign(offset1) * np.sign(offset2) * np.minimum(np.abs(offset1), np.abs(offset2))

    def level(self, t: Floats, u: Floats) -> tuple[Floats, Floats, Floats]:
        vertical, along = self._arm_position(u)
        x1, x2 = self._arm_point(vertical, along, across=t * np.sign(along))
        exists = np.abs(along) >= np.abs(t)
        return x1, x2, exists.astype(float)


BOUNDARIES: dict[str, type[Boundary]] = {
    kind.__name__.lower(): kind for kind in (Line, Wave, Circle, Corner, Checker, Spline)
}
"""The built-in boundaries, by the names that menus and links use."""
