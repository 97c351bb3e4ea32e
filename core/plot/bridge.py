"""What irrelevant variables cost the histogram and the tree, from `bridge_means`."""

from typing import Any

import numpy as np
import pandas as pd

from . import style
from ._means import error_bars
from .style import Figure

_METHODS = {
    "histogram": ("histogram at its best s (exact, d ≤ 10)", "square", "dash"),
    "tree": ("tree (mean ± 1 standard error)", "circle", "solid"),
}


def _d_axis(largest: int) -> dict[str, Any]:
    ticks = [2, 3, 5, 10] if largest <= 10 else [2, 5, 10, 30, 100, 300, 1000]
    scale = style.log_axis("d, the dimension (log scale)", [2, largest])
    return scale | {"tickvals": ticks, "ticktext": list(map(str, ticks)), "tickangle": 0}


def risks(means: pd.DataFrame, largest_d: int) -> Figure:
    traces = []
    for method, (name, symbol, dash) in _METHODS.items():
        rows, colour = means[means["method"] == method], style.method_colour(method)
        trace = style.line(rows["d"], rows["excess_risk"], name, colour, dash, mode="lines+markers")
        trace["marker"] = {"color": colour, "symbol": symbol, "size": 11}
        if method == "tree":
            trace["error_y"] = error_bars(rows["std_error"], colour)
        traces.append(trace)
    y = style.axis("true excess risk", rangemode="tozero")
    return style.figure(traces, _d_axis(largest_d), y)


def penalties(means: pd.DataFrame, largest_d: int) -> Figure:
    """The tree's mean penalty, with the column penalty_std_error, and its line in log d."""
    rows, colour = means[means["method"] == "tree"], style.method_colour("tree")
    bars = error_bars(rows["penalty_std_error"], colour)
    traces = [style.marks(rows["d"], rows["penalty"], _METHODS["tree"][0], colour, error_y=bars)]
    if len(rows) > 1:
        log_d = np.log(rows["d"].to_numpy(float))
        fitted = np.polyval(np.polyfit(log_d, rows["penalty"], 1), log_d)
        traces.append(style.line(rows["d"], fitted, "fitted line in log d", style.GREY, "dot"))
    y = style.axis("penalty that cross-validation selects", rangemode="tozero")
    return style.figure(traces, _d_axis(largest_d), y)
