"""η itself: on the map, and along a line across it."""

import base64
import io

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from .. import _checks
from .._arrays import Floats
from ..distributions.planar import PlanarDistribution, check_planar
from ..integrals.derived_tables import derived_table
from ..theory import symbols
from . import maps, style, svg
from .style import Figure

_COLOUR_STOPS = ("#ee8a2c", "#fbcf9d", "#ffffff", "#a9cbee", "#4a90d9")
"""The colours at η = 0, ¼, ½, ¾ and 1."""

_PALETTE_SIZE = 129
"""An odd number, so that η = ½ is exactly white."""

_PIXELS_PER_AXIS = 160
"""A browser smooths these pixels, and the boundary's line covers a jump between two of them."""

_CROSS_SECTION_POINTS = 801
_HOVER_STRIDE = 20
"""Every 20th point of a cross-section is kept, so that a straight part has tooltips too."""


def _palette() -> bytes:
    """The PNG's palette: red, green and blue, interpolated linearly between the stops."""
    stops = np.array([list(bytes.fromhex(stop[1:])) for stop in _COLOUR_STOPS])
    positions = np.linspace(0, len(stops) - 1, _PALETTE_SIZE)
    channels = [np.interp(positions, range(len(stops)), channel) for channel in stops.T]
    return np.column_stack(channels).round().astype(np.uint8).tobytes()


def _colour_bar() -> svg.LayoutImage:
    """An image beside the map. Plotly's own bar stands at the chart's edge, however far that is."""
    stops = "".join(
        f"<stop offset='{k / 4}' stop-color='{colour}'/>" for k, colour in enumerate(_COLOUR_STOPS)
    )
    labels = "".join(
        f"<text x='30' y='{baseline}'>{label}</text>"
        for label, baseline in (("1", 52), ("½", 416), ("0", 782))
    )
    bar = (
        f"<linearGradient id='g' x2='0' y1='1' y2='0'>{stops}</linearGradient>"
        f"<path d='M1 1H59V799H1z' fill='url(#g)' stroke='{style.GREY}' stroke-width='2'/>"
        f"<g font-size='46' font-family='sans-serif' text-anchor='middle' fill='{style.INK}'>"
        f"{labels}</g>"
    )
    beside_the_map = svg.Rectangle(left=1.015, right=1.075, bottom=0.1, top=0.9)
    image = svg.layout_image(svg.data_uri(bar, width=60, height=800), beside_the_map)
    return image | {"xref": "x domain", "yref": "y domain"}


_PALETTE = _palette()
_COLOUR_BAR = _colour_bar()


@derived_table(keep=2)  # One for each of two settings that are compared.
def eta_images(P: PlanarDistribution) -> tuple[svg.LayoutImage, svg.LayoutImage]:
    """The images of η and of its colour bar."""
    colour_indices = np.rint(P.eta_grid(_PIXELS_PER_AXIS) * (_PALETTE_SIZE - 1)).astype(np.uint8)
    image = Image.fromarray(colour_indices[::-1])
    image.putpalette(_PALETTE)
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=1)
    uri = "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
    return svg.layout_image(uri), _COLOUR_BAR


@derived_table(keep=2)
def eta_readings(P: PlanarDistribution) -> Floats:
    """η at the points at which a map is read out, indexed [x₁, x₂]."""
    return P.eta_grid(maps.READINGS_PER_AXIS).T.round(3)


def eta(
    P: PlanarDistribution,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    cut: float | None = None,
    title: str = symbols.ETA,
) -> Figure:
    """Draw a map of η with its boundary.

    Parameters
    ----------
    P : a distribution whose η depends on x₁ and x₂ alone.
    X, y : a sample to draw on the map, of shapes (n, d) and (n,). At most 5,000 points are drawn.
    cut : where to mark the line x₁ = cut, along which `cross_section` draws η.
    title : the map's title.

    Examples
    --------
    >>> import core
    >>> P = core.MarginDistribution(core.Wave())
    >>> figure = core.plot.eta(P, *P.sample(300, seed=0))
    """
    check_planar(P)
    points, legend = maps.draw_sample(maps.checked_sample(P, X, y))
    traces = [*legend, *maps.boundary(P)]
    if cut is not None:
        x1 = _checks.number("cut", cut, low=-1, high=1)
        marker = style.line([x1, x1], [-1, 1], "cross-section", style.VIOLET, dash="dash")
        traces.append(marker | style.NO_HOVER)
    images = list(eta_images(P))
    if points:
        images.append(svg.layer([points]))
    meta = {"map": "eta"} | maps.readings({"η": eta_readings(P)})
    return maps.square_map(traces, images, title=title, meta=meta)


def cross_section(P: PlanarDistribution, cut: float = 0.0, *, title: str | None = None) -> Figure:
    """Draw η against x₂ along one vertical line of the map, as in Fig. 1(b) of [BS].

    Parameters
    ----------
    P : a distribution whose η depends on x₁ and x₂ alone.
    cut : the line's x₁, from −1 to 1.
    title : the chart's title. By default it names the line.
    """
    check_planar(P)
    cut = _checks.number("cut", cut, low=-1, high=1)
    x2 = np.linspace(-1, 1, _CROSS_SECTION_POINTS)
    etas = (1 + P.signal(np.full(len(x2), cut), x2)) / 2
    kept = maps.simplify_polyline(x2, etas)
    crossings = np.flatnonzero(np.diff(np.sign(etas - 0.5)))
    kept[crossings] = kept[crossings + 1] = kept[::_HOVER_STRIDE] = True
    x2, etas = x2[kept].round(4), etas[kept]

    def area_from_half(heights: np.ndarray, name: str, colour: str) -> style.Trace:
        closed = np.r_[0.5, heights, 0.5].round(4)
        return style.polygon(np.r_[-1, x2, 1], closed, name, colour, opacity=0.25)

    traces = [
        area_from_half(np.maximum(etas, 0.5), "+1 is likelier", style.POSITIVE),
        area_from_half(np.minimum(etas, 0.5), "−1 is likelier", style.NEGATIVE),
        style.line([-1, 1], [0.5, 0.5], "a coin toss", style.GREY, dash="dot", width=2),
        style.line(x2, etas, "η", style.VIOLET, width=4),
    ]
    return style.fixed_margin_figure(
        traces,
        style.axis("x₂, from the map's bottom to its top", range=[-1, 1]),
        style.axis(symbols.ETA, range=[-0.02, 1.02], tickvals=[0, 0.5, 1]),
        title=f"η along x₁ = {cut:g}".replace("-", "−") if title is None else title,
        margins=style.Margins(left=56),
    )
