"""The slopes that exact curves and the floor tend to. All are derived here, and in neither paper.

D is α + 2γ + d − 1. A ball of radius h on the boundary holds about n·h^(α+d−1) labels that lean by
h^γ, so chance moves its vote's boundary by h/√(n·h^D), and a move by t costs t^β.
"""

import numpy as np

from .. import _checks
from .._arrays import Floats
from ..distributions.boundaries import Circle, Corner, Line, Wave
from ..distributions.margin import MarginDistribution, check_declared
from ..distributions.spline import Spline


def floor_exponent(alpha: float, gamma: float, d: int) -> float:
    """β/D: `minimax_floor` falls like n to minus this power.

    No rule can be guaranteed a larger exponent over all distributions in ``d`` dimensions with the
    margin exponent ``alpha`` and lower and upper control ``gamma``, the class of [BS].

    >>> floor_exponent(alpha=1, gamma=1, d=2)
    0.5
    """
    alpha, gamma = _checks.number("alpha", alpha, 0, ends="()"), _checks.number("gamma", gamma, 0)
    return (alpha + gamma) / (alpha + 2 * gamma + _checks.integer("d", d, 2) - 1)


def family_slope(P: MarginDistribution) -> float | None:
    """The slope that the histogram's curve tends to under ``P``, at the best s: β/D.

    None unless there is lower control, α + 2γ > 1, and a boundary that does not run along the
    axes, where lucky grids do far better.
    """
    check_declared(P, "A limit slope")
    if P.has_lower_control and P.alpha + 2 * P.gamma > 1 and not P.boundary.is_tree:
        return floor_exponent(P.alpha, P.gamma, P.d)
    return None


def plug_in_slope(P: MarginDistribution) -> tuple[float, str] | None:
    """The slope that tuned neighbours and windows tend to under ``P``, and the bias behind it.

    η is antisymmetric about the boundary, so a centred ball has no first-order bias. What is left
    is "curvature", of the boundary or of a noise region on it, with the slope 2β/(D + 2), and
    "clipping" by a wall of the cube or at a corner, with β(β + 1)/(2 + βD). The smaller one that is
    present is the limit. None if neither is, without lower control, unless α + 2γ > 1,
    and for a checker or a boundary of your own.

    >>> plug_in_slope(MarginDistribution())
    (0.6, 'clipping')
    """
    check_declared(P, "A limit slope")
    shape, beta, D = P.boundary, P.beta, P.beta + P.gamma + P.d - 1
    known = type(shape) in (Line, Wave, Circle, Corner, Spline)
    if not (known and P.has_lower_control and P.alpha + 2 * P.gamma > 1):
        return None
    x1, x2 = P.outline()
    if not np.isfinite(x1).any() or (isinstance(shape, Spline) and _has_hidden_corner(shape)):
        return None
    noisy = any(
        one.depth and np.nanmin(np.hypot(x1 - one.center[0], x2 - one.center[1])) < one.radius
        for one in P.noise
    )
    straight = isinstance(shape, Line | Corner) or shape.is_tree or _is_straight(x1, x2)
    found = [(2 * beta / (D + 2), "curvature")] if noisy or not straight else []
    if isinstance(shape, Corner) or _meets_a_wall_aslant(P):
        found.append((beta * (beta + 1) / (2 + beta * D), "clipping"))
    return min(found, default=None)


def _is_straight(x1: Floats, x2: Floats) -> bool:
    points = np.array([x1, x2])[:, np.isfinite(x1)]
    return bool(np.linalg.eigvalsh(np.cov(points))[0] < 1e-14)


def _has_hidden_corner(shape: Spline) -> bool:
    """Whether the curve stops short of a side wall, or touches the top or the bottom."""
    x1, x2 = np.abs(shape.points).T
    return bool(min(x1[0], x1[-1]) < 1 or x2.max() >= 1)


def _meets_a_wall_aslant(P: MarginDistribution) -> bool:
    """Whether the boundary crosses a wall other than at a right angle, or through a corner of the
    cube other than along its diagonal. A ball that is cut there is lopsided.
    """
    along, step = np.linspace(-1, 1, 2001), 1e-7
    for wall in (-1, 1):
        for g in (P.boundary.g, lambda across, up: P.boundary.g(up, across)):
            edge = np.full(len(along), float(wall))
            values = g(edge, along)
            for at in np.flatnonzero(values[1:] * values[:-1] <= 0):
                place = along[at : at + 2]
                outwards = (values[at : at + 2] - g(edge[:2] * (1 - step), place)) / step
                sideways = abs(values[at + 1] - values[at]) / (along[1] - along[0])
                in_corner = np.abs(place[values[at : at + 2] == 0]).max(initial=0) == 1
                if abs(abs(outwards.mean()) - sideways * in_corner) > 1e-4 * sideways:
                    return True
    return False
