"""The sample size at which the histogram rule's expected excess risk falls to a target.

The curve is evaluated at powers of ten until it reaches the target. Brent's method then finds the
crossing of log risk against log n within the last decade, to one point or 0.1% of n.
"""

import math
from dataclasses import dataclass, field
from functools import cache

import pandas as pd
from scipy.optimize import brentq

from .. import _checks
from ..distributions.planar import PlanarDistribution, check_planar
from ..rules.histogram.learning_curve import CurvePoint, Schedule, side_schedule
from ..theory.majority import SMALLEST_RISK

_POWERS_OF_TEN = tuple(10**power for power in range(10))
"""The sizes that bracket the crossing. They end at 10⁹, as the dashboard's curves do."""

_LOG_N_TOLERANCE = 1e-3
"""The root finder's tolerance in log n. It is about the relative error of the risks themselves."""

_CONFIRMATION_FACTOR = 0.99
"""With the best s, a result is accepted once this fraction of its points misses the target."""


@dataclass(frozen=True)
class PointsNeeded:
    """The result of `points_needed`.

    Attributes
    ----------
    n : the size that first reaches the target. If none does, it is the largest that was tried:
        10⁹, or less where the exact curve ends sooner.
    s : the cell side used at that n.
    excess_risk : the expected excess risk at that n and s.
    reached : whether that risk is at most the target.
    target : the excess risk that was asked for.
    curve : a table of n, s and excess_risk, at the powers of ten that were tried and at ``n``.
    """

    n: int
    s: float
    excess_risk: float
    reached: bool
    target: float
    curve: pd.DataFrame = field(compare=False)

    def __repr__(self) -> str:
        outcome = "reached" if self.reached else "not reached"
        return (
            f"<PointsNeeded: target {self.target:g} {outcome} at n = {self.n:,}, "
            f"with s = {self.s:.3g} and excess risk {self.excess_risk:.3g}>"
        )


def points_needed(
    P: PlanarDistribution, excess_risk: float = 0.01, s: float | str = "best"
) -> PointsNeeded:
    """How many points bring the histogram rule's expected excess risk down to a target.

    The crossing is sought below the first power of ten that reaches the target, and found to one
    point or 0.1%. With the best s, a fresh search confirms that 1% fewer points are too few.

    Parameters
    ----------
    P : a planar distribution.
    excess_risk : the target.
    s : a fixed cell side, "best" or "theorem", as in `exact_learning_curve`.

    Returns
    -------
    A `PointsNeeded`, which also says whether the target is reached at all by n = 10⁹.

    Examples
    --------
    >>> from core import MarginDistribution
    >>> points_needed(MarginDistribution(gamma=0), 0.01, s=0.5).reached
    False
    """
    check_planar(P)
    target = _checks.number("excess_risk", excess_risk, low=SMALLEST_RISK, high=1)
    schedule: Schedule = cache(side_schedule(P, s))
    points = _powers_of_ten_until(schedule, target)
    n = max(points)
    reached = points[n].excess_risk <= target
    if reached and n > 1:
        n = _first_crossing(schedule, target, upper=n)
    point = schedule(n)
    if reached and s == "best":
        n, point = _confirm_with_fresh_searches(P, target, n, point)
    points[n] = point
    rows = [(size, *points[size]) for size in sorted(points)]
    return PointsNeeded(
        n=n,
        s=point.s,
        excess_risk=point.excess_risk,
        reached=reached,
        target=target,
        curve=pd.DataFrame(rows, columns=["n", "s", "excess_risk"]),
    )


def _powers_of_ten_until(schedule: Schedule, target: float) -> dict[int, CurvePoint]:
    """The curve at n = 1, 10, 100, …, until it reaches the target or ends."""
    points = {}
    for n in _POWERS_OF_TEN:
        point = schedule(n)
        if math.isnan(point.excess_risk):
            break
        points[n] = point
        if point.excess_risk <= target:
            break
    return points


def _first_crossing(schedule: Schedule, target: float, upper: int) -> int:
    """The least n that Brent's method finds to reach the target, which upper/10 misses."""
    tried = []

    def log_risk_over_target(log_n: float) -> float:
        n = round(math.exp(log_n))
        tried.append(n)
        # A risk below SMALLEST_RISK is given as 0. Half of it is below any target, and has a log.
        risk = max(schedule(n).excess_risk, SMALLEST_RISK / 2)
        return math.log(risk / target)

    brentq(log_risk_over_target, math.log(upper / 10), math.log(upper), xtol=_LOG_N_TOLERANCE)
    return min(n for n in tried if schedule(n).excess_risk <= target)


def _confirm_with_fresh_searches(
    P: PlanarDistribution, target: float, n: int, point: CurvePoint
) -> tuple[int, CurvePoint]:
    """Lower n by 1% at a time, for as long as a fresh search for the best s reaches the target.

    A search depends on the sizes that it has seen before, by a fraction of a per cent in risk.
    On a flat curve that is 1% of n or more.
    """
    while (fewer := int(_CONFIRMATION_FACTOR * n)) > 0:
        candidate = side_schedule(P, "best")(fewer)
        if math.isnan(candidate.excess_risk) or candidate.excess_risk > target:
            break
        n, point = fewer, candidate
    return n, point
