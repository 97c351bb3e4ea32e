"""The papers' assumptions: whether they hold, and where they fail."""

from dataclasses import dataclass

import pandas as pd

import core

from ...model import controls, presets
from ...model.control_types import Choice
from ...model.view import View

_ALL_ASSUMPTIONS = core.check_assumptions(core.MarginDistribution())
MARKED = Choice(
    name="assumption",
    label="assumption to mark",
    help="The map shows where this one fails. Some hold by construction: no setting breaks them.",
    default="lower_control",
    options={
        row.key: f"{row.plain_name}{' (always holds)' if row.by_construction else ''}"
        for row in _ALL_ASSUMPTIONS.sort_values("by_construction", kind="stable").itertuples()
    },
)


@dataclass(frozen=True, kw_only=True)
class AssumptionsReport:
    P: core.MarginDistribution
    checks: pd.DataFrame  # A row for each assumption.
    marked: pd.DataFrame  # The row of the one that is marked on the map.
    # Numbers of assumptions.
    breakable: int
    breakable_that_hold: int
    true_by_construction: int
    alpha: float
    beta: float
    gamma: float
    q: float | None
    kappa: float | None  # That of [GM].


def check(P: core.MarginDistribution, assumption: str) -> AssumptionsReport:
    checks = core.check_assumptions(P)
    breakable = checks[~checks["by_construction"]]
    return AssumptionsReport(
        P=P,
        checks=checks,
        marked=checks[checks["key"] == assumption],
        breakable=len(breakable),
        breakable_that_hold=int(breakable["holds"].sum()),
        true_by_construction=len(checks) - len(breakable),
        alpha=P.alpha,
        beta=P.beta,
        gamma=P.gamma,
        q=P.q,
        kappa=1 + 1 / P.q if P.q else None,
    )


def failure_map(report: AssumptionsReport) -> core.plot.Figure:
    return core.plot.failure_map(report.P, report.marked)


def checklist(report: AssumptionsReport) -> core.plot.Figure:
    return core.plot.checklist(report.checks)


def _describe(report: AssumptionsReport) -> str:
    row = report.marked.iloc[0]
    if row["holds"]:
        verdict = "holds by construction" if row["by_construction"] else "holds"
    elif row["fails_on_boundary"] or row["fails_at"]:
        verdict = "fails where the map is marked"
    else:
        verdict = "fails, at no place in particular"
    return (
        f"“{row['plain_name']}” **{verdict}**. {row['detail']} Of the {report.breakable} "
        f"assumptions that a setting can break, {report.breakable_that_hold} "
        f"{'holds' if report.breakable_that_hold == 1 else 'hold'} here. Another "
        f"{report.true_by_construction} are built into this family."
    )


def _details(report: AssumptionsReport) -> str:
    rows = [f"| {one.name} | {one.source} | {one.detail} |" for one in report.checks.itertuples()]
    return "\n".join(["| assumption | where | here |", "|---|---|---|", *rows])


CHECKLIST = View(
    key="assumptions",
    title="Assumptions",
    question="Which assumptions hold, and where do the others fail?",
    compute=check,
    plots=(failure_map, checklist),
    given_plots=(),
    sentence=_describe,
    formula=r"Tsybakov's noise condition: $P(|2\eta-1|<\varepsilon)\le(c\,\varepsilon)^q$. "
    r"Massart's condition is its extreme, $q=\infty$. No theorem needs all of these assumptions.",
    controls=(MARKED, controls.GAMMA, controls.ALPHA, controls.BOUNDARY),
    initial_settings={"assumption": "ma2"},
    presets=presets.NOISE[:3],
    details=_details,
)
