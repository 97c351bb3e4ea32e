"""What irrelevant variables cost the histogram and the tree, from `bridge_means`."""

from typing import Any

import numpy as np
import pandas as pd

from .._columns import check_columns, check_distinct
from .._slopes import fit_line
from ..theory import symbols
from . import style
from ._means import error_bars
from .style import Figure

_METHODS = {
    "histogram": ("histogram at its best s (exact, d ≤ 10)", "square", "dash"),
    "tree": ("tree (mean ± 1 standard error)", "circle", "solid"),
}


def _check_means(means: pd.DataFrame, drawn: list[str]) -> None:
    check_columns("means", means, ["method", "d", *drawn])
    check_distinct("means", means, ["method", "d"], "Draw each study by itself.")


def _d_axis(means: pd.DataFrame, largest_d: int | None) -> dict[str, Any]:
    largest = max([2, largest_d or 2, *means["d"]])
    ticks = [2, 3, 5, 10] if largest <= 10 else [2, 5, 10, 30, 100, 300, 1000, 10_000]
    scale = style.log_axis(f"{symbols.D} (log scale)", [2, largest])
    return scale | {"tickvals": ticks, "ticktext": list(map(str, ticks)), "tickangle": 0}


def bridge_risks(means: pd.DataFrame, *, largest_d: int | None = None) -> Figure:
    """The histogram's and the tree's excess risk against d, from `core.bridge_means`.

    The axis reaches ``largest_d``, if given, so that it stands still while rows arrive.
    """
    _check_means(means, ["excess_risk", "std_error"])
    traces = []
    for method, (name, symbol, dash) in _METHODS.items():
        rows, colour = means[means["method"] == method], style.method_colour(method)
        trace = style.line(rows["d"], rows["excess_risk"], name, colour, dash, mode="lines+markers")
        trace["marker"] = {"color": colour, "symbol": symbol, "size": 11}
        if method == "tree":
            trace["error_y"] = error_bars(rows["std_error"], colour)
        traces.append(trace)
    y = style.axis("true excess risk", rangemode="tozero")
    return style.figure(
        traces, _d_axis(means, largest_d), y, title="What irrelevant variables cost"
    )


def bridge_penalties(means: pd.DataFrame, *, largest_d: int | None = None) -> Figure:
    """The tree's mean penalty with its line in log d. The arguments are as in `bridge_risks`."""
    _check_means(means, ["penalty", "penalty_std_error"])
    rows, colour = means[means["method"] == "tree"], style.method_colour("tree")
    bars = error_bars(rows["penalty_std_error"], colour)
    traces = [style.marks(rows["d"], rows["penalty"], _METHODS["tree"][0], colour, error_y=bars)]
    if len(rows) > 1:
        log_d = np.log(rows["d"].to_numpy(float))
        fit = fit_line(log_d, rows["penalty"])
        fitted = fit.intercept + fit.slope * log_d
        traces.append(style.line(rows["d"], fitted, "fitted line in log d", style.GREY, "dot"))
    y = style.axis("price of a leaf", rangemode="tozero")
    return style.figure(traces, _d_axis(means, largest_d), y, title="The cross-validated penalty")
