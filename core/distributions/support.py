"""Where a distribution's points lie. Unless it is planar, that is judged from a small sample."""

import numpy as np

from .. import _checks
from .._arrays import Floats
from .base import Distribution
from .planar import PlanarDistribution

_SAMPLE_SIZE = 256
"""Enough to notice, nearly always, that 2% of the mass lies outside the cube."""

_SEED = 0

_SHOWN_QUANTILE = 0.99
"""A map shows about this share of the coordinates of an unbounded distribution."""


def on_cube(P: Distribution) -> bool:
    """Return whether the points of ``P`` lie in the cube [−1, 1]^d."""
    if isinstance(P, PlanarDistribution):
        return True
    X, _ = P.sample(_SAMPLE_SIZE, _SEED)
    return bool(np.abs(X).max() <= 1 + _checks.CUBE_TOLERANCE)


def reach(P: Distribution) -> float:
    """Return a whole number r such that [−r, r]² holds nearly all of (x₁, x₂): 1 on the cube."""
    if on_cube(P):
        return 1.0
    X, _ = P.sample(_SAMPLE_SIZE, _SEED)
    return float(np.ceil(np.quantile(np.abs(X[:, :2]), _SHOWN_QUANTILE)))


def slice_points(coordinates: Floats, d: int) -> Floats:
    """Return the square grid with these ``coordinates`` along x₁ and x₂, as rows of d columns.

    x₂ varies fastest, and the other coordinates are 0.
    """
    count = len(coordinates)
    X = np.zeros((count**2, d))
    X[:, 0] = np.repeat(coordinates, count)
    X[:, 1] = np.tile(coordinates, count)
    return X
