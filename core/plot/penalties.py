"""The penalties of [GM], and the terms of its oracle inequality."""

import pandas as pd

from .. import _checks
from .._columns import check_columns
from ..theory import symbols
from . import style
from .style import Figure

_CURVES = {
    "minimum": ("their lesser", style.translucent(style.GREY, 0.45), "solid", 11),
    "margin": ("margin", style.VIOLET, "solid", 3),
    "vapnik": ("no margin", style.PINK, "dash", 3),
    "linear": ("linear", style.GOLD, "dot", 3),
}
_AXES = {"leaves": "leaves", "p": symbols.P, "n": symbols.N}


def penalty_growth(rows: pd.DataFrame, along: str, here: int | None = None) -> Figure:
    """The penalties of [GM] against ``along``: "leaves", "p" or "n". ``here`` marks one value.

    ``rows`` has that column, and the penalties' values under linear, margin, vapnik and minimum.
    Only against p is the height on a linear scale.
    """
    _checks.one_of("along", along, _AXES)
    order = ("margin", "vapnik", "minimum", "linear")
    check_columns("rows", rows, [along, *order])
    traces = [
        style.line(rows[along], rows[key], *look, legendrank=order.index(key))
        for key, look in _CURVES.items()
    ]
    if along == "p":
        y = style.axis("penalty", rangemode="tozero")
    else:
        y = style.log_axis("penalty", rows[list(_CURVES)])
    x = style.log_axis(_AXES[along], rows[along])
    marks = [style.upright(here, f"{here:,}", log=True)] if here else []
    return style.quick_figure(traces, x, y, marks, title=f"Penalties against {along}")


def oracle(table: pd.DataFrame) -> Figure:
    """The ``table`` of `core.oracle_report` against leaves. A large penalty runs off the top."""
    curves = ["leaves", "excess_risk", "approximation", "penalty_term", "tradeoff"]
    check_columns("table", table, [*curves, "selected", "best"])
    x, risk = table["leaves"], table["excess_risk"]
    mode = "lines+markers" if len(table) <= 25 else "lines"
    selected, best = table[table["selected"]], table[table["best"]]
    traces = [
        style.line(x, table["approximation"], "approximation", style.GOLD, "dash", mode=mode),
        style.line(x, table["penalty_term"], "penalty", style.PINK, "dot", mode=mode),
        style.line(x, table["tradeoff"], "their sum", style.VIOLET, "dashdot", mode=mode),
        style.line(x, risk, "true excess risk", style.method_colour("tree"), width=4, mode=mode),
        style.marks(
            selected["leaves"], selected["excess_risk"], "selected", style.ALERT, "circle-open", 26
        ),
        style.marks(best["leaves"], best["excess_risk"], "best", style.POSITIVE, "star", 17),
    ]
    top = 1.6 * max(risk.max(), table["tradeoff"].min(), 0.005)
    return style.figure(
        traces,
        style.log_axis("leaves", [1, max(x.max(), 2)]),
        style.axis("excess risk, and penalty", range=[-0.05 * top, top]),
        title="Along the pruning sequence",
    )
