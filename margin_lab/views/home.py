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
from .common import GROWING_N, cells_are_slow, slice_note
from .histogram import FittedCells, above_one_note, side_above_one

SIDE = Choice(
    name="side",
    label="s for each n",
    help="The side of a cell: the best one for each sample size, or the slider's throughout.",
    default="best",
    options={"best": "the best s", "fixed": "a fixed s"},
    implied_by={"s": "fixed"},
)

TARGET = 0.01
SIZES = (10, 30, 100, 300, 1000, 10_000, 100_000, 1_000_000)
DRAFT_SIDES = (1.0, 0.7, 0.5, 0.35, 0.25, 0.15, 0.1, 0.05)
"""Multiples of one side, so that one set of integrals serves them all."""


@dataclass(frozen=True, kw_only=True)
class OverviewReport(FittedCells):
    side_choice: str  # "best" or "fixed".
    draft: bool
    n: int
    s: float
    finer_is_better: bool  # Whether the best s is smaller than the map can show.
    bayes_risk: float
    excess_risk: float
    approximation: float
    target: float
    points_needed: int | None  # None in a draft, or if no n that was tried reaches the target.
    # The n that reaches the target, or else the largest that was tried. In a draft, the first of
    # SIZES that reaches it, or else None.
    search_stopped_at_n: int | None
    better_s_above_one: float | None


def draft_curve(
    P: core.PlanarDistribution, n: int, s: float | str
) -> tuple[pd.DataFrame, int | None, float]:
    """The learning curve over a few sides, the first of SIZES that is enough, and the side at n."""
    candidates = DRAFT_SIDES if s == "best" else (float(s),)
    curve = core.exact_learning_curve(P, sorted({n, *SIZES}), among=candidates)
    sizes, sides, risks = (curve[column].to_numpy() for column in ("n", "s", "excess_risk"))
    enough = min(sizes[(risks <= TARGET) & np.isin(sizes, SIZES)].tolist(), default=None)
    if s == "best":
        # Past the first n at which the finest candidate wins, finer sides would: stop there.
        last_coarser = int(np.flatnonzero(sides > candidates[-1]).max(initial=-1))
        curve = curve.iloc[: last_coarser + 2]
    # The band would slow a drag. Empty columns keep its place in the legend.
    return curve.assign(risk_q05=np.nan, risk_q95=np.nan), enough, sides[sizes == n][0]


def with_band(P: core.PlanarDistribution, curve: pd.DataFrame) -> pd.DataFrame:
    """The curve, with the risks between which the middle 90% of samples lie."""
    low, high = core.risk_quantiles(P, curve, levels=(0.05, 0.95))
    return curve.assign(risk_q05=low, risk_q95=high)


@lru_cache(maxsize=32)  # Moving n or the seed does not change it.
def full_curve(
    P: core.PlanarDistribution, s: float | str
) -> tuple[pd.DataFrame, core.PointsNeeded]:
    """The learning curve at SIZES and at the size that is needed, which may lie beyond them."""
    needed = core.points_needed(P, TARGET, s)
    curve = core.exact_learning_curve(P, SIZES, s)
    crossing = pd.DataFrame({"n": [needed.n], "s": needed.s, "excess_risk": needed.excess_risk})
    return with_band(P, pd.concat([curve, crossing])), needed


def overview(
    P: core.PlanarDistribution, n: int, side: str, s: float, seed: int, draft: bool = False
) -> OverviewReport:
    fixed_or_best = s if side == "fixed" else "best"
    points_needed = None
    if draft:
        curve, stopped_at, side_at_n = draft_curve(P, n, fixed_or_best)
    else:
        curve, needed = full_curve(P, fixed_or_best)
        at_n = with_band(P, core.exact_learning_curve(P, [n], fixed_or_best))
        curve = pd.concat([at_n, curve]).drop_duplicates("n").sort_values("n", ignore_index=True)
        side_at_n = at_n["s"].iloc[0]
        stopped_at = needed.n
        if needed.reached:
            points_needed = needed.n
    s = float(np.fmax(side_at_n, SMALLEST_S))
    X, y = P.sample(n, seed=seed)
    cell_report = core.cell_report(P, core.HistogramRule(s=s).fit(X, y))
    return OverviewReport(
        P=P,
        X=X,
        y=y,
        cell_report=cell_report,
        cells=cell_report.table,
        curve=curve,
        side_choice=side,
        draft=draft,
        n=n,
        s=s,
        finer_is_better=bool(s != side_at_n),
        bayes_risk=P.bayes_risk(),
        excess_risk=cell_report.excess_risk,
        approximation=cell_report.approximation,
        target=TARGET,
        points_needed=points_needed,
        search_stopped_at_n=stopped_at,
        better_s_above_one=side_above_one(P, n, s) if side == "best" and not draft else None,
    )


def learnt_map(report: OverviewReport) -> core.plot.Figure:
    title = f"Learnt from {report.n:,} points"
    return core.plot.cells(report.P, report.cell_report, report.X, report.y, title=title)


def learning_curve(report: OverviewReport) -> core.plot.Figure:
    sample = report.n, report.excess_risk
    return core.plot.points_needed(report.curve, report.points_needed, report.target, sample)


def _as_percent(risk: float) -> str:
    """To one decimal, or below 1%, to two significant digits."""
    return percent(risk) if risk >= 0.01 else f"{figure(100 * risk, digits=2)}%"


def _describe_points_needed(report: OverviewReport) -> str:
    target = f"{100 * report.target:g}%"
    if report.side_choice == "fixed" and report.approximation > report.target:
        return (
            f"**No number of points** brings it to {target}: cells this large cost at least "
            f"{_as_percent(report.approximation)}."
        )
    if report.search_stopped_at_n is None:
        return f"The points needed for {target} are still being counted…"
    points = count(float(f"{report.search_stopped_at_n:.3g}"), "point")
    if report.draft:
        return f"On average it takes **at most {points}** to reach {target}…"
    if report.points_needed is None:
        return f"On average, even **{points}** are too few for {target}."
    if report.points_needed == 1:
        return f"On average **a single point** is already enough for {target}."
    return f"On average it takes **{points}** to bring it to {target}."


def _describe_side(report: OverviewReport) -> str:
    if report.side_choice == "fixed":
        how = "Cells keep their side"
    elif report.finer_is_better:
        how = "Cells finer than the map's would do better"
    else:
        how = "Cells are roughly sized to suit n" if report.draft else "Cells are sized to suit n"
    return f"{how}: s = {figure(report.s, digits=2)}.{above_one_note(report.better_s_above_one)}"


def describe(report: OverviewReport) -> str:
    return (
        f"The best possible rule errs on {_as_percent(report.bayes_risk)} of new points. The "
        f"histogram, learnt from these {report.n:,}, errs on a further "
        f"**{_as_percent(report.excess_risk)}**: its excess risk. {_describe_points_needed(report)}"
    )


def details(report: OverviewReport) -> str:
    return (
        "The histogram takes a majority vote in each cell. "
        f"{_describe_side(report)}{slice_note(report)}\n\n"
        "The band runs from the 5% to the 95% quantile of the excess risk over samples. Where "
        "nearly all samples give the same votes, it shrinks to a line."
    )


_RISING_GAMMA = Sweep(controls.GAMMA, [gamma for gamma in controls.GAMMA.grid[::2] if gamma <= 2])

OVERVIEW = View(
    key="overview",
    title="What is learnt, and how fast",
    question="How many points does a rule need?",
    compute=overview,
    plots=(learnt_map, learning_curve),
    sentence=describe,
    formula=r"Excess risk $=R(f)-R^{*}$: the learnt rule's error rate, less the least possible.",
    controls=(controls.GAMMA, controls.ALPHA, controls.N, controls.SEED),
    more_controls=(SIDE, replace(controls.S, when={"side": ("fixed",)})),
    presets=presets.TOUR,
    sweeps=(GROWING_N, _RISING_GAMMA),
    needs_all_plots=True,
    headline=Headline("points needed for 1%", lambda report: report.points_needed),
    drafts=({"draft": True},),
    slow=lambda P, n, s, draft: not draft or cells_are_slow(P, n, s),
    details=details,
)

TOPIC = Topic(slug="", title="Margin Lab", blurb="", views=(OVERVIEW,))
