"""Dense layers of a map as one SVG image, which is sharp at any size.

A browser paints one path far faster than as many Plotly markers or shapes. The functions here take
coordinates in [−1, 1]² and return markup for `layer`.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import Bools, Floats, Ints
from . import style

_UNITS = 1000
"""The image's side. Whole numbers keep it short, and are right to a pixel on a projector."""

_ESCAPES = (("%", "%25"), ("<", "%3C"), (">", "%3E"), ("#", "%23"))
_RISING, _FALLING = "M-5 5l10-10M0 20l20-20M15 25l10-10", "M-5 15l10 10M0 0l20 20M15-5l10 10"
_HATCHES = {
    "/": f"d='{_RISING}' stroke-width='4'",
    "\\": f"d='{_FALLING}' stroke-width='4'",
    "-": "d='M0 10h20' stroke-width='5'",
    ".": "d='M10 10h0' stroke-width='8' stroke-linecap='round'",
}


@dataclass(frozen=True)
class Fill:
    """A colour, or "" for none, under a hatching in ``ink``: "/", "\\\\", "-" or "."."""

    name: str
    colour: str
    hatch: str = ""
    ink: str = style.INK

    def swatch(self) -> style.Trace:
        """Its entry in the legend."""
        return style.swatch(self.name, self.colour or "#ffffff", self.hatch, self.ink)

    def paint(self, outline: str) -> str:
        if not outline:
            return ""
        if not self.hatch:
            return f"<path d='{outline}' fill='{self.colour}' shape-rendering='crispEdges'/>"
        name = f"h{ord(self.hatch)}{self.colour[1:]}{self.ink[1:]}"
        ground = f"<path d='M-1-1h22v22h-22z' fill='{self.colour}'/>" if self.colour else ""
        return (
            f"<pattern id='{name}' width='20' height='20' patternUnits='userSpaceOnUse'>{ground}"
            f"<path {_HATCHES[self.hatch]} stroke='{self.ink}'/></pattern>"
            f"<path d='{outline}' fill='url(#{name})'/>"
        )


def source(markup: str, width: int = _UNITS, height: int = _UNITS) -> str:
    """Markup as a data URI. It takes single quotes, which survive Plotly's export."""
    svg = (
        f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}' "
        f"width='{width}' height='{height}' preserveAspectRatio='none'>{markup}</svg>"
    )
    for letter, code in _ESCAPES:
        svg = svg.replace(letter, code)
    return "data:image/svg+xml," + svg


def layer(marks: Iterable[str], extent: style.Extent = style.SQUARE) -> dict[str, Any]:
    """A layout image of these marks, the last on top, stretched over left, right, bottom, top."""
    return style.image(source("".join(marks)), extent)


def _across(x1: ArrayLike) -> Ints:
    return np.rint((np.clip(x1, -1, 1) + 1) * (_UNITS / 2)).astype(np.int64)


def _down(x2: ArrayLike) -> Ints:
    return _UNITS - _across(x2)


def _repeated(template: str, *columns: Ints) -> str:
    return template * len(columns[0]) % tuple(np.column_stack(columns).ravel().tolist())


def _rectangles(left: Floats, right: Floats, bottom: Floats, top: Floats) -> str:
    x, y = _across(left), _down(top)
    width, height = _across(right) - x, _down(bottom) - y
    seen = (width > 0) & (height > 0)
    x, y, width, height = x[seen], y[seen], width[seen], height[seen]
    return _repeated("M%d %dh%dv%dH%d", x, y, width, height, x)


def ground(fill: Fill) -> str:
    """The whole square."""
    return fill.paint(f"M0 0H{_UNITS}V{_UNITS}H0")


def cells(chosen: Bools, edges: Floats, fill: Fill) -> str:
    """Fill the cells ``chosen[i, j]``, with i along x₁."""
    padded = np.zeros((len(chosen), len(edges) + 1), bool)
    padded[:, 1:-1] = chosen
    i, j = np.nonzero(padded[:, 1:] != padded[:, :-1])  # Where each run starts, and where it ends.
    return fill.paint(_rectangles(edges[i[::2]], edges[i[::2] + 1], edges[j[::2]], edges[j[1::2]]))


def boxes(lower: Floats, upper: Floats, fill: Fill) -> str:
    """Fill boxes, given by rows of (x₁, x₂). Their sides may be infinite."""
    return fill.paint(_rectangles(lower[:, 0], upper[:, 0], lower[:, 1], upper[:, 1]))


def _white(outline: str, width: float) -> str:
    return f"<path d='{outline}' fill='none' stroke='#fff' stroke-width='{width}'/>"


def cell_edges(edges: Floats) -> str:
    """White lines between cells, unless they are so close that they would hide the cells."""
    if len(edges) > 52:
        return ""
    width = 3 if len(edges) <= 26 else 1.5
    lines = _repeated(f"M%d 0V{_UNITS}", _across(edges[1:-1]))
    return _white(lines + _repeated(f"M0 %dH{_UNITS}", _down(edges[1:-1])), width)


def box_edges(lower: Floats, upper: Floats) -> str:
    """White lines between boxes that tile the square, unless they would hide the boxes."""
    if len(lower) >= 1500:
        return ""
    corners = _across(lower[:, 0]), _down(upper[:, 1]), _down(lower[:, 1]), _across(upper[:, 0])
    return _white(_repeated("M%d %dV%dH%d", *corners), 5 if len(lower) < 60 else 2)


def frames(lower: Floats, upper: Floats, colour: str, dotted: bool = False) -> str:
    """Outline boxes, given by rows of (x₁, x₂)."""
    outline = _rectangles(lower[:, 0], upper[:, 0], lower[:, 1], upper[:, 1]).replace("M", "zM")
    width = 11 if len(lower) <= 4 else 5
    dots = f" stroke-dasharray='{width}'" * dotted
    return f"<path d='M0 0{outline}z' fill='none' stroke='{colour}' stroke-width='{width}'{dots}/>"


def points(X: Floats, y: Ints, scale: float = 1) -> str:
    """Discs where y > 0 and crosses elsewhere. They shrink as they grow in number."""
    radius = round(scale * min(9, max(3, 180 / max(len(y), 1) ** 0.5)))
    x1, x2, positive = _across(X[:, 0]), _down(X[:, 1]), y > 0
    arm = radius - radius // 5
    discs = _repeated("M%d %dh0", x1[positive], x2[positive])
    cross = f"M%d %dl{2 * arm} {2 * arm}m0-{2 * arm}l-{2 * arm} {2 * arm}"
    crosses = _repeated(cross, x1[~positive] - arm, x2[~positive] - arm)
    return (
        f"<path d='{discs}' stroke='{style.POSITIVE_POINT}' stroke-width='{2 * radius}' "
        f"stroke-linecap='round'/><path d='{crosses}' stroke='{style.NEGATIVE_POINT}' "
        f"stroke-width='{0.65 * radius:.2g}' fill='none'/>"
    )
