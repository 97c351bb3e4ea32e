"""η itself: on the map, and along a line across it."""

import base64
import io
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from .. import _checks
from ..distributions.planar import PlanarDistribution, check_planar
from ..theory import symbols
from . import maps, style, vector
from .style import Figure

_STOPS = ("#ee8a2c", "#fbcf9d", "#ffffff", "#a9cbee", "#4a90d9")
_SHADES = 129
_SIZE = 160
"""A browser smooths these pixels, and the boundary's line covers a jump between two of them."""


def _palette() -> bytes:
    stops = np.array([list(bytes.fromhex(stop[1:])) for stop in _STOPS])
    at = np.linspace(0, len(stops) - 1, _SHADES)
    shades = np.column_stack([np.interp(at, range(len(stops)), part) for part in stops.T])
    return shades.round().astype(np.uint8).tobytes()


def _scale() -> maps.Image:
    stops = "".join(f"<stop offset='{k / 4}' stop-color='{one}'/>" for k, one in enumerate(_STOPS))
    labels = "".join(
        f"<text x='30' y='{down}'>{text}</text>"
        for text, down in (("1", 52), ("½", 416), ("0", 782))
    )
    bar = (
        f"<linearGradient id='g' x2='0' y1='1' y2='0'>{stops}</linearGradient>"
        f"<path d='M1 1H59V799H1z' fill='url(#g)' stroke='{style.GREY}' stroke-width='2'/>"
        f"<g font-size='46' font-family='sans-serif' text-anchor='middle' fill='{style.INK}'>"
        f"{labels}</g>"
    )
    # Plotly's own colour bar would stand at the chart's edge, however far the map is from it.
    beside = {"xref": "x domain", "yref": "y domain"}
    return style.image(vector.source(bar, 60, 800), (1.015, 1.075, 0.1, 0.9)) | beside


_PALETTE, _SCALE = _palette(), _scale()


@lru_cache(maxsize=2)
def eta_layers(P: PlanarDistribution) -> tuple[maps.Image, maps.Image]:
    """The images of η and of its colour scale."""
    shades = np.rint(P.eta_grid(_SIZE) * (_SHADES - 1)).astype(np.uint8)
    image, png = Image.fromarray(shades[::-1]), io.BytesIO()
    image.putpalette(_PALETTE)
    image.save(png, "PNG", compress_level=1)
    return style.image("data:image/png;base64," + base64.b64encode(png.getvalue()).decode()), _SCALE


def eta(
    P: PlanarDistribution,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    cut: float | None = None,
    title: str = symbols.ETA,
) -> Figure:
    """A map of η with its boundary.

    Parameters
    ----------
    P : a distribution whose η depends on x₁ and x₂ alone.
    X, y : a sample to draw on the map. Of a larger one, the first 5,000 points are drawn.
    cut : where to mark the line x₁ = cut, along which `cross_section` draws η.
    title : the words over the map.
    """
    check_planar(P)
    marks, keys = maps.sample_marks(maps.checked_sample(P, X, y))
    traces = [*keys, *maps.boundary(P)]
    if cut is not None:
        at = [_checks.number("cut", cut, -1, 1)] * 2
        traces.append(style.line(at, [-1, 1], "cross-section", style.VIOLET, "dash", **style.QUIET))
    images = [*eta_layers(P), *([vector.layer([marks])] if marks else [])]
    return maps.square(traces, images, title, {"map": "eta"})


def cross_section(P: PlanarDistribution, cut: float = 0.0, *, title: str | None = None) -> Figure:
    """η against x₂ along one upright line, as in Fig. 1(b) of [BS].

    Parameters
    ----------
    P : a distribution whose η depends on x₁ and x₂ alone.
    cut : the line's x₁, from −1 to 1.
    title : the words over the chart. By default they name the line.
    """
    check_planar(P)
    cut = _checks.number("cut", cut, -1, 1)
    x = np.linspace(-1, 1, 801)
    values = (1 + P.signal(np.full(len(x), cut), x)) / 2
    kept = maps.telling_points(x, values)
    crossings = np.flatnonzero(np.diff(np.sign(values - 0.5)))
    kept[crossings] = kept[crossings + 1] = kept[::20] = True  # The last are for hovering.
    x, values = x[kept].round(4), values[kept]

    def area(side: float, name: str, colour: str) -> style.Trace:
        reach = 0.5 + side * np.maximum(side * (values - 0.5), 0)
        outline = np.r_[-1, x, 1], np.r_[0.5, reach, 0.5].round(4)
        fill = {"fill": "toself", "fillcolor": style.translucent(colour, 0.25), **style.QUIET}
        return style.line(*outline, name, colour, width=0, **fill)

    traces = [
        area(1, "+1 is likelier", style.POSITIVE),
        area(-1, "−1 is likelier", style.NEGATIVE),
        style.line([-1, 1], [0.5, 0.5], "a coin toss", style.GREY, "dot", 2),
        style.line(x, values, "η", style.VIOLET, width=4),
    ]
    chance = style.axis(symbols.ETA, range=[-0.02, 1.02], tickvals=[0, 0.5, 1])
    along = style.axis("x₂, from the map's bottom to its top", range=[-1, 1])
    title = f"η along x₁ = {cut:g}".replace("-", "−") if title is None else title
    return style.quick_figure(traces, along, chance, room=(56, 16, 52), title=title)
