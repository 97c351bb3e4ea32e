"""The squares or discs about all quadrature nodes, measured in the table."""

import math
from copy import copy
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._arrays import Floats
from ...distributions.margin import MarginDistribution
from ...distributions.planar import PlanarDistribution
from . import irrelevant
from .focus import Focus
from .nodes import Nodes, lattice_error, level_nodes
from .scan_lines import scan_nodes
from .table import SMALLEST, tables_of
from .threads import mapped

Pairs = NDArray[np.complex128]
"""A mass as the real part, and a signal as the imaginary part."""

_RUN = 4096
"""Balls that one call grows to a mass. A winding boundary has many such runs."""


class Care(NamedTuple):
    """The nodes on each side of the boundary, a Fibonacci number to suit the golden lattice; the
    sides of the polygon for a quarter of a disc; and, for d > 2, the strata of the other
    coordinates that each node takes.
    """

    nodes: int
    arcs: int
    strata: int = 4


def is_mixed(P: PlanarDistribution, metric: str) -> bool:
    """Whether a ball is a mixture of discs of many sizes. Only a `Ladder` can measure that."""
    return metric == "euclidean" and P.d > 2


def widest(P: PlanarDistribution, metric: str) -> float:
    """A ball of this radius holds the whole cube."""
    return 2.0 if metric == "chebyshev" else 2 * math.sqrt(P.d)


class Discs:
    """A ball has a ``node``, a ``stratum``, a ``weight`` and its centre's ``signal``.

    ``strata`` slices the balls by their stratum.
    """

    def __init__(self, P: PlanarDistribution, metric: str, care: Care, focus: Focus) -> None:
        self.P, self.metric, self.care, self.focus = P, metric, care, focus
        if isinstance(P, MarginDistribution):
            nodes = level_nodes(P, care.nodes, focus)
        else:  # In more dimensions balls are wider, and each node is taken several times.
            nodes = scan_nodes(P, care.nodes // (1 if P.d == 2 else 2), focus)
        order = np.lexsort((nodes.x2, np.round(32 * nodes.x1)))  # Neighbours read the same cells.
        self.nodes = nodes = Nodes(*np.array(nodes)[:, order])
        columns = [nodes.x1, nodes.x2, P.density(nodes.x1, nodes.x2), nodes.signal]
        if metric == "euclidean":  # Each polygon is turned, so that their errors average out.
            turns = (order * math.sqrt(2) % 1 + np.arange(care.arcs + 1)[:, None]) / care.arcs
            columns.extend(np.sin(np.minimum(turns, 1) * (math.pi / 2)))
        self._centres, self._tables = np.column_stack(columns), tables_of(P)
        self._known: dict[tuple[float, int], Pairs] = {}
        self._halvings = 0
        shares = irrelevant.shares(P.d)
        stride = max(len(shares) // care.strata, 1)
        first = (order * math.sqrt(3) % 1 * stride).astype(np.intp)
        self.stratum, self.node = np.nonzero(np.arange(len(shares))[:, None] % stride == first)
        self.weight = nodes.weight[self.node] * shares[self.stratum] * stride
        edges = np.searchsorted(self.stratum, np.arange(len(shares) + 1))
        self.strata = list(map(slice, edges[:-1], edges[1:]))
        self.signal = nodes.signal[self.node]

    def error(self, costs: Floats) -> float:
        """The standard error of the sum of the balls' ``costs``."""
        return lattice_error(self.nodes, self._by_node(costs))

    def refocused(self, care: Care, costs: Floats) -> "Discs":
        """New nodes, most of them where these balls found the ``costs``."""
        nodes = self.nodes
        focus = self.focus.moved(nodes.depth, nodes.along, nodes.half, self._by_node(costs))
        return Discs(self.P, self.metric, care, focus)

    def coarser(self, halvings: int) -> "Discs":
        """The same balls, measured in a table whose resolution is halved so many more times."""
        other = copy(self)
        other._halvings += halvings
        return other

    def _by_node(self, costs: Floats) -> Floats:
        return np.asarray(np.bincount(self.node, costs), float)

    def pairs(self, radius: float) -> Pairs:
        """The pair of the square or disc of this radius about each node."""
        from ._balls import measure

        key = round(math.log(radius), 9), self._halvings
        if (found := self._known.get(key)) is None:
            found = np.empty(len(self._centres), complex)
            measure(self._tables[self._halvings], self._centres, radius, found)
            if is_mixed(self.P, self.metric):  # The next ball is a mixture of the same discs.
                self._known[key] = found
        return found

    def at(self, radius: float) -> tuple[Floats, Floats]:
        """The mass and the lean of each ball at one radius."""
        measured = max(radius, SMALLEST)
        mass, lean = mass_and_lean(self.pairs(measured)[self.node], self.signal)
        mass *= irrelevant.reach(self.P.d, self.metric, np.array([measured]))[self.stratum, 0]
        return np.minimum(mass * (radius / measured) ** self.P.d, 1), lean

    def holding(self, masses: Floats, votes: int) -> tuple[Floats, Floats]:
        """The radius and the lean of each ball, with a row for each of the ``masses``."""
        from ._balls import hold

        d, limits = self.P.d, (math.log(SMALLEST), math.log(widest(self.P, self.metric)))
        radii = np.exp(np.linspace(*limits, 512 if d > 2 else 2))
        found = np.empty((2, len(masses), len(self.node)))
        thinnings = np.log(np.maximum(irrelevant.reach(d, self.metric, radii), 1e-300))

        def fill(run: tuple[Floats, slice]) -> None:
            thinning, rows = run
            balls = self._tables[self._halvings], self._centres[self.node[rows]]
            hold(*balls, thinning, limits, d, np.log(masses), votes, found[..., rows])

        runs = [
            (thinning, slice(start, min(start + _RUN, rows.stop)))
            for thinning, rows in zip(thinnings, self.strata, strict=True)
            for start in range(rows.start, rows.stop, _RUN)
        ]
        mapped(fill, runs, shared=len(self.node) > 2 * _RUN)
        return np.exp(found[0]), found[1]


def mass_and_lean(pairs: Pairs, centre: Floats) -> tuple[Floats, Floats]:
    """Where rounding has swamped a ball's mass, the signal at its ``centre`` is the best guess."""
    mass = np.maximum(pairs.real, 1e-100)
    return mass, np.clip(np.where(mass > 1e-14, pairs.imag / mass, centre), -1, 1)
