"""Where the method runs out: the reasons that it gives, and the check of the table's resolution."""

from enum import StrEnum

from ...distributions.planar import PlanarDistribution
from ...integrals.balls.base import covering_radius
from ...integrals.balls.mixture import accurate_balls
from ...integrals.balls.table import CELL_SIDE, LEAST_RADIUS
from .coarse_quadrature import CoarseQuadrature
from .estimates import RiskEstimate, window_estimate

LEAST_RISK = 1e-14
"""Smaller risks are lost in the rounding of the table, whose entries are of order 1."""

_GREATEST_RELATIVE_CELL = 1 / 8
"""However few the votes, a cell is safe only up to this share of the radius. Empirical."""

_COARSENING_TOLERANCE = 0.025
"""The share by which doubling the cells may change a risk. For an error of second order, the
change is three times the error of the finer table, which is then below 1%."""


class Failure(StrEnum):
    """Why a risk cannot be given. Each value is a clause for the user."""

    TABLE_TOO_COARSE = "the votes at the boundary turn on detail finer than the table of integrals"
    TOO_CONCENTRATED = "the mistakes gather in places too small to be integrated reliably"
    KINK_AT_WALL = "the risk turns too sharply where the balls first meet a wall"
    BELOW_ROUNDING = "the risk is below 10⁻¹⁴, where rounding takes over"


def is_pure_noise(P: PlanarDistribution) -> bool:
    """Whether η = ½ everywhere, but for rounding. Then no rule has any excess risk."""
    return bool(sum(P.totals) < LEAST_RISK)


def safe_relative_cell(P: PlanarDistribution, votes: float) -> float:
    """The cell's side, as a share of the radius, at which the table's error starts to matter.

    The error of a ball's mean label is taken as (cell/radius)^(1 + min(β, 1)), with β = 0 if it is
    not declared. This sets it equal to the standard deviation 1/√votes of the labels' mean.
    """
    exponents = P.declared_exponents
    smoothness = 0 if exponents is None else min(exponents.beta, 1)
    return min(max(votes, 1) ** (-1 / (2 + 2 * smoothness)), _GREATEST_RELATIVE_CELL)


def table_suffices(coarse: CoarseQuadrature, n: int, estimate: RiskEstimate) -> bool:
    """Whether the table of integrals is fine enough for this ``estimate`` at sample size ``n``.

    The estimated error in small balls must be within its tolerance. Beyond that, many votes detect
    a small error in the mean label. Where that may matter, the risk of a window of the same radius
    is compared between the table and one with cells of twice the side.
    """
    if not estimate.is_resolved:
        return False
    if estimate.radius < LEAST_RADIUS:  # Its own estimate of the table's error covers such balls.
        return True
    if CELL_SIDE / estimate.radius < safe_relative_cell(coarse.P, estimate.votes):
        return True
    radius = min(estimate.radius, covering_radius(coarse.P, coarse.metric))
    fine, doubled = (
        window_estimate(accurate_balls(direct, low=radius, high=radius), n, radius).risk
        for direct in (coarse.denser, coarse.denser.coarsened(levels=1))
    )
    return abs(doubled - fine) <= _COARSENING_TOLERANCE * max(fine, estimate.risk) + LEAST_RISK
