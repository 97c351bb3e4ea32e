"""Learning curves: excess risk against n, and its slope."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._arrays import Floats
from ..rules.methods import RULES
from ..studies.learning_curve import local_slopes
from ..theory import symbols
from . import style
from .method_styles import method_styles
from .style import Annotation, Figure, Trace
from .tables import numeric_columns, single_curve

Tables: TypeAlias = pd.DataFrame | Mapping[str, pd.DataFrame]

_PARAMETER_OF_RULE = {
    key: record.exact_curve.parameter
    for key, record in RULES.items()
    if record.exact_curve and record.exact_curve.parameter
}
_RULE_OF_PARAMETER = {
    parameter: next(key for key in _PARAMETER_OF_RULE if _PARAMETER_OF_RULE[key] == parameter)
    for parameter in _PARAMETER_OF_RULE.values()
}
"""A table that is not named after its rule belongs to the first one with its tuning column."""

_SYMBOLS = ("circle", "square-open", "x-thin", "diamond", "triangle-up", "star")
_COLOURS = (style.TEAL, style.GOLD, style.PINK, style.VIOLET, style.GREEN, style.GREY)
_DASHES = ("dash", "dot", "dashdot")

_REFERENCE_RATES = {0.5: "n<sup>−1/2</sup>", 1.0: "1/n"}
_REFERENCE_OFFSET = 3
"""Reference lines start at this multiple of the largest risk, clear of a curve with their slope."""

_STANDARD_ERRORS = 2
_BAND_OPACITY = 0.3
_BAND_DEPTH = 10
"""A band's lower edge may be 0, so the axis makes room for it only this factor below its curve."""

_BAND_LEGEND = {
    "x": 0, "xanchor": "left", "y": 0, "yanchor": "bottom", "font": {"size": style.FONT_SIZE - 1},
    "itemclick": False, "itemdoubleclick": False, "traceorder": "normal",
    "bgcolor": "rgba(0,0,0,0)",
}  # fmt: skip
"""The bands have a legend of their own, in the corner that falling curves leave free."""

_SAMPLES_BAND = "90% of samples"
_ERRORS_BAND = f"± {_STANDARD_ERRORS} std. errors"


@dataclass(frozen=True, eq=False, kw_only=True)
class _Curve:
    """One curve's rows, and how it is drawn. A colour or symbol of "" is still to be chosen."""

    name: str
    rows: pd.DataFrame
    colour: str
    symbol: str = ""

    def trace(self, x: ArrayLike, y: ArrayLike) -> Trace:
        x = np.asarray(x, float)
        return style.markers(
            x, y, self.name, self.colour, symbol=self.symbol, size=8, mode="lines+markers"
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class _Band:
    """An area about a curve: of its samples' quantiles, or else of its mean's standard errors."""

    n: Floats
    risk: Floats
    low: Floats
    high: Floats
    curve_name: str
    colour: str
    is_of_samples: bool

    def extent(self) -> Floats:
        """The values that the axis should span."""
        return np.append(self.low[self.low > self.risk / _BAND_DEPTH], self.high)

    def trace(self, bottom: float) -> Trace:
        low, high = np.maximum([self.low, self.high], bottom)
        if self.is_of_samples:
            name, band = _SAMPLES_BAND, style.hatched_band(self.n, low, high, "", self.colour)
        else:
            name = _ERRORS_BAND
            band = style.band(self.n, low, high, "", self.colour, opacity=_BAND_OPACITY)
        return style.tabulated(band, f"{self.curve_name}, {name}", clipped_at=bottom)


def curve(table: Tables, *, guides: bool = True, title: str = "Mean excess risk") -> Figure:
    """Draw excess risk against n, on logarithmic axes.

    A curve stops where its risk is NaN or 0, and a label there says which. A column std_error adds
    a plain band of two standard errors, which says how well the mean is known. The columns risk_q05
    and risk_q95 add a hatched band, which holds the risks of 90% of samples.

    Parameters
    ----------
    table : any table with the columns n and excess_risk, such as that of
        `core.exact_learning_curve`; or a dict from names to such tables. A table with a method
        column, such as that of `core.race_means`, gives a curve for each method.
    guides : whether to draw faint reference lines that fall like n^(−1/2) and 1/n.
    title : the chart's title.

    Examples
    --------
    >>> import core
    >>> table = core.exact_learning_curve(core.MarginDistribution(), [10, 100], s=0.5)
    >>> core.plot.curve(table).data[-1].name
    'histogram'
    """
    traces, labels = [], []
    curves = _curves(table)
    for one in curves:
        sizes, risk = one.rows["n"], one.rows["excess_risk"].to_numpy(float)
        traces.append(one.trace(sizes, np.where(risk > 0, risk, np.nan)) | _tooltip(one.rows))
        drawn = np.flatnonzero(risk > 0)
        if len(drawn) and drawn[-1] + 1 < len(risk):
            last = drawn[-1]
            reason = "then ≈ 0" if risk[last + 1] == 0 else "ends"
            labels.append(point_label(sizes.iloc[last], risk[last], reason))
    n = np.concatenate([trace["x"] for trace in traces])
    risks = np.concatenate([trace["y"] for trace in traces])
    if guides and np.isfinite(risks).any() and n.max() > n.min():
        top = _REFERENCE_OFFSET * np.nanmax(risks)
        lines, line_labels = _reference_lines(n.min(), n.max(), top, np.nanmin(risks))
        traces = lines + traces
        labels += line_labels
        risks = np.append(risks, top)
    bands = [band for one in curves for band in _bands(one)]
    y_axis = style.log_axis("true excess risk", np.hstack([risks, *map(_Band.extent, bands)]))
    areas = [band.trace(bottom=10 ** y_axis["range"][0]) for band in bands]
    return style.fixed_margin_figure(
        [*areas, *traces, *_band_legend(bands)],
        style.log_axis(symbols.N, n),
        y_axis,
        title=title,
        annotations=labels,
        legend2=_BAND_LEGEND,
    )


def curve_slopes(
    table: Tables,
    levels: Mapping[str, float | None] | None = None,
    *,
    named: bool = True,
    title: str = "How fast it falls",
) -> Figure:
    """Draw the slope of each curve between neighbouring n, at their geometric mean.

    Parameters
    ----------
    table : as for `curve`.
    levels : slopes to draw across the chart, such as guarantees, by name. A name that starts with
        "histogram" or "plug-in" takes that method's colour. None draws no line, but uses up a dash
        pattern, so that the other lines keep theirs.
    named : whether the legend names the curves, which it need not do beside `curve`.
    title : the chart's title.
    """
    traces, all_sizes = [], []
    for one in _curves(table):
        sizes = one.rows["n"].to_numpy(float)
        all_sizes.append(sizes)
        midpoints = np.sqrt(sizes[1:] * sizes[:-1])
        traces.append(one.trace(midpoints, local_slopes(one.rows)) | {"showlegend": named})
    n = np.concatenate(all_sizes)
    for index, (name, level) in enumerate((levels or {}).items()):
        if level is None:
            continue
        colour = style.method_colour(name.partition(" ")[0].replace("-", "_"))
        dash = _DASHES[index % len(_DASHES)]
        ends = [n.min(), n.max()]
        traces.append(
            style.line(ends, [level, level], style.escape(name), colour, dash=dash, width=2)
        )
    slopes = np.concatenate([trace["y"] for trace in traces])
    y_range = [np.nanmin([0, *slopes]) - 0.02, 1.05 * np.nanmax([1, *slopes])]
    return style.fixed_margin_figure(
        traces,
        style.log_axis(symbols.N, n),
        style.axis("slope, higher is faster", range=y_range),
        title=title,
        margins=style.Margins(left=62),
    )


def point_label(x: float, y: float, text: str, *, upper_right: bool = True) -> Annotation:
    """Text to the upper right of a point on log-log axes, or else to its lower left."""
    return {
        "x": math.log10(x),
        "xanchor": "left" if upper_right else "right",
        "xshift": 3 if upper_right else -3,
        "y": math.log10(y),
        "yanchor": "bottom" if upper_right else "top",
        "text": text,
        "showarrow": False,
        "font": {"size": style.FONT_SIZE},
    }


def _bands(one: _Curve) -> list[_Band]:
    """The bands that a curve's columns give, over the rows that are drawn."""
    rows = one.rows[one.rows["excess_risk"] > 0]
    n, risk = rows["n"].to_numpy(float), rows["excess_risk"].to_numpy(float)
    band = partial(_Band, n=n, risk=risk, curve_name=one.name, colour=one.colour)
    bands = []
    if len(rows) and {"risk_q05", "risk_q95"} <= set(rows.columns):
        low, high = numeric_columns(rows, "risk_q05", "risk_q95")
        bands.append(band(low=low, high=high, is_of_samples=True))
    if len(rows) and "std_error" in rows:
        margin = _STANDARD_ERRORS * np.nan_to_num(rows["std_error"].to_numpy(float))
        bands.append(band(low=risk - margin, high=risk + margin, is_of_samples=False))
    return bands


def _band_legend(bands: list[_Band]) -> list[Trace]:
    """An entry for each kind of band that is drawn."""
    entries = []
    if of_samples := next((band for band in bands if band.is_of_samples), None):
        transparent = style.translucent(style.GREY, opacity=0)
        entries.append(
            style.legend_fill(_SAMPLES_BAND, transparent, hatch="|", hatch_colour=of_samples.colour)
        )
    if not all(band.is_of_samples for band in bands):
        plain = style.translucent(style.GREY, opacity=_BAND_OPACITY)
        entries.append(style.legend_fill(_ERRORS_BAND, plain))
    return [entry | {"legend": "legend2"} for entry in entries]


def _curves(table: Tables) -> list[_Curve]:
    """All the curves, sorted by n. They keep their methods' colours only if those all differ."""
    tables = dict(table) if isinstance(table, Mapping) and table else {"": table}
    curves = [one for name, rows in tables.items() for one in _curves_of_table(name, rows)]
    colours = {one.colour for one in curves}
    keep_colours = "" not in colours and len(colours) == len(curves)
    return [
        replace(
            one,
            rows=single_curve(one.rows, "n").sort_values("n"),
            colour=one.colour if keep_colours else _COLOURS[index % len(_COLOURS)],
            symbol=one.symbol if keep_colours and one.symbol else _SYMBOLS[index % len(_SYMBOLS)],
        )
        for index, one in enumerate(curves)
    ]


def _curves_of_table(name: str, table: pd.DataFrame) -> list[_Curve]:
    """A curve for each method of the table, or one curve if it has no column ``method``."""
    numeric_columns(table, "n", "excess_risk")
    if "resolved" in table:
        table = table.assign(excess_risk=table["excess_risk"].where(table["resolved"]))
    name = style.escape(name)
    if methods := method_styles(table):
        return [
            _Curve(
                name=": ".join(filter(None, [name, method.name])),
                rows=table[table["method"] == key],
                colour=method.colour,
                symbol=method.symbol,
            )
            for key, method in methods.items()
        ]
    rule = (
        name.lower() if name.lower() in RULES else _RULE_OF_PARAMETER.get(_tuning_column(table), "")
    )
    colour = style.method_colour(rule) if rule else ""
    return [_Curve(name=name or rule or "excess risk", rows=table, colour=colour)]


def _tuning_column(table: pd.DataFrame) -> str:
    """The column that holds the rule's tuning parameter, or "" if there is none."""
    return next((column for column in _RULE_OF_PARAMETER if column in table), "")


def _tooltip(rows: pd.DataFrame) -> Trace:
    template = "n = %{x:,}<br>excess risk %{y:.3~g}"
    if parameter := _tuning_column(rows):
        template += f"<br>{parameter} = %{{customdata:,.4~r}}"
        return {"customdata": rows[parameter].to_numpy(float), "hovertemplate": template}
    return {"hovertemplate": template}


def _reference_lines(
    first_n: float, last_n: float, top: float, bottom: float
) -> tuple[list[Trace], list[Annotation]]:
    """Power laws from (first_n, top) until they reach last_n or bottom, and their labels."""
    lines, labels = [], []
    for exponent, name in _REFERENCE_RATES.items():
        end = min(last_n, first_n * (top / bottom) ** (1 / exponent))
        heights = [top, top * (end / first_n) ** -exponent]
        line = style.line([first_n, end], heights, "", style.GREY, dash="dot", width=1.5)
        lines.append(line | style.NO_HOVER)
        x = first_n * (end / first_n) ** 0.8  # Four fifths of the way along the line.
        y = top * (x / first_n) ** -exponent
        labels.append(point_label(x, y, name, upper_right=exponent < 1))
    return lines, labels
