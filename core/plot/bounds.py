"""The theorems of [BS] above the true values that they bound."""

import math

import numpy as np
import pandas as pd

from ..theory import symbols
from ..theory.majority import SMALLEST_RISK
from ..theory.terms import Balance
from . import style
from .split import FAR, NEAR
from .style import Figure

_FLOOR = 1e-9
"""True values below this are drawn off the bottom of a logarithmic axis."""

_TERMS = {
    "approximation_term": ("approx.", style.GOLD, "dashdot"),
    "near_term": ("near term", NEAR, "solid"),
    "far_term": ("far term", FAR, "dash"),
    "estimation_term": ("estimation", style.PINK, "solid"),
}
_S_N = "s<sub>n</sub>"
_LENGTHS = {"r": symbols.R, "s": symbols.S}


def balance(terms: Balance, at: float | None = None, excess_risk: float | None = None) -> Figure:
    """The proof's terms against r or s, with their sum, the balanced value and the allowed range.

    ``terms`` comes from ``balance_r`` or ``balance_s`` of a `HistogramBound` or `HistogramGuide`.
    ``at`` marks a length, and ``excess_risk`` draws a true risk as a level line.
    """
    table, x = terms.table, terms.table[terms.length].to_numpy()
    total = table["total"].to_numpy()
    drawn = {column: table[column].to_numpy() for column in _TERMS if column in table}
    traces = [style.line(x, total, "their sum", style.GREY, width=7, legendrank=1001)]
    traces += [style.line(x, values, *_TERMS[column]) for column, values in drawn.items()]
    if risk := [excess_risk] if excess_risk and excess_risk > _FLOOR else []:
        traces.append(style.line(x[[0, -1]], risk * 2, "true risk", style.TEAL, "dot"))
    has_balance = x[0] <= terms.balanced <= x[-1] and _pull_apart(drawn)
    # Steep terms leave the chart, so that the place where they meet stays large. Each still shows,
    # and so do its values at the balance and at the marked r.
    least = terms.least if math.isfinite(terms.least) else total.min()
    lowest = min(total.min() / 30, *(values.max() / 2 for values in drawn.values()))
    shown = [lowest, min(total.max(), 100 * least), 2 * least, *risk]
    if has_balance:
        shown += [_height(x, values, terms.balanced) / 2 for values in drawn.values()]
        shown.append(2 * _height(x, total, terms.balanced))
    if at is not None and terms.length == "r":
        shown += [_height(x, values, at) for values in drawn.values()]
    y = style.log_axis("excess risk", shown)
    start, end = max(terms.allowed[0], x[0]), min(terms.allowed[1], x[-1])
    (low, high), name = 10 ** np.array(y["range"]), f"allowed {terms.length}"
    if start < end:
        traces.insert(0, style.band([start, end], [low] * 2, [high] * 2, name, style.TEAL))
    elif start == end:
        colour = style.translucent(style.TEAL, 0.3)
        traces.insert(0, style.line([start, end], [low, high], name, colour, width=8))
    if has_balance:
        height = _height(x, total, terms.balanced)
        mark = style.marks([terms.balanced], [height], "balanced", style.ALERT, size=15)
        label = {"mode": "markers+text", "text": ["balanced"], "textposition": "top center"}
        traces.append(mark | label | {"showlegend": False, "cliponaxis": False})
    notes = [] if at is None else [style.upright(at, f"{terms.length} = {at:g}", log=True)]
    title = "A guide: constants set to 1" if terms.is_guide else "The bound, with real constants"
    return style.quick_figure(
        traces, style.log_axis(_LENGTHS[terms.length], x), y, notes, title=title
    )


def _height(x: np.ndarray, values: np.ndarray, at: float) -> float:
    """A curve's value at one place, as logarithmic axes draw it."""
    return float(np.exp(np.interp(np.log(at), np.log(x), np.log(values))))


def _pull_apart(terms: dict[str, np.ndarray]) -> bool:
    """Whether some term falls. At γ = 0 none does against r, and there is nothing to balance."""
    return any(values[-1] < values[0] for values in terms.values())


def variance_ratio(table: pd.DataFrame, r: float | None = None) -> Figure:
    """Lemma 3.4: the variance on the far cells, for each unit of excess risk there, against r.

    ``table`` has the columns r, far, far_disagreement and far_signal of `split_risks`, and a column
    ``limit`` from `HistogramBound.variance_factor`. ``r`` marks one split.
    """
    radii, limit = table["r"].to_numpy(), table["limit"].to_numpy()
    worst = 1 / table["far_signal"].to_numpy()
    sample = (table["far_disagreement"] / table["far"].where(table["far"] > 0)).to_numpy()
    traces = [style.line(radii, limit, "the lemma's limit", style.ALERT, "dash")]
    if np.isfinite(worst).any():
        traces.append(style.line(radii, worst, "worst far cell", FAR, width=4))
    if np.isfinite(sample).any():
        traces.append(style.marks(radii, sample, "this sample", style.TEAL, size=8))
    return style.quick_figure(
        traces,
        style.log_axis(symbols.R, radii),
        style.log_axis("variance ÷ excess risk", [*limit, *worst, 1]),
        [] if r is None else [style.upright(r, f"r = {r:g}", log=True)],
        title="Variance on the far cells",
    )


def bound_against_n(
    table: pd.DataFrame, first_useful_n: float = math.inf, curve: pd.DataFrame | None = None
) -> Figure:
    """The least proved bound against n, and dotted, the bound at s_n before s_n is allowed.

    ``table`` comes from `HistogramBound.against_n`. ``first_useful_n`` is marked if it is finite.
    ``curve``, from `risks_under_bound` or `exact_learning_curve`, is drawn below.
    """
    n, bounds = table["n"].to_numpy(float), table[["bound", "least_bound"]]
    traces = [
        style.line(n, bounds["bound"], f"at {_S_N}, unproved", style.GREY, "dot"),
        style.line(n, bounds["least_bound"], "proved bound", style.ALERT, width=4),
        style.line(n[[0, -1]], [1, 1], "risk of 1", style.GREY, width=1.5),
    ]
    if curve is not None:
        traces += _true_risks(curve)
    traces = [trace for trace in traces if np.isfinite(trace["y"]).any()]
    notes = []
    if n[0] <= first_useful_n <= n[-1]:
        notes.append(style.upright(first_useful_n, "first useful n", log=True))
    y = style.log_axis("excess risk", np.concatenate([trace["y"] for trace in traces]))
    title = "The bound as n grows"
    return style.quick_figure(traces, style.log_axis(symbols.N, n), y, notes, title=title)


def _true_risks(curve: pd.DataFrame) -> list[style.Trace]:
    """A logarithmic axis has no place for a risk that reads as 0, so a marker stands for it."""
    n, risk = curve["n"].to_numpy(float), curve["excess_risk"]
    traces = []
    if "excess_risk_at_s_n" in curve:
        at_s_n = curve["excess_risk_at_s_n"]
        traces.append(
            style.line(n, at_s_n.mask(at_s_n == 0), f"true, at {_S_N}", style.TEAL, "dot")
        )
    traces.append(style.line(n, risk.mask(risk == 0), "true mean risk", style.TEAL, width=4))
    # Above a bound that is smaller still, a marker would look like a breach of it.
    vanished = n[(risk == 0) & (curve.get("least_bound", math.inf) > SMALLEST_RISK)]
    heights = np.full(len(vanished), SMALLEST_RISK)
    name = "true, lower still"
    traces.append(style.marks(vanished, heights, name, style.TEAL, "triangle-down", size=10))
    return traces


def guide_against_n(table: pd.DataFrame) -> Figure:
    """The guide at the balanced s against n. ``table`` comes from `HistogramGuide.against_n`."""
    n, lines = table["n"], table[["guide", "unsplit", "root_n"]]
    traces = [
        style.line(n, lines["guide"], "with the split", style.TEAL, width=5),
        style.line(n, lines["unsplit"], "without it", style.GOLD, "dash"),
        style.line(n, lines["root_n"], "n<sup>−1/2</sup>", style.GREY, "dot", 2),
    ]
    y = style.log_axis("sum at the balanced s", lines)
    return style.quick_figure(traces, style.log_axis(symbols.N, n), y, title="The guide as n grows")


def schedule(table: pd.DataFrame) -> Figure:
    """The sides that the theorem allows against n, the best of them, and the balanced s_n.

    ``table`` comes from `HistogramBound.against_n`.
    """
    n, allowed = table["n"].to_numpy(float), table.dropna(subset="best_s")
    sides = table[["s_n", "best_s", "largest_s"]]
    y = style.log_axis(symbols.S, sides)
    smallest = np.maximum(allowed["smallest_s"], 10 ** y["range"][0])  # It can underflow to 0.
    traces = [
        style.band(allowed["n"], smallest, allowed["largest_s"], "allowed s", style.TEAL),
        style.line(n, sides["s_n"], f"balanced {_S_N}", style.GREY, "dot"),
        style.line(n, sides["best_s"], "best allowed s", style.ALERT, width=4),
    ]
    traces = [trace for trace in traces if np.isfinite(trace["y"]).any()]
    title = "The s that the theorem allows" if len(allowed) else "No s is allowed at these n"
    return style.quick_figure(traces, style.log_axis(symbols.N, n), y, title=title)


def validation_curve(table: pd.DataFrame, picked: float) -> Figure:
    """The validation error of each candidate s, beside the true risk of the same rule.

    ``table`` has the columns s, validation_error and risk. ``picked`` is the s that was kept.
    """
    s, colour = table["s"], style.method_colour("tv_histogram")
    at = table.set_index("s")
    best = at["risk"].idxmin()
    traces = [
        style.line(s, table["validation_error"], "validation error", colour),
        style.line(s, table["risk"], "true risk", style.TEAL, "dash"),
        style.marks([picked], [at["validation_error"][picked]], "picked", colour, size=16),
        style.marks([best], [at["risk"][best]], "truly best", style.ALERT, "diamond-open", 16),
    ]
    y = style.axis("share misclassified", rangemode="tozero")
    return style.quick_figure(
        traces, style.log_axis(symbols.S, s), y, title="Every candidate s, scored"
    )


def validated_learning_curve(table: pd.DataFrame) -> Figure:
    """The validated histogram on ever longer starts of one sample, and the mean at the best s.

    ``table`` is that of `exact_learning_curve`, with the sample's risks in a column ``validated``.
    """
    n, risks = table["n"], table[["validated", "excess_risk"]]
    colour, look = style.method_colour("tv_histogram"), "lines+markers"
    traces = [
        style.line(n, risks["validated"], "picked s, this sample", colour, mode=look),
        style.line(n, risks["excess_risk"], "best s, mean", style.TEAL, "dash", mode=look),
    ]
    y = style.log_axis("true excess risk", risks, _FLOOR)
    return style.quick_figure(
        traces, style.log_axis(symbols.N, n), y, title="The price of picking s"
    )
