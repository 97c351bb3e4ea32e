"""The histogram rule's cells, and its risk against their side."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

import core
from core.plot import histogram

from ..model import controls
from ..model.view import Headline, Sweep, Topic, View
from ..model.words import count, figure


@dataclass(frozen=True)
class Cells:
    P: core.Distribution
    X: np.ndarray
    y: np.ndarray
    rule: core.HistogramRule
    cells: pd.DataFrame
    curve: pd.DataFrame
    s: float
    excess_risk: float
    approximation: float
    estimation: float
    cell_count: int
    wrong_cells: int
    empty_cells: int


def cells(P: core.Distribution, n: int, s: float, seed: int, draft: bool = False) -> Cells:
    X, y = P.sample(n, seed=seed)
    rule = core.HistogramRule(s=s).fit(X, y)
    found = core.cell_report(P, rule)
    table = found.table
    counts = (2, 3, 4, 6, 10, 16, 28) if draft else (2, 3, 4, 5, 6, 8, 10, 13, 16, 21, 28, 40, 100)
    curve = core.risk_against_s(P, n, [2 / count for count in counts])
    return Cells(
        P, X, y, rule, table, curve, s, found.excess_risk, found.approximation, found.estimation,
        len(table), int(table["wrong"].sum()),
        int((table["positives"] + table["negatives"] == 0).sum()),
    )  # fmt: skip


def cell_map(report: Cells) -> core.plot.Figure:
    found = core.cell_report(report.P, report.rule)
    return histogram.cell_map(report.P, found, report.X, report.y)


def risk_curve(report: Cells) -> core.plot.Figure:
    return histogram.risk_against_s(report.curve, report.s, report.excess_risk)


def describe(report: Cells) -> str:
    return (
        f"Excess risk **{figure(report.excess_risk)}** = {figure(report.approximation)} from "
        f"square cells (approximation) + {figure(report.estimation)} from wrong votes "
        f"(estimation). Of the {count(report.cell_count, 'cell')} drawn: {report.wrong_cells:,} "
        f"wrong, {report.empty_cells:,} empty."
    )


CELLS = View(
    "cells",
    "Learned cells",
    cells,
    (cell_map, risk_curve),
    describe,
    r"Excess risk $=R(f)-R^{*}=\int_{f\neq f^{*}}|2\eta-1|\,dP_X$, where $f^{*}$ is the best "
    "possible rule.",
    (controls.S, controls.N, controls.GAMMA, controls.ALPHA, controls.SEED),
    sweeps=(
        Sweep(controls.S, [round(2 / count, 2) for count in (2, 3, 4, 5, 6, 8, 10, 14, 20, 40)]),
        Sweep(controls.N, controls.N.rungs[1:-3]),
    ),
    headline=Headline("excess risk", lambda report: report.excess_risk),
    drafts=({"draft": True},),
)

TOPIC = Topic(
    "histogram", "Histogram", "A vote in every cell. How large should cells be?", (CELLS,)
)
