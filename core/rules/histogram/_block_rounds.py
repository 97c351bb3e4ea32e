"""Kernels for one round of `cell_blocks`: judge the blocks, thin them out, and quarter them.

A block is a column of: first i, number of i, first j, number of j, and weight.
"""

import math
from typing import Any

from ..._jit import helper, kernel
from ...theory.majority import SMALLEST_RISK

Array = Any

SMOOTH_BESIDE, SMOOTH_ON, ROUGH_BESIDE, ROUGH_ON, SURELY_RIGHT = range(5)
"""A block's group: whether a cell's cost is close to a cubic on it, and where the boundary is."""

_KINK = 0.1
"""Where |g| passes the width, |2η − 1| has a kink. It may change by this share across a block."""

_LIKE_SLOPE, _LIKE_NOISE, _FLOOR = 0.1, 0.15, 0.02
"""Blocks are alike if the logs of g's slope, and of the noise's factor, agree to this.

The floor, as a share of the greatest factor, is first added to each.
"""

_JUMP = 3
"""A run of blocks that stand for each other ends at a gap of more steps than this."""

_MANY = 200
"""From this many blocks of one size, two cells stand for each as well as four do."""

_SURE = -math.log(SMALLEST_RISK)


@kernel(
    "void(UniTuple(f8, 4), f8, f8, i8, f8[:, ::1], f8[:, ::1], f8[:, ::1], f8[:, ::1],"
    " i8[::1], i8[::1])"
)
def judge(
    family: tuple[float, float, float, float],
    points: float,
    s: float,
    whole: int,
    blocks: Array,
    area: Array,
    offsets: Array,
    noise: Array,
    groups: Array,
    kinds: Array,
) -> None:
    """Give each block its group, and a kind that is equal where size, slope and noise are alike.

    ``family`` is α, γ, the width and the contrast, and ``points`` is n over the normaliser.
    ``offsets`` is the range of g on each block's ``area``, and ``noise`` is its `damping_over`.

    The vote's exponent goes like |g|^(α + 2γ − 1), and the mass like |g|^(α − 1). Across a smooth
    block the first changes by at most two thirds, and the second and |g| by a third.
    """
    alpha, gamma, width, contrast = family
    steepness = max(3.0, 1.5 * (alpha + 2 * gamma - 1), 3 * abs(alpha - 1))
    floor = 1e-300
    for k in range(len(groups)):
        floor = max(floor, _FLOOR * noise[1, k])
    for k in range(len(groups)):
        low, high = offsets[0, k], offsets[1, k]
        near, far, spread = max(low, -high, 0.0), max(high, -low), high - low
        wide, tall = area[1, k] - area[0, k], area[3, k] - area[2, k]
        if near > 0:  # Chernoff's bound, for the lightest and noisiest cell that it could hold.
            lean = (
                contrast * noise[0, k] * ((near / width) ** gamma if near < width and gamma else 1)
            )
            density = 1.0 if alpha == 1 else (near if alpha > 1 else far) ** (alpha - 1)
            held = points * density * min(wide, s) * min(tall, s)
            if held * (1 - math.sqrt(max(1 - lean * lean, 0.0))) > _SURE:
                groups[k], kinds[k] = SURELY_RIGHT, 0
                continue
        kinked = near < width < far and gamma * spread > _KINK * width
        smooth = steepness * spread <= near and not kinked and max(wide, tall) <= noise[2, k]
        smooth |= blocks[1, k] <= 2 and blocks[3, k] <= 2  # The Gauss rule then takes every cell.
        groups[k] = (SMOOTH_BESIDE if smooth else ROUGH_BESIDE) + (near == 0)
        kind = 0
        for feature in (
            blocks[1, k] if blocks[0, k] < whole else 0.0,  # Cut-off cells are apart.
            blocks[3, k] if blocks[2, k] < whole else 0.0,
            math.log(spread + 1e-300) / _LIKE_SLOPE,
            math.log(noise[1, k] + floor) / _LIKE_NOISE,
        ):
            kind = (kind + math.floor(feature + 0.5)) * 6364136223846793005  # A hash.
        kinds[k] = kind


@helper
def _copy(blocks: Array, k: int, weight: float, target: Array, place: int) -> None:
    for row in range(4):
        target[row, place] = blocks[row, k]
    target[4, place] = weight


@kernel("i8(f8[:, ::1], i8[::1], i8[::1], f8[::1], i8, f8[:, ::1], i8)")
def thin(
    blocks: Array, order: Array, kinds: Array, offset: Array, most: int, kept: Array, count: int
) -> int:
    """Add about ``most`` of the blocks in ``order`` to the ``count`` in ``kept``; return the sum.

    One block stands for a run of like blocks that are next in offset.
    """
    run, start = -(-len(order) // most) | 1, 0  # Odd, so that a run has a middle.
    while start < len(order):
        stop, weight = start + 1, blocks[4, order[start]]
        while stop < min(start + run, len(order)):
            k, last = order[stop], order[stop - 1]
            if kinds[k] != kinds[last] or offset[k] - offset[last] > _JUMP:
                break
            stop, weight = stop + 1, weight + blocks[4, k]
        # The block at the middle of a run's weight is kept. Of a pair, each is taken in turn.
        middle = weight * (0.4 if count & 1 else 0.6) - blocks[4, order[start]]
        while middle > 0:
            start += 1
            middle -= blocks[4, order[start]]
        _copy(blocks, order[start], weight, kept, count)
        start, count = stop, count + 1
    return count


@helper
def _part(first: float, m: float, second: int, gauss: bool) -> tuple[float, float, float]:
    """The start, the length and the factor on the weight of one of the two parts of m cells."""
    if gauss:  # The nodes lie one standard deviation from the mean of the places.
        reach = math.sqrt((m * m - 1) / 12)
        return first + (m - 1) / 2 + (reach if second else -reach), 1.0, max(m / 2, 1.0)
    half = float(math.ceil(m / 2))
    return (first + half, m - half, 1.0) if second else (first, half, 1.0)


@kernel("i8(f8[:, :], b1, f8[:, ::1])")
def quarter(blocks: Array, gauss: bool, parts: Array) -> int:
    """Cut each block into up to four, and return their number.

    With ``gauss`` they are single cells, at places that sum any cubic over the block exactly. Of
    many large blocks, each keeps one diagonal in turn, and the next makes up for what it misses.
    """
    count = 0
    for k in range(blocks.shape[1]):
        diagonal = gauss and blocks.shape[1] >= _MANY and min(blocks[1, k], blocks[3, k]) > 2
        for right in range(1 + (blocks[1, k] > 1)):
            i, across, one = _part(blocks[0, k], blocks[1, k], right, gauss)
            for upper in range(1 + (blocks[3, k] > 1)):
                if diagonal and (k + right + upper) & 1:
                    continue
                j, up, other = _part(blocks[2, k], blocks[3, k], upper, gauss)
                weight = blocks[4, k] * one * other * (1 + diagonal)
                for row, value in enumerate((i, across, j, up, weight)):
                    parts[row, count] = value
                count += 1
    return count
