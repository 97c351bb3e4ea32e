"""What the tree studies share."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import numpy as np
from sklearn import config_context

from .. import _checks
from .._errors import InputError
from ..distributions.base import Distribution
from ..rules.tree.full_tree import with_columns
from ..rules.tree.pruned import PrunedTree

Fit = TypeVar("Fit")

MAX_REPETITIONS = 10_000

_VALUES_PER_CHUNK = 1_500_000
"""Samples that hold this many values in all take about a quarter of a second to fit."""

_OVERHEAD = 8_000
"""The fixed cost of a fit, in the same unit."""


def integers(name: str, values: Any, low: int) -> tuple[int, ...]:
    """Return the distinct ``values`` in rising order."""
    if not isinstance(values, Iterable) or not (values := tuple(values)):
        raise InputError(f"{name} must be one or more integers of at least {low}; got {values!r}.")
    return tuple(sorted({_checks.integer(f"Each of {name}", value, low) for value in values}))


def in_chunks(fits: Iterable[Fit], values: Callable[[Fit], int]) -> list[list[Fit]]:
    """Group the fits, in order, given the n·p of each. No clock is read, so this is repeatable."""
    chunks: list[list[Fit]] = []
    room = 0
    for fit in fits:
        cost = values(fit) + _OVERHEAD
        if cost > room:
            chunks.append([])
            room = _VALUES_PER_CHUNK
        chunks[-1].append(fit)
        room -= cost
    return chunks


def shuffled_fit(P: Distribution, n: int, key: Sequence[int]) -> PrunedTree:
    """The cross-validated tree of a sample whose columns are in random order.

    Split ties go to the lowest column, which would favour the signal if it came first.
    The tree is handed back in P's own order of columns.
    """
    rng = np.random.default_rng(key)
    X, y = P.sample(n, int(rng.integers(2**63)))
    order = rng.permutation(P.d)
    with config_context(assume_finite=True):  # The kernels read X by column.
        tree = PrunedTree(random_state=rng).fit(X.T.take(order, axis=0).T, y)
    return with_columns(tree, order)
