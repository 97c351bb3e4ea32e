"""Squares or discs about the nodes of a lattice, each read directly from the summed-area table.

In the Chebyshev metric, and in the Euclidean metric at d = 2, that gives a whole ball: its mass is
that of its square or disc, times the chance that the other coordinates lie within the radius, and
its mean label is that of the square or disc. Otherwise `mixture` combines the discs.
"""

import math
from copy import copy
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..._arrays import Floats, Ints
from ..lattice.level_lattice import level_nodes
from ..lattice.node_density import NodeDensity
from ..lattice.nodes import Nodes
from ..lattice.scan_lines import scan_line_nodes
from ..protocols import PlanarMeasure
from .base import Integrals, covering_radius, is_mixture, mass_and_mean_label
from .extra_coordinates import chance_within, stratum_shares
from .table import LEAST_RADIUS, ball_tables, coarsest_level
from .threads import thread_map

_STRIPS_PER_UNIT = 32
"""Nodes are sorted along strips this narrow in x₁, so that successive ones read the same cells."""

_BALLS_PER_TASK = 4096
"""The most balls in one call of the radius search. Above twice this, a second thread is used."""

_CHANCE_RADII = 512
"""The radii at which the radius search is given the factor of the other coordinates."""


class Resolution(NamedTuple):
    """How finely the integral over the balls' centres, and each ball, are discretised."""

    nodes: int
    """The nodes on each side of a known boundary: a Fibonacci number, to suit the lattice. Scan
    lines take a number in proportion."""
    arcs: int
    """A disc's vertices are 90°/arcs apart. The axes, and any walls, cut its outline further."""
    strata: int = 4
    """For d > 2, how many of the strata of the other coordinates each node is paired with."""


class DirectBalls:
    """`Balls` on a new lattice, whose nodes have the given ``density``.

    A ball is a node paired with a stratum of the other coordinates, so at d = 2 each node has one.
    ``node_of_ball`` and ``stratum_of_ball`` give each ball's indices. The balls are sorted by
    stratum, and ``strata`` holds the slice of each.
    """

    def __init__(
        self, P: PlanarMeasure, metric: str, resolution: Resolution, density: NodeDensity
    ) -> None:
        self.P = P
        self.metric = metric
        self.resolution = resolution
        self.density = density

        nodes = _lattice(P, resolution.nodes, density)
        order = np.lexsort((nodes.x2, np.round(_STRIPS_PER_UNIT * nodes.x1)))
        self.nodes = nodes = Nodes(*np.array(nodes)[:, order])
        # Each node's number before sorting. Its multiples of an irrational number are quasi-random.
        node_numbers = order

        columns = [nodes.x1, nodes.x2, P.density(nodes.x1, nodes.x2), nodes.signal]
        if metric == "euclidean":
            columns.extend(_vertex_sines(node_numbers, resolution.arcs))
        self._centres = np.column_stack(columns)
        self._tables = ball_tables(P)
        self._level = 0
        self._cached_discs: dict[tuple[float, int], Integrals] = {}

        # Systematic sampling: a node takes every stride-th stratum, from a quasi-random first.
        shares = stratum_shares(P.d)
        stride = max(len(shares) // resolution.strata, 1)
        first_stratum = (node_numbers * math.sqrt(3) % 1 * stride).astype(np.intp)
        paired = np.arange(len(shares))[:, None] % stride == first_stratum  # (strata, nodes)
        self.stratum_of_ball, self.node_of_ball = np.nonzero(paired)
        edges = np.searchsorted(self.stratum_of_ball, np.arange(len(shares) + 1))
        self.strata = [slice(start, stop) for start, stop in pairwise(edges)]
        self.weight = nodes.weight[self.node_of_ball] * shares[self.stratum_of_ball] * stride
        self.signal = nodes.signal[self.node_of_ball]

    def standard_error(self, terms: Floats) -> float:
        """The estimated quadrature error of Σ terms, where ``terms`` has one for each ball."""
        return float(self.standard_errors(terms[None])[0])

    def standard_errors(self, terms: Floats) -> Floats:
        """The same for each row of ``terms``, of shape (integrands, balls)."""
        return self.nodes.standard_errors(terms, node_of_term=self.node_of_ball)

    def adapted(self, resolution: Resolution, terms: Floats) -> "DirectBalls":
        """Balls on a new lattice, which is dense where these balls' ``terms`` are large."""
        node_terms = np.asarray(np.bincount(self.node_of_ball, terms), float)
        density = self.density.adapted(self.nodes, node_terms)
        return DirectBalls(self.P, self.metric, resolution, density)

    def with_cell_side(self, cell_side: float) -> "DirectBalls":
        """The same balls, read from the coarsest table whose cells are at most this wide.

        If there is none, the table stays the same. An earlier `coarsened` applies on top of this.
        """
        return self.coarsened(levels=coarsest_level(cell_side))

    def coarsened(self, levels: int) -> "DirectBalls":
        """The same balls, read from a table whose cells are 2^levels times as wide."""
        other = copy(self)
        other._level += levels
        return other

    def plane_integrals(self, radius: float) -> Integrals:
        """The integrals over the square or disc of this radius about each node."""
        from ._table_kernels import integrate_balls

        key = round(math.log(radius), 9), self._level
        if (integrals := self._cached_discs.get(key)) is None:
            integrals = np.empty(len(self._centres), complex)
            integrate_balls(self._tables[self._level].flat, self._centres, radius, integrals)
            if is_mixture(self.P, self.metric):  # Balls of other radii share these discs.
                self._cached_discs[key] = integrals
        return integrals

    def at_radius(self, radius: float) -> tuple[Floats, Floats]:
        resolved_radius = max(radius, LEAST_RADIUS)
        integrals = self.plane_integrals(resolved_radius)[self.node_of_ball]
        mass, mean_label = mass_and_mean_label(integrals, self.signal)
        chances = chance_within(self.P.d, self.metric, np.array([resolved_radius]))
        mass *= chances[self.stratum_of_ball, 0]
        return np.minimum(mass * (radius / resolved_radius) ** self.P.d, 1), mean_label

    def with_mass(self, masses: Floats, votes: int) -> tuple[Floats, Floats]:
        from ._radius_search import find_radii

        d = self.P.d
        limits = math.log(LEAST_RADIUS), math.log(covering_radius(self.P, self.metric))
        radii = np.exp(np.linspace(*limits, _CHANCE_RADII if d > 2 else 2))
        log_chances = np.log(np.maximum(chance_within(d, self.metric, radii), 1e-300))
        results = np.empty((2, len(masses), len(self.weight)))

        def solve(task: tuple[int, slice]) -> None:
            stratum, balls = task
            find_radii(
                table=self._tables[self._level].flat,
                centres=self._centres[self.node_of_ball[balls]],
                log_chances=log_chances[stratum],
                limits=limits,
                d=d,
                targets=np.log(masses),
                votes=votes,
                out=results[..., balls],
            )

        tasks = [
            (stratum, slice(start, min(start + _BALLS_PER_TASK, balls.stop)))
            for stratum, balls in enumerate(self.strata)
            for start in range(balls.start, balls.stop, _BALLS_PER_TASK)
        ]
        thread_map(solve, tasks, parallel=len(self.weight) > 2 * _BALLS_PER_TASK)
        log_radius, mean_label = results
        return np.exp(log_radius), mean_label


def _lattice(P: PlanarMeasure, count: int, density: NodeDensity) -> Nodes:
    if P.level_set is not None:
        return level_nodes(P.level_set, count, density)
    # At d > 2 the balls are wider, and each node serves several strata, so fewer nodes will do.
    return scan_line_nodes(P, count if P.d == 2 else count // 2, density)


def _vertex_sines(node_numbers: Ints, arcs: int) -> Floats:
    """The sines of the angles of each node's vertices in a quadrant, with shape (arcs + 1, nodes).

    The angles run from the x₂ axis, and the last is 90°. Each node's other angles are shifted by a
    quasi-random part of an arc, so that the polygons' errors average out over the nodes.
    """
    shift = node_numbers * math.sqrt(2) % 1
    quarter_turns = (shift + np.arange(arcs + 1)[:, None]) / arcs
    return np.sin(np.minimum(quarter_turns, 1) * (math.pi / 2))
