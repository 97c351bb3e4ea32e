"""The smallest constants with which a distribution meets the margin conditions of [BS].

Each constant is the supremum of a ratio, over distances t or over points x. It is found by a grid
search, which is then refined around its best point. The results are good to about one per cent.
A grid search can miss a narrow peak, so they are estimates and not certified bounds.
"""

import math

import numpy as np

from .. import _checks
from .._arrays import Floats
from ..distributions.base import Distribution
from ..distributions.margin import MarginDistribution, as_margin_distribution
from ..integrals import level_curves
from ..integrals.derived_tables import derived_table
from ..integrals.shells import Tail, distance_tail, shells
from ..theory.bounds import MarginConstants
from .tails import margin_noise_tail, margin_tail

_DISTANCES = np.append(np.geomspace(1e-5, 0.02, num=8)[:-1], np.geomspace(0.02, 2, num=56))
"""The grid of t, up to the side of the square. It is sparse below 0.02, where the tails are close
to pure powers, and so the ratios are nearly constant. The sizes are empirical."""

_REFINEMENT = np.geomspace(1 / 1.09, 1.09, num=17)
"""Factors that span one step of the dense part of `_DISTANCES` on each side, about 1% apart."""

_SEARCH_RADII = (0.04, 0.008, 0.0016)
_SEARCH_OFFSETS = np.mgrid[-1:1:9j, -1:1:9j].reshape(2, 1, -1)
"""A local search tries 9 × 9 points within each radius in turn. Each radius is close to the spacing
of the grid before it. The first is empirical."""

_SMALLEST_DISTANCE = 1e-7
"""Closer to the boundary than this, Δ has too few correct digits for a ratio."""

_TINY = 1e-300
"""Added to |2η − 1|, so that its logarithm is finite."""

_SQUARE_AREA = 4
_SQUARE_CORNERS = ((-1, -1), (-1, 1), (1, -1), (1, 1))


def margin_constants(P: Distribution) -> MarginConstants:
    """Compute the constants of the margin conditions, to about one per cent.

    Parameters
    ----------
    P : a distribution of the margin family.

    Returns
    -------
    `MarginConstants`, which `HistogramBound` takes.

    References
    ----------
    [BS] Blaschzyk and Steinwart, arXiv:1610.09109, section 2 and Lemma A.2.
    """
    P = as_margin_distribution(P, needed_by="margin_constants")
    _checks.integer("d", P.d, low=2, high=_checks.MAX_D)
    return _compute_constants(P)


@derived_table(keep=256)
def _compute_constants(P: MarginDistribution) -> MarginConstants:
    length = level_curves.length(P.boundary)
    return MarginConstants(
        alpha=P.alpha,
        gamma=P.gamma,
        d=P.d,
        c_me=_tail_constant(margin_tail(P), P.alpha),
        c_mne=_tail_constant(margin_noise_tail(P), P.beta),
        c_lc=_control_constant(P, power=-1) if P.has_lower_control else math.inf,
        c_uc=_control_constant(P, power=1),
        boundary_measure=length * 2 ** (P.d - 2),  # Each further axis has length 2.
        delta_star=_delta_star(P, length),
    )


def _tail_constant(tail: Tail, exponent: float) -> float:
    """The supremum of tail(t)^(1/exponent)/t.

    It often lies at a kink, where the error of a grid search is of first order in the step. So the
    search is repeated on a finer grid.
    """

    def ratios(distances: Floats) -> Floats:
        return np.exp(tail.log_below(distances) / exponent) / distances

    best_distance = _DISTANCES[np.argmax(ratios(_DISTANCES))]
    return float(ratios(best_distance * _REFINEMENT).max())


def _control_constant(P: MarginDistribution, power: int) -> float:
    """The supremum of (|2η − 1|/Δ^γ)^power: c_UC for the power 1, and c_LC for −1.

    Local searches start from the best point of the `shells`, from the corners of the square, and
    from the centres of the noise regions.
    """

    def log_objective(x1: Floats, x2: Floats, distance: Floats) -> Floats:
        log_signal = np.log(np.abs(P.signal(x1, x2)) + _TINY)
        log_ratio = log_signal - P.gamma * np.log(np.maximum(distance, _SMALLEST_DISTANCE))
        return np.where(distance > _SMALLEST_DISTANCE, power * log_ratio, -np.inf)

    pieces = shells(P.boundary)
    best_piece = np.argmax(log_objective(pieces.x1, pieces.x2, pieces.distance))
    best_point = pieces.x1[best_piece], pieces.x2[best_piece]
    noise_centres = [region.center for region in P.noise]
    points = np.array([best_point, *_SQUARE_CORNERS, *noise_centres])
    for radius in _SEARCH_RADII:
        # x1, x2 and values have a row for each search, and a column for each offset.
        x1, x2 = np.clip(points.T[:, :, None] + radius * _SEARCH_OFFSETS, -1, 1)
        values = log_objective(x1, x2, level_curves.sup_distance(P.boundary, x1, x2))
        best_in_row = np.arange(len(points)), values.argmax(axis=1)
        points = np.column_stack([x1[best_in_row], x2[best_in_row]])
    return float(np.exp(values.max()))


def _delta_star(P: MarginDistribution, length: float) -> float:
    """The δ at which Lemma 2.1's bound, area(Δ ≤ δ) ≤ 4·length·δ, first fails, or else ∞.

    ``length`` is that of the boundary. The crossing is interpolated linearly in `_DISTANCES`.
    """
    pieces = shells(P.boundary)
    relative_areas = pieces.weight(power=1)  # ∫|g|⁰ dx, up to a common factor.
    piece_areas = _SQUARE_AREA * relative_areas / relative_areas.sum()
    area_tail = distance_tail(pieces, piece_areas, power=1)
    areas = np.exp(area_tail.log_below(_DISTANCES))
    relative_excess = areas / (4 * length * _DISTANCES) - 1
    if relative_excess.max() <= 0:
        return math.inf
    first_failure = max(1, int(np.argmax(relative_excess > 0)))
    bracket = slice(first_failure - 1, first_failure + 1)
    return float(np.interp(0, relative_excess[bracket], _DISTANCES[bracket]))
