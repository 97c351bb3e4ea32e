"""The layout that all figures share, and their annotations. Lengths are in pixels."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from .axes import Axis, hidden_axis
from .colours import GREY, INK, WHITE, translucent
from .deferred import Figure, from_dict
from .strings import FONT_SIZE
from .traces import Trace

Annotation = dict[str, Any]

LINE_HEIGHT = 21
"""Of one line of a title, or one row of a legend."""

VERTICAL_LINE_LABEL_HEIGHT = 18

# Estimates of the space that Plotly gives to a legend in our fonts.
_PHONE_CHART_WIDTH = 340
_LEGEND_PADDING = 10
_LEGEND_SYMBOL_WIDTH = 48
_LEGEND_CHARACTER_WIDTH = 6.4
_MAP_LEGEND_ROW_HEIGHT = 19


@dataclass(frozen=True, kw_only=True)
class Margins:
    """The space that a chart's axis labels need. That of the title and the legend is added."""

    left: int = 78
    right: int = 16
    bottom: int = 52


_DEFAULT_MARGINS = Margins()


def vertical_line(x: float, label: str, *, log: bool = False) -> Annotation:
    """A line across the plot at x, with a label on top. Pass ``log`` for a logarithmic x axis."""
    position = math.log10(x) if log else x
    # It is an arrow without a head, from the label at (ax, ay) down to (x, y).
    return {
        "x": position, "ax": position, "axref": "x", "xref": "x",
        "y": 0, "ay": 1, "ayref": "y domain", "yref": "y domain", "yanchor": "bottom",
        "text": label, "font": {"size": FONT_SIZE},
        "arrowhead": 0, "arrowwidth": 1.5, "arrowcolor": GREY,
    }  # fmt: skip


def row_label(label: str, row: int, *, font_size: int, gap: int = 7) -> Annotation:
    """A label just above the row at y = ``row``. Unlike a tick label, it takes no width."""
    return {
        "text": label, "font": {"size": font_size}, "showarrow": False, "yshift": gap,
        "xref": "x domain", "x": 0, "xanchor": "left", "y": row, "yanchor": "bottom",
    }  # fmt: skip


def figure(
    traces: Iterable[Trace],
    x_axis: Axis,
    y_axis: Axis,
    *,
    title: str = "",
    annotations: Sequence[Annotation] = (),
    **layout: Any,
) -> Figure:
    """A figure with the title above and the legend below. Plotly fits its margins.

    Parameters
    ----------
    traces : from `line`, `markers` and the like. The last is drawn on top.
    x_axis, y_axis : from `axis`, `log_axis` or `hidden_axis`.
    title : a line holds about 36 characters, and <br> starts another.
    annotations : from `vertical_line` or `row_label`, or any of Plotly's.
    **layout : further entries of Plotly's layout, which replace ours.
    """
    has_vertical_line = any("ayref" in annotation for annotation in annotations)
    top = _title_height(title) + (VERTICAL_LINE_LABEL_HEIGHT if has_vertical_line else 0)
    margin = {"l": 8, "r": 16, "t": top, "b": 8, "pad": 0} | layout.get("margin", {})
    common: dict[str, Any] = {
        "xaxis": x_axis,
        "yaxis": y_axis,
        "annotations": list(annotations),
        "font": {"size": FONT_SIZE},
        "legend": _legend(is_map="images" in layout),
        "showlegend": True,
        "dragmode": False,  # So that a finger on a chart still scrolls the page.
        "hoverlabel": {"font": {"size": FONT_SIZE}, "namelength": -1},
        "template": {"layout": {"hovermode": "closest"}},  # Plotly replaces an empty one in copies.
    }
    if title:
        margin["t"] = max(margin["t"], _title_height(title))
        common["title"] = _title(title)
    return from_dict({"data": list(traces), "layout": common | layout | {"margin": margin}})


def fixed_margin_figure(
    traces: Sequence[Trace],
    x_axis: Axis,
    y_axis: Axis,
    *,
    title: str = "",
    annotations: Sequence[Annotation] = (),
    margins: Margins = _DEFAULT_MARGINS,
    legend_rows: int | None = None,
    **layout: Any,
) -> Figure:
    """A `figure` for a chart that follows a slider.

    Plotly draws a chart two or three times to fit its margins, but only once if they are fixed.

    Parameters
    ----------
    traces, x_axis, y_axis, title, annotations, **layout : as for `figure`.
    margins : the space for the axis labels.
    legend_rows : the rows to reserve for a map's legend. By default, those needed on a phone.
    """
    bottom = margins.bottom
    if legend_rows is not None:
        bottom += _LEGEND_PADDING + _MAP_LEGEND_ROW_HEIGHT * legend_rows
    elif layout.get("showlegend", True):
        bottom += _legend_height(traces, _PHONE_CHART_WIDTH - margins.left - margins.right)
    return figure(
        traces,
        x_axis | {"automargin": False},
        y_axis | {"automargin": False},
        title=title,
        annotations=annotations,
        margin={"l": margins.left, "r": margins.right, "b": bottom, "autoexpand": False},
        **layout,
    )


def empty_figure(message: str, *, title: str = "") -> Figure:
    """A grey panel with a message in its middle."""
    hidden = hidden_axis(start=-1, end=1) | {"fixedrange": True}
    note = {"x": 0, "y": 0, "text": message, "showarrow": False, "font": {"size": FONT_SIZE + 1}}
    background = translucent(GREY, opacity=0.1)
    return figure([], hidden, hidden, title=title, annotations=[note], plot_bgcolor=background)


def _legend(is_map: bool) -> dict[str, Any]:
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
    if is_map:  # A map's background is light on any page, so its colours need a light legend too.
        font = {"size": FONT_SIZE - 2, "color": INK}
        legend |= {"bgcolor": WHITE, "font": font, "indentation": -4}
        legend["maxheight"] = 0.6  # Beside another map on a phone, it is one long column.
    return legend


def _title(title: str) -> dict[str, Any]:
    # Plotly positions a title of several lines by its first baseline, so that needs more padding.
    return {
        "text": title, "font": {"size": FONT_SIZE + 1, "weight": 600},
        "x": 0.5, "xanchor": "center", "y": 1, "yanchor": "top",
        "pad": {"t": 20 if "<br>" in title else 8},
    }  # fmt: skip


def _title_height(title: str) -> int:
    return 32 + LINE_HEIGHT * title.count("<br>") if title else 10


def _legend_height(traces: Sequence[Trace], plot_width: int) -> int:
    """The height of the legend under a plot this wide. Plotly wraps it into equal columns."""
    listed = [one for one in traces if one.get("showlegend", True) and "legend" not in one]
    names = [one["name"] for one in listed if one.get("name")]
    widths = [
        _LEGEND_SYMBOL_WIDTH + _LEGEND_CHARACTER_WIDTH * len(re.sub("<.*?>", "", name))
        for name in names
    ]
    columns = len(widths) if sum(widths) <= plot_width else int(plot_width // max(widths))
    rows = math.ceil(len(widths) / max(columns, 1))
    return _LEGEND_PADDING + LINE_HEIGHT * rows
