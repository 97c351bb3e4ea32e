"""Lower and upper control: how the distance Δ bounds |2η − 1|, and with which constants."""

import math
from dataclasses import dataclass

import pandas as pd

import core

from ...model import presets
from ...model.view import Headline, View
from ...model.words import figure
from .assumptions import SHAPE_CONTROLS


@dataclass(frozen=True, kw_only=True)
class ControlReport:
    """lower_factor × Δ^γ ≤ |2η − 1| ≤ upper_factor × Δ^γ."""

    constants: core.MarginConstants
    envelope: pd.DataFrame  # The least and the greatest |2η − 1| at each distance.
    gamma: float
    lower_factor: float
    upper_factor: float


def control_lines(P: core.MarginDistribution) -> ControlReport:
    constants = core.margin_constants(P)
    return ControlReport(
        constants=constants,
        envelope=core.control_profile(P),
        gamma=P.gamma,
        lower_factor=1 / constants.c_lc,
        upper_factor=constants.c_uc,
    )


def control_envelope(report: ControlReport) -> core.plot.Figure:
    return core.plot.control_envelope(report.envelope, report.constants)


def _describe(report: ControlReport) -> str:
    power = rf" $\Delta^{{{report.gamma:g}}}$" if report.gamma > 0 else ""
    lower = f"**{figure(report.lower_factor)}**{power}"
    upper = f"**{figure(report.upper_factor)}**{power}"
    if not report.lower_factor:
        return (
            f"|2η − 1| stays below {upper}, but it drops to 0 at a critical centre, so "
            "**no lower control line fits under it**."
        )
    where = f"at {upper}" if lower == upper else f"between {lower} and {upper}"
    if report.gamma == 0:
        return (
            f"|2η − 1| stays {where}, at any distance. Staying away from 0 is Massart's condition."
        )
    return f"|2η − 1| stays {where}: the distance controls the noise from both sides."


def constants_table(constants: core.MarginConstants) -> str:
    """The constants and their meanings, as a Markdown table."""
    c_lc = "none: lower control fails" if math.isinf(constants.c_lc) else figure(constants.c_lc)
    delta_star = figure(constants.delta_star)
    if math.isinf(constants.delta_star):
        delta_star = "∞: it never fails"
    rows = [
        ("c_{ME}", figure(constants.c_me), r"$P(\Delta<t)\le(c\,t)^\alpha$"),
        (
            "c_{MNE}",
            figure(constants.c_mne),
            r"$\int_{\Delta<t}\lvert2\eta-1\rvert\,dP\le(c\,t)^\beta$",
        ),
        ("c_{LC}", c_lc, r"$\Delta^\gamma\le c\,\lvert2\eta-1\rvert$"),
        ("c_{UC}", figure(constants.c_uc), r"$\lvert2\eta-1\rvert\le c\,\Delta^\gamma$"),
        (
            "H^{d-1}",
            figure(constants.boundary_measure),
            "the boundary's length, or its area for d > 2",
        ),
        (
            r"\delta^*",
            delta_star,
            r"vol$(\Delta\le\delta)\le4H^{d-1}\delta$ up to here (Lemma 2.1)",
        ),
    ]
    lines = [f"| ${symbol}$ | {value} | {meaning} |" for symbol, value, meaning in rows]
    return "\n".join(["| constant | best value | meaning |", "|---|---|---|", *lines])


CONTROL = View(
    key="control",
    title="Noise and distance",
    compute=control_lines,
    plots=(control_envelope,),
    sentence=_describe,
    formula=r"Lower control: $\Delta^\gamma\le c_{LC}\,|2\eta-1|$. "
    r"Upper control: $|2\eta-1|\le c_{UC}\,\Delta^\gamma$.",
    controls=SHAPE_CONTROLS,
    presets=presets.NOISE[:3],
    headline=Headline("factor of the lower control line", lambda report: report.lower_factor),
    slow=True,
    details=lambda report: constants_table(report.constants),
    details_title="The constants of this distribution",
)
