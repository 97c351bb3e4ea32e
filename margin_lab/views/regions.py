"""Every method on one sample: their decision regions."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

import core

from ..model import controls
from ..model.view import View
from ..model.words import figure
from .entrants import CHOSEN, able, cannot_run, left_out, list_methods, tuning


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
        close = [
            rule
            for rule in others
            if rule.excess_risk - best.excess_risk <= 2 * math.hypot(rule.std_error, best.std_error)
        ]
        level = [rule.name for rule in close if not (rule.std_error or best.std_error)]
        unsure = [rule.name for rule in close if rule.name not in level]
        names = best.name + (f", level with {' and '.join(level)}" if level else "")
        sentence = f"On this sample, the lowest true excess risk is {_risk(best)}: {names}."
        if unsure:
            sentence += f" The estimates are too rough to tell it from {' and '.join(unsure)}."
        if others[-1].name not in level + unsure:
            sentence += f" The highest is {_risk(others[-1])}: {others[-1].name}."
        sentence += " Another sample may give another order."
    else:
        sentence = f"On this sample, the true excess risk of {best.name} is {_risk(best)}."
    if report.P.d > 2:
        sentence += " The rules' maps are slices, where the other coordinates are 0."
    return sentence + left_out(report.methods, report.n)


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
    unavailable=lambda P, methods, n: cannot_run(P, methods, n, controls.N.label),
    details=lambda report: tuning(report.methods, with_guarantees=False),
    details_title="How each method is tuned",
)
