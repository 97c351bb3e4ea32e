"""A small quadrature rule over x, with its balls tabulated at all radii.

It gives the *pilot estimate* of any risk, for any n and any k or h. Once tabulated, it needs no
further look-ups. The search for k or h runs on it, and adaptive quadrature starts from it. It has
no tolerance: its error is estimated wherever it is used.
"""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..._arrays import Floats
from ...distributions.planar import PlanarDistribution
from ...integrals.balls.base import covering_radius, is_mixture
from ...integrals.balls.direct import DirectBalls, Resolution
from ...integrals.balls.interpolated import LOG_STEP, InterpolatedBalls, tabulate
from ...integrals.balls.table import LEAST_RADIUS
from ...integrals.derived_tables import derived_table
from ...integrals.lattice.level_lattice import level_nodes
from ...integrals.lattice.node_density import NodeDensity
from ...integrals.level_set import LevelSetModel

_COARSE, _DENSER = Resolution(nodes=610, arcs=2), Resolution(nodes=1597, arcs=2)
"""The sizes of `CoarseQuadrature.direct` and `CoarseQuadrature.denser`. Empirical."""

_SUBSAMPLE = 400
"""About this many balls serve to try every k or h of the grid. Empirical."""

COARSE_RELATIVE_CELL = 1 / 100
"""A tabulated ball may be read from a coarsened table whose cell is this share of its radius."""

_WIDEST_GAP = 0.12
"""The most by which successive radii differ, as wide balls sweep over a boundary's bends."""

_DEFAULT_BETA = 1.5
"""Without declared exponents, the nodes are graded for this β: halfway between that of a jump of
η and that of a linear crossing, under a uniform density."""

_DEEP_NOISE = 0.9
"""A noise region this deep leaves so little signal at its centre that votes there go wrong."""

_MOSTLY_NOISE = 0.25
"""If noise regions leave less than this share of the signal at the average node, the nodes are
moved to where it remains. Empirical."""

_NOISE_NODES = 6765
"""The size of the lattice that finds those places. Empirical."""

_LEAST_SIGNAL_SEEN = 1 / 4
"""Nodes whose weights add up to a smaller share of E|2η − 1| have missed the signal."""


class CoarseQuadrature:
    """The small lattices of one distribution and metric, which depend on neither n nor k nor h.

    ``direct`` holds the coarse nodes, and reads their balls from the table. The nodes crowd at the
    boundary, and keep away from noise regions if those remove most of the signal.
    """

    def __init__(self, P: PlanarDistribution, metric: str) -> None:
        self.P = P
        self.metric = metric
        model = P.level_set
        if model is None:
            self.direct = DirectBalls(P, metric, _COARSE, NodeDensity.initial(_DEFAULT_BETA))
            return
        density = _anchored_at_noise(model, NodeDensity.initial(model.beta))
        self.direct = DirectBalls(P, metric, _COARSE, density)
        if model.noise_factor(self.direct.nodes.x1, self.direct.nodes.x2).mean() < _MOSTLY_NOISE:
            nodes = level_nodes(model, _NOISE_NODES, density)
            density = density.adapted(nodes, model.noise_factor(nodes.x1, nodes.x2))
            self.direct = DirectBalls(P, metric, _COARSE, density)

    @cached_property
    def misses_signal(self) -> bool:
        """Whether the nodes miss most of E|2η − 1|, as where η is ½ outside a small region."""
        return bool(np.abs(self.direct.weight).sum() < _LEAST_SIGNAL_SEEN * sum(self.P.totals))

    @cached_property
    def interpolated(self) -> InterpolatedBalls:
        """The balls at all radii, from the least that the table resolves to beyond the cube."""
        top = math.log(covering_radius(self.P, self.metric)) + 2 * LOG_STEP
        if is_mixture(self.P, self.metric):  # Mixing its sections makes a ball smooth in radius.
            log_radii = np.arange(math.log(LEAST_RADIUS), top, LOG_STEP)
        else:
            log_radii = _graded_log_radii(top)
        return tabulate(self.direct, log_radii, COARSE_RELATIVE_CELL * np.exp(log_radii))

    @cached_property
    def subsample(self) -> InterpolatedBalls:
        """So few of those balls that every k or h of a grid can be tried on them."""
        return self.interpolated.subsample(_SUBSAMPLE)

    @cached_property
    def denser(self) -> DirectBalls:
        """More nodes with the same density, which find the errors of narrow balls."""
        return DirectBalls(self.P, self.metric, _DENSER, self.direct.density)


@derived_table(keep=1, megabytes=3)  # Besides the ball tables, which it refers to.
def coarse_quadrature(P: PlanarDistribution, metric: str) -> CoarseQuadrature:
    """The `CoarseQuadrature` that all risks and curves of ``P`` in this metric share."""
    return CoarseQuadrature(P, metric)


def _graded_log_radii(top: float) -> Floats:
    """Log radii up to about ``top``: `LOG_STEP` apart at first, and less where radii are wide."""
    log_radii = [math.log(LEAST_RADIUS)]
    while (last := log_radii[-1]) < top - LOG_STEP:
        log_radii.append(last + 1 / math.hypot(1 / LOG_STEP, math.exp(last) / _WIDEST_GAP))
    return np.array(log_radii)


def _anchored_at_noise(model: LevelSetModel, density: NodeDensity) -> NodeDensity:
    """The ``density``, with an anchor at the centre of each deep noise region.

    The errors there lie far from the boundary, in so small an area that a lattice can miss them.
    """
    centres = [region.center for region in model.noise if region.depth >= _DEEP_NOISE]
    if not centres:
        return density
    # The nearest node of a trial lattice gives a centre's coordinates in the lattice.
    nodes = level_nodes(model, _DENSER.nodes, density)
    nearest = [np.argmin(np.hypot(nodes.x1 - x1, nodes.x2 - x2)) for x1, x2 in centres]
    anchors = np.array([nodes.depth, nodes.along, nodes.sublattice])[:, nearest]
    return replace(density, anchors=anchors)
