"""A race's learning curves and slopes."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from .. import _checks
from .._columns import check_columns, check_distinct
from .._errors import InputError
from ..rules.methods import RULES
from ..studies import race_summary, rule_curves
from ..studies.named_distributions import NAME, has_names
from ..studies.study import Study
from ..theory import symbols
from . import style
from .method_styles import method_styles
from .style import Figure
from .tables import rows_of

_MAX_HALF_WIDTH = 1.25
"""The axis reaches at most this far from a slope. An interval from two repeats can run off it."""

_ROUNDING = 5e-4
"""A given exponent may exceed a proved one by this much, as 0.667 does 2/3."""


def race(rows: Study | pd.DataFrame, *, largest_n: int | None = None) -> Figure:
    """Draw each method's mean excess risk against n, in a band of one standard error.

    A mean that is 0, or too small to measure, leaves a gap in its curve.

    Parameters
    ----------
    rows : the rows of `core.race`, all or some, or their `core.race_means`. The study itself is
        run first. With several named distributions, a method has a curve for each.
    largest_n : how far the axis reaches at least, so that it does not move while rows arrive.
    """
    rows = _named_after_distributions(rows_of(rows))
    means = race_summary.race_means(rows)
    risks = means["excess_risk"].where(means["resolved"] & (means["excess_risk"] > 0))
    bottom = risks.min() / 2  # A band can reach down to 0, which a logarithmic axis does not.
    bands, curves = [], []
    for key, method in method_styles(rows).items():
        own = means[means["method"] == key]
        drawn = own[risks[own.index].notna()]
        low = drawn["low"].clip(lower=bottom)
        band = style.band(drawn["n"], low, drawn["high"], "", method.colour)
        bands.append(style.tabulated(band, f"{method.name}, ± 1 s.e.", clipped_at=bottom))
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
    rows: Study | pd.DataFrame, guarantees: pd.DataFrame | Mapping[str, float] | None = None
) -> Figure:
    """Draw each method's slope with its 95% interval.

    Parameters
    ----------
    rows : the result of `core.race_slopes`, or anything that `race` draws. With the latter, a
        method that has no slope yet is listed too.
    guarantees : the table of `core.guarantees`, or a dict of exponents by method. A rate is marked
        beside its method's slope only if it applies. The rows record what is proved for the
        distribution that was raced, and a larger exponent is left out, from a dict too.
    """
    rows = rows_of(rows)
    if _has_several_names(rows):
        raise InputError("rows has several distributions. Draw them with plot.measured_slopes.")
    if isinstance(rows, pd.DataFrame) and "slope" in rows:
        check_columns("rows", rows, ["method", "slope", "low", "high", "n_min", "n_max"])
        check_distinct("rows", rows, ["method"], "Draw each race by itself.")
        slopes = rows
    else:
        slopes = rule_curves.measured_slopes(rows)
    exponents = _given_exponents(rows, guarantees)
    unproved = _unproved(rows, exponents)
    slope_of = {row.method: row for row in slopes.itertuples()}
    traces = [style.legend_marker("slope, 95% interval", style.GREY, size=11)]
    labels = []
    guarantee_at: dict[int, float] = {}
    for y, (key, method) in enumerate(method_styles(rows).items()):
        row = slope_of.get(key)
        sizes = "no slope to show" if row is None else f"n = {row.n_min:,} to {row.n_max:,}"
        label = f"<b>{method.name}</b>, {sizes}"
        if key in unproved:
            label += "; the given rate does not apply"
        labels.append(style.row_label(label, y, font_size=style.FONT_SIZE - 1))
        if row is not None:
            tooltip = f"{row.slope:.2f} ({row.low:.2f} to {row.high:.2f})<extra></extra>"
            interval = style.line([row.low, row.high], [y, y], "", method.colour)
            estimate = style.markers([row.slope], [y], "", method.colour, symbol=method.symbol)
            traces += [
                style.tabulated(trace | {"hovertemplate": tooltip}, name)
                for trace, name in ((interval, "end of the 95% interval"), (estimate, "slope"))
            ]
        if key in exponents and key not in unproved:
            guarantee_at[y] = exponents[key]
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


def _has_several_names(rows: pd.DataFrame) -> bool:
    return has_names(rows) and rows[NAME].nunique(dropna=False) > 1


def _named_after_distributions(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows, with each pair of a method and a named distribution as a method of its own."""
    if not _has_several_names(rows):
        return rows
    check_columns("rows", rows, ["method"])
    suffix = ", " + rows[NAME].map(str)
    return rows.assign(
        method=rows["method"] + suffix, name=rows.get("name", rows["method"]) + suffix
    )


def _given_exponents(rows: pd.DataFrame, guarantees: Any) -> dict[str, float]:
    """Each method's exponent in a dict, or that of its rate in a table if it applies."""
    if guarantees is None or rows.empty:
        return {}
    methods = rows.drop_duplicates("method").set_index("method")
    if isinstance(guarantees, pd.DataFrame):
        check_columns("guarantees", guarantees, ["key", "exponent", "applies"])
        check_distinct("guarantees", guarantees, ["key"], "Give the table of one distribution.")
        applying = guarantees[guarantees["applies"]].set_index("key")["exponent"]
        # Rows that were made by hand do not name their rates, and go by the built-in keys.
        built_in = pd.Series({key: rule.guarantee for key, rule in RULES.items()})
        guarantees = methods.get("rate", built_in).map(applying.to_dict())
    elif not isinstance(guarantees, Mapping | pd.Series):
        raise InputError(
            "guarantees must be the table of core.guarantees, or a dict of exponents by method; "
            f"got {type(guarantees).__name__}."
        )
    return {
        key: _checks.number(f"The guarantee of {key!r}", guarantees[key])
        for key in methods.index
        if pd.notna(guarantees.get(key))
    }


def _unproved(rows: pd.DataFrame, exponents: dict[str, float]) -> set[str]:
    """The methods whose exponent exceeds all that is proved for them on the rows' distribution."""
    if "best_guarantee" not in rows:
        return set()
    proved = rows.groupby("method")["best_guarantee"].first()
    return {key for key, exponent in exponents.items() if exponent > proved[key] + _ROUNDING}
