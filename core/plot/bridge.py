"""What irrelevant variables cost the histogram and the tree."""

import numpy as np
import pandas as pd

from .._columns import check_columns, check_distinct
from .._slopes import fit_line
from ..theory import symbols
from . import style
from .style import Figure

_HISTOGRAM_NAME = "histogram at its best s (exact, d ≤ 10)"
_TREE_NAME = "tree (mean ± 1 standard error)"


def bridge_risks(means: pd.DataFrame, *, largest_d: int | None = None) -> Figure:
    """Draw the histogram's and the tree's excess risk against the dimension d.

    Parameters
    ----------
    means : the result of `core.bridge_means`.
    largest_d : how far the axis reaches at least, so that it does not move while rows arrive.
    """
    _check_means(means, ["excess_risk", "std_error"])
    traces = []
    for method, name, symbol, dash in (
        ("histogram", _HISTOGRAM_NAME, "square", "dash"),
        ("tree", _TREE_NAME, "circle", "solid"),
    ):
        rows = means[means["method"] == method]
        colour = style.method_colour(method)
        trace = style.line(rows["d"], rows["excess_risk"], name, colour, dash=dash)
        trace["mode"] = "lines+markers"
        trace["marker"] = {"color": colour, "symbol": symbol, "size": 11}
        if method == "tree":
            trace["error_y"] = style.error_bars(rows["std_error"], colour)
        traces.append(trace)
    return style.figure(
        traces,
        _dimension_axis(means, largest_d),
        style.axis("true excess risk", rangemode="tozero"),
        title="What irrelevant variables cost",
    )


def bridge_penalties(means: pd.DataFrame, *, largest_d: int | None = None) -> Figure:
    """Draw the tree's mean penalty against d, with its least-squares line in log d.

    Parameters
    ----------
    means, largest_d : as for `bridge_risks`.
    """
    _check_means(means, ["penalty", "penalty_std_error"])
    rows = means[means["method"] == "tree"]
    colour = style.method_colour("tree")
    bars = style.error_bars(rows["penalty_std_error"], colour)
    traces = [style.markers(rows["d"], rows["penalty"], _TREE_NAME, colour, error_y=bars)]
    if len(rows) > 1:
        log_d = np.log(rows["d"].to_numpy(float))
        fit = fit_line(log_d, rows["penalty"])
        fitted = fit.intercept + fit.slope * log_d
        traces.append(style.line(rows["d"], fitted, "fitted line in log d", style.GREY, dash="dot"))
    return style.figure(
        traces,
        _dimension_axis(means, largest_d),
        style.axis("penalty per leaf", rangemode="tozero"),
        title="The cross-validated penalty",
    )


def _check_means(means: pd.DataFrame, drawn_columns: list[str]) -> None:
    check_columns("means", means, ["method", "d", *drawn_columns])
    check_distinct("means", means, ["method", "d"], "Draw each study by itself.")


def _dimension_axis(means: pd.DataFrame, largest_d: int | None) -> style.Axis:
    largest = max([2, largest_d or 2, *means["d"]])
    ticks = [2, 3, 5, 10] if largest <= 10 else [2, 5, 10, 30, 100, 300, 1000, 10_000]
    axis = style.log_axis(f"{symbols.D} (log scale)", [2, largest])
    return axis | {"tickvals": ticks, "ticktext": list(map(str, ticks)), "tickangle": 0}
