"""The cells of a grid with their masses and costs, as a table that stays short however fine."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ..._arrays import Floats
from ..._errors import InputError
from ..._grid import Grid
from ...distributions.margin import MarginDistribution
from ...distributions.planar import PlanarDistribution
from ...integrals.rectangles import Rectangles
from ...theory.majority import error_is_negligible
from . import cell_blocks
from .cell_blocks import Weighted

HUNDREDTHS = tuple(Grid(step / 100) for step in range(100, 1, -1))
"""The grids with s = 1, 0.99, …, 0.02. Their cells are unions of those of s = 0.01."""

EVERY_CELL = 40
"""Grids with at most this many cells along an axis are listed in full: blocks would cost more."""

_EVERY_CELL_ON_A_LINE = 128
"""The same on a straight line with no noise region, where cells of like offset are merged."""

_MOST_LISTED = 512
"""Outside the margin family each cell must be looked at. This many along an axis take 0.1 s."""

_LATTICE_EXCESS = 2
"""Integrating a cell on a curved boundary costs far more than adding cells up. So one lattice
serves several grids, even if it has this many times the cells that they have together."""

_DRAFT_CARE = 1 / 12
"""Looser tiles, for tables that only tell which of two s is better. They err by a few percent."""

_MARGIN_OF_SAFETY = 2
"""A cell is taken to hold this many times fewer points than its corners suggest."""

_ON_THE_LATTICE = frozenset(HUNDREDTHS)


@dataclass(frozen=True, eq=False)
class CellTable:
    """Cells of the (x₁, x₂) plane: how many each stands for, and its P_X, a₊ and a₋."""

    weight: Floats
    mass: Floats
    positive: Floats
    negative: Floats
    is_draft: bool

    @cached_property
    def approximation(self) -> float:
        return float(self.weight @ np.minimum(self.positive, self.negative))


def plane_cells(grid: Grid) -> Rectangles:
    """Every cell of the plane; cell (i, j) has the place i·count + j."""
    return Rectangles.grid(grid.edges(), grid.edges())


def finest_side(P: PlanarDistribution) -> float:
    """The smallest s that has a table."""
    return 0.0 if isinstance(P, MarginDistribution) else 2 / _MOST_LISTED


def cell_tables(
    P: PlanarDistribution, grids: list[Grid], n: float, draft: bool = False
) -> list[CellTable]:
    """A table for each grid, right for columns that get a share of at least n points."""
    if (s := min(grid.s for grid in grids)) < finest_side(P):
        raise InputError(
            f"Outside the margin family every cell is listed, and s = {s:g} gives too many. "
            f"Use an s of at least {finest_side(P):g}."
        )
    tilt = cell_blocks.tilt_of(P) if isinstance(P, MarginDistribution) else None
    found = {} if tilt else _from_lattice(P, [grid for grid in grids if grid in _ON_THE_LATTICE])
    if rest := [grid for grid in grids if grid not in found]:
        cells, weights = zip(*(_cells(P, tilt, grid, n, draft) for grid in rest), strict=True)
        loose = draft and not tilt  # On a line, tiles are exact.
        boxes = Rectangles(*(np.concatenate(sides) for sides in zip(*cells, strict=True)))
        integrals, end = P.integrals(boxes, _DRAFT_CARE if loose else 1), 0
        for grid, weight in zip(rest, weights, strict=True):
            start, end = end, end + len(weight)
            rough = loose or (draft and grid.count > _EVERY_CELL_ON_A_LINE)
            mass, positive, negative = integrals[:, start:end]
            found[grid] = CellTable(weight, mass, positive, negative, rough)
    return [found[grid] for grid in grids]


def _cells(
    P: PlanarDistribution, tilt: cell_blocks.Tilt | None, grid: Grid, n: float, draft: bool
) -> Weighted:
    if tilt and grid.count <= _EVERY_CELL_ON_A_LINE:
        return cell_blocks.merged_cells(tilt, grid)
    if grid.count <= EVERY_CELL:
        return _every_cell(grid)
    if isinstance(P, MarginDistribution):
        most = cell_blocks.DRAFT_BLOCKS if draft else cell_blocks.BLOCKS
        return cell_blocks.representatives(P, grid, n, most)
    return _doubtful_cells(P, grid, n)


@lru_cache(maxsize=128)
def _every_cell(grid: Grid) -> Weighted:
    return plane_cells(grid), np.ones(grid.count**2)


def _doubtful_cells(P: PlanarDistribution, grid: Grid, n: float) -> Weighted:
    """Every cell but those that lie in one class and, by their corners, are surely right."""
    cells, corners = plane_cells(grid), np.meshgrid(grid.edges(), grid.edges(), indexing="ij")

    def least(values: Floats) -> Floats:
        values = np.minimum(values[1:], values[:-1])
        return np.minimum(values[:, 1:], values[:, :-1]).ravel()

    signal = P.signal(*corners)
    lean = np.maximum(np.maximum(least(signal), least(-signal)), 0)
    mass = least(P.density(*corners)) * cells.width * cells.height / _MARGIN_OF_SAFETY
    doubtful = ~error_is_negligible(n * mass, lean)
    i, j = (grid.locate(x[~np.isnan(x)]) for x in P.outline())  # It may pass between the corners.
    doubtful[i * grid.count + j] = True
    return cells.pick(doubtful), np.ones(np.count_nonzero(doubtful))


def _from_lattice(P: PlanarDistribution, grids: list[Grid]) -> dict[Grid, CellTable]:
    """Tables of some of `HUNDREDTHS`, by adding up the cells of the coarsest grid that they share.

    One axis is summed at a time, so that a 0 stays exactly 0. Empty if that would be no quicker.
    """
    if len(grids) < 2:
        return {}
    lattice = Grid(math.gcd(*(round(100 * grid.s) for grid in grids)) / 100)
    size = lattice.count
    if size**2 > _LATTICE_EXCESS * sum(grid.count**2 for grid in grids):
        return {}
    running = np.zeros((3, size + 1, size))
    integrals = P.integrals(plane_cells(lattice), care=1).reshape(3, size, size)
    np.cumsum(integrals, axis=1, out=running[:, 1:])
    tables = {}
    for grid in grids:
        starts = np.arange(0, size, round(grid.s / lattice.s))
        strips = running[:, np.append(starts[1:], size)] - running[:, starts]
        mass, positive, negative = np.add.reduceat(strips, starts, axis=2).reshape(3, -1)
        tables[grid] = CellTable(np.ones(len(mass)), mass, positive, negative, False)
    return tables
