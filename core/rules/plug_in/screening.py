"""Screening of a dense grid of k or h for values that may have less risk than the best so far.

The risk can have several local minima, and on few quadrature nodes its error can exceed the
differences between them. So a value is ruled out only by a lower confidence bound on its risk.
While values remain whose risks are imprecise, nodes are added where those values make mistakes.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.ndimage import binary_dilation

from ..._arrays import Floats
from .discs import Care, Discs, is_mixed
from .ladder import STEP, Ladder, ladder
from .outcomes import radii_of_mistakes
from .sketch import GRAIN, Sketch

Scan = Callable[[Ladder, int, Floats], tuple[Floats, Floats]]
"""From balls, n and values of k or h to each ball's radius and cost, with a row for each value."""

_REFINEMENTS = (Care(nodes=987, arcs=3, strata=2), Care(nodes=2584, arcs=3, strata=2))
"""The quadratures that follow the sketch's, for as long as they are needed."""

_STANDARD_ERRORS = 1.5
"""The width of a confidence bound. The estimate of the error is itself on the high side."""

_GAIN = 0.015
"""A value that cannot lower the risk by this share is ruled out. Risks are good to about 1%."""

_PRECISE = 0.03
"""Risks with this relative error locate their minima, and need no more nodes."""

_BETWEEN = 1.25
"""Between two grid points, a sharp minimum can lie this factor below the lower of them."""

_MOST_CANDIDATES = 3
"""Each costs an accurate integral. More remain only where the risk is nearly level."""

_INNER_DISCS = 8
"""At d > 2 a Euclidean ball is a mixture of discs, down to this many times smaller."""


class Candidates(NamedTuple):
    """Local minima of the risk, lowest first, with the nodes and the balls that showed them.

    With ``all_ruled_out``, no value may beat the best, not even those beside it.
    """

    values: list[float]
    nodes: Discs
    balls: Ladder
    all_ruled_out: bool


def lower_bound(risk: float, error: float) -> float:
    """A lower confidence bound, taken in the logarithm because the error can exceed the risk."""
    return risk * math.exp(-_STANDARD_ERRORS * error / max(risk, 1e-300))


class Screening:
    """It keeps its last nodes and their balls, which often serve for the next n of a curve too."""

    def __init__(self, sketch: Sketch, scan: Scan) -> None:
        self._sketch, self._scan = sketch, scan
        self._last: tuple[Discs, Ladder] | None = None

    def candidates(
        self, n: int, values: Floats, step: float, best: float, best_risk: float
    ) -> Candidates:
        """The local minima among ``values`` that may beat ``best``, whose risk is accurate.

        Values within ``step`` of it in the logarithm get no more nodes: a local search is cheaper.
        """
        nodes, balls = self._sketch.discs, self._sketch.ladder
        values, refinements = np.union1d(values, [best]), list(_REFINEMENTS)
        while True:
            radii, costs = self._scan(balls, n, values)
            own, risks = int(np.searchsorted(values, best)), costs.sum(axis=1)
            errors = np.array([nodes.error(row) for row in costs])
            remaining = (
                _lower_bounds(nodes, costs, errors, own, best_risk) < (1 - _GAIN) * best_risk
            )
            far = np.abs(np.log(values / best)) > step
            if not refinements or not np.any(remaining & far & (errors > _PRECISE * risks)):
                break
            remaining[own] = True
            shares = costs[remaining] / risks[remaining, None]
            low, high = radii_of_mistakes(radii[remaining], shares)
            values = values[binary_dilation(remaining)]  # Their neighbours tell which are minima.
            if nodes is self._sketch.discs and self._last and _spans(self._last[1], low, high):
                nodes, balls = self._last
            else:
                nodes = nodes.refocused(refinements.pop(0), shares.sum(axis=0))
                balls = self._balls(nodes, low, high)
                self._last = nodes, balls
        found = [float(values[row]) for row in _local_minima(risks) if remaining[row]]
        return Candidates(found[:_MOST_CANDIDATES], nodes, balls, not remaining.any())

    def _balls(self, nodes: Discs, low: float, high: float) -> Ladder:
        """Balls at the sketch's radii from ``low`` to ``high``, and two more on each side."""
        logs = self._sketch.ladder.rungs
        first, last = np.searchsorted(logs, np.log([low, high])) + np.array([-2, 2])
        first = min(max(first, 0), len(logs) - 4)
        inner = math.ceil(math.log(_INNER_DISCS) / STEP) if is_mixed(nodes.P, nodes.metric) else 0
        start = max(first - inner, 0)
        logs = logs[start : max(last, first + 4)]
        return ladder(nodes, logs, GRAIN * np.exp(logs), first - start)


def _lower_bounds(
    nodes: Discs, costs: Floats, errors: Floats, own: int, best_risk: float
) -> Floats:
    """A bound on the least risk near each row's value. The row ``own`` has the ``best_risk``."""
    risks = costs.sum(axis=1)
    bounds = np.array(list(map(lower_bound, risks, errors)))
    # Values near the best share most of its error, so their difference is known better.
    shift = min(best_risk - risks[own], _STANDARD_ERRORS * errors[own])
    for row in np.flatnonzero(bounds < best_risk).tolist():
        paired = lower_bound(risks[row] + shift, nodes.error(costs[row] - costs[own]))
        bounds[row] = max(bounds[row], paired)
    for row in _local_minima(risks):
        if abs(row - own) > 1:
            bounds[row] /= min(risks[max(row - 1, 0) : row + 2].max() / risks[row], _BETWEEN)
    bounds[own] = best_risk
    return bounds


def _spans(balls: Ladder, low: float, high: float) -> bool:
    """Whether these radii lie between those measured, with one more on each side to interpolate."""
    return bool(balls.rungs[1] <= math.log(low) and math.log(high) <= balls.rungs[-2])


def _local_minima(risks: Floats) -> list[int]:
    """The places with less risk than their neighbours, lowest first. A plateau gives its first."""
    level = np.round(np.log(risks), 3)
    low = (np.diff(level, prepend=np.inf) < 0) & (np.diff(level, append=np.inf) >= 0)
    return sorted(np.flatnonzero(low).tolist(), key=level.__getitem__)
