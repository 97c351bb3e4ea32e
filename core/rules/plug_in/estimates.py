"""A plug-in rule's expected excess risk on one fixed quadrature rule.

The estimate is Σ |weight|·P(the vote in the ball is wrong), summed over the balls. Its quadrature
error is left to the caller. The error that the table of integrals causes in balls of only a few
cells is estimated here.

The *rough* functions serve the search for k or h. They take many values at once, and simplify the
vote's chance.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..._arrays import Floats
from ...integrals.balls.base import Balls
from ...integrals.balls.interpolated import InterpolatedBalls
from ...integrals.balls.table import CELL_SIDE, LEAST_RADIUS
from ...integrals.lattice.node_density import NodeDensity
from .vote_chances import (
    NEARLY_FULL,
    neighbour_chance,
    neighbour_masses,
    normal_neighbour_chance,
    window_chance,
)

VoteChance = Callable[[Floats, Any], Floats]
"""The chance of a vote for −1, from mean labels and an index. The index says which entries of an
array of shape (rows, balls) those labels belong to, and is ``...`` for all of them."""

_SMALL_RADIUS = 5 * CELL_SIDE
"""The table's error is estimated for balls with a smaller radius."""

_TABLE_ERROR_RADIUS, _GREATEST_ERROR_ROOT = 0.22 * CELL_SIDE, 0.7
"""What a ball's radius r adds to the risk is wrong by a share of about min(0.22·cell/r, 0.7)².
The square is the order of the table's interpolation. The two numbers are empirical."""

_TABLE_TOLERANCE = 0.005
"""The share of a risk that this error may reach, which is the tolerance of a single risk."""

_CHANCE_FLOOR = 1e-150
"""This is added to each chance of error, so that the terms can always serve as weights."""

_ZERO_RISK = 1e-140
"""A smaller risk may consist of that floor alone, and is reported as 0."""

_NEGLIGIBLE_TERM = 1e-3
"""Terms below this share of the mean term add up to less than this share of the risk."""

_ROUGH_FULL_FROM_N = 100
"""From this n on, a rough estimate treats nearly full windows as missing a few more points."""


class RiskEstimate(NamedTuple):
    """A risk, with what is needed to judge it and to refine it."""

    risk: float
    approximation: float
    """The risk if each ball voted by the sign of its mean label, as it would with endless data."""
    table_error: float
    """The estimated error that the table causes in small balls."""
    radius: float
    """The geometric mean of the balls' radii, weighted by their terms."""
    least_radius: float
    greatest_radius: float
    """Balls with radii between these two bear all but 0.1% of the risk."""
    votes: float
    """The mean number of labels in a ball, weighted by the terms."""
    terms: Floats
    """Each ball's part of the risk."""
    node_density: NodeDensity | None = None
    """The density of the nodes, if adaptive quadrature chose it."""

    @property
    def is_resolved(self) -> bool:
        """Whether the table's error in small balls is within the tolerance."""
        return self.table_error <= _TABLE_TOLERANCE * self.risk + 1e-300


def window_estimate(balls: Balls, n: int, h: float) -> RiskEstimate:
    """The risk of the window of radius ``h``, on the quadrature rule of ``balls``."""
    mass, mean_label = (values[None] for values in balls.at_radius(h))
    return _estimate(
        balls,
        radius=np.full(mass.shape, h),
        mean_label=mean_label,
        votes=n * mass,
        vote_chance=lambda labels, index: window_chance(n, mass[index], labels),
        row_weights=np.ones(1),
    )


def neighbour_estimate(balls: Balls, n: int, k: int) -> RiskEstimate:
    """The risk of ``k`` neighbours, on the quadrature rule of ``balls``.

    Given the ball out to neighbour k + 1, the k labels in it are independent. The risk is a mean
    over that ball's mass.
    """
    masses, weights = neighbour_masses(n, k)
    radius, mean_label = balls.with_mass(masses, votes=k)
    return _estimate(
        balls,
        radius=radius,
        mean_label=mean_label,
        votes=k,
        vote_chance=lambda labels, _: neighbour_chance(k, labels),
        row_weights=weights,
    )


def rough_window_terms(balls: InterpolatedBalls, n: int, hs: Floats) -> tuple[Floats, Floats]:
    """Each ball's radius, and roughly its part of the risk, both with shape (len(hs), balls)."""
    mass, mean_label = balls.at_radii(hs)
    if n >= _ROUGH_FULL_FROM_N:  # This avoids the long sums of nearly full windows.
        mass = np.minimum(mass, 1 - (NEARLY_FULL + 1) / n)
    radius = np.broadcast_to(hs[:, None], mass.shape)
    terms, _ = _terms(
        balls, radius, mean_label, lambda labels, index: window_chance(n, mass[index], labels)
    )
    return radius, terms


def rough_neighbour_terms(balls: InterpolatedBalls, n: int, ks: Floats) -> tuple[Floats, Floats]:
    """The same for odd ``ks``, from the ball of mean mass alone and the normal approximation."""
    radius, mean_label = balls.with_mass((ks + 1) / (n + 1), votes=1)
    k = np.broadcast_to(ks[:, None], mean_label.shape)
    terms, _ = _terms(
        balls, radius, mean_label, lambda labels, index: normal_neighbour_chance(k[index], labels)
    )
    return radius, terms


def radius_range(radius: Floats, terms: Floats) -> tuple[float, float]:
    """The least and the greatest ``radius`` among the balls whose ``terms`` are not negligible."""
    relevant = radius[terms >= _NEGLIGIBLE_TERM * terms.mean()]
    return float(relevant.min()), float(relevant.max())


def _terms(
    balls: Balls, radius: Floats, mean_label: Floats, vote_chance: VoteChance
) -> tuple[Floats, Floats]:
    """Each ball's part of the risk, and the table's error in each row.

    ``radius``, ``mean_label`` and the terms have shape (rows, balls). A row is one value of k or h,
    or one mass of the neighbours' ball.
    """
    chance = vote_chance(mean_label, ...)
    abs_weight = np.abs(balls.weight)
    table_error = np.zeros(len(chance))
    if (is_small := radius < _SMALL_RADIUS).any():
        small = np.nonzero(is_small)
        row, ball = small
        # As a ball shrinks, its mean label tends to 2η − 1 at its centre. What its size adds to
        # the chance in that limit comes from a band about the boundary, whose mass is proportional
        # to radius^min(α, 1). A ball below LEAST_RADIUS was given the mean label of that radius,
        # so its added part is scaled down by this law.
        exponents = balls.P.declared_exponents
        power = 1 if exponents is None else min(exponents.alpha, 1)
        limit = vote_chance(balls.signal[ball], small)
        added = (chance[small] - limit) * np.minimum(radius[small] / LEAST_RADIUS, 1) ** power
        chance[small] = limit + added

        relative_error = np.minimum(_TABLE_ERROR_RADIUS / radius[small], _GREATEST_ERROR_ROOT) ** 2
        errors = abs_weight[ball] * np.abs(added) * relative_error
        table_error += np.bincount(row, errors, minlength=len(chance))
    # Where the weight is negative the right label is −1, and the error has the chance 1 − chance.
    chance_of_error = np.abs(chance - (balls.weight < 0))
    return abs_weight * (chance_of_error + _CHANCE_FLOOR), table_error


def _estimate(
    balls: Balls,
    radius: Floats,
    mean_label: Floats,
    votes: Floats | int,
    vote_chance: VoteChance,
    row_weights: Floats,
) -> RiskEstimate:
    """The mean over the rows of ``radius`` and ``mean_label``, which have shape (rows, balls)."""
    terms, table_error = _terms(balls, radius, mean_label, vote_chance)
    terms *= row_weights[:, None]
    risk = float(terms.sum())
    has_wrong_sign = (mean_label < 0) != (balls.weight < 0)
    least_radius, greatest_radius = radius_range(radius, terms)
    return RiskEstimate(
        risk=risk if risk > _ZERO_RISK else 0.0,
        approximation=float(row_weights @ (has_wrong_sign * np.abs(balls.weight)).sum(axis=1)),
        table_error=float(row_weights @ table_error),
        radius=math.exp(np.sum(terms * np.log(radius)) / risk),
        least_radius=least_radius,
        greatest_radius=greatest_radius,
        votes=float(np.sum(terms * votes) / risk),
        terms=terms.sum(axis=0),
    )
