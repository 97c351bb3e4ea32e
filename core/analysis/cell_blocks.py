"""A few weighted cells that stand for every cell of a fine grid, in the margin family.

Blocks of cells are halved until they are single cells, or are small beside their distance from
the boundary. A cell's expected cost is smooth across such a block, so a two-point Gauss rule for
sums stands for all its cells. Blocks that n points will get right almost surely are left out.

The constants trade time for accuracy. With these, the sums are within about 0.2% of those over
every cell, across the sliders' ranges.
"""

from functools import lru_cache

import numpy as np

from .._arrays import Bools, Floats
from .._grid import Grid
from ..distributions.margin import MarginDistribution, normaliser
from ..distributions.noise import damping, least_damping, smooth_side
from ..distributions.rectangles import Rectangles
from .majority import surely_right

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

_JUMP = 3
"""A run of blocks that stand for each other ends at a gap of more steps than this."""

_LIKE_SLOPE, _LIKE_NOISE, _FLOOR = 0.1, 0.15, 0.02
"""Blocks are alike if the logs of g's slope, and of the noise's factor plus 0.02, agree to this."""

_ROOTS = np.sqrt([2, 3, 5, 7])
"""No two sums of whole multiples of these are equal, so one such sum tells four numbers apart."""

_KINK = 0.1
"""Where |g| passes the width, |2η − 1| has a kink. It may change by this share across a block."""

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
    blocks, whole, tilt = _first_blocks(grid), _whole(grid), tilt_of(P)
    on, beside = most, most
    if tilt and (grid.count > _LONG or most < BLOCKS):
        on, beside = (max(most // k, _FEWEST) for k in (_FEWER_ON_A_LINE, _FEWER_BESIDE_A_LINE))
    finished: list[Floats] = []
    while blocks.shape[1]:
        area = _rectangles(grid, *blocks[:4])
        low, high = P.boundary.g_range(area)
        nearest, farthest = np.maximum(np.maximum(low, -high), 0), np.maximum(high, -low)
        matters = ~_surely_right(P, grid, n, area, nearest, farthest)
        smooth = _smooth(P, area, high - low, nearest, farthest)
        smooth |= (blocks[1] <= 2) & (blocks[3] <= 2)  # The Gauss rule then takes every cell.
        kinds = _kinds(P, blocks, whole, area, high - low)
        offset = (low + high) / 2 / np.max(high - low) * most / _BLOCKS_PER_STEP
        # The first blocks are too large for one to stand for another.
        least = 0 if finished else blocks.shape[1]
        if matters.any():
            least = max(least, int(np.ptp(offset[matters])))
        done, *rough = (
            _thinned(blocks[:, kind], kinds[kind], offset[kind], max(limit, least))
            for kind, limit in (
                (matters & smooth & (nearest > 0), beside),
                (matters & ~smooth & (nearest > 0), beside),
                (~smooth & (nearest == 0), on),
            )
        )
        finished += [done, blocks[:, smooth & (nearest == 0)]]
        blocks = _halved(_halved(np.concatenate(rough, axis=1), 0), 2)
    i, _, j, _, weight = _gauss_nodes(_gauss_nodes(np.concatenate(finished, axis=1), 0), 2)
    return _cells(grid, *(_merged(tilt, grid, i, j, weight) if tilt else (i, j, weight)))


def _whole(grid: Grid) -> int:
    """The number of cells along an axis that are not cut off."""
    return grid.count - (grid.last_side < grid.s)


def _first_blocks(grid: Grid) -> Floats:
    """A block is a column of: first i, number of i, first j, number of j, and weight."""
    whole = _whole(grid)
    stride = 2 ** max(0, int(np.log2(whole / _FIRST_BLOCKS)))
    starts = np.union1d(np.arange(0, whole, stride), np.arange(whole, grid.count)).astype(float)
    sizes = np.diff(starts, append=grid.count)
    i, j = np.divmod(np.arange(len(starts) ** 2), len(starts))
    return np.stack([starts[i], sizes[i], starts[j], sizes[j], np.ones(len(i))])


def _smooth(
    P: MarginDistribution, area: Rectangles, spread: Floats, near: Floats, far: Floats
) -> Bools:
    """Whether a cell's cost is close to a cubic across each block, over which g has this spread.

    The vote's exponent goes like |g|^(α + 2γ − 1), and the mass like |g|^(α − 1). A block lies far
    enough away that the first changes by at most two thirds, and the second and |g| by a third.
    """
    steepness = max(3.0, 1.5 * (P.alpha + 2 * P.gamma - 1), 3 * abs(P.alpha - 1))
    kinked = (near < P.width) & (P.width < far) & (P.gamma * spread > _KINK * P.width)
    smooth = (steepness * spread <= near) & ~kinked
    if P.noise:
        smooth &= np.maximum(area.width, area.height) <= smooth_side(P.noise, area)
    return smooth


def _surely_right(
    P: MarginDistribution, grid: Grid, n: float, area: Rectangles, near: Floats, far: Floats
) -> Bools:
    """Whether even the lightest and noisiest cell that a block could hold is surely right."""
    lean = P.contrast * np.minimum(near / P.width, 1) ** P.gamma * least_damping(P.noise, area)
    density = (near if P.alpha >= 1 else far) ** (P.alpha - 1) / normaliser(P)
    mass = density * np.minimum(area.width, grid.s) * np.minimum(area.height, grid.s)
    return (near > 0) & surely_right(n * mass, lean)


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
    return _rectangles(grid, i, np.ones(1), j, np.ones(1)), weight


def _rectangles(grid: Grid, i: Floats, across: Floats, j: Floats, up: Floats) -> Rectangles:
    return Rectangles(grid.edge(i), grid.edge(i + across), grid.edge(j), grid.edge(j + up))


def _kinds(
    P: MarginDistribution, blocks: Floats, whole: int, area: Rectangles, spread: Floats
) -> Floats:
    """A number for each block, equal where size, slope of g and noise are alike."""
    sizes = np.where(blocks[[0, 2]] < whole, blocks[[1, 3]], 0)  # Cut-off cells are apart.
    features = [*sizes, np.round(np.log(spread + 1e-300) / _LIKE_SLOPE)]
    if P.noise:
        features.append(np.round(np.log(damping(P.noise, *area.centre) + _FLOOR) / _LIKE_NOISE))
    return np.sum(_ROOTS[: len(features), None] * features, axis=0)


def _thinned(blocks: Floats, kinds: Floats, offset: Floats, most: int) -> Floats:
    """About ``most`` blocks: one stands for a run of like blocks that are next in offset."""
    run = -(-blocks.shape[1] // most) | 1  # Odd, so that a run has a middle.
    if run == 1:
        return blocks
    order = np.lexsort((offset, kinds))
    place = np.arange(len(order))
    new = (np.diff(kinds[order], prepend=np.nan) != 0) | (np.diff(offset[order], prepend=0) > _JUMP)
    starts = np.flatnonzero((place - np.maximum.accumulate(place * new)) % run == 0)
    # The block at the middle of a run's weight is kept. Of a pair, each is taken in turn.
    weights = np.cumsum(blocks[4, order])
    sums = np.add.reduceat(blocks[4, order], starts)
    middles = np.cumsum(sums) - sums * (0.4 + 0.2 * (np.arange(len(sums)) % 2))
    kept = blocks[:, order[np.searchsorted(weights, middles)]]
    kept[4] = sums
    return kept


def _halved(blocks: Floats, axis: int) -> Floats:
    first, second = blocks.copy(), blocks[:, blocks[axis + 1] > 1]
    first[axis + 1] = np.ceil(blocks[axis + 1] / 2)
    second[axis] += np.ceil(second[axis + 1] / 2)
    second[axis + 1] = np.floor(second[axis + 1] / 2)
    return np.concatenate([first, second], axis=1)


def _gauss_nodes(blocks: Floats, axis: int) -> Floats:
    """Two cells for each run of m, at places that sum any cubic exactly. For m ≤ 2, the cells."""
    m = blocks[axis + 1]
    reach = np.sqrt((m * m - 1) / 12)  # The standard deviation of the places 1, …, m.
    first = blocks.copy()
    first[axis] += (m - 1) / 2 - reach
    first[4] *= np.maximum(m / 2, 1)
    second = first[:, m > 1]
    second[axis] += 2 * reach[m > 1]
    return np.concatenate([first, second], axis=1)
