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

_INMOST = 8
"""A mixture takes its discs down to this many times smaller than the ball."""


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
        return self._ladder(own, self._steps(radius / _INMOST)).at(radius)

    def holding(self, masses: Floats, votes: int) -> tuple[Floats, Floats]:
        return self._between.holding(masses, votes)

    @cached_property
    def _between(self) -> Ladder:
        first = max(int(self._steps(self.low) * self.parts) - 3, 0)
        last = max(math.ceil(self._steps(self.high) * self.parts) + 3, first + 9)
        own = self._kept(np.arange(first, last)) / self.parts
        return self._ladder(own, self._steps(self.low / _INMOST))

    def _kept(self, counts: Ints) -> Ints:
        return counts if self.skipped is None else counts[counts % 2 != self.skipped]

    def _steps(self, radius: float) -> float:
        """Rungs are counted from one radius, so that ladders share their discs."""
        limit = widest(self.about.P, self.about.metric)
        return max(math.log(min(radius, limit) / SMALLEST) / STEP, 0)

    def _ladder(self, own: Floats, inmost: float) -> Ladder:
        """These rungs, and whole steps below them."""
        steps = np.append(np.arange(int(inmost), own[0] - 0.4), own)
        return ladder(self.about, math.log(SMALLEST) + STEP * steps, self.grain)


Balls = Discs | Ladder | Mixture


def balls_between(about: Discs, low: float, high: float, parts: int = 1, grain: float = 0) -> Balls:
    """What best measures the balls about these nodes, for radii from ``low`` to ``high``."""
    if is_mixed(about.P, about.metric):
        return Mixture(about, low, high, parts, grain)
    return about.coarser(halvings(low, grain))
