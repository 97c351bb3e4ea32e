"""a₊ and a₋ of the boxes of one classifier, at a cost that does not grow with their overlap.

For d > 2 the leaves of a tree lie above one another, and can cover the plane thousands of times.
Only sums of their costs are reported. So the small ones are integrated one by one, and the large
ones are read from a single cumulated table. Its lines are the leaves' own edges, as far as they
fit, so that most leaves are unions of its cells.
"""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from .._arrays import Floats
from ..distributions.base import Distribution, IntegratesBoxes
from ..distributions.margin import MarginDistribution, typical_tile
from ..integrals.rectangles import Rectangles
from ..integrals.summed_area import box_sums, grid_integrals
from ..integrals.tiles import integrate
from .tree.nodes import TreeNodes, leaf_boxes

_TILES_PER_LEAF, _MOST_TILES = 100, 2**19
"""The budget for tiles, and for the table's cells."""

_FEW_CELLS = 2000
"""A tree whose edges draw a grid of up to this size is read from that grid alone."""

_CARE = 1
"""Enough for sums. See `PlanarDistribution.integrals`."""


def tree_costs(P: Distribution, nodes: TreeNodes) -> Floats:
    """Columns a₊ and a₋, with a row for each leaf. ``P`` must integrate boxes."""
    # The family is frozen, so the report on a large tree and that on its nodes can share this.
    return (_kept_costs if isinstance(P, MarginDistribution) else _tree_costs)(P, nodes)


def _tree_costs(P: Any, nodes: TreeNodes) -> Floats:
    boxes = leaf_boxes(nodes, P.d)
    if isinstance(P, MarginDistribution):
        under, share = Rectangles.under(boxes.lower, boxes.upper)
        x1, x2 = (np.union1d(np.append(*sides), [-1, 1]) for sides in (under[:2], under[2:]))
        if len(x1) * len(x2) <= _FEW_CELLS:  # One pass over the square then gives its mass too.
            cells = integrate(P, Rectangles.grid(x1, x2), care=_CARE).rows
            costs = cells[1:].reshape(2, len(x1) - 1, -1) / cells[0].sum()
            return (box_sums(costs, x1, x2, under) * share).T
    return leaf_costs(P, boxes.lower, boxes.upper).T


_kept_costs = lru_cache(maxsize=2)(_tree_costs)


def leaf_costs(P: IntegratesBoxes, lower: Floats, upper: Floats) -> Floats:
    """Rows a₊ and a₋ for boxes that do not overlap. Sums of them are right to the tolerance."""
    if not isinstance(P, MarginDistribution):
        return np.array(P.box_costs(lower, upper))
    boxes, share = Rectangles.under(lower, upper)
    side = typical_tile(P)
    work = (boxes.width / side + 1) * (boxes.height / side + 1)
    budget = min(_TILES_PER_LEAF * len(work), _MOST_TILES)
    # The table must cover the square once, too.
    if work.sum() <= budget + 1.5 * (2 / side) ** 2:
        return P.integrals(boxes, _CARE)[1:] * share
    order = np.argsort(work)
    small, large = np.split(order, [np.searchsorted(np.cumsum(work[order]), budget / 2)])
    costs = np.empty((2, len(work)))
    costs[:, small] = P.integrals(boxes.pick(small), _CARE)[1:]
    costs[:, large] = _from_table(P, boxes.pick(large), share[large], math.isqrt(budget))
    return costs * share


def _from_table(P: MarginDistribution, boxes: Rectangles, share: Floats, lines: int) -> Floats:
    x1 = _lines(np.append(boxes.left, boxes.right), np.tile(share, 2), lines)
    x2 = _lines(np.append(boxes.bottom, boxes.top), np.tile(share, 2), lines)
    return box_sums(grid_integrals(P, x1, x2, _CARE)[1:], x1, x2, boxes)


def _lines(edges: Floats, shares: Floats, most: int) -> Floats:
    """About ``most`` of the edges: their quantiles, weighted by the shares of the boxes on them."""
    values, place = np.unique(edges, return_inverse=True)
    if len(values) > most:
        weight = np.bincount(place, shares)
        for _ in range(8):  # One heavy edge needs one line, and must not take those of many.
            weight = np.minimum(weight, weight.sum() / most)
        below = np.cumsum(weight)
        values = values[np.searchsorted(below, (np.arange(most) + 0.5) / most * below[-1])]
    return np.union1d(values, [-1, 1])
