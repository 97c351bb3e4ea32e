"""Integrals over cells, cumulated along both axes, so that any rectangle is four look-ups."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from .._arrays import Floats
from .planar import PlanarDistribution
from .rectangles import Rectangles

_STRIP = 2**15
"""Cells integrated at a time, which bounds the memory."""


def cumulate(cells: Floats, axes: tuple[int, ...] = (1, 2)) -> Floats:
    """The sums of all cells before each place on these axes. Each axis grows by one."""
    table = np.pad(cells, [(int(axis in axes), 0) for axis in range(cells.ndim)])
    for axis in axes:
        np.cumsum(table, axis, out=table)
    return table


@dataclass(frozen=True, eq=False)
class Cumulated:
    """``table[:, i, j]`` holds the integrals over x₁ < −1 + i·side and x₂ < −1 + j·side.

    Within a cell the integrands count as constant.
    """

    table: Floats

    @property
    def side(self) -> float:
        return 2 / (self.table.shape[1] - 1)

    def below(self, x1: Floats, x2: Floats) -> Floats:
        """The integrals over the part of the square to the left of x₁ and below x₂."""
        nodes = self.table.shape[1]
        u, v = ((np.clip(x, -1, 1) + 1) / self.side for x in (x1, x2))
        i, j = (np.minimum(place.astype(np.int64), nodes - 2) for place in (u, v))
        flat, at = self.table.reshape(len(self.table), -1), i * nodes + j
        a, b, c, d = (flat.take(at + step, axis=1) for step in (0, 1, nodes, nodes + 1))
        left, right = a + (v - j) * (b - a), c + (v - j) * (d - c)
        return left + (u - i) * (right - left)

    def sums(self, left: Floats, right: Floats, bottom: Floats, top: Floats) -> Floats:
        """The integrals over rectangles, cut to the square."""
        below = self.below
        return (below(right, top) - below(left, top)) - (below(right, bottom) - below(left, bottom))


def cell_integrals(P: PlanarDistribution, size: int, care: float = 1) -> Floats:
    """P_X, a₊ and a₋ of the size² equal cells of the square, with shape (3, size, size)."""
    edges = np.linspace(-1, 1, size + 1)
    cells = np.empty((3, size * size))
    for start in range(0, size * size, _STRIP):
        i, j = np.divmod(np.arange(start, min(start + _STRIP, size * size)), size)
        boxes = Rectangles(edges[i], edges[i + 1], edges[j], edges[j + 1])
        cells[:, start : start + _STRIP] = P.integrals(boxes, care)
    return cells.reshape(3, size, size)


@lru_cache(maxsize=2)
def cumulated(P: PlanarDistribution, size: int = 1024) -> Cumulated:
    """The table of P_X and of (2η − 1) dP_X, on size² cells."""
    cells = cell_integrals(P, size)
    cells[1] -= cells[2]
    return Cumulated(cumulate(cells[:2]))
