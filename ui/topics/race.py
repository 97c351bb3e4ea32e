"""Every method on the same samples: their learning curves, and their decision regions."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

import core

from ..model import controls
from ..model.control_types import Ladder, Number, Several
from ..model.presets import Preset
from ..model.view import View
from ..model.words import count, figure

CHOSEN = Several(
    "methods",
    "methods",
    "Each is fitted and tuned on its training sample only. A plug-in rule estimates η, and says "
    "+1 where the estimate is at least ½.",
    ("histogram", "svm", "kernel"),
    {key: method.name for key, method in core.METHODS.items()},
)
RACE_N = Ladder(
    "race_n",
    "the largest n",
    "The race runs at this n, at half of it, at a quarter, and so on down to about 30.",
    1000,
    (125, 250, 500, 1000, 2000, 4000, 8000, 16_000),
)
REPEATS = Number(
    "repeats",
    "samples of each size",
    "More samples narrow the bands and the intervals, and take longer.",
    4, 2, 20, 1,
)  # fmt: skip


def able(P: core.Distribution, methods: tuple[str, ...]) -> list[str]:
    return [key for key in methods if not core.METHODS[key].why_not(P)]


def list_methods(P: core.Distribution, methods: tuple[str, ...]) -> pd.DataFrame:
    """Where each method stops, why it cannot run, and its guarantee if that applies to P."""
    listed = []
    rates = core.guarantees(P).set_index("key") if isinstance(P, core.MarginDistribution) else None
    for method in (core.METHODS[key] for key in methods):
        exponent, note = np.nan, "this distribution declares no α and γ"
        if rates is not None:
            rate = rates.loc[method.guarantee]
            exponent, note = (
                (rate.exponent, rate.source) if rate.applies else (np.nan, rate.why_not)
            )
        listed.append((method.key, method.largest_n, method.why_not(P), exponent, note))
    return pd.DataFrame(listed, columns=["method", "largest_n", "why_not", "guarantee", "note"])


def _cannot_run(P: core.Distribution, methods: tuple[str, ...], n: int, control: str) -> str:
    if not methods:
        return "No method is chosen. Pick at least one under **methods**."
    if not (running := [core.METHODS[key] for key in able(P, methods)]):
        return _left_out(list_methods(P, methods), n).strip()
    if not any(method.reaches(n) for method in running):
        reach = max(method.largest_n or n for method in running)
        return (
            f"No chosen method runs beyond n = {reach:,} here, because it would take too long. "
            f"Lower **{control}** to {reach:,}, or add a faster method."
        )
    return ""


def _name(key: str) -> str:
    return core.METHODS[key].name


def _left_out(methods: pd.DataFrame, n: int) -> str:
    """Which methods do not run at all, and which not as far as n."""
    unable = methods[methods["why_not"] != ""]
    text = "".join(f" {_name(one.method)} sits out: {one.why_not}." for one in unable.itertuples())
    slow = methods[(methods["why_not"] == "") & (methods["largest_n"] < n)]
    stops = "; ".join(f"{_name(one.method)} at n = {one.largest_n:,}" for one in slow.itertuples())
    return text + (f" Slow methods stop early: {stops}." if stops else "")


def _tuning(methods: pd.DataFrame, with_guarantees: bool) -> str:
    """A line for each method: how it is tuned, where it stops, and what is proved about it."""
    lines = []
    for one in methods.itertuples():
        tuning = core.METHODS[one.method].tuning
        line = f"- **{_name(one.method)}.** {tuning} Runs up to n = {one.largest_n:,}."
        if with_guarantees and math.isnan(one.guarantee):
            line += f" Its guarantee does not apply: {one.note}."
        elif with_guarantees:
            line += f" Guarantee {one.guarantee:.3f}: {one.note}."
        lines.append(line)
    return "\n".join(lines)


@dataclass(frozen=True)
class Race:
    rows: pd.DataFrame
    means: pd.DataFrame
    slopes: pd.DataFrame
    ranking: pd.DataFrame
    methods: pd.DataFrame
    largest_n: int


def start_race(
    P: core.Distribution, race_n: int, repeats: int, methods: tuple[str, ...], seed: int
) -> core.Study:
    ns = [race_n // 2**halvings for halvings in range(10) if race_n // 2**halvings >= 30]
    return core.race(P, ns, repeats, able(P, methods), seed=seed)


def race(rows: pd.DataFrame, P: core.Distribution, race_n: int, methods: tuple[str, ...]) -> Race:
    summaries = core.race_means(rows), core.race_slopes(rows), core.race_ranking(rows)
    return Race(rows, *summaries, list_methods(P, methods), race_n)


def race_curves(report: Race) -> core.plot.Figure:
    return core.plot.race(report.rows, largest_n=report.largest_n)


def slope_intervals(report: Race) -> core.plot.Figure:
    guarantees = report.methods.set_index("method")["guarantee"].to_dict()
    return core.plot.race_slopes(report.rows, guarantees)


def _mean(row: Any) -> str:
    return figure(row.excess_risk) if row.resolved else f"under about {figure(row.at_most, 1)}"


def _describe_race(report: Race) -> str:
    best, *others = report.ranking.itertuples()
    risk = f"**{_mean(best)}** over {count(best.repeats, 'sample')}"
    if not others:
        sentence = f"At n = {best.n:,}, **{_name(best.method)}** has a mean excess risk of {risk}."
    else:
        second = others[0]
        sentence = (
            f"At n = {best.n:,}, the lowest mean excess risk is {risk}: **{_name(best.method)}**. "
            f"{_name(second.method)} is {'next' if second.behind else 'too close to call'}, "
            f"at {_mean(second)}."
        )
    means = report.means
    if not means["resolved"].all():
        sentence += " Risks too small to measure are left out of the curves and the slopes."
    if (means["resolved"] & (means["excess_risk"] <= 0)).any():
        sentence += " A mean of 0 cannot be drawn on these axes."
    return sentence + _left_out(report.methods, report.largest_n)


RACE = View(
    "race",
    "Race",
    race,
    (race_curves, slope_intervals),
    _describe_race,
    r"All methods see the same samples. A slope $b$ fits risk $\approx c\,n^{-b}$ over the $n$ "
    "that were run, not in the limit, and its interval is approximate. A guarantee is a worst "
    "case as $n$ grows, proved for the theorem's own tuning, so a slope may lie on either side.",
    (CHOSEN, RACE_N, controls.GAMMA, controls.ALPHA),
    more=(REPEATS, controls.SEED),
    study=start_race,
    other_runs=(
        Preset(
            "The long race, with every method",
            {"methods": tuple(core.METHODS), "race_n": 4000, "repeats": 10},
        ),
    ),
    unavailable=lambda P, methods, race_n: _cannot_run(P, methods, race_n, RACE_N.label),
    details=lambda report: _tuning(report.methods, with_guarantees=True),
    details_title="How each method is tuned",
)


@dataclass(frozen=True)
class Regions:
    P: core.Distribution
    X: np.ndarray
    y: np.ndarray
    rules: pd.DataFrame
    pictures: pd.Series
    methods: pd.DataFrame
    n: int
    per_chart: int


def start_regions(P: core.Distribution, n: int, methods: tuple[str, ...], seed: int) -> core.Study:
    return core.decision_regions(P, n, able(P, methods), seed=seed, pixels=180)


def regions(
    rows: pd.DataFrame, P: core.Distribution, n: int, methods: tuple[str, ...], seed: int
) -> Regions:
    # The maps and the sample share two charts, since two can stack on a phone and one cannot.
    maps = 1 + sum(core.METHODS[key].reaches(n) for key in able(P, methods))
    X, y = P.sample(n, seed)
    rules = rows.drop(columns="labels")
    return Regions(P, X, y, rules, rows["labels"], list_methods(P, methods), n, math.ceil(maps / 2))


def first_maps(report: Regions) -> core.plot.Figure:
    rules = report.rules.assign(labels=report.pictures)[: report.per_chart - 1]
    return core.plot.decision_regions(report.P, rules, (report.X, report.y), slots=report.per_chart)


def other_maps(report: Regions) -> core.plot.Figure:
    rules = report.rules.assign(labels=report.pictures)[report.per_chart - 1 :]
    return core.plot.decision_regions(report.P, rules, slots=report.per_chart)


def _risk(rule: Any) -> str:
    if not rule.std_error:
        return f"**{figure(rule.excess_risk)}**"
    if rule.excess_risk < 2 * rule.std_error:
        return f"**too small to measure** (standard error {figure(rule.std_error, 1)})"
    return f"about **{figure(rule.excess_risk, 2)}**"


def _describe_regions(report: Regions) -> str:
    best, *others = report.rules.sort_values("excess_risk", kind="stable").itertuples()
    if others:
        level = [
            rule.name
            for rule in others
            if rule.excess_risk - best.excess_risk <= 2 * math.hypot(rule.std_error, best.std_error)
        ]
        names = best.name + (f", level with {' and '.join(level)}" if level else "")
        sentence = f"On this sample, the lowest true excess risk is {_risk(best)}: {names}."
        if others[-1].name not in level:
            sentence += f" The highest is {_risk(others[-1])}: {others[-1].name}."
        sentence += " Another sample may give another order."
    else:
        sentence = f"On this sample, the true excess risk of {best.name} is {_risk(best)}."
    if report.P.d > 2:
        sentence += " The rules' maps are slices, where the other coordinates are 0."
    return sentence + _left_out(report.methods, report.n)


REGIONS = View(
    "regions",
    "Decision regions",
    regions,
    (first_maps, other_maps),
    _describe_regions,
    r"Each map has $x_1$ across and $x_2$ up. Excess risk is $\int|2\eta-1|\,dP_X$ over the points "
    "that a rule puts on the wrong side: exact for rules made of boxes, and otherwise estimated "
    "from the true η, ± one standard error.",
    (CHOSEN, controls.N, controls.BOUNDARY, controls.SEED),
    together=True,
    study=start_regions,
    unavailable=lambda P, methods, n: _cannot_run(P, methods, n, controls.N.label),
    details=lambda report: _tuning(report.methods, with_guarantees=False),
    details_title="How each method is tuned",
)
