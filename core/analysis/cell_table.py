"""A short weighted list of cells that stands for a whole grid, however fine.

Blocks of cells are halved until they are single cells, or are small beside their distance from
the boundary. A cell's expected cost is smooth across such a block, so a two-point Gauss rule for
sums stands for all its cells. Blocks that n points will get right almost surely are left out.
"""

from dataclasses import dataclass

import numpy as np

from .._arrays import Bools, Floats
from .._grid import Grid
from ..distributions.margin import MarginDistribution
from ..distributions.noise import least_damping, smooth_side
from ..distributions.rectangles import Rectangles

EVERY_CELL = 40
"""Grids with at most this many cells along an axis are listed in full."""

_SURE = 21.0
"""A block is left out if its cells are wrong with a chance below e^(−21), about 1e-9."""

_BLOCKS = 16_000
"""The most blocks kept at one size. Beyond it, evenly spaced ones stand for their like."""

_DRAFT_BLOCKS, _DRAFT_CARE = 2000, 1 / 3
"""Fewer blocks and looser tiles, for tables that only have to tell which of two s is better."""

_LONG = 500
"""Cells along an axis from which a line crosses enough blocks for a few to stand for all."""


@dataclass(frozen=True, eq=False)
class CellTable:
    """Cells of the (x₁, x₂) plane: how many each stands for, and its P_X, a₊ and a₋."""

    weight: Floats
    mass: Floats
    positive: Floats
    negative: Floats
    is_draft: bool

    @property
    def approximation(self) -> float:
        return float(np.sum(self.weight * np.minimum(self.positive, self.negative)))


def plane_cells(grid: Grid) -> Rectangles:
    """Every cell of the plane; cell (i, j) has the place i·count + j."""
    edges = grid.edges()
    i, j = np.divmod(np.arange(grid.count**2), grid.count)
    return Rectangles(edges[i], edges[i + 1], edges[j], edges[j + 1])


def cell_tables(
    P: MarginDistribution, grids: list[Grid], n: float, draft: bool = False
) -> list[CellTable]:
    """A table for each grid, right for columns that get a share of at least n points."""
    blocks = _DRAFT_BLOCKS if draft else _BLOCKS
    loose = draft and not _depends_on_offset_alone(P)
    chosen = [
        (plane_cells(grid), np.ones(grid.count**2), False)
        if grid.count <= EVERY_CELL
        else _representatives(P, grid, n, blocks)
        for grid in grids
    ]
    cells, weights, thinned = zip(*chosen, strict=True)
    integrals = P.integrals(Rectangles(*np.concatenate(cells, axis=1)), _DRAFT_CARE if loose else 1)
    parts = np.split(integrals, np.cumsum([len(weight) for weight in weights])[:-1], axis=1)
    return [
        CellTable(weight, mass, positive, negative, loose or (draft and rough))
        for weight, (mass, positive, negative), rough in zip(weights, parts, thinned, strict=True)
    ]


def _depends_on_offset_alone(P: MarginDistribution) -> bool:
    """Whether a cell's cost is set by its offset from the boundary. Tiles are then exact."""
    return P.boundary.tile >= 2 and not P.noise


def _representatives(
    P: MarginDistribution, grid: Grid, n: float, most: int
) -> tuple[Rectangles, Floats, bool]:
    # A block is a column of: first i, number of i, first j, number of j, weight.
    whole = grid.count - (grid.last_side < grid.s)
    stride = 2 ** max(0, int(np.log2(whole / 24)))
    starts = np.union1d(np.arange(0, whole, stride), np.arange(whole, grid.count)).astype(float)
    sizes = np.diff(starts, append=grid.count)
    i, j = np.divmod(np.arange(len(starts) ** 2), len(starts))
    blocks = np.stack([starts[i], sizes[i], starts[j], sizes[j], np.ones(len(i))])
    steepness = max(3.0, 1.5 * (P.alpha + 2 * P.gamma - 1), 3 * abs(P.alpha - 1))
    beside, resolution = most, most / 400
    by_offset = _depends_on_offset_alone(P)  # Fewer blocks will do.
    if by_offset and (grid.count > _LONG or most < _BLOCKS):
        most, beside = most // 8, max(most // 32, 100)
    finished: list[Floats] = []
    while blocks.shape[1]:
        area = _rectangles(grid, *blocks[:4])
        low, high = P.boundary.g_range(area)
        nearest, farthest = np.maximum(np.maximum(low, -high), 0), np.maximum(high, -low)
        matters = ~_surely_right(P, grid, n, area, nearest, farthest)
        smooth = steepness * (high - low) <= nearest
        kinked = (nearest < P.width) & (P.width < farthest)
        smooth &= ~kinked | (P.gamma * (high - low) <= 0.1 * P.width)
        if P.noise:
            smooth &= np.maximum(area.width, area.height) <= smooth_side(P.noise, area)
        smooth |= (blocks[1] <= 2) & (blocks[3] <= 2)
        shape = np.where(blocks[[0, 2]] < whole, blocks[[1, 3]], 0)  # Cut-off cells are apart.
        # The first blocks are too large for one to stand for another.
        least = 0 if finished else blocks.shape[1]
        offset = (low + high) / 2 / np.max(high - low) * resolution
        if matters.any():
            least = max(least, int(np.ptp(offset[matters])))
        done, *rough = (
            _thinned(blocks[:, kind], shape[:, kind], offset[kind], max(limit, least))
            for kind, limit in (
                (matters & smooth & (nearest > 0), beside),
                (matters & ~smooth & (nearest > 0), beside),
                (~smooth & (nearest == 0), most),
            )
        )
        finished += [done, blocks[:, smooth & (nearest == 0)]]
        blocks = _halved(_halved(np.concatenate(rough, axis=1), 0), 2)
    blocks = np.concatenate(finished, axis=1)
    i, _, j, _, weight = _gauss_nodes(_gauss_nodes(blocks, 0), 2)
    if by_offset:
        i, j, weight = _merged(P, grid, whole, i, j, weight)
    return _rectangles(grid, i, np.ones(1), j, np.ones(1)), weight, bool((blocks[4] > 1).any())


def _merged(
    P: MarginDistribution, grid: Grid, whole: int, i: Floats, j: Floats, weight: Floats
) -> Floats:
    """Where g is affine, whole cells with offsets within 1% become one cell at their mean place."""
    g, cut_off = P.boundary.g, np.maximum(i, j) >= whole
    low, high = P.boundary.g_range(_rectangles(grid, *np.array([[0.0], [1], [0], [1]])))
    offset = g(grid.edge(i) + grid.s / 2, grid.edge(j) + grid.s / 2)[~cut_off]
    bins = np.round(100 * np.arcsinh(offset / (high - low))).astype(np.int64)
    bins -= bins.min(initial=0)
    sums = np.array([np.bincount(bins, (weight * value)[~cut_off]) for value in (i, j, 1)], float)
    sums = sums[:, sums[2] > 0]
    sums[:2] = sums[:2] / sums[2]
    return np.concatenate([sums, [i[cut_off], j[cut_off], weight[cut_off]]], axis=1)


def _rectangles(grid: Grid, i: Floats, across: Floats, j: Floats, up: Floats) -> Rectangles:
    return Rectangles(grid.edge(i), grid.edge(i + across), grid.edge(j), grid.edge(j + up))


def _surely_right(
    P: MarginDistribution, grid: Grid, n: float, area: Rectangles, near: Floats, far: Floats
) -> Bools:
    """Chernoff's bound: a vote goes wrong with a chance below exp(−n·mass·(1 − √(1 − lean²)))."""
    lean = P.contrast * np.minimum(near / P.width, 1) ** P.gamma * least_damping(P.noise, area)
    density = (near if P.alpha >= 1 else far) ** (P.alpha - 1) / P._totals[0]
    mass = density * np.minimum(area.width, grid.s) * np.minimum(area.height, grid.s)
    return (near > 0) & (n * mass * (1 - np.sqrt(1 - lean * lean)) > _SURE)


def _thinned(blocks: Floats, shape: Floats, offset: Floats, most: int) -> Floats:
    """About ``most`` blocks: one stands for a run of like blocks that are next in offset.

    Offsets are in steps that are small beside a block. A run that spans a jump is kept whole.
    """
    run = -(-blocks.shape[1] // most) | 1  # Odd, so that a run has a middle.
    if run == 1:
        return blocks
    kind = np.vstack([blocks[4], shape])
    order = np.lexsort((offset, *kind))
    blocks, end = blocks[:, order], len(order) // run * run
    runs = blocks[:, :end].reshape(5, -1, run)
    alike = (kind[:, order[:end:run]] == kind[:, order[run - 1 :: run]]).all(axis=0)
    alike &= offset[order[run - 1 :: run]] - offset[order[:end:run]] <= 3
    kept = runs[:, alike, run // 2]
    kept[4] *= run
    rest = runs[:, ~alike].reshape(5, -1), blocks[:, end:]
    return np.concatenate([kept, *rest], axis=1)


def _halved(blocks: Floats, axis: int) -> Floats:
    first, second = blocks.copy(), blocks[:, blocks[axis + 1] > 1]
    first[axis + 1] = np.ceil(blocks[axis + 1] / 2)
    second[axis] += np.ceil(second[axis + 1] / 2)
    second[axis + 1] = np.floor(second[axis + 1] / 2)
    return np.concatenate([first, second], axis=1)


def _gauss_nodes(blocks: Floats, axis: int) -> Floats:
    """Two cells for each run of m, at places that sum any cubic exactly. For m ≤ 2, the cells."""
    m = blocks[axis + 1]
    reach = np.sqrt((m * m - 1) / 12)
    first = blocks.copy()
    first[axis] += (m - 1) / 2 - reach
    first[4] *= np.maximum(m / 2, 1)
    second = first[:, m > 1]
    second[axis] += 2 * reach[m > 1]
    return np.concatenate([first, second], axis=1)
