"""A few weighted cells that stand for every cell of a fine grid, in the margin family.

Blocks of cells are halved until they are single cells, or are small beside their distance from
the boundary. A cell's expected cost is smooth across such a block, so a two-point Gauss rule for
sums stands for all its cells. Blocks that n points will get right almost surely are left out.

The constants trade time for accuracy. With these, the sums are within about 0.2% of those over
every cell, across the sliders' ranges.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from ..._arrays import Floats, Ints
from ..._grid import Grid
from ...distributions.margin import MarginDistribution, normaliser
from ...distributions.noise import damping_over
from ...integrals.rectangles import Rectangles

BLOCKS, DRAFT_BLOCKS = 6000, 600
"""The most blocks kept at one size. Beyond it, evenly spaced ones stand for their like.

A draft only has to tell which of two s is better, and near the best s a miss costs little.
"""

_FIRST_BLOCKS = 24
"""The first blocks are 24 to 48 along an axis. Larger ones would nearly all be halved anyway."""

_LONG = 500
"""Cells along an axis from which a straight line crosses enough blocks for a few to do."""

_FEWER_ON_A_LINE, _FEWER_BESIDE_A_LINE, _FEWEST = 2, 8, 100
"""A line's blocks differ in their offset alone, so the limit is divided by these, down to 100."""

_BLOCKS_PER_STEP = 400
"""Offsets are compared in steps of a block's range of g, divided by the limit over this."""

_MERGE = 0.01
"""On a line, cells merge if their offsets agree to this share of the offset or of a cell."""

Weighted = tuple[Rectangles, Floats]
"""Cells, and how many cells of the grid each stands for."""

Tilt = tuple[float, float, float]
"""An affine g: its value at (−1, −1), and its rise along x₁ and along x₂."""


def tilt_of(P: MarginDistribution) -> Tilt | None:
    """g, where it is affine and a cell's cost is set by its offset from the boundary alone."""
    if P.boundary.tile < 2 or P.noise:
        return None
    corner, right, above = P.boundary.g(np.array([-1.0, 0, -1]), np.array([-1.0, -1, 0])).tolist()
    return corner, right - corner, above - corner


@lru_cache(maxsize=256)
def merged_cells(tilt: Tilt, grid: Grid) -> Weighted:
    """Every cell of a grid, merged by offset. Kept, since it is the same for every α and γ."""
    i, j = np.divmod(np.arange(grid.count**2, dtype=float), grid.count)
    return _cells(grid, *_merged(tilt, grid, i, j, np.ones(len(i))))


def representatives(P: MarginDistribution, grid: Grid, n: float, most: int) -> Weighted:
    """Cells that stand for all that matter with n points, from ``most`` blocks at each size."""
    from . import _block_rounds as rounds

    blocks, tilt = _first_blocks(grid), tilt_of(P)
    on, beside = most, most
    if tilt and (grid.count > _LONG or most < BLOCKS):
        on, beside = (max(most // k, _FEWEST) for k in (_FEWER_ON_A_LINE, _FEWER_BESIDE_A_LINE))
    setting = (P.alpha, P.gamma, P.width, P.contrast), n / normaliser(P), grid.s, _whole(grid)
    finished: list[Floats] = []
    while size := blocks.shape[1]:
        sides = _sides(grid, blocks)
        low, high = offsets = np.array(P.boundary.g_range(Rectangles(*sides)), float)
        (groups, kinds), noise = np.empty((2, size), np.int64), damping_over(P.noise, sides)
        rounds.judge(*setting, blocks, sides, offsets, noise, groups, kinds)
        offset = (low + high) * (most / _BLOCKS_PER_STEP / 2 / np.max(high - low))
        matter = np.flatnonzero(groups != rounds.SURELY_RIGHT)
        # The first blocks are too large for one to stand for another.
        least = max(0 if finished else size, int(np.ptp(offset[matter])) if len(matter) else 0)
        order = _sorted(matter, groups, kinds, offset)
        starts = np.searchsorted(groups[order], range(5))
        kept, ends = np.empty((5, len(order))), [0]
        for group, limit in enumerate((beside, size, beside, on)):
            members = order[starts[group] : starts[group + 1]]
            ends += [rounds.thin(blocks, members, kinds, offset, max(limit, least), kept, ends[-1])]
        smooth, rough, _ = np.split(kept, [ends[rounds.ROUGH_BESIDE], ends[-1]], axis=1)
        finished.append(_quartered(smooth, gauss=True))
        blocks = _quartered(rough, gauss=False)
    i, _, j, _, weight = np.concatenate(finished, axis=1)
    return _cells(grid, *(_merged(tilt, grid, i, j, weight) if tilt else (i, j, weight)))


def _sorted(places: Ints, groups: Ints, kinds: Ints, offset: Floats) -> Ints:
    """The places by group, kind and offset. Sorting one key is ten times as fast as `lexsort`."""
    if not len(places):
        return places
    bits, offset = len(groups).bit_length(), offset[places]
    steps = (offset - offset.min()) * ((2 ** (41 - bits) - 1) / max(np.ptp(offset), 1))
    keys = groups[places] << 61 | (kinds[places] >> 44 & 2**20 - 1) << 41
    return np.sort(keys | steps.astype(np.int64) << bits | places) & 2**bits - 1


def _quartered(blocks: Floats, gauss: bool) -> Floats:
    from ._block_rounds import quarter

    parts = np.empty((5, 4 * blocks.shape[1]))
    return np.ascontiguousarray(parts[:, : quarter(blocks, gauss, parts)])


def _whole(grid: Grid) -> int:
    """The number of cells along an axis that are not cut off."""
    return grid.count - (grid.last_side < grid.s)


def _first_blocks(grid: Grid) -> Floats:
    """The blocks that cover the square, as `_block_rounds` takes them. Cut-off cells are apart."""
    whole = _whole(grid)
    stride = 2 ** max(0, int(np.log2(whole / _FIRST_BLOCKS)))
    starts = np.union1d(np.arange(0, whole, stride), np.arange(whole, grid.count)).astype(float)
    sizes = np.diff(starts, append=grid.count)
    i, j = np.divmod(np.arange(len(starts) ** 2), len(starts))
    return np.stack([starts[i], sizes[i], starts[j], sizes[j], np.ones(len(i))])


def _merged(tilt: Tilt, grid: Grid, i: Floats, j: Floats, weight: Floats) -> Floats:
    """Whole cells of like offset become one cell at their mean place: rows i, j and weight."""
    corner, across, up = tilt
    cut_off = np.maximum(i, j) >= _whole(grid)
    offset = (corner / grid.s + across * (i + 0.5) + up * (j + 0.5)) / (abs(across) + abs(up))
    bins = np.round(np.arcsinh(offset[~cut_off]) / _MERGE).astype(np.int64)
    bins -= bins.min(initial=0)
    sums = np.array([np.bincount(bins, (weight * value)[~cut_off]) for value in (i, j, 1)], float)
    sums = sums[:, sums[2] > 0]
    sums[:2] = sums[:2] / sums[2]
    return np.concatenate([sums, [i[cut_off], j[cut_off], weight[cut_off]]], axis=1)


def _cells(grid: Grid, i: Floats, j: Floats, weight: Floats) -> Weighted:
    return Rectangles(*_sides(grid, (i, 1.0, j, 1.0))), weight


def _sides(grid: Grid, blocks: Any) -> Floats:
    """Rows left, right, bottom and top."""
    i, across, j, up = blocks[:4]
    sides = np.array([i, i + across, j, j + up])
    sides *= grid.s
    sides -= 1
    return np.minimum(sides, 1, out=sides)
