"""What the cross-validated rules share: their folds, and their grids of candidate parameters."""

from collections.abc import Iterator

import numpy as np

from .. import _checks
from .._arrays import Floats, Ints

_GRID_RATIO = 1.25
"""The ratio of neighbouring candidates. A smaller one would tune more finely, and take longer."""

_BLOCK_VALUES = 65_536
"""The distances in one block. They take 512 kB, which fits in a processor's cache."""

_FEWEST_BLOCK_ROWS = 16
"""A block has at least this many rows, so that the time does not go on Python's loop."""


def random_folds(n: int, cv: int, random_state: int) -> list[tuple[Ints, Ints]]:
    """Split n rows at random into ``cv`` folds, or n if that is fewer.

    Returns the indices of the training rows and of the held-out rows, for each fold. A single row
    gives no split at all, so that every candidate ties.
    """
    fold_count = min(_checks.integer("cv", cv, low=2), n)
    rng = np.random.default_rng(_checks.integer("random_state", random_state, low=0))
    if n == 1:
        return []
    fold_of_row = rng.permutation(n) % fold_count
    return [
        (np.flatnonzero(fold_of_row != fold), np.flatnonzero(fold_of_row == fold))
        for fold in range(fold_count)
    ]


def rms_radius(X: Floats) -> float:
    """The root mean square distance of the rows of X from their mean, or 1 if they coincide.

    It is the unit of the candidate bandwidths.
    """
    return float(np.sqrt(X.var(axis=0).sum())) or 1.0


def geometric_integers(largest: float) -> Ints:
    """A geometric grid from 1 to ``largest``, rounded to distinct integers.

    >>> geometric_integers(20).tolist()
    [1, 2, 3, 4, 6, 7, 8, 11, 13, 16, 20]
    """
    count = int(np.log(largest) / np.log(_GRID_RATIO)) + 2
    return np.unique(np.geomspace(1, largest, count).round().astype(np.int64))


def row_blocks(rows: int, values_per_row: int) -> Iterator[slice]:
    """Slices that cover ``rows`` rows in blocks, so that no table of distances is held whole."""
    size = max(_FEWEST_BLOCK_ROWS, _BLOCK_VALUES // values_per_row)
    return (slice(start, start + size) for start in range(0, rows, size))
