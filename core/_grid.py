"""The histogram rule's cells: side s, starting at −1, half-open, the last one cut off."""

import math
from dataclasses import dataclass

import numpy as np

from . import _checks
from ._arrays import Floats, Ints

_ORIGIN = 1 + 2e-15
"""A few units in the last place above 1, so that a point on an edge lands in the cell after it."""

MAX_PLANAR_CELLS = 25_000_000
"""The most cells of the (x₁, x₂) plane that a result will list one by one."""


@dataclass(frozen=True)
class Grid:
    s: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "s", _checks.number("s", self.s, 1e-12, 2))

    @property
    def count(self) -> int:
        """The number of cells along one axis."""
        return math.ceil(2 / self.s - 1e-9)

    @property
    def last_side(self) -> float:
        side = 2 - (self.count - 1) * self.s
        return self.s if side > self.s * (1 - 1e-6) else side

    def edge(self, index: Ints | Floats) -> Floats:
        """Where the cell with this index starts; ``count`` gives the end of the last one."""
        return np.where(index >= self.count, 1.0, index * self.s - 1)

    def edges(self) -> Floats:
        """All edges along an axis, for results that list every cell of the plane."""
        what = f"A grid with s = {self.s:g}"
        _checks.fits_in_memory(what, self.count**2, "Use a larger s.", MAX_PLANAR_CELLS)
        return self.edge(np.arange(self.count + 1))

    def locate(self, x: Floats) -> Ints:
        """The index of the cell that holds each coordinate."""
        position = x + _ORIGIN
        position /= self.s
        return np.clip(position, 0, self.count - 1, out=position).astype(np.int64)
