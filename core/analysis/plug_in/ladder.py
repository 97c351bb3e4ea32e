"""The mass and the lean of balls about every node, on a ladder of radii."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ..._arrays import Floats, Ints
from ...distributions.margin import MarginDistribution
from ...distributions.planar import PlanarDistribution
from . import irrelevant
from .discs import Discs, search_discs
from .sums import CELL

SMALLEST = 1.5 * CELL
STEP = math.log(1.2)
"""The whole ladder starts at this radius, and rises by this step in log radius."""

FINE_STEP = STEP / 3

_RINGS = 64

_KINK, _MASS_KINK = 0.03, 0.01
"""Third differences over the rungs, of the vote's z-score and of log mass, that mark a kink."""


@dataclass(frozen=True, eq=False)
class Ladder:
    """``log_mass`` and ``lean`` have a row for each node and a column for each rung.

    Rung j has the radius first·exp(j·step).
    A band about the boundary has a mass like its width to the power ``band``, or less.
    With ``about``, a ball that the rungs give poorly is measured afresh.
    """

    weight: Floats
    signal: Floats
    log_mass: Floats
    lean: Floats
    d: int
    band: float
    first: float
    step: float
    about: Discs | None = None

    @property
    def top(self) -> int:
        return self.lean.shape[1] - 1

    def thinned(self, count: int) -> "Ladder":
        """About ``count`` of the nodes, for a first look."""
        stride = len(self.weight) // count | 1
        weight, signal, log_mass, lean = (
            np.ascontiguousarray(one[::stride])
            for one in (self.weight, self.signal, self.log_mass, self.lean)
        )
        return replace(self, weight=weight * stride, signal=signal, log_mass=log_mass, lean=lean)

    def alternate(self) -> "Ladder":
        """Every second rung. What that changes shows the error of reading between rungs."""
        log_mass, lean = (one[:, self.top % 2 :: 2].copy() for one in (self.log_mass, self.lean))
        first = self.first * math.exp(self.step * (self.top % 2))
        return replace(self, log_mass=log_mass, lean=lean, first=first, step=2 * self.step)

    def at(self, rung: float) -> tuple[Floats, Floats]:
        """Mass and lean at one radius. Below the first rung the lean is that rung's."""
        first, weights = _cubic(np.clip(rung, 0, self.top), self.top) if self.top else (0, [1])
        log_mass, lean = (one[:, first : first + 4] @ weights for one in (self.log_mass, self.lean))
        return np.exp(log_mass + self.d * self.step * min(rung, 0)), lean

    def holding(self, mass: float, votes: int) -> tuple[Floats, Floats]:
        """The rung, not a whole number, and the lean of the ball of this mass about each node."""
        wanted, starts = math.log(mass), np.arange(len(self.weight)) * (self.top + 1)
        under = np.minimum(wanted - self.log_mass[:, 0], 0) / (self.d * self.step)
        if not self.top:
            return under, self.lean[:, 0]
        below = np.clip(np.count_nonzero(self.log_mass < wanted, axis=1) - 1, 0, self.top - 1)
        low, high = self.log_mass.take(starts + below), self.log_mass.take(starts + below + 1)
        rise = np.maximum(high - low, 1e-12)

        def read(table: Floats, rung: Floats) -> Floats:
            first, weights = _cubic(rung, self.top)
            return np.sum(table.take(starts + first + np.arange(4)[:, None]) * weights, axis=0)

        rung = below + np.clip((wanted - low) / rise, 0, 1)
        rung = np.clip(rung + (wanted - read(self.log_mass, rung)) / rise, below, below + 1)
        lean = read(self.lean, rung)
        if self.about is not None:
            # Where a ball first meets a wall or a corner, no cubic follows its mass or its lean.
            four = starts + _cubic(rung, self.top)[0] + np.arange(4)[:, None]
            z = self.lean.take(four) * (np.sign(self.signal) * math.sqrt(votes))
            # This third difference ignores a part that grows like r², as a smooth bias does.
            bent = np.abs(np.diff(z[1:] - math.exp(2 * self.step) * z[:-1], 2, axis=0)[0])
            kinked = np.abs(np.diff(self.log_mass.take(four), 3, axis=0)[0])
            suspect = ((bent > _KINK) | (kinked > _MASS_KINK)) & (z.min(axis=0) < 7)
            rows = np.flatnonzero(suspect & (low < wanted) & (wanted < high))
            rung[rows], lean[rows] = self._afresh(self.about, rows, rung[rows], rise[rows], wanted)
        return rung + under, lean

    def _afresh(
        self, about: Discs, rows: Ints, rung: Floats, rise: Floats, wanted: float
    ) -> tuple[Floats, Floats]:
        """The rung and lean at the ``wanted`` log mass, by the secant method from near ``rung``."""

        def measured(rows: Ints, rung: Floats) -> Floats:
            radius = self.first * np.exp(self.step * rung)
            pairs, stratum = about.own_pairs(about.node[rows], radius), about.stratum[rows]
            mass, thinning = np.maximum(pairs.real, 1e-100), np.empty(len(rows))
            for one in np.unique(stratum):
                thinning[stratum == one] = irrelevant.reach(
                    self.d, about.metric, one, radius[stratum == one]
                )
            lean = np.where(mass > 1e-14, pairs.imag / mass, self.signal[rows])
            return np.array([rung, np.clip(lean, -1, 1), np.log(mass * thinning) - wanted])

        found = measured(rows, rung)
        far = np.flatnonzero(np.abs(found[2]) > 3e-4)
        start = found[:, far]
        change = measured(rows[far], start[0] - np.clip(start[2] / rise[far], -1, 1)) - start
        found[:, far] += change * np.clip(start[2] / np.where(change[2], -change[2], 1), 0, 2)
        return found[0], np.clip(found[1], -1, 1)


def _cubic(place: Floats, top: int) -> tuple[Ints, Floats]:
    """The first of the four rungs around each place, and Lagrange's weights for them."""
    first = np.clip(place.astype(np.intp) - 1, 0, top - 3)
    a = place - first
    b, c, d = a - 1, a - 2, a - 3
    return first, np.array([b * c * d / -6, a * c * d / 2, a * b * d / -2, a * b * c / 6])


@lru_cache(maxsize=2)
def whole_ladder(P: PlanarDistribution, metric: str, step: float) -> Ladder:
    """Few nodes, and every radius up to that of a ball which holds the whole cube."""
    widest = 2.0 if metric == "chebyshev" else 2 * math.sqrt(P.d)
    return _ladder(search_discs(P, metric), SMALLEST, step, math.log(widest / SMALLEST) + STEP)


def close_ladder(
    about: Discs, low: float, high: float, halved: bool = False, step: float = STEP
) -> Ladder:
    """Only the radii from ``low`` to ``high``. A mixture of discs takes them ``step`` apart."""
    if about.mixed:  # On the whole ladder's rungs, so that balls of like size share their discs.
        top = max(math.ceil(math.log(high / SMALLEST) / step + 0.5), 3)
        first = max(math.floor(math.log(low / 8 / SMALLEST) / step), 0)
        return _ladder(about, SMALLEST * math.exp(step * first), step, step * (top - first), halved)
    low = max(low, SMALLEST)
    span = math.log(max(high / low, 1))
    balls = _ladder(about, low, min(STEP, span / 3) if span > 1e-9 else STEP, span, halved)
    return replace(balls, about=None if halved else about)


def _ladder(about: Discs, first: float, step: float, span: float, halved: bool = False) -> Ladder:
    P, metric, nodes = about.P, about.metric, about.nodes
    radii = first * np.exp(step * np.arange(math.ceil(span / step - 1e-9) + 1))
    plane = np.column_stack([about.pairs(radius, halved) for radius in radii])
    log_mass, lean = np.empty((2, len(about.node), len(radii)))
    edges = np.searchsorted(about.stratum, np.arange(len(irrelevant.shares(P.d)) + 1))
    for stratum, rows in enumerate(map(slice, edges[:-1], edges[1:])):
        pairs, centre = plane[about.node[rows]], nodes.signal[about.node[rows], None]
        if about.mixed:
            rings, thinning = _rings(P.d, stratum, radii)
            pairs = pairs.real @ rings + 1j * (pairs.imag @ rings)
        else:
            thinning = irrelevant.reach(P.d, metric, stratum, radii)
        mass = np.maximum(pairs.real, 1e-100)
        logs = np.log(mass) + np.log(np.maximum(thinning, 1e-300))
        np.maximum.accumulate(np.minimum(logs, 0), axis=1, out=log_mass[rows])
        # Where rounding has swamped a ball's mass, the label at its centre is the best guess.
        lean[rows] = np.where(mass > 1e-14, pairs.imag / mass, centre)
    return Ladder(
        about.weight,
        nodes.signal[about.node],
        log_mass,
        np.clip(lean, -1, 1, out=lean),
        P.d,
        min(P.alpha, 1) if isinstance(P, MarginDistribution) else 1,
        first,
        step,
    )


def _rings(d: int, stratum: int, radii: Floats) -> tuple[Floats, Floats]:
    """A ball is a mixture of discs. Gives the mixing weights [disc, ball], and their totals.

    Where the other coordinates lie r·cos θ from the centre, the disc has the radius r·sin θ.
    """
    angle = np.linspace(0, np.pi / 2, _RINGS + 1)
    reach = irrelevant.reach(d, "euclidean", stratum, radii[:, None] * np.cos(angle))
    chance = -np.diff(reach) / np.maximum(reach[:, :1], 1e-300)
    squared = radii[:, None] ** 2 * (np.sin(angle[1:]) ** 2 + np.sin(angle[:-1]) ** 2) / 2
    top = len(radii) - 1
    first, weights = _cubic(
        np.clip(np.log(squared / radii[0] ** 2) / (2 * math.log(radii[1] / radii[0])), 0, top), top
    )
    rings, ball = np.zeros((len(radii), len(radii))), np.arange(len(radii))[:, None]
    for i in range(4):  # What is interpolated is the disc's mean density.
        np.add.at(rings, (first + i, ball), chance * weights[i] * squared / radii[first + i] ** 2)
    return rings, reach[:, 0]
