"""Figure 3 of [GM], and how fast its penalties fall with n. Both take an unfinished run."""

import math
from typing import Any

import numpy as np
import pandas as pd

from .._columns import check_columns, check_distinct
from ..distributions.designs import DESIGNS
from . import style
from ._means import error_bars
from .style import Figure, Trace

_LOOKS = ((style.VIOLET, "circle"), (style.GOLD, "square"), (style.PINK, "diamond"))
_P_TICKS = (3, 30, 100, 1000, 10_000)
_LINE = ["design", "noise", "n"]
_ONE_EACH = "A figure takes one run, with one noise level for each design. Draw each by itself."


def figure3_lines(means: pd.DataFrame, lines: pd.DataFrame) -> Figure:
    """Figure 3 of [GM]: the mean selected penalty against log p, with a panel for each design.

    ``means`` and ``lines`` come from `core.figure3_means` and `core.figure3_lines`.
    """
    check_columns("means", means, [*_LINE, "p", "penalty", "std_error"])
    check_columns("lines", lines, [*_LINE, "intercept", "slope"])
    check_distinct("means", means, ["design", "n", "p"], _ONE_EACH)
    ns = sorted(set(means["n"]))
    looks = {n: _LOOKS[place % len(_LOOKS)] for place, n in enumerate(ns)}
    traces = [style.key(f"n = {n}", *looks[n]) for n in ns]
    for fit in lines.itertuples():
        points = means[(means[_LINE] == [fit.design, fit.noise, fit.n]).all(axis=1)]
        panel = {"xaxis": f"x{_suffix(fit.design)}", "yaxis": f"y{_suffix(fit.design)}"}
        traces += [trace | panel for trace in _series(points, fit, *looks[fit.n])]

    top = 1.25 * max([0.01, *(means["penalty"] + means["std_error"].fillna(0))])
    span = [math.log10(min([30, *means["p"]])) - 0.12, math.log10(max([1000, *means["p"]])) + 0.2]
    axes: dict[str, Any] = {}
    for number in DESIGNS:
        (row, column), suffix = divmod(number - 1, 2), _suffix(number)
        axes[f"xaxis{suffix}"] = style.axis(
            "p (log scale)" if row else "",
            type="log", range=span, tickvals=_P_TICKS, tickangle=0, showticklabels=bool(row),
            domain=[0.54 * column, 0.46 + 0.54 * column], anchor=f"y{suffix}",
        )  # fmt: skip
        axes[f"yaxis{suffix}"] = style.axis(
            "" if column else "mean penalty",
            range=[0, top], nticks=5, showticklabels=not column,
            domain=[0.52 - 0.52 * row, 1 - 0.52 * row], anchor=f"x{suffix}",
        )  # fmt: skip
        name = {"mode": "text", "text": [f"<b>Design {number}</b>"], "textposition": "bottom right"}
        place = {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}", **style.QUIET}
        traces.append(style.line([10 ** (span[0] + 0.08)], [top], "", style.GREY) | name | place)
    title = "Selected penalty ± 1 standard error"
    return style.figure(traces, axes.pop("xaxis"), axes.pop("yaxis"), title=title, **axes)


def _suffix(design: int) -> str:
    return "" if design == 1 else str(design)


def _series(points: pd.DataFrame, fit: Any, colour: str, symbol: str) -> list[Trace]:
    bars = error_bars(points["std_error"], colour)
    hover = f"n = {fit.n}, p = %{{x}}: %{{y:.3~g}}<extra></extra>"
    means = style.marks(
        points["p"], points["penalty"], "", colour, symbol, 9, error_y=bars, hovertemplate=hover
    )
    if math.isnan(fit.slope):
        return [means]
    ends = np.array([points["p"].min(), points["p"].max()])
    return [style.line(ends, fit.intercept + fit.slope * np.log(ends), "", colour, width=2), means]


def figure3_decay(decays: pd.DataFrame, theory: tuple[float, float] | None = None) -> Figure:
    """How fast each design's penalty falls with n, from `core.figure3_decay`.

    ``theory`` gives the ends of a band: the exponents that the margin penalty allows.
    """
    check_columns("decays", decays, ["design", "exponent", "std_error"])
    check_distinct("decays", decays, ["design"], _ONE_EACH)
    known = decays.dropna(subset="exponent")
    colour, across = style.method_colour("tree"), [0.5, len(DESIGNS) + 0.5]
    bars = error_bars(known["std_error"], colour)
    traces = [
        style.line(across, [0.5, 0.5], "like 1/√n", style.GREY, "dash", 2),
        style.marks(known["design"], known["exponent"], "measured", colour, error_y=bars),
    ]
    if theory:
        band = style.band(
            across, [theory[0]] * 2, [theory[1]] * 2, "the margin penalty", style.GREY
        )
        traces.insert(0, band | {"fillcolor": style.translucent(style.GREY, 0.35)})
    spread = known["std_error"].fillna(0)
    low, high = min([0, *(known["exponent"] - spread)]), max([1.3, *(known["exponent"] + spread)])
    return style.figure(
        traces,
        style.axis("design", range=across, tickvals=list(DESIGNS), showgrid=False),
        style.axis("power of 1/n in the penalty", range=[low - 0.05, high + 0.05]),
        title="Fall with n ± 1 standard error",
    )


def standalone_page(figure: Figure) -> str:
    """A whole HTML page that holds Plotly too, so that it needs no network."""
    return str(figure.to_html(include_plotlyjs=True, config={"displaylogo": False}))
