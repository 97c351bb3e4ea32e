"""The view of decision regions: several methods fitted on one sample, each with its map."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

import core

from ...model import controls
from ...model.view import View
from ...model.words import figure, listed
from .method_choice import (
    METHOD_CHOICE,
    method_table,
    omissions,
    runnable,
    tuning_list,
    why_nothing_runs,
)

MAP_PIXELS = 180

_SIGNIFICANT_ERRORS = 2
"""Estimates are told apart, or from 0, if they differ by more than this many standard errors."""


@dataclass(frozen=True)
class Regions:
    """The sample X and y, and the rules that have been fitted on it so far.

    ``rules`` has a row for each, and ``pictures`` its square array of predicted labels. ``methods``
    is the `method_table` of all the chosen methods.
    """

    P: core.Distribution
    X: np.ndarray
    y: np.ndarray
    rules: pd.DataFrame
    pictures: pd.Series
    methods: pd.DataFrame
    n: int
    maps_per_chart: int


def start_regions(P: core.Distribution, n: int, methods: tuple[str, ...], seed: int) -> core.Study:
    return core.decision_regions(P, n, runnable(P, methods), seed=seed, pixels=MAP_PIXELS)


def regions(
    rows: pd.DataFrame, P: core.Distribution, n: int, methods: tuple[str, ...], seed: int
) -> Regions:
    # The sample and the rules share two charts, since two can stack on a phone and one cannot.
    rule_count = sum(core.METHODS[key].reaches(n) for key in runnable(P, methods))
    X, y = P.sample(n, seed)
    return Regions(
        P=P,
        X=X,
        y=y,
        rules=rows.drop(columns="labels"),
        pictures=rows["labels"],
        methods=method_table(P, methods),
        n=n,
        maps_per_chart=math.ceil((1 + rule_count) / 2),
    )


def first_maps(report: Regions) -> core.plot.Figure:
    """The sample, and as many rules as fit beside it."""
    rules = report.rules.assign(labels=report.pictures)[: report.maps_per_chart - 1]
    sample = (report.X, report.y)
    return core.plot.decision_regions(report.P, rules, sample, slots=report.maps_per_chart)


def other_maps(report: Regions) -> core.plot.Figure:
    rules = report.rules.assign(labels=report.pictures)[report.maps_per_chart - 1 :]
    return core.plot.decision_regions(report.P, rules, slots=report.maps_per_chart)


def _risk_in_words(rule: Any) -> str:
    if rule.std_error == 0:
        return f"**{figure(rule.excess_risk)}**"
    if rule.excess_risk < _SIGNIFICANT_ERRORS * rule.std_error:
        return f"**too small to measure** (standard error {figure(rule.std_error, digits=1)})"
    return f"about **{figure(rule.excess_risk, digits=2)}**"


def _comparison(best: Any, others: list[Any]) -> str:
    """The lowest and the highest risk. ``others`` are the remaining rules, by rising risk."""
    tied, too_close = [], []
    for rule in others:
        error_of_difference = math.hypot(rule.std_error, best.std_error)
        if rule.excess_risk - best.excess_risk > _SIGNIFICANT_ERRORS * error_of_difference:
            continue
        if error_of_difference == 0:
            tied.append(rule.name)
        else:
            too_close.append(rule.name)
    names = f"{best.name}, level with {listed(tied)}" if tied else best.name
    text = f"On this sample, the lowest true excess risk is {_risk_in_words(best)}: {names}."
    if too_close:
        text += f" The estimates are too rough to tell it from {listed(too_close)}."
    worst = others[-1]
    if worst.name not in tied + too_close:
        text += f" The highest is {_risk_in_words(worst)}: {worst.name}."
    return f"{text} Another sample may give another order."


def _describe_regions(report: Regions) -> str:
    best, *others = report.rules.sort_values("excess_risk", kind="stable").itertuples()
    if others:
        sentence = _comparison(best, others)
    else:
        sentence = f"On this sample, the true excess risk of {best.name} is {_risk_in_words(best)}."
    if report.P.d > 2:
        sentence += " The rules' maps are central slices."
    return sentence + omissions(report.methods, report.n)


REGIONS = View(
    key="regions",
    title="Decision regions",
    question="What does each method learn from one sample?",
    compute=regions,
    plots=(first_maps, other_maps),
    sentence=_describe_regions,
    formula=r"Each map has $x_1$ across and $x_2$ up. Excess risk is $\int|2\eta-1|\,dP_X$ over "
    "the points that a rule puts on the wrong side: exact for rules made of boxes, and otherwise "
    "estimated from the true η, ± one standard error.",
    controls=(METHOD_CHOICE, controls.N, controls.BOUNDARY, controls.SEED),
    needs_all_plots=True,
    study=start_regions,
    unavailable=lambda P, methods, n: why_nothing_runs(P, methods, n, controls.N.label),
    details=lambda report: tuning_list(report.methods, with_guarantees=False),
    details_title="How each method is tuned",
)
