"""The masses and costs of a grid's cells, as a weighted table that stays short however fine.

A sum over the table stands for the sum over every cell of the (x₁, x₂) plane, to about 0.2%. The
rows come from the first of these methods that applies.

1. On an affine boundary with no noise region, a coarse grid's cells are merged by their offset.
2. Elsewhere, grids whose sides are hundredths add up the cells of one common refinement.
3. A coarse grid lists every cell.
4. A fine grid takes the quadrature of `cell_blocks`, if the distribution has a level set.
5. Otherwise it lists every cell whose vote may go wrong.

The thresholds between the methods are empirical, and were set for speed.
"""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ..._arrays import Floats
from ..._errors import InputError
from ..._grid import Grid, plane_cells
from ...distributions.planar import PlanarDistribution
from ...integrals.accuracy import DRAFT_ACCURACY, SUM_ACCURACY
from ...integrals.rectangles import Rectangles
from ...theory.majority import error_is_negligible
from .cell_blocks import representative_cells
from .weighted_cells import AffineOffset, WeightedCells, affine_offset, all_cells_merged

HUNDREDTHS = tuple(Grid(step / 100) for step in range(100, 1, -1))
"""The grids with s = 1, 0.99, …, 0.02. Their cells are unions of those of s = 0.01."""

_HUNDREDTHS_SET = frozenset(HUNDREDTHS)

_MAX_COUNT_LISTED = 40
"""Grids with at most this many cells along an axis are listed in full: blocks would cost more."""

_MAX_COUNT_MERGED = 128
"""The same for an affine boundary with no noise region, where cells of like offset are merged."""

_MAX_COUNT_WITHOUT_LEVEL_SET = 512
"""Without a level set every cell must be examined, and this many along an axis take about 0.1 s."""

_MAX_REFINEMENT_OVERHEAD = 2
"""Integrating a cell on a curved boundary costs far more than adding cells up. So a common
refinement serves several grids even if it has this many times the cells that they have together."""

_DENSITY_SAFETY_FACTOR = 2
"""The density may dip between a cell's corners, so its least value there is divided by this."""


@dataclass(frozen=True, eq=False)
class CellTable:
    """Weighted cells of the (x₁, x₂) plane. Each array has one entry for each."""

    weight: Floats  # The number of the grid's cells that it stands for.
    mass: Floats  # Its probability P_X.
    positive: Floats  # a₊, the excess risk on it of saying −1.
    negative: Floats  # a₋, the excess risk on it of saying +1.
    is_draft: bool  # Whether it is only good for ranking sides. A draft errs by a few percent.

    @cached_property
    def approximation(self) -> float:
        """The approximation error, Σ min(a₊, a₋) over the grid."""
        return float(self.weight @ np.minimum(self.positive, self.negative))


def finest_side(P: PlanarDistribution) -> float:
    """The smallest s that has a table under P, or 0 if every s has one."""
    return 2 / _MAX_COUNT_WITHOUT_LEVEL_SET if P.level_set is None else 0.0


def cell_tables(
    P: PlanarDistribution, grids: list[Grid], n: float, *, draft: bool = False
) -> list[CellTable]:
    """A table for each of the ``grids``, valid where a cell of mass p expects n·p points or more.

    A table leaves out cells whose votes are then almost surely right. With ``draft`` it may be
    rougher and quicker, and its ``is_draft`` tells whether it is.
    """
    smallest = min(grid.s for grid in grids)
    if smallest < finest_side(P):
        raise InputError(
            f"Outside the margin family every cell is listed, and s = {smallest:g} gives too many. "
            f"Use an s of at least {finest_side(P):g}."
        )
    affine = affine_offset(P.level_set)
    tables: dict[Grid, CellTable] = {}
    if not affine:
        tables |= _from_common_refinement(P, [grid for grid in grids if grid in _HUNDREDTHS_SET])
    if remaining := [grid for grid in grids if grid not in tables]:
        tables |= _from_own_cells(P, affine, remaining, n, draft=draft)
    return [tables[grid] for grid in grids]


def _from_own_cells(
    P: PlanarDistribution, affine: AffineOffset | None, grids: list[Grid], n: float, *, draft: bool
) -> dict[Grid, CellTable]:
    """Tables from each grid's own weighted cells, which are all integrated in one call."""
    chosen = [_choose_cells(P, affine, grid, n, draft=draft) for grid in grids]
    sides = zip(*(one.cells for one in chosen), strict=True)
    all_cells = Rectangles(*(np.concatenate(side) for side in sides))
    rough_integrals = draft and not affine  # With an affine g they are exact at no extra cost.
    integrals = P.integrals(all_cells, DRAFT_ACCURACY if rough_integrals else SUM_ACCURACY)

    tables = {}
    start = 0
    for grid, (_, weight) in zip(grids, chosen, strict=True):
        mass, positive, negative = integrals[:, start : start + len(weight)]
        start += len(weight)
        is_draft = rough_integrals or (draft and grid.count > _MAX_COUNT_MERGED)
        tables[grid] = CellTable(weight, mass, positive, negative, is_draft=is_draft)
    return tables


def _choose_cells(
    P: PlanarDistribution, affine: AffineOffset | None, grid: Grid, n: float, *, draft: bool
) -> WeightedCells:
    if affine and grid.count <= _MAX_COUNT_MERGED:
        return all_cells_merged(affine, grid)
    if grid.count <= _MAX_COUNT_LISTED:
        return _all_cells(grid)
    if P.level_set is not None:
        return representative_cells(P.level_set, grid, n, draft=draft)
    return _cells_that_may_err(P, grid, n)


@lru_cache(maxsize=128)
def _all_cells(grid: Grid) -> WeightedCells:
    return WeightedCells(plane_cells(grid), weight=np.ones(grid.count**2))


def _cells_that_may_err(P: PlanarDistribution, grid: Grid, n: float) -> WeightedCells:
    """Every cell but those that lie in one class and, judged by their corners, vote rightly."""
    cells = plane_cells(grid)
    corners = np.meshgrid(grid.edges(), grid.edges(), indexing="ij")
    signal = P.signal(*corners)
    # The least |2η − 1| at a cell's corners, or 0 if they differ in sign.
    mean_label = np.maximum(np.maximum(_corner_minimum(signal), _corner_minimum(-signal)), 0)
    density = _corner_minimum(P.density(*corners))
    mass = density * cells.width * cells.height / _DENSITY_SAFETY_FACTOR
    may_err = ~error_is_negligible(n * mass, mean_label)
    # The boundary may also pass through a cell without separating its corners.
    i, j = (grid.locate(x[~np.isnan(x)]) for x in P.outline())
    may_err[i * grid.count + j] = True
    return WeightedCells(cells.pick(may_err), weight=np.ones(np.count_nonzero(may_err)))


def _corner_minimum(values: Floats) -> Floats:
    """From values at a grid's vertices, the least at each cell's corners, flattened."""
    values = np.minimum(values[1:], values[:-1])
    return np.minimum(values[:, 1:], values[:, :-1]).ravel()


def _from_common_refinement(P: PlanarDistribution, grids: list[Grid]) -> dict[Grid, CellTable]:
    """Tables of some of `HUNDREDTHS`, as sums of the cells of the coarsest grid that refines all.

    The result is empty if that would be no quicker than integrating each grid.
    """
    if len(grids) < 2:
        return {}
    refinement = Grid(math.gcd(*(round(100 * grid.s) for grid in grids)) / 100)
    count = refinement.count
    if count**2 > _MAX_REFINEMENT_OVERHEAD * sum(grid.count**2 for grid in grids):
        return {}
    integrals = P.integrals(plane_cells(refinement), SUM_ACCURACY).reshape(-1, count, count)
    # Only x₁ is cumulated. A summed-area table would leave rounding error where a cost is 0.
    cumulative = np.zeros((len(integrals), count + 1, count))
    np.cumsum(integrals, axis=1, out=cumulative[:, 1:])
    tables = {}
    for grid in grids:
        starts = np.arange(0, count, round(grid.s / refinement.s))
        strips = cumulative[:, np.append(starts[1:], count)] - cumulative[:, starts]
        sums = np.add.reduceat(strips, starts, axis=2)
        mass, positive, negative = sums.reshape(len(integrals), -1)
        tables[grid] = CellTable(np.ones(len(mass)), mass, positive, negative, is_draft=False)
    return tables
