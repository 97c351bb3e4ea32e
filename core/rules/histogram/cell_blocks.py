"""A quadrature rule for sums over all cells of a fine grid, for a distribution with a level set.

The method is an adaptive quadtree over blocks of cells. At each level:

1. A block whose cells all vote rightly but for a negligible probability is dropped.
2. If too many blocks remain, a stratified sample of them takes their weight.
3. A block that is small beside its distance from the boundary is replaced by the nodes of a
   two-point Gauss rule for sums along each axis, since a cell's expected cost is smooth across it.
4. Any other block is cut into quarters, which form the next level.

There is no error estimate. The constants are empirical, and trade time for accuracy. With them, the
sums are within about 0.2% of those over every cell, across the ranges of the dashboard's sliders.
"""

import numpy as np

from ..._arrays import Floats, Ints
from ..._grid import Grid
from ...integrals.level_set import LevelSetModel
from ...integrals.rectangles import Rectangles
from .weighted_cells import (
    WeightedCells,
    affine_offset,
    cells_at,
    index_rectangles,
    merge_by_offset,
    whole_cells,
)

_FULL_BUDGET, _DRAFT_BUDGET = 6000, 600
"""About this many blocks of one class are kept at one level. A draft only has to tell which of two
sides is better, and near the best side a wrong choice costs little."""

_MIN_INITIAL_BLOCKS = 24
"""The first level has 24 to 48 blocks along an axis. Larger ones would nearly all be subdivided."""

_MIN_CELLS_FOR_AFFINE_SAVING = 500
"""The blocks of an affine boundary differ in their offset alone, so a smaller sample will do, once
the boundary crosses enough of them. That is taken to be so above this many cells along an axis."""

_AFFINE_SAVING_ON, _AFFINE_SAVING_OFF, _MIN_BUDGET = 2, 8, 100
"""The budget is then divided by these, on the boundary and off it, but not below 100."""

_BUDGET_PER_OFFSET_STEP = 400
"""Offsets are compared in steps. The widest range of g on a block is budget/400 steps, so a larger
budget tells offsets apart more finely."""

_CLASS_SHIFT, _HASH_SHIFT, _HASH_BITS = 61, 41, 20
"""The sort key's layout: the class from bit 61 up, the top 20 bits of the similarity hash from bit
41, and below them the offset and then the block's index."""


def representative_cells(
    model: LevelSetModel, grid: Grid, n: float, *, draft: bool
) -> WeightedCells:
    """Weighted cells whose expected costs add up to the whole grid's, with n points or more."""
    from . import _block_kernels as kernels

    budget = _DRAFT_BUDGET if draft else _FULL_BUDGET
    budget_on = budget_off = budget
    affine = affine_offset(model)
    if affine and (draft or grid.count > _MIN_CELLS_FOR_AFFINE_SAVING):
        budget_on = max(budget // _AFFINE_SAVING_ON, _MIN_BUDGET)
        budget_off = max(budget // _AFFINE_SAVING_OFF, _MIN_BUDGET)

    blocks = _initial_blocks(grid)
    nodes: list[Floats] = []
    while count := blocks.shape[1]:
        classes, similarity, (low, high) = _classify(model, grid, n, blocks)
        steps_per_unit_g = budget / _BUDGET_PER_OFFSET_STEP / np.max(high - low)
        offset = (low + high) / 2 * steps_per_unit_g
        # In the order of the classes. Smooth blocks on the boundary are never subsampled.
        budgets = np.array([budget_off, count, budget_off, budget_on])
        if not nodes:  # The first level's blocks are too large for one to stand for another.
            budgets = np.maximum(budgets, count)
        smooth, rough = _subsample(blocks, classes, similarity, offset, budgets)
        nodes.append(_subdivide(smooth, gauss=True))
        blocks = _subdivide(rough, gauss=False)

    table = np.concatenate(nodes, axis=1)
    i, j, weight = table[kernels.FIRST_I], table[kernels.FIRST_J], table[kernels.WEIGHT]
    return merge_by_offset(affine, grid, i, j, weight) if affine else cells_at(grid, i, j, weight)


def _initial_blocks(grid: Grid) -> Floats:
    """Blocks that cover the square, (5, m). Cut-off cells never share a block with whole ones."""
    whole = whole_cells(grid)
    stride = 2 ** max(0, int(np.log2(whole / _MIN_INITIAL_BLOCKS)))
    starts = np.union1d(np.arange(0, whole, stride), np.arange(whole, grid.count)).astype(float)
    counts = np.diff(starts, append=grid.count)
    i, j = np.divmod(np.arange(len(starts) ** 2), len(starts))
    return np.stack([starts[i], counts[i], starts[j], counts[j], np.ones(len(i))])


def _classify(
    model: LevelSetModel, grid: Grid, n: float, blocks: Floats
) -> tuple[Ints, Ints, Floats]:
    """Each block's class and similarity hash, and its least and greatest g as two rows."""
    from ._block_kernels import classify

    i, count_i, j, count_j, _ = blocks
    rectangles = index_rectangles(grid, i, i + count_i, j, j + count_j)
    g_range = np.array(model.boundary.g_range(Rectangles(*rectangles)), dtype=float)
    classes, similarity = np.empty((2, len(i)), dtype=np.int64)
    classify(
        parameters=(model.alpha, model.gamma, model.width, model.contrast),
        intensity=n / model.normaliser,
        s=grid.s,
        whole_cells=whole_cells(grid),
        blocks=blocks,
        rectangles=rectangles,
        g_range=g_range,
        noise=model.noise_factor_summary(rectangles),
        classes=classes,
        similarity=similarity,
    )
    return classes, similarity, g_range


def _subsample(
    blocks: Floats, classes: Ints, similarity: Ints, offset: Floats, budgets: Ints
) -> tuple[Floats, Floats]:
    """The smooth and the rough blocks that stand for all but the negligible ones.

    ``budgets`` has an entry for each class. It is raised to the number of steps that ``offset``
    spans, so that each step can keep a block.
    """
    from ._block_kernels import NEGLIGIBLE, ROUGH_OFF_BOUNDARY, subsample

    relevant = np.flatnonzero(classes != NEGLIGIBLE)
    kept = np.empty((len(blocks), len(relevant)))
    if not len(relevant):
        return kept, kept
    budgets = np.maximum(budgets, int(np.ptp(offset[relevant])))
    ordered = _sort_blocks(relevant, classes, similarity, offset)
    class_starts = np.searchsorted(classes[ordered], range(len(budgets) + 1))
    ends = [0]  # Where each class starts in ``kept``, and where the last one ends.
    for number, budget in enumerate(budgets.tolist()):
        members = ordered[class_starts[number] : class_starts[number + 1]]
        ends.append(subsample(blocks, members, similarity, offset, budget, kept, filled=ends[-1]))
    first_rough = ends[ROUGH_OFF_BOUNDARY]
    return kept[:, :first_rough], kept[:, first_rough : ends[-1]]


def _sort_blocks(indices: Ints, classes: Ints, similarity: Ints, offset: Floats) -> Ints:
    """``indices`` sorted by class, then similarity, then offset.

    The three keys and the index are packed into one integer, since one sort is far quicker than
    `numpy.lexsort`. The offset is quantised to the bits that the others leave.
    """
    index_bits = len(classes).bit_length()
    offset = offset[indices]
    largest_code = 2 ** (_HASH_SHIFT - index_bits) - 1
    codes_per_step = largest_code / max(np.ptp(offset), 1)
    offset_code = ((offset - offset.min()) * codes_per_step).astype(np.int64)
    short_hash = (similarity[indices] >> (64 - _HASH_BITS)) & (2**_HASH_BITS - 1)
    keys = (classes[indices] << _CLASS_SHIFT) | (short_hash << _HASH_SHIFT)
    keys |= (offset_code << index_bits) | indices
    return np.sort(keys) & (2**index_bits - 1)


def _subdivide(blocks: Floats, *, gauss: bool) -> Floats:
    """The blocks' quarters, or with ``gauss`` their Gauss nodes, as blocks of one cell."""
    from ._block_kernels import subdivide

    parts = np.empty((len(blocks), 4 * blocks.shape[1]))
    filled = subdivide(blocks, gauss, parts)
    return np.ascontiguousarray(parts[:, :filled])
