"""Lines, markers, areas and legend entries, as dicts for a Plotly figure's ``data``.

``x`` and ``y`` are 1-d arrays of equal length, in which NaN leaves a gap. ``name`` is the entry in
the legend, and a trace with an empty name has none. Widths and sizes are in pixels.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .colours import GREY, INK, translucent

Trace = dict[str, Any]

NO_HOVER: Trace = {"hoverinfo": "skip", "hovertemplate": None}
"""Settings for a trace that has no tooltip."""


def line(
    x: ArrayLike,
    y: ArrayLike,
    name: str,
    colour: str,
    *,
    dash: str = "solid",
    width: float = 3,
    **more: Any,
) -> Trace:
    """A curve through the points (x, y)."""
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


def markers(
    x: ArrayLike,
    y: ArrayLike,
    name: str,
    colour: str,
    *,
    symbol: str = "circle",
    size: float = 13,
    **more: Any,
) -> Trace:
    """A marker at each of a few points. A browser is slow to paint thousands of them."""
    is_outline_only = symbol.endswith(("open", "thin"))
    outline = {"width": 2.5 if is_outline_only else 0, "color": colour}
    marker = {"color": colour, "symbol": symbol, "size": size, "line": outline}
    return line(x, y, name, colour, **{"mode": "markers", "marker": marker, **more})


def text(x: ArrayLike, y: ArrayLike, texts: Iterable[str], **more: Any) -> Trace:
    """A text at each point, with no tooltip and no entry in the legend."""
    return line(x, y, "", GREY, mode="text", text=list(texts), **NO_HOVER, **more)


def polygon(x: ArrayLike, y: ArrayLike, name: str, colour: str, *, opacity: float = 1) -> Trace:
    """Filled polygons with these vertices. NaN separates one polygon from the next."""
    fill = colour if opacity == 1 else translucent(colour, opacity)
    return line(x, y, name, colour, width=0, fill="toself", fillcolor=fill, **NO_HOVER)


def band(
    x: ArrayLike, low: ArrayLike, high: ArrayLike, name: str, colour: str, *, opacity: float = 0.18
) -> Trace:
    """The area between the curves (x, low) and (x, high)."""
    x, low, high = np.asarray(x), np.asarray(low), np.asarray(high)
    return polygon(np.append(x, x[::-1]), np.append(low, high[::-1]), name, colour, opacity=opacity)


def hatched_band(x: ArrayLike, low: ArrayLike, high: ArrayLike, name: str, colour: str) -> Trace:
    """A `band` of quantiles over samples. Its hatching tells it from one of standard errors."""
    hatching = {"shape": "|", "size": 5, "solidity": 0.3, "fgcolor": colour, "fgopacity": 0.8}
    return band(x, low, high, name, colour, opacity=0) | {"fillpattern": hatching}


def tabulated(trace: Trace, name: str, *, clipped_at: float | None = None) -> Trace:
    """A trace with a name of its own for the chart's description and data table.

    Those otherwise use the name in the legend, and leave out a trace that has none. If lower
    values are drawn at the height ``clipped_at``, that height is read as "at most" so much.
    """
    return trace | {"meta": {"name": name, "clipped_at": clipped_at}}


def error_bars(lengths: ArrayLike, colour: str) -> dict[str, Any]:
    """A trace's ``error_x`` or ``error_y``. A length of NaN, as from one sample, gets no bar."""
    known = np.nan_to_num(np.asarray(lengths, dtype=float))
    return {"type": "data", "array": known, "color": colour, "thickness": 1.5, "width": 3}


def legend_fill(name: str, colour: str, *, hatch: str = "", hatch_colour: str = INK) -> Trace:
    """A legend entry for an area that is drawn some other way, such as in an image."""
    pattern = {
        "shape": hatch,
        "fgcolor": hatch_colour,
        "bgcolor": colour,
        "size": 5,
        "solidity": 0.3,
    }
    marker = {"color": colour, "pattern": pattern, "line": {"color": GREY, "width": 1}}
    return {"type": "bar", "x": [None], "y": [None], "name": name, "marker": marker}


def legend_marker(name: str, colour: str, *, symbol: str = "circle", size: float = 9) -> Trace:
    """A legend entry for points that are drawn some other way."""
    return markers([np.nan], [np.nan], name, colour, symbol=symbol, size=size)


def legend_line(name: str, colour: str, **more: Any) -> Trace:
    """A legend entry for a line that is drawn some other way. It takes the keywords of `line`."""
    return line([np.nan], [np.nan], name, colour, **more)
