"""The histogram rule's cells, and its risk against their side."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

import core

from ..model import controls
from ..model.view import Headline, Sweep, Topic, View
from ..model.words import count, figure
from .common import GROWING_N, slice_note

DRAFT_SIDES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 1.0)
"""Multiples of one side, so that one set of integrals serves them all."""


@dataclass(frozen=True)
class Learnt:
    """A sample, what its cells say, and a curve of mean risks to set beside it."""

    P: core.PlanarDistribution
    X: np.ndarray
    y: np.ndarray
    learnt: core.CellReport
    cells: pd.DataFrame
    curve: pd.DataFrame


@dataclass(frozen=True)
class Cells(Learnt):
    """The first risks are this sample's. A draft has no best s.

    ``s_above_one`` is from `side_above_one`.
    """

    s: float
    excess_risk: float
    approximation: float
    estimation: float
    cell_count: int
    wrong_cells: int
    empty_cells: int
    best_s: float | None
    best_mean_risk: float | None
    s_above_one: float | None


@lru_cache(maxsize=32)
def mean_risks(P: core.PlanarDistribution, n: int, draft: bool) -> pd.DataFrame:
    """At every s of the slider, or at a few of them. It is kept while s or the seed moves."""
    return core.risk_against_s(P, n, DRAFT_SIDES if draft else np.arange(2, 101) / 100)


def side_above_one(P: core.PlanarDistribution, n: int, best_s: float | None) -> float | None:
    """A better side, where the best s is 1 only because larger ones are not allowed."""
    found = core.better_side_above_one(P, n) if best_s == 1 else None
    return found[0] if found else None


def limit_note(s_above_one: float | None) -> str:
    if s_above_one is None:
        return ""
    return f" It is 1 only because [BS] stops there: s = {s_above_one:g} would do better."


def cells(P: core.PlanarDistribution, n: int, s: float, seed: int, draft: bool = False) -> Cells:
    X, y = P.sample(n, seed=seed)
    learnt = core.cell_report(P, core.HistogramRule(s=s).fit(X, y))
    table, curve = learnt.table, mean_risks(P, n, draft)
    points = table["positives"].to_numpy() + table["negatives"].to_numpy()
    best_s = best_mean_risk = None
    if not draft:
        least = curve["excess_risk"].to_numpy()
        best_s, best_mean_risk = curve["s"].to_numpy()[least == least.min()].max(), least.min()
    return Cells(
        P, X, y, learnt, table, curve, s,
        learnt.excess_risk, learnt.approximation, learnt.estimation,
        len(points), int(table["wrong"].to_numpy().sum()), int(np.sum(points == 0)),
        best_s, best_mean_risk, side_above_one(P, n, best_s),
    )  # fmt: skip


def cell_map(report: Cells) -> core.plot.Figure:
    return core.plot.cells(report.P, report.learnt, report.X, report.y)


def risk_curve(report: Cells) -> core.plot.Figure:
    sample = report.s, report.excess_risk
    return core.plot.risk_against_s(report.curve, sample, best=report.best_s is not None)


def _best(report: Cells) -> str:
    if report.best_mean_risk is None:
        return "The best s on the slider is still to be found…"
    risk = (
        f"of {figure(report.best_mean_risk)}" if report.best_mean_risk else "too small to measure"
    )
    best = f"The best s on the slider is **{report.best_s:g}**, with a mean excess risk {risk}."
    return best + limit_note(report.s_above_one)


def describe(report: Cells) -> str:
    return (
        f"Excess risk **{figure(report.excess_risk)}** = {figure(report.approximation)} from "
        f"square cells (approximation) + {figure(report.estimation)} from wrong votes "
        f"(estimation). Of the {count(report.cell_count, 'cell')} drawn: {report.wrong_cells:,} "
        f"wrong, {report.empty_cells:,} empty.{slice_note(report)} {_best(report)}"
    )


def heavy(P: core.MarginDistribution, n: int, s: float, draft: bool) -> bool:
    """Whether a frame may take over about 50 ms. Noise, steep powers, d and bends add to it."""
    burdens = len(P.noise) + (P.beta > 4) + (P.d > 4) + (not isinstance(P.boundary, core.Line))
    return not draft or n * P.d > 50_000 or s < 0.04 or burdens > 2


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
        Sweep(controls.S, np.unique(np.geomspace(0.03, 1, 26).round(2))[::-1].tolist()),
        GROWING_N,
    ),
    headline=Headline("excess risk", lambda report: report.excess_risk),
    drafts=({"draft": True},),
    slow=heavy,
)

TOPIC = Topic(
    "histogram", "Histogram", "A vote in every cell. How large should cells be?", (CELLS,)
)
