"""The dense layers of a map (points, cells and leaves) as one SVG image.

A browser paints one path far faster than as many Plotly markers or shapes, and the image is sharp
at any size. The drawing functions take coordinates in [−1, 1]² and return SVG elements as text,
which `layer` joins into an image. Stroke widths are in the image's units, and were chosen by eye.
"""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import Bools, Floats, Ints
from . import style

LayoutImage = dict[str, Any]
"""An entry of Plotly's ``layout.images``."""


class Rectangle(NamedTuple):
    """In a chart's data coordinates."""

    left: float
    right: float
    bottom: float
    top: float


SQUARE = Rectangle(left=-1, right=1, bottom=-1, top=1)

_SIDE = 1000
"""The image's side. Whole coordinates keep it short, and are right to a pixel on a projector."""

# Beyond these numbers, the white lines between cells or boxes would hide them.
_MAX_CELLS_WITH_EDGES = 51
_MAX_BOXES_WITH_EDGES = 1499

_URI_ESCAPES = (("%", "%25"), ("<", "%3C"), (">", "%3E"), ("#", "%23"))

_HATCH_PATHS = {
    "/": "d='M-5 5l10-10M0 20l20-20M15 25l10-10' stroke-width='4'",
    "\\": "d='M-5 15l10 10M0 0l20 20M15-5l10 10' stroke-width='4'",
    "-": "d='M0 10h20' stroke-width='5'",
    ".": "d='M10 10h0' stroke-width='8' stroke-linecap='round'",
}
"""One 20 × 20 tile of each hatching, under Plotly's name for that pattern."""


@dataclass(frozen=True)
class Fill:
    """How an area is painted, and its ``name`` in the legend.

    A ``colour`` of "" is transparent. ``hatch`` is a key of `_HATCH_PATHS`, or "" for none.
    """

    name: str
    colour: str
    _: KW_ONLY
    hatch: str = ""
    hatch_colour: str = style.INK

    def legend_entry(self) -> style.Trace:
        colour = self.colour or style.WHITE
        return style.legend_fill(
            self.name, colour, hatch=self.hatch, hatch_colour=self.hatch_colour
        )

    def paint(self, path: str) -> str:
        """The elements that fill the area inside this SVG path data."""
        if not path:
            return ""
        if not self.hatch:
            return f"<path d='{path}' fill='{self.colour}' shape-rendering='crispEdges'/>"
        pattern_id = f"h{ord(self.hatch)}{self.colour[1:]}{self.hatch_colour[1:]}"
        backdrop = f"<path d='M-1-1h22v22h-22z' fill='{self.colour}'/>" if self.colour else ""
        return (
            f"<pattern id='{pattern_id}' width='20' height='20' patternUnits='userSpaceOnUse'>"
            f"{backdrop}<path {_HATCH_PATHS[self.hatch]} stroke='{self.hatch_colour}'/></pattern>"
            f"<path d='{path}' fill='url(#{pattern_id})'/>"
        )


def data_uri(elements: str, *, width: int = _SIDE, height: int = _SIDE) -> str:
    """An SVG document of these elements. Use single quotes in them: Plotly's export keeps those."""
    document = (
        f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}' "
        f"width='{width}' height='{height}' preserveAspectRatio='none'>{elements}</svg>"
    )
    for character, code in _URI_ESCAPES:
        document = document.replace(character, code)
    return "data:image/svg+xml," + document


def layout_image(uri: str, extent: Rectangle = SQUARE) -> LayoutImage:
    """The image at this URI, stretched over ``extent`` and placed under the traces."""
    return {
        "source": uri,
        "xref": "x", "x": extent.left, "sizex": extent.right - extent.left,
        "yref": "y", "y": extent.top, "sizey": extent.top - extent.bottom,
        "sizing": "stretch", "layer": "below",
    }  # fmt: skip


def layer(elements: Iterable[str], extent: Rectangle = SQUARE) -> LayoutImage:
    """One image of these elements, with the last on top, stretched over ``extent``."""
    return layout_image(data_uri("".join(elements)), extent)


def background(fill: Fill) -> str:
    """Fill the whole square."""
    return fill.paint(f"M0 0H{_SIDE}V{_SIDE}H0")


def cells(selected: Bools, edges: Floats, fill: Fill) -> str:
    """Fill the cells (i, j) of a grid where ``selected[i, j]``, with i along x₁.

    ``selected`` has the shape (m, m) and ``edges`` (m + 1,). Each vertical run of selected cells
    becomes one rectangle.
    """
    padded = np.zeros((len(selected), len(edges) + 1), bool)
    padded[:, 1:-1] = selected
    i, j = np.nonzero(padded[:, 1:] != padded[:, :-1])  # Starts and ends of runs, alternating.
    column, start, end = i[::2], j[::2], j[1::2]
    return fill.paint(_rectangles(edges[column], edges[column + 1], edges[start], edges[end]))


def boxes(lower: Floats, upper: Floats, fill: Fill) -> str:
    """Fill the boxes with these corners, each of shape (boxes, 2). Corners may be infinite."""
    return fill.paint(_rectangles(lower[:, 0], upper[:, 0], lower[:, 1], upper[:, 1]))


def cell_edges(edges: Floats) -> str:
    """White lines between the cells of a grid, unless they would hide the cells."""
    cells_per_axis = len(edges) - 1
    if cells_per_axis > _MAX_CELLS_WITH_EDGES:
        return ""
    vertical = _format_each(f"M%d 0V{_SIDE}", _image_x(edges[1:-1]))
    horizontal = _format_each(f"M0 %dH{_SIDE}", _image_y(edges[1:-1]))
    return _white_stroke(vertical + horizontal, width=3 if cells_per_axis <= 25 else 1.5)


def box_edges(lower: Floats, upper: Floats) -> str:
    """White lines between boxes that tile the square, unless they would hide the boxes."""
    if len(lower) > _MAX_BOXES_WITH_EDGES:
        return ""
    left, right = _image_x(lower[:, 0]), _image_x(upper[:, 0])
    bottom, top = _image_y(lower[:, 1]), _image_y(upper[:, 1])
    # In a tiling, the left and bottom sides of all the boxes cover every inner edge.
    path = _format_each("M%d %dV%dH%d", left, top, bottom, right)
    return _white_stroke(path, width=5 if len(lower) < 60 else 2)


def box_outlines(lower: Floats, upper: Floats, colour: str, *, dotted: bool = False) -> str:
    """Outline the boxes with these corners, each of shape (boxes, 2)."""
    path = _rectangles(lower[:, 0], upper[:, 0], lower[:, 1], upper[:, 1]).replace("M", "zM")
    width = 11 if len(lower) <= 4 else 5
    dots = f" stroke-dasharray='{width}'" if dotted else ""
    return f"<path d='M0 0{path}z' fill='none' stroke='{colour}' stroke-width='{width}'{dots}/>"


def points(X: Floats, y: Ints, *, scale: float = 1) -> str:
    """A disc at each row of X where y > 0, and a cross at the others.

    The radius falls like 1/√n, within limits, so that the points cover a steady share of the map.
    ``scale`` multiplies it.
    """
    radius = round(scale * min(9, max(3, 180 / max(len(y), 1) ** 0.5)))
    across, down = _image_x(X[:, 0]), _image_y(X[:, 1])
    positive = y > 0
    discs = _format_each("M%d %dh0", across[positive], down[positive])  # Round caps of length 0.
    arm = radius - radius // 5
    cross = f"M%d %dl{2 * arm} {2 * arm}m0-{2 * arm}l-{2 * arm} {2 * arm}"
    crosses = _format_each(cross, across[~positive] - arm, down[~positive] - arm)
    return (
        f"<path d='{discs}' stroke='{style.POSITIVE_POINT}' stroke-width='{2 * radius}' "
        f"stroke-linecap='round'/><path d='{crosses}' stroke='{style.NEGATIVE_POINT}' "
        f"stroke-width='{0.65 * radius:.2g}' fill='none'/>"
    )


def _image_x(x1: ArrayLike) -> Ints:
    return np.rint((np.clip(x1, -1, 1) + 1) * (_SIDE / 2)).astype(np.int64)


def _image_y(x2: ArrayLike) -> Ints:
    """An image's y runs downwards."""
    return _SIDE - _image_x(x2)


def _format_each(template: str, *columns: Ints) -> str:
    """The template filled in for each row of these columns, by one call of %, for speed."""
    return template * len(columns[0]) % tuple(np.column_stack(columns).ravel().tolist())


def _rectangles(left: Floats, right: Floats, bottom: Floats, top: Floats) -> str:
    """Path data for these rectangles, less those that round to nothing."""
    x, y = _image_x(left), _image_y(top)
    width, height = _image_x(right) - x, _image_y(bottom) - y
    visible = (width > 0) & (height > 0)
    x, y, width, height = x[visible], y[visible], width[visible], height[visible]
    return _format_each("M%d %dh%dv%dH%d", x, y, width, height, x)


def _white_stroke(path: str, *, width: float) -> str:
    return f"<path d='{path}' fill='none' stroke='#fff' stroke-width='{width}'/>"
