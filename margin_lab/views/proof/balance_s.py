"""Theorems 3.5 and 3.6 of [BS]: the terms against s, and their balanced sum as n grows."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

import core

from ...model import controls
from ...model.control_types import Choice
from ...model.presets import Preset
from ...model.view import Headline, Sweep, View
from ...model.words import figure
from ..near_far import SPLIT
from .conditions import needs_lower_control, needs_positive_gamma
from .constants import CONSTANTS, theorem_for

SIDE_CHART = Choice(
    name="side_chart",
    label="first chart",
    help="How s is chosen: by the two terms at this n, or at every n.",
    default="terms",
    options={"terms": "The terms against s", "schedule": "The s at each n"},
)


def sizes_to_draw(theorem: core.HistogramBound, count: int) -> np.ndarray:
    """About ``count`` sizes from n = 100 to 10¹⁵, or further if a threshold lies near or beyond it.

    The thresholds are among them. They are the first n at which any s is allowed, at which the
    bound is below 1, and at which the balanced s is allowed.
    """
    first_allowed_n = theorem.first_useful_n(level=1e300)  # Any bound at all is below this level.
    special = first_allowed_n, theorem.first_useful_n(), theorem.first_scheduled_n()
    included = [n for n in special if 100 < n < math.inf]
    # The logarithmic axis runs a fifth further than each of them, within the range of a float.
    last = max([1e15, *included, *(min(n, 1e250) ** 1.2 for n in included)])
    return np.union1d(np.geomspace(start=100, stop=last, num=count), included)


@dataclass(frozen=True, kw_only=True)
class AsNGrows:
    """The sum at the balanced s. The guide proves nothing, so it has only the first field.

    A sample size beyond 10³⁰⁰ is infinite.
    """

    curve: pd.DataFrame
    true_risks: pd.DataFrame | None = None  # At fewer n.
    first_useful_n: float | None = None  # From here, a bound below 1 is proved.
    first_useful_s: float | None = None  # The side that proves it there.
    # The quantile that it bounds there, and the mean risk, if they can be computed.
    quantile_at_first_useful_n: float | None = None
    risk_at_first_useful_n: float | None = None
    first_scheduled_n: float | None = None  # From here, the best allowed s is the balanced one.
    last_computed_n: float | None = None  # Where the true risks end. None if they span the chart.
    share_of_samples: float | None = None  # For which the bound holds: 1 − 2·exp(−τ), rounded down.


@lru_cache(maxsize=2)  # Moving n or s changes none of this. A comparison has two settings.
def as_n_grows(P: core.MarginDistribution, tau: float, constants: str) -> AsNGrows:
    theorem = theorem_for(P, tau, constants)
    if not isinstance(theorem, core.HistogramBound):
        return AsNGrows(curve=theorem.against_n(np.geomspace(start=100, stop=1e9, num=15)))
    first_useful_n = theorem.first_useful_n()
    true_risks = core.risks_under_bound(P, sizes_to_draw(theorem, count=14), tau)
    computed = true_risks.dropna(subset="excess_risk_at_s_n")
    useful = computed[computed["n"] >= first_useful_n]
    return AsNGrows(
        curve=theorem.against_n(sizes_to_draw(theorem, count=53)),
        true_risks=true_risks,
        first_useful_n=first_useful_n,
        first_useful_s=theorem.best_side(first_useful_n) if first_useful_n < math.inf else None,
        quantile_at_first_useful_n=useful["risk_quantile"].iloc[0] if len(useful) else None,
        risk_at_first_useful_n=useful["excess_risk"].iloc[0] if len(useful) else None,
        first_scheduled_n=theorem.first_scheduled_n(),
        last_computed_n=computed["n"].max() if len(computed) < len(true_risks) else None,
        share_of_samples=math.floor(1e4 - 2e4 * math.exp(-tau)) / 1e4,
    )


@dataclass(frozen=True, kw_only=True)
class RateReport(AsNGrows):
    balance: core.Balance
    terms: pd.DataFrame  # Against s.
    side_chart: str
    n: int
    s: float
    balanced_s: float
    rate: float
    rate_without_split: float


def balance_s(
    P: core.MarginDistribution, n: int, s: float, tau: float, constants: str, side_chart: str
) -> RateReport:
    balance = theorem_for(P, tau, constants).balance_s(n)
    rates = core.rate_exponents(P.alpha, P.gamma, P.d)
    return RateReport(
        **vars(as_n_grows(P, tau, constants)),
        balance=balance,
        terms=balance.table,
        side_chart=side_chart,
        n=n,
        s=s,
        balanced_s=balance.balanced,
        rate=rates["histogram"],
        rate_without_split=rates["histogram_no_control"],
    )


def choice_of_s(report: RateReport) -> core.plot.Figure:
    if report.side_chart == "terms":
        return core.plot.balance(report.balance, report.s)
    return core.plot.schedule(report.curve, at=(report.n, report.s))


def against_n(report: RateReport) -> core.plot.Figure:
    if report.first_useful_n is None:
        return core.plot.guide_against_n(report.curve)
    return core.plot.bound_against_n(report.curve, report.first_useful_n, report.true_risks)


def _why_no_balance(P: core.MarginDistribution, constants: str) -> str:
    return needs_lower_control(P) if constants == "one" else needs_positive_gamma(P)


def _describe_balanced_s(report: RateReport) -> str:
    low, high = report.balance.allowed
    if low <= report.balanced_s <= high:
        caveat = ""
    elif low <= high:
        caveat = ", outside the allowed range"
    else:
        caveat = ", but no s is allowed"
    terms = "the guide's terms" if report.balance.is_guide else "the terms"
    return f"At this n {terms} balance at s = {figure(report.balanced_s)}{caveat}."


def _describe_rate(report: RateReport) -> str:
    rate = f"With s balanced at every n, the sum falls like n to the power **−{report.rate:.3f}**"
    if math.isclose(report.rate, 0.5):
        rate += ", just as $n^{-1/2}$ does"
    elif report.rate > 0.5:
        rate += ": a fast rate"
    if math.isclose(report.rate, report.rate_without_split):
        return f"{rate}. Here the split gains nothing."
    return f"{rate}. Without the split, the proof gives −{report.rate_without_split:.3f}."


def _risk_in_words(risk: float) -> str:
    return figure(risk) if risk else "below 10⁻¹²"


def _describe_bound(report: RateReport, first_useful_n: float) -> str:
    if report.first_useful_s is None:
        return "No n up to 10³⁰⁰ gives a proved bound below 1."
    text = f"The bound first drops below 1 at **n ≈ {figure(first_useful_n, digits=2)}**"
    quantile = report.quantile_at_first_useful_n
    if quantile is not None:
        text += f", where the quantile that it bounds is {_risk_in_words(quantile)}"
    start = report.first_scheduled_n
    if start is None or math.isinf(start):
        return f"{text}."
    where = "there" if start <= first_useful_n else f"n ≈ {figure(start, digits=2)}"
    return f"{text}. From {where} it falls like $n^{{-{report.rate:.3f}}}$."


def _describe(report: RateReport) -> str:
    n = report.first_useful_n
    finding = _describe_rate(report) if n is None else _describe_bound(report, n)
    return f"{finding} {_describe_balanced_s(report)}"


def _details(report: RateReport) -> str:
    general = (
        "A larger s raises the approximation term and lowers the estimation term. Conditions (9) "
        "and (10) allow a range of s at each n. With its real constants, (11) says for every such "
        r"s: excess risk $\le 6(c_{MNE}s)^\beta+c\,(\tau/(s^dn))^{\kappa/(\kappa+\gamma^2)}$. "
        "A fast rate is one that beats $n^{-1/2}$."
    )
    if report.share_of_samples is None:
        return general
    here = (
        f"The bound holds for at least {report.share_of_samples:.2%} of samples, so it bounds that "
        "quantile of the excess risk, and not the mean. The quantile is simulated, and the mean "
        "is exact."
    )
    if report.first_useful_s is not None:
        here += f" The bound first drops below 1 with s ≈ {report.first_useful_s:.2g}."
    if report.risk_at_first_useful_n is not None:
        here += f" The true mean risk there is {_risk_in_words(report.risk_at_first_useful_n)}."
    if report.last_computed_n is not None:
        last = figure(report.last_computed_n, digits=2)
        here += f" The true risk is computed only up to n ≈ {last}."
    return (
        f"{here} {_describe_rate(report)}\n\n{general}\n\n"
        "The solid bound and the solid true risks use the allowed s with the least bound. The "
        "dotted ones use the balanced $s_n$ of Theorem 3.6, which minimises (11) but may not be "
        "allowed. For the true risks it is capped at 1. A triangle marks a mean below 10⁻¹², "
        "which is too small to compute.\n\n"
        "On its way to (11) the proof rounds up (44), which can therefore drop below 1 sooner. "
        "The step “Balance r” draws it."
    )


BALANCE_S = View(
    key="balance_s",
    title="Balance s",
    question="Where does the histogram's rate come from?",
    more_questions=(
        Preset(
            "From which n on does the bound say anything?",
            {**SPLIT.initial_settings, "constants": "real"},
        ),
    ),
    compute=balance_s,
    plots=(choice_of_s, against_n),
    sentence=_describe,
    formula=r"[BS] (11), up to constants: $s^\beta+(1/(s^dn))^{\kappa/(\kappa+\gamma^2)}$, with "
    r"$\kappa=(1+\gamma)\beta$. It gives (13), the exponent "
    r"$\beta/(\beta+\gamma+d-\frac{\gamma}{1+\gamma})$.",
    controls=(CONSTANTS, SIDE_CHART, controls.S, controls.N, controls.GAMMA, controls.ALPHA),
    more_controls=(controls.TAU,),
    initial_settings=SPLIT.initial_settings,
    sweeps=(Sweep(controls.N, controls.N.grid[1:]),),
    # Two bounds differ in more than their rate, so a comparison gives both their sentences.
    headline=Headline(
        "rate's exponent", lambda report: report.rate if report.balance.is_guide else None
    ),
    slow=lambda constants: constants == "real",
    unavailable=_why_no_balance,
    details=_details,
)
