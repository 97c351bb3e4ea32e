"""The plug-in rules' learning curves, at the best k or h for each n."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from ... import _checks
from ...distributions.planar import PlanarDistribution
from ..expected import MAX_N, listed
from .discs import CURVE
from .ladder import SMALLEST, STEP, Ladder, whole_ladder
from .risks import LEAST_RISK, TOO_FINE, Outcome, check, is_sound, neighbours, second_look, window

RULES = {"neighbours": "k", "window": "h"}

_FIRST_LOOK, _WALK = 300, 3200
"""The nodes on which the whole range of k or h is tried, and on which the walk downhill runs."""

_ENOUGH = 220
"""A risk gets a second look unless, in effect, this many nodes share it."""

_ROUNDING = "the risk is below 10⁻¹⁴, where rounding takes over"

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
    balls = whole_ladder(P, metric)
    few, some = balls.thinned(_FIRST_LOOK), balls.thinned(_WALK)
    best, risk = (_best_k, neighbours) if rule == "neighbours" else (_best_h, window)
    rows, why_not = {}, TOO_FINE
    for n in sorted(set(sizes)):
        value: Any = best(some, few, n)
        if value is None:
            break
        if (found := risk(balls, n, value)).risk < LEAST_RISK:
            why_not = _ROUNDING
            break
        if not is_sound(P, metric, n, found):
            break
        if np.sum((found.costs / found.risk) ** 2) > 1 / _ENOUGH:
            found = risk(second_look(P, metric, found, CURVE), n, value)
        rows[n] = (value, found.risk, found.radius, found.approximation, "")
    ended = (*[math.nan] * 4, why_not)
    columns = ["n", RULES[rule], "excess_risk", "radius", "approximation", "why_not"]
    return pd.DataFrame([(n, *rows.get(n, ended)) for n in sizes], columns=columns)


def _best_h(balls: Ladder, few: Ladder, n: int) -> float | None:
    # Under the rung at which windows hold a point or so, most are empty, and say +1.
    filled = np.searchsorted(few.log_mass.max(axis=0), -math.log(n))
    return _least(
        lambda place: SMALLEST * math.exp(STEP * place),
        lambda h: window(few, n, h, draft=True),
        lambda h: window(balls, n, h, draft=True),
        range(balls.top, max(min(int(filled), balls.top) - 2, -3), -1),
    )


def _best_k(balls: Ladder, few: Ladder, n: int) -> float | None:
    # Fewer neighbours than the first rung holds anywhere are beyond the method.
    fewest = max(0, int((math.log(n) + few.log_mass[:, 0].min()) / _K_STEP) - 1)
    return _least(
        lambda place: min(int(math.exp(_K_STEP * place)) | 1, (n - 1) | 1),
        lambda k: neighbours(few, n, int(k), draft=True),
        lambda k: neighbours(balls, n, int(k)),
        range(math.ceil(math.log(n) / _K_STEP), fewest - 1, -1),
    )


def _least(
    value: Callable[[float], float],
    draft: Callable[[float], Outcome],
    full: Callable[[float], Outcome],
    places: Sequence[int],
) -> float | None:
    """The value with the least risk, or None if it may lie among those that are not resolved."""
    full = cache(full)
    places = list({value(place): place for place in places}.values())
    at = min(range(0, len(places), 3), key=lambda i: draft(value(places[i])).risk)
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
        bend, slope, _ = np.polyfit(around, np.log(risks), 2)
        if bend > 1e-9:
            tried.append(value(-slope / (2 * bend)))
    return min(tried, key=lambda one: full(one).risk if full(one).resolved else math.inf)
