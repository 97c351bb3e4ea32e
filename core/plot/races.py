"""A race's learning curves and slopes."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..studies import race_summary
from ..theory import symbols
from . import style
from ._entrants import looks
from .style import Figure

_WIDEST = 1.25
"""An interval from two repeats can reach farther from its slope. It then runs off the chart."""


def race(rows: pd.DataFrame, *, largest_n: int | None = None) -> Figure:
    """Each method's mean excess risk against n, in a band of one standard error.

    ``rows`` are those of `core.race`, all or some, or their `core.race_means`. A mean that is 0, or
    too small to measure, leaves a gap in its curve. The axis reaches ``largest_n``, if given, so
    that it stands still while rows arrive.
    """
    means = race_summary.race_means(rows)
    shown = means["excess_risk"].where(means["resolved"] & (means["excess_risk"] > 0))
    floor = shown.min() / 2
    bands, curves = [], []
    for key, look in looks(rows).items():
        own = means[means["method"] == key]
        seen = own[shown[own.index].notna()]
        low = seen["low"].clip(lower=floor)
        bands.append(style.band(seen["n"], low, seen["high"], "", look.colour))
        more: dict[str, Any] = {
            "mode": "lines+markers",
            "marker": {"symbol": look.symbol, "size": 9},
            "hovertemplate": "n = %{x:,}: %{y:.3~g}",
        }
        curves.append(style.line(own["n"], shown[own.index], look.name, look.colour, **more))
    reach = means.loc[shown.notna(), ["low", "high"]].clip(lower=floor)
    return style.figure(
        [*bands, *curves],
        style.log_axis(symbols.N, [*means["n"], largest_n or np.nan]),
        style.log_axis("mean excess risk ± 1 s.e.", reach),
        title="Measured learning curves",
    )


def race_slopes(rows: pd.DataFrame, guarantees: Mapping[str, float] | None = None) -> Figure:
    """Each method's slope with its 95% interval, from the ``rows`` of `core.race` or their means.

    ``guarantees`` maps methods to rate exponents, which are marked beside their slopes.
    """
    slopes = race_summary.race_slopes(rows)
    found = {row.method: row for row in slopes.itertuples()}
    traces = [style.marks([np.nan], [np.nan], "slope, 95% interval", style.GREY, size=11)]
    names, promised = [], {}
    for place, (key, look) in enumerate(looks(rows).items()):
        row = found.get(key)
        reach = "no slope to show" if row is None else f"n = {row.n_min:,} to {row.n_max:,}"
        names.append(style.row_name(f"<b>{look.name}</b>, {reach}", place, style.FONT_SIZE - 1))
        if row is not None:
            hover = f"{row.slope:.2f} ({row.low:.2f} to {row.high:.2f})<extra></extra>"
            traces += [
                style.line([row.low, row.high], [place] * 2, "", look.colour, hovertemplate=hover),
                style.marks(
                    [row.slope], [place], "", look.colour, look.symbol, hovertemplate=hover
                ),
            ]
        if guarantees and pd.notna(guarantees.get(key)):
            promised[place] = guarantees[key]
    if promised:
        hover = "guarantee %{x:.3f}<extra></extra>"
        ticks = list(promised.values()), list(promised), "guarantee, where it applies"
        traces.append(style.marks(*ticks, style.ALERT, "line-ns-open", 11, hovertemplate=hover))
    low = min([0.0, *slopes["low"].clip(lower=slopes["slope"] - _WIDEST)])
    high = max([1.0, *promised.values(), *slopes["high"].clip(upper=slopes["slope"] + _WIDEST)])
    x = style.axis("slope, higher is faster", range=[low - 0.05, high + 0.05])
    y = {"visible": False, "range": [max(len(names), 3) - 0.6, -0.75]}
    return style.figure(traces, x, y, names, title="How fast each risk falls")
