"""The probability that the majority vote in a cell goes to −1.

Of n independent points, N₊ fall in the cell with the label +1 and N₋ with the label −1. If the cell
has the mass p and its labels have the mean λ, the counts are trinomial, with the probabilities
p(1 + λ)/2, p(1 − λ)/2 and 1 − p. The vote goes to −1 if N₊ < N₋, so a tie goes to +1.

P(N₊ < N₋) is summed term by term where the cell expects few points, where it is nearly pure, and
where it expects nearly all n points. Elsewhere a saddle-point approximation is used. The relative
error of the result, and of its complement, is about 0.1% down to `SMALLEST_RISK`. docs/methods.md
has the formulas.
"""

import numpy as np
from scipy.special import betainc
from scipy.stats import binom

from .._arrays import Bools, Floats

SMALLEST_RISK = 1e-12
"""A vote that goes wrong with less than this probability counts as right. A smaller risk is
therefore not resolved, and is given as 0."""

_MAX_POINTS_FOR_SUM = 16
"""Up to this many expected points the sum is used. Beyond, the saddle point is within 0.1%, except
in the nearly pure cells that `_majority_kernel` sums too."""

_MAX_POINTS_OUTSIDE = 4 * _MAX_POINTS_FOR_SUM
"""Where at most 16 points are expected outside a cell, the sum over their number stops here, twelve
standard deviations or more above the mean."""

_LARGEST_MASS = 1 - 1e-12
"""Masses are capped here, so that log(1 − mass) is finite."""

_TINY = 1e-300
"""Stands in for a divisor of 0."""


def mean_labels(signal: Floats, mass: Floats) -> Floats:
    """λ of each cell, from its integral ``signal`` of 2η − 1 and its ``mass``. 0 if it has none."""
    return signal / np.maximum(mass, _TINY)


def chance_of_empty(n: float, mass: Floats) -> Floats:
    """(1 − mass)^n: the probability that none of n points falls in each cell."""
    return np.exp(n * np.log1p(-np.minimum(mass, _LARGEST_MASS)))


def error_is_negligible(expected_points: Floats, mean_label: Floats) -> Bools:
    """Whether each cell's vote has the sign of its mean label λ, but for `SMALLEST_RISK`.

    By Chernoff's bound, the other sign has a probability below exp(−points·(1 − √(1 − λ²))).
    """
    exponent = expected_points * (1 - np.sqrt(np.maximum(1 - mean_label * mean_label, 0)))
    return exponent > -np.log(SMALLEST_RISK)


def chance_of_negative(n: float, mass: Floats, mean_label: Floats) -> Floats:
    """P(N₊ < N₋) for each cell, with a sample of n points.

    ``mass`` is each cell's probability under P_X, and ``mean_label`` the mean of its labels, in
    [−1, 1]. Both have the shape (cells,), as has the result.
    """
    from ._majority_kernel import fill_chances

    chance = np.empty(len(mass))
    fill_chances(n, mass, mean_label, _MAX_POINTS_FOR_SUM, chance)
    # With nearly all n points in one cell, ties depend on whether n is even, which the saddle point
    # does not see.
    nearly_full = np.flatnonzero(mass > max(_MAX_POINTS_FOR_SUM, n - _MAX_POINTS_FOR_SUM) / n)
    if nearly_full.size:
        chance[nearly_full] = _sum_over_large_counts(n, mass[nearly_full], mean_label[nearly_full])
    return np.minimum(chance, 1, out=chance)


def _sum_over_large_counts(n: float, mass: Floats, mean_label: Floats) -> Floats:
    """Σ P(N₊ + N₋ = m)·P(N₊ < N₋ | m) over m = n, n − 1, …, for cells that hold nearly all points.

    Given m, N₋ is binomial, and its upper tail is an incomplete beta function.
    """
    m = n - np.arange(min(n, _MAX_POINTS_OUTSIDE))[:, None]
    share_negative = np.clip((1 - mean_label) / 2, 0, 1)
    negative_given_m = betainc(m // 2 + 1, (m + 1) // 2, share_negative)
    return np.sum(binom.pmf(m, n, np.minimum(mass, 1)) * negative_given_m, axis=0)
