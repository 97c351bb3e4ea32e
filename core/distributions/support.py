"""Where a distribution's points lie, judged from a sample unless it is planar."""

import numpy as np

from .. import _checks
from .._arrays import Floats
from .base import Distribution
from .planar import PlanarDistribution

_POINTS = 256


def on_cube(P: Distribution) -> bool:
    if isinstance(P, PlanarDistribution):
        return True
    return bool(np.abs(P.sample(_POINTS, 0)[0]).max() <= 1 + _checks.CUBE_TOLERANCE)


def reach(P: Distribution) -> float:
    """Half the side of a square about 0 that holds nearly all of (x₁, x₂): 1 on the cube."""
    if on_cube(P):
        return 1.0
    return float(np.ceil(np.quantile(np.abs(P.sample(_POINTS, 0)[0][:, :2]), 0.99)))


def slice_points(marks: Floats, d: int) -> Floats:
    """A square grid's points as rows, with x₂ running fastest and the other coordinates at 0."""
    X = np.zeros((len(marks) ** 2, d))
    X[:, 0], X[:, 1] = marks.repeat(len(marks)), np.tile(marks, len(marks))
    return X
