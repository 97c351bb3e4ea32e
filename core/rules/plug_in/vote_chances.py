"""The chance that the majority of the labels in a ball is −1.

It depends only on the ball's mass, or on the number k of its labels, and on its mean label λ.
Ties and empty windows say +1. A window's chance is `theory.majority.chance_of_negative`.
"""

import math
from functools import cache

import numpy as np
from scipy.special import betainc, betaincinv, ndtr

from ..._arrays import Floats
from ...theory.majority import chance_of_negative

_NORMAL_FROM_K = 200
"""Above this, an odd k takes the normal approximation, which is far quicker than `betainc`."""

_THREE_MASSES_FROM_K, _ONE_MASS_FROM_K = 12, 5000
"""The mass of the neighbours' ball varies by a share of about 1/√k. So the mean over it takes seven
points up to k = 12, three up to k = 5,000, and one above that. Empirical."""

NEARLY_FULL = 16
"""For a window that is expected to miss fewer points, `chance_of_negative` takes a long sum."""

_MASS_STEPS_PER_POINT, _LEAST_MASS_STEPS, _LABEL_STEPS_PER_DEVIATION = 50, 1e4, 2000
"""Such windows are rounded, so that many share one sum: the mass to 1/50 of a point or to 10⁻⁴,
whichever is finer, and the mean label to 1/2000 of the vote's standard deviation 1/√n."""

_BATCH = 8192
"""The long sums that are taken at a time, which bounds the memory."""


def window_chance(n: int, mass: Floats, mean_label: Floats) -> Floats:
    """The chance that a window says −1, for arrays ``mass`` and ``mean_label`` of one shape."""
    full = n * (1 - mass) < NEARLY_FULL
    if not full.any():
        return chance_of_negative(n, mass.ravel(), mean_label.ravel()).reshape(mass.shape)
    chance = np.empty(mass.shape)
    chance[~full] = chance_of_negative(n, mass[~full], mean_label[~full])

    mass_steps = max(_MASS_STEPS_PER_POINT * n, _LEAST_MASS_STEPS)
    label_steps = _LABEL_STEPS_PER_DEVIATION * math.sqrt(n)
    rounded_mass = 1 - np.round((1 - mass[full]) * mass_steps) / mass_steps
    rounded_label = np.round(mean_label[full] * label_steps) / label_steps
    # As complex numbers, the pairs are sorted in one pass.
    distinct, inverse = np.unique(rounded_mass + 1j * rounded_label, return_inverse=True)
    batches = np.array_split(distinct, 1 + len(distinct) // _BATCH)
    chances = [chance_of_negative(n, batch.real, batch.imag) for batch in batches]
    chance[full] = np.concatenate(chances)[inverse]
    return chance


def neighbour_chance(k: int, mean_label: Floats) -> Floats:
    """The chance that most of k independent labels with this mean are −1: a binomial tail."""
    if k % 2 and k > _NORMAL_FROM_K:
        return normal_neighbour_chance(k, mean_label)
    return betainc(k // 2 + 1, (k + 1) // 2, np.clip((1 - mean_label) / 2, 0, 1))


def normal_neighbour_chance(k: Floats | int, mean_label: Floats) -> Floats:
    """Φ(−sign λ·√(−(k + ½)·ln(1 − λ²))), which approximates `neighbour_chance` for odd k.

    Its exponent is that of the binomial tail, so it stays close far from the centre.
    """
    divergence = -np.log1p(-np.minimum(mean_label * mean_label, 1 - 1e-16))
    return ndtr(-np.sign(mean_label) * np.sqrt((k + 0.5) * divergence))


def neighbour_masses(n: int, k: int) -> tuple[Floats, Floats]:
    """A quadrature rule for the mass of the ball out to neighbour k + 1: masses and their weights.

    That mass has the law Beta(k + 1, n − k). Gauss–Hermite points are mapped to its quantiles.
    """
    if k > _ONE_MASS_FROM_K or k == n:
        return np.array([(k + 1) / (n + 1)]), np.ones(1)
    levels, weights = _gauss_hermite(points=3 if k > _THREE_MASSES_FROM_K else 7)
    return betaincinv(k + 1, n - k, levels), weights


@cache
def _gauss_hermite(points: int) -> tuple[Floats, Floats]:
    """The Gauss–Hermite points as quantile levels of the normal law, and weights with sum 1."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(points)
    return ndtr(nodes), weights / weights.sum()
