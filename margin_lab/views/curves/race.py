"""The race view: the measured learning curves of several methods on the same samples."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

import core

from ...model import controls
from ...model.control_types import GridNumber, Number
from ...model.presets import Preset
from ...model.view import Repeats, View
from ...model.words import count, figure
from .method_choice import (
    METHOD_CHOICE,
    method_table,
    name_of,
    omissions,
    runnable,
    tuning_list,
    why_nothing_runs,
)

RACE_N = GridNumber(
    name="race_n",
    label="the largest n",
    help="The race runs at this n, at half of it, at a quarter, and so on down to about 30.",
    default=1000,
    grid=(125, 250, 500, 1000, 2000, 4000, 8000, 16_000),
)
REPEATS = Number(
    name="repeats",
    label="samples of each size",
    help="More samples narrow the bands and the intervals, and take longer.",
    default=4,
    low=2,
    high=20,
    step=1,
)

SMALLEST_N = 30

_RUNNER_UP = {
    "behind": "{name} is next, at {risk}.",
    "level": "{name} is level with it, at {risk}.",
    "too few samples": "{name} has {risk}, but the samples are too few to be sure of the order.",
    "unresolved": "{name} has {risk}, which is too small to compare.",
}
"""For each verdict of `core.race_ranking`, the words for the second method."""


@dataclass(frozen=True)
class Race:
    """The rows so far, their three summaries, and the `method_table` of the chosen methods."""

    rows: pd.DataFrame
    means: pd.DataFrame
    slopes: pd.DataFrame
    ranking: pd.DataFrame
    methods: pd.DataFrame
    largest_n: int


def start_race(
    P: core.Distribution, race_n: int, repeats: int, methods: tuple[str, ...], seed: int
) -> core.Study:
    """The race at ``race_n`` points, at half as many, and so on down to the smallest n."""
    sizes = [race_n]
    while sizes[-1] // 2 >= SMALLEST_N:
        sizes.append(sizes[-1] // 2)
    return core.race(P, ns=sizes, repeats=repeats, methods=runnable(P, methods), seed=seed)


def race(rows: pd.DataFrame, P: core.Distribution, race_n: int, methods: tuple[str, ...]) -> Race:
    return Race(
        rows=rows,
        means=core.race_means(rows),
        slopes=core.race_slopes(rows),
        ranking=core.race_ranking(rows),
        methods=method_table(P, methods),
        largest_n=race_n,
    )


def race_curves(report: Race) -> core.plot.Figure:
    return core.plot.race(report.rows, largest_n=report.largest_n)


def slope_intervals(report: Race) -> core.plot.Figure:
    guarantees = report.methods.set_index("method")["guarantee"].to_dict()
    return core.plot.race_slopes(report.rows, guarantees)


def _mean_in_words(row: Any) -> str:
    """A mean risk, or an upper bound where it is too small to measure."""
    if row.resolved:
        return figure(row.excess_risk)
    return f"under about {figure(row.at_most, digits=1)}"


def _describe_race(report: Race) -> str:
    best, *others = report.ranking.itertuples()
    name = f"**{name_of(best.method)}**"
    risk = f"**{_mean_in_words(best)}** over {count(best.repeats, 'sample')}"
    if not others:
        sentence = f"At n = {best.n:,}, {name} has a mean excess risk of {risk}."
    else:
        second = others[0]
        runner_up = _RUNNER_UP[second.verdict].format(
            name=name_of(second.method), risk=_mean_in_words(second)
        )
        sentence = f"At n = {best.n:,}, the lowest mean excess risk is {risk}: {name}. {runner_up}"
    means = report.means
    if not means["resolved"].all():
        sentence += " Risks too small to measure are left out of the curves and the slopes."
    if (means["resolved"] & (means["excess_risk"] <= 0)).any():
        sentence += " A mean of 0 cannot be drawn on these axes."
    return sentence + omissions(report.methods, report.largest_n)


def _race_details(report: Race) -> str:
    return tuning_list(report.methods, with_guarantees=True) + (
        "\n\nTwo methods are compared by the ratio of their mean risks on the same samples. One is "
        "*next* if the ratio's approximate 95% interval lies above 1. Otherwise they are *level* "
        "if it lies between 0.8 and 1.25, and the samples are too few if it is wider."
    )


RACE = View(
    key="race",
    title="Race",
    question="Which method wins on the same samples?",
    compute=race,
    plots=(race_curves, slope_intervals),
    sentence=_describe_race,
    formula=r"All methods see the same samples. A slope $b$ fits risk $\approx c\,n^{-b}$ over "
    "the $n$ that were run, not in the limit, and its interval is approximate. A guarantee is a "
    "worst case as $n$ grows, proved for the theorem's own tuning, so a slope may lie on either "
    "side.",
    controls=(METHOD_CHOICE, RACE_N, controls.GAMMA, controls.ALPHA),
    more_controls=(REPEATS, controls.SEED),
    study=start_race,
    repeats=Repeats(REPEATS, lambda report: report.means["repeats"].max()),
    other_runs=(
        Preset(
            "The long race, with every method",
            {"methods": tuple(core.METHODS), "race_n": 4000, "repeats": 10},
        ),
    ),
    unavailable=lambda P, methods, race_n: why_nothing_runs(P, methods, race_n, RACE_N.label),
    details=_race_details,
    details_title="How the methods are tuned and compared",
)
