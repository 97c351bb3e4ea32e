"""The label counts in the occupied cells of a grid, in any dimension.

Each cell has one sortable key, and only occupied cells are stored, so memory grows with n and not
with the number of cells. A look-up is a binary search among the keys.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._arrays import Bools, Floats, Ints
from ..._grid import Grid
from ..votes import plus_wins
from ..weights import RowWeights

_BATCH_ROWS = 32_768
"""Rows are processed so many at a time, few enough for the processor's cache."""

_MAX_CELLS_PER_POINT = 4
"""Up to this many cells for each point, a table of every cell is counted into, with no sort."""

_MIN_BATCH_ROWS_PER_CELL = 4
"""Each batch costs a pass over that table, so it has at least this many rows for each cell."""

_MAX_INTEGER_KEYS = 2**62
"""With fewer cells than this, a cell's number fits a 64-bit integer."""

_BIG_ENDIAN = np.dtype(">i8")
"""With more, the key is the bytes of its indices, which in this order sort as the indices do."""


@dataclass(frozen=True, eq=False)
class CellCounts:
    """The occupied cells of ``grid`` in d dimensions, in the lexicographic order of their indices.

    ``keys`` identifies each, and ``positives`` and ``negatives`` count its labels +1 and −1. If
    ``is_weighted``, they are sums of weights, and are floats unless all weights are integers.
    """

    grid: Grid
    d: int
    keys: NDArray[Any]
    positives: NDArray[Any]
    negatives: NDArray[Any]
    is_weighted: bool = False

    @classmethod
    def of(cls, grid: Grid, X: Floats, positive: Bools) -> "CellCounts":
        """Count the points X, of the shape (n, d). ``positive`` marks those with the label +1."""
        n, d = X.shape
        cells = grid.count**d
        if cells <= _MAX_CELLS_PER_POINT * n:
            counts = np.zeros((cells, 2), dtype=np.int64)
            step = max(_BATCH_ROWS, _MIN_BATCH_ROWS_PER_CELL * cells)
            for start in range(0, n, step):
                batch = slice(start, start + step)
                counts += _count_labels(_keys(grid, X[batch]), positive[batch], cells)
            keys = np.flatnonzero(counts[:, 0] + counts[:, 1])
            counts = counts[keys]
        else:
            keys, cell_of_row = np.unique(_keys(grid, X), return_inverse=True)
            counts = _count_labels(cell_of_row, positive, cells=len(keys))
        return cls(grid=grid, d=d, keys=keys, positives=counts[:, 1], negatives=counts[:, 0])

    @classmethod
    def weighted(cls, grid: Grid, X: Floats, positive: Bools, weights: RowWeights) -> "CellCounts":
        """As `of`, with each row counted as ``weights`` says."""
        X, positive = X[weights.is_kept], positive[weights.is_kept]
        keys, cell_of_row = np.unique(_keys(grid, X), return_inverse=True)
        sums = np.bincount(2 * cell_of_row + positive, weights.multiples, minlength=2 * len(keys))
        negatives, positives = sums.astype(weights.multiples.dtype).reshape(-1, 2).T * weights.unit
        return cls(
            grid, X.shape[1], keys, positives=positives, negatives=negatives, is_weighted=True
        )

    def at(self, X: Floats) -> tuple[NDArray[Any], NDArray[Any]]:
        """The counts of +1 and of −1 in the cell of each row of X. Both are 0 in an empty cell."""
        keys = _keys(self.grid, X)
        index = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        occupied = self.keys[index] == keys
        return self.positives[index] * occupied, self.negatives[index] * occupied

    def indices(self) -> Ints:
        """Each occupied cell's index along every axis, with the shape (cells, d)."""
        if self.keys.dtype.kind == "V":
            return self.keys.view(_BIG_ENDIAN).reshape(-1, self.d).astype(np.int64)
        strides = self.grid.count ** np.arange(self.d, dtype=np.int64)[::-1]
        return self.keys[:, None] // strides % self.grid.count

    def negative_indices(self) -> Ints:
        """`indices` of the cells whose vote is −1. Every other cell of the cube says +1."""
        return self.indices()[~plus_wins(self.positives, self.negatives)]

    def negative_columns(self) -> tuple[Ints, Ints, Floats]:
        """The cells (i, j) of the (x₁, x₂) plane above which some cell says −1, in order.

        Returns i, j, and the share of the other axes' volume on which the vote is −1.
        """
        cells = self.negative_indices()
        in_plane, on_other_axes = cells[:, :2], cells[:, 2:]
        sides = self.grid.edge(on_other_axes + 1) - self.grid.edge(on_other_axes)
        starts_column = (np.diff(in_plane, axis=0, prepend=-1) != 0).any(axis=1)
        column = np.cumsum(starts_column) - 1
        share = np.bincount(column, weights=np.prod(sides / 2, axis=1))
        i, j = in_plane[starts_column].T
        return i, j, np.minimum(share, 1.0)


def _count_labels(cell_of_row: Ints, positive: Bools, cells: int) -> Ints:
    """The counts of −1 and of +1 in each of so many ``cells``, with the shape (cells, 2)."""
    return np.bincount(2 * cell_of_row + positive, minlength=2 * cells).reshape(cells, 2)


def _keys(grid: Grid, X: Floats) -> NDArray[Any]:
    """One sortable key for each row's cell: its number if that fits, else its indices' bytes."""
    n, d = X.shape
    if grid.count**d >= _MAX_INTEGER_KEYS:
        indices = np.ascontiguousarray(grid.locate(X), dtype=_BIG_ENDIAN)
        return indices.view(f"V{_BIG_ENDIAN.itemsize * d}").ravel()
    keys = np.zeros(n, dtype=np.int64)
    for start in range(0, n, _BATCH_ROWS):
        batch = keys[start : start + _BATCH_ROWS]
        for index in grid.locate(X[start : start + _BATCH_ROWS]).T:  # Horner's rule, in place.
            batch *= grid.count
            batch += index
    return keys
