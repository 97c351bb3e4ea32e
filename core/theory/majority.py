"""The chance that a cell's majority vote goes to −1.

Of n points, N₊ fall in the cell with label +1 and N₋ with label −1. The counts are trinomial.
"""

import numpy as np
from scipy.special import betainc
from scipy.stats import binom

from .._arrays import Bools, Floats

_FEW_POINTS = 16
"""Up to this many expected points the sum is exact. Beyond, the saddle point is within 0.1%."""

SMALLEST_RISK = 1e-12
"""Votes that go wrong with less than this chance count as right, so smaller risks read as 0."""


def surely_right(points: Floats, lean: Floats) -> Bools:
    """Whether a cell that expects this many points votes with its lean, but for `SMALLEST_RISK`.

    By Chernoff's bound it fails to with a chance below exp(−points·(1 − √(1 − lean²))).
    """
    return points * (1 - np.sqrt(np.maximum(1 - lean * lean, 0))) > -np.log(SMALLEST_RISK)


def chance_of_negative(n: float, mass: Floats, lean: Floats) -> Floats:
    """P(N₊ < N₋) for cells of probability ``mass`` whose labels have the mean ``lean``."""
    from ._majority_kernel import vote

    chance = np.empty(len(mass))
    vote(n, mass, lean, _FEW_POINTS, chance)
    # With nearly all n points in one cell, ties depend on whether n is even. The limit misses that.
    if (full := np.flatnonzero(mass > max(_FEW_POINTS, n - _FEW_POINTS) / n)).size:
        m = n - np.arange(min(n, 4 * _FEW_POINTS))[:, None]
        lose = betainc(m // 2 + 1, (m + 1) // 2, np.clip((1 - lean[full]) / 2, 0, 1))
        chance[full] = np.sum(binom.pmf(m, n, np.minimum(mass[full], 1)) * lose, axis=0)
    return np.minimum(chance, 1, out=chance)
