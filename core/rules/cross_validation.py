"""What the cross-validated rules share: their folds, and the scale of their grids."""

from collections.abc import Iterator

import numpy as np

from .. import _checks
from .._arrays import Floats, Ints

_BLOCK_VALUES = 65_536
"""Small enough for the processor's cache."""


def folds(n: int, cv: int, random_state: int) -> list[tuple[Ints, Ints]]:
    """Training and held-out rows of random folds. A single row has none, so all candidates tie."""
    count = min(_checks.integer("cv", cv, 2), n)
    rng = np.random.default_rng(_checks.integer("random_state", random_state, 0))
    fold = rng.permutation(n) % count
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(count) if n > 1]


def spread(X: Floats) -> float:
    """The root mean square distance to the centre, or 1 where the points coincide."""
    return float(np.sqrt(X.var(axis=0).sum())) or 1.0


def whole_steps(largest: float) -> Ints:
    """Whole numbers from 1 to ``largest``, at most a quarter apart once they can be."""
    count = int(np.log(largest) / np.log(1.25)) + 2
    return np.unique(np.geomspace(1, largest, count).round().astype(np.int64))


def blocks(rows: int, values_per_row: int) -> Iterator[slice]:
    """Runs of rows, so that a table of distances is never held whole."""
    size = max(16, _BLOCK_VALUES // values_per_row)
    return (slice(start, start + size) for start in range(0, rows, size))
