"""The exact learning curve and its slope."""

import numpy as np
import pandas as pd

from . import style
from .style import Figure


def learning_curve(table: pd.DataFrame, guarantee: float | None) -> Figure:
    """Exact risk against n. The guide has the guarantee's slope; it is not the bound."""
    n, risk = table["n"].to_numpy(dtype=float), table["excess_risk"].to_numpy()
    hover = "n = %{x:,}<br>s = %{customdata:.3g}<br>excess risk %{y:.3g}<extra></extra>"
    curve = style.line(n, risk, "exact mean excess risk", style.TEAL, width=4, mode="lines+markers")
    traces = [curve | {"customdata": table["s"].to_numpy(), "hovertemplate": hover}]
    if guarantee is not None:
        guide = risk[0] * (n / n[0]) ** -guarantee
        traces.append(
            style.line(n, guide, "guide with the guarantee's slope", style.ALERT, "dash", 2)
        )
    y = style.log_axis("true excess risk", np.concatenate([one["y"] for one in traces]), 1e-8)
    return style.figure(traces, style.log_axis("n, the sample size", n), y)


def local_slope(table: pd.DataFrame, guarantee: float | None, limit: float | None) -> Figure:
    """The slope between neighbouring n, beside the guarantee and this family's own limit."""
    n = table["n"].to_numpy(dtype=float)
    middles, slopes = np.sqrt(n[1:] * n[:-1]), table["slope"].to_numpy()[1:]
    traces = [style.line(middles, slopes, "measured", style.TEAL, width=4, mode="lines+markers")]
    for value, name, colour, dash in (
        (guarantee, "guarantee", style.ALERT, "dash"),
        (limit, "limit on this family", style.GREY, "dot"),
    ):
        if value is not None:
            traces.append(
                style.line(n[[0, -1]], [value] * 2, f"{name} {value:.3f}", colour, dash, 2)
            )
    y = style.axis("local slope", rangemode="tozero")
    return style.figure(traces, style.log_axis("n, the sample size", n), y)
