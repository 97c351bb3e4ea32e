"""A race's learning curves and slopes."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from .._columns import check_columns, check_distinct
from ..studies import race_summary
from ..studies.study import Study
from ..theory import symbols
from . import style
from .method_styles import method_styles
from .style import Figure
from .tables import rows_of

_MAX_HALF_WIDTH = 1.25
"""The axis reaches at most this far from a slope. An interval from two repeats can run off it."""


def race(rows: Study | pd.DataFrame, *, largest_n: int | None = None) -> Figure:
    """Draw each method's mean excess risk against n, in a band of one standard error.

    A mean that is 0, or too small to measure, leaves a gap in its curve.

    Parameters
    ----------
    rows : the rows of `core.race`, all or some, or their `core.race_means`. The study itself is
        run first.
    largest_n : how far the axis reaches at least, so that it does not move while rows arrive.
    """
    rows = rows_of(rows)
    means = race_summary.race_means(rows)
    risks = means["excess_risk"].where(means["resolved"] & (means["excess_risk"] > 0))
    bottom = risks.min() / 2  # A band can reach down to 0, which a logarithmic axis does not.
    bands, curves = [], []
    for key, method in method_styles(rows).items():
        own = means[means["method"] == key]
        drawn = own[risks[own.index].notna()]
        low = drawn["low"].clip(lower=bottom)
        bands.append(style.band(drawn["n"], low, drawn["high"], "", method.colour))
        curves.append(
            style.line(
                own["n"],
                risks[own.index],
                method.name,
                method.colour,
                mode="lines+markers",
                marker={"symbol": method.symbol, "size": 9},
                hovertemplate="n = %{x:,}: %{y:.3~g}",
            )
        )
    band_ends = means.loc[risks.notna(), ["low", "high"]].clip(lower=bottom)
    return style.figure(
        [*bands, *curves],
        style.log_axis(symbols.N, [*means["n"], largest_n or np.nan]),
        style.log_axis("mean excess risk ± 1 s.e.", band_ends),
        title="Measured learning curves",
    )


def race_slopes(
    rows: Study | pd.DataFrame, guarantees: Mapping[str, float] | None = None
) -> Figure:
    """Draw each method's slope with its 95% interval.

    Parameters
    ----------
    rows : the result of `core.race_slopes`, or anything that `race` draws. With the latter, a
        method that has no slope yet is listed too.
    guarantees : rate exponents by method, which are marked beside the slopes.
    """
    rows = rows_of(rows)
    if isinstance(rows, pd.DataFrame) and "slope" in rows:
        check_columns("rows", rows, ["method", "slope", "low", "high", "n_min", "n_max"])
        check_distinct("rows", rows, ["method"], "Draw each race by itself.")
        slopes = rows
    else:
        slopes = race_summary.race_slopes(rows)
    slope_of = {row.method: row for row in slopes.itertuples()}
    traces = [style.legend_marker("slope, 95% interval", style.GREY, size=11)]
    labels = []
    guarantee_at: dict[int, float] = {}
    for y, (key, method) in enumerate(method_styles(rows).items()):
        row = slope_of.get(key)
        sizes = "no slope to show" if row is None else f"n = {row.n_min:,} to {row.n_max:,}"
        label = f"<b>{method.name}</b>, {sizes}"
        labels.append(style.row_label(label, y, font_size=style.FONT_SIZE - 1))
        if row is not None:
            tooltip = f"{row.slope:.2f} ({row.low:.2f} to {row.high:.2f})<extra></extra>"
            interval = style.line([row.low, row.high], [y, y], "", method.colour)
            estimate = style.markers([row.slope], [y], "", method.colour, symbol=method.symbol)
            traces += [trace | {"hovertemplate": tooltip} for trace in (interval, estimate)]
        if guarantees and pd.notna(guarantees.get(key)):
            guarantee_at[y] = guarantees[key]
    if guarantee_at:
        traces.append(
            style.markers(
                list(guarantee_at.values()),
                list(guarantee_at),
                "guarantee, where it applies",
                style.ALERT,
                symbol="line-ns-open",
                size=11,
                hovertemplate="guarantee %{x:.3f}<extra></extra>",
            )
        )
    lows = slopes["low"].clip(lower=slopes["slope"] - _MAX_HALF_WIDTH)
    highs = slopes["high"].clip(upper=slopes["slope"] + _MAX_HALF_WIDTH)
    left, right = min([0.0, *lows]), max([1.0, *guarantee_at.values(), *highs])
    return style.figure(
        traces,
        style.axis("slope, higher is faster", range=[left - 0.05, right + 0.05]),
        style.hidden_axis(start=max(len(labels), 3) - 0.6, end=-0.75),
        title="How fast each risk falls",
        annotations=labels,
    )
