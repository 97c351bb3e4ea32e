"""The papers' assumptions: whether they hold, where they fail, and their constants."""

import math
from dataclasses import dataclass

import pandas as pd

import core

from ...model import controls, presets
from ...model.control_types import Choice
from ...model.view import Headline, View
from ...model.words import figure

_LISTED = core.check_assumptions(core.MarginDistribution())
MARKED = Choice(
    "assumption",
    "assumption to mark",
    "The map shows where this one fails. Some hold by construction: no setting breaks them.",
    "lower_control",
    {
        row.key: f"{row.plain_name}{' (always holds)' if row.by_construction else ''}"
        for row in _LISTED.sort_values("by_construction", kind="stable").itertuples()
    },
)
SHAPE = (controls.GAMMA, controls.ALPHA, controls.BOUNDARY)


@dataclass(frozen=True)
class Checks:
    P: core.MarginDistribution
    checks: pd.DataFrame
    marked: pd.DataFrame
    breakable: int
    breakable_held: int
    by_construction: int
    alpha: float
    beta: float
    gamma: float
    q: float | None
    kappa: float | None


def check(P: core.MarginDistribution, assumption: str) -> Checks:
    checks = core.check_assumptions(P)
    marked, breakable = checks[checks["key"] == assumption], checks[~checks["by_construction"]]
    counts = len(breakable), int(breakable["holds"].sum()), len(checks) - len(breakable)
    kappa = 1 + 1 / P.q if P.q else None
    return Checks(P, checks, marked, *counts, P.alpha, P.beta, P.gamma, P.q, kappa)


def failure_map(report: Checks) -> core.plot.Figure:
    return core.plot.failure_map(report.P, report.marked)


def checklist(report: Checks) -> core.plot.Figure:
    return core.plot.checklist(report.checks)


def _describe_checks(report: Checks) -> str:
    row = report.marked.iloc[0]
    if row["holds"]:
        verdict = "holds by construction" if row["by_construction"] else "holds"
    elif row["fails_on_boundary"] or row["fails_at"]:
        verdict = "fails where the map is marked"
    else:
        verdict = "fails, at no place in particular"
    return (
        f"“{row['plain_name']}” **{verdict}**. {row['detail']} Of the {report.breakable} "
        f"assumptions that a setting can break, {report.breakable_held} "
        f"{'holds' if report.breakable_held == 1 else 'hold'} here. Another "
        f"{report.by_construction} are built into this family."
    )


def _check_details(report: Checks) -> str:
    rows = [f"| {one.name} | {one.source} | {one.detail} |" for one in report.checks.itertuples()]
    return "\n".join(["| assumption | where | here |", "|---|---|---|", *rows])


CHECKLIST = View(
    "assumptions",
    "Assumptions",
    check,
    (failure_map, checklist),
    _describe_checks,
    r"Tsybakov's noise condition: $P(|2\eta-1|<\varepsilon)\le(c\,\varepsilon)^q$. Massart's "
    r"condition is its extreme, $q=\infty$. No theorem needs all of these assumptions.",
    (MARKED, *SHAPE),
    opens={"assumption": "ma2"},
    presets=presets.NOISE[:3],
    details=_check_details,
)


@dataclass(frozen=True)
class Envelope:
    constants: core.MarginConstants
    envelope: pd.DataFrame
    gamma: float
    lower_factor: float
    upper_factor: float


def envelope(P: core.MarginDistribution) -> Envelope:
    k = core.margin_constants(P)
    return Envelope(k, core.control_profile(P), P.gamma, 1 / k.c_lc, k.c_uc)


def control_envelope(report: Envelope) -> core.plot.Figure:
    return core.plot.control_envelope(report.envelope, report.constants)


def _describe_control(report: Envelope) -> str:
    power = rf" $\Delta^{{{report.gamma:g}}}$" * (report.gamma > 0)
    lower, upper = (
        f"**{figure(one)}**{power}" for one in (report.lower_factor, report.upper_factor)
    )
    if not report.lower_factor:
        return (
            f"|2η − 1| stays below {upper}, but it drops to 0 at a critical centre, so "
            "**no lower control line fits under it**."
        )
    between = f"|2η − 1| stays {'at' if lower == upper else f'between {lower} and'} {upper}"
    if report.gamma == 0:
        return f"{between}, at any distance. Staying away from 0 is Massart's condition."
    return f"{between}: the distance controls the noise from both sides."


def constants_table(k: core.MarginConstants) -> str:
    lower = "none: lower control fails" if math.isinf(k.c_lc) else figure(k.c_lc)
    star = "∞: it never fails" if math.isinf(k.delta_star) else figure(k.delta_star)
    rows = [
        ("c_{ME}", figure(k.c_me), r"$P(\Delta<t)\le(c\,t)^\alpha$"),
        ("c_{MNE}", figure(k.c_mne), r"$\int_{\Delta<t}\lvert2\eta-1\rvert\,dP\le(c\,t)^\beta$"),
        ("c_{LC}", lower, r"$\Delta^\gamma\le c\,\lvert2\eta-1\rvert$"),
        ("c_{UC}", figure(k.c_uc), r"$\lvert2\eta-1\rvert\le c\,\Delta^\gamma$"),
        ("H^{d-1}", figure(k.boundary_measure), "the boundary's length, or its area for d > 2"),
        (r"\delta^*", star, r"vol$(\Delta\le\delta)\le4H^{d-1}\delta$ up to here (Lemma 2.1)"),
    ]
    lines = [f"| ${symbol}$ | {value} | {meaning} |" for symbol, value, meaning in rows]
    return "\n".join(["| constant | best value | meaning |", "|---|---|---|", *lines])


CONTROL = View(
    "control",
    "Noise and distance",
    envelope,
    (control_envelope,),
    _describe_control,
    r"Lower control: $\Delta^\gamma\le c_{LC}\,|2\eta-1|$. "
    r"Upper control: $|2\eta-1|\le c_{UC}\,\Delta^\gamma$.",
    SHAPE,
    presets=presets.NOISE[:3],
    headline=Headline("factor of the lower control line", lambda report: report.lower_factor),
    slow=True,
    details=lambda report: constants_table(report.constants),
    details_title="The constants of this distribution",
)
