"""A race's learning curves and slopes, and the methods' decision regions."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .._arrays import Floats, Ints
from ..distributions.margin import MarginDistribution
from ..studies.methods import METHODS
from . import maps, raster, style
from .style import Figure, Trace

_SYMBOLS = ("square", "cross", "triangle-up", "diamond", "circle", "triangle-down", "x", "star")
_REGION_PALETTE = (style.NEGATIVE_FILL, style.POSITIVE_FILL, "#eba35c")
_MOST_POINTS = 500
_TITLE_SHARE = 0.11
"""The share of a figure's height that a panel's title takes."""


def _symbol(key: str) -> str:
    return _SYMBOLS[list(METHODS).index(key) % len(_SYMBOLS)]


def race_curves(means: pd.DataFrame, largest_n: int) -> Figure:
    """Mean excess risk against n, from `race_means`. A mean of 0 leaves a gap in its curve."""
    shown = means["excess_risk"].where(means["excess_risk"] > 0)
    floor = shown.min() / 2
    bands, curves = [], []
    for key, method in METHODS.items():
        if (rows := means[means["method"] == key]).empty:
            continue
        colour, seen = style.method_colour(key), rows[rows["excess_risk"] > 0]
        bands.append(style.band(seen["n"], seen["low"].clip(lower=floor), seen["high"], "", colour))
        look: dict[str, Any] = {
            "mode": "lines+markers",
            "marker": {"symbol": _symbol(key), "size": 9},
            "hovertemplate": "n = %{x:,}: %{y:.3~g}",
        }
        name = method.name.partition(" (")[0]  # So that the legend fits in two columns.
        curves.append(style.line(rows["n"], shown[rows.index], name, colour, width=2.5, **look))
    reach = np.append(means["high"], np.maximum(means["low"], floor)[shown.notna()])
    return style.figure(
        [*bands, *curves],
        style.log_axis("n, the sample size", [means["n"].min(), largest_n]),
        style.log_axis("mean excess risk ± 1 s.e.", reach),
    )


def slope_intervals(slopes: pd.DataFrame, guarantees: Mapping[str, float | None]) -> Figure:
    """A row for each method in ``guarantees``: its row of `race_slopes`, and its exponent."""
    found = {row.method: row for row in slopes.itertuples()}
    traces = [style.marks([np.nan], [np.nan], "slope, 95% interval", style.GREY, size=11)]
    names = []
    for place, key in enumerate(guarantees):
        colour, row = style.method_colour(key), found.get(key)
        reach = "no slope to show" if row is None else f"n = {row.n_min:,} to {row.n_max:,}"
        names.append(_row_title(f"<b>{METHODS[key].name}</b>, {reach}", place))
        if row is not None:
            hover = f"{row.slope:.2f} ({row.low:.2f} to {row.high:.2f})<extra></extra>"
            traces += [
                style.line([row.low, row.high], [place] * 2, "", colour, hovertemplate=hover),
                style.marks([row.slope], [place], "", colour, _symbol(key), hovertemplate=hover),
            ]
    promised = {at: value for at, value in enumerate(guarantees.values()) if value is not None}
    if promised:
        hover = "guarantee %{x:.3f}<extra></extra>"
        ticks = list(promised.values()), list(promised), "guarantee, where it applies"
        traces.append(style.marks(*ticks, style.ALERT, "line-ns-open", 11, hovertemplate=hover))
    # An interval from two repeats is very wide. It runs off the chart, and does not squash it.
    low = min([0.0, *slopes["slope"], *slopes["low"].clip(lower=-0.5)])
    high = max([1.0, *slopes["slope"], *slopes["high"].clip(upper=2)])
    x = style.axis("slope: larger is faster", range=[low - 0.05, high + 0.05])
    y = {"visible": False, "range": [max(len(names), 4) - 0.6, -0.75]}
    return style.figure(traces, x, y, names, margin={"l": 8, "r": 16, "t": 4, "b": 8, "pad": 0})


def _row_title(text: str, place: int) -> dict[str, Any]:
    return {
        "text": text, "font": {"size": style.FONT_SIZE - 1}, "showarrow": False,
        "xref": "x domain", "x": 0, "xanchor": "left", "y": place, "yanchor": "bottom", "yshift": 7,
    }  # fmt: skip


@dataclass(frozen=True, eq=False)
class Panel:
    """A small map: its title of two lines, its frame's colour, its image and its legend entries."""

    title: str
    colour: str
    image: dict[str, Any] | None = None
    keys: Sequence[Trace] = ()


def sample_panel(X: Floats, y: Ints) -> Panel:
    pixels = np.zeros((raster.SIZE, raster.SIZE), np.uint8)
    raster.stamp_sample(pixels, X[:_MOST_POINTS], y[:_MOST_POINTS], 1)
    # The panel is a quarter of a map's size, so the marks are thickened.
    for axis in (0, 1):
        pixels = np.maximum(pixels, np.roll(pixels, 3, axis))
    some = f"{_MOST_POINTS} of its " if len(y) > _MOST_POINTS else ""
    image = raster.layer(pixels, ("#ffffff", *raster.SAMPLE_PALETTE))
    title = f"<b>The sample</b><br>{some}{len(y):,} points"
    return Panel(title, style.GREY, image, raster.sample_keys(0))


def region_panel(key: str, caption: str, labels: Ints | None = None) -> Panel:
    """A method's ``labels`` from `decision_regions`, or an empty frame while there are none."""
    title, colour = f"<b>{METHODS[key].name}</b><br>{caption}", style.method_colour(key)
    if labels is None:
        return Panel(title, colour)
    up, across = np.indices(labels.shape)
    pixels = np.where(labels.T > 0, 1, 2 * ((across - up) % 10 == 0)).astype(np.uint8)
    keys = [
        style.swatch("says +1", style.POSITIVE_FILL),
        style.swatch("says −1", style.NEGATIVE_FILL, "/", _REGION_PALETTE[2]),
    ]
    return Panel(title, colour, raster.layer(pixels, _REGION_PALETTE), keys)


def panel_grid(P: MarginDistribution, panels: Sequence[Panel], slots: int) -> Figure:
    """Maps of the (x₁, x₂) plane under the true boundary, in a grid with room for ``slots``."""
    columns = math.ceil(math.sqrt(slots))
    rows = math.ceil(slots / columns)
    boundary, boundary_key = maps.boundary(P)
    keys = {entry["name"]: entry for panel in panels for entry in panel.keys}
    traces, titles, images, axes = [*keys.values(), boundary_key], [], [], {}
    for place, panel in enumerate(panels):
        row, column = divmod(place, columns)
        x, y = (name + (str(place + 1) if place else "") for name in "xy")
        frame = {
            "range": [-1, 1], "constrain": "domain", "showticklabels": False, "showgrid": False,
            "zeroline": False, "showline": True, "mirror": True, "linewidth": 3,
            "linecolor": panel.colour,
        }  # fmt: skip
        across = [column / columns + 0.015, (column + 1) / columns - 0.015]
        up = [1 - (row + 1) / rows + 0.015, 1 - row / rows - _TITLE_SHARE]
        axes[f"xaxis{x[1:]}"] = frame | {"domain": across, "anchor": y}
        axes[f"yaxis{y[1:]}"] = frame | {"domain": up, "anchor": x, "scaleanchor": x}
        titles.append(_panel_title(panel.title, x, y))
        if panel.image:
            images.append(panel.image | {"xref": x, "yref": y})
        traces.append(boundary | {"xaxis": x, "yaxis": y})
    margin = {"l": 2, "r": 2, "t": 2, "b": 34, "pad": 0}
    return style.figure(traces, {}, {}, titles, images=images, margin=margin, **axes)


def _panel_title(text: str, x: str, y: str) -> dict[str, Any]:
    return {
        "text": text, "font": {"size": style.FONT_SIZE - 1}, "showarrow": False,
        "xref": f"{x} domain", "x": 0.5, "yref": f"{y} domain", "y": 1, "yanchor": "bottom",
    }  # fmt: skip
