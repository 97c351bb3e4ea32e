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
from ..near_far import SPLIT, SplitCells, is_slow, split_cells, split_map
from .conditions import needs_lower_control
from .constants import CONSTANTS, theorem_for

CELLS_CHART = Choice(
    name="cells_chart",
    label="first chart",
    help="What stands beside the terms: the split on the map, or this sample's true risk on the "
    "near and the far cells, against r.",
    default="map",
    options={"map": "Map of the split", "risks": "Where the risk lies"},
)


@dataclass(frozen=True, kw_only=True)
class TermsReport(SplitCells):
    balance: core.Balance
    terms: pd.DataFrame  # Against r, with the true risks on the near and the far cells.
    cells_chart: str
    gamma: float
    # The three terms at the chosen r.
    approximation_term: float
    near_term: float
    far_term: float
    balanced_r: float
    largest_r: float  # The proof allows s ≤ r ≤ largest_r.
    least_total: float  # Over those r, and infinite if there are none.


def near_plus_far(
    P: core.MarginDistribution,
    n: int,
    s: float,
    r: float,
    tau: float,
    seed: int,
    constants: str,
    cells_chart: str,
) -> TermsReport:
    fitted = split_cells(P, n, s, r, seed)
    theorem = theorem_for(P, tau, constants)
    balance = theorem.balance_r(n, s)
    parts = core.split_risks(P, fitted.rule, np.geomspace(start=0.01, stop=1, num=31))
    return TermsReport(
        **vars(fitted),
        balance=balance,
        terms=balance.table.merge(parts, how="left", on="r"),
        cells_chart=cells_chart,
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


def cells_or_their_risks(report: TermsReport) -> core.plot.Figure:
    if report.cells_chart == "map":
        return split_map(report)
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


_REAL_CONSTANTS = (
    r"With its real constants, (44) says for $s\le r\le\min(\delta^*/3,1)$: excess risk "
    r"$\le 6(c_{MNE}s)^\beta$ $+\,4\big(8V(c_4rs^{-d}+\tau)/n\big)^{1/(2-\theta)}$ "
    r"$+\,32c_1(8^{d+1}s^{-d}+\tau)/(r^\gamma n)$. These are the approximation, near and far terms."
)

BALANCE_R = View(
    key="balance_r",
    title="Balance r",
    question="How wide should the near zone be?",
    compute=near_plus_far,
    plots=(cells_or_their_risks, terms_against_r),
    sentence=_describe,
    formula=r"[BS] (44), up to constants: $s^\beta+(r/(s^dn))^{\beta/(\beta+\gamma)}$ "
    r"$+\,1/(r^\gamma s^dn)$. The near cells are few, and the far ones have a small variance.",
    controls=(CONSTANTS, controls.R, controls.S, controls.N, controls.GAMMA),
    more_controls=(CELLS_CHART, controls.TAU, controls.SEED),
    initial_settings=SPLIT.initial_settings,
    sweeps=SPLIT.sweeps,
    headline=Headline("sum at the best allowed r", lambda report: report.least_total),
    slow=lambda n, s, constants: constants == "real" or is_slow(n, s),
    unavailable=needs_lower_control,
    details=lambda report: _REAL_CONSTANTS,
)
