"""The penalties of [GM], and the terms of its oracle inequality."""

from typing import Any

import pandas as pd

from .. import _checks
from .._columns import check_columns
from ..theory import symbols
from . import style
from .style import Figure

_PALE_GREY = style.translucent(style.GREY, opacity=0.45)
_PENALTY_STYLES: dict[str, dict[str, Any]] = {
    # The wide line is drawn first, under the two that it follows.
    "minimum": {"name": "their minimum", "colour": _PALE_GREY, "width": 11, "legendrank": 2},
    "margin": {"name": "margin", "colour": style.VIOLET, "legendrank": 0},
    "vapnik": {"name": "no margin", "colour": style.PINK, "dash": "dash", "legendrank": 1},
    "linear": {"name": "linear", "colour": style.GOLD, "dash": "dot", "legendrank": 3},
}
_AXIS_TITLES = {"leaves": "leaves", "p": symbols.P, "n": symbols.N}
_MAX_TREES_WITH_MARKERS = 25


def penalty_growth(rows: pd.DataFrame, along: str, here: int | None = None) -> Figure:
    """Draw the penalties of [GM] against the number of leaves, p or n.

    Parameters
    ----------
    rows : has the column ``along``, and the penalties under linear, margin, vapnik and minimum.
    along : "leaves", "p" or "n". Against p the y axis is linear, and otherwise logarithmic.
    here : a value of that column to mark.
    """
    _checks.one_of("along", along, _AXIS_TITLES)
    check_columns("rows", rows, [along, *_PENALTY_STYLES])
    if along == "p":
        y_axis = style.axis("penalty", rangemode="tozero")
    else:
        y_axis = style.log_axis("penalty", rows[list(_PENALTY_STYLES)])
    return style.fixed_margin_figure(
        [style.line(rows[along], rows[key], **line) for key, line in _PENALTY_STYLES.items()],
        style.log_axis(_AXIS_TITLES[along], rows[along]),
        y_axis,
        title=f"Penalties against {along}",
        annotations=[style.vertical_line(here, f"{here:,.0f}", log=True)] if here else [],
    )


def oracle(table: pd.DataFrame) -> Figure:
    """Draw the terms of the oracle inequality, and the true risk, along a pruning sequence.

    A large penalty runs off the top of the chart.

    Parameters
    ----------
    table : the result of `core.oracle_report`.
    """
    curves = ["leaves", "excess_risk", "approximation", "penalty_term", "tradeoff"]
    check_columns("table", table, [*curves, "selected", "best"])
    leaves = table["leaves"]
    mode = "lines+markers" if len(table) <= _MAX_TREES_WITH_MARKERS else "lines"

    def curve(column: str, name: str, colour: str, **stroke: Any) -> style.Trace:
        return style.line(leaves, table[column], name, colour, mode=mode, **stroke)

    def flagged(column: str, colour: str, **marker: Any) -> style.Trace:
        rows = table[table[column]]
        return style.markers(rows["leaves"], rows["excess_risk"], column, colour, **marker)

    traces = [
        curve("approximation", "approximation", style.GOLD, dash="dash"),
        curve("penalty_term", "penalty", style.PINK, dash="dot"),
        curve("tradeoff", "their sum", style.VIOLET, dash="dashdot"),
        curve("excess_risk", "true excess risk", style.method_colour("tree"), width=4),
        flagged("selected", style.ALERT, symbol="circle-open", size=26),
        flagged("best", style.POSITIVE, symbol="star", size=17),
    ]
    top = 1.6 * max(table["excess_risk"].max(), table["tradeoff"].min(), 0.005)
    return style.figure(
        traces,
        style.log_axis("leaves", [1, max(leaves.max(), 2)]),
        style.axis("excess risk, and penalty", range=[-0.05 * top, top]),
        title="Along the pruning sequence",
    )
