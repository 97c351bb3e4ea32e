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
        inside = report.s <= report.balanced_r <= report.largest_r
        choice = (
            f"A larger r raises the near term (now {figure(report.near_term)}) and lowers the far "
            f"one ({figure(report.far_term)}). They balance at **r = {figure(report.balanced_r)}**"
            f"{'' if inside else ', outside the allowed range'}."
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
class Bound:
    bound: pd.DataFrame
    curve: pd.DataFrame
    first_useful_n: float
    rate: float
    share_of_samples: float


def along_n(theorem: core.HistogramBound, first_useful_n: float) -> pd.DataFrame:
    """The bound from n = 100 to 10¹⁵, or on until it has become useful."""
    if math.isinf(first_useful_n):
        return theorem.against_n(np.geomspace(100, 1e15, 53))
    ns = np.geomspace(100, max(1e15, min(first_useful_n, 1e250) ** 1.2, first_useful_n), 53)
    return theorem.against_n(np.union1d(ns, first_useful_n * (1 + 1e-6)))


def bound_as_n_grows(P: core.MarginDistribution, tau: float) -> Bound:
    theorem, ns = core.HistogramBound(core.margin_constants(P), tau), [10**k for k in range(2, 16)]
    curve = core.exact_learning_curve(P, ns, s="theorem", tau=tau).merge(theorem.against_n(ns))
    first = theorem.first_useful_n()
    rate = core.rate_exponents(P.alpha, P.gamma, P.d)["histogram"]
    share = math.floor(1e4 - 2e4 * math.exp(-tau)) / 1e4
    return Bound(along_n(theorem, first), curve, first, rate, share)


def bound_against_n(report: Bound) -> core.plot.Figure:
    return core.plot.bound_against_n(report.bound, report.first_useful_n, report.curve)


def schedule(report: Bound) -> core.plot.Figure:
    return core.plot.schedule(report.bound)


def first_useful(n: float) -> str:
    if math.isinf(n):
        return "No n up to 10³⁰⁰ gives a proved bound below 1."
    return f"The theorem first says something, a proved bound below 1, at **n ≈ {figure(n, 2)}**."


def _describe_bound(report: Bound) -> str:
    words = first_useful(report.first_useful_n)
    if math.isfinite(report.first_useful_n):
        words += (
            f" It then holds for at least {report.share_of_samples:.2%} of samples, and falls "
            f"like $n^{{-{report.rate:.3f}}}$."
        )
    return f"{words} The true curve uses the same s, capped at 1."


BOUND = View(
    "bound",
    "The bound",
    bound_as_n_grows,
    (bound_against_n, schedule),
    _describe_bound,
    r"[BS] (11): excess risk $\le 6(c_{MNE}s)^\beta+c\,(\tau/(s^dn))^{\kappa/(\kappa+\gamma^2)}$, "
    r"drawn at the $s_n$ of Theorem 3.6. It is proved under (9) and (10), with the $r$ of (25).",
    (controls.TAU, controls.GAMMA, controls.ALPHA, controls.D),
    headline=Headline("first useful n", lambda report: report.first_useful_n),
    slow=True,
    unavailable=needs_positive_gamma,
)
