"""The decision regions of several methods, as small maps in one figure."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from contourpy import contour_generator

from .. import _checks
from .._arrays import Floats, Ints
from .._columns import check_columns
from ..distributions import support
from ..distributions.base import Distribution, check_distribution
from ..distributions.planar import PlanarDistribution
from ..studies.study import Study
from . import maps, style, svg
from .method_styles import method_styles
from .style import Figure, Trace
from .tables import rows_of

_TITLE = "Each rule, with its excess risk"
_MAX_POINTS = 500
_CONTOUR_POINTS_PER_AXIS = 121

# Shares of the figure's size: around each panel, and for a panel's title.
_PANEL_PADDING = 0.015
_PANEL_TITLE_HEIGHT = 0.14


@dataclass(frozen=True, eq=False, kw_only=True)
class _Panel:
    """One small map, with a title of two lines."""

    title: str
    frame_colour: str
    image: svg.LayoutImage
    legend: list[Trace]


def decision_regions(
    P: Distribution,
    rows: Study | pd.DataFrame,
    sample: tuple[Floats, Ints] | None = None,
    *,
    slots: int = 1,
) -> Figure:
    """Draw a small map of each method's predictions, titled with its excess risk.

    Parameters
    ----------
    P : the distribution, whose true boundary is drawn on each map.
    rows : the rows of `core.decision_regions`. The study itself is run first.
    sample : (X, y), which gets the first map.
    slots : the least number of maps to leave space for, so that none moves while rows arrive.
    """
    check_distribution(P)
    rows = rows_of(rows)
    check_columns("rows", rows, ["method", "excess_risk", "std_error", "labels"])
    half_width = support.reach(P)
    extent = svg.Rectangle(left=-half_width, right=half_width, bottom=-half_width, top=half_width)
    panels = [] if sample is None else [_sample_panel(*sample, extent)]
    methods = method_styles(rows)
    predictions = {}
    for row in rows.itertuples():
        method = methods[row.method]
        panel = _Panel(
            title=f"<b>{method.name}</b><br>{_format_risk(row.excess_risk, row.std_error)}",
            frame_colour=method.colour,
            image=_prediction_image(row.labels, extent),
            legend=[maps.PREDICTS_POSITIVE.legend_entry(), maps.PREDICTS_NEGATIVE.legend_entry()],
        )
        panels.append(panel)
        predictions[f"{method.name} says +1"] = row.labels > 0
    if not panels:
        return style.empty_figure("Not fitted yet", title=_TITLE)
    if isinstance(P, PlanarDistribution):
        boundary = maps.boundary(P)
    else:
        boundary = _boundary_on_slice(P, half_width)
    slots = max(_checks.integer("slots", slots, low=1), len(panels))
    meta = maps.readings(predictions, half_width=half_width) if predictions else {}
    return _panel_grid(panels, slots, boundary, half_width, meta)


def _format_risk(value: float, std_error: float) -> str:
    """An exact risk to three digits, or an estimate to the first digit of its standard error."""
    if not (value or std_error):
        return "0"
    power = math.floor(math.log10(max(value, std_error)))
    unit = 10.0**power if power < -4 else 1
    text = f"{value / unit:.3g}"
    if std_error:
        decimals = max(-math.floor(math.log10(std_error / unit)), 0)
        text = f"{value / unit:.{decimals}f} ± {std_error / unit:.{decimals}f}"
    if unit == 1:
        return text
    mantissa = f"({text})" if std_error else text
    return f"{mantissa}×10<sup>−{-power}</sup>"


def _sample_panel(X: Floats, y: Ints, extent: svg.Rectangle) -> _Panel:
    scaled, labels = X[:_MAX_POINTS, :2] / extent.right, y[:_MAX_POINTS]
    inside = (np.abs(scaled) <= 1).all(axis=1)
    points = svg.points(scaled[inside], labels[inside], scale=1.6)
    some_of = f"{inside.sum()} of its " if inside.sum() < len(y) else ""
    return _Panel(
        title=f"<b>The sample</b><br>{some_of}{len(y):,} points",
        frame_colour=style.GREY,
        image=svg.layer([svg.background(svg.Fill("", style.WHITE)), points], extent),
        legend=maps.sample_legend(),
    )


def _prediction_image(labels: Ints, extent: svg.Rectangle) -> svg.LayoutImage:
    """The image of a square array of predictions ±1, indexed [x₁, x₂]."""
    edges = np.linspace(-1, 1, len(labels) + 1)
    negative = svg.cells(labels < 0, edges, maps.PREDICTS_NEGATIVE)
    return svg.layer([svg.background(maps.PREDICTS_POSITIVE), negative], extent)


def _boundary_on_slice(P: Distribution, half_width: float) -> list[Trace]:
    """The contour η = ½ where the other coordinates are 0, for a P that gives no outline."""
    nodes = np.linspace(-half_width, half_width, _CONTOUR_POINTS_PER_AXIS)
    eta = P.eta(support.slice_points(nodes, P.d)).reshape(len(nodes), len(nodes))
    contours = contour_generator(nodes, nodes, eta.T, line_type="ChunkCombinedNan")
    line: Any = contours.lines(0.5)[0][0]
    return [] if line is None else maps.dark_line(line[:, 0], line[:, 1], "boundary")


def _panel_grid(
    panels: list[_Panel], slots: int, boundary: list[Trace], half_width: float, meta: dict[str, Any]
) -> Figure:
    """The panels in a nearly square grid with ``slots`` places, each under the boundary."""
    # Five or six maps stay in two columns, since the titles of three would overlap on a phone.
    columns = min(slots, max(2, round(math.sqrt(slots))))
    rows = math.ceil(slots / columns)
    title_height = min(_PANEL_TITLE_HEIGHT, 0.4 / rows)
    legend = {entry["name"]: entry for panel in panels for entry in panel.legend}
    traces = list(legend.values())
    titles, images, axes = [], [], {}
    for index, panel in enumerate(panels):
        row, column = divmod(index, columns)
        suffix = str(index + 1) if index else ""  # Plotly's axes are called x, x2, x3 and so on.
        x, y = f"x{suffix}", f"y{suffix}"
        frame = style.FRAMED_AXIS | {
            "range": [-half_width, half_width],
            "showticklabels": False,
            "zeroline": False,
            "linewidth": 3,
            "linecolor": panel.frame_colour,
        }
        x_domain = [column / columns + _PANEL_PADDING, (column + 1) / columns - _PANEL_PADDING]
        y_domain = [1 - (row + 1) / rows + _PANEL_PADDING, 1 - row / rows - title_height]
        axes[f"xaxis{suffix}"] = frame | {"domain": x_domain, "anchor": y}
        axes[f"yaxis{suffix}"] = frame | {"domain": y_domain, "anchor": x, "scaleanchor": x}
        titles.append(_panel_title(panel.title, x, y))
        images.append(panel.image | {"xref": x, "yref": y})
        in_legend_once = {"showlegend": False} if index else {}
        traces += [trace | {"xaxis": x, "yaxis": y} | in_legend_once for trace in boundary]
    margin = {"l": 2, "r": 2, "b": 34}
    return style.figure(
        traces,
        {},
        {},
        title=_TITLE,
        annotations=titles,
        images=images,
        margin=margin,
        meta=meta,
        **axes,
    )


def _panel_title(text: str, x_axis: str, y_axis: str) -> style.Annotation:
    return {
        "text": text, "font": {"size": style.FONT_SIZE - 1}, "showarrow": False,
        "xref": f"{x_axis} domain", "x": 0.5,
        "yref": f"{y_axis} domain", "y": 1, "yanchor": "bottom",
    }  # fmt: skip
