"""The report of the view with every rule's learning curve, whether exact or simulated."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

import core

from .causes import better_side_beyond_cap, grid_findings, window_against_cell
from .rules import SIZES, declared_curves, exact_rules, simulated_tables
from .summary import Ranking, RuleSummary, last_common_n, rank, summarise


@dataclass(frozen=True)
class Tapped:
    """The point whose map is shown, with its row if it has one.

    ``learnt`` is None if there is no map, and ``why_not`` then says why.
    """

    rule: str
    n: int
    row: pd.Series | None = None
    learnt: core.LearntBoundary | None = None
    why_not: str = ""


@dataclass(frozen=True)
class Curves:
    """The report of the learning curves. A number that does not apply is None.

    ``by_rule`` holds the curves that are ready, and ``summaries`` covers every rule, ready or not.
    ``curves`` and ``summary`` are the same as two tables, for Export and Code. With ``one_class``,
    η never crosses ½. ``compared_n`` is the last n that all curves reach, once the exact ones are
    ready and tuned, and ``ranking`` and ``risk_ratio`` are from `rank` at that n.
    ``share_of_samples`` is that for which the theorem's bound holds, rounded down.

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
    ranking: Ranking | None
    risk_ratio: float | None
    share_of_samples: float | None
    tapped: Tapped | None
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


@lru_cache(maxsize=48)
def curve_with_slopes(P: core.PlanarDistribution, rule: str, **options: Any) -> pd.DataFrame:
    """One rule's curve, with the slope that leads to each row from the row before.

    It is cached, so that a frame with one more rule computes only that one.
    """
    table = core.exact_learning_curve(P, SIZES, rule=rule, **options)
    table.insert(0, "rule", rule)
    return table.assign(slope=[np.nan, *core.local_slopes(table)])


@lru_cache(maxsize=16)
def curve_with_quantiles(
    P: core.PlanarDistribution, rule: str, seed: int, share: float | None, **options: Any
) -> pd.DataFrame:
    """The curve, with the 5% and 95% quantiles of the risk if its record declares them.

    With a ``share``, and if the rule takes the theorem's s, it also has that quantile, the
    theorem's bound on it, and whether the conditions of the bound hold.
    """
    table, quantiles = curve_with_slopes(P, rule, **options), exact_rules()[rule].quantiles
    if quantiles is None:
        return table
    low, high = quantiles(P, table, levels=(0.05, 0.95), seed=seed)
    table = table.assign(risk_q05=low, risk_q95=high)
    if share is None or "s" not in options:
        return table
    theorem = core.HistogramBound(core.margin_constants(P), options["tau"])
    points = list(zip(table["n"], table["s"], strict=True))
    return table.assign(
        bounded_quantile=quantiles(P, table, levels=[share], seed=seed)[0],
        bound=[theorem.bound(n, s) for n, s in points],
        is_proved=[all(theorem.conditions(n, s)) for n, s in points],
    )


@lru_cache(maxsize=8)
def fit_at(
    P: core.PlanarDistribution, rule: str, row: tuple[tuple[str, Any], ...], seed: int
) -> core.LearntBoundary:
    """It is cached, since each picture of a running study shows it again."""
    return core.learnt_boundary(P, dict(row), rule, seed=seed)


def tapped_point(
    P: core.PlanarDistribution, point: str, tables: dict[str, pd.DataFrame], seed: int | None
) -> Tapped:
    """Fit the rule at a point such as "tree_1e6". With no ``seed``, as in a draft, fit nothing."""
    rule, _, size = point.rpartition("_")
    n = int(float(size))
    if seed is None:
        return Tapped(rule, n, why_not="The map follows the curves.")
    if rule not in tables or n not in tables[rule]["n"].tolist():
        return Tapped(rule, n, why_not="This point has not been simulated.")
    row = tables[rule].iloc[SIZES.index(n)]
    if math.isnan(row["excess_risk"]):
        return Tapped(rule, n, why_not="The curve has no point here, and Details says why.")
    try:
        return Tapped(rule, n, row, learnt=fit_at(P, rule, tuple(row.dropna().items()), seed))
    except core.InputError as reason:
        return Tapped(rule, n, row, why_not=f"There is no map. {reason}")


def learning_curves(
    P: core.PlanarDistribution,
    schedule: str,
    s: float,
    tau: float,
    point: str,
    seed: int,
    rows: pd.DataFrame | None = None,
    rules: int | None = None,
) -> Curves:
    """Compute the exact curves, and add the ``rows`` that `simulate` has given so far.

    ``schedule`` sets the histogram's cell side: "best", "theorem" at confidence ``tau``, or
    "fixed" at ``s``. ``point`` names the point to map, or is "none". With a number of ``rules``,
    only so many exact curves are computed, and nothing that draws a sample.
    """
    if not any(P.totals):
        raise core.InputError(
            "η is ½ everywhere, so every rule has an excess risk of 0 and there is no curve to "
            "draw. Choose an η that differs from ½ somewhere."
        )
    is_draft = rules is not None
    settings = {"s": s if schedule == "fixed" else schedule, "tau": tau}
    has_bound = schedule == "theorem" and not is_draft
    share = math.floor(1e4 * (1 - 2 * math.exp(-tau))) / 1e4 if has_bound else None
    tables = {}
    for rule, curve in list(exact_rules().items())[:rules]:
        options = {name: settings[name] for name in curve.options if name in settings}
        if is_draft:
            tables[rule] = curve_with_slopes(P, rule, **options)
        else:
            tables[rule] = curve_with_quantiles(P, rule, seed, share, **options)
    is_comparable = schedule == "best" and len(tables) == len(exact_rules())

    causes: dict[str, Any] = {}
    if "histogram" in tables:
        sides = tables["histogram"]["s"].dropna()
        if len(sides) and schedule != "theorem":
            causes |= grid_findings(P, float(sides.iloc[-1]), is_best=schedule == "best")
        if schedule == "best":
            causes |= better_side_beyond_cap(P, tables["histogram"])
    tables |= simulated_tables(rows)
    compared_n = last_common_n(tables) if is_comparable else None
    ranking = None if compared_n is None else rank(tables, compared_n)
    if compared_n is not None:
        row = SIZES.index(compared_n)
        causes |= window_against_cell(P, tables["histogram"].iloc[row], tables["window"].iloc[row])
    summaries = {
        rule: summarise(P, rule, tables.get(rule), schedule, compared_n)
        for rule in declared_curves()
    }
    map_seed = None if is_draft else seed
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
        ranking=ranking,
        risk_ratio=ranking and ranking.ratio,
        share_of_samples=share,
        tapped=None if point == "none" else tapped_point(P, point, tables, map_seed),
        **causes,
    )
