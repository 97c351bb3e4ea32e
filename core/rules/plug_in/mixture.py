"""Euclidean balls in more than two dimensions, which are mixtures of discs of many sizes."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..._arrays import Floats, Ints
from ...distributions.planar import PlanarDistribution
from .discs import Discs, is_mixed, widest
from .ladder import STEP, Ladder, ladder
from .table import SMALLEST, halvings

_INNER, _INMOST = 3, 8
"""Discs smaller than the ball by the first factor take whole steps. They end at the second."""

_AVERAGED = 4
"""The table's errors average out over a ball's discs, so its cells may be this much wider."""


@dataclass(frozen=True, eq=False)
class Mixture:
    """It answers as `Discs` does, from ladders whose steps near the radius are cut into ``parts``.

    `holding` expects radii from ``low`` to ``high``. With ``skipped``, every second rung from that
    one is left out. What that changes shows the ladder's error.
    """

    about: Discs
    low: float
    high: float
    parts: int
    grain: float
    skipped: int | None = None

    @property
    def P(self) -> PlanarDistribution:
        return self.about.P

    @property
    def weight(self) -> Floats:
        return self.about.weight

    @property
    def signal(self) -> Floats:
        return self.about.signal

    def at(self, radius: float) -> tuple[Floats, Floats]:
        """The rungs crowd towards this radius and end there, as the discs of the ball do."""
        top = max(self._steps(radius), 5)
        turns = np.append(self._kept(np.arange(3 * self.parts, 0, -1)), 0)
        own = top - (turns / (3 * self.parts)) ** 2 * 2
        ball = self._ladder(own, radius, 1)
        shrunk = min(radius / math.exp(ball.rungs[0]), 1) ** self.P.d
        return np.exp(ball.log_mass[:, 0]) * shrunk, ball.lean[:, 0]

    def holding(self, masses: Floats, votes: int) -> tuple[Floats, Floats]:
        return self._between.holding(masses, votes)

    @cached_property
    def _between(self) -> Ladder:
        first = max(int(self._steps(self.low) * self.parts) - 3, 0)
        last = max(math.ceil(self._steps(self.high) * self.parts) + 3, first + 9)
        own = self._kept(np.arange(first, last)) / self.parts
        return self._ladder(own, self.low, len(own) + 2)

    def _kept(self, counts: Ints) -> Ints:
        return counts if self.skipped is None else counts[counts % 2 != self.skipped]

    def _steps(self, radius: float) -> float:
        """Rungs are counted from one radius, so that ladders share their discs."""
        limit = widest(self.about.P, self.about.metric)
        return max(math.log(min(radius, limit) / SMALLEST) / STEP, 0)

    def _ladder(self, own: Floats, least: float, count: int) -> Ladder:
        """The last ``count`` balls on these rungs and the lower ones that ``least`` needs."""
        start, fine = (int(self._steps(least / times)) for times in (_INMOST, _INNER))
        parts = min(self.parts, 2)
        counts = np.arange(fine * parts, math.ceil(own[0] * parts - 0.4))
        inner = (self._kept(counts) if parts == self.parts else counts) / parts
        steps = np.concatenate([np.arange(start, min(fine, own[0] - 0.4)), inner, own])
        rungs = math.log(SMALLEST) + STEP * steps
        cells = np.minimum(_AVERAGED * self.grain * self.low, np.exp(rungs) / 8)
        return ladder(self.about, rungs, cells, -count)


Balls = Discs | Ladder | Mixture


def balls_between(about: Discs, low: float, high: float, parts: int = 1, grain: float = 0) -> Balls:
    """What best measures the balls about these nodes, for radii from ``low`` to ``high``."""
    if is_mixed(about.P, about.metric):
        return Mixture(about, low, high, parts, grain)
    return about.coarser(halvings(low * grain))
