"""The chance that a cell's majority vote goes to −1.

Of n points, N₊ fall in the cell with label +1 and N₋ with label −1. The counts are trinomial.
"""

import numpy as np
from scipy.special import betainc, ndtr
from scipy.stats import binom

from .._arrays import Bools, Floats

_FEW_POINTS = 16
"""Up to this many expected points the sum is exact. Beyond, the saddle point is within 0.1%."""

_MANY_CELLS = 2000
"""From this many cells, it pays to give those that expect under one point a shorter sum."""

SMALLEST_RISK = 1e-12
"""Votes that go wrong with less than this chance count as right, so smaller risks read as 0."""


def surely_right(points: Floats, lean: Floats) -> Bools:
    """Whether a cell that expects this many points votes with its lean, but for `SMALLEST_RISK`.

    By Chernoff's bound it fails to with a chance below exp(−points·(1 − √(1 − lean²))).
    """
    return points * (1 - np.sqrt(np.maximum(1 - lean * lean, 0))) > -np.log(SMALLEST_RISK)


def chance_of_negative(n: float, mass: Floats, lean: Floats) -> Floats:
    """P(N₊ < N₋) for cells of probability ``mass`` whose labels have the mean ``lean``."""
    chance = np.empty(len(mass))
    mass = np.clip(mass, 0, 1 - 1e-12)
    lean = np.clip(lean, -1 + 1e-12, 1 - 1e-12)
    few = n * mass <= _FEW_POINTS
    sparse = (n * mass <= 1) & (len(mass) >= _MANY_CELLS)
    for cells, method in (
        (sparse, _sum_over_counts),
        (few & ~sparse, _sum_over_counts),
        (~few, _saddle_point),
    ):
        if cells.any():
            chance[cells] = method(n, mass[cells], lean[cells])
    # With nearly all n points in one cell, ties depend on whether n is even. The limit misses that.
    if (full := np.flatnonzero(~few & (n * (1 - mass) < _FEW_POINTS))).size:
        m = n - np.arange(min(n, 4 * _FEW_POINTS))[:, None]
        lose = betainc(m // 2 + 1, (m + 1) // 2, (1 - lean[full]) / 2)
        chance[full] = np.sum(binom.pmf(m, n, mass[full]) * lose, axis=0)
    return np.clip(chance, 0, 1)


def _sum_over_counts(n: float, mass: Floats, lean: Floats) -> Floats:
    """Σ over m of P(N₊ + N₋ = m)·P(N₊ < N₋ | m), two values of m a step, by recurrences."""
    expected = n * mass.max()
    odds, spread = mass / (1 - mass), (1 - lean * lean) / 4
    count = np.exp(n * np.log1p(-mass)) * n * odds  # P(m = 1)
    lose = (1 - lean) / 2  # P(N₊ < N₋ | m = 1)
    half_tie = np.full(len(mass), 0.5)
    total = count * lose
    # Counts beyond the last have a chance below 1e-9 in all.
    for m in range(2, int(min(n, expected + 6.5 * np.sqrt(expected) + 6)) + 1, 2):
        half_tie *= spread * (4 * (m - 1) / m)
        count *= odds * ((n - m + 1) / m)
        total += count * (lose - half_tie)
        lose -= lean * half_tie
        count *= odds * ((n - m) / (m + 1))
        total += count * lose
    return total


def _saddle_point(n: float, mass: Floats, lean: Floats) -> Floats:
    """Lugannani and Rice's tail formula for N₋ − N₊ > ½, with the lattice's correction."""
    up, down, rest = mass * (1 - lean) / 2, mass * (1 + lean) / 2, 1 - mass
    x = 0.5 / n
    # The saddle point z = e^t solves (up·z − down/z) = x·(rest + up·z + down/z).
    z = (x * rest + np.sqrt((x * rest) ** 2 + 4 * up * down * (1 - x * x))) / (2 * up * (1 - x))
    t, root = np.log(z), np.sqrt(z)
    growth = (z - 1) * (up - down / z)
    curvature = n * ((up * z + down / z) / (1 + growth) - x * x)
    w = np.sign(t) * np.sqrt(np.maximum(t - 2 * n * np.log1p(growth), 0))
    u = (root - 1 / root) * np.sqrt(curvature)
    off_centre = np.abs(w) > 1e-3  # At the centre both terms blow up, and they nearly cancel.
    correction = np.zeros(len(mass))
    correction[off_centre] = 1 / u[off_centre] - 1 / w[off_centre]
    return ndtr(-w) + np.exp(-w * w / 2) / np.sqrt(2 * np.pi) * correction
