"""What the studies of trees share: how fits are grouped into chunks, and one unbiased fit."""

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
"""All fits are listed before a study starts, and this bounds that list."""

_COST_PER_CHUNK = 1_500_000
"""Samples that hold this many values n·p in all take about a quarter of a second to fit.

Smaller chunks would update a chart more often, and spend more of the time on passing them around.
"""

_FIXED_COST = 8_000
"""The part of a fit's time that does not grow with its sample, in the same unit."""


def distinct_integers(name: str, values: Any, low: int) -> tuple[int, ...]:
    """Check that ``values`` are one or more integers from ``low`` up. Sort the distinct ones."""
    if isinstance(values, Iterable):
        values = tuple(values)
    if not isinstance(values, tuple) or not values:
        raise InputError(f"{name} must be one or more integers of at least {low}; got {values!r}.")
    return tuple(sorted({_checks.integer(f"Each of {name}", value, low) for value in values}))


def group_into_chunks(fits: Iterable[Fit], cost: Callable[[Fit], int]) -> list[list[Fit]]:
    """Group consecutive fits into chunks that take about equally long.

    ``cost(fit)`` is the number of values n·p in its sample. No clock is read, so the chunks are the
    same on every machine.
    """
    chunks: list[list[Fit]] = []
    remaining = 0
    for fit in fits:
        total_cost = cost(fit) + _FIXED_COST
        if total_cost > remaining:
            chunks.append([])
            remaining = _COST_PER_CHUNK
        chunks[-1].append(fit)
        remaining -= total_cost
    return chunks


def fit_on_shuffled_columns(P: Distribution, n: int, seed: Sequence[int]) -> PrunedTree:
    """The cross-validated tree of n points from P, fitted with the columns in random order.

    A tie between splits goes to the lowest column, which would favour the informative variables,
    since they come first. The tree that is returned reads the columns in P's own order. ``seed``
    determines the sample, the order and the folds.
    """
    rng = np.random.default_rng(seed)
    X, y = P.sample(n, int(rng.integers(2**63)))
    order = rng.permutation(P.d)
    shuffled = X.T.take(order, axis=0).T  # In column-major order, which the tree's kernels read.
    with config_context(assume_finite=True):
        tree = PrunedTree(random_state=rng).fit(shuffled, y)
    return with_columns(tree, order)
