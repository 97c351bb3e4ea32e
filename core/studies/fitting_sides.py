"""The cell sides whose edges meet a boundary that runs along the axes."""

import numpy as np

from .._arrays import Floats
from ..distributions.boundary import Boundary

_PROBES = 1024
"""Points taken along the boundary. A straight stretch shows as a coordinate that repeats."""

_ALL_FROM = 1 / 8
"""Every side from this size up is kept: there the cut-off cell matters as much as the fit."""

_MOST_CELLS = 2**17
"""The most cells between the wall and a stretch. Even 10⁹ points leave such cells empty."""

_ROUNDING = 1e-14
"""A smaller miss is none."""


def fitting_sides(boundary: Boundary) -> list[float]:
    """Sides up to 1, largest first, that put an edge on one stretch, or close to all of them.

    A finer grid has the larger estimation error, so it is kept only if it is the first of its kind
    to miss the stretches by less than some power of 2. Few are, like a fraction's convergents.
    """
    places = _stretches(boundary) + 1  # From the wall at −1, where the grid starts.
    sides = set()
    for place in places:
        on_one = place / np.arange(np.ceil(place), _MOST_CELLS)
        cells = np.round(places[:, None] / on_one)
        between = places.sum() / cells.sum(axis=0)
        for family in (on_one, between):
            miss = np.abs(cells * family - places[:, None]).max(axis=0)
            halvings = np.floor(np.log2(np.maximum(miss, _ROUNDING)))
            record = np.diff(np.minimum.accumulate(halvings), prepend=np.inf) < 0
            sides.update(family[(record | (family >= _ALL_FROM)) & (family <= 1)].tolist())
    tidy = {round(s, 2) if abs(round(s, 2) - s) < _ROUNDING * s else s for s in sides}
    return sorted(tidy, reverse=True)


def _stretches(boundary: Boundary) -> Floats:
    """The x₁ of each upright stretch of the boundary, and the x₂ of each level one."""
    *axes, area = boundary.level(np.zeros(_PROBES), (np.arange(_PROBES) + 0.5) / _PROBES)
    found = (np.unique(axis[area > 0], return_counts=True) for axis in axes)
    places = np.concatenate([values[counts > 2] for values, counts in found])
    return np.unique(places[np.abs(places) < 1])
