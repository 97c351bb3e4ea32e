"""The histogram rule's cells, and its risk against their side."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

import core

from ..model import controls
from ..model.view import Headline, Sweep, Topic, View
from ..model.words import count, figure
from .common import GROWING_N, cells_are_slow, slice_note
from .many_samples import MANY_SAMPLES

DRAFT_SIDES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 1.0)
"""Multiples of one side, so that one set of integrals serves them all."""


@dataclass(frozen=True, kw_only=True)
class FittedCells:
    """A sample, the votes of its cells, and a curve of mean risks to draw beside them."""

    P: core.PlanarDistribution
    X: np.ndarray
    y: np.ndarray
    cell_report: core.CellReport
    cells: pd.DataFrame
    curve: pd.DataFrame


@dataclass(frozen=True, kw_only=True)
class CellsReport(FittedCells):
    s: float
    # This sample's excess risk, and its two parts.
    excess_risk: float
    approximation: float
    estimation: float
    cell_count: int
    wrong_cells: int
    empty_cells: int
    # The slider's s with the least mean excess risk. A draft has none.
    best_s: float | None
    best_mean_risk: float | None
    better_s_above_one: float | None


@lru_cache(maxsize=32)  # Moving s or the seed does not change it.
def mean_risks(P: core.PlanarDistribution, n: int, draft: bool) -> pd.DataFrame:
    """The mean excess risk at every s of the slider, or in a draft, at a few of them."""
    return core.risk_against_s(P, n, DRAFT_SIDES if draft else np.arange(2, 101) / 100)


def side_above_one(P: core.PlanarDistribution, n: int, best_s: float | None) -> float | None:
    """A better side, if the best s is 1 only because larger ones are not allowed."""
    side_and_risk = core.better_side_above_one(P, n) if best_s == 1 else None
    return side_and_risk[0] if side_and_risk else None


def fit_cells(
    P: core.PlanarDistribution, n: int, s: float, seed: int, draft: bool = False
) -> CellsReport:
    X, y = P.sample(n, seed=seed)
    cell_report = core.cell_report(P, core.HistogramRule(s=s).fit(X, y))
    cells = cell_report.table
    points_per_cell = cells["positives"].to_numpy() + cells["negatives"].to_numpy()
    curve = mean_risks(P, n, draft)
    best_s = best_mean_risk = None
    if not draft:
        risks = curve["excess_risk"].to_numpy()
        best_mean_risk = risks.min()
        best_s = curve["s"].to_numpy()[risks == best_mean_risk].max()
    return CellsReport(
        P=P,
        X=X,
        y=y,
        cell_report=cell_report,
        cells=cells,
        curve=curve,
        s=s,
        excess_risk=cell_report.excess_risk,
        approximation=cell_report.approximation,
        estimation=cell_report.estimation,
        cell_count=len(cells),
        wrong_cells=int(cells["wrong"].to_numpy().sum()),
        empty_cells=int(np.sum(points_per_cell == 0)),
        best_s=best_s,
        best_mean_risk=best_mean_risk,
        better_s_above_one=side_above_one(P, n, best_s),
    )


def cell_map(report: CellsReport) -> core.plot.Figure:
    return core.plot.cells(report.P, report.cell_report, report.X, report.y)


def risk_curve(report: CellsReport) -> core.plot.Figure:
    sample = report.s, report.excess_risk
    return core.plot.risk_against_s(report.curve, sample, best=report.best_s is not None)


def above_one_note(better_s: float | None) -> str:
    """A sentence to append if `side_above_one` found a better side."""
    if better_s is None:
        return ""
    return f" It is 1 only because [BS] stops there: s = {better_s:g} would do better."


def _describe_best_s(report: CellsReport) -> str:
    if report.best_mean_risk is None:
        return "The best s on the slider is still to be found…"
    risk = (
        f"of {figure(report.best_mean_risk)}" if report.best_mean_risk else "too small to measure"
    )
    return f"The best s on the slider is **{report.best_s:g}**, with a mean excess risk {risk}."


def describe(report: CellsReport) -> str:
    return (
        f"Excess risk **{figure(report.excess_risk)}** = {figure(report.approximation)} from "
        f"square cells (approximation) + {figure(report.estimation)} from wrong votes "
        f"(estimation). Of {count(report.cell_count, 'cell')} drawn: {report.wrong_cells:,} "
        f"wrong, {report.empty_cells:,} empty. {_describe_best_s(report)}"
    )


def details(report: CellsReport) -> str:
    return (
        "A vote is wrong if the other label would cost less in its cell. Empty and tied cells say "
        f"+1.{slice_note(report)} The best s has the least mean excess risk over all samples of "
        f"this size.{above_one_note(report.better_s_above_one)}"
    )


_FALLING_SIDES = np.unique(np.geomspace(start=0.03, stop=1, num=26).round(2))[::-1].tolist()

CELLS = View(
    key="cells",
    title="Learned cells",
    question="How large should the histogram's cells be?",
    compute=fit_cells,
    plots=(cell_map, risk_curve),
    sentence=describe,
    formula=r"Excess risk $=R(f)-R^{*}=\int_{f\neq f^{*}}|2\eta-1|\,dP_X$, where $f^{*}$ is the "
    "best possible rule.",
    controls=(controls.S, controls.N, controls.GAMMA, controls.ALPHA, controls.SEED),
    sweeps=(Sweep(controls.S, _FALLING_SIDES), GROWING_N),
    headline=Headline("excess risk", lambda report: report.excess_risk),
    drafts=({"draft": True},),
    slow=cells_are_slow,
    details=details,
)

TOPIC = Topic(
    slug="histogram",
    title="Histogram",
    blurb="A vote in every cell. How large should cells be?",
    views=(CELLS, MANY_SAMPLES),
)
