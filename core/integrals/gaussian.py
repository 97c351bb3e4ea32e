"""Probabilities of boxes, and of their parts beyond a line, under independent standard normals.

All are in closed form, from the normal distribution function Φ and Owen's T function, so their
absolute error is that of rounding.
"""

import math

import numpy as np
from scipy.special import ndtr, owens_t

from .._arrays import Floats

_EFFECTIVE_INFINITY = 40.0
"""Beyond this many standard deviations, the probability is 0 in float64."""

_NEARLY_ZERO = 1e-100
"""Stands for an argument of 0 in Owen's formula, which divides by it and is continuous there."""


def box_mass(lower: Floats, upper: Floats) -> Floats:
    """Return the probability of each of m boxes. The bounds have shape (m, k), and may be ±∞."""
    side_masses = np.ones(lower.shape)
    bounded = (lower > -np.inf) | (upper < np.inf)
    side_masses[bounded] = ndtr(upper[bounded]) - ndtr(lower[bounded])
    return side_masses.prod(axis=1)


def mass_above_diagonal(lower: Floats, upper: Floats, level: float) -> Floats:
    """Return the probability of the part of each rectangle where z₁ + z₂ > ``level``.

    The bounds have shape (m, 2), and may be ±∞. The level must not be 0.
    """
    left, bottom = np.clip(lower, -_EFFECTIVE_INFINITY, _EFFECTIVE_INFINITY).T
    right, top = np.clip(upper, -_EFFECTIVE_INFINITY, _EFFECTIVE_INFINITY).T
    # The line crosses the rectangle from z₁ = enters to z₁ = leaves. Between them the part lies
    # between the line and the top. To their right it has the rectangle's whole height.
    enters = np.clip(level - top, left, right)
    leaves = np.clip(level - bottom, left, right)
    under_top = ndtr(top) * (ndtr(right) - ndtr(enters))
    under_bottom = ndtr(bottom) * (ndtr(right) - ndtr(leaves))
    under_line = _mass_under_line(leaves, level) - _mass_under_line(enters, level)
    return under_top - under_bottom - under_line


def _mass_under_line(h: Floats, level: float) -> Floats:
    """Return P(z₁ < h, z₁ + z₂ < level).

    This is the bivariate normal distribution function with correlation 1/√2, at (h, level/√2),
    written with Owen's T function.
    """
    h = np.where(np.abs(h) < _NEARLY_ZERO, _NEARLY_ZERO, h)
    k = level / math.sqrt(2)
    owen_terms = owens_t(h, level / h - 1) + owens_t(k, 2 * h / level - 1)
    return (ndtr(h) + ndtr(k) - (h * k < 0)) / 2 - owen_terms
