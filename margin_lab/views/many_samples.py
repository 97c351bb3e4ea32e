"""The histogram's risk as a random variable, and the quantile that Theorem 3.5 of [BS] bounds."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

import core
from core.plot import style

from ..model import controls
from ..model.control_types import GridNumber
from ..model.limits import MAX_N
from ..model.view import Headline, Sweep, View
from ..model.words import figure
from .common import GROWING_N, cells_are_slow, slice_note

N_TIMES = GridNumber(
    name="n_times",
    label="multiply n by",
    help="This view needs only the counts in the cells, so n can reach 10⁹. The bound is seldom "
    "proved with fewer than 10⁷ points.",
    default=1,
    grid=(1, 10, 100, 1000, 10**9 // MAX_N),
)

SAMPLES = 1000

HIGHEST_LEVEL_IN_PILE = 0.99
"""Fewer than ten of the pile's samples lie beyond a higher quantile: too few to place it."""

HIGHEST_LEVEL = 1 - 2 * math.exp(-controls.TAU.high)

MOST_BARS = 50


@dataclass(frozen=True, kw_only=True)
class BoundHere:
    """Inequality (11) of [BS] at one n and s. Where it has no value, `no_bound` says why."""

    no_bound: str = ""
    bound: float | None = None
    condition_9: bool | None = None
    condition_10: bool | None = None
    # The sides that both conditions allow at this n. None is allowed if they are reversed.
    smallest_s: float | None = None
    largest_s: float | None = None
    first_useful_n: float | None = None  # From here, some s has a proved bound below 1.


def bound_here(P: core.PlanarDistribution, n: int, s: float, tau: float, draft: bool) -> BoundHere:
    if P.declared_exponents is None:
        return BoundHere(no_bound="needs exponents, and a typed η declares none.")
    if not getattr(P, "has_lower_control", False):
        return BoundHere(no_bound="does not apply: critical noise breaks lower control.")
    if P.declared_exponents.gamma == 0:
        return BoundHere(no_bound="does not apply: at γ = 0 its condition (9) never holds.")
    if draft:  # A new distribution's constants take ten times as long as the rest of the frame.
        return BoundHere(no_bound="is still being evaluated…")
    theorem = core.HistogramBound(core.margin_constants(P), tau)
    condition_9, condition_10 = theorem.conditions(n, s)
    smallest_s, largest_s = theorem.allowed_sides(n)
    return BoundHere(
        bound=theorem.bound(n, s),
        condition_9=condition_9,
        condition_10=condition_10,
        smallest_s=smallest_s,
        largest_s=largest_s,
        first_useful_n=theorem.first_useful_n(),
    )


@lru_cache(maxsize=32)  # Moving τ or the seed does not change it.
def drawn_risks(P: core.PlanarDistribution, n: int, s: float) -> np.ndarray:
    return core.sample_risks(P, n, s, repeats=SAMPLES, seed=0)


def risk_of_one_sample(P: core.PlanarDistribution, n: int, s: float, seed: int) -> float:
    """That of the sample which the other views draw, unless n is too large for them."""
    if n > MAX_N:
        return float(core.sample_risks(P, n, s, repeats=1, seed=seed + 1)[0])
    return core.cell_report(P, core.HistogramRule(s=s).fit(*P.sample(n, seed=seed))).excess_risk


def quantile_at(P: core.PlanarDistribution, n: int, s: float, level: float) -> float:
    """The least risk that this share of samples stay within. It never falls as the level rises."""
    level_in_pile = min(level, HIGHEST_LEVEL_IN_PILE)
    in_pile = float(np.quantile(drawn_risks(P, n, s), level_in_pile, method="inverted_cdf"))
    if level == level_in_pile:
        return in_pile
    # The highest level sets the number of samples, so that every τ reads the same ones.
    beyond = core.risk_quantiles(P, pd.DataFrame({"n": [n], "s": [s]}), [level, HIGHEST_LEVEL])
    return max(in_pile, float(beyond[0, 0]))


def count_in_bars(risks: np.ndarray, marks: list[float]) -> pd.DataFrame:
    """The number of risks in each of some equal bars, which also span the marks.

    The bars start at 0 unless all risks are close together. Their width is a round number, so that
    the axis seldom moves while a slider does.
    """
    low, high = min(risks.min(), *marks), max(risks.max(), *marks) or 0.01
    if low < high / 2:
        low = 0
    else:
        middle = (low + high) / 2
        low, high = min(low, 0.9 * middle), max(high, 1.1 * middle)
    least_width = (high - low) / MOST_BARS
    power = 10.0 ** math.floor(math.log10(least_width))
    width = next(digit * power for digit in (1, 2, 2.5, 5, 10) if digit * power >= least_width)
    edges = width * np.arange(math.floor(low / width), math.floor(high / width) + 2)
    bar = np.searchsorted(edges[1:-1], risks, side="right")
    samples = np.bincount(bar, minlength=len(edges) - 1)
    return pd.DataFrame({"start": edges[:-1], "end": edges[1:], "samples": samples})


@dataclass(frozen=True, kw_only=True)
class SamplesReport(BoundHere):
    P: core.PlanarDistribution
    n: int
    risks: pd.DataFrame  # A row for each sample of the pile.
    bars: pd.DataFrame
    cells: pd.DataFrame
    excess_risk: float  # Of this sample.
    mean_risk: float  # Exact, over all samples.
    share_of_samples: float  # 1 − 2·exp(−τ), rounded down.
    quantile: float
    quantile_is_from_pile: bool


def many_samples(
    P: core.PlanarDistribution,
    n: int,
    n_times: int,
    s: float,
    tau: float,
    seed: int,
    draft: bool = False,
) -> SamplesReport:
    n *= n_times
    level = 1 - 2 * math.exp(-tau)
    risks = drawn_risks(P, n, s)
    excess_risk = risk_of_one_sample(P, n, s, seed)
    mean_risk = core.expected_excess_risk(P, n, s)
    quantile = quantile_at(P, n, s, level)
    steps = 100 if level < 0.95 else 10_000
    return SamplesReport(
        **vars(bound_here(P, n, s, tau, draft)),
        P=P,
        n=n,
        risks=pd.DataFrame({"excess_risk": risks}),
        bars=count_in_bars(risks, marks=[excess_risk, mean_risk, quantile]),
        cells=core.wrong_vote_chances(P, n, s),
        excess_risk=excess_risk,
        mean_risk=mean_risk,
        share_of_samples=math.floor(steps * level) / steps,
        quantile=quantile,
        quantile_is_from_pile=level <= HIGHEST_LEVEL_IN_PILE,
    )


def share_as_percent(report: SamplesReport) -> str:
    return f"{100 * report.share_of_samples:g}%"


def pile_of_risks(report: SamplesReport) -> core.plot.Figure:
    start, end, samples = report.bars.to_numpy().T
    top = 1.15 * samples.max()
    bars = {
        "type": "bar",
        "x": (start + end) / 2,
        "y": samples,
        "width": end[0] - start[0],
        "name": "samples near each risk",
        "showlegend": False,
        "marker": {"color": style.translucent(style.TEAL, opacity=0.45)},
        "hovertemplate": "near %{x:.3~g}: %{y} of the samples<extra></extra>",
    }
    tooltip: style.Trace = {"hovertemplate": "%{x:.3~g}"}
    name = f"{share_as_percent(report)} quantile"
    traces = [
        bars,
        style.line([report.mean_risk] * 2, [0, top], "mean", style.TEAL, dash="dash", **tooltip),
        style.line([report.quantile] * 2, [0, top], name, style.VIOLET, width=4, **tooltip),
        style.markers(
            [report.excess_risk],
            [0.05 * top],
            "this sample",
            style.ALERT,
            symbol="diamond",
            size=17,
            **tooltip,
        ),
    ]
    padding = (end[-1] - start[0]) / MOST_BARS
    x_range = [start[0] - padding, end[-1] + padding]
    return style.fixed_margin_figure(
        traces,
        style.axis("true excess risk", range=x_range, exponentformat="power", nticks=6),
        style.axis("samples", range=[0, top]),
        title=f"{SAMPLES:,} samples of n = {report.n:,}",
        margins=style.Margins(left=62),
    )


def chance_map(report: SamplesReport) -> core.plot.Figure:
    return core.plot.wrong_votes(report.P, report.cells)


def _describe_bound(report: SamplesReport) -> str:
    if report.bound is None:
        return f"Theorem 3.5 {report.no_bound}"
    bound = figure(report.bound)
    if report.condition_9 and report.condition_10:
        remark = "" if report.bound < 1 else ", but no risk exceeds 1 anyway"
        return f"Theorem 3.5 **proves** that this quantile is at most {bound}{remark}."
    failure = f"condition ({10 if report.condition_9 else 9}) fails"
    if not (report.condition_9 or report.condition_10):
        failure = "conditions (9) and (10) fail"
    return f"Theorem 3.5's bound on this quantile, {bound}, is **not proved** here: {failure}."


def describe(report: SamplesReport) -> str:
    limit = f"**{figure(report.quantile)}** or less" if report.quantile else "**0**"
    return (
        f"At least {share_as_percent(report)} of samples have an excess risk of {limit}. The mean "
        f"is {figure(report.mean_risk)}, and this sample has {figure(report.excess_risk)}. "
        f"{_describe_bound(report)}"
    )


def _describe_conditions(report: SamplesReport) -> str:
    if report.smallest_s is None or report.largest_s is None or report.first_useful_n is None:
        return ""
    sides = "no s"
    if report.smallest_s <= report.largest_s:
        sides = f"s from {figure(report.smallest_s)} to {figure(report.largest_s)}"
    text = (
        " Condition (9) needs s to be small enough, and (10) needs enough points in a cell. At "
        f"this n they allow {sides}."
    )
    if math.isfinite(report.first_useful_n):
        text += (
            f" A bound below 1 is first proved at n ≈ {figure(report.first_useful_n, digits=2)}."
        )
    return text


def details(report: SamplesReport) -> str:
    source = "The quantile is read from the pile."
    if not report.quantile_is_from_pile:
        source = (
            "The pile is too small to place this quantile, so it comes from a larger simulation."
        )
    this_sample = "This sample is the one under “Learned cells”."
    if report.n > MAX_N:
        this_sample = "At this n, this sample too is drawn as counts."
    return (
        "The pile is drawn from the label counts in the cells, or where points and cells are both "
        f"many, from their large-sample limit. The mean is exact. {source} "
        f"{this_sample} A new sample moves its mark, and leaves the pile as it is.\n\n"
        r"Theorem 3.5 bounds the risk of all but a share $2e^{-\tau}$ of samples, so it bounds a "
        "quantile, and neither the mean nor any one sample. Theorem 3.6 is the same bound at one "
        f"side $s_n$ for each n.{_describe_conditions(report)}\n\n"
        "A vote is wrong if the other label would cost less in its cell. If a cell expects m "
        "points, and their labels have the mean λ, that has a chance of at most "
        r"$e^{-m\lambda^2/2}$. So a cell far from the boundary, where |λ| is large, is safe once "
        f"it holds enough points. An empty cell says +1.{slice_note(report)}"
    )


def is_slow(
    P: core.PlanarDistribution, n: int, n_times: int, s: float, tau: float, draft: bool
) -> bool:
    """Whether a frame may take over about 50 ms. The pile costs as much as its counts or points."""
    n *= n_times
    takes_more_samples = 1 - 2 * math.exp(-tau) > HIGHEST_LEVEL_IN_PILE
    counts = 2 * math.ceil(2 / s) ** P.d
    return not draft or cells_are_slow(P, n, s) or takes_more_samples or min(n, counts) > 500


MANY_SAMPLES = View(
    key="samples",
    title="Many samples",
    question="What does it mean that a bound holds with high probability?",
    compute=many_samples,
    plots=(pile_of_risks, chance_map),
    sentence=describe,
    formula=r"[BS] (11): with probability at least $1-2e^{-\tau}$, excess risk "
    r"$\le 6(c_{MNE}s)^\beta+c\,(\tau/(s^dn))^{\kappa/(\kappa+\gamma^2)}$, if (9) and (10) hold.",
    controls=(controls.N, N_TIMES, controls.S, controls.GAMMA, controls.TAU, controls.SEED),
    initial_settings={"tau": 3.0},
    sweeps=(GROWING_N, Sweep(controls.TAU, controls.TAU.grid)),
    headline=Headline("quantile", lambda report: report.quantile),
    drafts=({"draft": True},),
    slow=is_slow,
    details=details,
)
