"""The mass and the lean of balls about every node, on a ladder of radii."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..._arrays import Floats, Ints
from ...distributions.planar import PlanarDistribution
from . import irrelevant
from .discs import Discs, is_mixed, mass_and_lean
from .table import halvings

STEP = math.log(1.2)
"""The usual step between rungs, in log radius."""

_RINGS = 96


@dataclass(frozen=True, eq=False)
class Ladder:
    """It answers as `Discs` does, from cubics between the rungs, at far less cost.

    ``log_mass`` and ``lean`` have a row for each ball, and a column for each of the ``rungs``,
    which are log radii.
    """

    P: PlanarDistribution
    weight: Floats
    signal: Floats
    log_mass: Floats
    lean: Floats
    rungs: Floats

    def thinned(self, count: int) -> "Ladder":
        """About ``count`` of the balls."""
        stride = len(self.weight) // count | 1
        weight, signal, log_mass, lean = (
            np.ascontiguousarray(one[::stride])
            for one in (self.weight, self.signal, self.log_mass, self.lean)
        )
        return replace(self, weight=weight * stride, signal=signal, log_mass=log_mass, lean=lean)

    def at(self, radius: float) -> tuple[Floats, Floats]:
        four, weights = _cubic(self.rungs, np.log(radius))
        log_mass, lean = (one[:, four] @ weights for one in (self.log_mass, self.lean))
        return np.exp(log_mass + self.P.d * min(math.log(radius) - self.rungs[0], 0)), lean

    def holding(self, masses: Floats, votes: int) -> tuple[Floats, Floats]:
        from ._rungs import climb

        places, leans = np.empty((2, len(masses), len(self.weight)))
        for mass, place, lean in zip(masses, places, leans, strict=True):
            climb(self.rungs, self.log_mass, self.lean, self.P.d, math.log(mass), place, lean)
        return np.exp(places), leans


def ladder(about: Discs, rungs: Floats, grain: float) -> Ladder:
    """A table may serve whose cells are at most ``grain`` times the radius."""
    P, metric = about.P, about.metric
    plane = np.column_stack([about.coarser(halvings(r, grain)).pairs(r) for r in np.exp(rungs)])
    log_mass, lean = np.empty((2, len(about.node), len(rungs)))
    mixtures = _rings(P.d, rungs)
    for stratum, rows in enumerate(about.strata):
        pairs = plane[about.node[rows]]
        if is_mixed(P, metric):
            rings, thinning = next(mixtures)
            pairs = pairs.real @ rings + 1j * (pairs.imag @ rings)
        else:
            thinning = irrelevant.reach(P.d, metric, stratum, np.exp(rungs))
        mass, lean[rows] = mass_and_lean(pairs, about.signal[rows, None])
        logs = np.log(mass) + np.log(np.maximum(thinning, 1e-300))
        np.maximum.accumulate(np.minimum(logs, 0), axis=1, out=log_mass[rows])
    return Ladder(P, about.weight, about.signal, log_mass, lean, rungs)


def _cubic(rungs: Floats, place: Floats) -> tuple[Ints, Floats]:
    """The four rungs around each place, and Lagrange's weights for them, along a first axis."""
    place = np.minimum(np.maximum(place, rungs[0]), rungs[-1])
    first = np.minimum(np.maximum(rungs.searchsorted(place) - 2, 0), len(rungs) - 4)
    four = np.add.outer(np.arange(4), first)
    gaps = place - rungs[four]
    a, b, c = gaps[[1, 2, 3, 0]], gaps[[2, 3, 0, 1]], gaps[[3, 0, 1, 2]]
    return four, a * b * c / ((a - gaps) * (b - gaps) * (c - gaps))


def _rings(d: int, rungs: Floats) -> Iterator[tuple[Floats, Floats]]:
    """A ball is a mixture of discs. Gives each stratum's weights [disc, ball], and their totals.

    Where the other coordinates lie r·cos θ from the centre, the disc has the radius r·sin θ.
    """
    angle, radii, count = np.linspace(0, np.pi / 2, _RINGS + 1), np.exp(rungs), len(rungs)
    squared = radii[:, None] ** 2 * (np.sin(angle[1:]) ** 2 + np.sin(angle[:-1]) ** 2) / 2
    four, weights = _cubic(rungs, np.log(squared) / 2)
    weights *= squared / radii[four] ** 2  # What is interpolated is a disc's mean density.
    at, apart = (four * count + np.arange(count)[:, None]).ravel(), np.outer(radii, np.cos(angle))
    for stratum in range(len(irrelevant.shares(d))):
        reach = irrelevant.reach(d, "euclidean", stratum, apart)
        chance = -np.diff(reach) / np.maximum(reach[:, :1], 1e-300)
        mixture = np.asarray(np.bincount(at, (weights * chance).ravel(), count**2), float)
        yield mixture.reshape(count, count), reach[:, 0]
