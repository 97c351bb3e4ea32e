"""Means of two power laws over a tile on which the offset t is affine, in closed form.

The two integrands are the density t^(α−1), and the density times the profile min(1, t/width)^γ.
Both are 0 for t ≤ 0. For α < 1 they are unbounded at t = 0, where no quadrature rule works. But
their mean over a tile is a second divided difference of their second antiderivative, which is
bounded. That is exact, except for rounding. These functions are compiled into `_tiles`.
"""

import math

from .._jit import helper

ROUNDING = 1e-14
"""An offset below this is taken as 0. It arises by rounding where the boundary lies on a tile's
edge, and for small α even so thin a strip would hold real mass."""

_SHORT_STEP, _NEGLIGIBLE_RISE = 1e-5, 1e-9
"""A divided difference is replaced by the derivative if its step is below the first share of |t|,
or below the second share of the other axis's step. It would lose too many digits otherwise."""

Law = tuple[float, float, float, float, float]
"""α, γ, the width, log(width) and width^α."""

Pair = tuple[float, float]
"""A value for the density, and one for the density times the profile."""


@helper
def power_law(alpha: float, gamma: float, width: float) -> Law:
    """Return the parameters together with the two values that every tile needs."""
    return alpha, gamma, width, math.log(width), width**alpha


@helper
def integrands(law: Law, t: float) -> Pair:
    """Return both integrands at t > 0. The common case α = γ = 1 needs no logarithm."""
    alpha, gamma, width, log_width, _ = law
    is_rising = gamma > 0 and t < width
    if alpha == 1 and (gamma == 1 or not is_rising):
        return 1.0, t / width if is_rising else 1.0
    log_t = math.log(t)
    density = 1.0 if alpha == 1 else math.exp((alpha - 1) * log_t)
    if is_rising:
        return density, density * math.exp(gamma * (log_t - log_width))
    return density, density


@helper
def _antiderivatives(law: Law, t: float, order: int) -> Pair:
    """Return both integrands, integrated ``order`` times from 0 to t. The order is 0, 1 or 2."""
    if t <= ROUNDING:
        return 0.0, 0.0
    density, weighted = integrands(law, t)
    if order == 0:
        return density, weighted

    alpha, gamma, width, _, width_to_alpha = law
    beta = alpha + gamma
    alpha_factor = 1 / alpha if order == 1 else 1 / (alpha * (alpha + 1))
    beta_factor = 1 / beta if order == 1 else 1 / (beta * (beta + 1))
    t_to_order = t if order == 1 else t * t
    mass = density * t_to_order * alpha_factor
    if t < width:
        return mass, weighted * t_to_order * beta_factor

    # Beyond the width the integrands are equal. So their antiderivatives differ by a constant, or
    # by a linear function, which continuity at t = width determines.
    difference = width_to_alpha * (1 / beta - 1 / alpha)
    if order == 2:
        at_width = width_to_alpha * width * (beta_factor - alpha_factor)
        difference = difference * (t - width) + at_width
    return mass, mass + difference


@helper
def tile_means(law: Law, middle: float, steep: float, gentle: float) -> Pair:
    """Return the means of both integrands at t = middle + steep·ξ + gentle·ζ.

    ξ and ζ are uniform on [−1, 1], and ``steep`` ≥ ``gentle`` ≥ 0.
    """
    if middle + steep + gentle <= 0:
        return 0.0, 0.0
    if steep <= _SHORT_STEP * abs(middle):
        return _antiderivatives(law, middle, order=0)
    if gentle <= _SHORT_STEP * abs(middle) + _NEGLIGIBLE_RISE * steep:
        upper = _antiderivatives(law, middle + steep, order=1)
        lower = _antiderivatives(law, middle - steep, order=1)
        length = 2 * steep
        return max(upper[0] - lower[0], 0.0) / length, max(upper[1] - lower[1], 0.0) / length

    mass = weighted = 0.0
    for sign in (1.0, -1.0):
        edge = middle + sign * steep
        upper = _antiderivatives(law, edge + gentle, order=2)
        lower = _antiderivatives(law, edge - gentle, order=2)
        mass += sign * (upper[0] - lower[0])
        weighted += sign * (upper[1] - lower[1])
    area = 4 * steep * gentle
    return max(mass, 0.0) / area, max(weighted, 0.0) / area
