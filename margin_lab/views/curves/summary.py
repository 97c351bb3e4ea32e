"""What the learning curves measure: each rule's slope beside its guarantee, and their order."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

import core

from .causes import ZERO_RISK
from .rules import SIZES

SLOPE_DECADES = 3
"""A quoted slope is the mean over this many powers of ten, at the end of its curve."""

EXACT_RTOL = 0.01
"""The relative error that an exact risk may have."""

LEAST_RATIO = 1.1
"""A smaller ratio of two risks would be rounded down to 1."""


class RuleSummary(NamedTuple):
    """What is measured and what is proved of one rule. A number that does not apply is NaN.

    - family: the name that the rules with one guarantee share, such as "plug-in".
    - slope: from first_n to last_n, the curve's last powers of ten. NaN if the risk reaches 0.
    - margin: half the width of a simulated slope's 95% interval. It is 0 for an exact one.
    - common_slope, common_margin: the same, up to the last n that all curves reach.
    - guarantee, and dense_guarantee, which needs a density bounded below. A fixed s has neither.
    - why_no_guarantee: the assumption of the rule's own guarantee that fails, if one does.
    - limit_slope: what the slope of the tuned curve tends to, in the margin family.
    """

    rule: str
    family: str
    slope: float
    margin: float
    first_n: float
    last_n: float
    common_slope: float
    common_margin: float
    guarantee: float
    dense_guarantee: float
    why_no_guarantee: str
    limit_slope: float


class Ranking(NamedTuple):
    """The rules at one n, within the errors of their risks.

    - lowest: those that no rule is clearly below.
    - highest: of the others, the one with the greatest risk, or "" if there are none.
    - ratio: its risk is at least this many times the lowest. None if that says nothing.
    """

    lowest: list[str]
    highest: str
    ratio: float | None


@lru_cache(maxsize=4)
def rates_of(P: core.PlanarDistribution) -> tuple[dict[Any, float], dict[Any, str]]:
    """By key: the exponent of each guarantee that applies to P, and why each other does not."""
    if P.level_set is None:
        return {}, {}
    rates = core.guarantees(P)
    rows = list(zip(rates["key"], rates["exponent"], rates["why_not"], strict=True))
    exponents = {key: exponent for key, exponent, why_not in rows if not why_not}
    return exponents, {key: why_not for key, _, why_not in rows}


@lru_cache(maxsize=16)
def known_limit(P: core.PlanarDistribution, limit_slope: Callable[[Any], float | None]) -> float:
    """``limit_slope(P)``, or NaN. It is cached, since several rules and frames share it."""
    limit = None if P.level_set is None else limit_slope(P)
    return np.nan if limit is None else limit


def slope_up_to(table: pd.DataFrame | None, n: float) -> tuple[float, float, float, float]:
    """The slope, margin, first_n and last_n of a `RuleSummary`, if its curve stopped at n."""
    known = None if table is None else table[table["excess_risk"].notna() & (table["n"] <= n)]
    if known is None or len(known) < 2:
        return np.nan, np.nan, np.nan, np.nan
    rows = known.tail(SLOPE_DECADES + 1)
    first_n, last_n = rows["n"].iloc[[0, -1]]
    if not rows["excess_risk"].all():
        return np.nan, np.nan, first_n, last_n
    if "std_error" not in rows:
        return rows["slope"].to_numpy()[1:].mean(), 0.0, first_n, last_n
    fit = core.simulated_slopes(rows.rename(columns={"rule": "method"})).iloc[0]
    return fit["slope"], (fit["high"] - fit["low"]) / 2, first_n, last_n


def summarise(
    P: core.PlanarDistribution,
    rule: str,
    table: pd.DataFrame | None,
    schedule: str,
    common_n: int | None,
) -> RuleSummary:
    """The summary of one rule. ``table`` is its curve, if that is ready."""
    guarantee, exact = core.RULES[rule].guarantee, core.RULES[rule].exact_curve
    exponents, reasons = rates_of(P)
    follows_schedule = exact is not None and "s" in exact.options
    if follows_schedule and schedule == "fixed":
        exponents = {}
    is_tuned = not follows_schedule or schedule == "best"
    slope, margin, first_n, last_n = slope_up_to(table, SIZES[-1])
    common_slope, common_margin, *_ = slope_up_to(table if common_n else None, common_n or 0)
    fallback = exponents.get(exact and exact.fallback_guarantee, np.nan)
    return RuleSummary(
        rule=rule,
        family=(guarantee or rule).replace("_", "-"),
        slope=slope,
        margin=margin,
        first_n=first_n,
        last_n=last_n,
        common_slope=common_slope,
        common_margin=common_margin,
        guarantee=exponents.get(guarantee, fallback),
        dense_guarantee=exponents.get(exact and exact.dense_guarantee, np.nan),
        why_no_guarantee=reasons.get(guarantee, ""),
        limit_slope=known_limit(P, exact.limit_slope) if exact and is_tuned else np.nan,
    )


def last_common_n(tables: dict[str, pd.DataFrame]) -> int | None:
    """The largest n at which every curve has a risk, leaving out simulated ones with none."""
    common = set(SIZES)
    for table in tables.values():
        known = set(table["n"][table["excess_risk"].notna()])
        if known or "std_error" not in table:
            common &= known
    return max(common, default=None)


def rows_at(tables: dict[str, pd.DataFrame], n: int) -> dict[str, pd.Series]:
    """The row at n of each curve that has a risk there, by rule."""
    index = SIZES.index(n)
    rows = {rule: table.iloc[index] for rule, table in tables.items() if index < len(table)}
    return {rule: row for rule, row in rows.items() if pd.notna(row["excess_risk"])}


def risk_interval(row: pd.Series) -> tuple[float, float]:
    """Where a row's true mean risk lies: Student's 95% interval, or an exact risk's tolerance."""
    risk = row["excess_risk"]
    margin = EXACT_RTOL * risk
    if "std_error" in row:
        if not risk:  # A few samples without an error set no bound on the mean.
            return 0.0, math.inf
        margin = max(margin, stats.t.ppf(0.975, df=row["repeats"] - 1) * row["std_error"])
    return risk - margin, max(risk + margin, ZERO_RISK)


def rank(tables: dict[str, pd.DataFrame], n: int) -> Ranking:
    """One risk is clearly below another if their intervals do not meet."""
    rows = rows_at(tables, n)
    intervals = {rule: risk_interval(row) for rule, row in rows.items()}
    ceiling = min(high for _, high in intervals.values())
    lowest = [rule for rule, (low, _) in intervals.items() if low <= ceiling]
    others = [rule for rule in intervals if rule not in lowest]
    if not others:
        return Ranking(lowest=lowest, highest="", ratio=None)
    highest = max(others, key=lambda rule: rows[rule]["excess_risk"])
    ratio = intervals[highest][0] / ceiling
    if ratio < LEAST_RATIO or ceiling == ZERO_RISK:
        return Ranking(lowest=lowest, highest=highest, ratio=None)
    unit = 10.0 ** (math.floor(math.log10(ratio)) - 1)  # Two digits are kept.
    return Ranking(lowest=lowest, highest=highest, ratio=math.floor(ratio / unit) * unit)
