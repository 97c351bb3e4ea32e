"""Margin conditions on log-log axes."""

import math

import numpy as np
import pandas as pd

from ..analysis.profiles import Profile
from ..theory.bounds import MarginConstants
from . import style
from .style import Figure

_TITLES = {
    "margin": ("t, a distance", "P(Δ < t)", "α"),
    "margin_noise": ("t, a distance", "E|2η − 1| over Δ < t", "β"),
    "noise": ("ε, a level of |2η − 1|", "P(|2η − 1| < ε)", "q"),
}


def tail_profile(profile: Profile) -> Figure:
    """A measured tail, with a guide of the declared slope through its lowest point."""
    x_title, y_title, symbol = _TITLES[profile.kind]
    level, mass = profile.table["level"].to_numpy(), 10 ** profile.table["log10_mass"].to_numpy()
    traces = [style.line(level, mass, "computed from the distribution", style.TEAL, width=7)]
    if profile.declared is not None and math.isfinite(profile.declared):
        rise = profile.declared * np.log10(level / level[0]) + profile.table["log10_mass"].iloc[0]
        name = f"guide with slope {symbol} = {profile.declared:.3g}"
        traces.append(style.line(level, 10 ** np.minimum(rise, 3), name, style.ALERT, "dash", 2.5))
    return style.figure(traces, style.log_axis(x_title, level), style.log_axis(y_title, mass))


def control_envelope(table: pd.DataFrame, constants: MarginConstants) -> Figure:
    """From `control_profile`: |2η − 1| against Δ, between the two control lines."""
    distance, greatest = table["distance"].to_numpy(), table["greatest"].to_numpy()
    floor = greatest.min() / 1000
    least, power = np.maximum(table["least"], floor), distance**constants.gamma
    traces = [
        style.band(distance, least, greatest, "values taken", style.TEAL),
        style.line(distance, least, "", style.TEAL, width=2),
        style.line(distance, greatest, "", style.TEAL, width=2),
        style.line(distance, constants.c_uc * power, "upper control", style.VIOLET, "dash"),
    ]
    if math.isfinite(constants.c_lc):
        traces.append(
            style.line(distance, power / constants.c_lc, "lower control", style.GOLD, "dot")
        )
    x = style.log_axis("Δ, the distance to the other class", distance)
    return style.figure(traces, x, style.log_axis("|2η − 1|", [least.min() / 2, 1]))


def checklist(checks: pd.DataFrame) -> Figure:
    """From `check_assumptions`: a row for each, with a mark for whether it holds."""
    traces = []
    for holds, name, colour, symbol in (
        (True, "holds", style.GREEN, "circle"),
        (False, "fails", style.ALERT, "x"),
    ):
        rows = checks[checks["holds"] == holds]
        words = {
            "mode": "markers+text",
            "text": (" " + rows["name"]).tolist(),
            "textposition": "middle right",
            "textfont": {"size": style.FONT_SIZE + 2},
            "hovertext": (rows["source"] + ": " + rows["detail"]).tolist(),
            "hovertemplate": "%{hovertext}<extra></extra>",
        }
        traces.append(style.marks(np.zeros(len(rows)), rows.index, name, colour, symbol) | words)
    x, y = {"range": [-1.5, 10]}, {"range": [len(checks) - 0.5, -0.5]}
    return style.figure(traces, x | {"visible": False}, y | {"visible": False})
