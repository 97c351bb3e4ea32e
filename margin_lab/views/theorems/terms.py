"""Inequality (44) of [BS]: approximation, near and far terms, against the width r."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

import core

from ...model import controls
from ...model.control_types import Choice
from ...model.view import Headline, View
from ...model.words import figure
from ..near_far import SPLIT, SplitCells, split_cells
from .conditions import needs_lower_control

CONSTANTS = Choice(
    name="bound_constants",
    label="constants",
    help="The real constants give a proved bound, which is huge. Set to 1, they leave a guide to "
    "its shape, which bounds nothing.",
    default="real",
    options={"one": "Set to 1: a guide", "real": "Real: the bound"},
)


@dataclass(frozen=True, kw_only=True)
class TermsReport(SplitCells):
    balance: core.Balance
    terms: pd.DataFrame  # Against r, with the true risks on the near and the far cells.
    gamma: float
    # The three terms at the chosen r.
    approximation_term: float
    near_term: float
    far_term: float
    balanced_r: float
    largest_r: float  # The proof allows s ≤ r ≤ largest_r.
    least_total: float  # Over those r, and infinite if there are none.


def theorem_for(
    P: core.MarginDistribution, tau: float, constants: str
) -> core.HistogramBound | core.HistogramGuide:
    """The guide if ``constants`` is "one", and otherwise the proved bound."""
    if constants == "one":
        return core.HistogramGuide(P.alpha, P.gamma, P.d, tau)
    return core.HistogramBound(core.margin_constants(P), tau)


def near_plus_far(
    P: core.MarginDistribution,
    n: int,
    s: float,
    r: float,
    tau: float,
    seed: int,
    bound_constants: str,
) -> TermsReport:
    fitted = split_cells(P, n, s, r, seed)
    theorem = theorem_for(P, tau, bound_constants)
    balance = theorem.balance_r(n, s)
    parts = core.split_risks(P, fitted.rule, np.geomspace(start=0.01, stop=1, num=31))
    return TermsReport(
        **vars(fitted),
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


def terms_against_r(report: TermsReport) -> core.plot.Figure:
    return core.plot.balance(report.balance, report.r, report.excess_risk)


def true_parts(report: TermsReport) -> core.plot.Figure:
    return core.plot.risk_on_parts(report.terms.dropna(subset="near"), report.s, report.r)


def _describe_balanced_r(report: TermsReport) -> str:
    if report.gamma == 0:
        return "At γ = 0 the far term is flat, so the smallest r allowed is best."
    if report.s <= report.balanced_r <= report.largest_r:
        caveat = ""
    elif report.s == report.largest_r:
        caveat = f", but the proof allows only r = {report.s:g}"
    else:
        caveat = ", outside the allowed range"
    return (
        f"A larger r raises the near term (now {figure(report.near_term)}) and lowers the far one "
        f"({figure(report.far_term)}). They balance at **r = {figure(report.balanced_r)}**{caveat}."
    )


def _describe_least_total(report: TermsReport) -> str:
    if math.isinf(report.least_total):
        return f"It needs s ≤ r ≤ {figure(report.largest_r)}, so no r will do. Lower s."
    least = f"**{figure(report.least_total)}**"
    if report.balance.is_guide:
        claim = f"sum is {least}. That is only a guide"
    elif report.least_total >= 1:
        claim = f"bound is {least}, which says nothing"
    else:
        claim = f"bound is {least}"
    return (
        f"With approximation, the least allowed {claim}; this sample's true excess risk is "
        f"{figure(report.excess_risk)}."
    )


def _describe(report: TermsReport) -> str:
    return f"{_describe_balanced_r(report)} {_describe_least_total(report)}"


NEAR_PLUS_FAR = View(
    key="balance",
    title="Near + far",
    compute=near_plus_far,
    plots=(terms_against_r, true_parts),
    sentence=_describe,
    formula=r"[BS] (44), for $s\le r\le\min(\delta^*/3,1)$: excess risk $\le 6(c_{MNE}s)^\beta$ "
    r"$+\,4\big(8V(c_4rs^{-d}+\tau)/n\big)^{1/(2-\theta)}$ "
    r"$+\,32c_1(8^{d+1}s^{-d}+\tau)/(r^\gamma n)$: approximation, near and far.",
    controls=(CONSTANTS, controls.S, controls.N, controls.GAMMA, controls.ALPHA, controls.SEED),
    more_controls=(controls.R, controls.TAU),
    initial_settings=SPLIT.initial_settings,
    headline=Headline("sum at the best allowed r", lambda report: report.least_total),
    slow=True,
    unavailable=needs_lower_control,
)
