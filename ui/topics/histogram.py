"""The histogram rule's cells, and the home page's picture of them."""

import numpy as np

import core
from core.plot import histogram, maps

from ..model import controls, presets
from ..model.view import Result, Sweep, Topic, Values, View
from ..model.words import count, figure, percent
from .common import draw_sample, fit_histogram, growing_n, slice_note


def inspect_cells(P: core.MarginDistribution, rule: core.HistogramRule) -> Values:
    report = core.cell_report(P, rule)
    table = report.table  # The costs sum to report.excess_risk.
    return locals()


def vary_s(P: core.MarginDistribution, n: int, s: float) -> Values:
    sides = {2 / cells for cells in (2, 3, 4, 5, 6, 8, 10, 13, 16, 21, 28, 40, 100)}
    curve = core.risk_against_s(P, n, sorted({s, *sides}))
    return locals()


def _describe(result: Result) -> str:
    report, table = result.report, result.table
    empty = ((table["positives"] + table["negatives"]) == 0).sum()
    return (
        f"Excess risk **{figure(report.excess_risk)}** = {figure(report.approximation)} from "
        f"square cells (approximation) + {figure(report.estimation)} from wrong votes "
        f"(estimation). Of the {count(len(table), 'cell')} drawn: {table['wrong'].sum():,} wrong, "
        f"{empty:,} empty.{slice_note(result)}"
    )


def _cell_map(result: Result) -> histogram.Figure:
    return histogram.cell_map(result.P, result.report, result.X, result.y)


def _caption(result: Result) -> str:
    return f"n = {result.n:,}, s = {result.s:.3g}: excess risk {figure(result.report.excess_risk)}"


CELLS = View(
    "cells",
    "Learned cells",
    (draw_sample, fit_histogram, inspect_cells, vary_s),
    (_cell_map, lambda r: histogram.risk_against_s(r.curve, r.s, r.report.excess_risk)),
    _describe,
    r"Excess risk $=R(f)-R^{*}=\int_{f\neq f^{*}}|2\eta-1|\,dP_X$, where $f^{*}$ is the best "
    "possible rule.",
    (controls.S, controls.N, controls.GAMMA, controls.ALPHA, controls.SEED),
    sweeps=(
        Sweep(
            controls.S,
            lambda r: (2 / np.unique(np.geomspace(2, 80, 30).round())).tolist(),
            _caption,
        ),
        Sweep(controls.N, growing_n, _caption),
    ),
)

TOPIC = Topic(
    "histogram", "Histogram", "A vote in every cell. How large should cells be?", (CELLS,)
)


def _introduce(result: Result) -> str:
    best = result.P.bayes_risk()
    return (
        f"The best possible rule errs on {percent(best)} of new points. A vote in each cell, "
        f"learnt from these {result.n:,}, errs on {percent(best + result.report.excess_risk)}. "
        f"The gap, **{figure(result.report.excess_risk)}**, is its true excess "
        f"risk.{slice_note(result)}"
    )


OVERVIEW = View(
    "overview",
    "The truth, and what is learnt",
    (draw_sample, fit_histogram, inspect_cells),
    (lambda r: maps.eta_map(r.P, r.X, r.y), _cell_map),
    _introduce,
    r"The first map is $\eta(x)=P(y=+1\mid x)$, the truth. The second is what is learnt.",
    (controls.GAMMA, controls.ALPHA, controls.N, controls.SEED),
    more=(controls.S,),
    presets=presets.TOUR,
)
