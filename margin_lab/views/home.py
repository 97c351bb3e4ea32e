"""The home page: what is learnt, and how many points it takes."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd

import core

from ..model import controls, presets
from ..model.control_types import Choice
from ..model.limits import SMALLEST_S
from ..model.view import Headline, Sweep, Topic, View
from ..model.words import count, figure, percent
from .common import GROWING_N, slice_note
from .histogram import Learnt, heavy, limit_note, side_above_one

SIDE = Choice(
    "side",
    "s for each n",
    "The side of a cell: the best one for each sample size, or the slider's throughout.",
    "best",
    {"best": "the best s", "fixed": "a fixed s"},
    implied_by={"s": "fixed"},
)

TARGET = 0.01
SIZES = (10, 30, 100, 300, 1000, 10_000, 100_000, 1_000_000)
DRAFT_SIDES = (1.0, 0.7, 0.5, 0.35, 0.25, 0.15, 0.1, 0.05)
"""Multiples of one side, so that one set of integrals serves them all."""


@dataclass(frozen=True)
class Overview(Learnt):
    """``points_needed`` is None if ``most_points`` are too few.

    A draft has none either. Its ``most_points`` are enough, if it has found any that are.
    """

    side: str
    draft: bool
    n: int
    s: float
    finer_is_better: bool
    bayes_risk: float
    excess_risk: float
    approximation: float
    target: float
    points_needed: int | None
    most_points: int | None
    s_above_one: float | None


def draft_course(
    P: core.PlanarDistribution, n: int, s: float | str
) -> tuple[pd.DataFrame, int | None, float]:
    """The curve on a few grids, as far as they suffice; its first n that is enough; and s at n."""
    among = DRAFT_SIDES if s == "best" else (float(s),)
    curve = core.exact_learning_curve(P, sorted({n, *SIZES}), among=among)
    sizes, sides, risks = (curve[name].to_numpy() for name in ("n", "s", "excess_risk"))
    rows = len(curve)
    if s == "best":  # Past the first n at which the finest of them wins, finer ones would.
        rows = int(np.flatnonzero(sides > among[-1]).max(initial=-1)) + 2
    enough = min(sizes[(risks <= TARGET) & np.isin(sizes, SIZES)].tolist(), default=None)
    return curve.iloc[:rows], enough, sides[sizes == n][0]


@lru_cache(maxsize=32)
def course(P: core.PlanarDistribution, s: float | str) -> tuple[pd.DataFrame, core.PointsNeeded]:
    """The curve up to 10⁶ points, and at the size that is needed, which may lie beyond."""
    needed = core.points_needed(P, TARGET, s)
    curve = core.exact_learning_curve(P, SIZES, s)
    crossing = pd.DataFrame({"n": [needed.n], "s": needed.s, "excess_risk": needed.excess_risk})
    return pd.concat([curve, crossing]), needed


def overview(
    P: core.PlanarDistribution, n: int, side: str, s: float, seed: int, draft: bool = False
) -> Overview:
    choice = s if side == "fixed" else "best"
    if draft:
        (curve, most, wanted), points = draft_course(P, n, choice), None
    else:
        (curve, needed), here = course(P, choice), core.exact_learning_curve(P, [n], choice)
        curve = pd.concat([here, curve]).drop_duplicates("n").sort_values("n", ignore_index=True)
        points, most, wanted = needed.n if needed.reached else None, needed.n, here["s"].iloc[0]
    s = float(np.fmax(wanted, SMALLEST_S))
    X, y = P.sample(n, seed=seed)
    learnt = core.cell_report(P, core.HistogramRule(s=s).fit(X, y))
    return Overview(
        P, X, y, learnt, learnt.table, curve, side, draft, n, s, bool(s != wanted), P.bayes_risk(),
        learnt.excess_risk, learnt.approximation, TARGET, points, most,
        side_above_one(P, n, s) if side == "best" and not draft else None,
    )  # fmt: skip


def learnt_map(report: Overview) -> core.plot.Figure:
    title = f"Learnt from {report.n:,} points"
    return core.plot.cells(report.P, report.learnt, report.X, report.y, title=title)


def learning_curve(report: Overview) -> core.plot.Figure:
    sample = report.n, report.excess_risk
    return core.plot.points_needed(report.curve, report.points_needed, report.target, sample)


def _share(risk: float) -> str:
    return percent(risk) if risk >= 0.01 else f"{figure(100 * risk, 2)}%"


def _points(number: int) -> str:
    return count(float(f"{number:.3g}"), "point")


def _needed(report: Overview) -> str:
    target, points = f"{100 * report.target:g}%", report.points_needed
    if report.side == "fixed" and report.approximation > report.target:
        return (
            f"**No number of points** brings it to {target}: square cells of this side cost "
            f"{_share(report.approximation)} even when every vote is right."
        )
    if report.most_points is None:
        return f"The points needed for {target} are still being counted…"
    if report.draft:
        return f"On average it takes **at most {_points(report.most_points)}** to reach {target}…"
    if points is None:
        return f"On average, even **{_points(report.most_points)}** are too few for {target}."
    if points == 1:
        return f"On average **a single point** is already enough for {target}."
    return f"On average it takes **{_points(points)}** to bring it to {target}."


def describe(report: Overview) -> str:
    if report.side == "fixed":
        cells = "Cells keep their side"
    elif report.finer_is_better:
        cells = "Cells finer than the map's would do better"
    else:
        cells = f"Cells are {'roughly ' * report.draft}sized to suit n"
    return (
        f"The best possible rule errs on {_share(report.bayes_risk)} of new points. A vote in "
        f"each cell, learnt from these {report.n:,}, errs on a further "
        f"**{_share(report.excess_risk)}**: its excess risk. {_needed(report)} {cells}: "
        f"s = {figure(report.s, 2)}.{limit_note(report.s_above_one)}{slice_note(report)}"
    )


OVERVIEW = View(
    "overview",
    "What is learnt, and how fast",
    overview,
    (learnt_map, learning_curve),
    describe,
    r"Excess risk $=R(f)-R^{*}$: the learnt rule's error rate, less the least possible.",
    (controls.GAMMA, controls.ALPHA, controls.N, controls.SEED),
    more=(SIDE, replace(controls.S, when={"side": ("fixed",)})),
    presets=presets.TOUR,
    sweeps=(GROWING_N, Sweep(controls.GAMMA, controls.GAMMA.rungs[:41:2])),
    together=True,
    headline=Headline("points needed for 1%", lambda report: report.points_needed),
    drafts=({"draft": True},),
    slow=heavy,
)

TOPIC = Topic("", "Margin Lab", "", (OVERVIEW,))
