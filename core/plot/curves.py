"""Exact curves: risk against n, its slope, and the histogram's risk against s."""

import math
import reprlib
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from .. import _checks
from .._arrays import Floats
from .._columns import check_distinct
from .._errors import InputError
from ..studies.learning_curve import local_slopes
from ..theory import symbols
from . import style
from ._entrants import looks
from .style import Figure, Trace

Tables: TypeAlias = pd.DataFrame | Mapping[str, pd.DataFrame]

_RULES = {"s": "histogram", "k": "neighbours", "h": "window"}
"""A table's rule is known by the column that it was tuned on."""

_SYMBOLS = ("circle", "square-open", "x-thin", "diamond", "triangle-up", "star")
_COLOURS = (style.TEAL, style.GOLD, style.PINK, style.VIOLET, style.GREEN, style.GREY)
_DASHES = ("dash", "dot", "dashdot")

_FEW_SIDES = 20
"""Risk is jagged in s, so fewer sides than this are drawn as dots, not as a curve."""


def curve(table: Tables, *, guides: bool = True, title: str = "Mean excess risk") -> Figure:
    """Excess risk against n, on logarithmic axes.

    A curve stops where its risk is NaN or 0, and a note there says which.

    Parameters
    ----------
    table : any table with the columns n and excess_risk, such as that of
        `core.exact_learning_curve`; or a dict from names to such tables. A table with a method
        column, such as that of `core.race_means`, gives a curve for each method.
    guides : whether to draw faint lines that fall like n^(−1/2) and 1/n.
    title : the words over the chart.
    """
    traces, notes = [], []
    for name, rows, colour, symbol in _entrants(table):
        risk = rows["excess_risk"].to_numpy(float)
        trace = _joined(rows["n"], np.where(risk > 0, risk, np.nan), name, colour, symbol)
        traces.append(trace | _hover(rows))
        if len(last := np.flatnonzero(risk > 0)) and last[-1] + 1 < len(risk):
            end, vanishes = (rows["n"].iloc[last[-1]], risk[last[-1]]), risk[last[-1] + 1] == 0
            words = "then ≈ 0" if vanishes else "ends"
            notes.append(_note(*end, words, "left", colour))
    n, risks = (np.concatenate([trace[axis] for trace in traces]) for axis in "xy")
    if guides and np.isfinite(risks).any() and n.max() > n.min():
        top = 3 * np.nanmax(risks)  # Clear of a curve that falls just as a guide does.
        lines, labels = _guides(n.min(), n.max(), top, np.nanmin(risks))
        traces, notes, risks = lines + traces, notes + labels, np.append(risks, top)
    x, y = style.log_axis(symbols.N, n), style.log_axis("true excess risk", risks)
    return style.quick_figure(traces, x, y, notes, title=title)


def curve_slopes(
    table: Tables,
    levels: Mapping[str, float | None] | None = None,
    *,
    named: bool = True,
    title: str = "How fast it falls",
) -> Figure:
    """The slope of each curve between neighbouring n.

    Parameters
    ----------
    table : as for `curve`.
    levels : slopes to draw across the chart, such as guarantees, by name. A name that starts with
        "histogram" or "plug-in" takes that method's colour. None draws no line, and leaves the
        others their dashes.
    named : whether the legend names the curves, which it need not do beside `curve`.
    title : the words over the chart.
    """
    traces, sizes = [], []
    for name, rows, colour, symbol in _entrants(table):
        sizes.append(n := rows["n"].to_numpy(float))
        trace = _joined(np.sqrt(n[1:] * n[:-1]), local_slopes(rows), name, colour, symbol)
        traces.append(trace | {"showlegend": named})
    n = np.concatenate(sizes)
    for place, (name, level) in enumerate((levels or {}).items()):
        if level is None:
            continue
        colour = style.method_colour(name.partition(" ")[0].replace("-", "_"))
        dash = _DASHES[place % len(_DASHES)]
        traces.append(
            style.line([n.min(), n.max()], [level] * 2, style.plain(name), colour, dash, 2)
        )
    slopes = np.concatenate([trace["y"] for trace in traces])
    span = [np.nanmin([0, *slopes]) - 0.02, 1.05 * np.nanmax([1, *slopes])]
    y = style.axis("slope, higher is faster", range=span)
    return style.quick_figure(
        traces, style.log_axis(symbols.N, n), y, room=(62, 16, 52), title=title
    )


def points_needed(
    table: pd.DataFrame,
    needed: int | None,
    excess_risk: float = 0.01,
    sample: tuple[int, float] | None = None,
    *,
    title: str = "How many points does it take?",
) -> Figure:
    """A learning curve in per cent, and where it reaches a level. Its axes hardly ever move.

    Parameters
    ----------
    table : a table with the columns n and excess_risk.
    needed : the n at which it reaches the level, as from `core.points_needed`, or None.
    excess_risk : the level.
    sample : the size and the excess risk of one sample, to mark.
    title : the words over the chart.
    """
    values = _columns(table, "n", "excess_risk")
    _one_risk_each(table, "n")
    n, risk = values[:, np.argsort(values[0])]
    level = _checks.number("excess_risk", excess_risk, 0, 1, "(]")
    x = style.log_axis(symbols.N, [10, 10**6, *n])
    ticks = level * 10.0 ** np.arange(-2, math.floor(-math.log10(level) + 1e-9) + 1)
    y = style.axis(
        "true excess risk", type="log", range=[math.log10(ticks[0]) - 0.1, 0.1],
        tickvals=ticks, ticktext=[f"{100 * tick:g}%" for tick in ticks],
    )  # fmt: skip
    across = style.line(10.0 ** np.array(x["range"]), [level] * 2, "", style.GREY, "dash", 2)
    mean = style.line(n, risk, "mean over samples", style.TEAL, width=4)
    hover = {"hovertemplate": "n = %{x:,}: %{y:.3~%}<extra></extra>"}
    traces, notes = [across | style.QUIET, mean | hover], []
    if needed:
        traces.append(style.marks([needed], [level], "", style.TEAL, size=15) | hover)
        side = "left" if math.log10(needed) < 0.6 * x["range"][1] else "right"
        words = f"<b>{float(f'{needed:.3g}'):,.0f} point{'s' * (needed > 1)}</b>"
        notes.append(_note(needed, level, words, side, above=side == "left"))
    if sample:
        traces.append(_this_sample(*sample, ticks[0]))
    return style.quick_figure(traces, x, y, notes, title=title)


def risk_against_s(
    table: pd.DataFrame,
    sample: tuple[float, float] | None = None,
    *,
    best: bool = True,
    title: str = "How large should cells be?",
) -> Figure:
    """The histogram's mean excess risk and its two parts, against the side of a cell.

    Parameters
    ----------
    table : the result of `core.risk_against_s`.
    sample : the side and the excess risk of one fitted rule, to mark.
    best : whether to mark and name the row with the least risk. Ties go to the larger s.
    title : the words over the chart.
    """
    values = _columns(table, "s", "excess_risk", "approximation", "estimation")
    _one_risk_each(table, "s")
    sides, risk, approximation, estimation = values[:, np.argsort(-values[0])]
    lowest = 10.0 ** max(math.floor(math.log10(max(risk.min(), 1e-9) / 3)), -8)
    few = len(sides) < _FEW_SIDES
    dots: dict[str, Any] = {"mode": "lines+markers", "marker": {"size": 9}} if few else {}
    traces = [
        style.line(sides, approximation, "approximation", style.GOLD, "dash", 2),
        style.line(sides, estimation, "estimation", style.VIOLET, "dot", 2),
        style.line(sides, risk, "mean over samples", style.TEAL, width=1 if few else 3.5, **dots),
    ]
    notes = []
    if best:
        s, least = sides[np.argmin(risk)], max(risk.min(), lowest)
        traces.append(style.marks([s], [least], "", style.TEAL, "star", 20) | style.QUIET)
        notes.append(style.upright(s, f"best s drawn = {s:.3g}", log=True))
    if sample:
        traces.append(_this_sample(*sample, lowest))
    x = style.log_axis(symbols.S, [0.02, 1, *sides])
    y = style.log_axis("true excess risk", [lowest, 1])
    figure = style.parts(style.quick_figure(traces, x, y, notes, (70, 44, 52), title))
    figure["layout"]["margin"]["t"] += 18 * (not best)  # The plot stays put when the label comes.
    return style.from_dict(figure)


def _columns(table: pd.DataFrame, *wanted: str) -> Floats:
    """These columns, as the rows of an array."""
    names = table.columns.tolist() if isinstance(table, pd.DataFrame) else []
    if not {*wanted} <= {*names} or not len(table):
        raise InputError(
            f"table must have at least one row and the columns {', '.join(wanted)}; got "
            f"{names or reprlib.repr(table)}."
        )
    values = table.to_numpy()[:, [names.index(name) for name in wanted]].T
    return _checks.numbers(f"The columns {', '.join(wanted)}", values)


def _one_risk_each(rows: pd.DataFrame, along: str) -> pd.DataFrame:
    """The rows without repeated points. Two risks at one place are no curve, and are refused."""
    if "distribution" in rows and rows["distribution"].nunique() > 1:
        raise InputError("One curve would join different distributions. Give a dict of tables.")
    if rows[along].is_unique:
        return rows
    rows = rows.drop_duplicates([along, "excess_risk"])
    remedy = "Give each curve a table of its own. For the rows of a race, take race_means(rows)."
    check_distinct("table", rows, [along], remedy)
    return rows


def _entrants(table: Tables) -> list[tuple[str, pd.DataFrame, str, str]]:
    """Each curve's name, rows, colour and symbol. Curves of different rules take their colours."""
    named = dict(table) if isinstance(table, Mapping) and table else {"": table}
    curves = []
    for name, one in named.items():
        _columns(one, "n", "excess_risk")
        if "resolved" in one:
            one = one.assign(excess_risk=one["excess_risk"].where(one["resolved"]))
        methods = looks(one)
        for key, look in methods.items():
            words = ": ".join(filter(None, [style.plain(name), look.name]))
            curves.append((words, one[one["method"] == key], look.colour, look.symbol))
        if not methods:
            rule = next((_RULES[column] for column in _RULES if column in one), "")
            colour = style.method_colour(rule) if rule else ""
            curves.append((style.plain(name) or rule or "excess risk", one, colour, ""))
    colours = {colour for _, _, colour, _ in curves}
    distinct = "" not in colours and len(colours) == len(curves)
    return [
        (
            name,
            _one_risk_each(rows, "n").sort_values("n"),
            colour if distinct else _COLOURS[place % len(_COLOURS)],
            symbol if distinct and symbol else _SYMBOLS[place % len(_SYMBOLS)],
        )
        for place, (name, rows, colour, symbol) in enumerate(curves)
    ]


def _joined(x: Any, y: Any, name: str, colour: str, symbol: str) -> Trace:
    return style.marks(np.asarray(x, float), y, name, colour, symbol, 8) | {"mode": "lines+markers"}


def _hover(rows: pd.DataFrame) -> Trace:
    words = "n = %{x:,}<br>excess risk %{y:.3~g}"
    if tuned := next((name for name in _RULES if name in rows), ""):
        words += f"<br>{tuned} = %{{customdata:,.4~r}}"
        return {"customdata": rows[tuned].to_numpy(float), "hovertemplate": words}
    return {"hovertemplate": words}


def _guides(
    first: float, last: float, top: float, bottom: float
) -> tuple[list[Trace], list[dict[str, Any]]]:
    """Lines from the top left corner, as far as the curves reach down or across."""
    lines, labels = [], []
    for power, words in ((0.5, "n<sup>−1/2</sup>"), (1.0, "1/n")):
        end = min(last, first * (top / bottom) ** (1 / power))
        ys = [top, top * (end / first) ** -power]
        lines.append(style.line([first, end], ys, "", style.GREY, "dot", 1.5) | style.QUIET)
        side = "left" if power < 1 else "right"
        at = first * (end / first) ** 0.8
        labels.append(_note(at, top * (at / first) ** -power, words, side, style.GREY, power < 1))
    return lines, labels


def _note(
    x: float, y: float, words: str, anchor: str, colour: str = "", above: bool = True
) -> dict[str, Any]:
    """Words beside a point of a chart with logarithmic axes."""
    return {
        "x": math.log10(x), "xanchor": anchor, "xshift": 3 if anchor == "left" else -3,
        "y": math.log10(y), "yanchor": "bottom" if above else "top",
        "text": words, "showarrow": False,
        "font": {"size": style.FONT_SIZE} | ({"color": colour} if colour else {}),
    }  # fmt: skip


def _this_sample(x: float, risk: float, lowest: float) -> Trace:
    """A risk that is off the chart shows as an arrow at its foot."""
    symbol = "diamond" if risk >= lowest else "triangle-down"
    mark = style.marks([x], [max(risk, lowest)], "this sample", style.ALERT, symbol, 15)
    return mark | {"hovertemplate": f"{risk:.3g}"}
