"""A member of the slalom family, and the floor under every rule on that family."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..distributions.slalom import Slalom
from . import style
from .style import Figure, Trace

MAX_ISLANDS = 12
"""Of a longer row of islands, the map shows only this many, enlarged."""


def slalom(P: Slalom) -> Figure:
    """Draw the islands, the shores and the boundary of a slalom distribution, along x₁ and x₂.

    In more dimensions the map is the slice through the first row of islands.

    Parameters
    ----------
    P : a member of the slalom family.
    """
    count, rho = min(P.K, MAX_ISLANDS), P.rho
    half_width = 2 * rho * count
    left, right = -1.0, 2 * half_width - 1
    centres = (4 * np.arange(count) + 2) * rho - 1
    signs = np.resize(P.signs, count)
    traces = []
    for sign, label, shore_colour, island_colour in (
        (1, "+1", style.POSITIVE_FILL, style.POSITIVE),
        (-1, "−1", style.NEGATIVE_FILL, style.NEGATIVE),
    ):
        shore = (sign * 4 * rho, sign * half_width)
        traces.append(_rectangles([left], [right], shore, f"shore of {label}", shore_colour))
        starts, ends = centres[signs == sign] - rho / 2, centres[signs == sign] + rho / 2
        island = (-rho / 2, rho / 2)
        traces.append(_rectangles(starts, ends, island, f"island of {label}", island_colour))
    # The boundary is at x₂ = 0 between islands. It passes below a +1 island and above a −1 island.
    boundary_x2 = np.append(np.column_stack([np.zeros(count), -2 * rho * signs]), 0)
    boundary_x1 = np.linspace(left, right, len(boundary_x2))
    sign_labels = ["<b>+</b>" if sign > 0 else "<b>−</b>" for sign in signs]
    traces += [
        style.line(boundary_x1, boundary_x2, "boundary", style.GREY, width=2, **style.NO_HOVER),
        style.text(centres, 2.2 * rho * signs, sign_labels, textfont={"size": style.FONT_SIZE + 3}),
    ]
    title = "One member" if count == P.islands else f"One member: {count} of {P.islands:,} islands"
    return style.fixed_margin_figure(
        traces,
        _map_axis("x₁", left, right),
        _map_axis("x₂", -half_width, half_width, scaleanchor="x"),
        title=title,
        margins=style.Margins(left=62, right=30, bottom=28),
        legend_rows=2,
        meta={"spots": []},  # With a meta, `compare` treats a figure as a picture, not as curves.
    )


def _rectangles(
    left: ArrayLike, right: ArrayLike, x2_range: tuple[float, float], name: str, colour: str
) -> Trace:
    """Filled rectangles from each ``left`` to its ``right``, all over the same range of x₂."""
    count = np.size(left)
    bottom, top = x2_range
    x = np.column_stack([left, right, right, left, left, np.full(count, np.nan)]).ravel()
    y = np.tile([bottom, bottom, top, top, bottom, np.nan], count)
    filled = {"fill": "toself", "fillcolor": colour, **style.NO_HOVER}
    return style.line(x, y, name, colour, width=1, **filled)


def _map_axis(name: str, low: float, high: float, **more: Any) -> style.Axis:
    """An axis with its ends as ticks, to enough digits to tell them apart, and its name between."""
    digits = 2 + max(0, int(-np.log10(high - low)))
    first, last = (f"{round(end, digits):g}".replace("-", "−") for end in (low, high))
    return style.axis(
        "",
        range=[low, high],
        tickvals=[low, (low + high) / 2, high],
        ticktext=[first, f"<b>{name}</b>", last],
        **style.FRAMED_AXIS,
        **more,
    )


def floor_curves(table: pd.DataFrame, n: int | None = None) -> Figure:
    """Draw the floor against n, under the risks of the histogram and the window rule.

    Parameters
    ----------
    table : averages over all signs, from `core.slalom_risks`. Each row may be of another family.
    n : a sample size to mark.
    """
    sizes = table["n"].to_numpy()
    histogram_colour, window_colour = map(style.method_colour, ("histogram", "window"))
    traces = [
        style.line(sizes, table["floor"], "floor (derived here)", style.ALERT, width=5),
        style.line(sizes, table["histogram"], "histogram", histogram_colour),
        style.line(sizes, table["window"], "window over one island", window_colour, dash="dot"),
    ]
    x_axis = style.log_axis("n, each with its hardest family", sizes)
    if "dtick" in x_axis:
        x_axis |= {"dtick": 2, "tick0": 0}
    return style.fixed_margin_figure(
        traces,
        x_axis,
        style.log_axis("expected excess risk", table[["floor", "histogram", "window"]]),
        title="Averaged over all signs",
        annotations=[] if n is None else [style.vertical_line(n, f"n = {n:,.0f}", log=True)],
    )
