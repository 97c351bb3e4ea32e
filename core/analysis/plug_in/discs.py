"""The mass and the signal of the squares or discs about all quadrature nodes."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..._arrays import Floats, Ints
from ...distributions.margin import MarginDistribution
from ...distributions.noise import damping
from ...distributions.planar import PlanarDistribution
from . import irrelevant
from .nodes import NO_FOCUS, focus_on, level_nodes
from .scan_lines import scan_nodes
from .sums import SQUARE, BallSums, Pairs, areas, ball_sums, staircases


class Care(NamedTuple):
    """The nodes on each side of the boundary, a Fibonacci number to suit the golden lattice; the
    steps in a quarter of a disc's staircase; and whether, for d > 2, each node takes every stratum
    of the other coordinates or only one.
    """

    nodes: int
    steps: int
    every_stratum: bool = True


SEARCH = Care(1597, 6)

_ALIKE = 0.02
"""A square of a disc's area stands for the disc, if it differs from its centre by this share."""


class Discs:
    """A ball has a ``node``, a ``stratum`` and a ``weight``. They are in order of stratum."""

    def __init__(self, P: PlanarDistribution, metric: str, care: Care, focus: Floats) -> None:
        self.P, self.metric, self.care = P, metric, care
        self._known: dict[tuple[float, bool], Pairs] = {}
        if isinstance(P, MarginDistribution):
            self.nodes = level_nodes(P, care.nodes, focus)
        else:  # In more dimensions balls are wider, and each node is taken several times.
            self.nodes = scan_nodes(P, care.nodes // (1 if P.d == 2 else 2), focus)
        x1, x2, _, signal = self.nodes[:4]
        self._order = np.lexsort((x2, np.round(32 * x1)))  # Neighbours read the same cells.
        self._centres, self._signal = np.array([x1, x2])[:, self._order], signal[self._order]
        self._density, self._wall = P.density(*self._centres), 1 - np.abs(self._centres).max(axis=0)
        self._stairs = staircases(care.steps, self._order.astype(float) * math.sqrt(2) % 1)
        self._shortfall = math.pi / areas(self._stairs) - 1
        self._rank, shares = np.argsort(self._order), irrelevant.shares(P.d)
        if care.every_stratum:
            self.stratum, self.node = np.divmod(np.arange(len(shares) * len(x1)), len(x1))
            self.weight = self.nodes.weight[self.node] * shares[self.stratum]
        else:
            drawn = np.searchsorted(np.cumsum(shares), np.arange(len(x1)) * math.sqrt(3) % 1)
            self.node = np.argsort(drawn, kind="stable")
            self.stratum, self.weight = drawn[self.node], self.nodes.weight[self.node]

    def pairs(self, radius: float, halved: bool = False) -> Pairs:
        """The pair of the ball of this radius about each node, from the table or from its half."""
        if (key := (round(math.log(radius), 9), halved)) in self._known:
            return self._known[key]
        sums, everyone = ball_sums(self.P), np.arange(len(self._order))
        radii = np.full(len(everyone), radius)
        found = self._measure(sums.halved if halved else sums, everyone, radii)[self._rank]
        if self.mixed:
            self._known[key] = found
        return found

    @property
    def mixed(self) -> bool:
        """Whether a ball is a mixture of smaller discs. Those are kept, for the next ball."""
        return self.metric == "euclidean" and self.P.d > 2

    def own_pairs(self, node: Ints, radius: Floats) -> Pairs:
        """The pairs about some of the nodes, each at a radius of its own."""
        return self._measure(ball_sums(self.P), self._rank[node], radius)

    def _measure(self, sums: BallSums, rank: Ints, radius: Floats) -> Pairs:
        within, centres = sums.within, self._centres[:, rank]
        if self.metric == "chebyshev" or (radius > math.sqrt(8)).all():
            return within(centres, radius * SQUARE)
        pairs, rest = np.empty(len(rank), complex), self._wall[rank] < radius
        clear = np.flatnonzero(~rest)
        area, at = math.pi * radius[clear] ** 2, rank[clear]
        pairs[clear] = square = within(centres[:, clear], np.sqrt(area / 4) * SQUARE)
        mass, signal = square.real, square.imag
        rest[clear] = ~(
            (np.abs(mass - self._density[at] * area) < _ALIKE * mass)
            & (np.abs(signal - self._signal[at] * mass) < _ALIKE * np.abs(signal))
        )
        stairs = within(centres[:, rest], radius[rest] * self._stairs[..., rank[rest]])
        # A staircase's area is a little off. That ceases to matter as it comes to hold everything.
        pairs[rest] = stairs * (1 + self._shortfall[rank[rest]] * (1 - stairs.real**2))
        return pairs


@lru_cache(maxsize=1)
def search_discs(P: PlanarDistribution, metric: str) -> Discs:
    focus = NO_FOCUS
    if isinstance(P, MarginDistribution) and P.noise:  # Little signal may be left, in few places.
        nodes = level_nodes(P, 6765, focus)
        left = damping(P.noise, nodes.x1, nodes.x2)
        if left.mean() < 0.25:
            focus = focus_on(nodes, left)
    return Discs(P, metric, SEARCH, focus)
