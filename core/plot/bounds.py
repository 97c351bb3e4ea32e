"""The theorems of [BS] above the true values that they bound."""

import numpy as np
import pandas as pd

from . import style
from .split import FAR, NEAR
from .style import Figure

_FLOOR = 1e-9
"""True values below this are drawn off the bottom of a logarithmic axis."""


def balance(table: pd.DataFrame, balanced_r: float, valid: tuple[float, float]) -> Figure:
    """The near and far terms of (44) against r, over the true risks on N_r and F_r."""
    r, near, far = table["r"], table["near_term"], table["far_term"]
    traces = [
        style.line(r, near, "near term", NEAR, width=4),
        style.line(r, far, "far term", FAR, width=4),
        style.line(r, near + far, "their sum", style.GREY, width=2),
        style.line(r, table["near"], "true, on N<sub>r</sub>", NEAR, "dot"),
        style.line(r, table["far"], "true, on F<sub>r</sub>", FAR, "dot"),
    ]
    values = np.concatenate([near + far, near, far, table["near"], table["far"], [0.1]])
    y = style.log_axis("excess risk, and bounds on it", values, _FLOOR)
    if valid[0] < valid[1]:
        low, high = 10 ** np.array(y["range"])
        traces.append(style.band(valid, [low] * 2, [high] * 2, "where (44) is proved", style.TEAL))
    notes = [style.upright(balanced_r, "r of (25)", log=True)] if balanced_r >= r.min() else []
    return style.figure(traces, style.log_axis("r", r), y, notes)


def variance(table: pd.DataFrame) -> Figure:
    """Lemma 3.4 against r."""
    r, bound, true = table["r"], table["variance_bound"], table["far_disagreement"]
    traces = [
        style.line(r, bound, "bound: c<sub>LC</sub>/r<sup>γ</sup> × excess risk", style.ALERT),
        style.line(r, true, "true variance", FAR, width=4),
        style.line(r, table["far"], "excess risk on F<sub>r</sub>", style.GREY, "dot"),
    ]
    y = style.log_axis("on the far cells", [bound, true, table["far"]], _FLOOR)
    return style.figure(traces, style.log_axis("r", r), y)


def bound_against_n(table: pd.DataFrame) -> Figure:
    """(11) at Theorem 3.6's s_n, solid where it is proved, over the exact risk."""
    n, bound, proved = table["n"], table["bound"], table["condition_9"] & table["condition_10"]
    traces = [
        style.line(n, bound, "(11), where (9) or (10) fails", style.GREY, "dot"),
        style.line(n[proved], bound[proved], "(11), proved", style.ALERT, mode="lines+markers"),
        style.line(n, np.ones(len(n)), "1: no risk is larger", style.GREY, width=1.5),
        style.line(n, table["excess_risk"], "exact mean excess risk", style.TEAL, width=4),
    ]
    y = style.log_axis("excess risk", [*bound, *table["excess_risk"], 1], _FLOOR)
    return style.figure(traces, style.log_axis("n, the sample size", n), y)


def schedule(table: pd.DataFrame) -> Figure:
    """Theorem 3.6's s_n and the r of (25), whose order is what (9) and (10) ask for."""
    n, sides = table["n"], [table["s_n"], table["r"], table["largest_r"]]
    traces = [
        style.line(n, sides[0], "s<sub>n</sub>; (9) needs s ≤ r", style.TEAL, width=4),
        style.line(n, sides[1], "r of (25)", NEAR, "dash"),
        style.line(n, sides[2], "(10) needs r below this", style.GREY, width=1.5),
    ]
    return style.figure(
        traces, style.log_axis("n, the sample size", n), style.log_axis("length", sides)
    )


def validation_curve(table: pd.DataFrame, chosen: float, best: float) -> Figure:
    """TV-HR's validation error against s, beside the true risk of the same rules."""
    s, colour = table["s"], style.method_colour("tv_histogram")
    at = table.set_index("s")
    traces = [
        style.line(s, table["validation_error"], "validation error", colour),
        style.line(s, table["risk"], "true risk", style.TEAL, "dash"),
        style.marks([chosen], [at["validation_error"][chosen]], "picked", colour, size=16),
        style.marks([best], [at["risk"][best]], "truly best", style.ALERT, "diamond-open", 16),
    ]
    y = style.axis("share misclassified", rangemode="tozero")
    return style.figure(traces, style.log_axis("s, the side of a cell", s), y)


def validated_learning_curve(table: pd.DataFrame) -> Figure:
    """TV-HR on ever longer starts of one sample, beside the mean risk at the best s."""
    n, colour = table["n"], style.method_colour("tv_histogram")
    traces = [
        style.line(n, table["validated"], "TV-HR, this sample", colour, mode="lines+markers"),
        style.line(
            n, table["excess_risk"], "best s, mean", style.TEAL, "dash", mode="lines+markers"
        ),
    ]
    y = style.log_axis("true excess risk", [table["validated"], table["excess_risk"]], _FLOOR)
    return style.figure(traces, style.log_axis("n, the sample size", n), y)
