"""Margin conditions on log-log axes, where each exponent is a slope."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from .. import _checks
from ..margins.measured import MeasuredExponents
from ..margins.profiles import Profile
from ..theory.bounds import MarginConstants
from . import style
from .style import Figure


@dataclass(frozen=True, kw_only=True)
class _Labels:
    """The text on the chart of one exponent."""

    symbol: str
    title: str
    x_title: str = "t, a distance"
    y_title: str


_LABELS = {
    "alpha": _Labels(symbol="α", title="Points near the boundary", y_title="P(Δ < t)"),
    "beta": _Labels(symbol="β", title="Signal near the boundary", y_title="E|2η − 1| over Δ < t"),
    "q": _Labels(
        symbol="q",
        title="Points near a coin toss",
        x_title="ε, a level of |2η − 1|",
        y_title="P(|2η − 1| < ε)",
    ),
    "gamma": _Labels(symbol="γ", title="Noise against distance", y_title="|2η − 1|"),
}
_EXPONENT_OF_PROFILE = {"margin": "alpha", "margin_noise": "beta", "noise": "q"}

_MAX_LOG_HEIGHT = 3
"""The line of the declared slope is capped at 10³, far above the chart, so it cannot overflow."""


def tail_profile(profile: Profile) -> Figure:
    """Draw a tail probability, with a line of the declared slope through its leftmost point.

    Where q is infinite, the axes are linear and show the levels below which there is no mass.

    Parameters
    ----------
    profile : the result of `core.margin_profile`.
    """
    labels = _LABELS[_EXPONENT_OF_PROFILE[profile.kind]]
    level = profile.table["level"].to_numpy()
    log_mass = profile.table["log10_mass"].to_numpy()
    mass = 10**log_mass
    if profile.declared == math.inf:
        gap = [0, profile.gap]
        x, y = np.append(gap, level), np.append([0, 0], mass)
        traces = [
            style.band(gap, [0, 0], [1, 1], "no points: Massart's condition", style.GOLD),
            style.line(x, y, "computed", style.TEAL, width=5),
        ]
        x_axis = style.axis(labels.x_title, range=[-0.02, 1.02])
        y_axis = style.axis(labels.y_title, range=[-0.02, 1.02])
        return style.fixed_margin_figure(traces, x_axis, y_axis, title=labels.title)
    traces = [style.line(level, mass, "computed", style.TEAL, width=7)]
    if profile.declared is not None:
        log_height = log_mass[0] + profile.declared * np.log10(level / level[0])
        height = 10 ** np.minimum(log_height, _MAX_LOG_HEIGHT)
        name = f"declared slope, {labels.symbol} = {profile.declared:.3g}"
        declared = style.line(level, height, name, style.ALERT, dash="dash", width=2.5)
        traces.append(declared | style.NO_HOVER)
    x_axis, y_axis = style.log_axis(labels.x_title, level), style.log_axis(labels.y_title, mass)
    return style.fixed_margin_figure(traces, x_axis, y_axis, title=labels.title)


def control_envelope(table: pd.DataFrame, constants: MarginConstants) -> Figure:
    """Draw the range of |2η − 1| against Δ, between the lines of lower and upper control.

    Parameters
    ----------
    table : the result of `core.control_profile`.
    constants : the result of `core.margin_constants`.
    """
    distance, greatest = table["distance"].to_numpy(), table["greatest"].to_numpy()
    bottom = greatest.min() / 1000  # A logarithmic axis has no 0.
    least = np.maximum(table["least"], bottom)
    power = distance**constants.gamma
    upper = style.line(distance, constants.c_uc * power, "upper control", style.VIOLET, dash="dash")
    band = style.band(distance, least, greatest, "values taken", style.TEAL)
    edge = partial(style.line, distance, name="", colour=style.TEAL, width=2)
    traces = [
        style.tabulated(band, band["name"], clipped_at=bottom),
        style.tabulated(edge(least), "least value", clipped_at=bottom),
        style.tabulated(edge(greatest), "greatest value"),
        upper | style.NO_HOVER,
    ]
    if math.isfinite(constants.c_lc):
        lower = style.line(
            distance, power / constants.c_lc, "lower control", style.GOLD, dash="dot"
        )
        traces.append(lower | style.NO_HOVER)
    return style.fixed_margin_figure(
        traces,
        style.log_axis("Δ, the distance to the other class", distance),
        style.log_axis("|2η − 1|, how sure a label is", [least.min() / 2, 1]),
        title="Noise against distance",
    )


def measured_tail(measured: MeasuredExponents, exponent: str = "alpha") -> Figure:
    """Draw the points whose slope gives an exponent, with a line if their slopes agree.

    Parameters
    ----------
    measured : the result of `core.measure_exponents`.
    exponent : "alpha", "beta", "gamma" or "q".
    """
    _checks.one_of("exponent", exponent, tuple(_LABELS))
    labels = _LABELS[exponent]
    series_names = {exponent: "measured"}
    if exponent == "gamma":
        series_names = {"lower_gamma": "least beyond t", "upper_gamma": "greatest within t"}
    table = measured.table[measured.table["exponent"].isin(list(series_names))]
    if table.empty:
        return style.empty_figure("There is nothing to measure.", title=labels.title)
    traces = []
    markers = (style.TEAL, "circle"), (style.VIOLET, "diamond-open")
    for (key, name), (colour, symbol) in zip(series_names.items(), markers, strict=False):
        level, value = table.loc[table["exponent"] == key, ["level", "value"]].to_numpy().T
        traces.append(style.markers(level, value, name, colour, symbol=symbol))
    slope = getattr(measured, exponent)
    if slope is not None and math.isfinite(slope):
        power_law = value[0] * (level / level[0]) ** slope  # Through the last series' first point.
        name = f"slope {labels.symbol} = {slope:.2f}"
        traces.append(style.line(level, power_law, name, style.ALERT, dash="dash") | style.NO_HOVER)
    return style.fixed_margin_figure(
        traces,
        style.log_axis(labels.x_title, table["level"]),
        style.log_axis(labels.y_title, table["value"]),
        title=labels.title,
    )
