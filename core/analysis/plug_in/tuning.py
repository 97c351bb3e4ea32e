"""The plug-in rules' learning curves, at the best k or h for each n."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar

from ... import _checks
from ...distributions.planar import PlanarDistribution
from ..expected import MAX_N, listed
from .discs import search_discs
from .ladder import SMALLEST, STEP, Ladder, close_ladder, whole_ladder
from .looks import (
    CURVE,
    KEEN_CURVE,
    LEAST_RISK,
    MIXED_CURVE,
    TOO_NARROW,
    TOO_SHARP,
    WIDE,
    Looks,
    enough_step,
    within,
)
from .outcomes import Outcome, neighbours, window
from .risks import TOO_FINE, check, is_sound

Risks = Callable[[float], Outcome]

RULES = {"neighbours": "k", "window": "h"}

_FIRST_LOOK, _WALK = 300, 3200
"""The nodes on which the whole range of k or h is tried, and on which the walk downhill runs."""

_ROUNDING = "the risk is below 10⁻¹⁴, where rounding takes over"

_OFF_PARABOLA, _SHARP = 0.01, 0.35
"""In log risk: a parabola that misses by this much, or bends this much, does not find the best."""

_ENOUGH = 0.006
"""For wide balls the search's own nodes serve, if the estimate of their error is this small."""

_MISLED = 0.1
"""Where the search's risk was wrong by this share, other values are tried on the closer nodes."""

_K_STEP = math.log(1.4)


def tuned_curve(
    P: PlanarDistribution, ns: Iterable[int], rule: str, metric: str = "euclidean"
) -> pd.DataFrame:
    """The expected excess risk at each n, at the best odd k or the best h.

    Columns: n; k or h; excess_risk; radius, which is h, or the typical reach of the neighbours
    where they err; approximation, roughly the risk of those same balls with endless data; and
    why_not. From the first n at which the method runs out, that gives the reason, and the other
    columns are NaN.
    """
    check(P, metric)
    _checks.one_of("rule", rule, RULES)
    sizes = [_checks.integer("n", n, 1, MAX_N) for n in listed("ns", ns, "sample size")]
    tuner, rows, why_not = _Tuner(P, metric, rule), {}, ""
    for n in sorted(set(sizes)):
        if isinstance(row := tuner.row(n), str):
            why_not = row
            break
        rows[n] = (*row, "")
    ended = (*[math.nan] * 4, why_not)
    columns = ["n", RULES[rule], "excess_risk", "radius", "approximation", "why_not"]
    return pd.DataFrame([(n, *rows.get(n, ended)) for n in sizes], columns=columns)


class _Tuner:
    def __init__(self, P: PlanarDistribution, metric: str, rule: str) -> None:
        self.P, self.metric, self.rule = P, metric, rule
        self.search, self.balls = search_discs(P, metric), whole_ladder(P, metric, STEP)
        self.few, self.some = self.balls.thinned(_FIRST_LOOK), self.balls.thinned(_WALK)
        self.looks = Looks(self.search, MIXED_CURVE if self.search.mixed else CURVE)
        self.keen = Looks(self.search, KEEN_CURVE)
        self.risk: Callable[..., Outcome] = window if rule == "window" else neighbours

    def row(self, n: int) -> tuple[float, ...] | str:
        """The best value, its risk, its radius and its approximation; or why there are none."""
        best = _best_h if self.rule == "window" else _best_k
        exact = None if self.search.mixed else partial(self.searched, n, draft=True)
        if (value := best(self.few, self.some, exact, n)) is None:
            return TOO_FINE
        if isinstance(found := self.settled(n, value, rough := self.searched(n, value)), str):
            return found
        if not self.search.mixed and abs(rough.risk - found.risk) > _MISLED * found.risk:
            for other in _beside(self.rule, value, n):
                better = self.settled(n, other, self.searched(n, other))
                if not isinstance(better, str) and better.risk < found.risk:
                    value, found = other, better
                    break
        if found.risk < LEAST_RISK:
            return _ROUNDING
        if not is_sound(self.P, self.metric, n, found):
            return TOO_FINE
        return value, found.risk, found.radius, found.approximation

    def searched(self, n: int, value: float, draft: bool = False) -> Outcome:
        """The outcome on the search's nodes."""
        if self.search.mixed:
            return self.risk(self.balls, n, value)
        if self.rule == "window":
            return window(close_ladder(self.search, value, value), n, value, draft)
        return neighbours(replace(self.balls, about=self.search), n, int(value), draft)

    def settled(self, n: int, value: float, rough: Outcome) -> Outcome | str:
        """An outcome that can be trusted, or why there is none."""

        def risk(balls: Ladder) -> Outcome:
            return self.risk(balls, n, value)

        if rough.risk < LEAST_RISK / 100:
            return _ROUNDING
        if enough_step(self.search, rough, risk, 0.01) != STEP:
            return TOO_SHARP
        if (self.metric, self.P.d) == ("euclidean", 2) and rough.low > 0.2 and rough.risk < 1e-6:
            return self.keen.settle(rough, risk) or TOO_NARROW
        if rough.low > WIDE and within(self.search, rough, _ENOUGH):
            return rough
        return self.looks.settle(rough, risk) or TOO_NARROW


def _beside(rule: str, value: float, n: int) -> list[float]:
    if rule == "window":
        return [value / 1.1, value * 1.1]
    return [min(int(value * factor) | 1, (n - 1) | 1) for factor in (0.8, 1.25)]


def _best_h(few: Ladder, some: Ladder, exact: Risks | None, n: int) -> float | None:
    # Under the rung at which windows hold a point or so, most are empty, and say +1.
    filled = np.searchsorted(few.log_mass.max(axis=0), -math.log(n))
    return _least(
        lambda place: SMALLEST * math.exp(STEP * place),
        lambda h: window(few, n, h, draft=True),
        lambda h: window(some, n, h, draft=True),
        exact,
        range(few.top, max(min(int(filled), few.top) - 2, -3), -1),
    )


def _best_k(few: Ladder, some: Ladder, exact: Risks | None, n: int) -> float | None:
    # Fewer neighbours than the first rung holds anywhere are beyond the method.
    fewest = max(0, int((math.log(n) + few.log_mass[:, 0].min()) / _K_STEP) - 1)
    return _least(
        lambda place: min(int(math.exp(_K_STEP * place)) | 1, (n - 1) | 1),
        lambda k: neighbours(few, n, int(k), draft=True),
        lambda k: neighbours(some, n, int(k)),
        exact,
        range(math.ceil(math.log(n) / _K_STEP), fewest - 1, -1),
    )


def _least(
    value: Callable[[float], float],
    draft: Risks,
    full: Risks,
    exact: Risks | None,
    places: Sequence[int],
) -> float | None:
    """The value with the least risk, or None if it may lie among those that are not resolved.

    Where a ball first meets a wall, the risk can turn too sharply for a parabola, and for the
    ladder's rungs. The search then goes on with ``exact``.
    """
    full = cache(full)
    places = list({value(place): place for place in places}.values())
    drafts = {f"{draft(value(places[i])).risk:.2e}": i for i in range(0, len(places), 3)}
    close = [i for risk, i in drafts.items() if float(risk) <= 1.2 * min(map(float, drafts))]
    at = min(close, key=lambda i: full(value(places[i])).risk)
    while True:
        around = places[max(at - 1, 0) : at + 2]
        found = [full(value(place)) for place in around]
        risks = np.array([one.risk for one in found])
        if risks.min() >= full(value(places[at])).risk:
            break
        at = places.index(around[risks.argmin()])
    best = full(value(places[at]))
    if not best.resolved or min(one.risk - one.doubt for one in found) < 0.99 * best.risk:
        return None
    tried = [value(places[at])]
    if len(around) == 3 and risks.min() > 0:
        bend, slope, level = np.polyfit(around, np.log(risks), 2)
        if bend > 1e-9:
            tried.append(value(-slope / (2 * bend)))
            missed = math.log(full(tried[1]).risk + 1e-300) - level + slope**2 / (4 * bend)
            sharp = abs(missed) > _OFF_PARABOLA or bend > _SHARP
            if exact and sharp and best.low > WIDE and best.risk > LEAST_RISK:
                closer = minimize_scalar(
                    lambda place: math.log(exact(value(place)).risk + 1e-300),
                    bounds=(around[2], around[0]),
                    options={"xatol": 0.03, "maxiter": 8},
                )
                return value(closer.x)
    return min(tried, key=lambda one: full(one).risk if full(one).resolved else math.inf)
