"""The split of the cells into those near the boundary and those far from it."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

import core

from ..model import controls
from ..model.view import Headline, Sweep, Topic, View
from ..model.words import count, figure
from .common import slice_note


@dataclass(frozen=True, kw_only=True)
class SplitCells:
    """A histogram rule learnt from one sample, with its cells split at r."""

    P: core.PlanarDistribution
    X: np.ndarray
    y: np.ndarray
    rule: core.HistogramRule
    split: core.NearFarSplit
    cells: pd.DataFrame
    s: float
    r: float
    excess_risk: float


@lru_cache(maxsize=1)  # Moving r changes none of this.
def fit_histogram(
    P: core.PlanarDistribution, n: int, s: float, seed: int
) -> tuple[np.ndarray, np.ndarray, core.HistogramRule, core.CellReport]:
    """A sample X, y, the rule fitted to it, and that rule's cells."""
    X, y = P.sample(n, seed=seed)
    rule = core.HistogramRule(s=s).fit(X, y)
    return X, y, rule, core.cell_report(P, rule)


def split_cells(P: core.PlanarDistribution, n: int, s: float, r: float, seed: int) -> SplitCells:
    X, y, rule, cell_report = fit_histogram(P, n, s, seed)
    split = core.near_far_split(P, s, r)
    return SplitCells(
        P=P,
        X=X,
        y=y,
        rule=rule,
        split=split,
        cells=cell_report.table.assign(near=split.near.ravel(), far=split.far.ravel()),
        s=s,
        r=r,
        excess_risk=cell_report.excess_risk,
    )


@dataclass(frozen=True, kw_only=True)
class SplitReport(SplitCells):
    """Cells in the overlap are both near and far, and uncovered ones are neither."""

    parts: pd.DataFrame  # The risks and counts below, at each of many r.
    near_risk: float
    far_risk: float
    overlap_risk: float
    uncovered_risk: float
    far_share: float  # Of the excess risk.
    near_cells: int
    far_cells: int
    overlap_cells: int
    uncovered_cells: int


def near_and_far(P: core.PlanarDistribution, n: int, s: float, r: float, seed: int) -> SplitReport:
    fitted = split_cells(P, n, s, r, seed)
    rs = sorted({*np.geomspace(start=0.01, stop=1, num=25).round(4).tolist(), s / 2, s, r})
    parts = core.split_risks(P, fitted.rule, rs)
    at_r = dict(zip(parts, parts.to_numpy()[rs.index(r)], strict=True))
    return SplitReport(
        **vars(fitted),
        parts=parts,
        near_risk=at_r["near"],
        far_risk=at_r["far"],
        overlap_risk=at_r["both"],
        uncovered_risk=at_r["neither"],
        far_share=at_r["far"] / at_r["excess_risk"] if at_r["far"] else 0.0,
        near_cells=int(at_r["near_cells"]),
        far_cells=int(at_r["far_cells"]),
        overlap_cells=int(at_r["both_cells"]),
        uncovered_cells=int(at_r["neither_cells"]),
    )


def split_map(report: SplitCells) -> core.plot.Figure:
    return core.plot.split_map(report.P, report.split, report.cells)


def risk_on_parts(report: SplitReport) -> core.plot.Figure:
    return core.plot.risk_on_parts(report.parts, report.s, report.r)


def _describe(report: SplitReport) -> str:
    text = (
        f"Of the excess risk {figure(report.excess_risk)}, **{figure(report.near_risk)}** lies on "
        f"{count(report.near_cells, 'near cell')} and **{figure(report.far_risk)}** on "
        f"{count(report.far_cells, 'far cell')}."
    )
    if report.overlap_cells:
        cells_are = count(report.overlap_cells, "cell is", "cells are")
        their = "its" if report.overlap_cells == 1 else "their"
        text += (
            f" {cells_are} both near and far, so {their} risk of {figure(report.overlap_risk)} is "
            "counted twice."
        )
    return f"{text} {_describe_coverage(report)}{slice_note(report)}"


def _describe_coverage(report: SplitReport) -> str:
    is_narrow = report.r < report.s / 2
    if report.uncovered_cells:
        opening = "With r below s/2, the" if is_narrow else "The"
        cells = count(report.uncovered_cells, "cell")
        risk = figure(report.uncovered_risk)
        return f"{opening} split leaves {cells}, with a risk of {risk}, in neither."
    if is_narrow:
        return "Every cell is near or far here, though only r ≥ s/2 guarantees that."
    return "Since r ≥ s/2, every cell is near or far."


def is_slow(n: int, s: float) -> bool:
    """Whether a frame may take over about 50 ms, by rough thresholds."""
    return n > 20_000 or s < 0.06


_RISING_R = np.unique(np.geomspace(start=1, stop=100, num=25).round() / 100).tolist()

SPLIT = View(
    key="split",
    title="Near and far cells",
    question="How much of the risk lies near the boundary?",
    compute=near_and_far,
    plots=(split_map, risk_on_parts),
    sentence=_describe,
    formula=r"Near, $N_r$: $\Delta\le 3r$ all over the cell. Far, $F_r$: $\Delta\ge r$ all over "
    r"it. $\Delta$ is the sup-norm distance to the other class.",
    controls=(controls.R, controls.S, controls.GAMMA, controls.N, controls.SEED),
    initial_settings={"s": 0.1, "r": 0.15, "n": 2000},
    sweeps=(Sweep(controls.R, _RISING_R),),
    headline=Headline("excess risk on the far cells", lambda report: report.far_risk),
    slow=is_slow,
)

TOPIC = Topic(
    slug="near_far",
    title="Near and far",
    blurb="See how much of the histogram's risk lies near the boundary.",
    views=(SPLIT,),
)
