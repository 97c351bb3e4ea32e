"""Masses under independent standard normal coordinates, in closed form."""

import math

import numpy as np
from scipy.special import ndtr, owens_t

from .._arrays import Floats

_FAR = 40.0
"""Beyond this many standard deviations the mass is 0 in float64."""


def box_mass(lower: Floats, upper: Floats) -> Floats:
    """The mass of each box, given its bounds in rows."""
    sides = np.ones(lower.shape)
    bounded = (lower > -np.inf) | (upper < np.inf)
    sides[bounded] = ndtr(upper[bounded]) - ndtr(lower[bounded])
    return sides.prod(axis=1)


def mass_above_diagonal(lower: Floats, upper: Floats, level: float) -> Floats:
    """The mass of the part of each rectangle where z₁ + z₂ > level, for a level other than 0."""
    (left, bottom), (right, top) = np.clip(lower, -_FAR, _FAR).T, np.clip(upper, -_FAR, _FAR).T
    # The line crosses the rectangle between these z₁. To their right the whole height counts.
    enters, leaves = np.clip(level - top, left, right), np.clip(level - bottom, left, right)
    under_top = ndtr(top) * (ndtr(right) - ndtr(enters))
    under_bottom = ndtr(bottom) * (ndtr(right) - ndtr(leaves))
    return under_top - under_bottom - (_under_line(leaves, level) - _under_line(enters, level))


def _under_line(h: Floats, level: float) -> Floats:
    """P(z₁ < h, z₁ + z₂ < level): a bivariate normal with correlation 1/√2, by Owen's T."""
    h = np.where(np.abs(h) < 1e-100, 1e-100, h)
    k = level / math.sqrt(2)
    wedges = owens_t(h, level / h - 1) + owens_t(k, 2 * h / level - 1)
    return (ndtr(h) + ndtr(k) - (h * k < 0)) / 2 - wedges
