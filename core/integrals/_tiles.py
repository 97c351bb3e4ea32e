"""Kernels that cut rectangles into tiles, and integrate the margin family over each tile.

Where |g| varies little in proportion to its size, a five-point rule of degree 3 takes the whole
integrand. Elsewhere, the boundary included, g is taken as affine and its power is integrated in
closed form. A tile on which neither is accurate is cut again.

A *job* is a row: a rectangle's four sides, the greatest width and height of its tiles, the place
of its sums, and how many of its tiles have been laid.
"""

import math
from typing import Any

from .._jit import helper, kernel
from ._power_law import Law, Pair, power_law, tile_means, values
from ._tile_noise import Five, central_factor, five_factors, smooth_side

Array = Any

LEFT, RIGHT, BOTTOM, TOP, WIDE, TALL, OWNER, LAID = FIELDS = range(8)

_BEND = 0.008
"""How far g may be from affine on a tile, in proportion to its size there."""

_SLIVER = 10
"""A part of a tile beyond the boundary that is this many times thinner is a sliver."""

_COVARIANCE = 0.006
"""How much the noise factor and the power of |g| may vary together on a closed-form tile."""

_LEVEL = 12
"""On a tile this many times shorter than its `smooth_side`, the noise factor counts as level."""


@kernel("UniTuple(i8, 2)(f8[:, ::1], f8[::1], f8[:, ::1], f8[:, ::1], i8[::1])")
def lay(jobs: Array, seams: Array, x1: Array, x2: Array, owner: Array) -> tuple[int, int]:
    """Fill in the `Five` points of as many tiles as fit. Return the tiles and the finished jobs.

    A job is laid up to the next of the ``seams``, which end at ∞, and then starts again there.
    """
    count = k = seam = 0
    while k < len(jobs):
        while seam and seams[seam - 1] > jobs[k, LEFT]:
            seam -= 1
        while seams[seam] <= jobs[k, LEFT]:
            seam += 1
        end = min(jobs[k, RIGHT], seams[seam])
        width, height = end - jobs[k, LEFT], jobs[k, TOP] - jobs[k, BOTTOM]
        columns = max(math.ceil(width / jobs[k, WIDE] - 1e-9), 1)
        rows = max(math.ceil(height / jobs[k, TALL] - 1e-9), 1)
        width, height = width / columns, height / rows
        column, row = divmod(int(jobs[k, LAID]), rows) if jobs[k, LAID] else (0, 0)
        while column < columns:
            if count == len(owner):
                jobs[k, LAID] = column * rows + row
                return count, k
            left, bottom = jobs[k, LEFT] + column * width, jobs[k, BOTTOM] + row * height
            right = end if column + 1 == columns else left + width
            top = jobs[k, TOP] if row + 1 == rows else bottom + height
            x1[0, count] = x1[2, count] = left
            x1[1, count] = x1[3, count] = right
            x2[0, count] = x2[1, count] = bottom
            x2[2, count] = x2[3, count] = top
            x1[4, count], x2[4, count] = (left + right) / 2, (bottom + top) / 2
            owner[count] = jobs[k, OWNER]
            count += 1
            column, row = (column, row + 1) if row + 1 < rows else (column + 1, 0)
        jobs[k, LEFT], jobs[k, LAID] = end, 0
        k += not end < jobs[k, RIGHT]
    return count, k


@helper
def _mean(f: Five) -> float:
    """The mean over a tile. Exact for cubics."""
    return (f[0] + f[1] + f[2] + f[3] + 8 * f[4]) / 12


@helper
def _five_point_means(law: Law, g: Five, noise: Five) -> Pair:
    mass = signal = 0.0
    for k in range(5):
        density, damped = values(law, abs(g[k]))
        weight = 8 / 12 if k == 4 else 1 / 12
        mass, signal = mass + weight * density, signal + weight * damped * noise[k]
    return mass, signal


@kernel(
    "i8(UniTuple(f8, 3), f8[:, ::1], b1, f8, b1,"
    " f8[:, ::1], f8[:, ::1], f8[:, ::1], i8[::1], f8[:, ::1], f8[:, ::1])"
)
def settle(
    exponents: tuple[float, float, float],
    regions: Array,
    affine_in_x2: bool,
    care: float,
    final: bool,
    offsets: Array,
    x1: Array,
    x2: Array,
    owner: Array,
    totals: Array,
    jobs: Array,
) -> int:
    """Add each tile's three integrals to ``totals``, or make it a job. Return the number of jobs.

    ``exponents`` are α, γ and the width. ``offsets`` holds g at the points that `lay` gave.
    """
    alpha, gamma, width = exponents
    law, power, again = power_law(*exponents), max(abs(alpha + gamma - 1), abs(alpha - 1), 1.0), 0
    for i in range(len(owner)):
        sides = left, right, bottom, top = x1[0, i], x1[1, i], x2[0, i], x2[2, i]
        g = offsets[0, i], offsets[1, i], offsets[2, i], offsets[3, i], offsets[4, i]
        middle = _mean(g)
        across, up = abs(g[1] + g[3] - g[0] - g[2]) / 4, abs(g[2] + g[3] - g[0] - g[1]) / 4
        bend = max(3 * abs(g[4] - middle), abs(g[0] + g[3] - g[1] - g[2]) / 4)
        steep, gentle, size, spread = max(across, up), min(across, up), abs(middle), across + up

        kinked = abs(size - width) < spread and gamma * spread > 0.004 * width
        smooth = spread * max(4.0, power + 1.5) < size and not kinked
        straight = _BEND / care * max(spread, size / power)
        # Where a tile's edge runs along the boundary, a slight bend decides how much lies beyond.
        straight *= min(1.0, _SLIVER * max(gentle, abs(size - spread)) / (spread + 1e-300))
        bent = bend > straight + 1e-15
        longest, limit = max(right - left, top - bottom), smooth_side(regions, sides) / care
        coarse = longest > limit * (1 + 1e-6)
        done, noise = final or not (bent or coarse), (1.0, 1.0, 1.0, 1.0, 1.0)
        if done and _LEVEL * longest < limit * min(care, 1.0) < math.inf:
            level = central_factor(regions, sides)
            noise = level, level, level, level, level
        elif done and limit < math.inf:
            noise = five_factors(regions, sides)
            together = min(1.0, power * spread / (size + 1e-300)) * (max(noise) - min(noise)) / 6
            done = final or smooth or together <= _COVARIANCE / min(care, 1.0) * max(noise[4], 0.2)

        if not done:
            wide = tall = limit if coarse and longest <= 6 * limit else longest / 3
            # Where g is affine in x₂, narrow strips straighten a bend with far fewer tiles.
            if bent and affine_in_x2 and not coarse:
                wide, tall = (right - left) / 3, longest
            for field, value in enumerate((*sides, wide, tall, float(owner[i]), 0.0)):
                jobs[again, field] = value
            again += 1
            continue
        area = (right - left) * (top - bottom)
        if smooth:
            mass, signal = _five_point_means(law, g, noise)
            totals[0, owner[i]] += area * mass
            totals[1 + (middle < 0), owner[i]] += area * signal
            continue
        for side in range(2):
            mass, signal = tile_means(law, -middle if side else middle, steep, gentle)
            totals[0, owner[i]] += area * mass
            totals[1 + side, owner[i]] += area * signal * _mean(noise)
    return again
