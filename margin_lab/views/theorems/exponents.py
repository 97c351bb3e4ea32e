"""The exponents as slopes: beside the declared ones, or measured alone for a typed η."""

import math
from dataclasses import dataclass

import pandas as pd

import core
from core.theory import symbols

from ...model import presets
from ...model.control_types import Choice
from ...model.view import Headline, View
from ...model.words import figure
from .assumptions import SHAPE_CONTROLS
from .control import constants_table

EXPONENT = Choice(
    name="profile",
    label="exponent to measure",
    help="On log-log axes a power is a straight line, and its exponent is the slope.",
    default="margin",
    options={
        "margin": symbols.ALPHA,
        "margin_noise": "β, how cheap errors near the boundary are",
        "noise": "q, how rare coin tosses are",
        "control": symbols.GAMMA,
    },
)
EXPONENT_OF = {"margin": "alpha", "margin_noise": "beta", "noise": "q", "control": "gamma"}
_SYMBOLS = {
    "alpha": "α",
    "beta": "β",
    "q": "q",
    "gamma": "γ",
    "lower_gamma": "γ from below",
    "upper_gamma": "γ from above",
}


@dataclass(frozen=True, kw_only=True)
class ExponentReport:
    """An exponent, measured as a slope.

    For the margin family, α, β and q come from a tail that is followed down to tiny scales. Any
    other exponent is read off a grid.
    """

    P: core.PlanarDistribution
    exponent: str
    measurement: core.Profile | core.MeasuredExponents
    points: pd.DataFrame
    summary: pd.DataFrame | None = None  # Of all the exponents on the grid.
    measured: float | None  # On the grid it is None unless the slopes agree.
    declared: float | None
    gap: float | None = None  # The least |2η − 1|, where q is infinite.


def measure(P: core.PlanarDistribution, profile: str) -> ExponentReport:
    exponent = EXPONENT_OF[profile]
    if P.level_set is not None and exponent != "gamma":
        tail = core.margin_profile(P, profile)
        return ExponentReport(
            P=P,
            exponent=exponent,
            measurement=tail,
            points=tail.table,
            measured=tail.measured,
            declared=tail.declared,
            gap=tail.gap,
        )
    on_grid = core.measure_exponents(P)
    return ExponentReport(
        P=P,
        exponent=exponent,
        measurement=on_grid,
        points=on_grid.table,
        summary=on_grid.summary,
        measured=getattr(on_grid, exponent),
        declared=None if P.level_set is None else P.level_set.gamma,
    )


def log_log_chart(report: ExponentReport) -> core.plot.Figure:
    if isinstance(report.measurement, core.Profile):
        return core.plot.tail_profile(report.measurement)
    return core.plot.measured_tail(report.measurement, report.exponent)


def _describe_tail(report: ExponentReport) -> str:
    if report.declared is None or report.measured is None:
        return (
            "A critical centre lies on the boundary or on another one. The formula for q does not "
            "hold there, so no q is declared."
        )
    if report.gap:
        return (
            f"|2η − 1| never falls below {figure(report.gap)}, so there are no points under that "
            "level. This is Massart's condition: **q = ∞**."
        )
    symbol = _SYMBOLS[report.exponent]
    text = (
        f"The slope at the left end measures **{figure(report.measured)}**. "
        f"The distribution declares **{symbol} = {figure(report.declared)}**."
    )
    if isinstance(report.measurement, core.Profile) and report.measurement.caveat:
        return f"{text} That is its limit, but {report.measurement.caveat}."
    if not math.isclose(report.measured, report.declared, rel_tol=0.1):
        return f"{text} That is its limit, and the slope has not converged at the scales drawn."
    return text


def _describe_grid(report: ExponentReport, summary: pd.DataFrame) -> str:
    symbol = _SYMBOLS[report.exponent]
    rows = summary[summary["exponent"].str.endswith(report.exponent)]
    low, high = rows["smallest_scale"].min(), rows["largest_scale"].max()
    scales = f"{'|2η − 1|' if symbol == 'q' else 'distances'} from {figure(low)} to {figure(high)}"
    declared = "" if report.declared is None else f" The family declares {report.declared:.2f}."
    if report.measured is None:
        differing = "its two values differ: " + " and ".join(f"{one:.2f}" for one in rows["value"])
        reason = next(filter(None, rows["why_not"]), differing)
        return f"**No {symbol} can be read off** for {scales}: {reason}.{declared}"
    if math.isinf(report.measured):
        return "On the grid, η stays away from ½, as in Massart's condition: **q = ∞**."
    return (
        f"For {scales} the slopes agree on **{symbol} ≈ {report.measured:.2f}**.{declared} "
        "A measured exponent describes these scales, and carries no guarantee."
    )


def _describe(report: ExponentReport) -> str:
    if report.summary is None:
        return _describe_tail(report)
    return _describe_grid(report, report.summary)


def _details(report: ExponentReport) -> str:
    if report.P.level_set is not None:
        return constants_table(core.margin_constants(report.P))
    lines = ["| exponent | measured | at the scales |", "|---|---|---|"]
    for row in pd.DataFrame(report.summary).itertuples():
        value = f"none: {row.why_not}".replace("|", r"\|") if row.why_not else figure(row.value)
        scales = f"{figure(row.smallest_scale)} to {figure(row.largest_scale)}"
        lines.append(f"| {_SYMBOLS[row.exponent]} | {value} | {scales} |")
    return "\n".join(lines)


EXPONENTS = View(
    key="exponents",
    title="Exponents",
    compute=measure,
    plots=(log_log_chart,),
    sentence=_describe,
    formula=r"$P(\Delta<t)\sim t^{\alpha}$, $\ \int_{\Delta<t}|2\eta-1|\,dP\sim t^{\beta}$, "
    r"$\ |2\eta-1|\sim\Delta^\gamma$. Tsybakov's noise condition: "
    r"$P(|2\eta-1|<\varepsilon)\sim\varepsilon^{q}$.",
    controls=(EXPONENT, *SHAPE_CONTROLS),
    presets=presets.NOISE[:3],
    headline=Headline("measured exponent", lambda report: report.measured),
    slow=True,
    details=_details,
    details_title="More about this distribution",
)
