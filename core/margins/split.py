"""The cells near the boundary, N_r, and far from it, F_r: (6) and (7) of [BS]."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .. import _checks
from .._arrays import Bools, Floats, Ints
from .._grid import Grid
from ..distributions.planar import PlanarDistribution, check_planar
from ..integrals.rectangles import Rectangles
from ..rules.histogram.cell_table import plane_cells

_TIE = 1e-10
"""Δ = r and Δ = 3r belong to the sets, so rounding must not decide a tie."""

_BATCH = 2**16

_AT_ONCE = 4096
"""Up to so many pairs of a cell and a radius cost little more than one, so they share a pass."""


@dataclass(frozen=True, eq=False)
class NearFarSplit:
    """``near[i, j]``: Δ ≤ 3r all over cell (i, j). ``far[i, j]``: Δ ≥ r all over it.

    The cells have side ``s`` and lie between the ``edges``, and i runs along x₁. The sets overlap,
    and below r = s/2 a cell may be in neither. Further coordinates do not change Δ, so they are
    left out.
    """

    s: float
    r: float
    edges: Floats
    near: Bools
    far: Bools


def near_far_split(P: PlanarDistribution, s: float, r: float) -> NearFarSplit:
    """Sort the cells of side ``s`` into N_r and F_r for the radius ``r``, by Δ under ``P``.

    Δ counts over the whole of each cell, and not at its centre or corners.
    """
    check_planar(P)
    grid, r = Grid(s), _checks.number("r", r, 0, ends="()")
    near_from, far_until = turning_radii(P, grid, np.array([r])).reshape(2, grid.count, -1)
    return NearFarSplit(grid.s, r, grid.edges(), near_from == 0, far_until == 1)


def turning_radii(P: PlanarDistribution, grid: Grid, radii: Floats) -> Ints:
    """For each cell, the first of the rising radii at which it is near, and is no longer far.

    The two rows hold places in ``radii``, or its length for never.
    """
    cells = plane_cells(grid)
    reach, clearance = 3 * radii + _TIE, np.maximum(radii - _TIE, radii / 2)
    batches = [cells.pick(slice(at, at + _BATCH)) for at in range(0, grid.count**2, _BATCH)]
    near = [_first(lambda some, by: _all_within(P, some, by), one, reach) for one in batches]
    far = [_first(lambda some, by: P.meets(some.grown(by)), one, clearance) for one in batches]
    return np.stack([np.concatenate(near), np.concatenate(far)])


def _first(holds: Callable[[Rectangles, Floats], Bools], cells: Rectangles, levels: Floats) -> Ints:
    """For each cell, the first of the rising levels from which on a test holds."""
    low, high = np.zeros(len(cells.left), np.int64), np.full(len(cells.left), len(levels))
    while (open_ := np.flatnonzero(low < high)).size:
        start, span = low[open_], high[open_] - low[open_]
        count = int(np.clip(_AT_ONCE // len(open_), 1, span.max()))
        tried = start + span * np.arange(1, count + 1)[:, None] // (count + 1)
        found = holds(cells.pick(np.tile(open_, count)), levels[tried.ravel()]).reshape(count, -1)
        high[open_] = np.where(found, tried, start + span).min(axis=0)
        low[open_] = np.minimum(np.where(found, start, tried + 1).max(axis=0), high[open_])
    return low


def _all_within(P: PlanarDistribution, cells: Rectangles, reaches: Floats) -> Bools:
    """Whether Δ ≤ reach all over each cell. Tiles are quartered until each is settled."""
    within = np.ones(len(cells.left), dtype=bool)
    tiles, owner = cells, np.arange(len(within))
    while len(owner):
        reach, side = reaches[owner], np.maximum(tiles.width, tiles.height)
        # The points that are within reach of the whole tile. One on the boundary settles it.
        common = Rectangles(tiles.right, tiles.left, tiles.top, tiles.bottom).grown(reach)
        open_ = np.flatnonzero((side > 2 * reach) | ~P.meets(common))
        tiles, owner, reach, side = tiles.pick(open_), owner[open_], reach[open_], side[open_]
        corners_within = P.meets(Rectangles.at(*tiles.corners()).grown(reach))
        within[owner[~corners_within.all(axis=0)]] = False
        # Along a ridge where Δ equals the reach no tile is ever settled, so corners decide.
        again = within[owner] & (side > np.maximum(reach * 1e-4, P.resolution / 4))
        tiles, parent = tiles.pick(again).cut(side[again] / 2)
        owner = owner[again][parent]
    return within
