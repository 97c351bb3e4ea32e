"""Names for the array types that the package passes around, and ragged lists as arrays."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


def ragged_indices(counts: Ints) -> tuple[Ints, Ints]:
    """Index a ragged list whose rows have these lengths: each item's row, and its position in it.

    >>> ragged_indices(np.array([2, 0, 3]))
    (array([0, 0, 2, 2, 2]), array([0, 1, 0, 1, 2]))
    """
    row = np.repeat(np.arange(len(counts)), counts)
    row_starts = np.cumsum(counts) - counts
    return row, np.arange(len(row)) - row_starts[row]
