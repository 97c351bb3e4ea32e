"""Margin conditions on log-log axes."""

import math

import numpy as np
import pandas as pd

from .. import _checks
from ..margins.measured import MeasuredExponents
from ..margins.profiles import Profile
from ..theory.bounds import MarginConstants
from . import style
from .style import Figure

_DISTANCE = "t, a distance"
_WORDS = {
    "alpha": ("Points near the boundary", _DISTANCE, "P(Δ < t)", "α"),
    "beta": ("Signal near the boundary", _DISTANCE, "E|2η − 1| over Δ < t", "β"),
    "q": ("Points near a coin toss", "ε, a level of |2η − 1|", "P(|2η − 1| < ε)", "q"),
    "gamma": ("Noise against distance", _DISTANCE, "|2η − 1|", "γ"),
}
"""For each exponent: the title, the two axes and its symbol."""

_EXPONENT_OF = {"margin": "alpha", "margin_noise": "beta", "noise": "q"}


def tail_profile(profile: Profile) -> Figure:
    """A tail from `margin_profile`, with a guide of the declared slope through its lowest point.

    Where q is infinite, the axes are linear and show the levels below which there is no mass.
    """
    title, x_title, y_title, symbol = _WORDS[_EXPONENT_OF[profile.kind]]
    level, logs = profile.table["level"].to_numpy(), profile.table["log10_mass"].to_numpy()
    if profile.declared == math.inf:
        gap = profile.gap
        x, y = np.append([0, gap], level), np.append([0, 0], 10**logs)
        traces = [
            style.band([0, gap], [0, 0], [1, 1], "no points: Massart's condition", style.GOLD),
            style.line(x, y, "computed", style.TEAL, width=5),
        ]
        across, up = (style.axis(name, range=[-0.02, 1.02]) for name in (x_title, y_title))
        return style.quick_figure(traces, across, up, title=title)
    traces = [style.line(level, 10**logs, "computed", style.TEAL, width=7)]
    if profile.declared is not None:
        rise = profile.declared * np.log10(level / level[0]) + logs[0]
        name = f"declared slope, {symbol} = {profile.declared:.3g}"
        traces.append(
            style.line(
                level, 10 ** np.minimum(rise, 3), name, style.ALERT, "dash", 2.5, **style.QUIET
            )
        )
    axes = style.log_axis(x_title, level), style.log_axis(y_title, 10**logs)
    return style.quick_figure(traces, *axes, title=title)


def control_envelope(table: pd.DataFrame, constants: MarginConstants) -> Figure:
    """|2η − 1| against Δ, between the two control lines.

    ``table`` comes from `control_profile`, and ``constants`` from `margin_constants`.
    """
    distance, greatest = table["distance"].to_numpy(), table["greatest"].to_numpy()
    floor = greatest.min() / 1000
    least, power = np.maximum(table["least"], floor), distance**constants.gamma
    traces = [
        style.band(distance, least, greatest, "values taken", style.TEAL),
        style.line(distance, least, "", style.TEAL, width=2),
        style.line(distance, greatest, "", style.TEAL, width=2),
        style.line(
            distance, constants.c_uc * power, "upper control", style.VIOLET, "dash", **style.QUIET
        ),
    ]
    if math.isfinite(constants.c_lc):
        traces.append(
            style.line(
                distance, power / constants.c_lc, "lower control", style.GOLD, "dot", **style.QUIET
            )
        )
    x = style.log_axis("Δ, the distance to the other class", distance)
    y = style.log_axis("|2η − 1|, how sure a label is", [least.min() / 2, 1])
    return style.quick_figure(traces, x, y, title="Noise against distance")


def measured_tail(measured: MeasuredExponents, exponent: str = "alpha") -> Figure:
    """The points whose slope gives an exponent. A line is drawn only if their slopes agree.

    ``measured`` comes from `measure_exponents`. ``exponent`` is "alpha", "beta", "gamma" or "q".
    """
    _checks.one_of("exponent", exponent, tuple(_WORDS))
    title, x_title, y_title, symbol = _WORDS[exponent]
    names = {exponent: "measured"}
    if exponent == "gamma":
        names = {"lower_gamma": "least beyond t", "upper_gamma": "greatest within t"}
    table = measured.table[measured.table["exponent"].isin(list(names))]
    if table.empty:
        return style.blank("There is nothing to measure.", title)
    slope, traces = getattr(measured, exponent), []
    looks = (style.TEAL, "circle"), (style.VIOLET, "diamond-open")
    for (key, name), look in zip(names.items(), looks, strict=False):
        level, value = table.loc[table["exponent"] == key, ["level", "value"]].to_numpy().T
        traces.append(style.marks(level, value, name, *look))
    if slope is not None and math.isfinite(slope):
        line = value[0] * (level / level[0]) ** slope
        traces.append(
            style.line(
                level, line, f"slope {symbol} = {slope:.2f}", style.ALERT, "dash", **style.QUIET
            )
        )
    axes = style.log_axis(x_title, table["level"]), style.log_axis(y_title, table["value"])
    return style.quick_figure(traces, *axes, title=title)
