"""The regular grid of the histogram rule on [−1, 1].

Cells have side s and start at −1. Each is half-open, [a, a + s), and the last one ends at 1, so it
is shorter when s does not divide 2.
"""

import math
from dataclasses import dataclass

import numpy as np

from . import _checks
from ._arrays import Floats, Ints
from .integrals.rectangles import Rectangles

MAX_PLANAR_CELLS = 25_000_000
"""The most cells of the (x₁, x₂) plane that a result will list one by one."""

_SMALLEST_SIDE = 1e-12
"""Coordinates near ±1 are rounded by 1e-16, which is still a small part of a cell of this side."""

_SHIFT = 1 + 2e-15
"""Moves [−1, 1] to [0, 2], plus a few units in the last place.

Without the excess, rounding could put a point that lies on an edge in the cell before it.
"""

_COUNT_TOLERANCE = 1e-9
"""A remainder below this fraction of s is rounding error in 2/s, and is not a further cell."""

_FULL_SIDE_TOLERANCE = 1e-6
"""A last cell that is short by less than this fraction of s counts as a full one."""


@dataclass(frozen=True)
class Grid:
    """The cells of side ``s`` along one axis. Every axis of the cube has the same ones."""

    s: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "s", _checks.number("s", self.s, low=_SMALLEST_SIDE, high=2))

    @property
    def count(self) -> int:
        """The number of cells along one axis."""
        return math.ceil(2 / self.s - _COUNT_TOLERANCE)

    @property
    def last_side(self) -> float:
        """The length of the last cell, which is exactly s when s divides 2."""
        side = 2 - (self.count - 1) * self.s
        return self.s if side > self.s * (1 - _FULL_SIDE_TOLERANCE) else side

    def edge(self, index: Ints | Floats) -> Floats:
        """Where the cell with this index starts; ``count`` gives the end of the last one."""
        return np.where(index >= self.count, 1.0, index * self.s - 1)

    def edges(self) -> Floats:
        """All count + 1 edges. Refuses a grid whose cells in the plane are too many to list."""
        _checks.fits_in_memory(
            f"A grid with s = {self.s:g}",
            values=self.count**2,
            remedy="Use a larger s.",
            limit=MAX_PLANAR_CELLS,
        )
        return self.edge(np.arange(self.count + 1))

    def locate(self, x: Floats) -> Ints:
        """The index of the cell that holds each coordinate, or of the nearest cell."""
        position = x + _SHIFT
        position /= self.s
        return np.clip(position, 0, self.count - 1, out=position).astype(np.int64)


def plane_cells(grid: Grid) -> Rectangles:
    """Every cell of the (x₁, x₂) plane. Cell (i, j) has the index i·count + j."""
    edges = grid.edges()
    return Rectangles.grid(edges, edges)
