"""A member of the slalom family, and the floor under the rules that ran on that family."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..distributions.slalom import Slalom
from . import style
from .style import Figure, Trace

MOST_ISLANDS = 12
"""With more islands in a row, the map shows the first so many, enlarged."""


def slalom(P: Slalom, taps: Sequence[str] = ()) -> Figure:
    """The islands, the shores and the boundary of the slalom ``P``, along x₁ and x₂.

    In more dimensions it is the slice through the first row of islands. For a page, ``taps`` has
    the value that a tap on each island sets.
    """
    count, rho = min(P.K, MOST_ISLANDS), P.rho
    half, channel = 2 * rho * count, 4 * rho
    left, right = -1.0, 2 * half - 1
    centres, signs = (4 * np.arange(count) + 2) * rho - 1, np.resize(P.signs, count)
    traces = []
    for sign, name, pale, full in (
        (1, "+1", style.POSITIVE_FILL, style.POSITIVE),
        (-1, "−1", style.NEGATIVE_FILL, style.NEGATIVE),
    ):
        own = centres[signs == sign]
        traces += [
            _boxes([left], [right], sign * channel, sign * half, f"shore of {name}", pale),
            _boxes(own - rho / 2, own + rho / 2, -rho / 2, rho / 2, f"island of {name}", full),
        ]
    dips = np.append(np.column_stack([np.zeros(count), -2 * rho * signs]), 0)
    boundary = style.line(
        np.linspace(left, right, len(dips)), dips, "boundary", style.GREY, width=2
    )
    marks = ["<b>+</b>" if sign > 0 else "<b>−</b>" for sign in signs]
    words: dict[str, Any] = {
        "mode": "text",
        "text": marks,
        "textfont": {"size": style.FONT_SIZE + 3},
    }
    traces += [
        boundary | style.QUIET,
        style.line(centres, 2.2 * rho * signs, "", style.GREY, **words, **style.QUIET),
    ]
    spots = [
        {
            "key": f"island{place + 1}",
            "box": [centre - 2 * rho, centre + 2 * rho, -channel, channel],
            "text": f"Island {place + 1} is {'+1' if sign > 0 else '−1'}. Flip it.",
            "value": value,
        }
        for place, (centre, sign, value) in enumerate(
            zip(centres.tolist(), signs, taps, strict=False)
        )
    ]
    x, y = _axis("x₁", left, right), _axis("x₂", -half, half, scaleanchor="x")
    title = "One member" if count == P.islands else f"One member: {count} of {P.islands:,} islands"
    return style.quick_figure(traces, x, y, (), (62, 30, 28), title, 2, meta={"spots": spots})


def _boxes(left: Any, right: Any, bottom: float, top: float, name: str, colour: str) -> Trace:
    x = np.column_stack([left, right, right, left, left, np.full(len(left), np.nan)]).ravel()
    y = np.tile([bottom, bottom, top, top, bottom, np.nan], len(left))
    return style.line(x, y, name, colour, width=1, fill="toself", fillcolor=colour, **style.QUIET)


def _axis(name: str, low: float, high: float, **more: Any) -> dict[str, Any]:
    digits = 2 + max(0, int(-np.log10(high - low)))
    ends = [f"{round(end, digits):g}".replace("-", "−") for end in (low, high)]
    ticks = {
        "tickvals": [low, (low + high) / 2, high],
        "ticktext": [ends[0], f"<b>{name}</b>", ends[1]],
    }
    return style.axis("", range=[low, high], **ticks, **style.FRAMED, **more)


def floor_curves(table: pd.DataFrame, n: int | None = None) -> Figure:
    """The floor, and the rules above it, from a ``table`` of averages by `core.slalom_risks`.

    Each row may be of another family. ``n`` is marked.
    """
    sizes = table["n"].to_numpy()
    traces = [
        style.line(sizes, table[column], name, colour, dash, width)
        for column, name, colour, dash, width in (
            ("floor", "floor (derived here)", style.ALERT, "solid", 5),
            ("histogram", "histogram", style.method_colour("histogram"), "solid", 3),
            ("window", "window over one island", style.method_colour("window"), "dot", 3),
        )
    ]
    x = style.log_axis("n, each with its hardest family", sizes)
    x |= {"dtick": 2, "tick0": 0} if "dtick" in x else {}
    y = style.log_axis("expected excess risk", table[["floor", "histogram", "window"]])
    marked = [] if n is None else [style.upright(n, f"n = {n:,}", log=True)]
    return style.quick_figure(traces, x, y, marked, title="Averaged over all signs")
