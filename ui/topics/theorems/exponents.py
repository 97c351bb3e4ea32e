"""The exponents as slopes: beside the declared ones, or measured alone for a typed η."""

import math
from dataclasses import dataclass

import pandas as pd

import core

from ...model import presets
from ...model.control_types import Choice
from ...model.view import Headline, View
from ...model.words import figure
from .assumptions import SHAPE, constants_table

EXPONENT = Choice(
    "profile",
    "exponent to measure",
    "On log-log axes a power is a straight line, and its exponent is the slope.",
    "margin",
    {
        "margin": "α, how empty the margin is",
        "margin_noise": "β, how cheap errors near the boundary are",
        "noise": "q, how rare coin tosses are",
        "control": "γ, how far noise lingers",
    },
)
EXPONENT_OF = {"margin": "alpha", "margin_noise": "beta", "noise": "q", "control": "gamma"}
_SYMBOLS = {
    "alpha": "α", "beta": "β", "q": "q", "gamma": "γ",
    "lower_gamma": "γ from below", "upper_gamma": "γ from above",
}  # fmt: skip


@dataclass(frozen=True)
class Declared:
    """A tail of the family, followed to very small scales."""

    P: core.MarginDistribution
    exponent: str
    profile: core.Profile
    constants: core.MarginConstants
    tail: pd.DataFrame
    measured: float | None
    declared: float | None
    gap: float
    smallest_scale: float


@dataclass(frozen=True)
class Measured:
    """An exponent read off a grid. It is None unless its slopes agree."""

    exponent: str
    found: core.MeasuredExponents
    points: pd.DataFrame
    summary: pd.DataFrame
    measured: float | None
    declared: float | None


def measure(P: core.PlanarDistribution, profile: str) -> Declared | Measured:
    exponent, in_family = EXPONENT_OF[profile], isinstance(P, core.MarginDistribution)
    if isinstance(P, core.MarginDistribution) and exponent != "gamma":
        tail, constants = core.margin_profile(P, profile), core.margin_constants(P)
        slopes, smallest = (tail.measured, tail.declared), tail.table["level"].min()
        return Declared(P, exponent, tail, constants, tail.table, *slopes, tail.gap, smallest)
    found, declared = core.measure_exponents(P), getattr(P, exponent) if in_family else None
    return Measured(exponent, found, found.table, found.summary, getattr(found, exponent), declared)


def tail(report: Declared | Measured) -> core.plot.Figure:
    if isinstance(report, Declared):
        return core.plot.tail_profile(report.profile)
    return core.plot.measured_tail(report.found, report.exponent)


def _describe_declared(report: Declared) -> str:
    if report.declared is None or report.measured is None:
        return (
            "A critical centre lies on the boundary or on another one. The formula for q does not "
            "hold there, so no q is declared."
        )
    if math.isinf(report.declared):
        return (
            f"|2η − 1| never falls below {figure(report.gap)}, so there are no points under that "
            "level. This is Massart's condition: **q = ∞**."
        )
    symbol = _SYMBOLS[report.exponent]
    words = (
        f"The slope at the left end measures **{report.measured:.2f}**. "
        f"The distribution declares **{symbol} = {report.declared:.2f}**."
    )
    if not math.isclose(report.measured, report.declared, rel_tol=0.1):
        words += " That is its limit, and the slope has not settled at the scales drawn."
    return words


def _describe_measured(report: Measured) -> str:
    symbol = _SYMBOLS[report.exponent]
    rows = report.summary[report.summary["exponent"].str.endswith(report.exponent)]
    low, high = rows["smallest_scale"].min(), rows["largest_scale"].max()
    scales = f"{'|2η − 1|' if symbol == 'q' else 'distances'} from {figure(low)} to {figure(high)}"
    declared = "" if report.declared is None else f" The family declares {report.declared:.2f}."
    if report.measured is None:
        reason = next(
            filter(None, rows["why_not"]), ""
        ) or "its two values differ: " + " and ".join(f"{value:.2f}" for value in rows["value"])
        return f"**No {symbol} can be read off** for {scales}: {reason}.{declared}"
    if math.isinf(report.measured):
        return "On the grid, η stays away from ½, as in Massart's condition: **q = ∞**."
    return (
        f"For {scales} the slopes agree on **{symbol} ≈ {report.measured:.2f}**.{declared} "
        "A measured exponent describes these scales, and carries no guarantee."
    )


def _describe(report: Declared | Measured) -> str:
    if isinstance(report, Declared):
        return _describe_declared(report)
    return _describe_measured(report)


def _details(report: Declared | Measured) -> str:
    if isinstance(report, Declared):
        return constants_table(report.constants)
    rows = [
        f"| {_SYMBOLS[row.exponent]} | "
        + (f"none: {row.why_not}".replace("|", r"\|") if row.why_not else figure(row.value))
        + f" | {figure(row.smallest_scale)} to {figure(row.largest_scale)} |"
        for row in report.summary.itertuples()
    ]
    return "\n".join(["| exponent | measured | at the scales |", "|---|---|---|", *rows])


EXPONENTS = View(
    "exponents",
    "Exponents",
    measure,
    (tail,),
    _describe,
    r"$P(\Delta<t)\sim t^{\alpha}$, $\ \int_{\Delta<t}|2\eta-1|\,dP\sim t^{\beta}$, "
    r"$\ |2\eta-1|\sim\Delta^\gamma$. Tsybakov's noise condition: "
    r"$P(|2\eta-1|<\varepsilon)\sim\varepsilon^{q}$.",
    (EXPONENT, *SHAPE),
    presets=presets.NOISE[:3],
    headline=Headline("measured exponent", lambda report: report.measured),
    slow=True,
    details=_details,
    details_title="More about this distribution",
)
