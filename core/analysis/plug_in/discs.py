"""The mass and the signal of the squares or discs about all quadrature nodes."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..._arrays import Floats
from ...distributions.margin import MarginDistribution
from ...distributions.planar import PlanarDistribution
from .nodes import NO_FOCUS, level_nodes
from .scan_lines import scan_nodes
from .sums import SQUARE, BallSums, Pairs, areas, ball_sums, staircases


class Care(NamedTuple):
    """The nodes on each side of the boundary, a Fibonacci number to suit the golden lattice, and
    the steps in a quarter of a disc's staircase.
    """

    nodes: int
    steps: int


SEARCH, CURVE, SINGLE = Care(1597, 6), Care(1597, 8), Care(4181, 11)

_ALIKE = 0.02
"""A square of a disc's area stands for the disc, if it differs from its centre by this share."""


class Discs:
    def __init__(self, P: PlanarDistribution, metric: str, care: Care, focus: Floats) -> None:
        self.P, self.metric = P, metric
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

    def pairs(self, radius: float, halved: bool = False) -> Pairs:
        """The pair of the ball of this radius about each node, from the table or from its half."""
        sums, found = ball_sums(self.P), np.empty(len(self._order), complex)
        found[self._order] = self._measure(sums.halved if halved else sums, radius)
        return found

    def _measure(self, sums: BallSums, radius: float) -> Pairs:
        within = sums.within
        if self.metric == "chebyshev" or radius > math.sqrt(8):
            return within(self._centres, radius * SQUARE)
        pairs, rest = np.empty(len(self._order), complex), self._wall < radius
        clear = np.flatnonzero(~rest)
        pairs[clear] = square = within(
            self._centres[:, clear], radius * math.sqrt(math.pi / 4) * SQUARE
        )
        mass, signal = square.real, square.imag
        rest[clear] = ~(
            (np.abs(mass - self._density[clear] * math.pi * radius**2) < _ALIKE * mass)
            & (np.abs(signal - self._signal[clear] * mass) < _ALIKE * np.abs(signal))
        )
        stairs = within(self._centres[:, rest], radius * self._stairs[..., rest])
        # A staircase's area is a little off. That ceases to matter as it comes to hold everything.
        pairs[rest] = stairs * (1 + self._shortfall[rest] * (1 - stairs.real**2))
        return pairs


@lru_cache(maxsize=1)
def search_discs(P: PlanarDistribution, metric: str) -> Discs:
    return Discs(P, metric, SEARCH, NO_FOCUS)
