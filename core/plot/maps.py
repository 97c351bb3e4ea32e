"""The square map of the (x₁, x₂) plane, and η on it."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from .._arrays import Floats, Ints
from ..distributions import geometry
from ..distributions.margin import MarginDistribution
from . import raster, style
from .style import Figure, Trace

_ETA_STOPS = ("#ee8a2c", "#fbcf9d", "#ffffff", "#a9cbee", "#4a90d9")
_ETA_SIZE = 256
_SHADES = 129


def square(traces: Iterable[Trace], images: Sequence[dict[str, Any]], **layout: Any) -> Figure:
    """A map of [−1, 1]² that stays square."""
    common = {
        "range": [-1, 1],
        "tickvals": [-1, 0, 1],
        "showgrid": False,
        "constrain": "domain",
        "showline": True,
        "mirror": True,
        "linecolor": style.GREY,
    }
    # Each axis is named at its middle, which leaves the room of a title to the map.
    x = style.axis("", ticktext=["−1", "<b>x₁</b>", "1"], **common)
    y = style.axis("", ticktext=["−1", "<b>x₂</b>", "1"], scaleanchor="x", **common)
    traces = list(traces)
    has_scale = any("colorbar" in trace.get("marker", ()) for trace in traces)
    room = (28, 46 if has_scale else 8, 28)
    return style.quick_figure(traces, x, y, room=room, images=list(images), **layout)


def outlined(x: Floats, y: Floats, name: str, dash: str = "solid") -> list[Trace]:
    """A dark line on a map. Its legend entry is grey, to show on a dark page too."""
    quiet: dict[str, Any] = {"hoverinfo": "skip", "hovertemplate": None}
    x, y = x.astype(np.float32), y.astype(np.float32)
    return [
        style.line(x, y, "", style.INK, dash, 2.5, **quiet),
        style.line([np.nan], [np.nan], name, style.GREY, dash, 2.5),
    ]


def boundary(P: MarginDistribution) -> list[Trace]:
    return outlined(*geometry.outline(P.boundary), "boundary")


def _eta_palette() -> list[str]:
    stops = np.array([list(bytes.fromhex(stop[1:])) for stop in _ETA_STOPS])
    at = np.linspace(0, len(stops) - 1, _SHADES)
    shades = np.column_stack([np.interp(at, range(len(stops)), part) for part in stops.T])
    return ["#" + bytes(shade).hex() for shade in shades.round().astype(np.uint8)]


_ETA_PALETTE = _eta_palette()


def _eta_layer(P: MarginDistribution) -> dict[str, Any]:
    x1, x2 = np.meshgrid(raster.centres(_ETA_SIZE), raster.centres(_ETA_SIZE))
    eta = (1 + P._signal(P.boundary.g(x1, x2), x1, x2)) / 2
    return raster.layer(np.round(eta * (_SHADES - 1)).astype(np.uint8), _ETA_PALETTE)


def _eta_scale() -> Trace:
    bar = {
        "title": {"text": "η", "font": {"size": style.FONT_SIZE + 3}},
        "tickvals": [0, 0.5, 1],
        "ticktext": ["0", "½", "1"],
        "tickfont": {"size": style.FONT_SIZE},
        "thickness": 12,
        "x": 1.01,
        "len": 0.8,
        "xpad": 2,
    }
    scale = [[place / 4, stop] for place, stop in enumerate(_ETA_STOPS)]
    marker = {"color": [0.5], "cmin": 0, "cmax": 1, "colorscale": scale, "colorbar": bar}
    return style.marks([np.nan], [np.nan], "", style.GREY) | {"marker": marker}


def _region_numbers(P: MarginDistribution) -> list[dict[str, Any]]:
    font = {"size": style.FONT_SIZE, "color": style.INK}
    look = {"showarrow": False, "font": font, "bgcolor": "rgba(255,255,255,0.8)"}
    return [
        {"x": region.center[0], "y": region.center[1], "text": f"<b>{number}</b>", **look}
        for number, region in enumerate(P.noise, 1)
    ]


def eta_map(P: MarginDistribution, X: Floats, y: Ints, cut: float | None = None) -> Figure:
    """η with the boundary, a sample and the numbered noise regions. ``cut`` marks x₁ = cut."""
    points = np.zeros((raster.SIZE, raster.SIZE), np.uint8)
    raster.stamp_sample(points, X, y, 1)
    # Plotly draws only one of two images in exactly the same place.
    on_top: dict[str, Any] = {"clear": True, "extent": (-1, 1 + 1e-9, -1, 1)}
    images = [_eta_layer(P), raster.layer(points, ("#ffffff", *raster.SAMPLE_PALETTE), **on_top)]
    traces = [*raster.sample_keys(len(y)), *boundary(P), _eta_scale()]
    if cut is not None:
        traces.append(style.line([cut, cut], [-1, 1], "cross-section", style.VIOLET, "dash"))
    return square(traces, images, annotations=_region_numbers(P))


def cross_section(table: pd.DataFrame, cut: float) -> Figure:
    """η along a line, as in Fig. 1(b) of [BS], from the columns x2 and eta."""
    x, eta = table["x2"].to_numpy(), table["eta"].to_numpy()
    half = np.full(len(x), 0.5)
    traces = [
        style.band(x, half, np.maximum(eta, 0.5), "+1 is likelier", style.POSITIVE),
        style.band(x, np.minimum(eta, 0.5), half, "−1 is likelier", style.NEGATIVE),
        style.line([-1, 1], [0.5, 0.5], "a coin toss", style.GREY, "dot", 2),
        style.line(x, eta, "η", style.VIOLET, width=4),
    ]
    chance = style.axis("η, the chance of +1", range=[-0.02, 1.02], tickvals=[0, 0.5, 1])
    along = style.axis(f"x₂, along x₁ = {cut:g}".replace("-", "−"), range=[-1, 1])
    return style.quick_figure(traces, along, chance, room=(56, 16, 52))


def failure_map(P: MarginDistribution, checks: pd.DataFrame) -> Figure:
    """η, with the places where any of these rows of `check_assumptions` fail."""
    failed = checks[~checks["holds"]]
    traces = [_eta_scale()]
    if failed["fails_on_boundary"].any():
        wide = style.translucent(style.ALERT, 0.55)
        traces.append(style.line(*geometry.outline(P.boundary), "fails along here", wide, width=12))
    traces += boundary(P)
    if spots := sorted({spot for places in failed["fails_at"] for spot in places}):
        x1, x2 = np.array(spots).T
        traces.append(style.marks(x1, x2, "fails here", style.ALERT, "x", 22))
    return square(traces, [_eta_layer(P)])
