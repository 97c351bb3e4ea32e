"""Integrals over cells, cumulated along both axes, so that any rectangle is four look-ups."""

from dataclasses import dataclass

import numpy as np

from .._arrays import Floats, Ints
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
    """``table[:, i, j]`` holds the integrals over x₁ < ``edges[0][i]`` and x₂ < ``edges[1][j]``.

    Within a cell the integrands count as constant.
    """

    table: Floats
    edges: tuple[Floats, Floats]

    def _place(self, axis: int, x: Floats) -> tuple[Ints, Floats]:
        """The cell that holds each x, and how far into it x lies."""
        cells = self.table.shape[1 + axis] - 1
        place = np.interp(x, self.edges[axis], np.arange(cells + 1))
        cell = np.minimum(place.astype(np.int64), cells - 1)
        return cell, place - cell

    def below(self, x1: Floats, x2: Floats) -> Floats:
        """The integrals over the part of the square to the left of x₁ and below x₂."""
        (i, u), (j, v), nodes = self._place(0, x1), self._place(1, x2), self.table.shape[2]
        flat, at = self.table.reshape(len(self.table), -1), i * nodes + j
        a, b, c, d = (flat.take(at + step, axis=1) for step in (0, 1, nodes, nodes + 1))
        left, right = a + v * (b - a), c + v * (d - c)
        return left + u * (right - left)

    def sums(self, left: Floats, right: Floats, bottom: Floats, top: Floats) -> Floats:
        """The integrals over rectangles, cut to the square."""
        below = self.below
        return (below(right, top) - below(left, top)) - (below(right, bottom) - below(left, bottom))


def grid_integrals(P: PlanarDistribution, x1: Floats, x2: Floats, care: float = 1) -> Floats:
    """P_X, a₊ and a₋ of the cells between these edges, with shape (3, columns, rows)."""
    cells, columns = np.empty((3, len(x1) - 1, len(x2) - 1)), max(1, _STRIP // len(x2))
    for i in range(0, len(x1) - 1, columns):
        strip = Rectangles.grid(x1[i : i + columns + 1], x2)
        cells[:, i : i + columns] = P.integrals(strip, care).reshape(3, -1, len(x2) - 1)
    return cells


def cell_integrals(P: PlanarDistribution, size: int, care: float = 1) -> Floats:
    """The same for the size² equal cells of the square."""
    edges = np.linspace(-1, 1, size + 1)
    return grid_integrals(P, edges, edges, care)
