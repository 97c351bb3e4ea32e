"""The steps of the proof in [BS]: the variance on the far cells, and the terms to be balanced."""

import math
from typing import Any

import numpy as np
import pandas as pd

from .._arrays import Floats
from ..theory import symbols
from ..theory.terms import Balance
from . import style
from .split import FAR_COLOUR, NEAR_COLOUR
from .style import Figure, Trace

SMALLEST_DRAWN_RISK = 1e-9
"""A logarithmic axis does not stretch down to a true risk below this."""

_TERM_STYLES: dict[str, dict[str, Any]] = {
    "approximation_term": {"name": "approximation", "colour": style.GOLD, "dash": "dashdot"},
    "near_term": {"name": "near term", "colour": NEAR_COLOUR},
    "far_term": {"name": "far term", "colour": FAR_COLOUR, "dash": "dash"},
    "estimation_term": {"name": "estimation", "colour": style.PINK},
}
_AXIS_TITLES = {"r": symbols.R, "s": symbols.S}


def balance(terms: Balance, at: float | None = None, excess_risk: float | None = None) -> Figure:
    """Draw the proof's terms against r or s, with their sum, the balance and the allowed range.

    Parameters
    ----------
    terms : the result of ``balance_r`` or ``balance_s`` of a `HistogramBound` or `HistogramGuide`.
    at : a value of r or s to mark.
    excess_risk : a true risk to draw as a horizontal line.
    """
    table = terms.table
    x, total = table[terms.length].to_numpy(), table["total"].to_numpy()
    curves = {column: table[column].to_numpy() for column in _TERM_STYLES if column in table}
    traces = [style.line(x, total, "their sum", style.GREY, width=7, legendrank=1001)]
    traces += [style.line(x, values, **_TERM_STYLES[column]) for column, values in curves.items()]

    # The y axis spans the heights in `in_view`. Steep terms leave the chart, so that the place
    # where they meet stays large, but a part of each one shows. The factors were chosen by eye.
    least = terms.least if math.isfinite(terms.least) else total.min()
    lowest = min(total.min() / 30, *(values.max() / 2 for values in curves.values()))
    in_view = [lowest, min(total.max(), 100 * least), 2 * least]
    if excess_risk and excess_risk > SMALLEST_DRAWN_RISK:
        heights = [excess_risk, excess_risk]
        traces.append(style.line(x[[0, -1]], heights, "true risk", style.TEAL, dash="dot"))
        in_view.append(excess_risk)
    # At γ = 0 no term falls as r grows, and there is nothing to balance.
    some_term_falls = any(values[-1] < values[0] for values in curves.values())
    if some_term_falls and x[0] <= terms.balanced <= x[-1]:
        height = _log_interpolate(terms.balanced, x, total)
        traces.append(_balance_marker(terms.balanced, height))
        in_view += [_log_interpolate(terms.balanced, x, values) / 2 for values in curves.values()]
        in_view.append(2 * height)
    if at is not None and terms.length == "r":
        in_view += [_log_interpolate(at, x, values) for values in curves.values()]
    y_axis = style.log_axis("excess risk", in_view)

    marked = [] if at is None else [style.vertical_line(at, f"{terms.length} = {at:g}", log=True)]
    return style.fixed_margin_figure(
        [*_allowed_range(terms, x, y_axis), *traces],
        style.log_axis(_AXIS_TITLES[terms.length], x),
        y_axis,
        title="A guide: constants set to 1" if terms.is_guide else "The bound, with real constants",
        annotations=marked,
    )


def _log_interpolate(at: float, x: Floats, values: Floats) -> float:
    """The value of the curve (x, values) at one x, interpolated linearly on log-log axes."""
    return float(np.exp(np.interp(np.log(at), np.log(x), np.log(values))))


def _balance_marker(x: float, y: float) -> Trace:
    label = {"mode": "markers+text", "text": ["balanced"], "textposition": "top center"}
    marker = style.markers([x], [y], "balanced", style.ALERT, size=15)
    return marker | label | {"showlegend": False, "cliponaxis": False}


def _allowed_range(terms: Balance, x: Floats, y_axis: style.Axis) -> list[Trace]:
    """A band over the x that the proof allows, a line if it allows only one, or else nothing."""
    start, end = max(terms.allowed[0], x[0]), min(terms.allowed[1], x[-1])
    bottom, top = 10 ** np.array(y_axis["range"])
    name = f"allowed {terms.length}"
    if start < end:
        return [style.band([start, end], [bottom, bottom], [top, top], name, style.TEAL)]
    if start == end:
        colour = style.translucent(style.TEAL, opacity=0.3)
        return [style.line([start, end], [bottom, top], name, colour, width=8)]
    return []


def variance_ratio(table: pd.DataFrame, r: float | None = None) -> Figure:
    """Draw the variance on the far cells over the excess risk there, against r: [BS], Lemma 3.4.

    Parameters
    ----------
    table : the columns r, far, far_disagreement and far_signal of `core.split_risks`, and a column
        ``limit`` from `HistogramBound.variance_factor`.
    r : a value to mark.
    """
    rs, limit = table["r"].to_numpy(), table["limit"].to_numpy()
    worst_ratio = 1 / table["far_signal"].to_numpy()
    sample_ratio = (table["far_disagreement"] / table["far"].where(table["far"] > 0)).to_numpy()
    traces = [style.line(rs, limit, "the lemma's limit", style.ALERT, dash="dash")]
    if np.isfinite(worst_ratio).any():
        traces.append(style.line(rs, worst_ratio, "worst far cell", FAR_COLOUR, width=4))
    if np.isfinite(sample_ratio).any():
        traces.append(style.markers(rs, sample_ratio, "this sample", style.TEAL, size=8))
    return style.fixed_margin_figure(
        traces,
        style.log_axis(symbols.R, rs),
        style.log_axis("variance ÷ excess risk", [*limit, *worst_ratio, 1]),
        title="Variance on the far cells",
        annotations=[] if r is None else [style.vertical_line(r, f"r = {r:g}", log=True)],
    )
