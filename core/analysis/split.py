"""The cells near the boundary, N_r, and far from it, F_r: (6) and (7) of [BS]."""

from dataclasses import dataclass

import numpy as np

from .. import _checks
from .._arrays import Bools, Floats
from .._grid import Grid
from ..distributions import geometry
from ..distributions.boundaries import Boundary
from ..distributions.margin import MarginDistribution, check_distribution
from ..distributions.rectangles import Rectangles
from .cell_table import plane_cells

_TIE = 1e-10
"""Δ = r and Δ = 3r belong to the sets, so rounding must not decide a tie."""

_BATCH = 2**18


@dataclass(frozen=True, eq=False)
class NearFarSplit:
    """``near[i, j]``: Δ ≤ 3r all over cell (i, j). ``far[i, j]``: Δ ≥ r all over it.

    i runs along x₁. The sets overlap, and below r = s/2 a cell may be in neither. Further
    coordinates do not change Δ, so they are left out.
    """

    s: float
    r: float
    edges: Floats
    near: Bools
    far: Bools


def near_far_split(P: MarginDistribution, s: float, r: float) -> NearFarSplit:
    """Sort the cells of side s into N_r and F_r, by Δ over the whole of each cell."""
    check_distribution(P)
    grid, r = Grid(s), _checks.number("r", r, 0, ends="()")
    cells = plane_cells(grid)
    batches = [cells.pick(slice(at, at + _BATCH)) for at in range(0, grid.count**2, _BATCH)]
    near = np.concatenate([_all_within(P.boundary, batch, 3 * r + _TIE) for batch in batches])
    clearance = max(r - _TIE, r / 2)
    far = ~np.concatenate([geometry.meets(P.boundary, one.grown(clearance)) for one in batches])
    shape = grid.count, grid.count
    return NearFarSplit(grid.s, r, grid.edges(), near.reshape(shape), far.reshape(shape))


def _all_within(boundary: Boundary, cells: Rectangles, reach: float) -> Bools:
    """Whether Δ ≤ reach all over each cell. Tiles are quartered until each is settled."""
    within = np.ones(len(cells.left), dtype=bool)
    tiles, owner = cells, np.arange(len(within))
    while len(owner):
        corners_within = geometry.meets(boundary, Rectangles.at(*tiles.corners()).grown(reach))
        within[owner[~corners_within.all(axis=0)]] = False
        # The points that are within reach of the whole tile. One on the boundary settles it.
        common = Rectangles(tiles.right, tiles.left, tiles.top, tiles.bottom).grown(reach)
        side = np.maximum(tiles.width, tiles.height)
        settled = (side <= 2 * reach) & geometry.meets(boundary, common)
        # Along a ridge where Δ equals the reach no tile is ever settled, so corners decide.
        again = within[owner] & ~settled & (side > reach * 1e-4)
        tiles, parent = tiles.pick(again).cut(side[again] / 2)
        owner = owner[again][parent]
    return within
