"""The bounds of [BS] against n, above the true risks that they bound."""

import math
from typing import Any

import numpy as np
import pandas as pd

from ..theory import symbols
from ..theory.majority import SMALLEST_RISK
from . import style
from .style import Figure, Trace

_S_N = "s<sub>n</sub>"


def bound_against_n(
    table: pd.DataFrame, first_useful_n: float = math.inf, curve: pd.DataFrame | None = None
) -> Figure:
    """Draw the least proved bound against n, and dotted, the bound at s_n before that is allowed.

    Parameters
    ----------
    table : the result of `HistogramBound.against_n`.
    first_useful_n : the n from which the bound is below 1. It is marked if it is on the chart.
    curve : true risks to draw below, from `core.risks_under_bound` or `core.exact_learning_curve`.
        The first has the quantile that the bound is about, and the second only the mean.
    """
    n = table["n"].to_numpy(float)
    traces = [
        style.line(n, table["bound"], f"at {_S_N}, unproved", style.GREY, dash="dot"),
        style.line(n, table["least_bound"], "proved bound", style.ALERT, width=4),
        style.line(n[[0, -1]], [1, 1], "risk of 1", style.GREY, width=1.5),
    ]
    if curve is not None:
        traces += _true_risks(curve)
    traces = _non_empty(traces)
    marked = []
    if n[0] <= first_useful_n <= n[-1]:
        marked.append(style.vertical_line(first_useful_n, "first useful n", log=True))
    return style.fixed_margin_figure(
        traces,
        style.log_axis(symbols.N, n),
        style.log_axis("excess risk", np.concatenate([trace["y"] for trace in traces])),
        title="The bound as n grows",
        annotations=marked,
    )


def _true_risks(curve: pd.DataFrame) -> list[Trace]:
    """The true risks. A mean too small to compute reads as 0, and is drawn as a triangle."""
    n, risk = curve["n"].to_numpy(float), curve["excess_risk"]

    def line(column: str, name: str, colour: str, **stroke: Any) -> Trace:
        return style.line(n, curve[column].mask(curve[column] == 0), name, colour, **stroke)

    traces = []
    if "risk_quantile" in curve:
        # Rounded down, since the bound holds for at least this share.
        percent = np.floor(1e4 * curve["level"].iloc[0]) / 100
        name = f"{percent if percent >= 95 else math.floor(percent):g}% quantile"
        mean_at_s_n = line("excess_risk_at_s_n", "", style.TEAL, dash="dot", width=2)
        traces += [
            line("risk_quantile_at_s_n", f"{name}, at {_S_N}", style.VIOLET, dash="dot", width=4),
            line("risk_quantile", name, style.VIOLET, width=6),
            style.tabulated(mean_at_s_n, f"true mean risk, at {_S_N}"),
        ]
    traces.append(line("excess_risk", "true mean risk", style.TEAL, width=2.5))
    # Above a bound that is smaller still, a triangle would seem to violate it.
    tiny_at = n[(risk == 0) & (curve.get("least_bound", math.inf) > SMALLEST_RISK)]
    heights = np.full(len(tiny_at), SMALLEST_RISK)
    triangles = style.markers(
        tiny_at, heights, "true, lower still", style.TEAL, symbol="triangle-down", size=10
    )
    return [*traces, style.tabulated(triangles, "true mean risk", clipped_at=SMALLEST_RISK)]


def _non_empty(traces: list[Trace]) -> list[Trace]:
    """The traces that have a point to draw, so that the legend lists no others."""
    return [trace for trace in traces if np.isfinite(trace["y"]).any()]


def guide_against_n(table: pd.DataFrame) -> Figure:
    """Draw the guide (the bound with its constants set to 1) at the balanced s, against n.

    Parameters
    ----------
    table : the result of `HistogramGuide.against_n`.
    """
    n = table["n"]
    traces = [
        style.line(n, table["guide"], "with the split", style.TEAL, width=5),
        style.line(n, table["unsplit"], "without it", style.GOLD, dash="dash"),
        style.line(n, table["root_n"], "n<sup>−1/2</sup>", style.GREY, dash="dot", width=2),
    ]
    return style.fixed_margin_figure(
        traces,
        style.log_axis(symbols.N, n),
        style.log_axis("sum at the balanced s", table[["guide", "unsplit", "root_n"]]),
        title="The guide as n grows",
    )


def schedule(table: pd.DataFrame, at: tuple[float, float] | None = None) -> Figure:
    """Draw the balanced s_n against n. For the bound, add the allowed sides and the best of them.

    Parameters
    ----------
    table : the result of `HistogramBound.against_n` or `HistogramGuide.against_n`.
    at : a pair (n, s) to mark.
    """
    n = table["n"].to_numpy(float)
    marked_n, marked_s = np.reshape(at or (), (2, -1))
    sides = table.filter(["s_n", "best_s", "largest_s"]).to_numpy(float)
    y_axis = style.log_axis(symbols.S, np.append(sides, marked_s))
    traces = [style.line(n, table["s_n"], f"balanced {_S_N}", style.GREY, dash="dot")]
    title = "The s that balances the guide"
    if "best_s" in table:
        allowed = table.dropna(subset="best_s")
        bottom = 10 ** y_axis["range"][0]
        smallest = np.maximum(allowed["smallest_s"], bottom)  # It can underflow to 0.
        traces = [
            style.band(allowed["n"], smallest, allowed["largest_s"], "allowed s", style.TEAL),
            *traces,
            style.line(n, table["best_s"], "best allowed s", style.ALERT, width=4),
        ]
        title = "The s that the theorem allows" if len(allowed) else "No s is allowed at these n"
    traces.append(style.markers(marked_n, marked_s, "this n and s", style.VIOLET, size=12))
    x_axis = style.log_axis(symbols.N, np.append(n, marked_n))
    return style.fixed_margin_figure(_non_empty(traces), x_axis, y_axis, title=title)
