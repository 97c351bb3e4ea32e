"""The proof of [BS] in four steps: split the cells, bound a variance, balance r, balance s."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

import core

from ..model import controls
from ..model.view import Headline, Sweep, Topic, View
from ..model.words import figure
from .near_far import SPLIT, is_slow, split_map
from .theorems import terms
from .theorems.bounds import bound_thresholds, describe_first_useful, sizes_to_draw
from .theorems.conditions import needs_lower_control, needs_positive_gamma
from .theorems.terms import TermsReport, near_plus_far, terms_against_r, theorem_for
from .theorems.variance import VARIANCE

CONSTANTS = replace(terms.CONSTANTS, name="constants", default="one")
"""The proof opens on the guide, and the theorems page on the bound, so each has its own control."""


def balance_r(
    P: core.MarginDistribution, n: int, s: float, r: float, tau: float, seed: int, constants: str
) -> TermsReport:
    return near_plus_far(P, n, s, r, tau, seed, bound_constants=constants)


@dataclass(frozen=True, kw_only=True)
class RateReport:
    balance: core.Balance
    terms: pd.DataFrame  # Against s.
    curve: pd.DataFrame  # Against n.
    s: float
    balanced_s: float
    rate: float
    rate_without_split: float
    # Where the bound first falls below 1. Both are None for the guide, which is never a bound.
    first_useful_n: float | None
    first_useful_s: float | None


def balance_s(
    P: core.MarginDistribution, n: int, s: float, tau: float, constants: str
) -> RateReport:
    theorem = theorem_for(P, tau, constants)
    thresholds = None
    if isinstance(theorem, core.HistogramBound):
        thresholds = bound_thresholds(theorem)
        sizes = sizes_to_draw(theorem, thresholds, count=53)
    else:
        sizes = np.geomspace(start=100, stop=1e9, num=15)
    balance = theorem.balance_s(n)
    rates = core.rate_exponents(P.alpha, P.gamma, P.d)
    return RateReport(
        balance=balance,
        terms=balance.table,
        curve=theorem.against_n(sizes),
        s=s,
        balanced_s=balance.balanced,
        rate=rates["histogram"],
        rate_without_split=rates["histogram_no_control"],
        first_useful_n=thresholds.first_useful_n if thresholds else None,
        first_useful_s=thresholds.first_useful_s if thresholds else None,
    )


def terms_against_s(report: RateReport) -> core.plot.Figure:
    return core.plot.balance(report.balance, report.s)


def against_n(report: RateReport) -> core.plot.Figure:
    if report.first_useful_n is None:
        return core.plot.guide_against_n(report.curve)
    return core.plot.bound_against_n(report.curve, report.first_useful_n)


def _why_no_balance(P: core.MarginDistribution, constants: str) -> str:
    return needs_lower_control(P) if constants == "one" else needs_positive_gamma(P)


def _describe_balanced_s(report: RateReport) -> str:
    low, high = report.balance.allowed
    if low <= report.balanced_s <= high:
        caveat = ""
    elif low <= high:
        caveat = ", outside the allowed range"
    else:
        caveat = ", but no s is allowed at this n"
    subject = "In this guide they" if report.balance.is_guide else "They"
    return (
        "A larger s raises approximation and lowers estimation. "
        f"{subject} balance at s = {figure(report.balanced_s)}{caveat}."
    )


def _describe_rate(report: RateReport) -> str:
    rate = f"Balanced at every n, both fall like n to the power **−{report.rate:.3f}**"
    if math.isclose(report.rate, 0.5):
        rate += ", just as $n^{-1/2}$ does"
    elif report.rate > 0.5:
        rate += ": a fast rate, which beats $n^{-1/2}$"
    if report.first_useful_n is not None:
        remark = describe_first_useful(report.first_useful_n, report.first_useful_s)
    elif math.isclose(report.rate, report.rate_without_split):
        remark = "Here the split gains nothing."
    else:
        remark = f"Without the split, the proof gives −{report.rate_without_split:.3f}."
    return f"{_describe_balanced_s(report)} {rate}. {remark}"


BALANCE_R = replace(
    terms.NEAR_PLUS_FAR,
    key="balance_r",
    title="Balance r",
    compute=balance_r,
    plots=(split_map, terms_against_r),
    formula=r"[BS] (44), up to constants: $s^\beta+(r/(s^dn))^{\beta/(\beta+\gamma)}$ "
    r"$+\,1/(r^\gamma s^dn)$. The near cells are few, and the far ones have a small variance.",
    controls=(CONSTANTS, controls.R, controls.S, controls.N, controls.GAMMA),
    more_controls=(controls.TAU, controls.SEED),
    sweeps=SPLIT.sweeps,
    slow=lambda n, s, constants: constants == "real" or is_slow(n, s),
)

BALANCE_S = View(
    key="balance_s",
    title="Balance s",
    compute=balance_s,
    plots=(terms_against_s, against_n),
    sentence=_describe_rate,
    formula=r"[BS] (11), up to constants: $s^\beta+(1/(s^dn))^{\kappa/(\kappa+\gamma^2)}$, with "
    r"$\kappa=(1+\gamma)\beta$. It gives (13), the exponent "
    r"$\beta/(\beta+\gamma+d-\frac{\gamma}{1+\gamma})$.",
    controls=(CONSTANTS, controls.S, controls.N, controls.GAMMA, controls.ALPHA),
    more_controls=(controls.TAU,),
    initial_settings=SPLIT.initial_settings,
    sweeps=(Sweep(controls.N, controls.N.grid[1:]),),
    headline=Headline("rate's exponent", lambda report: report.rate),
    slow=lambda constants: constants == "real",
    unavailable=_why_no_balance,
)

TOPIC = Topic(
    slug="proof",
    title="The proof",
    blurb="The histogram's rate, in four steps.",
    views=(
        replace(SPLIT, title="Split the cells"),
        replace(VARIANCE, title="Bound the variance"),
        BALANCE_R,
        BALANCE_S,
    ),
    numbered=True,
)
