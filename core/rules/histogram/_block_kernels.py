"""The compiled steps of one level of `cell_blocks`: classify the blocks, subsample, and subdivide.

A block is a rectangle of cells. An array of blocks has a column for each, and the five rows named
below. g is the boundary's signed offset. The tolerances here are empirical; `cell_blocks` gives the
accuracy that they lead to, and docs/methods.md what each trades off.
"""

import math
from typing import Any

from ..._jit import helper, kernel
from ...theory.majority import SMALLEST_RISK

Array = Any

FIRST_I, COUNT_I, FIRST_J, COUNT_J, WEIGHT = range(5)
"""The index of a block's first cell and its number of cells, along x₁ and along x₂, and the number
of blocks that it stands for."""

SMOOTH_OFF_BOUNDARY, SMOOTH_ON_BOUNDARY, ROUGH_OFF_BOUNDARY, ROUGH_ON_BOUNDARY = range(4)
"""A block's class. It is smooth if a cell's expected cost is close to a cubic over it, or if it is
so small that the Gauss rule takes every cell."""

NEGLIGIBLE = 4
"""The class of a block whose cells all vote rightly, but for `SMALLEST_RISK`."""

_NEGLIGIBLE_EXPONENT = -math.log(SMALLEST_RISK)

_GAUSS_NODES = 2
"""Along each axis."""

_MAX_CHANGE_AT_KINK = 0.1
"""|2η − 1| has a kink where |g| passes the width. Across a smooth block that holds the kink, it may
change by this share."""

_SLOPE_BIN, _NOISE_BIN = 0.1, 0.15
"""Blocks are similar if the logs of their range of g, and of their noise factor, fall in the same
bins of these widths."""

_NOISE_FLOOR = 0.02
"""This share of the level's greatest noise factor is first added to each, so that factors near 0
are not spread over many bins."""

_HASH_MULTIPLIER = 6364136223846793005
"""That of Knuth's 64-bit linear congruential generator. It mixes the bins into the high bits."""

_MAX_GAP_IN_RUN = 3
"""A run of similar blocks ends where the next offset is more than this many steps away. The length
of a step is set by `cell_blocks._BUDGET_PER_OFFSET_STEP`."""

_BELOW_MEDIAN, _ABOVE_MEDIAN = 0.4, 0.6
"""Runs are represented by these weighted quantiles in turn. The median itself would always take the
same one of a pair, which is a bias."""

_MIN_BLOCKS_FOR_DIAGONALS = 200
"""From this many smooth blocks at one level, two Gauss nodes stand for each as well as four do."""

_TINY = 1e-300
"""Keeps a logarithm finite."""


@kernel(
    "void(UniTuple(f8, 4), f8, f8, i8, f8[:, ::1], f8[:, ::1], f8[:, ::1], f8[:, ::1],"
    " i8[::1], i8[::1])"
)
def classify(
    parameters: tuple[float, float, float, float],
    intensity: float,
    s: float,
    whole_cells: int,
    blocks: Array,
    rectangles: Array,
    g_range: Array,
    noise: Array,
    classes: Array,
    similarity: Array,
) -> None:
    """Write each block's class, and a hash that is equal for blocks of like size, slope and noise.

    Parameters
    ----------
    parameters : α, γ, the width and the contrast.
    intensity : n over the density's normaliser, so a unit area expects intensity·|g|^(α−1) points.
    s, whole_cells : the side of a cell, and the number along an axis that are not cut off.
    blocks : (5, m).
    rectangles : (4, m), each block's left, right, bottom and top.
    g_range : (2, m), the least and the greatest g on each.
    noise : (3, m), a lower bound on the noise factor, its central value, and the length over which
        it is close to a cubic.
    classes, similarity : (m,), the outputs.
    """
    alpha, gamma, width, contrast = parameters
    # A block is smooth only if its distance from the boundary is this many times its range of g.
    # Chernoff's exponent goes like |g|^(α + 2γ − 1), so its log then changes across the block by at
    # most 2/3. The logs of the density |g|^(α − 1) and of |g| itself change by at most 1/3.
    separation = max(3.0, 1.5 * (alpha + 2 * gamma - 1), 3 * abs(alpha - 1))
    least_noise, central_noise, smooth_length = noise[0], noise[1], noise[2]
    noise_floor = _TINY
    for k in range(len(classes)):
        noise_floor = max(noise_floor, _NOISE_FLOOR * central_noise[k])

    for k in range(len(classes)):
        low, high = g_range[0, k], g_range[1, k]
        nearest = max(low, -high, 0.0)  # The least |g| on the block.
        farthest = max(high, -low)
        spread = high - low
        block_width = rectangles[1, k] - rectangles[0, k]
        block_height = rectangles[3, k] - rectangles[2, k]

        if nearest > 0:  # Chernoff's bound, for the least mass and |2η − 1| of its cells.
            margin_factor = (nearest / width) ** gamma if nearest < width and gamma else 1
            mean_label = contrast * least_noise[k] * margin_factor
            density = 1.0 if alpha == 1 else (nearest if alpha > 1 else farthest) ** (alpha - 1)
            points = intensity * density * min(block_width, s) * min(block_height, s)
            exponent = points * (1 - math.sqrt(max(1 - mean_label * mean_label, 0.0)))
            if exponent > _NEGLIGIBLE_EXPONENT:
                classes[k] = NEGLIGIBLE
                similarity[k] = 0
                continue

        has_kink = nearest < width < farthest and gamma * spread > _MAX_CHANGE_AT_KINK * width
        noise_is_smooth = max(block_width, block_height) <= smooth_length[k]
        is_tiny = max(blocks[COUNT_I, k], blocks[COUNT_J, k]) <= _GAUSS_NODES
        if is_tiny or (separation * spread <= nearest and not has_kink and noise_is_smooth):
            classes[k] = SMOOTH_ON_BOUNDARY if nearest == 0 else SMOOTH_OFF_BOUNDARY
        else:
            classes[k] = ROUGH_ON_BOUNDARY if nearest == 0 else ROUGH_OFF_BOUNDARY

        digest = 0
        for feature in (  # A size of 0 keeps the cut-off cells apart from the whole ones.
            blocks[COUNT_I, k] if blocks[FIRST_I, k] < whole_cells else 0.0,
            blocks[COUNT_J, k] if blocks[FIRST_J, k] < whole_cells else 0.0,
            math.log(spread + _TINY) / _SLOPE_BIN,
            math.log(central_noise[k] + noise_floor) / _NOISE_BIN,
        ):
            digest = (digest + math.floor(feature + 0.5)) * _HASH_MULTIPLIER
        similarity[k] = digest


@kernel("i8(f8[:, ::1], i8[::1], i8[::1], f8[::1], i8, f8[:, ::1], i8)")
def subsample(
    blocks: Array,
    members: Array,
    similarity: Array,
    offset: Array,
    budget: int,
    kept: Array,
    filled: int,
) -> int:
    """Take a stratified sample of about ``budget`` of the blocks whose indices are ``members``.

    ``members`` is sorted by ``similarity`` and then by ``offset``, each block's central g in the
    unit of `_MAX_GAP_IN_RUN`. It is cut into runs of similar blocks with neighbouring offsets. A
    block near the weighted median of each run takes the weight of the whole run, and is appended
    to the ``filled`` columns of ``kept``. Returns the new number of columns filled.
    """
    run_length = ((len(members) + budget - 1) // budget) | 1  # Odd, so that a run has a middle.
    start = 0
    while start < len(members):
        stop = start + 1
        weight = blocks[WEIGHT, members[start]]
        while stop < min(start + run_length, len(members)):
            block, previous = members[stop], members[stop - 1]
            gap = offset[block] - offset[previous]
            if similarity[block] != similarity[previous] or gap > _MAX_GAP_IN_RUN:
                break
            weight += blocks[WEIGHT, block]
            stop += 1

        middle = start
        quantile = _BELOW_MEDIAN if filled & 1 else _ABOVE_MEDIAN
        weight_to_pass = weight * quantile - blocks[WEIGHT, members[middle]]
        while weight_to_pass > 0:
            middle += 1
            weight_to_pass -= blocks[WEIGHT, members[middle]]
        for row in range(WEIGHT):
            kept[row, filled] = blocks[row, members[middle]]
        kept[WEIGHT, filled] = weight
        filled += 1
        start = stop
    return filled


@helper
def _half(first: float, count: float, upper: int, gauss: bool) -> tuple[float, float, float]:
    """The lower or the ``upper`` part of a run of ``count`` cells: first, count, weight factor.

    With ``gauss`` the part is one cell at a node of the two-point Gauss rule for sums. The nodes
    lie one standard deviation from the mean of the indices, and need not be whole numbers.
    """
    if gauss:
        deviation = math.sqrt((count * count - 1) / 12)
        node = first + (count - 1) / 2 + (deviation if upper else -deviation)
        return node, 1.0, max(count / 2, 1.0)
    lower_count = float(math.ceil(count / 2))
    if upper:
        return first + lower_count, count - lower_count, 1.0
    return first, lower_count, 1.0


@kernel("i8(f8[:, :], b1, f8[:, ::1])")
def subdivide(blocks: Array, gauss: bool, parts: Array) -> int:
    """Write up to four parts of each of m blocks into ``parts``, (5, 4m). Return their number.

    Without ``gauss`` the parts are the block's quarters. With it they are single weighted cells at
    the nodes of the product Gauss rule, which sums any cubic over the block exactly. Where large
    blocks are many, each keeps only one diagonal of its four nodes. That misses the term in x₁·x₂,
    so successive blocks take opposite diagonals, whose errors have opposite signs.
    """
    filled = 0
    use_diagonals = gauss and blocks.shape[1] >= _MIN_BLOCKS_FOR_DIAGONALS
    for k in range(blocks.shape[1]):
        count_i, count_j = blocks[COUNT_I, k], blocks[COUNT_J, k]
        one_diagonal = use_diagonals and min(count_i, count_j) > _GAUSS_NODES
        for right in range(2 if count_i > 1 else 1):
            i, part_count_i, factor_i = _half(blocks[FIRST_I, k], count_i, right, gauss)
            for upper in range(2 if count_j > 1 else 1):
                if one_diagonal and (k + right + upper) & 1:
                    continue
                j, part_count_j, factor_j = _half(blocks[FIRST_J, k], count_j, upper, gauss)
                weight = blocks[WEIGHT, k] * factor_i * factor_j
                parts[FIRST_I, filled] = i
                parts[COUNT_I, filled] = part_count_i
                parts[FIRST_J, filled] = j
                parts[COUNT_J, filled] = part_count_j
                parts[WEIGHT, filled] = 2 * weight if one_diagonal else weight
                filled += 1
    return filled
