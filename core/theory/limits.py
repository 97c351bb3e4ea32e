"""The slopes that exact learning curves and the minimax floor tend to. They are in neither paper.

Let D = α + 2γ + d − 1. A ball of radius h on the boundary holds about n·h^(α+d−1) labels, whose
means are of size h^γ. So sampling noise moves the boundary of a vote in that ball by h/√(n·h^D),
and a move by t costs t^β in excess risk. Each slope comes from choosing h so that this cost
equals that of a bias:

    a cell of the histogram moves the boundary by h           cost h^β       slope β/D
    curvature moves it by h²                                  cost h^(2β)    slope 2β/(D + 2)
    clipping moves it by h, but only along a length h         cost h^(β+1)   slope β(β + 1)/(2 + βD)

A slope is given as the positive e in n^(−e).

The slopes are closed forms. Which bias is present is decided from the boundary's declared corners
and from two numerical tests, of straightness and of the angles at the faces of the cube.
"""

from collections.abc import Callable

import numpy as np

from .. import _checks
from .._arrays import Floats
from ..distributions.margin import MarginDistribution, as_margin_distribution

_STRAIGHT_VARIANCE = 1e-14
"""Points lie on a line if their variance across it is below this, which is rounding."""

_POINTS_PER_FACE = 2001
"""Crossings of a side of the square are sought as sign changes of g, in steps of 0.001."""

_DIFFERENCE_STEP = 1e-7
"""The step of the one-sided difference for g's derivative normal to a side."""

_ANGLE_ATOL = 1e-4
"""A crossing is symmetric if its angle is right to about this many radians. It is empirical, and
allows for the errors of the two differences."""


def floor_exponent(alpha: float, gamma: float, d: int) -> float:
    """The exponent β/D, with which `minimax_floor` falls in n.

    No rule can be guaranteed a larger exponent over the class of distributions of [BS].

    Parameters
    ----------
    alpha, gamma, d : the class's margin exponent, exponent of lower and upper control, and
        dimension.

    Examples
    --------
    >>> floor_exponent(alpha=1, gamma=1, d=2)
    0.5
    """
    alpha = _checks.number("alpha", alpha, low=0, ends="()")
    gamma = _checks.number("gamma", gamma, low=0)
    d = _checks.integer("d", d, low=2)
    return (alpha + gamma) / (alpha + 2 * gamma + d - 1)


def family_slope(P: MarginDistribution) -> float | None:
    """The slope that the histogram rule's learning curve tends to at the best s, which is β/D.

    Parameters
    ----------
    P : a distribution of the margin family.

    Returns
    -------
    The slope, or None unless there is lower control, α + 2γ > 1, and a boundary that does not run
    along the axes. Along the axes, a grid that is aligned with the boundary does far better.
    """
    P = as_margin_distribution(P, needed_by="A limit slope")
    if _slopes_apply(P) and not P.boundary.is_tree:
        return floor_exponent(P.alpha, P.gamma, P.d)
    return None


def plug_in_slope(P: MarginDistribution) -> tuple[float, str] | None:
    """The slope that tuned nearest neighbours and moving windows tend to, and the bias behind it.

    η − ½ is antisymmetric about the boundary, so a centred ball has no first-order bias. Two biases
    remain. "curvature", of the boundary or of a noise region on it, gives the slope 2β/(D + 2).
    "clipping" of the ball, by a face of the cube or at a corner of the boundary, gives
    β(β + 1)/(2 + βD). The smaller slope among the biases that are present is the limit.

    Parameters
    ----------
    P : a distribution of the margin family.

    Returns
    -------
    The slope and the name of the bias. None if neither bias is present, if lower control or
    α + 2γ > 1 fails, or if the boundary does not declare its corners, as a checker does not.

    Examples
    --------
    >>> plug_in_slope(MarginDistribution())
    (0.6, 'clipping')
    """
    P = as_margin_distribution(P, needed_by="A limit slope")
    boundary = P.boundary
    corners = boundary.declared_corners
    if corners is None or not _slopes_apply(P):
        return None
    x1, x2 = P.outline()
    if not np.isfinite(x1).any():
        return None

    beta = P.beta
    D = beta + P.gamma + P.d - 1
    is_straight = boundary.is_affine or boundary.is_tree or _are_collinear(x1, x2)
    slopes = []
    if not is_straight or _noise_touches_boundary(P, x1, x2):
        slopes.append((2 * beta / (D + 2), "curvature"))
    if corners or _crosses_a_face_obliquely(boundary.g):
        slopes.append((beta * (beta + 1) / (2 + beta * D), "clipping"))
    return min(slopes, default=None)


def _slopes_apply(P: MarginDistribution) -> bool:
    """Whether ``P`` meets the two conditions under which the slopes were derived."""
    return P.has_lower_control and P.alpha + 2 * P.gamma > 1


def _noise_touches_boundary(P: MarginDistribution, x1: Floats, x2: Floats) -> bool:
    """Whether a noise region covers a point of the outline (x₁, x₂), which has NaN at breaks."""
    for region in P.noise:
        distances = np.hypot(x1 - region.center[0], x2 - region.center[1])
        if region.depth and np.nanmin(distances) < region.radius:
            return True
    return False


def _are_collinear(x1: Floats, x2: Floats) -> bool:
    """Whether the finite points of an outline lie on one line."""
    points = np.array([x1, x2])[:, np.isfinite(x1)]
    smallest_variance = np.linalg.eigvalsh(np.cov(points))[0]
    return bool(smallest_variance < _STRAIGHT_VARIANCE)


def _crosses_a_face_obliquely(g: Callable[[Floats, Floats], Floats]) -> bool:
    """Whether the curve g = 0 leaves the square anywhere so that a clipped ball is asymmetric.

    The ball stays symmetric where the curve meets a side at a right angle, so that g's normal
    derivative is 0. It also does where the curve leaves through a corner along the diagonal, so
    that the normal and tangential derivatives are equal in size.
    """

    def transposed_g(x2: Floats, x1: Floats) -> Floats:
        return g(x1, x2)

    along = np.linspace(-1, 1, num=_POINTS_PER_FACE)
    spacing = along[1] - along[0]
    for side in (-1.0, 1.0):
        for function in (g, transposed_g):
            on_side = np.full(len(along), side)
            values = function(on_side, along)
            for crossing in np.flatnonzero(values[1:] * values[:-1] <= 0):
                ends = slice(crossing, crossing + 2)
                just_inside = function(on_side[ends] * (1 - _DIFFERENCE_STEP), along[ends])
                normal = abs(np.mean((values[ends] - just_inside) / _DIFFERENCE_STEP))
                tangential = abs(values[crossing + 1] - values[crossing]) / spacing
                through_corner = np.any((values[ends] == 0) & (np.abs(along[ends]) == 1))
                symmetric_normal = tangential if through_corner else 0
                if abs(normal - symmetric_normal) > _ANGLE_ATOL * tangential:
                    return True
    return False
