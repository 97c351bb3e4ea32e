"""Dense layers of a map, drawn into PNG images. A browser paints one image ten times as fast."""

import base64
import io
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .._arrays import Bools, Floats, Ints
from . import style

Pixels = NDArray[np.uint8]
"""Indices into a palette. The first axis runs up along x₂, and the second along x₁."""

SIZE = 720
MOST_POINTS = 20_000
"""More points than this would only paint the map over."""


def centres(size: int = SIZE) -> Floats:
    """The coordinate of each pixel's centre, in (−1, 1)."""
    return (np.arange(size) + 0.5) * (2 / size) - 1


def layer(
    pixels: Pixels,
    palette: Sequence[str],
    clear: bool = False,
    extent: style.Extent = style.SQUARE,
) -> dict[str, Any]:
    """A layout image over left, right, bottom, top. With ``clear``, index 0 is transparent."""
    image = Image.fromarray(pixels[::-1])
    image.putpalette(bytes.fromhex("".join(colour[1:] for colour in palette)))
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=1, bits=8, transparency=0 if clear else None)
    code = base64.b64encode(buffer.getvalue()).decode()
    return style.image("data:image/png;base64," + code, extent)


@cache
def pattern(shape: str) -> Bools:
    """A hatching over the whole image, named as Plotly names it: "/", "\\\\", "-", "x" or "."."""
    up, across = np.indices((SIZE, SIZE))
    rising, falling = (across - up) % 10 < 3, (across + up) % 10 < 3
    dots = (across % 9 < 3) & (up % 9 < 3)
    return {"/": rising, "\\": falling, "-": up % 8 < 2, "x": rising | falling, ".": dots}[shape]


def cell_pixels(values: NDArray[Any], edges: Floats) -> Pixels:
    """Spread ``values[i, j]``, with i along x₁, over the pixels of cells with these edges."""
    counts = np.diff(np.searchsorted(centres(), edges))
    return values.T.astype(np.uint8).repeat(counts, axis=1).repeat(counts, axis=0)


def rule_lines(pixels: Pixels, edges: Floats, index: int) -> None:
    """Draw the cells' edges, unless they are so close that they would hide the cells."""
    if len(edges) <= 52:
        at = np.minimum(np.searchsorted(centres(), edges[1:-1]), SIZE - 1)
        for shift in range(2 if len(edges) <= 26 else 1):
            pixels[at - shift, :] = pixels[:, at - shift] = index


def stamp_sample(pixels: Pixels, X: Floats, y: Ints, first_index: int) -> None:
    """Draw +1 as discs in one palette index, and the rest as crosses in the next."""
    X, y = X[:MOST_POINTS], y[:MOST_POINTS]
    radius = int(np.clip(130 / np.sqrt(len(y)), 1, 6))
    up, across = np.mgrid[-radius : radius + 1, -radius : radius + 1]
    disc = up**2 + across**2 <= radius**2 + radius / 2
    cross = np.abs(np.abs(up) - np.abs(across)) <= (radius >= 4)
    column, row = ((X[:, :2] + 1) * (SIZE / 2)).astype(int).T
    for index, (rows, shape) in enumerate([(y > 0, disc), (y <= 0, cross)], first_index):
        pixels[
            np.clip(row[rows, None] + up[shape], 0, SIZE - 1),
            np.clip(column[rows, None] + across[shape], 0, SIZE - 1),
        ] = index


SAMPLE_PALETTE = (style.POSITIVE_POINT, style.NEGATIVE_POINT)


def sample_keys(n: int) -> list[style.Trace]:
    some = f" (first {MOST_POINTS:,} points)" if n > MOST_POINTS else ""
    return [
        style.key("y = +1", style.POSITIVE_POINT, "circle"),
        style.key("y = −1" + some, style.NEGATIVE_POINT, "x-thin"),
    ]
