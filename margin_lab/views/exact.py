"""The exact learning curve of every rule that declares one: the report and its two charts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import core

from .exact_causes import better_side_beyond_cap, grid_findings, window_against_cell

SIZES = tuple(10**power for power in range(2, 10))

SLOPE_DECADES = 3
"""A quoted slope is the mean over this many powers of ten, at the end of its curve."""


class RuleSummary(NamedTuple):
    """What is measured and what is proved of one rule. A number that does not apply is NaN.

    - family: the name that the rules with one guarantee share, such as "plug-in".
    - slope: the mean over the curve's last powers of ten, up to last_n. NaN if the risk reaches 0.
    - guarantee, and dense_guarantee, which needs a density bounded below. A fixed s has neither.
    - why_no_guarantee: the assumption of the rule's own guarantee that fails, if one does.
    - limit_slope: what the slope of the tuned curve tends to, in the margin family.
    """

    rule: str
    family: str
    slope: float
    last_n: float
    guarantee: float
    dense_guarantee: float
    why_no_guarantee: str
    limit_slope: float


@dataclass(frozen=True)
class Curves:
    """The report of the exact view. A number that does not apply is None.

    ``by_rule`` holds the curves that are ready, and ``summaries`` covers every rule, ready or not.
    ``curves`` and ``summary`` are the same as two tables, for Export and Code. With ``one_class``,
    η never crosses ½. ``compared_n`` is the last n that all curves reach, once all are ready and
    tuned.

    The other numbers are from `grid_findings`, `better_side_beyond_cap` and `window_against_cell`.
    """

    P: core.PlanarDistribution
    schedule: str
    by_rule: dict[str, pd.DataFrame]
    summaries: dict[str, RuleSummary]
    curves: pd.DataFrame
    summary: pd.DataFrame
    one_class: bool
    fixed_s: float | None
    compared_n: int | None
    cells_across: int | None = None
    approximation: float | None = None
    fitting_s: float | None = None
    alignment_gain: float | None = None
    capped_n: int | None = None
    uncapped_s: float | None = None
    uncapped_risk: float | None = None
    window_widening: float | None = None
    window_approximation: float | None = None
    wide_cell_approximation: float | None = None

    def curve(self, rule: str) -> pd.DataFrame:
        return self.by_rule[rule]

    def number(self, rule: str, name: str) -> float | None:
        """One number of a rule's summary."""
        value = getattr(self.summaries[rule], name)
        return None if np.isnan(value) else value

    # Lessons quote these five by name, and the lesson format keeps its names. No more are needed.
    histogram_slope = property(lambda self: self.number("histogram", "slope"))
    neighbours_slope = property(lambda self: self.number("neighbours", "slope"))
    window_slope = property(lambda self: self.number("window", "slope"))
    histogram_guarantee = property(lambda self: self.number("histogram", "guarantee"))
    plug_in_guarantee = property(lambda self: self.number("window", "guarantee"))


def declared_curves() -> dict[str, core.ExactCurve]:
    """The exact curves that the records declare, by the rule's key."""
    return {key: rule.exact_curve for key, rule in core.RULES.items() if rule.exact_curve}


@lru_cache(maxsize=48)
def curve_with_slopes(P: core.PlanarDistribution, rule: str, **options: Any) -> pd.DataFrame:
    """One rule's curve, with the slope that leads to each row from the row before.

    It is cached, so that a frame with one more rule computes only that one.
    """
    table = core.exact_learning_curve(P, SIZES, rule=rule, **options)
    table.insert(0, "rule", rule)
    return table.assign(slope=[np.nan, *core.local_slopes(table)])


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


def summarise(
    P: core.PlanarDistribution, rule: str, table: pd.DataFrame | None, schedule: str
) -> RuleSummary:
    """The summary of one rule. ``table`` is its curve, if that is ready."""
    guarantee, declared = core.RULES[rule].guarantee, declared_curves()[rule]
    exponents, reasons = rates_of(P)
    follows_schedule = "s" in declared.options
    if follows_schedule and schedule == "fixed":
        exponents = {}
    is_tuned = not follows_schedule or schedule == "best"
    slope = last_n = np.nan
    if table is not None and (known := ~np.isnan(table["excess_risk"].to_numpy())).any():
        slope = table["slope"].to_numpy()[known][-SLOPE_DECADES:].mean()
        last_n = np.array(SIZES)[known][-1]
    fallback = exponents.get(declared.fallback_guarantee, np.nan)
    return RuleSummary(
        rule=rule,
        family=(guarantee or rule).replace("_", "-"),
        slope=slope,
        last_n=last_n,
        guarantee=exponents.get(guarantee, fallback),
        dense_guarantee=exponents.get(declared.dense_guarantee, np.nan),
        why_no_guarantee=reasons.get(guarantee, ""),
        limit_slope=known_limit(P, declared.limit_slope) if is_tuned else np.nan,
    )


def last_common_n(tables: list[pd.DataFrame]) -> int | None:
    """The largest n at which every one of the curves has a risk."""
    known = np.all([table["excess_risk"].notna() for table in tables], axis=0)
    return SIZES[np.flatnonzero(known)[-1]] if known.any() else None


def exact_curves(
    P: core.PlanarDistribution, schedule: str, s: float, tau: float, rules: int | None = None
) -> Curves:
    """Compute the curves of the first ``rules`` rules, or of all.

    ``schedule`` sets the histogram's cell side: "best", "theorem" at confidence ``tau``, or
    "fixed" at ``s``.
    """
    if not any(P.totals):
        raise core.InputError(
            "η is ½ everywhere, so every rule has an excess risk of 0 and there is no curve to "
            "draw. Choose an η that differs from ½ somewhere."
        )
    declared = declared_curves()
    settings = {"s": s if schedule == "fixed" else schedule, "tau": tau}
    tables = {}
    for rule in list(declared)[:rules]:
        options = {name: settings[name] for name in declared[rule].options if name in settings}
        tables[rule] = curve_with_slopes(P, rule, **options)
    summaries = {rule: summarise(P, rule, tables.get(rule), schedule) for rule in declared}
    comparable = schedule == "best" and len(tables) == len(declared)
    compared_n = last_common_n(list(tables.values())) if comparable else None

    causes: dict[str, Any] = {}
    if "histogram" in tables:
        sides = tables["histogram"]["s"].dropna()
        if len(sides) and schedule != "theorem":
            causes |= grid_findings(P, float(sides.iloc[-1]), is_best=schedule == "best")
        if schedule == "best":
            causes |= better_side_beyond_cap(P, tables["histogram"])
    if compared_n is not None:
        row = SIZES.index(compared_n)
        causes |= window_against_cell(P, tables["histogram"].iloc[row], tables["window"].iloc[row])
    return Curves(
        P=P,
        schedule=schedule,
        by_rule=tables,
        summaries=summaries,
        curves=pd.concat(tables.values(), ignore_index=True),
        summary=pd.DataFrame(list(summaries.values())),
        one_class=not all(P.totals),
        fixed_s=s if schedule == "fixed" else None,
        compared_n=compared_n,
        **causes,
    )


def legend_name(report: Curves, rule: str) -> str:
    """The rule's key, and its schedule for s unless that is the best s."""
    if report.schedule == "best" or "s" not in declared_curves()[rule].options:
        return rule
    if report.schedule == "theorem":
        return f"{rule}, theorem's s"
    return f"{rule}, s = {report.fixed_s:g}"


def risk_chart(report: Curves) -> core.plot.Figure:
    tables = {legend_name(report, rule): table for rule, table in report.by_rule.items()}
    return core.plot.curve(tables, title="Exact mean excess risk")


def slope_chart(report: Curves) -> core.plot.Figure:
    # A level of None draws no line, and keeps its place, so that each line keeps its dashes.
    levels: dict[str, float | None] = {}
    for summary in report.summaries.values():
        name = f"{summary.family} guarantee"
        if levels.get(name) is None:
            levels[name] = report.number(summary.rule, "guarantee")
        if not np.isnan(summary.dense_guarantee):
            levels[f"{summary.family} if dense"] = summary.dense_guarantee
    return core.plot.curve_slopes(report.by_rule, levels, named=not any(levels.values()))
