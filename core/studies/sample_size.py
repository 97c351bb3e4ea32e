"""The sample size at which a rule's expected excess risk falls to a target.

The curve is evaluated at powers of ten until it reaches the target. Brent's method then finds the
crossing of log risk against log n within the last decade, to one point or 0.1% of n, or
to 5% of n on a simulated curve.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

import pandas as pd
from scipy.optimize import brentq

from .. import _checks
from .._errors import InputError
from ..distributions.planar import PlanarDistribution, check_planar
from ..rules.histogram.learning_curve import side_schedule
from ..rules.method import Method
from ..rules.methods import RULES
from ..theory.majority import SMALLEST_RISK
from ._method_choice import curve_record
from .rule_curves import rule_curve

Point = dict[str, Any]
"""A row of a learning curve, without its n."""

_POWERS_OF_TEN = tuple(10**power for power in range(10))
"""The sizes that bracket the crossing. They end at 10⁹, as the dashboard's curves do."""

_LOG_N_TOLERANCE = 1e-3
"""The root finder's tolerance in log n. It is about the relative error of the risks themselves."""

_SIMULATED_LOG_N_TOLERANCE = 0.05
"""The same on a simulated curve, whose risks have standard errors of that order."""

_CONFIRMATION_FACTOR = 0.99
"""With the best s, a result is accepted once this fraction of its points misses the target."""


@dataclass(frozen=True)
class PointsNeeded:
    """The result of `points_needed`.

    Attributes
    ----------
    n : the size that first reaches the target. If none does, it is the largest that was tried:
        10⁹, or less where the curve ends sooner.
    tuning : the rule's parameters at that n, by name, such as s, k or h.
    excess_risk : the expected excess risk at that n and tuning.
    std_error : the standard error of that risk, which is 0 on an exact curve.
    reached : whether that risk is at most the target.
    target : the excess risk that was asked for.
    curve : a table of n, the tuning and excess_risk, at the powers of ten that were tried and at
        ``n``. A simulated one also has std_error.
    """

    n: int
    tuning: dict[str, Any] = field(hash=False)
    excess_risk: float
    std_error: float
    reached: bool
    target: float
    curve: pd.DataFrame = field(compare=False)

    @property
    def s(self) -> float | None:
        """The histogram's cell side at that n. It is None for the other rules."""
        return self.tuning.get("s")

    def __repr__(self) -> str:
        outcome = "reached" if self.reached else "not reached"
        tuning = "".join(f"{name} = {value:.3g} and " for name, value in self.tuning.items())
        error = f" ± {self.std_error:.1g}" if self.std_error else ""
        return (
            f"<PointsNeeded: target {self.target:g} {outcome} at n = {self.n:,}, "
            f"with {tuning}excess risk {self.excess_risk:.3g}{error}>"
        )


def points_needed(
    P: PlanarDistribution,
    excess_risk: float = 0.01,
    s: float | str = "best",
    rule: Any = "histogram",
    seed: int = 0,
) -> PointsNeeded:
    """How many points bring a rule's expected excess risk down to a target.

    The crossing is sought below the first power of ten that reaches the target. On an exact curve
    it is found to one point or 0.1%. With the histogram's best s, a fresh search confirms that 1%
    fewer points are too few. On a simulated curve n is an estimate: if the curve has the slope b,
    its relative error is about that of the risk divided by b.

    Parameters
    ----------
    P : a planar distribution.
    excess_risk : the target.
    s : the histogram's cell side: a number, "best" or "theorem", as in `exact_learning_curve`.
    rule : "histogram", "neighbours", "window", "tree", "svm", or anything else that
        `learning_curves` takes as a rule. It gets its best tuning at each n.
    seed : the seed of a simulated curve.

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
    record = curve_record(rule)
    seed = _checks.integer("seed", seed, low=0)
    is_histogram = record.exact_curve is RULES["histogram"].exact_curve
    if not is_histogram and not (isinstance(s, str) and s == "best"):
        raise InputError(
            f"s sets the histogram's cells, and {record.key!r} has none. Leave it out."
        )
    point_at = cache(
        _histogram_points(P, s) if is_histogram else partial(_rule_point, P, record, seed)
    )
    points = _powers_of_ten_until(point_at, target)
    n = max(points)
    reached = points[n]["excess_risk"] <= target
    if reached and n > 1:
        tolerance = _LOG_N_TOLERANCE if record.exact_curve else _SIMULATED_LOG_N_TOLERANCE
        n = _first_crossing(point_at, target, upper=n, tolerance=tolerance)
    point = point_at(n)
    if reached and is_histogram and s == "best":
        n, point = _confirm_with_fresh_searches(P, target, n, point)
    points[n] = point
    parameters = _parameter_names(record)
    columns = ["n", *parameters, "excess_risk", *([] if record.exact_curve else ["std_error"])]
    return PointsNeeded(
        n=n,
        tuning={name: point[name] for name in parameters},
        excess_risk=point["excess_risk"],
        std_error=point.get("std_error", 0.0),
        reached=reached,
        target=target,
        curve=pd.DataFrame([points[size] | {"n": size} for size in sorted(points)])[columns],
    )


def _histogram_points(P: PlanarDistribution, s: float | str) -> Callable[[int], Point]:
    """The histogram's curve at any n. Its search for the best s builds on the sizes before."""
    schedule = side_schedule(P, s)
    return lambda n: schedule(n)._asdict()


def _rule_point(P: PlanarDistribution, rule: Method, seed: int, n: int) -> Point:
    return rule_curve(P, [n], rule, seed).to_dict("records")[0]


def _parameter_names(rule: Method) -> list[str]:
    if rule.exact_curve is None and rule.simulated_curve is not None:
        return list(rule.simulated_curve.parameters)
    return [rule.exact_curve.parameter] if rule.exact_curve and rule.exact_curve.parameter else []


def _known_risk(point: Point, n: int) -> float:
    """The risk at a point that the answer depends on."""
    if math.isnan(point["excess_risk"]):
        raise InputError(
            f"The answer depends on the risk at n = {n:,}, which cannot be computed: "
            f"{point.get('why_not', 'the curve has none there').rstrip('.')}. Try another rule."
        )
    return point["excess_risk"]


def _powers_of_ten_until(point_at: Callable[[int], Point], target: float) -> dict[int, Point]:
    """The curve at n = 1, 10, 100, …, until it reaches the target or ends."""
    points: dict[int, Point] = {}
    for n in _POWERS_OF_TEN:
        if points and math.isnan(point_at(n)["excess_risk"]):
            break
        points[n] = point_at(n)
        if _known_risk(points[n], n) <= target:
            break
    return points


def _first_crossing(
    point_at: Callable[[int], Point], target: float, upper: int, tolerance: float
) -> int:
    """The least n that Brent's method finds to reach the target, which upper/10 misses."""
    tried = []

    def log_risk_over_target(log_n: float) -> float:
        n = round(math.exp(log_n))
        tried.append(n)
        # A risk below SMALLEST_RISK is given as 0. Half of it is below any target, and has a log.
        risk = max(_known_risk(point_at(n), n), SMALLEST_RISK / 2)
        return math.log(risk / target)

    brentq(log_risk_over_target, math.log(upper / 10), math.log(upper), xtol=tolerance)
    return min(n for n in tried if point_at(n)["excess_risk"] <= target)


def _confirm_with_fresh_searches(
    P: PlanarDistribution, target: float, n: int, point: Point
) -> tuple[int, Point]:
    """Lower n by 1% at a time, for as long as a fresh search for the best s reaches the target.

    A search depends on the sizes that it has seen before, by a fraction of a per cent in risk.
    On a flat curve that is 1% of n or more.
    """
    while (fewer := int(_CONFIRMATION_FACTOR * n)) > 0:
        candidate = _histogram_points(P, "best")(fewer)
        if math.isnan(candidate["excess_risk"]) or candidate["excess_risk"] > target:
            break
        n, point = fewer, candidate
    return n, point
