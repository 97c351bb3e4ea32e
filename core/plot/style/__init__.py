"""The building blocks of every chart: colours, traces, axes and the common layout.

Traces and axes are plain dicts in Plotly's format, and a further keyword of a builder goes straight
into its dict. Nothing is validated until Plotly is asked about the figure, so a chart takes a
fraction of a millisecond to build. A chart that serves one view is built beside that view, from
the names listed here.

Examples
--------
>>> from core.plot import style
>>> n, risk = [10, 100, 1000], [0.1, 0.03, 0.01]
>>> figure = style.fixed_margin_figure(
...     [style.line(n, risk, "my rule", style.TEAL)],
...     style.log_axis("n", n),
...     style.log_axis("excess risk", risk),
...     title="A learning curve",
... )
>>> figure.layout.xaxis.type
'log'
"""

from .axes import FRAMED_AXIS, Axis, axis, hidden_axis, log_axis
from .colours import (
    ALERT,
    GOLD,
    GREEN,
    GREY,
    INK,
    NEGATIVE,
    NEGATIVE_FILL,
    NEGATIVE_POINT,
    PINK,
    POSITIVE,
    POSITIVE_FILL,
    POSITIVE_POINT,
    TEAL,
    VIOLET,
    WHITE,
    method_colour,
    translucent,
)
from .deferred import Figure, from_dict, parts
from .layout import (
    Annotation,
    Margins,
    empty_figure,
    figure,
    fixed_margin_figure,
    row_label,
    vertical_line,
)
from .strings import FONT_SIZE, escape, shorten, subscript
from .traces import (
    NO_HOVER,
    Trace,
    band,
    error_bars,
    hatched_band,
    legend_fill,
    legend_line,
    legend_marker,
    line,
    markers,
    polygon,
    tabulated,
    text,
)

__all__ = [
    "ALERT",
    "FONT_SIZE",
    "FRAMED_AXIS",
    "GOLD",
    "GREEN",
    "GREY",
    "INK",
    "NEGATIVE",
    "NEGATIVE_FILL",
    "NEGATIVE_POINT",
    "NO_HOVER",
    "PINK",
    "POSITIVE",
    "POSITIVE_FILL",
    "POSITIVE_POINT",
    "TEAL",
    "VIOLET",
    "WHITE",
    "Annotation",
    "Axis",
    "Figure",
    "Margins",
    "Trace",
    "axis",
    "band",
    "empty_figure",
    "error_bars",
    "escape",
    "figure",
    "fixed_margin_figure",
    "from_dict",
    "hatched_band",
    "hidden_axis",
    "legend_fill",
    "legend_line",
    "legend_marker",
    "line",
    "log_axis",
    "markers",
    "method_colour",
    "parts",
    "polygon",
    "row_label",
    "shorten",
    "subscript",
    "tabulated",
    "text",
    "translucent",
    "vertical_line",
]
