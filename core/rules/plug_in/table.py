"""P_X and ∫(2η − 1) dP_X, cumulated over a fine grid in the plane."""

import math
from functools import lru_cache

import numpy as np

from ..._arrays import Floats
from ...distributions.margin import MarginDistribution, normaliser, signal_at
from ...distributions.planar import PlanarDistribution
from ...integrals.rectangles import Rectangles
from ...integrals.summed_area import cell_integrals

CELLS = 1024
CELL = 2 / CELLS

SMALLEST = 1.5 * CELL
"""No smaller ball is measured. It leans as this one does, and its mass goes like a power."""

_HALVINGS = 3
"""Wide balls are read from coarser tables, which stay in the processor's cache."""

_BAND = 5
"""Cells within this many cells of the boundary are integrated, and the others sampled."""

_STRIP = 32
"""Columns sampled at a time: few enough for the processor's cache."""

Table = tuple[Floats, int]
"""The flat table that `_balls` reads, and the number of cells along its side."""


@lru_cache(maxsize=1)
def tables_of(P: PlanarDistribution) -> list[Table]:
    """The finest table first, and then some with cells of twice the side before."""
    from ._balls import cumulate

    table = np.zeros((CELLS + 1, CELLS + 1, 2))
    if isinstance(P, MarginDistribution):
        _fill(P, table[1:, 1:])
    else:
        mass, positive, negative = cell_integrals(P, CELLS)
        table[1:, 1:, 0], table[1:, 1:, 1] = mass, positive - negative
    cumulate((table.ravel(), CELLS))
    table *= 1 / table[-1, -1, 0]
    tables = [table]
    for _ in range(_HALVINGS):
        tables.append(table := table[::2, ::2].copy())
        for view in (table, table.swapaxes(0, 1)):
            view[1:-1] -= np.diff(view, 2, axis=0) / 16
    return [(one.ravel(), len(one) - 1) for one in tables]


def harmless_grain(P: PlanarDistribution, votes: float) -> float:
    """The cell's side, over the radius, at which the table's error is about that of the votes."""
    smooth = min(P.beta, 1) if isinstance(P, MarginDistribution) else 0
    return min(max(votes, 1) ** (-1 / (2 + 2 * smooth)), 1 / 8)


def halvings(cell: float) -> int:
    """Which table is the coarsest whose cell is at most this wide."""
    return min(int(math.log2(max(cell / CELL, 1))), _HALVINGS)


def _fill(P: MarginDistribution, cells: Floats) -> None:
    """Away from a known boundary the value at a cell's centre will do, and is much quicker."""
    centres = (np.arange(CELLS) + 0.5) * CELL - 1
    wider, near = np.concatenate([[-1], centres, [1]]), np.empty((CELLS, CELLS), bool)
    for start in range(0, CELLS, _STRIP):
        rows = slice(start, start + _STRIP)
        x1, x2 = np.broadcast_arrays(wider[start : start + _STRIP + 2, None], centres)
        g = P.boundary.g(x1, x2)
        change = np.abs(g[2:] - g[:-2]) / 2 + np.abs(np.gradient(g[1]))
        x1, x2, g = x1[1:-1], x2[1:-1], g[1:-1]
        size = np.abs(g)
        near[rows] = size <= _BAND * np.maximum(change, CELL)
        mass = np.maximum(size, CELL) ** (P.alpha - 1) * (CELL**2 / normaliser(P))
        cells[rows, :, 0], cells[rows, :, 1] = mass, mass * signal_at(P, g, x1, x2)
    at = np.divmod(np.flatnonzero(near), CELLS)
    left, bottom = np.array(at) * CELL - 1
    mass, positive, negative = P.integrals(Rectangles(left, left + CELL, bottom, bottom + CELL), 1)
    cells[at] = np.column_stack([mass, positive - negative])
