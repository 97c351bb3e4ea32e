"""Screening of a dense grid of k or h for values that may have less risk than the best so far.

The risk can have several local minima, and on few quadrature nodes its error can exceed the
differences between them. So a value is ruled out only when a lower confidence bound shows that it
cannot gain 1.5%. While values remain whose risks are imprecise, a larger lattice is taken.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.ndimage import binary_dilation

from ..._arrays import Floats
from ...integrals.balls.base import is_mixture
from ...integrals.balls.direct import DirectBalls, Resolution
from ...integrals.balls.interpolated import LOG_STEP, InterpolatedBalls, tabulate
from ...integrals.balls.mixture import LEAST_SECTION_RATIO
from .coarse_quadrature import COARSE_RELATIVE_CELL, CoarseQuadrature
from .estimates import radius_range

RoughTerms = Callable[[InterpolatedBalls, int, Floats], tuple[Floats, Floats]]
"""From balls, n and values of k or h to each ball's radius and term, with a row for each value."""

_REFINEMENTS = (Resolution(nodes=987, arcs=3, strata=2), Resolution(nodes=2584, arcs=3, strata=2))
"""The lattices that follow the coarse one, for as long as they are needed. Empirical."""

_STANDARD_ERRORS = 1.5
"""The width of a confidence bound. The estimate of the error is itself on the high side."""

_LEAST_GAIN = 0.015
"""A value that cannot lower the risk by this share is ruled out. Risks are good to about 1%."""

_PRECISE_ERROR = 0.03
"""Risks with this relative error locate their minima, and need no more nodes. Empirical."""

_DIP_FACTOR = 1.25
"""Between grid points, a sharp minimum may lie this factor below the lowest of them. Empirical."""

_MOST_CANDIDATES = 3
"""Each costs an accurate integral. More remain only where the risk is nearly level."""

PLATEAU_DECIMALS = 3
"""Log risks that agree to these decimals count as equal, so that noise makes no local minima."""


class Candidates(NamedTuple):
    """The result of screening."""

    values: list[float]
    """The local minima that were not ruled out, lowest first."""
    direct: DirectBalls
    interpolated: InterpolatedBalls
    """The last lattice, and its balls at the radii that those values need."""
    all_ruled_out: bool
    """Whether no value may beat the best so far, not even those beside it."""


def lower_bound(risk: float, error: float) -> float:
    """A lower confidence bound, taken in the logarithm because the error can exceed the risk."""
    return risk * math.exp(-_STANDARD_ERRORS * error / max(risk, 1e-300))


class Screening:
    """Screens values of k or h by their ``rough_terms``, first on the ``coarse`` quadrature.

    It keeps its last lattice, which often serves for the next n of a curve too.
    """

    def __init__(self, coarse: CoarseQuadrature, rough_terms: RoughTerms) -> None:
        self._coarse = coarse
        self._rough_terms = rough_terms
        self._kept: tuple[DirectBalls, InterpolatedBalls] | None = None

    def candidates(
        self, n: int, values: Floats, best: float, best_risk: float, local_range: float
    ) -> Candidates:
        """The local minima among ``values`` that may beat ``best``, whose risk is accurate.

        Values within ``local_range`` of it in the logarithm cause no refinement, because a local
        search is cheaper there.
        """
        direct, interpolated = self._coarse.direct, self._coarse.interpolated
        values = np.union1d(values, [best])
        refinements = list(_REFINEMENTS)
        while True:
            radii, terms = self._rough_terms(interpolated, n, values)
            best_row = int(np.searchsorted(values, best))
            risks = terms.sum(axis=1)
            errors = direct.standard_errors(terms)
            bounds = _lower_bounds(direct, terms, errors, best_row, best_risk)
            remaining = bounds < (1 - _LEAST_GAIN) * best_risk
            is_far = np.abs(np.log(values / best)) > local_range
            is_imprecise = errors > _PRECISE_ERROR * risks
            if not refinements or not np.any(remaining & is_far & is_imprecise):
                break

            # The new nodes follow the terms of the remaining values and the best, weighted equally.
            remaining[best_row] = True
            shares = terms[remaining] / risks[remaining, None]
            low, high = radius_range(radii[remaining], shares)
            values = values[binary_dilation(remaining)]  # Their neighbours tell which are minima.
            if direct is self._coarse.direct and self._kept and _covers(self._kept[1], low, high):
                direct, interpolated = self._kept
            else:
                direct = direct.adapted(refinements.pop(0), shares.sum(axis=0))
                interpolated = self._tabulated(direct, low, high)
                self._kept = direct, interpolated

        minima = [float(values[row]) for row in _local_minima(risks) if remaining[row]]
        return Candidates(
            values=minima[:_MOST_CANDIDATES],
            direct=direct,
            interpolated=interpolated,
            all_ruled_out=not remaining.any(),
        )

    def _tabulated(self, direct: DirectBalls, low: float, high: float) -> InterpolatedBalls:
        """Balls at the coarse grid's radii from ``low`` to ``high``, and two more on each side."""
        log_radii = self._coarse.interpolated.log_radii
        first, stop = np.searchsorted(log_radii, np.log([low, high])) + np.array([-2, 2])
        first = min(max(first, 0), len(log_radii) - 4)  # A cubic needs four.
        stop = max(stop, first + 4)
        start = first
        if is_mixture(direct.P, direct.metric):  # The smallest ball needs its sections too.
            start = max(first - math.ceil(math.log(LEAST_SECTION_RATIO) / LOG_STEP), 0)
        log_radii = log_radii[start:stop]
        cell_sides = COARSE_RELATIVE_CELL * np.exp(log_radii)
        return tabulate(direct, log_radii, cell_sides, first=first - start)


def _lower_bounds(
    direct: DirectBalls, terms: Floats, errors: Floats, best_row: int, best_risk: float
) -> Floats:
    """A lower confidence bound on the least risk near each value.

    ``terms`` has a row for each value, and ``errors`` the standard error of each row's sum. The
    accurate risk of the row ``best_row`` is ``best_risk``.
    """
    risks = terms.sum(axis=1)
    bounds = np.array([lower_bound(risk, error) for risk, error in zip(risks, errors, strict=True)])
    # Values near the best share most of its error, so it serves as a control variate. An upward
    # correction can rule values out, and so is trusted only up to the best row's confidence bound.
    correction = min(best_risk - risks[best_row], _STANDARD_ERRORS * errors[best_row])
    may_be_better = np.flatnonzero(bounds < best_risk)
    errors_of_differences = direct.standard_errors(terms[may_be_better] - terms[best_row])
    for row, error in zip(may_be_better.tolist(), errors_of_differences, strict=True):
        bounds[row] = max(bounds[row], lower_bound(risks[row] + correction, error))
    # Another local minimum may dip between the grid points, by as much as its neighbours rise.
    for row in _local_minima(risks):
        if abs(row - best_row) > 1:
            rise = risks[max(row - 1, 0) : row + 2].max() / risks[row]
            bounds[row] /= min(rise, _DIP_FACTOR)
    bounds[best_row] = best_risk
    return bounds


def _covers(balls: InterpolatedBalls, low: float, high: float) -> bool:
    """Whether the balls' grid covers these radii, with one more point on each side."""
    return bool(balls.log_radii[1] <= math.log(low) and math.log(high) <= balls.log_radii[-2])


def _local_minima(risks: Floats) -> list[int]:
    """The indices with less risk than their neighbours, lowest first. A plateau gives its first."""
    level = np.round(np.log(risks), PLATEAU_DECIMALS)
    is_minimum = (np.diff(level, prepend=np.inf) < 0) & (np.diff(level, append=np.inf) >= 0)
    return sorted(np.flatnonzero(is_minimum).tolist(), key=lambda row: level[row])
