"""Figure 3 of [GM], and how fast its penalties fall with n. Both accept an unfinished study."""

import math
from typing import Any

import numpy as np
import pandas as pd

from .._columns import check_columns, check_distinct
from ..distributions.designs import DESIGNS
from . import style
from .style import Axis, Figure, Trace

_COLOURS_AND_SYMBOLS = ((style.VIOLET, "circle"), (style.GOLD, "square"), (style.PINK, "diamond"))
_P_TICKS = (3, 30, 100, 1000, 10_000)
_PAPER_P_RANGE = (30, 1000)
_LINE_KEYS = ["design", "noise", "n"]
_REMEDY = "A figure takes one run, with one noise level for each design. Draw each by itself."


def figure3_lines(means: pd.DataFrame, lines: pd.DataFrame | None = None) -> Figure:
    """Draw Figure 3 of [GM]: the selected penalty against log p, with a panel for each design.

    Parameters
    ----------
    means : the result of `core.figure3_means`, for the points and their error bars. To draw only
        the fitted lines, pass the result of `core.figure3_lines` here, as the only argument.
    lines : the result of `core.figure3_lines`.
    """
    has_points = lines is not None
    if lines is None:
        lines = means
        means = _ends_of_lines(lines)
    check_columns("means", means, [*_LINE_KEYS, "p", "penalty", "std_error"])
    check_columns("lines", lines, [*_LINE_KEYS, "intercept", "slope"])
    check_distinct("means", means, ["design", "n", "p"], _REMEDY)
    styles = {
        n: _COLOURS_AND_SYMBOLS[index % len(_COLOURS_AND_SYMBOLS)]
        for index, n in enumerate(sorted(set(means["n"])))
    }
    traces = [
        style.legend_marker(f"n = {n}", colour, symbol=symbol)
        if has_points
        else style.legend_line(f"n = {n}", colour)
        for n, (colour, symbol) in styles.items()
    ]
    for fit in lines.itertuples():
        points = means[(means[_LINE_KEYS] == [fit.design, fit.noise, fit.n]).all(axis=1)]
        colour, symbol = styles[fit.n]
        name = f"design {fit.design}, n = {fit.n}"
        if not math.isnan(fit.slope):
            ends = np.array([points["p"].min(), points["p"].max()])
            heights = fit.intercept + fit.slope * np.log(ends)
            line = style.line(ends, heights, "", colour, width=2) | _in_panel(fit.design)
            traces.append(style.tabulated(line, f"{name}, fitted line"))
        if has_points:
            markers = _mean_markers(points, fit.n, colour, symbol) | _in_panel(fit.design)
            traces.append(style.tabulated(markers, name))

    top = 1.25 * max([0.01, *(means["penalty"] + means["std_error"].fillna(0)).dropna()])
    ps = [*_PAPER_P_RANGE, *means["p"]]
    log_p_range = [math.log10(min(ps)) - 0.12, math.log10(max(ps)) + 0.2]
    axes: dict[str, Any] = {}
    for design in DESIGNS:
        axes |= _panel_axes(design, log_p_range, top)
        left = 10 ** (log_p_range[0] + 0.08)
        label = style.text([left], [top], [f"<b>Design {design}</b>"], textposition="bottom right")
        traces.append(label | _in_panel(design))
    title = "Selected penalty ± 1 standard error" if has_points else "Selected penalty, as fitted"
    return style.figure(traces, axes.pop("xaxis"), axes.pop("yaxis"), title=title, **axes)


def _ends_of_lines(lines: pd.DataFrame) -> pd.DataFrame:
    """The fitted penalty at both ends of each line, with the columns of `core.figure3_means`."""
    check_columns("lines", lines, [*_LINE_KEYS, "intercept", "slope", "p_min", "p_max"])
    check_distinct("lines", lines, ["design", "n"], _REMEDY)
    ends = pd.concat([lines.assign(p=lines[end]) for end in ("p_min", "p_max")], ignore_index=True)
    ends = ends.drop_duplicates([*_LINE_KEYS, "p"])
    penalty = ends["intercept"] + ends["slope"] * np.log(ends["p"].astype(float))
    return ends.assign(penalty=penalty, std_error=0.0)


def _axis_suffix(design: int) -> str:
    """Plotly's axes are called x, x2, x3 and so on."""
    return "" if design == 1 else str(design)


def _in_panel(design: int) -> Trace:
    """The settings that put a trace in this design's panel."""
    return {"xaxis": f"x{_axis_suffix(design)}", "yaxis": f"y{_axis_suffix(design)}"}


def _panel_axes(design: int, log_p_range: list[float], top: float) -> dict[str, Axis]:
    """The two axes of one panel in a 2 × 2 grid. Only those on the grid's edge have labels."""
    row, column = divmod(design - 1, 2)
    suffix = _axis_suffix(design)
    x_axis = style.axis(
        "p (log scale)" if row else "",
        type="log",
        range=log_p_range,
        tickvals=_P_TICKS,
        tickangle=0,
        showticklabels=bool(row),
        domain=[0.54 * column, 0.46 + 0.54 * column],
        anchor=f"y{suffix}",
    )
    y_axis = style.axis(
        "" if column else "mean penalty",
        range=[0, top],
        nticks=5,
        showticklabels=not column,
        domain=[0.52 - 0.52 * row, 1 - 0.52 * row],
        anchor=f"x{suffix}",
    )
    return {f"xaxis{suffix}": x_axis, f"yaxis{suffix}": y_axis}


def _mean_markers(points: pd.DataFrame, n: int, colour: str, symbol: str) -> Trace:
    return style.markers(
        points["p"],
        points["penalty"],
        "",
        colour,
        symbol=symbol,
        size=9,
        error_y=style.error_bars(points["std_error"], colour),
        hovertemplate=f"n = {n}, p = %{{x}}: %{{y:.3~g}}<extra></extra>",
    )


def figure3_decay(decays: pd.DataFrame, theory: tuple[float, float] | None = None) -> Figure:
    """Draw the exponent with which each design's penalty falls in n.

    Parameters
    ----------
    decays : the result of `core.figure3_decay`.
    theory : the least and the greatest exponent that the margin penalty allows, drawn as a band.
    """
    check_columns("decays", decays, ["design", "exponent", "std_error"])
    check_distinct("decays", decays, ["design"], _REMEDY)
    known = decays.dropna(subset="exponent")
    colour = style.method_colour("tree")
    x_range = [0.5, len(DESIGNS) + 0.5]
    traces = []
    if theory:
        least, greatest = [theory[0]] * 2, [theory[1]] * 2
        name = "the margin penalty"
        traces.append(style.band(x_range, least, greatest, name, style.GREY, opacity=0.35))
    bars = style.error_bars(known["std_error"], colour)
    traces += [
        style.line(x_range, [0.5, 0.5], "like 1/√n", style.GREY, dash="dash", width=2),
        style.markers(known["design"], known["exponent"], "measured", colour, error_y=bars),
    ]
    error = known["std_error"].fillna(0)
    bottom = min([0, *(known["exponent"] - error)])
    top = max([1.3, *(known["exponent"] + error)])
    return style.figure(
        traces,
        style.axis("design", range=x_range, tickvals=list(DESIGNS), showgrid=False),
        style.axis("power of 1/n in the penalty", range=[bottom - 0.05, top + 0.05]),
        title="Fall with n ± 1 standard error",
    )


def standalone_page(figure: Figure) -> str:
    """A whole HTML page that includes Plotly, so that it needs no network."""
    return str(figure.to_html(include_plotlyjs=True, config={"displaylogo": False}))
