"""The cell sides that put an edge on, or close to, the stretches of a boundary along the axes.

The grid starts at −1, so a stretch at the position x lies on an edge if s = (x + 1)/k for a whole
k. With two stretches no side may fit both. Those that fit one and nearly fit the other are then
listed, together with sides between the two fits.
"""

from itertools import permutations

import numpy as np

from ..._arrays import Floats

_SIDES_KEPT = 16
"""So many sides are kept for each stretch, the largest, and for each ordered pair of stretches, the
nearest fits. Empirical: more would only lengthen the screening."""

_FRACTIONS_OF_GAP = np.array([[0.0], [0.125], [0.25], [0.375], [0.5]])
"""How far a side moves from fitting one stretch towards fitting the other. For β > 1, two small
misses cost less than one large one. The reversed pair covers the other half."""

ROUNDING = 1e-14
"""A relative difference this small is rounding error."""


def fitting_sides(positions: Floats, *, smallest: float, largest: float) -> Floats:
    """Sorted sides in (``smallest``, ``largest``] that fit the stretches at these ``positions``.

    A position is the x₁ of a vertical stretch of the boundary, or the x₂ of a horizontal one.
    """
    distances = np.unique(positions) + 1
    exact_fits = [
        distance / np.arange(np.ceil(distance / largest), np.ceil(distance / smallest))
        for distance in distances
    ]
    found = [np.empty(0), *(sides[:_SIDES_KEPT] for sides in exact_fits)]
    for one, other in permutations(range(len(distances)), r=2):
        sides = exact_fits[one]
        nearest_fit = distances[other] / np.maximum(np.round(distances[other] / sides), 1)
        gaps = nearest_fit - sides
        closest = np.argsort(np.abs(gaps) / sides, kind="stable")[:_SIDES_KEPT]
        found.append((sides[closest] + _FRACTIONS_OF_GAP * gaps[closest]).ravel())
    sides = np.concatenate(found)
    # A side that is a hundredth but for rounding becomes that hundredth, whose table is at hand.
    hundredths = sides.round(decimals=2)
    sides = np.where(np.abs(hundredths - sides) < ROUNDING * sides, hundredths, sides)
    return np.unique(sides[(smallest < sides) & (sides <= largest)])
