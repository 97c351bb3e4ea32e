"""The search for the k or h with the least risk at one n, which is usually found to within 1%.

The risk can have several local minima, so there are three steps.

1. The *rough curve* takes every value of a grid, on a subsample of the coarse quadrature's balls.
   From its lowest point, a local search minimises the *pilot estimate*, which takes all of those
   balls. Adaptive quadrature gives the *accurate* risk where the search ends.
2. `screening` rules out the values of a dense grid that cannot be better. A local search starts
   from each local minimum that remains, and the risk is integrated where it may be the least.
3. A minimum that few nodes or interpolated radii may have misplaced is searched for again, on
   nodes that are adapted to it.

The thresholds here are empirical. They trade accurate integrals, which take most of the time,
against the chance of missing a better value.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from ..._arrays import Bools, Floats
from ...integrals.balls.base import Balls
from ...integrals.balls.mixture import accurate_balls
from .adaptive_quadrature import WIDE_RADIUS, AdaptiveQuadrature, Stage, meets_tolerance
from .coarse_quadrature import CoarseQuadrature
from .estimates import RiskEstimate
from .limits import LEAST_RISK, Failure, table_suffices
from .local_search import LocalMinimum, SearchGrid, local_minimum
from .parameters import TuningParameter
from .screening import PLATEAU_DECIMALS, Candidates, Screening, lower_bound

_SUBDIVISIONS = 3
"""The dense grid cuts each step into so many, because a minimum can be narrower than one step."""

_SUBSAMPLE_FACTOR = 8
"""The rough curve has so few nodes that it rules out only risks this many times the best one."""

_TABLE_SLACK = 0.99
"""A minimum is refused if the table's error could put a value beside it below this share of it."""

_LEAST_PILOT_RISK = LEAST_RISK / 100
"""A smaller pilot estimate is not refined: the true risk is taken to be below `LEAST_RISK`."""

_KINK_FACTOR = 1.15
"""Interpolation between radii can overstate the risk at a sharp minimum by this factor."""

_AGREEMENT = 0.04
"""If a cheap estimate is right to this share, the k or h that minimises it loses far less."""

_FEW_VOTES = 150
"""With fewer votes, their noise smooths the kink of the risk where a ball meets a wall."""

_MOSTLY_BIAS = 0.8
"""Where this share of the risk is approximation error, no noise smooths its kinks."""

_LEAST_GAIN = 0.004
"""In step 3, a minimum is moved only if that promises to lower the risk by this share."""

_RELOCATIONS = 2
"""The most times that it is moved. Each costs an accurate integral."""

_FINE_ARCS = 4
"""The arcs to a quarter of a disc where `_needs_fine_polygons` holds."""


class Optimum(NamedTuple):
    value: float
    """The k or h."""
    estimate: RiskEstimate
    """The accurate risk there."""


class Tuner:
    """Finds the best value of a ``parameter`` at one n after another, and reuses their lattices."""

    def __init__(
        self, coarse: CoarseQuadrature, parameter: TuningParameter, stages: Sequence[Stage]
    ) -> None:
        self.coarse = coarse
        self.parameter = parameter
        self.screening = Screening(coarse, parameter.rough_terms)
        self._usual = AdaptiveQuadrature(coarse, stages)
        fine_stages = [
            stage._replace(resolution=stage.resolution._replace(arcs=_FINE_ARCS))
            for stage in stages
        ]
        self._fine_polygons = AdaptiveQuadrature(coarse, fine_stages)

    def optimum(self, n: int) -> Optimum | Failure:
        """The best value at sample size ``n`` with its risk, or the reason why there is none."""
        if self.coarse.misses_signal:
            return Failure.TOO_CONCENTRATED
        return _Search(self, n).run()

    def quadrature_for(self, pilot: RiskEstimate) -> AdaptiveQuadrature:
        """The quadrature that suits a risk with this pilot estimate."""
        if self.coarse.metric == "euclidean" and _needs_fine_polygons(pilot):
            return self._fine_polygons
        return self._usual


class _Search:
    """The search at one sample size."""

    def __init__(self, tuner: Tuner, n: int) -> None:
        self._tuner = tuner
        self._coarse = tuner.coarse
        self._n = n
        self._grid = tuner.parameter.grid(tuner.coarse.subsample, n)
        self._dense_grid = self._grid._replace(step=self._grid.step / _SUBDIVISIONS)

    def run(self) -> Optimum | Failure:
        coarse, grid = self._coarse, self._grid
        rough_terms = self._tuner.parameter.rough_terms
        _, terms = rough_terms(coarse.subsample, self._n, np.array(grid.values))
        rough_curve = terms.sum(axis=1)
        start = grid.values[int(np.argmin(np.round(np.log(rough_curve), PLATEAU_DECIMALS)))]
        pilot_at = self._estimates_on(coarse.interpolated)
        first = local_minimum(grid, lambda value: pilot_at(value).risk, start)

        pilot = pilot_at(first.value)
        # The table's error could hide a lower risk at either end of the bracket.
        least_beside = min(one.risk - one.table_error for one in map(pilot_at, first.bracket))
        if not pilot.is_resolved or least_beside < _TABLE_SLACK * pilot.risk:
            return Failure.TABLE_TOO_COARSE
        if pilot.risk < _LEAST_PILOT_RISK:
            return Failure.BELOW_ROUNDING
        accurate = self._integrate(first.value, pilot)
        if isinstance(accurate, Failure):
            return accurate

        values = _subdivided(grid, kept=rough_curve < _SUBSAMPLE_FACTOR * accurate.risk)
        best = self._best_of_all(values, first, accurate, pilot_at)
        if best.estimate.risk < LEAST_RISK:
            return Failure.BELOW_ROUNDING
        if not table_suffices(coarse, self._n, best.estimate):
            return Failure.TABLE_TOO_COARSE
        return best

    def _best_of_all(
        self,
        values: Floats,
        first: LocalMinimum,
        first_estimate: RiskEstimate,
        pilot_at: Callable[[float], RiskEstimate],
    ) -> Optimum:
        """Steps 2 and 3: the best of the ``first`` minimum and of the others among ``values``.

        ``first_estimate`` is the accurate risk at the first, and ``pilot_at`` gives the pilot
        estimate at any value.
        """
        candidates = self._tuner.screening.candidates(
            self._n,
            values,
            best=first.value,
            best_risk=first_estimate.risk,
            local_range=self._grid.step,
        )
        # The estimate on the lattice with which the screening ended.
        if candidates.interpolated is self._coarse.interpolated:
            screened_at = pilot_at
        else:
            screened_at = self._estimates_on(candidates.interpolated)

        # Step 2: find the accurate risk at each new local minimum that may be the least.
        minima = {first: first_estimate}
        same_minimum = self._dense_grid.step / 4  # In the logarithm of the value.
        for start in map(self._grid.snap, candidates.values):
            minimum = local_minimum(self._dense_grid, lambda value: screened_at(value).risk, start)
            estimate = screened_at(minimum.value)
            is_known = any(
                abs(math.log(minimum.value / one.value)) < same_minimum for one in minima
            )
            if is_known or not estimate.is_resolved:
                continue
            bound = lower_bound(estimate.risk, candidates.direct.standard_error(estimate.terms))
            least_so_far = min(one.risk for one in minima.values())
            if bound > least_so_far * (_KINK_FACTOR if minimum.sharp else 1):
                continue
            accurate = self._integrate(minimum.value, pilot_at(minimum.value))
            if not isinstance(accurate, Failure) and accurate.is_resolved:
                minima[minimum] = accurate

        # Step 3: relocate those that may be misplaced, unless they are too high to become the best.
        least = min(one.risk for one in minima.values())
        results = []
        for minimum, accurate in minima.items():
            optimum = Optimum(minimum.value, accurate)
            if _is_well_located(minimum, candidates, screened_at(minimum.value), accurate):
                results.append(optimum)
            elif accurate.risk <= _KINK_FACTOR * least:
                quadrature = self._tuner.quadrature_for(pilot_at(minimum.value))
                results.append(self._relocated(optimum, quadrature))
        return min(results, key=lambda result: result.estimate.risk)

    def _relocated(self, best: Optimum, quadrature: AdaptiveQuadrature) -> Optimum:
        """Step 3: the best value near this one, on nodes that are adapted to it.

        The balls are read from the table, or for a mixture interpolated on a finer grid of radii.
        """
        latest = best.estimate
        for _ in range(_RELOCATIONS):
            balls = quadrature.comparison_balls(latest)
            value, nearby, ratio = self._best_nearby(best.value, balls)
            if ratio > 1 - _LEAST_GAIN:
                break
            predicted = ratio * best.estimate.risk
            estimator = partial(self._estimate, value)
            # Adaptive quadrature needs its pilot estimate on the coarse nodes.
            low, high = nearby.least_radius, nearby.greatest_radius
            pilot = estimator(accurate_balls(self._coarse.direct, low=low, high=high))
            result = quadrature.integrate(estimator, pilot, ceiling=best.estimate.risk)
            if isinstance(result, Failure):
                break
            latest = result
            if latest.risk < best.estimate.risk:
                best = Optimum(value, latest)
            # If it is much worse than predicted, the new nodes see errors that the last ones
            # missed. Only then is another round worth while.
            if latest.risk < (1 + _AGREEMENT) * predicted:
                break
        return best

    def _best_nearby(self, start: float, balls: Balls) -> tuple[float, RiskEstimate, float]:
        """The local minimum on these balls, its estimate, and its risk over that at ``start``."""
        estimates = self._estimates_on(balls)
        value = local_minimum(self._dense_grid, lambda one: estimates(one).risk, start).value
        return value, estimates(value), estimates(value).risk / max(estimates(start).risk, 1e-300)

    def _integrate(self, value: float, pilot: RiskEstimate) -> RiskEstimate | Failure:
        """The accurate risk at ``value``, from its ``pilot`` estimate."""
        return self._tuner.quadrature_for(pilot).integrate(partial(self._estimate, value), pilot)

    def _estimate(self, value: float, balls: Balls) -> RiskEstimate:
        return self._tuner.parameter.estimate(balls, self._n, value)

    def _estimates_on(self, balls: Balls) -> Callable[[float], RiskEstimate]:
        """The estimate on these balls as a function of k or h, which computes each value once."""
        return cache(lambda value: self._estimate(value, balls))


def _needs_fine_polygons(pilot: RiskEstimate) -> bool:
    """Whether the risk is so small, for the width of its discs, that their polygons' error shows.

    A wide disc's mean label near the boundary is a small difference of large parts. The smaller
    the risk, the narrower the discs at which that matters. The three cases are empirical.
    """
    return (
        (pilot.greatest_radius > 0.25 and pilot.risk < min(1e-4, 2 * pilot.approximation))
        or (pilot.least_radius > 0.15 and pilot.risk < 1e-5)
        or (pilot.greatest_radius > 0.08 and pilot.risk < 1e-7)
    )


def _is_well_located(
    minimum: LocalMinimum, candidates: Candidates, screened: RiskEstimate, accurate: RiskEstimate
) -> bool:
    """Whether a minimum that was found on few nodes, between tabulated radii, is the true one."""
    if minimum.sharp and screened.votes > _FEW_VOTES:
        return False
    if accurate.approximation > _MOSTLY_BIAS * accurate.risk and accurate.radius > WIDE_RADIUS:
        return False
    if candidates.all_ruled_out:
        return True
    agrees = abs(screened.risk - accurate.risk) <= _AGREEMENT * accurate.risk
    return agrees and meets_tolerance(candidates.direct, screened, _AGREEMENT)


def _subdivided(grid: SearchGrid, kept: Bools) -> Floats:
    """The values of the dense grid on those steps of ``grid`` that begin or end at a kept value."""
    steps = np.flatnonzero(kept[:-1] | kept[1:])
    points = np.unique(steps[:, None] * _SUBDIVISIONS + np.arange(_SUBDIVISIONS + 1))
    logs = np.interp(points / _SUBDIVISIONS, np.arange(len(kept)), np.log(grid.values))
    return np.unique([grid.snap(value) for value in np.exp(logs)])
