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
from . import maps, style, vector
from ._entrants import looks
from .style import Figure, Trace

_MOST_POINTS = 500
_CONTOUR_SIZE = 121
_HEADING = "Each rule, with its excess risk"
_TITLE_SHARE = 0.14
"""The share of a figure's height that a panel's title takes."""


@dataclass(frozen=True, eq=False)
class _Panel:
    """A small map: its title of two lines, its frame's colour, its image and its legend entries."""

    title: str
    colour: str
    image: dict[str, Any]
    keys: list[Trace]


def decision_regions(
    P: Distribution,
    rows: pd.DataFrame,
    sample: tuple[Floats, Ints] | None = None,
    *,
    slots: int = 1,
) -> Figure:
    """A map for each of the ``rows`` of `core.decision_regions`, under P's true boundary.

    Each is titled with its method and its excess risk. A ``sample`` (X, y) gets the first map.
    The grid has room for at least ``slots`` maps, so that it can stand still while rows arrive.
    """
    check_distribution(P)
    check_columns("rows", rows, ["method", "excess_risk", "std_error", "labels"])
    reach = support.reach(P)
    extent = (-reach, reach, -reach, reach)
    panels = [] if sample is None else [_sample_panel(*sample, extent)]
    named = looks(rows)
    for row in rows.itertuples():
        title = f"<b>{named[row.method].name}</b><br>{_risk(row.excess_risk, row.std_error)}"
        panels.append(_Panel(title, named[row.method].colour, *_regions(row.labels, extent)))
    if not panels:
        return style.blank("Not fitted yet", _HEADING)
    outline = maps.boundary(P) if isinstance(P, PlanarDistribution) else _contour(P, reach)
    return _grid(panels, max(_checks.integer("slots", slots, 1), len(panels)), outline, reach)


def _risk(value: float, std_error: float) -> str:
    """An exact risk, or an estimate down to the first digit of its standard error."""
    if not (value or std_error):
        return "0"
    power = math.floor(math.log10(max(value, std_error)))
    unit = 10.0**power if power < -4 else 1
    text = f"{value / unit:.3g}"
    if std_error:
        decimals = max(-math.floor(math.log10(std_error / unit)), 0)
        text = f"{value / unit:.{decimals}f} ± {std_error / unit:.{decimals}f}"
    return text if unit == 1 else f"{f'({text})' if std_error else text}×10<sup>−{-power}</sup>"


def _sample_panel(X: Floats, y: Ints, extent: style.Extent) -> _Panel:
    shown, labels = X[:_MOST_POINTS, :2] / extent[1], y[:_MOST_POINTS]
    inside = (np.abs(shown) <= 1).all(axis=1)
    points = vector.points(shown[inside], labels[inside], scale=1.6)
    image = vector.layer([vector.ground(vector.Fill("", "#ffffff")), points], extent)
    some = f"{inside.sum()} of its " if inside.sum() < len(y) else ""
    title = f"<b>The sample</b><br>{some}{len(y):,} points"
    return _Panel(title, style.GREY, image, maps.sample_marks((shown[:1], labels[:1]))[1])


def _regions(labels: Ints, extent: style.Extent) -> tuple[dict[str, Any], list[Trace]]:
    negative = vector.cells(labels < 0, np.linspace(-1, 1, len(labels) + 1), maps.SAYS_NEGATIVE)
    image = vector.layer([vector.ground(maps.SAYS_POSITIVE), negative], extent)
    return image, [maps.SAYS_POSITIVE.swatch(), maps.SAYS_NEGATIVE.swatch()]


def _contour(P: Distribution, reach: float) -> list[Trace]:
    """Where η crosses ½ on the slice, for a distribution that gives no outline."""
    at = np.linspace(-reach, reach, _CONTOUR_SIZE)
    eta = P.eta(support.slice_points(at, P.d)).reshape(len(at), len(at))
    line: Any = contour_generator(at, at, eta.T, line_type="ChunkCombinedNan").lines(0.5)[0][0]
    return [] if line is None else maps.outlined(line[:, 0], line[:, 1], "boundary")


def _grid(panels: list[_Panel], slots: int, outline: list[Trace], reach: float) -> Figure:
    columns = math.ceil(math.sqrt(slots))
    rows = math.ceil(slots / columns)
    traces = list({entry["name"]: entry for panel in panels for entry in panel.keys}.values())
    titles, images, axes = [], [], {}
    for place, panel in enumerate(panels):
        row, column = divmod(place, columns)
        x, y = (name + (str(place + 1) if place else "") for name in "xy")
        frame = style.FRAMED | {
            "range": [-reach, reach], "showticklabels": False, "zeroline": False,
            "linewidth": 3, "linecolor": panel.colour,
        }  # fmt: skip
        across = [column / columns + 0.015, (column + 1) / columns - 0.015]
        up = [1 - (row + 1) / rows + 0.015, 1 - row / rows - min(_TITLE_SHARE, 0.4 / rows)]
        axes[f"xaxis{x[1:]}"] = frame | {"domain": across, "anchor": y}
        axes[f"yaxis{y[1:]}"] = frame | {"domain": up, "anchor": x, "scaleanchor": x}
        titles.append(_panel_title(panel.title, x, y))
        images.append(panel.image | {"xref": x, "yref": y})
        once = {"showlegend": False} if place else {}
        traces += [trace | {"xaxis": x, "yaxis": y} | once for trace in outline]
    margin = {"l": 2, "r": 2, "b": 34}
    return style.figure(traces, {}, {}, titles, _HEADING, images=images, margin=margin, **axes)


def _panel_title(text: str, x: str, y: str) -> dict[str, Any]:
    return {
        "text": text, "font": {"size": style.FONT_SIZE - 1}, "showarrow": False,
        "xref": f"{x} domain", "x": 0.5, "yref": f"{y} domain", "y": 1, "yanchor": "bottom",
    }  # fmt: skip
