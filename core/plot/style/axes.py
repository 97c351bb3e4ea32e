"""Linear and logarithmic axes, as dicts for Plotly's ``layout.xaxis`` and ``layout.yaxis``."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .colours import GREY, translucent
from .strings import FONT_SIZE

Axis = dict[str, Any]

FRAMED_AXIS: Axis = {
    "showgrid": False,
    "showline": True,
    "mirror": True,
    "linecolor": GREY,
    "constrain": "domain",
}
"""Settings for the axes of a map: a frame on all sides, and no grid."""

# The layout of a logarithmic axis, chosen by eye. Lengths are in decades.
_PADDING_SHARE = 0.04
_MIN_SPAN = 0.5
_MAX_SPAN_FOR_1_2_5_TICKS = 2.6
_MAX_TICK_INTERVALS = 8
_RANGE_WITHOUT_DATA = (-3.0, 0.0)


def axis(title: str, **more: Any) -> Axis:
    """A linear axis with this title."""
    return {
        "title": {"text": title, "font": {"size": FONT_SIZE + 1}, "standoff": 6},
        "tickfont": {"size": FONT_SIZE},
        "gridcolor": translucent(GREY, opacity=0.22),
        "zeroline": False,
        "automargin": True,
        **more,
    }


def hidden_axis(*, start: float, end: float) -> Axis:
    """An axis that only sets the coordinates of a drawing. It is reversed if end < start."""
    return {"visible": False, "range": [start, end]}


def log_axis(title: str, values: ArrayLike, *, above: float = 0.0, **more: Any) -> Axis:
    """A logarithmic axis that spans the finite ``values`` that are greater than ``above``.

    A short axis has ticks at 1, 2 and 5 times the powers of ten, and a long one at powers of ten.
    As everywhere in Plotly, the ``range`` of the result holds logarithms to base 10.
    """
    shown = np.asarray(values, dtype=float).ravel()
    shown = shown[np.isfinite(shown) & (shown > above)]
    low, high = np.log10([shown.min(), shown.max()]) if len(shown) else _RANGE_WITHOUT_DATA
    span = high - low
    padding = max(_PADDING_SHARE * span, (_MIN_SPAN - span) / 2)
    ticks: Axis = {"dtick": math.ceil(span / _MAX_TICK_INTERVALS), "exponentformat": "power"}
    if span < _MAX_SPAN_FOR_1_2_5_TICKS:
        powers = range(math.floor(low) - 1, math.ceil(high) + 1)
        positions = [digit * 10.0**power for power in powers for digit in (1, 2, 5)]
        ticks = {"tickvals": positions, "ticktext": [_tick_label(value) for value in positions]}
    padded_range = [low - padding, high + padding]
    return axis(title, type="log", range=padded_range, minexponent=0, **ticks, **more)


def _tick_label(value: float) -> str:
    """A number of one significant digit, with a power of ten if it is very small or large."""
    if 1e-4 <= value < 1e6:
        return f"{value:,g}"
    digit, power = f"{value:.0e}".split("e")
    return f"{digit}×10<sup>{int(power)}</sup>".removeprefix("1×").replace("-", "−")
