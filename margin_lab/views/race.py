"""Every method on the same samples: their learning curves."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

import core

from ..model import controls
from ..model.control_types import Ladder, Number
from ..model.presets import Preset
from ..model.view import Repeats, View
from ..model.words import count, figure
from .entrants import CHOSEN, able, cannot_run, left_out, list_methods, name_of, tuning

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

_RUNNER_UP = {
    "behind": "{name} is next, at {risk}.",
    "level": "{name} is level with it, at {risk}.",
    "too few samples": "{name} has {risk}, but the samples are too few to be sure of the order.",
    "unresolved": "{name} has {risk}, which is too small to compare.",
}
"""For each verdict of `core.race_ranking`, the words for the second method."""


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
    name = f"**{name_of(best.method)}**"
    risk = f"**{_mean(best)}** over {count(best.repeats, 'sample')}"
    if not others:
        sentence = f"At n = {best.n:,}, {name} has a mean excess risk of {risk}."
    else:
        second = others[0]
        sentence = (
            f"At n = {best.n:,}, the lowest mean excess risk is {risk}: {name}. "
        ) + _RUNNER_UP[second.verdict].format(name=name_of(second.method), risk=_mean(second))
    means = report.means
    if not means["resolved"].all():
        sentence += " Risks too small to measure are left out of the curves and the slopes."
    if (means["resolved"] & (means["excess_risk"] <= 0)).any():
        sentence += " A mean of 0 cannot be drawn on these axes."
    return sentence + left_out(report.methods, report.largest_n)


def _race_details(report: Race) -> str:
    return tuning(report.methods, with_guarantees=True) + (
        "\n\nTwo methods are compared by the ratio of their mean risks on the same samples. One is "
        "*next* if the ratio's approximate 95% interval lies above 1. Otherwise they are *level* "
        "if it lies between 0.8 and 1.25, and the samples are too few if it is wider."
    )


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
    repeats=Repeats(REPEATS, lambda report: report.means["repeats"].max()),
    other_runs=(
        Preset(
            "The long race, with every method",
            {"methods": tuple(core.METHODS), "race_n": 4000, "repeats": 10},
        ),
    ),
    unavailable=lambda P, methods, race_n: cannot_run(P, methods, race_n, RACE_N.label),
    details=_race_details,
    details_title="How the methods are tuned and compared",
)
