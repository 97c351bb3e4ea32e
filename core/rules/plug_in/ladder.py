"""The mass and the lean of balls about every node, on a ladder of radii."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..._arrays import Floats, Ints
from ...distributions.planar import PlanarDistribution
from . import irrelevant
from .discs import Discs, Pairs, is_mixed, mass_and_lean
from .table import halvings
from .threads import mapped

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


def ladder(about: Discs, rungs: Floats, cells: Floats, first: int = 0) -> Ladder:
    """The balls at the ``rungs`` from the ``first`` on. The discs below it are parts of them.

    For each rung, ``cells`` gives the largest cell that its table may have.
    """
    P, metric, radii = about.P, about.metric, np.exp(rungs)
    plane = _measured(about, radii, cells)
    kept = np.maximum(irrelevant.reach(P.d, metric, radii[first:]), 1e-200)
    rings = _rings(P.d, rungs, radii[first:]) if is_mixed(P, metric) else None
    log_mass, lean = np.empty((2, len(about.node), kept.shape[1]))
    for stratum, rows in enumerate(about.strata):  # One at a time stays in the processor's cache.
        pairs = plane.take(about.node[rows], axis=1)
        pairs = (
            pairs[first:] if rings is None else (rings[stratum] @ pairs.view(float)).view(complex)
        )
        mass, leans = mass_and_lean(pairs, about.signal[rows])
        logs = np.minimum(np.log(mass * kept[stratum, :, None]), 0)
        log_mass[rows], lean[rows] = np.maximum.accumulate(logs).T, leans.T
    return Ladder(P, about.weight, about.signal, log_mass, lean, rungs[first:])


def _measured(about: Discs, radii: Floats, cells: Floats) -> Pairs:
    """A row for each radius. For mixtures this is most of the work, so two threads share it."""

    def pairs(radius: float, cell: float) -> Pairs:
        return about.coarser(halvings(cell)).pairs(radius)

    # The widest discs take longest, and so go first.
    rows = mapped(pairs, radii[::-1], cells[::-1], shared=is_mixed(about.P, about.metric))
    return np.array(rows[::-1])


def _cubic(rungs: Floats, place: Floats) -> tuple[Ints, Floats]:
    """The four rungs around each place, and Lagrange's weights for them, along a first axis."""
    place = np.minimum(np.maximum(place, rungs[0]), rungs[-1])
    first = np.minimum(np.maximum(rungs.searchsorted(place) - 2, 0), len(rungs) - 4)
    four = np.add.outer(np.arange(4), first)
    gaps = place - rungs[four]
    a, b, c = gaps[[1, 2, 3, 0]], gaps[[2, 3, 0, 1]], gaps[[3, 0, 1, 2]]
    return four, a * b * c / ((a - gaps) * (b - gaps) * (c - gaps))


def _rings(d: int, rungs: Floats, radii: Floats) -> Floats:
    """The weights [stratum, ball, disc] by which discs at the rungs make balls of these radii.

    Where the other coordinates lie r·cos θ from the centre, the disc has the radius r·sin θ.
    """
    angle = np.linspace(0, np.pi / 2, _RINGS + 1)
    squared = radii[:, None] ** 2 * (np.sin(angle[1:]) ** 2 + np.sin(angle[:-1]) ** 2) / 2
    four, weights = _cubic(rungs, np.log(squared) / 2)
    weights *= squared / np.exp(2 * rungs)[four]  # What is interpolated is a disc's mean density.
    spread = np.zeros((*squared.shape, len(rungs)))
    np.put_along_axis(spread, np.moveaxis(four, 0, -1), np.moveaxis(weights, 0, -1), axis=-1)
    reach = irrelevant.reach(d, "euclidean", np.outer(radii, np.cos(angle)))
    chance = -np.diff(reach) / np.maximum(reach[..., :1], 1e-300)
    return (chance.swapaxes(0, 1) @ spread).swapaxes(0, 1)
