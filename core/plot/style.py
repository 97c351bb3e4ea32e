"""Colours, axes and the few kinds of trace that every figure is built from.

Figures are put together from plain dicts. Text and backgrounds are left to the page's theme, and
each colour reads on light and on dark.
"""

import html
import math
import re
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from ..rules.methods import METHODS
from .deferred import from_dict as from_dict
from .deferred import parts as parts

Figure: TypeAlias = go.Figure
Trace = dict[str, Any]
Extent = tuple[float, float, float, float]
"""Left, right, bottom, top."""

SQUARE: Extent = (-1, 1, -1, 1)

POSITIVE, NEGATIVE = "#2a6fbb", "#e0761a"
POSITIVE_FILL, NEGATIVE_FILL = "#a9cbee", "#fbd0a0"
POSITIVE_POINT, NEGATIVE_POINT = "#12437e", "#853500"
INK = "#1b2330"
"""For lines on a map, whose ground is light in either theme."""

GREY, ALERT = "#8a94a3", "#e0364f"
TEAL, VIOLET, GREEN, PINK, GOLD = "#0f9fa8", "#8a63e0", "#3f9e4d", "#d653a4", "#b8901c"

_STANDS_FOR = {"plug_in": "kernel", "window": "kernel"}
"""A family of rates, or an exact curve, takes the colour of the method that belongs to it."""

QUIET: dict[str, Any] = {"hoverinfo": "skip", "hovertemplate": None}
"""For a trace that says nothing when it is hovered."""

FRAMED: dict[str, Any] = {
    "showgrid": False, "showline": True, "mirror": True, "linecolor": GREY, "constrain": "domain",
}  # fmt: skip
"""For the axes of a map."""

FONT_SIZE = 15
_PHONE_CHART_WIDTH = 340


def method_colour(key: str) -> str:
    """A method keeps one colour everywhere. One that is not registered is grey."""
    method = METHODS.get(_STANDS_FOR.get(key, key))
    return (method and method.colour) or GREY


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def plain(text: object) -> str:
    """A user's text as Plotly will show it letter for letter: no tags and no templates."""
    return html.escape(str(text), quote=False).replace("%", "&#37;").replace("$", "&#36;")


def shorten(name: object, longest: int = 28) -> str:
    """One line, cut in the middle, since names that are alike often differ at the end."""
    flat, half = " ".join(str(name).split()), longest // 2
    return flat if len(flat) <= longest else f"{flat[:half]}…{flat[half + 1 - longest :]}"


def subscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def axis(title: str, **more: Any) -> dict[str, Any]:
    return {
        "title": {"text": title, "font": {"size": FONT_SIZE + 1}, "standoff": 6},
        "tickfont": {"size": FONT_SIZE},
        "gridcolor": translucent(GREY, 0.22),
        "zeroline": False,
        "automargin": True,
        **more,
    }


def log_axis(title: str, values: ArrayLike, floor: float = 0.0, **more: Any) -> dict[str, Any]:
    """A logarithmic axis that spans the values above ``floor``, with ticks that suit the span."""
    shown = np.asarray(values, dtype=float).ravel()
    shown = shown[np.isfinite(shown) & (shown > floor)]
    low, high = np.log10([shown.min(), shown.max()]) if len(shown) else (-3.0, 0.0)
    pad = max(0.04 * (high - low), (0.5 - (high - low)) / 2)
    ticks: dict[str, Any] = {"dtick": math.ceil((high - low) / 8), "exponentformat": "power"}
    if high - low < 2.6:
        decades = range(math.floor(low) - 1, math.ceil(high) + 1)
        marks = [digit * 10.0**power for power in decades for digit in (1, 2, 5)]
        ticks = {"tickvals": marks, "ticktext": [_tick(mark) for mark in marks]}
    return axis(title, type="log", range=[low - pad, high + pad], minexponent=0, **ticks, **more)


def _tick(value: float) -> str:
    digit, power = f"{value:.0e}".split("e")
    if 1e-4 <= value < 1e6:
        return f"{value:,g}"
    return f"{digit}×10<sup>{int(power)}</sup>".removeprefix("1×").replace("-", "−")


def line(
    x: ArrayLike,
    y: ArrayLike,
    name: str,
    colour: str,
    dash: str = "solid",
    width: float = 3,
    **more: Any,
) -> Trace:
    """A curve. With an empty name it stays out of the legend."""
    return {
        "type": "scatter",
        "mode": "lines",
        "x": np.ascontiguousarray(x),
        "y": np.ascontiguousarray(y),
        "name": name,
        "showlegend": bool(name),
        "line": {"color": colour, "width": width, "dash": dash},
        "hovertemplate": "%{x:.4~g}, %{y:.3~g}",
        **more,
    }


def marks(
    x: ArrayLike,
    y: ArrayLike,
    name: str,
    colour: str,
    symbol: str = "circle",
    size: float = 13,
    **more: Any,
) -> Trace:
    """A few markers. Many belong in an image."""
    outline = {"width": 2.5 if symbol.endswith(("open", "thin")) else 0, "color": colour}
    marker = {"color": colour, "symbol": symbol, "size": size, "line": outline}
    return line(x, y, name, colour, mode="markers", marker=marker, **more)


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike, name: str, colour: str) -> Trace:
    """The area between two curves."""
    x, low, high = np.asarray(x), np.asarray(low), np.asarray(high)
    outline = np.append(x, x[::-1]), np.append(low, high[::-1])
    fill = {"fill": "toself", "fillcolor": translucent(colour, 0.18), **QUIET}
    return line(*outline, name, colour, width=0, **fill)


def swatch(name: str, colour: str, pattern: str = "", ink: str = INK) -> Trace:
    """A legend entry for a fill that is drawn in an image."""
    hatching = {"shape": pattern, "fgcolor": ink, "bgcolor": colour, "size": 5, "solidity": 0.3}
    marker = {"color": colour, "pattern": hatching, "line": {"color": GREY, "width": 1}}
    return {"type": "bar", "x": [None], "y": [None], "name": name, "marker": marker}


def key(name: str, colour: str, symbol: str) -> Trace:
    """A legend entry for points that are drawn in an image."""
    return marks([np.nan], [np.nan], name, colour, symbol, size=9)


def line_key(name: str, colour: str, dash: str = "solid", width: float = 3, **more: Any) -> Trace:
    """A legend entry for a line that is drawn in some other way."""
    return line([np.nan], [np.nan], name, colour, dash, width, **more)


def row_name(text: str, place: int, size: int, gap: int = 7) -> dict[str, Any]:
    """An annotation that names a row above itself, which leaves a phone's width to the plot."""
    return {
        "text": text, "font": {"size": size}, "showarrow": False, "yshift": gap,
        "xref": "x domain", "x": 0, "xanchor": "left", "y": place, "yanchor": "bottom",
    }  # fmt: skip


def image(source: str, extent: Extent = SQUARE) -> dict[str, Any]:
    """A layout image under the traces."""
    left, right, bottom, top = extent
    return {
        "source": source,
        "xref": "x", "x": left, "sizex": right - left,
        "yref": "y", "y": top, "sizey": top - bottom,
        "sizing": "stretch", "layer": "below",
    }  # fmt: skip


def upright(x: float, text: str, log: bool = False) -> dict[str, Any]:
    """An annotation: a labelled line across the plot at x."""
    place = math.log10(x) if log else x
    return {
        "x": place, "ax": place, "axref": "x", "xref": "x",
        "y": 0, "ay": 1, "ayref": "y domain", "yref": "y domain", "yanchor": "bottom",
        "text": text, "font": {"size": FONT_SIZE},
        "arrowhead": 0, "arrowwidth": 1.5, "arrowcolor": GREY,
    }  # fmt: skip


def figure(
    traces: Iterable[Trace],
    x: dict[str, Any],
    y: dict[str, Any],
    annotations: Sequence[dict[str, Any]] = (),
    title: str = "",
    **layout: Any,
) -> Figure:
    """Wrap traces and axes in the common layout, with the title above and the legend below.

    A title holds about 36 characters to a line, and <br> starts another.
    """
    legend: dict[str, Any] = {
        "orientation": "h",
        "yref": "container",
        "y": 0,
        "yanchor": "bottom",
        "x": 0.5,
        "xanchor": "center",
        "font": {"size": FONT_SIZE - 1},
        "traceorder": "normal",
        "maxheight": 0.4,
        "itemclick": False,
        "itemdoubleclick": False,
    }
    if "images" in layout:
        # A map's ground is light on any page. So is its legend's, where the same ink must show.
        font = {"size": FONT_SIZE - 2, "color": INK}
        legend |= {"bgcolor": "#ffffff", "font": font, "indentation": -4}
    top = _headroom(title) + 18 * any("ayref" in note for note in annotations)
    common: dict[str, Any] = {
        "xaxis": x,
        "yaxis": y,
        "annotations": list(annotations),
        "font": {"size": FONT_SIZE},
        "margin": {"l": 8, "r": 16, "t": top, "b": 8, "pad": 0},
        "legend": legend,
        "showlegend": True,
        "dragmode": False,  # So that a finger on a chart still scrolls the page.
        "hoverlabel": {"font": {"size": FONT_SIZE}, "namelength": -1},
        "template": {"layout": {"hovermode": "closest"}},  # Plotly replaces an empty one in copies.
    }
    margin = common["margin"] | layout.get("margin", {})
    if title:
        margin["t"] = max(margin["t"], _headroom(title))
        common["title"] = _heading(title)
    return from_dict({"data": list(traces), "layout": common | layout | {"margin": margin}})


def _heading(title: str) -> dict[str, Any]:
    # Plotly hangs a title of several lines from its first baseline.
    return {
        "text": title, "font": {"size": FONT_SIZE + 1, "weight": 600},
        "x": 0.5, "xanchor": "center", "y": 1, "yanchor": "top",
        "pad": {"t": 8 + 12 * ("<br>" in title)},
    }  # fmt: skip


def _headroom(title: str) -> int:
    return 32 + 21 * title.count("<br>") if title else 10


def blank(note: str, title: str = "") -> Figure:
    """An empty frame with a note in its middle."""
    hidden = {"visible": False, "range": [-1, 1], "fixedrange": True}
    words = {"x": 0, "y": 0, "text": note, "showarrow": False, "font": {"size": FONT_SIZE + 1}}
    return figure([], hidden, hidden, [words], title, plot_bgcolor=translucent(GREY, 0.1))


def quick_figure(
    traces: Sequence[Trace],
    x: dict[str, Any],
    y: dict[str, Any],
    annotations: Sequence[dict[str, Any]] = (),
    room: tuple[int, int, int] = (78, 16, 52),
    title: str = "",
    legend_rows: int | None = None,
    **layout: Any,
) -> Figure:
    """`figure` with set margins, for charts that follow a slider.

    Plotly draws a chart two or three times to fit its margins. ``room`` is the pixels that the
    labels need on the left, on the right and below. The legend gets the rows that it needs on a
    phone, or else ``legend_rows``.
    """
    left, right, below = room
    if legend_rows is not None:
        below += 10 + 19 * legend_rows
    elif layout.get("showlegend", True):
        below += _legend_height(traces, _PHONE_CHART_WIDTH - left - right)
    margin = {"l": left, "r": right, "b": below, "autoexpand": False}
    fixed = {"automargin": False}
    return figure(traces, x | fixed, y | fixed, annotations, title, margin=margin, **layout)


def _legend_height(traces: Sequence[Trace], width: int) -> int:
    """Pixels for a legend under a plot this wide. Plotly wraps it there into equal columns."""
    listed = [trace for trace in traces if trace.get("name") and trace.get("showlegend", True)]
    widths = [48 + 6.4 * len(re.sub("<.*?>", "", trace["name"])) for trace in listed]
    columns = len(widths) if sum(widths) <= width else max(1, int(width // max(widths)))
    return 10 + 21 * math.ceil(len(widths) / max(columns, 1))
