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


@dataclass(frozen=True)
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
def learn(
    P: core.PlanarDistribution, n: int, s: float, seed: int
) -> tuple[np.ndarray, np.ndarray, core.HistogramRule, core.CellReport]:
    X, y = P.sample(n, seed=seed)
    rule = core.HistogramRule(s=s).fit(X, y)
    return X, y, rule, core.cell_report(P, rule)


def split_cells(P: core.PlanarDistribution, n: int, s: float, r: float, seed: int) -> SplitCells:
    X, y, rule, found = learn(P, n, s, seed)
    split = core.near_far_split(P, s, r)
    cells = found.table.assign(near=split.near.ravel(), far=split.far.ravel())
    return SplitCells(P, X, y, rule, split, cells, s, r, found.excess_risk)


@dataclass(frozen=True)
class Split(SplitCells):
    parts: pd.DataFrame
    near_risk: float
    far_risk: float
    overlap_risk: float
    uncovered_risk: float
    far_share: float
    near_cells: int
    far_cells: int
    overlap_cells: int
    uncovered_cells: int


def near_and_far(P: core.PlanarDistribution, n: int, s: float, r: float, seed: int) -> Split:
    learnt = split_cells(P, n, s, r, seed)
    along = sorted({*np.geomspace(0.01, 1, 25).round(4).tolist(), s / 2, s, r})
    parts = core.split_risks(P, learnt.rule, along)
    here = dict(zip(parts, parts.to_numpy()[along.index(r)], strict=True))
    return Split(
        **vars(learnt),
        parts=parts,
        near_risk=here["near"],
        far_risk=here["far"],
        overlap_risk=here["both"],
        uncovered_risk=here["neither"],
        far_share=here["far"] / here["excess_risk"] if here["far"] else 0.0,
        near_cells=int(here["near_cells"]),
        far_cells=int(here["far_cells"]),
        overlap_cells=int(here["both_cells"]),
        uncovered_cells=int(here["neither_cells"]),
    )


def split_map(report: SplitCells) -> core.plot.Figure:
    return core.plot.split_map(report.P, report.split, report.cells)


def risk_on_parts(report: Split) -> core.plot.Figure:
    return core.plot.risk_on_parts(report.parts, report.s, report.r)


def _describe(report: Split) -> str:
    parts = (
        f"Of the excess risk {figure(report.excess_risk)}, **{figure(report.near_risk)}** lies on "
        f"{count(report.near_cells, 'near cell')} and **{figure(report.far_risk)}** on "
        f"{count(report.far_cells, 'far cell')}."
    )
    if report.overlap_cells:
        shared = count(report.overlap_cells, "cell")
        parts += f" Both count the {figure(report.overlap_risk)} on the {shared} that they share."
    return f"{parts} {_cover(report)}{slice_note(report)}"


def _cover(report: Split) -> str:
    narrow = report.r < report.s / 2
    if report.uncovered_cells:
        gap = f"{count(report.uncovered_cells, 'cell')}, holding {figure(report.uncovered_risk)},"
        return f"{'With r below s/2, the' if narrow else 'The'} split leaves {gap} in neither."
    if narrow:
        return "Every cell is covered here, though only r ≥ s/2 guarantees that."
    return "Since r ≥ s/2, every cell is in at least one."


def is_slow(n: int, s: float) -> bool:
    return n > 20_000 or s < 0.06


SPLIT = View(
    "split",
    "Near and far cells",
    near_and_far,
    (split_map, risk_on_parts),
    _describe,
    r"Near, $N_r$: $\Delta\le 3r$ all over the cell. Far, $F_r$: $\Delta\ge r$ all over it. "
    r"$\Delta$ is the sup-norm distance to the other class.",
    (controls.R, controls.S, controls.GAMMA, controls.N, controls.SEED),
    opens={"s": 0.1, "r": 0.15, "n": 2000},
    sweeps=(Sweep(controls.R, sorted({*(np.geomspace(1, 100, 25).round() / 100).tolist()})),),
    headline=Headline("excess risk on the far cells", lambda report: report.far_risk),
    slow=is_slow,
)

TOPIC = Topic("near_far", "Near and far", "The split behind the histogram's proof.", (SPLIT,))
