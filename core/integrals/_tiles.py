"""The compiled steps of `tiles.integrate`: cutting rectangles into tiles, and integrating a tile.

A tile is integrated by one of two rules, from g at its four corners and its centre.

- Where |g| varies little in proportion to its size, the integrand is smooth, and a five-point
  cubature rule of degree 3 is applied to it.
- Elsewhere, and so on the boundary, g is replaced by an affine function, whose powers
  `_power_law` integrates in closed form. The result is multiplied by the mean noise factor.

A tile is subdivided instead if g is too far from affine on it, or if the noise factor varies too
much. The thresholds were found by trial against slower quadrature, for a tolerance of 0.5%. Each
trades the number of tiles for accuracy.

The *profile* is min(1, |g|/width)^γ. A *job* is a rectangle that waits to be cut. It is a row of
floats, with the columns named below.
"""

import math
from typing import Any

from .._jit import helper, kernel
from ._noise_kernels import FivePoints, factor_at_centre, factor_at_five_points, smooth_side
from ._power_law import Law, Pair, integrands, power_law, tile_means

Array = Any

LEFT, RIGHT, BOTTOM, TOP, MAX_WIDTH, MAX_HEIGHT, OWNER, TILES_DONE = JOB_COLUMNS = range(8)
"""A job's four sides; the limits on its tiles' size; the index of the caller's rectangle to whose
integrals it adds; and how many tiles of its present strip went into earlier batches."""

_AFFINE_TOLERANCE = 0.008
"""How far g may be from affine on a tile, relative to the change of g that matters there."""

_ALONG_EDGE_RATIO = 10
"""That tolerance shrinks if the boundary runs along an edge of the tile: if |g| at one end of the
edge, and the variation of g along it, are both below a tenth of its variation on the tile."""

_SMOOTH_RATIO, _SMOOTH_MARGIN = 4.0, 1.5
"""The five-point rule needs |g| to exceed its variation 4 times, and (power + 1.5) times."""

_KINK_TOLERANCE = 0.004
"""The profile has a kink at |g| = width. The five-point rule may cross it only if the profile
varies by less than this on the tile."""

_COVARIANCE_TOLERANCE, _LEAST_NOISE_SCALE = 0.006, 0.2
"""The closed form takes the mean of a product as the product of the means. The covariance that this
neglects must be below 0.006 times the noise factor, which counts here as at least 0.2."""

_CONSTANT_NOISE_RATIO = 12
"""On a tile this many times shorter than `smooth_side`/max(accuracy, 1), the noise factor is taken
as constant."""

_SUBDIVISION, _MOST_DIRECT_CUTS = 3, 6
"""A rejected tile is cut in 3 along each axis. One that is too long for the noise factor is cut to
the right length at once, if that takes at most 6 parts."""

# Allowances for rounding, and a guard against division by 0.
_COUNT_ROUNDING, _LENGTH_ROUNDING, _G_ROUNDING, _TINY = 1e-9, 1e-6, 1e-15, 1e-300


@kernel("UniTuple(i8, 2)(f8[:, ::1], f8[::1], f8[:, ::1], f8[:, ::1], i8[::1])")
def fill_batch(jobs: Array, seams: Array, x1: Array, x2: Array, owner: Array) -> tuple[int, int]:
    """Cut ``jobs`` into equal tiles, in order, until the batch is full.

    ``seams`` are increasing values of x₁ that end with ∞. A job is first cut into strips at them.
    Each tile gets a column of ``x1`` and ``x2``, of shape (5, batch size), for its `FivePoints`,
    and an entry of ``owner``. A job that is left unfinished is updated, so that it can be resumed.

    Returns the number of tiles in the batch, and the number of finished jobs.
    """
    count = job = seam = 0
    while job < len(jobs):
        # Find the first seam to the right of the job's left side, starting from the last one used.
        while seam and seams[seam - 1] > jobs[job, LEFT]:
            seam -= 1
        while seams[seam] <= jobs[job, LEFT]:
            seam += 1
        strip_right = min(jobs[job, RIGHT], seams[seam])
        strip_width = strip_right - jobs[job, LEFT]
        strip_height = jobs[job, TOP] - jobs[job, BOTTOM]
        columns = max(math.ceil(strip_width / jobs[job, MAX_WIDTH] - _COUNT_ROUNDING), 1)
        rows = max(math.ceil(strip_height / jobs[job, MAX_HEIGHT] - _COUNT_ROUNDING), 1)
        width, height = strip_width / columns, strip_height / rows

        column = row = 0
        if jobs[job, TILES_DONE]:
            column, row = divmod(int(jobs[job, TILES_DONE]), rows)
        while column < columns:
            if count == len(owner):
                jobs[job, TILES_DONE] = column * rows + row
                return count, job
            left = jobs[job, LEFT] + column * width
            bottom = jobs[job, BOTTOM] + row * height
            right = strip_right if column + 1 == columns else left + width
            top = jobs[job, TOP] if row + 1 == rows else bottom + height
            x1[0, count] = x1[2, count] = left
            x1[1, count] = x1[3, count] = right
            x2[0, count] = x2[1, count] = bottom
            x2[2, count] = x2[3, count] = top
            x1[4, count] = (left + right) / 2
            x2[4, count] = (bottom + top) / 2
            owner[count] = jobs[job, OWNER]
            count += 1
            row += 1
            if row == rows:
                column, row = column + 1, 0

        jobs[job, LEFT] = strip_right
        jobs[job, TILES_DONE] = 0
        if not strip_right < jobs[job, RIGHT]:  # A job with a NaN side also ends here.
            job += 1
    return count, job


@helper
def _five_point_mean(f: FivePoints) -> float:
    """Return the mean over a tile, by the rule that is exact for cubic polynomials."""
    return (f[0] + f[1] + f[2] + f[3] + 8 * f[4]) / 12


@helper
def _five_point_means(law: Law, g: FivePoints, noise: FivePoints) -> Pair:
    """Apply the same rule to the density, and to the density times the profile and the noise."""
    mass = weighted_mass = 0.0
    for k in range(5):
        density, weighted = integrands(law, abs(g[k]))
        weight = 8 / 12 if k == 4 else 1 / 12
        mass += weight * density
        weighted_mass += weight * weighted * noise[k]
    return mass, weighted_mass


@helper
def _affine_fit(g: FivePoints) -> tuple[float, float, float, float]:
    """Fit g ≈ middle + steep·ξ + gentle·ζ on a tile, with ξ and ζ in [−1, 1] and steep ≥ gentle.

    The axes are reflected and swapped as needed to make steep ≥ gentle ≥ 0, which changes no mean.
    Returns those three numbers, and the larger of the quadratic and the bilinear residual.
    """
    middle = _five_point_mean(g)
    along_x1 = abs(g[1] + g[3] - g[0] - g[2]) / 4
    along_x2 = abs(g[2] + g[3] - g[0] - g[1]) / 4
    quadratic = 3 * abs(g[4] - middle)  # This equals |g at the centre − its mean at the corners|.
    bilinear = abs(g[0] + g[3] - g[1] - g[2]) / 4  # The coefficient of ξ·ζ.
    return middle, max(along_x1, along_x2), min(along_x1, along_x2), max(quadratic, bilinear)


@helper
def _allowed_residual(
    size: float, variation: float, gentle: float, power: float, accuracy: float
) -> float:
    """Return how far g may be from affine on a tile where |g| ranges over size ± variation.

    ``gentle`` comes from `_affine_fit`, and ``power`` is the largest power of |g| that is taken.
    """
    allowed = _AFFINE_TOLERANCE / accuracy * max(variation, size / power)
    # Where an edge of the tile runs along the boundary, a slight bend decides how much lies beyond.
    # Then g varies little along that edge, and is close to 0 at a corner.
    g_on_edge = max(gentle, abs(size - variation))
    return allowed * min(1.0, _ALONG_EDGE_RATIO * g_on_edge / (variation + _TINY)) + _G_ROUNDING


@kernel(
    "i8(UniTuple(f8, 3), f8[:, ::1], b1, f8, b1,"
    " f8[:, ::1], f8[:, ::1], f8[:, ::1], i8[::1], f8[:, ::1], f8[:, ::1])"
)
def integrate_batch(
    parameters: tuple[float, float, float],
    regions: Array,
    affine_in_x2: bool,
    accuracy: float,
    accept_all: bool,
    offsets: Array,
    x1: Array,
    x2: Array,
    owner: Array,
    totals: Array,
    new_jobs: Array,
) -> int:
    """Integrate each tile of a batch, or reject it. Return the number of rejected tiles.

    ``parameters`` are α, γ and the width, and ``regions`` are the noise regions. ``x1``, ``x2`` and
    ``owner`` come from `fill_batch`, and ``offsets`` holds g at those points. The allowed
    residual and length of a tile are divided by ``accuracy``. If ``accept_all`` is true, no tile
    is rejected.

    An accepted tile adds its mass, a₊ and a₋ to its owner's column of ``totals``, without the
    normalising constant and the contrast. A rejected tile becomes a row of ``new_jobs``.
    """
    alpha, gamma, width = parameters
    law = power_law(alpha, gamma, width)
    power = max(abs(alpha + gamma - 1), abs(alpha - 1), 1.0)
    # An accuracy below 1 loosens the test of the covariance, but not that of a constant noise
    # factor. One above 1 tightens only the second.
    capped_accuracy = min(accuracy, 1.0)
    rejected = 0
    for i in range(len(owner)):
        sides = left, right, bottom, top = x1[0, i], x1[1, i], x2[0, i], x2[2, i]
        g = offsets[0, i], offsets[1, i], offsets[2, i], offsets[3, i], offsets[4, i]
        middle, steep, gentle, residual = _affine_fit(g)
        size, variation = abs(middle), steep + gentle

        # Choose the rule, and test g and the tile's length.
        has_kink = abs(size - width) < variation and gamma * variation > _KINK_TOLERANCE * width
        is_smooth = variation * max(_SMOOTH_RATIO, power + _SMOOTH_MARGIN) < size and not has_kink
        is_bent = residual > _allowed_residual(size, variation, gentle, power, accuracy)
        length = max(right - left, top - bottom)
        max_length = smooth_side(regions, sides) / accuracy
        is_too_long = length > max_length * (1 + _LENGTH_ROUNDING)
        accepted = accept_all or not (is_bent or is_too_long)

        # Evaluate the noise factor, and test whether the closed form may take its mean.
        noise = (1.0, 1.0, 1.0, 1.0, 1.0)
        if accepted and max_length < math.inf:
            if _CONSTANT_NOISE_RATIO * length < max_length * capped_accuracy:
                factor = factor_at_centre(regions, sides)
                noise = (factor, factor, factor, factor, factor)
            else:
                noise = factor_at_five_points(regions, sides)
                # Two linear functions with half-ranges a and b have a covariance of about a·b/3.
                relative_change = min(1.0, power * variation / (size + _TINY))
                covariance = relative_change * (max(noise) - min(noise)) / 6
                noise_scale = max(noise[4], _LEAST_NOISE_SCALE)
                allowed = _COVARIANCE_TOLERANCE / capped_accuracy * noise_scale
                accepted = accept_all or is_smooth or covariance <= allowed

        if not accepted:
            max_width = max_height = length / _SUBDIVISION
            if is_too_long and length <= _MOST_DIRECT_CUTS * max_length:
                max_width = max_height = max_length
            elif is_bent and affine_in_x2 and not is_too_long:
                # g bends along x₁ only, so narrow strips straighten it with far fewer tiles.
                max_width, max_height = (right - left) / _SUBDIVISION, length
            for column, value in enumerate((*sides, max_width, max_height, float(owner[i]), 0.0)):
                new_jobs[rejected, column] = value
            rejected += 1
            continue

        area = (right - left) * (top - bottom)
        if is_smooth:
            mass, weighted_mass = _five_point_means(law, g, noise)
            totals[0, owner[i]] += area * mass
            totals[2 if middle < 0 else 1, owner[i]] += area * weighted_mass
        else:
            for row in range(1, 3):  # a₊ comes from the part where g > 0, and a₋ from −g > 0.
                signed_middle = middle if row == 1 else -middle
                mass, weighted_mass = tile_means(law, signed_middle, steep, gentle)
                totals[0, owner[i]] += area * mass
                totals[row, owner[i]] += area * weighted_mass * _five_point_mean(noise)
    return rejected
