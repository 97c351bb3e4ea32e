"""Decision boundaries. Each is the zero set of a signed offset g(x₁, x₂), positive on class +1."""

import math
from dataclasses import dataclass

import numpy as np

from .. import _checks
from .._arrays import Bools, Floats
from ..integrals.rectangles import Rectangles
from ._fields import keep_number, slider
from .boundary import Boundary
from .spline import Spline


@dataclass(frozen=True)
class Line(Boundary):
    """g = x₂ − slope·x₁ − offset. The line must cross the square."""

    slope: float = slider(0.37, -3.0, 3.0)
    offset: float = slider(0.11, -0.9, 0.9)

    def __post_init__(self) -> None:
        keep_number(self, "slope", -100, 100)
        reach = 1 + abs(self.slope)
        keep_number(self, "offset", -reach, reach, "()")

    def g(self, x1: Floats, x2: Floats) -> Floats:
        return x2 - self.slope * x1 - self.offset

    def level(self, t: Floats, u: Floats) -> tuple[Floats, Floats, Floats]:
        along = 2 * u - 1
        if abs(self.slope) > 1:
            return (along - self.offset - t) / self.slope, along, np.ones_like(u)
        return along, self.slope * along + self.offset + t, np.ones_like(u)

    def g_range(self, boxes: Rectangles) -> tuple[Floats, Floats]:
        return boxes.corner_range(self.g)

    @property
    def tile(self) -> float:
        return 2.0

    @property
    def is_tree(self) -> bool:
        return self.slope == 0


@dataclass(frozen=True)
class Wave(Boundary):
    """g = x₂ − amplitude·sin(π·frequency·x₁)."""

    affine_in_x2 = True

    amplitude: float = slider(0.35, 0.0, 0.9)
    frequency: float = slider(1.5, 0.5, 4.0)

    def __post_init__(self) -> None:
        keep_number(self, "amplitude", -1, 1)
        keep_number(self, "frequency", 0, 20, "(]")

    def g(self, x1: Floats, x2: Floats) -> Floats:
        return x2 - self.amplitude * np.sin(math.pi * self.frequency * x1)

    def level(self, t: Floats, u: Floats) -> tuple[Floats, Floats, Floats]:
        x1 = 2 * u - 1
        return x1, -self.g(x1, -t), np.ones_like(u)

    def g_range(self, boxes: Rectangles) -> tuple[Floats, Floats]:
        start, end = self.frequency * boxes.left / 2, self.frequency * boxes.right / 2  # in turns
        first, last = np.sin(math.tau * start), np.sin(math.tau * end)
        has_crest = np.floor(end - 0.25) >= start - 0.25
        has_trough = np.floor(end + 0.25) >= start + 0.25
        crest = self.amplitude * np.where(has_crest, 1, np.maximum(first, last))
        trough = self.amplitude * np.where(has_trough, -1, np.minimum(first, last))
        return boxes.bottom - np.maximum(crest, trough), boxes.top - np.minimum(crest, trough)

    @property
    def tile(self) -> float:
        return min(1 / 8, 0.2 / self.frequency)

    @property
    def is_tree(self) -> bool:
        return self.amplitude == 0


@dataclass(frozen=True)
class Circle(Boundary):
    """g = radius − ‖(x₁, x₂)‖₂."""

    radius: float = slider(0.62, 0.15, 1.2)

    def __post_init__(self) -> None:
        keep_number(self, "radius", 0, math.sqrt(2), "()")

    def g(self, x1: Floats, x2: Floats) -> Floats:
        return self.radius - np.sqrt(x1 * x1 + x2 * x2)

    def level(self, t: Floats, u: Floats) -> tuple[Floats, Floats, Floats]:
        reach = self.radius - t
        return reach * np.cos(math.tau * u), reach * np.sin(math.tau * u), reach / math.sqrt(2)

    def g_range(self, boxes: Rectangles) -> tuple[Floats, Floats]:
        farthest = np.maximum(-boxes.left, boxes.right), np.maximum(-boxes.bottom, boxes.top)
        return self.g(*farthest), self.radius - boxes.nearest_to(0, 0)


@dataclass(frozen=True)
class _Cross(Boundary):
    """A boundary on the two axis-parallel lines through ``at``."""

    at: tuple[float, float]

    def __post_init__(self) -> None:
        object.__setattr__(self, "at", _checks.planar_point("at", self.at, "()"))

    def g_range(self, boxes: Rectangles) -> tuple[Floats, Floats]:
        return boxes.corner_range(self.g)

    def _arms(self, u: Floats) -> tuple[Bools, Floats]:
        """The first half of u runs along the horizontal line, the second along the vertical."""
        upright = u >= 0.5
        return upright, 4 * u - 1 - np.where(upright, 2 + self.at[1], self.at[0])

    def _place(self, upright: Bools, along: Floats, off: Floats) -> tuple[Floats, Floats]:
        a, b = self.at
        return a + np.where(upright, off, along), b + np.where(upright, along, off)

    @property
    def is_tree(self) -> bool:
        return True


@dataclass(frozen=True)
class Corner(_Cross):
    """g = min(x₁ − a, x₂ − b), for ``at`` = (a, b). The Bayes rule is a tree with 3 leaves."""

    at: tuple[float, float] = slider((-0.23, -0.14), -0.8, 0.8)

    def g(self, x1: Floats, x2: Floats) -> Floats:
        return np.minimum(x1 - self.at[0], x2 - self.at[1])

    def level(self, t: Floats, u: Floats) -> tuple[Floats, Floats, Floats]:
        upright, along = self._arms(u)
        return *self._place(upright, along, t), (along >= t).astype(float)


@dataclass(frozen=True)
class Checker(_Cross):
    """g = sign((x₁−a)(x₂−b))·min(|x₁−a|, |x₂−b|): 4 leaves that greedy growth finds hard."""

    at: tuple[float, float] = slider((0.13, -0.07), -0.8, 0.8)

    def g(self, x1: Floats, x2: Floats) -> Floats:
        across, up = x1 - self.at[0], x2 - self.at[1]
        return np.sign(across) * np.sign(up) * np.minimum(np.abs(across), np.abs(up))

    def level(self, t: Floats, u: Floats) -> tuple[Floats, Floats, Floats]:
        upright, along = self._arms(u)
        exists = np.abs(along) >= np.abs(t)
        return *self._place(upright, along, t * np.sign(along)), exists.astype(float)


BOUNDARIES: dict[str, type[Boundary]] = {
    kind.__name__.lower(): kind for kind in (Line, Wave, Circle, Corner, Checker, Spline)
}
