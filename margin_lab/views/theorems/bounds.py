"""Theorems 3.5 and 3.6 of [BS]: the proved bound as n grows, above the true risk."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

import core

from ...model import controls
from ...model.view import Headline, View
from ...model.words import figure
from .conditions import needs_positive_gamma


@dataclass(frozen=True, kw_only=True)
class BoundThresholds:
    """The sample sizes at which the theorem starts to apply. One beyond 10³⁰⁰ is infinite."""

    first_useful_n: float  # From here, a bound below 1 is proved.
    first_useful_s: float | None  # The side that proves it there.
    first_scheduled_n: float  # From here, the best allowed s is the s_n of Theorem 3.6.


def bound_thresholds(theorem: core.HistogramBound) -> BoundThresholds:
    n = theorem.first_useful_n()
    return BoundThresholds(
        first_useful_n=n,
        first_useful_s=theorem.best_side(n) if math.isfinite(n) else None,
        first_scheduled_n=theorem.first_scheduled_n(),
    )


def sizes_to_draw(
    theorem: core.HistogramBound, thresholds: BoundThresholds, count: int
) -> np.ndarray:
    """About ``count`` sizes from n = 100 to 10¹⁵, or further if a threshold lies near or beyond it.

    They include the thresholds, and the first n at which any s is allowed.
    """
    first_allowed_n = theorem.first_useful_n(level=1e300)  # Any bound at all is below this level.
    special = first_allowed_n, thresholds.first_useful_n, thresholds.first_scheduled_n
    included = [n for n in special if 100 < n < math.inf]
    # The logarithmic axis runs a fifth further than each of them, within the range of a float.
    last = max([1e15, *included, *(min(n, 1e250) ** 1.2 for n in included)])
    return np.union1d(np.geomspace(start=100, stop=last, num=count), included)


@dataclass(frozen=True, kw_only=True)
class BoundReport(BoundThresholds):
    bound: pd.DataFrame
    curve: pd.DataFrame  # The true mean risks, at fewer n.
    rate: float
    share_of_samples: float  # For which the bound holds: 1 − 2·exp(−τ), rounded down.
    risk_at_first_useful_n: float | None  # The true mean risk, if it can be computed.
    last_computed_n: float | None  # Where the true curves end. None if they span the chart.


def bound_as_n_grows(P: core.MarginDistribution, tau: float) -> BoundReport:
    theorem = core.HistogramBound(core.margin_constants(P), tau)
    thresholds = bound_thresholds(theorem)
    curve = core.risks_under_bound(P, sizes_to_draw(theorem, thresholds, count=14), tau)
    computed = curve.dropna(subset="excess_risk_at_s_n")
    useful = computed.loc[computed["n"] >= thresholds.first_useful_n, "excess_risk"]
    return BoundReport(
        **vars(thresholds),
        bound=theorem.against_n(sizes_to_draw(theorem, thresholds, count=53)),
        curve=curve,
        rate=core.rate_exponents(P.alpha, P.gamma, P.d)["histogram"],
        share_of_samples=math.floor(1e4 - 2e4 * math.exp(-tau)) / 1e4,
        risk_at_first_useful_n=useful.iloc[0] if len(useful) else None,
        last_computed_n=computed["n"].max() if len(computed) < len(curve) else None,
    )


def bound_against_n(report: BoundReport) -> core.plot.Figure:
    return core.plot.bound_against_n(report.bound, report.first_useful_n, report.curve)


def schedule(report: BoundReport) -> core.plot.Figure:
    return core.plot.schedule(report.bound)


def describe_first_useful(n: float, s: float | None) -> str:
    if s is None:
        return "No n up to 10³⁰⁰ gives a proved bound below 1."
    size = figure(n, digits=2)
    return f"The theorem first proves a bound below 1 at **n ≈ {size}**, with s ≈ {s:.2g}."


def _describe(report: BoundReport) -> str:
    text = describe_first_useful(report.first_useful_n, report.first_useful_s)
    risk = report.risk_at_first_useful_n
    if risk is not None:
        text += f" The true mean risk there is {figure(risk) if risk else 'below 10⁻¹²'}."
    if math.isfinite(report.first_useful_n):
        falls = f"falls like $n^{{-{report.rate:.3f}}}$"
        if report.first_scheduled_n <= report.first_useful_n:
            text += f" From there the bound {falls}."
        elif math.isfinite(report.first_scheduled_n):
            start = figure(report.first_scheduled_n, digits=2)
            text += f" From n ≈ {start} the balanced $s_n$ is allowed, and the bound {falls}."
    if report.last_computed_n is not None:
        last = figure(report.last_computed_n, digits=2)
        text += f" The true risk is computed only up to n ≈ {last}."
    return text


def _details(report: BoundReport) -> str:
    return (
        f"The bound holds for at least {report.share_of_samples:.2%} of samples. "
        "Conditions (9) and (10) allow a range of s at each n. The solid bound and the solid true "
        "risk use the allowed s with the least bound. The dotted ones use the $s_n$ of "
        "Theorem 3.6, which minimises (11) but may not be allowed. For the true risk it is capped "
        "at 1. A triangle marks a true risk below 10⁻¹², which is too small to compute.\n\n"
        "On its way to (11) the proof rounds up (44), which can therefore drop below 1 sooner. "
        "The view “Near + far” draws it."
    )


BOUND = View(
    key="bound",
    title="The bound",
    compute=bound_as_n_grows,
    plots=(bound_against_n, schedule),
    sentence=_describe,
    formula=r"[BS] (11): excess risk "
    r"$\le 6(c_{MNE}s)^\beta+c\,(\tau/(s^dn))^{\kappa/(\kappa+\gamma^2)}$, "
    r"proved for every $s$ that (9) and (10) allow. Theorem 3.6's $s_n$ balances its terms.",
    controls=(controls.TAU, controls.GAMMA, controls.ALPHA, controls.D),
    headline=Headline("first useful n", lambda report: report.first_useful_n),
    slow=True,
    unavailable=needs_positive_gamma,
    details=_details,
)
