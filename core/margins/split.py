"""The cells near the boundary, N_r, and far from it, F_r: (6) and (7) of [BS].

A cell is near if Δ ≤ 3r at all of its points, and far if Δ ≥ r at all of them. Δ is a distance in
the sup norm, so both tests come down to asking whether the boundary meets a rectangle.

A cell is far if the boundary misses the cell grown by r. Nearness is decided by recursive
subdivision, down to tiles of side 3r/10⁴, or a quarter of the distribution's resolution if that is
larger. The corners of those tiles then decide.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .. import _checks
from .._arrays import Bools, Floats, Ints
from .._grid import Grid, plane_cells
from ..distributions.planar import PlanarDistribution, check_planar
from ..integrals.rectangles import Rectangles

_TIE_ATOL = 1e-10
"""Δ = r and Δ = 3r belong to the sets. This margin keeps rounding from deciding such a tie."""

_SMALLEST_RELATIVE_TILE = 1e-4
"""Subdivision stops at this share of the distance that is tested. It would otherwise never end
along a ridge where Δ equals that distance."""

_CELLS_PER_BATCH = 2**16
"""This bounds the size of the temporary arrays."""

_TESTS_PER_CALL = 4096
"""Up to about this many tests, a vectorised call costs little more than one test. So a search over
few cells tries several radii at once. The value is empirical, and affects only the speed."""


@dataclass(frozen=True, eq=False)
class NearFarSplit:
    """The result of `near_far_split`.

    The two sets overlap, and below r = s/2 a cell may be in neither. Further coordinates do not
    change Δ, so only the cells of the (x₁, x₂) plane are listed.

    Attributes
    ----------
    s, r : the side of a cell, and the radius of the split.
    edges : the cells' edges along either axis.
    near : whether Δ ≤ 3r all over cell (i, j). The index i runs along x₁.
    far : whether Δ ≥ r all over cell (i, j).
    """

    s: float
    r: float
    edges: Floats
    near: Bools
    far: Bools

    def __repr__(self) -> str:
        both = np.sum(self.near & self.far)
        neither = np.sum(~self.near & ~self.far)
        return (
            f"<NearFarSplit at s={self.s:.4g}, r={self.r:.4g}: cells={self.near.size}, "
            f"near={self.near.sum()}, far={self.far.sum()}, both={both}, neither={neither}>"
        )


def near_far_split(P: PlanarDistribution, s: float, r: float) -> NearFarSplit:
    """Sort the histogram's cells into those near the decision boundary and those far from it.

    Δ counts over the whole of each cell, and not only at its centre or corners.

    Parameters
    ----------
    P : a distribution whose η depends on x₁ and x₂ alone.
    s : the side of a cell.
    r : the radius. A cell is near if Δ ≤ 3r all over it, and far if Δ ≥ r all over it.

    Returns
    -------
    A `NearFarSplit`.

    References
    ----------
    [BS] Blaschzyk and Steinwart, arXiv:1610.09109, equations (6) and (7).
    """
    check_planar(P)
    grid = Grid(s)
    r = _checks.number("r", r, low=0, ends="()")
    first_near, first_not_far = transition_indices(P, grid, np.array([r])).reshape(
        2, grid.count, -1
    )
    return NearFarSplit(
        s=grid.s, r=r, edges=grid.edges(), near=first_near == 0, far=first_not_far > 0
    )


def transition_indices(P: PlanarDistribution, grid: Grid, radii: Floats) -> Ints:
    """For each cell of the plane, where in the rising ``radii`` its membership changes.

    Returns shape (2, cells). Row 0 is the index of the first radius at which the cell is near, and
    row 1 that of the first at which it is not far. Either is ``len(radii)`` if there is none.
    """

    def is_near(cells: Rectangles, distances: Floats) -> Bools:
        return _all_within(P, cells, distances)

    def is_not_far(cells: Rectangles, distances: Floats) -> Bools:
        return P.meets(cells.grown(distances))

    near_distances = 3 * radii + _TIE_ATOL
    far_distances = np.maximum(radii - _TIE_ATOL, radii / 2)  # Positive even for a tiny radius.
    all_cells = plane_cells(grid)
    starts = range(0, grid.count**2, _CELLS_PER_BATCH)
    batches = [all_cells.pick(slice(start, start + _CELLS_PER_BATCH)) for start in starts]
    first_near = [_first_true(is_near, batch, near_distances) for batch in batches]
    first_not_far = [_first_true(is_not_far, batch, far_distances) for batch in batches]
    return np.stack([np.concatenate(first_near), np.concatenate(first_not_far)])


def _first_true(
    test: Callable[[Rectangles, Floats], Bools], cells: Rectangles, distances: Floats
) -> Ints:
    """For each cell, the index of the first of the rising distances at which ``test`` holds.

    The test must then hold at all greater distances. The method is bisection, with several evenly
    spaced probes in each bracket if few cells remain. The answer always lies in [low, high].
    """
    low = np.zeros(len(cells.left), np.int64)
    high = np.full(len(cells.left), len(distances))
    while (active := np.flatnonzero(low < high)).size:
        start = low[active]
        stop = high[active]
        widths = stop - start
        probe_count = int(np.clip(_TESTS_PER_CALL // len(active), 1, widths.max()))
        # A row for each probe, and a column for each active cell.
        probes = start + widths * np.arange(1, probe_count + 1)[:, None] // (probe_count + 1)
        holds = test(cells.pick(np.tile(active, probe_count)), distances[probes.ravel()])
        holds = holds.reshape(probe_count, -1)
        high[active] = np.where(holds, probes, stop).min(axis=0)
        after_last_failure = np.where(holds, start, probes + 1).max(axis=0)
        low[active] = np.minimum(after_last_failure, high[active])
    return low


def _all_within(P: PlanarDistribution, cells: Rectangles, distances: Floats) -> Bools:
    """Whether Δ is at most its own distance all over each cell.

    A tile passes if one point of the boundary is within that distance of all of it. Its cell fails
    if a corner of the tile is further from the boundary. Any other tile is quartered.
    """
    within = np.ones(len(cells.left), dtype=bool)
    tiles = cells
    cell_of_tile = np.arange(len(within))
    while len(cell_of_tile):
        distance = distances[cell_of_tile]
        side = np.maximum(tiles.width, tiles.height)
        # Swapping opposite sides and then growing gives the points that are close to all of a
        # tile. There are none if the tile is longer than twice the distance.
        swapped = Rectangles(left=tiles.right, right=tiles.left, bottom=tiles.top, top=tiles.bottom)
        passes = (side <= 2 * distance) & P.meets(swapped.grown(distance))

        undecided = np.flatnonzero(~passes)
        tiles = tiles.pick(undecided)
        cell_of_tile, distance, side = cell_of_tile[undecided], distance[undecided], side[undecided]
        corner_is_within = P.meets(Rectangles.at(*tiles.corners()).grown(distance))
        within[cell_of_tile[~corner_is_within.all(axis=0)]] = False

        smallest_side = np.maximum(distance * _SMALLEST_RELATIVE_TILE, P.resolution / 4)
        subdivide = within[cell_of_tile] & (side > smallest_side)
        tiles, parent = tiles.pick(subdivide).cut(side[subdivide] / 2)
        cell_of_tile = cell_of_tile[subdivide][parent]
    return within
