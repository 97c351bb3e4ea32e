"""The guaranteed exponents at one distribution, as ranked bars."""

import textwrap
from dataclasses import dataclass

import numpy as np
import pandas as pd

from . import style
from .style import Figure, Trace

TextLine = tuple[float, str]
"""A line of text and its y. The y axis runs downwards, and a bar takes one unit of it."""

_NOTE_LINE_HEIGHT = 0.7
_NOTE_LINE_LENGTH = 56
_MIN_CHART_HEIGHT = 10


@dataclass(frozen=True, kw_only=True)
class _Bar:
    name: str
    exponent: float
    colour: str
    tooltip: str
    is_derived: bool


def ranking(table: pd.DataFrame, floor: float | None = None) -> Figure:
    """Draw a bar for each guarantee that applies, and give the reason for each that does not.

    Exponents that are derived here stand apart from published ones.

    Parameters
    ----------
    table : the result of `core.guarantees`.
    floor : the result of `core.floor_exponent`. It limits guarantees and is not one itself, so it
        is drawn as a line across the bars, with the far side shaded.
    """
    bars, names_by_reason = _read_guarantees(table)
    bar_at: dict[float, _Bar] = {}
    labels: list[TextLine] = []
    y = 0.0
    for heading, is_derived in (("Published", False), ("Derived here", True)):
        group = [bar for bar in bars if bar.is_derived == is_derived]
        if not group:
            continue
        labels.append((y, f"<b>{heading}</b>"))
        for bar in group:
            y += 1
            bar_at[y] = bar
            labels.append((y, f" <b>{bar.exponent:.3f}</b>  {bar.name}"))
        y += 1.1
    right = 1.12 * max([0.5, floor or 0, *(bar.exponent for bar in bars)])
    traces = [style.tabulated(_bar_trace(bar_at), "guarantee")] if bars else []

    notes: list[TextLine] = []
    if floor is not None:
        top, bottom = 0.45, y - 0.6
        limit = style.line([floor] * 2, [top, bottom], "floor", style.ALERT, dash="dash", width=2)
        traces.append(style.band([floor, right], [top] * 2, [bottom] * 2, "", style.GREY))
        traces.append(limit | style.NO_HOVER)
        for line in (
            f"Dashed: the floor's exponent, <b>{floor:.3f}</b> (derived here).",
            "A bar that passes it must assume more.",
        ):
            notes.append((y, line))
            y += _NOTE_LINE_HEIGHT
        y += 0.2
    for reason, names in names_by_reason.items():
        note = f"✗ {'; '.join(names)}: {reason}"
        for line in textwrap.wrap(note, _NOTE_LINE_LENGTH, subsequent_indent="    "):
            notes.append((y, line))
            y += _NOTE_LINE_HEIGHT
    traces += [_text_trace(labels, style.FONT_SIZE), _text_trace(notes, style.FONT_SIZE - 3)]
    return style.fixed_margin_figure(
        traces,
        style.axis("guaranteed exponent", range=[0, right], showgrid=False),
        style.hidden_axis(start=max(y, _MIN_CHART_HEIGHT) - 0.3, end=-0.6),
        title="Guarantees, best first",
        margins=style.Margins(left=8, right=8),
        showlegend=False,
    )


def _read_guarantees(table: pd.DataFrame) -> tuple[list[_Bar], dict[str, list[str]]]:
    """The bars of the guarantees that apply, and the names of the others by their first reason."""
    bars = []
    names_by_reason: dict[str, list[str]] = {}
    columns = ("name", "method", "exponent", "why_not", "derived", "formula", "assumptions")
    rows = zip(*(table[column].tolist() for column in columns), strict=True)
    for name, method, exponent, why_not, derived, formula, assumptions in rows:
        if why_not:
            names_by_reason.setdefault(why_not.split(";")[0], []).append(name)
            continue
        bar = _Bar(
            name=name.removesuffix(" (derived here)"),
            exponent=exponent,
            colour=style.method_colour(method),
            tooltip=f"{formula}<br>needs: {assumptions}",
            is_derived=bool(derived),
        )
        bars.append(bar)
    return bars, names_by_reason


def _bar_trace(bar_at: dict[float, _Bar]) -> Trace:
    bars = bar_at.values()
    return {
        "type": "bar",
        "orientation": "h",
        "width": 0.86,
        "x": [bar.exponent for bar in bars],
        "y": list(bar_at),
        "marker": {
            "color": [style.translucent(bar.colour, opacity=0.3) for bar in bars],
            "line": {"color": [bar.colour for bar in bars], "width": 1.5},
        },
        "hovertext": [bar.tooltip for bar in bars],
        "hovertemplate": "%{hovertext}<extra></extra>",
    }


def _text_trace(lines: list[TextLine], font_size: int) -> Trace:
    """Lines of text that start at x = 0."""
    return style.text(
        np.zeros(len(lines)),
        [y for y, _ in lines],
        [text for _, text in lines],
        textfont={"size": font_size},
        textposition="middle right",
        cliponaxis=False,
    )
