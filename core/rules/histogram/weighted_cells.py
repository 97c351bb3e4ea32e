"""Cells that each stand for several cells of a grid, and their merging along an affine boundary.

Where the offset g is affine and there is no noise region, a whole cell's mass and costs depend only
on g at its centre. Cells are then binned by that value, and each bin is replaced by one cell at its
mean position. The mean cancels the first-order error of the binning.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..._arrays import Floats
from ..._grid import Grid
from ...integrals.level_set import LevelSetModel
from ...integrals.rectangles import Rectangles

_BIN_WIDTH = 0.01
"""In arcsinh of the offset, measured in ranges of g over a cell. So a bin spans 1% of a cell near
the boundary, and 1% of the offset far from it. Empirical: wider bins are quicker and rougher."""


class WeightedCells(NamedTuple):
    """Cells of the (x₁, x₂) plane, and how many cells of the grid each stands for."""

    cells: Rectangles
    weight: Floats


class AffineOffset(NamedTuple):
    """g = ``at_corner`` + ``slope_1``·(x₁ + 1) + ``slope_2``·(x₂ + 1)."""

    at_corner: float
    slope_1: float
    slope_2: float


def affine_offset(model: LevelSetModel | None) -> AffineOffset | None:
    """The coefficients of g, if cells can be merged by their offset, and otherwise None."""
    if model is None or not model.boundary.is_affine or model.noise:
        return None
    x1, x2 = np.array([-1.0, 0, -1]), np.array([-1.0, -1, 0])
    corner, right, above = model.boundary.g(x1, x2).tolist()
    return AffineOffset(at_corner=corner, slope_1=right - corner, slope_2=above - corner)


def whole_cells(grid: Grid) -> int:
    """The number of cells along an axis that are not cut off by the wall."""
    return grid.count - 1 if grid.last_side < grid.s else grid.count


def index_rectangles(grid: Grid, i: Floats, i_end: Floats, j: Floats, j_end: Floats) -> Floats:
    """Rows left, right, bottom and top of the rectangles between these indices of cell edges."""
    sides = np.array([i, i_end, j, j_end])
    sides *= grid.s
    sides -= 1
    return np.minimum(sides, 1, out=sides)


def cells_at(grid: Grid, i: Floats, j: Floats, weight: Floats) -> WeightedCells:
    """The cells with the indices (i, j). An index that is not whole gives a shifted cell."""
    return WeightedCells(Rectangles(*index_rectangles(grid, i, i + 1.0, j, j + 1.0)), weight)


@lru_cache(maxsize=256)  # Room for the coarse grids of a search, about 140, and its finer ones.
def all_cells_merged(g: AffineOffset, grid: Grid) -> WeightedCells:
    """Every cell of the grid, merged by offset. The result is the same for every α and γ."""
    i, j = np.divmod(np.arange(grid.count**2, dtype=float), grid.count)
    return merge_by_offset(g, grid, i, j, weight=np.ones(len(i)))


def merge_by_offset(
    g: AffineOffset, grid: Grid, i: Floats, j: Floats, weight: Floats
) -> WeightedCells:
    """Merge those of the cells (i, j) that are whole and of like offset. Cut-off ones are kept."""
    cut_off = np.maximum(i, j) >= whole_cells(grid)
    whole = ~cut_off
    central_g_over_s = g.at_corner / grid.s + g.slope_1 * (i + 0.5) + g.slope_2 * (j + 0.5)
    offset = central_g_over_s / (abs(g.slope_1) + abs(g.slope_2))
    bins = np.round(np.arcsinh(offset[whole]) / _BIN_WIDTH).astype(np.int64)
    bins -= bins.min(initial=0)

    bin_weight = np.bincount(bins, weights=weight[whole])
    occupied = bin_weight > 0
    bin_weight = bin_weight[occupied]
    mean_i = np.bincount(bins, weights=(weight * i)[whole])[occupied] / bin_weight
    mean_j = np.bincount(bins, weights=(weight * j)[whole])[occupied] / bin_weight
    return cells_at(
        grid,
        i=np.concatenate([mean_i, i[cut_off]]),
        j=np.concatenate([mean_j, j[cut_off]]),
        weight=np.concatenate([bin_weight, weight[cut_off]]),
    )
