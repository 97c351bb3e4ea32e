"""a₊ and a₋ of the boxes of one classifier under a `LevelSetModel`, in a bounded time.

For d > 2 the leaves of a tree lie above one another, and their projections can cover the plane
thousands of times. Integrating each by tiles would repeat the same work as often. So the small ones
are integrated one by one, and the large ones are read from one summed-area table. Its grid lines
are the boxes' own edges, as far as the budget allows, so that most boxes are unions of its cells.

Sums of the results are right to 0.5%. A single box may be less accurate.
"""

import math

import numpy as np

from .._arrays import Floats
from . import tiles
from .accuracy import SUM_ACCURACY
from .level_set import LevelSetModel
from .protocols import PlanarMeasure
from .rectangles import Rectangles
from .summed_area import ROUNDING, SummedAreaTable, grid_integrals

_TILES_PER_BOX, _MAX_TILES = 100, 2**19
"""The budget for tiles, which is also that for the table's cells. Both numbers were found by
trial. A larger budget is slower, and puts more of the boxes' edges on grid lines."""

_TABLE_OVERHEAD = 1.5
"""The fixed cost of the table, in integrals over the square, which it must cover at least once."""

_SMALL_GRID = 2000
"""Up to this many nodes, the grid of all the boxes' edges is integrated cell by cell. It was found
by trial, for speed. The results keep their tolerance on either side of it."""

_CAPPING_ROUNDS = 8
"""Rounds of capping the weights in `_grid_lines`. Each lowers the total, and so the next cap."""


def costs_from_own_grid(model: LevelSetModel, lower: Floats, upper: Floats) -> Floats | None:
    """Return the rows a₊ and a₋ of a few boxes, from the grid that all their edges draw.

    ``lower`` and ``upper`` have shape (m, k), with k ≥ 2. The grid covers the square, so the same
    pass gives the normalising constant. Returns None if the grid would be large.
    """
    boxes, share = Rectangles.under(lower, upper)
    x1 = np.union1d(np.append(boxes.left, boxes.right), [-1, 1])
    x2 = np.union1d(np.append(boxes.bottom, boxes.top), [-1, 1])
    if len(x1) * len(x2) > _SMALL_GRID:
        return None
    cells = tiles.integrate(model, Rectangles.grid(x1, x2), accuracy=SUM_ACCURACY).rows
    costs = cells[1:].reshape(2, len(x1) - 1, len(x2) - 1) / cells[0].sum()
    return _read(SummedAreaTable.from_cells((x1, x2), costs), boxes) * share


def costs_within_budget(P: PlanarMeasure, lower: Floats, upper: Floats, tile_side: float) -> Floats:
    """Return the rows a₊ and a₋ of any number of boxes that do not overlap.

    ``lower`` and ``upper`` have shape (m, k), with k ≥ 2. ``tile_side`` is the typical side of the
    tiles that ``P`` needs, from which the work for each box is predicted.
    """
    boxes, share = Rectangles.under(lower, upper)
    predicted_tiles = (boxes.width / tile_side + 1) * (boxes.height / tile_side + 1)
    budget = min(_TILES_PER_BOX * len(share), _MAX_TILES)
    tiles_in_square = (2 / tile_side) ** 2
    if predicted_tiles.sum() <= budget + _TABLE_OVERHEAD * tiles_in_square:
        return P.integrals(boxes, SUM_ACCURACY)[1:] * share

    # The cheapest boxes are integrated one by one, until half of the budget is spent.
    cheapest_first = np.argsort(predicted_tiles)
    affordable = np.searchsorted(np.cumsum(predicted_tiles[cheapest_first]), budget / 2)
    small, large = cheapest_first[:affordable], cheapest_first[affordable:]
    costs = np.empty((2, len(share)))
    costs[:, small] = P.integrals(boxes.pick(small), SUM_ACCURACY)[1:]
    costs[:, large] = _from_table(P, boxes.pick(large), share[large], math.isqrt(budget))
    return costs * share


def _from_table(P: PlanarMeasure, boxes: Rectangles, share: Floats, max_lines: int) -> Floats:
    """Return a₊ and a₋ of rectangles, from a table with about ``max_lines`` lines on each axis.

    ``share`` is each box's share of the other axes, which says how much its edges matter.
    """
    weights = np.tile(share, reps=2)
    x1 = _grid_lines(np.append(boxes.left, boxes.right), weights, max_lines)
    x2 = _grid_lines(np.append(boxes.bottom, boxes.top), weights, max_lines)
    costs = grid_integrals(P, x1, x2, SUM_ACCURACY)[1:]
    return _read(SummedAreaTable.from_cells((x1, x2), costs), boxes)


def _read(table: SummedAreaTable, boxes: Rectangles) -> Floats:
    """Read integrals that cannot be negative, with rounding errors about 0 set to 0."""
    costs = table.over(boxes)
    return np.where(costs < ROUNDING, 0, costs)


def _grid_lines(edges: Floats, weights: Floats, max_lines: int) -> Floats:
    """Return −1, 1 and at most ``max_lines`` of the ``edges``: all, or their weighted quantiles."""
    lines, line_of_edge = np.unique(edges, return_inverse=True)
    if len(lines) > max_lines:
        weight = np.bincount(line_of_edge, weights)
        # A heavy edge needs only one line. Uncapped, it would take up many of the quantiles.
        for _ in range(_CAPPING_ROUNDS):
            weight = np.minimum(weight, weight.sum() / max_lines)
        cumulated = np.cumsum(weight)
        levels = (np.arange(max_lines) + 0.5) / max_lines * cumulated[-1]
        lines = lines[np.searchsorted(cumulated, levels)]
    return np.union1d(lines, [-1, 1])
