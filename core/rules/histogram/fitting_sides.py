"""The cell sides whose edges meet the stretches of a boundary that run along the axes."""

from itertools import permutations

import numpy as np

from ..._arrays import Floats

_CLOSEST = 16
"""For each pair of stretches, so many sides that fit one and come closest to the other are kept."""

_COMPROMISES = np.array([[0.0], [0.125], [0.25], [0.375], [0.5]])
"""How far a side moves from fitting one stretch to fitting the other. For β > 1, two small misses
cost less than one large one."""

_ROUNDING = 1e-14
"""A side this close to a hundredth, relatively, is that hundredth."""


def fitting_sides(places: Floats, smallest: float, largest: float) -> Floats:
    """Sides in (``smallest``, ``largest``] that put a cell edge on, or close to, the ``places``.

    A place is the x₁ of an upright stretch of the boundary, or the x₂ of a level one.
    """
    distances = np.unique(places) + 1  # From the wall at −1, where the grid starts.
    exact = [
        distance / np.arange(np.ceil(distance / largest), np.ceil(distance / smallest))
        for distance in distances
    ]
    found = [np.empty(0), *(sides[:_CLOSEST] for sides in exact)]
    for one, other in permutations(range(len(distances)), 2):
        sides = exact[one]
        gaps = distances[other] / np.maximum(np.round(distances[other] / sides), 1) - sides
        closest = np.argsort(np.abs(gaps) / sides, kind="stable")[:_CLOSEST]
        found.append((sides[closest] + _COMPROMISES * gaps[closest]).ravel())
    sides = np.concatenate(found)
    sides = np.where(np.abs(sides.round(2) - sides) < _ROUNDING * sides, sides.round(2), sides)
    return np.unique(sides[(smallest < sides) & (sides <= largest)])
