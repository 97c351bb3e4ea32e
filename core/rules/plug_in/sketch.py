"""Few nodes at every radius: the first look at any risk, and what the search for k or h runs on."""

import math
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from ..._arrays import Floats
from ...distributions.margin import MarginDistribution
from ...distributions.noise import damping
from ...distributions.planar import PlanarDistribution
from .discs import Care, Discs, is_mixed, widest
from .focus import Focus
from .ladder import STEP, Ladder, ladder
from .nodes import level_nodes
from .table import SMALLEST

_SKETCH, _SURVEY = Care(610, 2), Care(1597, 2)

_DRAFT = 400

GRAIN = 1 / 100
"""The widest cell of the table from which a ball is read, as a share of its radius."""

_TYPED_BETA = 1.5
"""The nodes of a distribution without declared exponents are graded as if β were this."""

_DEEP_NOISE = 0.9
"""A noise region this deep leaves so little signal at its centre that votes there go wrong."""

_WIDEST_GAP = 0.12
"""Wide balls sweep over the turns of a boundary, so their radii lie at most this far apart."""


class Sketch:
    def __init__(self, P: PlanarDistribution, metric: str) -> None:
        self.P, self.metric = P, metric
        if isinstance(P, MarginDistribution):
            focus = _watching_noise(P, Focus.even(P.beta))
        else:
            focus = Focus.even(_TYPED_BETA)
        self.discs = Discs(P, metric, _SKETCH, focus)
        nodes = self.discs.nodes
        if isinstance(P, MarginDistribution) and damping(P.noise, nodes.x1, nodes.x2).mean() < 0.25:
            nodes = level_nodes(P, 6765, focus)  # Little signal is left, and in few places.
            left = damping(P.noise, nodes.x1, nodes.x2)
            focus = focus.moved(nodes.depth, nodes.along, nodes.half, left)
            self.discs = Discs(P, metric, _SKETCH, focus)

    @cached_property
    def misses_signal(self) -> bool:
        """Whether the nodes miss most of E|2η − 1|, as where η is ½ but for a small spot."""
        return bool(np.abs(self.discs.weight).sum() < sum(self.P.totals) / 4)

    @cached_property
    def ladder(self) -> Ladder:
        top = math.log(widest(self.P, self.metric)) + 2 * STEP
        logs = np.arange(math.log(SMALLEST), top, STEP)
        if not is_mixed(self.P, self.metric):  # A mixture of discs is smooth in its radius.
            logs = _graded_log_radii(top)
        return ladder(self.discs, logs, GRAIN * np.exp(logs))

    @cached_property
    def draft(self) -> Ladder:
        """So few balls that every k or h can be tried on them."""
        return self.ladder.thinned(_DRAFT)

    @cached_property
    def survey(self) -> Discs:
        """More nodes, spread in the same way. They find the mistakes of narrow balls."""
        return Discs(self.P, self.metric, _SURVEY, self.discs.focus)


def _graded_log_radii(top: float) -> Floats:
    """Steps of `STEP` for small radii, which shrink smoothly to `_WIDEST_GAP` in the radius."""
    logs = [math.log(SMALLEST)]
    while logs[-1] < top - STEP:
        logs.append(logs[-1] + 1 / math.hypot(1 / STEP, math.exp(logs[-1]) / _WIDEST_GAP))
    return np.array(logs)


def _watching_noise(P: MarginDistribution, focus: Focus) -> Focus:
    """The focus, with a watch on the centre of each deep noise region.

    Mistakes there lie far from the boundary, in a spot so small that a whole lattice can miss it.
    """
    centres = [region.center for region in P.noise if region.depth >= _DEEP_NOISE]
    if not centres:
        return focus
    nodes = level_nodes(P, _SURVEY.nodes, focus)
    nearest = [np.argmin(np.hypot(nodes.x1 - x1, nodes.x2 - x2)) for x1, x2 in centres]
    return replace(focus, watched=np.array([nodes.depth, nodes.along, nodes.half])[:, nearest])


sketch_of = lru_cache(maxsize=1)(Sketch)
