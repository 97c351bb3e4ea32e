"""Measured slopes and their guarantees, against the parameter in which distributions differ."""

from typing import Any

import numpy as np
import pandas as pd

from .. import _checks
from .._columns import check_columns, check_distinct
from .._errors import InputError
from ..studies import rule_curves
from ..studies.named_distributions import NAME
from ..studies.study import Study
from ..theory import symbols
from . import style
from .method_styles import MethodStyle, method_styles
from .style import Figure, Trace
from .tables import rows_of

_AXIS_TITLES = {"alpha": symbols.ALPHA, "gamma": symbols.GAMMA, "d": symbols.D}

_CATEGORY_WIDTH = 0.6
"""The methods stand side by side on this share of the distance between two named categories."""

_GUARANTEE_MARK = "line-ew-open"


def measured_slopes(
    rows: Study | pd.DataFrame, against: str | None = None, *, title: str | None = None
) -> Figure:
    """Draw each method's slope, with its 95% interval and its guarantee, across distributions.

    A guarantee is marked only where it applies. A slope that is fitted on only a part of the range
    of n, since its curve ends early, has an open marker.

    Parameters
    ----------
    rows : the result of `core.measured_slopes`, or the rows of a `core.learning_curves` or a
        `core.race` over a dict of distributions. The study itself is run first.
    against : the column for the horizontal axis. By default it is the one number in which the
        distributions differ, such as γ, and otherwise their names. Texts are drawn as categories.
    title : the chart's title. By default it gives the range of n, and "" leaves it out.

    Examples
    --------
    >>> import core
    >>> family = {gamma: core.MarginDistribution(gamma=gamma) for gamma in (1, 2)}
    >>> figure = measured_slopes(core.learning_curves(family, [100, 1000], ["histogram"]))
    >>> figure.layout.xaxis.title.text
    'γ, how far noise lingers'
    """
    rows = rows_of(rows)
    is_summary = isinstance(rows, pd.DataFrame) and "slope" in rows
    slopes = rows if is_summary else rule_curves.measured_slopes(rows)
    check_columns("rows", slopes, ["method", "slope", "low", "high", "n_min", "n_max"])
    if slopes.empty:
        return style.empty_figure("No curve has a risk above 0 at two sizes.")
    slopes = slopes.reset_index(drop=True)
    column, axis_title = _horizontal_axis(slopes, against)
    check_distinct("rows", slopes, ["method", column], "Draw against a column that differs.")
    is_numeric = pd.api.types.is_numeric_dtype(slopes[column])
    x_axis = style.axis(axis_title)
    if is_numeric:
        slopes = slopes.assign(x=slopes[column].astype(float))
    else:
        positions, names = pd.factorize(slopes[column], use_na_sentinel=False)
        ranks, keys = pd.factorize(slopes["method"])
        offsets = _CATEGORY_WIDTH * ((ranks + 0.5) / len(keys) - 0.5)
        slopes = slopes.assign(x=positions + offsets)
        x_axis |= {
            "tickvals": list(range(len(names))),
            "ticktext": [style.escape(style.shorten(name)) for name in names],
            "range": [-0.5, len(names) - 0.5],
            "showgrid": False,
        }
    first_n, last_n = slopes["n_min"].min(), slopes["n_max"].max()
    slopes = slopes.assign(
        is_partial=(slopes["n_min"] > first_n) | (slopes["n_max"] < last_n),
        guarantee=slopes.get("guarantee", np.nan),
    )
    traces = []
    for key, method in method_styles(slopes).items():
        own = slopes[slopes["method"] == key].set_index("x")
        # A distribution on which the method has no slope leaves a gap in its lines.
        own = own.reindex(np.unique(slopes["x"])) if is_numeric else own
        traces += _method_traces(own, method, joined=is_numeric)
    if title is None:
        title = f"Slopes from n = {_range_text(first_n, last_n)}"
    has_intervals = (slopes["high"] > slopes["low"]).any()
    y_title = "slope, with 95% interval" if has_intervals else "slope"
    return style.figure(
        [*traces, *_legend_keys(slopes, joined=is_numeric)],
        x_axis,
        style.axis(y_title),
        title=title,
    )


def _horizontal_axis(slopes: pd.DataFrame, against: str | None) -> tuple[str, str]:
    """The column to draw against, and the title of its axis."""
    parameters = slopes["parameter"].unique().tolist() if "parameter" in slopes else []
    parameter = parameters[0] if len(parameters) == 1 and pd.notna(parameters[0]) else None
    if against is None and NAME not in slopes:
        raise InputError(
            "rows is of one distribution with no name. Give the study a dict of distributions, "
            "or draw these slopes with plot.race_slopes."
        )
    if parameter is not None and against in (None, parameter, "parameter_value"):
        return "parameter_value", _AXIS_TITLES.get(parameter, style.escape(parameter))
    if against in (None, NAME) and NAME in slopes:
        return NAME, "distribution"
    _checks.one_of("against", against, [*filter(None, [parameter]), *slopes])
    return str(against), _AXIS_TITLES.get(str(against), style.escape(against))


def _method_traces(own: pd.DataFrame, method: MethodStyle, joined: bool) -> list[Trace]:
    """One method's guarantees and slopes. ``own`` is indexed by the position on the axis."""
    traces = []
    if own["guarantee"].notna().any():
        tooltip = f"{method.name}: guarantee %{{y:.3f}}<extra></extra>"
        guarantees = _guarantee_trace(own.index, own["guarantee"], "", method.colour, joined)
        guarantees["hovertemplate"] = tooltip
        traces.append(style.tabulated(guarantees, f"{method.name}, guarantee"))
    bars = style.error_bars(own["high"] - own["slope"], method.colour)
    below = style.error_bars(own["slope"] - own["low"], method.colour)["array"]
    marks = np.where(own["is_partial"].eq(True), f"{method.symbol}-open", method.symbol)
    slopes = style.line(
        own.index,
        own["slope"],
        method.name,
        method.colour,
        width=2,
        mode="lines+markers" if joined else "markers",
        marker={"symbol": marks.tolist(), "size": 9, "color": method.colour},
        error_y=bars | {"arrayminus": below, "visible": bool(below.any())},
        customdata=own[["n_min", "n_max"]].to_numpy(),
        hovertemplate="%{y:.3f}, from n = %{customdata[0]:,} to %{customdata[1]:,}",
    )
    if marks[0] == method.symbol:
        return [*traces, slopes]
    # The legend would copy the first marker, which is open, so it gets an entry of its own.
    entry = style.legend_marker(method.name, method.colour, symbol=method.symbol)
    return [*traces, slopes | {"showlegend": False}, entry]


def _guarantee_trace(x: Any, y: Any, name: str, colour: str, joined: bool) -> Trace:
    """Short level marks, which show a guarantee also where its neighbours have none."""
    marks = style.markers(x, y, name, colour, symbol=_GUARANTEE_MARK, size=13)
    dotted = {"mode": "lines+markers", "line": {"color": colour, "width": 1.5, "dash": "dot"}}
    return marks | dotted if joined else marks


def _legend_keys(slopes: pd.DataFrame, joined: bool) -> list[Trace]:
    """Grey entries for the marks that are common to the methods, if any is drawn."""
    keys = []
    if slopes["guarantee"].notna().any():
        name = "guarantee, where it applies"
        keys.append(_guarantee_trace([np.nan], [np.nan], name, style.GREY, joined))
    if slopes["is_partial"].any():
        keys.append(style.legend_marker("shorter range of n", style.GREY, symbol="circle-open"))
    return keys


def _range_text(first_n: int, last_n: int) -> str:
    """Two sample sizes, as powers of ten if both are."""
    first, last = (round(np.log10(n)) for n in (first_n, last_n))
    if (first_n, last_n) == (10**first, 10**last):
        return f"10<sup>{first}</sup> to 10<sup>{last}</sup>"
    return f"{first_n:,} to {last_n:,}"
