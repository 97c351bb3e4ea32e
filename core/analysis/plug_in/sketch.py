"""Few nodes at every radius: the first look at any risk, and what the search for k or h runs on."""

import math
from functools import cached_property, lru_cache

import numpy as np

from ...distributions.margin import MarginDistribution
from ...distributions.noise import damping
from ...distributions.planar import PlanarDistribution
from .discs import Care, Discs, widest
from .focus import Focus
from .ladder import STEP, Ladder, ladder
from .nodes import level_nodes
from .table import SMALLEST

_SKETCH, _SURVEY = Care(610, 2), Care(1597, 2)

_DRAFT = 400

_GRAIN = 1 / 100

_TYPED_BETA = 1.5
"""The nodes of a distribution without declared exponents are graded as if β were this."""


class Sketch:
    def __init__(self, P: PlanarDistribution, metric: str) -> None:
        self.P, self.metric = P, metric
        beta = P.beta if isinstance(P, MarginDistribution) else _TYPED_BETA
        self.discs = Discs(P, metric, _SKETCH, Focus.even(beta))
        nodes, focus = self.discs.nodes, self.discs.focus
        if isinstance(P, MarginDistribution) and damping(P.noise, nodes.x1, nodes.x2).mean() < 0.25:
            nodes = level_nodes(P, 6765, focus)  # Little signal is left, and in few places.
            left = damping(P.noise, nodes.x1, nodes.x2)
            focus = focus.moved(nodes.depth, nodes.along, nodes.half, left)
            self.discs = Discs(P, metric, _SKETCH, focus)

    @cached_property
    def ladder(self) -> Ladder:
        top = math.log(widest(self.P, self.metric)) + 2 * STEP
        rungs = np.arange(math.log(SMALLEST), top, STEP)
        return ladder(self.discs, rungs, _GRAIN * np.exp(rungs))

    @cached_property
    def draft(self) -> Ladder:
        """So few balls that every k or h can be tried on them."""
        return self.ladder.thinned(_DRAFT)

    @cached_property
    def survey(self) -> Discs:
        """More nodes, spread in the same way. They find the mistakes of narrow balls."""
        return Discs(self.P, self.metric, _SURVEY, self.discs.focus)


sketch_of = lru_cache(maxsize=1)(Sketch)
