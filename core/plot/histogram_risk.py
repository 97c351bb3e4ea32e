"""The histogram's mean excess risk: the n at which it reaches a target, and its curve against s."""

import math
from typing import Any

import numpy as np
import pandas as pd

from .. import _checks
from ..studies.sample_size import PointsNeeded
from ..theory import symbols
from . import style
from .curves import point_label
from .style import Figure, Trace
from .style.layout import VERTICAL_LINE_LABEL_HEIGHT
from .tables import numeric_columns, single_curve

_DEFAULT_TARGET = 0.01

# The axes cover at least these ranges, so that they seldom move while a slider does.
_N_RANGE = (10, 10**6)
_S_RANGE = (0.02, 1)

_MIN_SIDES_FOR_A_CURVE = 20
"""The risk is jagged in s, so fewer sides than this are drawn as dots on a thin line."""


def points_needed(
    table: PointsNeeded | pd.DataFrame,
    needed: int | None = None,
    excess_risk: float | None = None,
    sample: tuple[int, float] | None = None,
    *,
    title: str = "How many points does it take?",
) -> Figure:
    """Draw a learning curve in per cent, and mark the n at which it reaches a target.

    Parameters
    ----------
    table : the result of `core.points_needed`, or any table with the columns n and excess_risk.
        With the columns risk_q05 and risk_q95, from `core.risk_quantiles`, it gains a band.
    needed : the n to mark. By default it is the result's n, if the target was reached.
    excess_risk : the target. By default it is the result's, and for a table it is 0.01.
    sample : the size and the excess risk of one sample, to mark.
    title : the chart's title.
    """
    default_target = _DEFAULT_TARGET
    if isinstance(table, PointsNeeded):
        default_target = table.target
        if needed is None and table.reached and excess_risk in (None, table.target):
            needed = table.n
        table = table.curve
    columns = numeric_columns(table, "n", "excess_risk")
    single_curve(table, "n")
    n, risk = columns[:, np.argsort(columns[0])]
    target = default_target if excess_risk is None else excess_risk
    target = _checks.number("excess_risk", target, low=0, high=1, ends="(]")

    x_axis = style.log_axis(symbols.N, [*_N_RANGE, *n])
    # The ticks are the target times powers of ten, from a hundredth of it up to at most 1.
    ticks = target * 10.0 ** np.arange(-2, math.floor(-math.log10(target) + 1e-9) + 1)
    y_axis = style.axis(
        "true excess risk",
        type="log",
        range=[math.log10(ticks[0]) - 0.1, 0.1],
        tickvals=ticks,
        ticktext=[f"{100 * tick:g}%" for tick in ticks],
    )
    ends = 10.0 ** np.array(x_axis["range"])
    tooltip = "n = %{x:,}: %{y:.3~%}<extra></extra>"
    level = style.line(ends, [target, target], "", style.GREY, dash="dash", width=2)
    traces = [
        style.tabulated(level | style.NO_HOVER, "target"),
        style.line(n, risk, "mean over samples", style.TEAL, width=4, hovertemplate=tooltip),
    ]
    if {"risk_q05", "risk_q95"} <= set(table.columns):
        quantiles = numeric_columns(table, "risk_q05", "risk_q95")[:, np.argsort(columns[0])]
        bottom = 10 ** y_axis["range"][0]
        low, high = np.maximum(quantiles, bottom)  # A quantile may be 0.
        known = ~np.isnan(low) | np.isnan(low).all()
        band = style.hatched_band(n[known], low[known], high[known], "90% of samples", style.TEAL)
        traces.insert(0, style.tabulated(band, band["name"], clipped_at=bottom))
    labels = []
    if needed:
        reached = style.markers([needed], [target], "", style.TEAL, size=15, hovertemplate=tooltip)
        traces.append(style.tabulated(reached, "target reached"))
        rounded = float(f"{needed:.3g}")
        text = f"<b>{rounded:,.0f} {'points' if needed > 1 else 'point'}</b>"
        fits_on_the_right = math.log10(needed) < 0.6 * x_axis["range"][1]
        labels.append(point_label(needed, target, text, upper_right=fits_on_the_right))
    if sample:
        traces.append(_sample_marker(*sample, bottom=ticks[0]))
    return style.fixed_margin_figure(traces, x_axis, y_axis, title=title, annotations=labels)


def risk_against_s(
    table: pd.DataFrame,
    sample: tuple[float, float] | None = None,
    *,
    best: bool = True,
    title: str = "How large should cells be?",
) -> Figure:
    """Draw the histogram's mean excess risk and its two parts, against the side of a cell.

    Parameters
    ----------
    table : the result of `core.risk_against_s`.
    sample : the side and the excess risk of one fitted rule, to mark.
    best : whether to mark and label the row with the least risk. Ties go to the larger s.
    title : the chart's title.
    """
    columns = numeric_columns(table, "s", "excess_risk", "approximation", "estimation")
    single_curve(table, "s")
    sides, risk, approximation, estimation = columns[:, np.argsort(-columns[0])]
    # The axis ends at a power of ten that is a third of the least risk or less, but 10⁻⁸ at least.
    bottom = 10.0 ** max(math.floor(math.log10(max(risk.min(), 1e-9) / 3)), -8)
    stroke: dict[str, Any] = {"width": 3.5}
    if len(sides) < _MIN_SIDES_FOR_A_CURVE:
        stroke = {"width": 1, "mode": "lines+markers", "marker": {"size": 9}}
    traces = [
        style.line(sides, approximation, "approximation", style.GOLD, dash="dash", width=2),
        style.line(sides, estimation, "estimation", style.VIOLET, dash="dot", width=2),
        style.line(sides, risk, "mean over samples", style.TEAL, **stroke),
    ]
    labels = []
    if best:
        best_s, height = sides[np.argmin(risk)], max(risk.min(), bottom)
        star = style.markers([best_s], [height], "", style.TEAL, symbol="star", size=20)
        traces.append(style.tabulated(star | style.NO_HOVER, "best s drawn", clipped_at=bottom))
        labels.append(style.vertical_line(best_s, f"best s drawn = {best_s:.3g}", log=True))
    if sample:
        traces.append(_sample_marker(*sample, bottom=bottom))
    figure = style.fixed_margin_figure(
        traces,
        style.log_axis(symbols.S, [*_S_RANGE, *sides]),
        style.log_axis("true excess risk", [bottom, 1]),
        title=title,
        annotations=labels,
        margins=style.Margins(left=70, right=44),
    )
    if not best:  # Reserve the label's space, so that the plot does not move when it appears.
        style.parts(figure)["layout"]["margin"]["t"] += VERTICAL_LINE_LABEL_HEIGHT
    return figure


def _sample_marker(x: float, risk: float, *, bottom: float) -> Trace:
    """A diamond for one sample's risk, or a triangle at the ``bottom`` if the risk is lower."""
    marker = style.markers(
        [x],
        [max(risk, bottom)],
        "this sample",
        style.ALERT,
        symbol="diamond" if risk >= bottom else "triangle-down",
        size=15,
        hovertemplate=f"{risk:.3g}",
    )
    return style.tabulated(marker, marker["name"], clipped_at=bottom)
