"""Label counts in the occupied cells of a grid, in any dimension."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._arrays import Bools, Floats, Ints
from ..._boxes import LabelledBoxes
from ..._grid import Grid
from ..votes import plus_wins

_BATCH = 32_768
"""Rows at a time: small enough for the processor's cache."""


@dataclass(frozen=True, eq=False)
class CellCounts:
    """The occupied cells in lexicographic order, with the counts of each label."""

    grid: Grid
    d: int
    keys: NDArray[Any]
    positives: Ints
    negatives: Ints

    @classmethod
    def of(cls, grid: Grid, X: Floats, positive: Bools) -> "CellCounts":
        n, d = X.shape
        size = grid.count**d
        if size <= 4 * n:  # Counting needs no sort while a full table is this small.
            counts, step = np.zeros((size, 2), dtype=np.int64), max(_BATCH, 4 * size)
            for start in range(0, n, step):
                keys = 2 * _keys(grid, X[start : start + step]) + positive[start : start + step]
                counts += np.bincount(keys, minlength=2 * size).reshape(size, 2)
            occupied = np.flatnonzero(counts[:, 0] + counts[:, 1])
            counts = counts[occupied]
        else:
            occupied, place = np.unique(_keys(grid, X), return_inverse=True)
            counts = np.bincount(2 * place + positive, minlength=2 * len(occupied)).reshape(-1, 2)
        return cls(grid, d, occupied, counts[:, 1], counts[:, 0])

    def at(self, X: Floats) -> tuple[Ints, Ints]:
        """The counts of +1 and of −1 in the cell of each row."""
        keys = _keys(self.grid, X)
        place = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        found = self.keys[place] == keys
        return self.positives[place] * found, self.negatives[place] * found

    def indices(self) -> Ints:
        """Each occupied cell's index along every axis."""
        if self.keys.dtype.kind == "V":
            return self.keys.view(">i8").reshape(-1, self.d).astype(np.int64)
        return self.keys[:, None] // _strides(self.grid, self.d) % self.grid.count

    def negative_columns(self) -> tuple[Ints, Ints, Floats]:
        """Cells (i, j) of the plane above which −1 wins somewhere, and the share where it does."""
        cells = self.indices()[~plus_wins(self.positives, self.negatives)]
        sides = self.grid.edge(cells[:, 2:] + 1) - self.grid.edge(cells[:, 2:])
        is_first = (np.diff(cells[:, :2], axis=0, prepend=-1) != 0).any(axis=1)
        share = np.bincount(np.cumsum(is_first) - 1, np.prod(sides / 2, axis=1))
        return cells[is_first, 0], cells[is_first, 1], np.minimum(share, 1.0)

    def boxes(self) -> LabelledBoxes:
        """The majority vote as boxes, with runs of +1 merged so that a fine grid stays small."""
        i, j, share = self.negative_columns()
        count = self.grid.count
        opens, closes = np.diff(i, prepend=-1) != 0, np.diff(i, append=count) != 0
        strips = i[opens]
        spans: list[tuple[Any, ...]] = [  # first i, last i + 1, first j, last j + 1, label, share
            (i, i + 1, j, j + 1, -1, share),
            (i, i + 1, j, j + 1, 1, 1 - share),
            (i, i + 1, np.where(opens, 0, np.roll(j, 1) + 1), j, 1, 1.0),
            (strips, strips + 1, j[closes] + 1, count, 1, 1.0),
            (np.append(0, strips + 1), np.append(strips, count), 0, count, 1, 1.0),
        ]
        table = np.concatenate([np.column_stack(np.broadcast_arrays(*span)) for span in spans])
        table = table[(table[:, 1] > table[:, 0]) & (table[:, 3] > table[:, 2]) & (table[:, 5] > 0)]
        lower, upper = self.grid.edge(table[:, [0, 2]]), self.grid.edge(table[:, [1, 3]])
        return LabelledBoxes(lower, upper, table[:, 4].astype(np.int64), table[:, 5])


def _strides(grid: Grid, d: int) -> Ints:
    return grid.count ** np.arange(d - 1, -1, -1, dtype=np.int64)


def _keys(grid: Grid, X: Floats) -> NDArray[Any]:
    """One sortable key for each row's cell: an integer if that fits, else the indices' bytes."""
    n, d = X.shape
    if grid.count**d >= 2**62:
        return np.ascontiguousarray(grid.locate(X), dtype=">i8").view(f"V{8 * d}").ravel()
    keys = np.zeros(n, dtype=np.int64)
    for start in range(0, n, _BATCH):
        batch = keys[start : start + _BATCH]
        for index in grid.locate(X[start : start + _BATCH]).T:
            batch *= grid.count
            batch += index
    return keys
