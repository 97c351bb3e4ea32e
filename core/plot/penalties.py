"""The penalties of [GM], and the terms of its oracle inequality."""

import pandas as pd

from . import style
from .style import Figure

_CURVES = {
    "minimum": ("min of the two", style.translucent(style.GREY, 0.45), "solid", 11),
    "margin": ("penalty (3.4)", style.VIOLET, "solid", 3),
    "vapnik": ("pen<sub>V</sub>", style.PINK, "dash", 3),
    "linear": ("linear", style.GOLD, "dot", 3),
}
_AXES = {"leaves": "leaves", "p": "p, the number of variables", "n": "n, the sample size"}


def growth(table: pd.DataFrame, along: str, here: int) -> Figure:
    """Each penalty against ``along``: leaves, p or n. Only against p is the height linear."""
    rows = table[table["along"] == along]
    order = ("margin", "vapnik", "minimum", "linear")
    traces = [
        style.line(rows[along], rows[key], *look, legendrank=order.index(key))
        for key, look in _CURVES.items()
    ]
    if along == "p":
        y = style.axis("penalty", rangemode="tozero")
    else:
        y = style.log_axis("penalty", rows[list(_CURVES)])
    x = style.log_axis(_AXES[along], rows[along])
    return style.figure(traces, x, y, [style.upright(here, f"{here:,}", log=True)])


def oracle(table: pd.DataFrame) -> Figure:
    """The columns of `oracle_report` against the leaves. A large penalty runs off the top."""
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
    )
