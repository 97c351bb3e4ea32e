"""Reads the colours of a map's images, with an SVG renderer that is not ours."""

import base64
import io
from urllib.parse import unquote

import numpy as np
import resvg_py
from PIL import Image

SIZE = 500


def rgb(colour):
    return tuple(bytes.fromhex(colour[1:]))


def _opened(source):
    kind, _, body = source.partition(",")
    if "svg" in kind:
        png = resvg_py.svg_to_bytes(unquote(body), width=SIZE, height=SIZE, skip_system_fonts=True)
    else:
        png = base64.b64decode(body)
    return np.asarray(Image.open(io.BytesIO(bytes(png))).convert("RGBA"), float)


def colour_at(figure, x1, x2, axis="x"):
    """Red, green and blue at these data coordinates, on the subplot with this x axis.

    The images are laid over white as Plotly lays them. Traces are left out.
    """
    x1, x2 = np.broadcast_arrays(x1, x2)
    for name in ("xaxis", "yaxis"):
        low, high = figure.layout[name + axis[1:]].range
        assert low < high, "A reversed axis would turn the map and leave its images."
    colour = np.full((*x1.shape, 3), 255.0)
    for image in figure.layout.images:
        if image.xref == axis:
            assert (image.sizing, image.xanchor, image.yanchor) == ("stretch", None, None)
            pixels = _opened(image.source)
            across, down = (x1 - image.x) / image.sizex, (image.y - x2) / image.sizey
            inside = (across >= 0) & (across < 1) & (down >= 0) & (down < 1)
            row, column = (down * inside * len(pixels)), (across * inside * pixels.shape[1])
            found = pixels[row.astype(int), column.astype(int)]
            cover = (found[..., 3] * inside / 255)[..., None]
            colour = cover * found[..., :3] + (1 - cover) * colour
    return colour.round().astype(int)


def shows(figure, x1, x2, colour, axis="x"):
    """Whether each place has this "#rrggbb" colour."""
    return np.abs(colour_at(figure, x1, x2, axis) - rgb(colour)).max(axis=-1) <= 12


def shows_near(figure, x1, x2, colour, reach=0.02, axis="x"):
    """Whether the colour is within reach of each place, as the ink of a hatching is."""
    across, up = np.meshgrid(*[np.linspace(-reach, reach, 11)] * 2)
    around = np.add.outer(x1, across.ravel()), np.add.outer(x2, up.ravel())
    return shows(figure, *around, colour, axis).any(axis=-1)
