"""The density t^(α−1) of an offset t > 0, and the same times min(1, t/width)^γ, for the kernels.

For α < 1 they are unbounded at 0, where no quadrature rule works. On a tile where g is affine
their means are second differences of their second antiderivatives.
"""

import math

from .._jit import helper

ROUNDING = 1e-14
"""An offset this small is a boundary on a tile's edge. For small α it would hold real mass."""

Law = tuple[float, float, float, float, float]
Pair = tuple[float, float]


@helper
def power_law(alpha: float, gamma: float, width: float) -> Law:
    return alpha, gamma, width, math.log(width), width**alpha


@helper
def values(law: Law, t: float) -> Pair:
    """Both functions at t > 0."""
    alpha, gamma, width, log_width, _ = law
    rising = gamma > 0 and t < width
    if alpha == 1 and (gamma == 1 or not rising):
        return 1.0, t / width if rising else 1.0
    log = math.log(t)
    density = 1.0 if alpha == 1 else math.exp((alpha - 1) * log)
    return density, density * math.exp(gamma * (log - log_width)) if rising else density


@helper
def _integrals(law: Law, t: float, times: int) -> Pair:
    """Both functions, or their first or second antiderivatives. All are 0 for t ≤ 0."""
    if t <= ROUNDING:
        return 0.0, 0.0
    density, signal = values(law, t)
    if times == 0:
        return density, signal
    alpha, gamma, width, _, at_width = law
    beta = alpha + gamma
    outer = 1 / alpha if times == 1 else 1 / (alpha * (alpha + 1))
    inner = 1 / beta if times == 1 else 1 / (beta * (beta + 1))
    lift = t if times == 1 else t * t
    mass = density * lift * outer
    if t < width:
        return mass, signal * lift * inner
    step = at_width * (1 / beta - 1 / alpha)  # These keep it continuous at t = width.
    joint = step if times == 1 else step * (t - width) + at_width * width * (inner - outer)
    return mass, mass + joint


@helper
def tile_means(law: Law, middle: float, steep: float, gentle: float) -> Pair:
    """The means at t = middle + steep·ξ + gentle·ζ, over ξ and ζ in [−1, 1]; steep ≥ gentle."""
    if middle + steep + gentle <= 0:
        return 0.0, 0.0
    # A difference over too short a step is all rounding, so that step is left out.
    if steep <= 1e-5 * abs(middle):
        return _integrals(law, middle, 0)
    if gentle <= 1e-5 * abs(middle) + 1e-9 * steep:
        a, b = _integrals(law, middle + steep, 1), _integrals(law, middle - steep, 1)
        return max(a[0] - b[0], 0.0) / (2 * steep), max(a[1] - b[1], 0.0) / (2 * steep)
    mass = signal = 0.0
    for sign in (1.0, -1.0):
        edge = middle + sign * steep
        a, b = _integrals(law, edge + gentle, 2), _integrals(law, edge - gentle, 2)
        mass, signal = mass + sign * (a[0] - b[0]), signal + sign * (a[1] - b[1])
    return max(mass, 0.0) / (4 * steep * gentle), max(signal, 0.0) / (4 * steep * gentle)
