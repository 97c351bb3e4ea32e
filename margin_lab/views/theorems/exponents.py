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
from .assumptions import SHAPE, constants_table

EXPONENT = Choice(
    "profile",
    "exponent to measure",
    "On log-log axes a power is a straight line, and its exponent is the slope.",
    "margin",
    {
        "margin": symbols.ALPHA,
        "margin_noise": "β, how cheap errors near the boundary are",
        "noise": "q, how rare coin tosses are",
        "control": symbols.GAMMA,
    },
)
EXPONENT_OF = {"margin": "alpha", "margin_noise": "beta", "noise": "q", "control": "gamma"}
_SYMBOLS = {
    "alpha": "α", "beta": "β", "q": "q", "gamma": "γ",
    "lower_gamma": "γ from below", "upper_gamma": "γ from above",
}  # fmt: skip


@dataclass(frozen=True)
class Slope:
    """A tail of the family is followed to tiny scales. Any other exponent is read off a grid.

    ``summary`` is that of the grid, and ``measured`` is None there unless the slopes agree.
    """

    P: core.PlanarDistribution
    exponent: str
    found: core.Profile | core.MeasuredExponents
    points: pd.DataFrame
    summary: pd.DataFrame | None
    measured: float | None
    declared: float | None
    gap: float | None


def measure(P: core.PlanarDistribution, profile: str) -> Slope:
    exponent = EXPONENT_OF[profile]
    if isinstance(P, core.MarginDistribution) and exponent != "gamma":
        tail = core.margin_profile(P, profile)
        return Slope(P, exponent, tail, tail.table, None, tail.measured, tail.declared, tail.gap)
    found = core.measure_exponents(P)
    slopes = getattr(found, exponent), P.gamma if isinstance(P, core.MarginDistribution) else None
    return Slope(P, exponent, found, found.table, found.summary, *slopes, None)


def tail(report: Slope) -> core.plot.Figure:
    if isinstance(report.found, core.Profile):
        return core.plot.tail_profile(report.found)
    return core.plot.measured_tail(report.found, report.exponent)


def _describe_declared(report: Slope) -> str:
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
    words = (
        f"The slope at the left end measures **{figure(report.measured)}**. "
        f"The distribution declares **{symbol} = {figure(report.declared)}**."
    )
    if isinstance(report.found, core.Profile) and report.found.caveat:
        return f"{words} That is its limit, but {report.found.caveat}."
    if not math.isclose(report.measured, report.declared, rel_tol=0.1):
        return f"{words} That is its limit, and the slope has not settled at the scales drawn."
    return words


def _describe_measured(report: Slope, summary: pd.DataFrame) -> str:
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


def _describe(report: Slope) -> str:
    if report.summary is None:
        return _describe_declared(report)
    return _describe_measured(report, report.summary)


def _details(report: Slope) -> str:
    if isinstance(report.P, core.MarginDistribution):
        return constants_table(core.margin_constants(report.P))
    rows = [
        f"| {_SYMBOLS[row.exponent]} | "
        + (f"none: {row.why_not}".replace("|", r"\|") if row.why_not else figure(row.value))
        + f" | {figure(row.smallest_scale)} to {figure(row.largest_scale)} |"
        for row in pd.DataFrame(report.summary).itertuples()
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
