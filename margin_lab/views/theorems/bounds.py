"""Lemma 3.4 and Theorems 3.5 and 3.6 of [BS]. The proof's walk is built from these views."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

import core

from ...model import controls
from ...model.control_types import Choice
from ...model.view import Headline, View
from ...model.words import figure
from ..common import slice_note
from ..near_far import SPLIT, SplitCells, split_cells, split_map

CONSTANTS = Choice(
    "bound_constants",
    "constants",
    "The real constants give a proved bound, which is huge. Set to 1, they leave a guide to its "
    "shape, which bounds nothing.",
    "real",
    {"one": "Set to 1: a guide", "real": "Real: the bound"},
)


def needs_lower_control(P: core.MarginDistribution) -> str:
    if P.has_lower_control:
        return ""
    return (
        "This step needs lower control, and a critical noise region breaks it. Under More "
        "settings, remove that region or give it a depth below 1."
    )


def needs_positive_gamma(P: core.MarginDistribution) -> str:
    no_balance = (
        "At γ = 0 the far term does not depend on r, so there is nothing to balance, and the "
        "theorem's conditions never hold. Raise γ. The bound for a given r still holds."
    )
    return needs_lower_control(P) or (no_balance if P.gamma == 0 else "")


def theorem_for(
    P: core.MarginDistribution, tau: float, constants: str
) -> core.HistogramBound | core.HistogramGuide:
    if constants == "one":
        return core.HistogramGuide(P.alpha, P.gamma, P.d, tau)
    return core.HistogramBound(core.margin_constants(P), tau)


@dataclass(frozen=True)
class Variance(SplitCells):
    """Each ratio is a variance on the far cells, over the excess risk there. None if undefined."""

    ratios: pd.DataFrame
    limit: float
    worst_ratio: float | None
    sample_ratio: float | None


def far_variance(P: core.MarginDistribution, n: int, s: float, r: float, seed: int) -> Variance:
    learnt, theorem = split_cells(P, n, s, r, seed), core.HistogramBound(core.margin_constants(P))
    table = core.split_risks(P, learnt.rule, [r, *np.geomspace(0.01, 1, 31)])
    limit = table["r"].map(theorem.variance_factor)
    table = table[["r", "far", "far_disagreement", "far_signal"]].assign(
        limit=limit,
        variance_bound=limit * table["far"],
        worst_ratio=1 / table["far_signal"],
        sample_ratio=table["far_disagreement"] / table["far"].where(table["far"] > 0),
    )
    here = table.iloc[0]
    return Variance(
        **vars(learnt),
        ratios=table[1:].reset_index(drop=True),
        limit=here["limit"],
        worst_ratio=here["worst_ratio"] if here["worst_ratio"] > 0 else None,
        sample_ratio=here["sample_ratio"] if here["far"] else None,
    )


def variance_ratio(report: Variance) -> core.plot.Figure:
    return core.plot.variance_ratio(report.ratios, report.r)


def _describe_variance(report: Variance) -> str:
    lemma = (
        "On the far cells, whatever the votes, the variance is at most "
        f"**{figure(report.limit)} times** the excess risk."
    )
    if report.worst_ratio is None:
        return f"{lemma} But no cell is far here. Lower r or s."
    sample = "this sample gets every far cell right"
    if report.sample_ratio is not None:
        sample = f"this sample's wrong cells {figure(report.sample_ratio)}"
    return (
        f"{lemma} The worst far cell reaches {figure(report.worst_ratio)}, and {sample}. So a "
        "small risk forces a small variance, and at fixed r and s the fast rate 1/n."
        f"{slice_note(report)}"
    )


VARIANCE = View(
    "variance",
    "Variance",
    far_variance,
    (split_map, variance_ratio),
    _describe_variance,
    r"[BS] Lemma 3.4: far cells meet Massart's condition, $|2\eta-1|\ge r^\gamma/c_{LC}$. So there "
    r"the variance $P(f\neq f^*)$ is at most $c_{LC}/r^\gamma$ times the excess risk.",
    (controls.R, controls.S, controls.GAMMA, controls.N, controls.SEED),
    opens=SPLIT.opens,
    headline=Headline("limit on variance ÷ excess risk", lambda report: report.limit),
    slow=True,
    unavailable=needs_lower_control,
)


@dataclass(frozen=True)
class NearPlusFar(SplitCells):
    """The terms are those at r. ``least_total`` is infinite if the proof allows no r."""

    balance: core.Balance
    terms: pd.DataFrame
    gamma: float
    approximation_term: float
    near_term: float
    far_term: float
    balanced_r: float
    largest_r: float
    least_total: float


def near_plus_far(
    P: core.MarginDistribution,
    n: int,
    s: float,
    r: float,
    tau: float,
    seed: int,
    bound_constants: str,
) -> NearPlusFar:
    learnt, theorem = split_cells(P, n, s, r, seed), theorem_for(P, tau, bound_constants)
    balance = theorem.balance_r(n, s)
    parts = core.split_risks(P, learnt.rule, np.geomspace(0.01, 1, 31))
    return NearPlusFar(
        **vars(learnt),
        balance=balance,
        terms=balance.table.merge(parts, how="left", on="r"),
        gamma=P.gamma,
        approximation_term=theorem.approximation(s),
        near_term=theorem.near(n, s, r),
        far_term=theorem.far(n, s, r),
        balanced_r=balance.balanced,
        largest_r=theorem.largest_r,
        least_total=balance.least,
    )


def terms_against_r(report: NearPlusFar) -> core.plot.Figure:
    return core.plot.balance(report.balance, report.r, report.excess_risk)


def true_parts(report: NearPlusFar) -> core.plot.Figure:
    return core.plot.risk_on_parts(report.terms.dropna(subset="near"), report.s, report.r)


def _describe_balance(report: NearPlusFar) -> str:
    if report.gamma == 0:
        choice = "At γ = 0 the far term is flat, so the smallest r allowed is best."
    else:
        outside = ", outside the allowed range"
        if report.s == report.largest_r:
            outside = f", but the proof allows only r = {report.s:g}"
        inside = report.s <= report.balanced_r <= report.largest_r
        choice = (
            f"A larger r raises the near term (now {figure(report.near_term)}) and lowers the far "
            f"one ({figure(report.far_term)}). They balance at **r = {figure(report.balanced_r)}**"
            f"{'' if inside else outside}."
        )
    true = f"this sample's true excess risk is {figure(report.excess_risk)}"
    if math.isinf(report.least_total):
        return f"{choice} It needs s ≤ r ≤ {figure(report.largest_r)}, so no r will do. Lower s."
    best = f"With approximation, the least allowed {{}} is **{figure(report.least_total)}**"
    if report.balance.is_guide:
        return f"{choice} {best.format('sum')}. That is only a guide; {true}."
    empty = ", which says nothing" if report.least_total >= 1 else ""
    return f"{choice} {best.format('bound')}{empty}; {true}."


BALANCE = View(
    "balance",
    "Near + far",
    near_plus_far,
    (terms_against_r, true_parts),
    _describe_balance,
    r"[BS] (44), for $s\le r\le\min(\delta^*/3,1)$: excess risk $\le 6(c_{MNE}s)^\beta$ "
    r"$+\,4\big(8V(c_4rs^{-d}+\tau)/n\big)^{1/(2-\theta)}$ "
    r"$+\,32c_1(8^{d+1}s^{-d}+\tau)/(r^\gamma n)$: approximation, near and far.",
    (CONSTANTS, controls.S, controls.N, controls.GAMMA, controls.ALPHA, controls.SEED),
    more=(controls.R, controls.TAU),
    opens=SPLIT.opens,
    headline=Headline("sum at the best allowed r", lambda report: report.least_total),
    slow=True,
    unavailable=needs_lower_control,
)


@dataclass(frozen=True)
class Onset:
    """From ``first_useful_n`` a bound below 1 is proved, at first with the side ``first_useful_s``.

    From ``first_scheduled_n`` the best allowed s is s_n. An n beyond 10³⁰⁰ is infinite.
    """

    first_useful_n: float
    first_useful_s: float | None
    first_scheduled_n: float


def onset_of(theorem: core.HistogramBound) -> Onset:
    first = theorem.first_useful_n()
    side = theorem.best_side(first) if math.isfinite(first) else None
    return Onset(first, side, theorem.first_scheduled_n())


def sizes_past(theorem: core.HistogramBound, onset: Onset, count: int) -> np.ndarray:
    """About ``count`` sizes from n = 100 to 10¹⁵, or on past both n of the onset.

    They include those two, and the first n at which any s is allowed.
    """
    first_allowed_n = theorem.first_useful_n(level=1e300)  # Any bound at all is below this level.
    marked = first_allowed_n, onset.first_useful_n, onset.first_scheduled_n
    finite = [n for n in marked if 100 < n < math.inf]
    last = max([1e15, *finite, *(min(n, 1e250) ** 1.2 for n in finite)])
    return np.union1d(np.geomspace(100, last, count), finite)


@dataclass(frozen=True)
class Bound(Onset):
    """``first_true_risk`` is the true mean risk at the first useful n, if that can be computed.

    ``last_true_n`` is where the true curves end, and None if they run to the chart's end.
    """

    bound: pd.DataFrame
    curve: pd.DataFrame
    rate: float
    share_of_samples: float
    first_true_risk: float | None
    last_true_n: float | None


def bound_as_n_grows(P: core.MarginDistribution, tau: float) -> Bound:
    theorem = core.HistogramBound(core.margin_constants(P), tau)
    onset = onset_of(theorem)
    curve = core.risks_under_bound(P, sizes_past(theorem, onset, count=14), tau)
    known = curve.dropna(subset="excess_risk_at_s_n")
    useful = known.loc[known["n"] >= onset.first_useful_n, "excess_risk"]
    return Bound(
        **vars(onset),
        bound=theorem.against_n(sizes_past(theorem, onset, count=53)),
        curve=curve,
        rate=core.rate_exponents(P.alpha, P.gamma, P.d)["histogram"],
        share_of_samples=math.floor(1e4 - 2e4 * math.exp(-tau)) / 1e4,
        first_true_risk=useful.iloc[0] if len(useful) else None,
        last_true_n=known["n"].max() if len(known) < len(curve) else None,
    )


def bound_against_n(report: Bound) -> core.plot.Figure:
    return core.plot.bound_against_n(report.bound, report.first_useful_n, report.curve)


def schedule(report: Bound) -> core.plot.Figure:
    return core.plot.schedule(report.bound)


def first_useful(n: float, s: float | None) -> str:
    if s is None:
        return "No n up to 10³⁰⁰ gives a proved bound below 1."
    return f"The theorem first proves a bound below 1 at **n ≈ {figure(n, 2)}**, with s ≈ {s:.2g}."


def _describe_bound(report: Bound) -> str:
    words = [first_useful(report.first_useful_n, report.first_useful_s)]
    if (risk := report.first_true_risk) is not None:
        words.append(f"The true mean risk there is {figure(risk) if risk else 'below 10⁻¹²'}.")
    if math.isfinite(report.first_useful_n):
        falls = f"falls like $n^{{-{report.rate:.3f}}}$"
        if report.first_scheduled_n <= report.first_useful_n:
            words.append(f"From there the bound {falls}.")
        elif math.isfinite(report.first_scheduled_n):
            start = figure(report.first_scheduled_n, 2)
            words.append(f"From n ≈ {start} the balanced $s_n$ is allowed, and the bound {falls}.")
    if report.last_true_n is not None:
        words.append(f"The true risk is computed only up to n ≈ {figure(report.last_true_n, 2)}.")
    return " ".join(words)


def _bound_details(report: Bound) -> str:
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
    "bound",
    "The bound",
    bound_as_n_grows,
    (bound_against_n, schedule),
    _describe_bound,
    r"[BS] (11): excess risk $\le 6(c_{MNE}s)^\beta+c\,(\tau/(s^dn))^{\kappa/(\kappa+\gamma^2)}$, "
    r"proved for every $s$ that (9) and (10) allow. Theorem 3.6's $s_n$ balances its terms.",
    (controls.TAU, controls.GAMMA, controls.ALPHA, controls.D),
    headline=Headline("first useful n", lambda report: report.first_useful_n),
    slow=True,
    unavailable=needs_positive_gamma,
    details=_bound_details,
)
