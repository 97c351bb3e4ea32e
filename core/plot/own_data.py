"""The two rules on a user's data, in its own names and units. Names stay plain text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .._arrays import Floats, Ints
from ..classifiers.tree.nodes import TreeNodes
from . import raster, style, trees
from .style import Figure, Trace

NEGATIVE, POSITIVE, EDGE, EMPTY, TIED = range(5)
"""What a pixel of a `Plane` shows. The first three are those of `trees.leaf_pixels`."""

_HATCH, _POINTS = 5, 6
_PALETTE = (
    style.NEGATIVE_FILL, style.POSITIVE_FILL, "#ffffff", "#eef1f5", style.POSITIVE_FILL,
    "#f0b274", *raster.SAMPLE_PALETTE,
)  # fmt: skip
_MOST_POINTS = 3000
_ROOMY_ROWS = 11
"""A drawing with no more rows than this has room for two lines of text in each."""


@dataclass(frozen=True, eq=False)
class Plane:
    """A rule's answers over one or two features, and the training rows that belong with them.

    ``extent`` is left, right, bottom, top. ``pixels`` covers it, and ``points`` lie within it.
    With one name, the second coordinate only spreads the points out.
    """

    names: tuple[str, ...]
    extent: tuple[float, float, float, float]
    pixels: raster.Pixels
    points: Floats
    signs: Ints


def _short(name: str, longest: int = 28) -> str:
    """Cut in the middle, since names that are alike often differ at the end."""
    flat, half = " ".join(name.split()), longest // 2
    return flat if len(flat) <= longest else f"{flat[:half]}…{flat[1 - half :]}"


def _label(name: str, longest: int = 28) -> str:
    return style.plain(_short(name, longest))


def plane_map(plane: Plane, classes: Sequence[str]) -> Figure:
    """Cells or leaves under the training rows. ``classes`` name −1 and +1."""
    negative, positive = map(_label, classes)
    left, right, bottom, top = plane.extent
    pixels = plane.pixels.copy()
    pixels[(pixels == NEGATIVE) & raster.pattern("/")] = _HATCH
    pixels[(pixels == TIED) & raster.pattern(".")] = EDGE
    drawn = np.random.default_rng(0).permutation(len(plane.signs))[:_MOST_POINTS]
    in_square = 2 * (plane.points[drawn] - (left, bottom)) / (right - left, top - bottom) - 1
    if len(drawn):
        raster.stamp_sample(pixels, in_square, plane.signs[drawn], _POINTS)

    some = f" ({len(drawn):,} rows drawn in all)" if len(drawn) < len(plane.signs) else ""
    fills = {
        POSITIVE: style.swatch(f"says {positive}", style.POSITIVE_FILL),
        NEGATIVE: style.swatch(f"says {negative}", style.NEGATIVE_FILL, "/", _PALETTE[_HATCH]),
        EMPTY: style.swatch(f"empty: says {positive}", _PALETTE[EMPTY]),
        TIED: style.swatch(f"tied: says {positive}", style.POSITIVE_FILL, ".", "#ffffff"),
    }
    traces = [
        *(swatch for index, swatch in fills.items() if (plane.pixels == index).any()),
        style.key(f"is {positive}", style.POSITIVE, "circle"),
        style.key(f"is {negative}{some}", style.NEGATIVE, "x-thin"),
    ]
    frame: dict[str, Any] = {
        "type": "linear", "showgrid": False, "constrain": "domain", "exponentformat": "power",
        "showline": True, "mirror": True, "linecolor": style.GREY,
    }  # fmt: skip
    x = style.axis(_label(plane.names[0], 40), range=[left, right], **frame)
    flat = len(plane.names) == 1
    y = style.axis(
        "rows, spread out at random" if flat else _label(plane.names[1], 40),
        range=[bottom, top],
        showticklabels=not flat,
        scaleanchor="x",
        scaleratio=(right - left) / (top - bottom),
        **frame,
    )
    return style.figure(traces, x, y, images=[raster.layer(pixels, _PALETTE, extent=plane.extent)])


def named_tree(nodes: TreeNodes, features: Sequence[str], classes: Sequence[str]) -> Figure:
    """`trees.tree_drawing`, made narrow enough for long names on a phone."""
    names = [_short(name, 16) for name in classes]
    # Rounded further, year ≤ 2019.5 would read as year ≤ 2020, which is another rule.
    drawing = trees.tree_drawing(nodes, lambda column: _short(features[column], 22), names, 14)
    roomy = len(nodes) <= _ROOMY_ROWS
    for trace in drawing.data[1:]:
        whole = trace.text
        trace.hovertext = whole
        trace.text = [_two_lines(text) if roomy else _without_counts(text) for text in whole]
        trace.textfont = {"size": style.FONT_SIZE}
    return drawing.update_xaxes(range=[-0.6, min(int(nodes.depth.max()), 7) + 20])


def _two_lines(text: str) -> str:
    return text.replace(" → <b>", "<br> → <b>")


def _without_counts(text: str) -> str:
    return "".join(text.partition("</b>")[:2])


def variable_bars(variables: pd.DataFrame) -> Figure:
    """A bar for each ``feature``, with its ``splits`` and the training ``errors_removed``."""
    removed, places = variables["errors_removed"].to_numpy(), np.arange(len(variables))
    bars: Trace = {
        "type": "bar", "orientation": "h", "x": removed, "y": places, "width": 0.3,
        "name": "the pruned tree", "marker": {"color": style.method_colour("tree")},
        "hovertemplate": "%{x:,} errors removed<extra></extra>",
    }  # fmt: skip
    titles = [
        f"<b>{_label(row.feature)}</b>: "
        + (f"{row.errors_removed:,}, by {_splits(row.splits)}" if row.splits else "not used")
        for row in variables.itertuples()
    ]
    most = max(int(removed.max()), 1)
    ticks = {"dtick": 1} if most < 8 else {}
    x = style.axis("training errors that its splits remove", range=[0, 1.05 * most], **ticks)
    return _titled_rows([bars], x, titles)


def _splits(number: int) -> str:
    return f"{number:,} split{'s' * (number != 1)}"


def error_intervals(errors: pd.DataFrame) -> Figure:
    """The ``errors`` of `held_out`, each with its interval."""
    looks = {
        "majority": ("Always the commoner class", "circle"),
        "histogram": ("Histogram rule", "square"),
        "tree": ("Pruned tree", "triangle-up"),
    }
    traces = [style.line([np.nan], [np.nan], "95% interval", style.GREY, width=5)]
    titles = []
    for place, row in enumerate(errors.itertuples()):
        (name, symbol), colour = looks[row.method], style.method_colour(row.method)
        hover = f"{row.error:.1%} ({row.low:.1%} to {row.high:.1%})<extra></extra>"
        traces += [
            style.line([row.low, row.high], [place] * 2, "", colour, width=5, hovertemplate=hover),
            style.marks(
                [row.error],
                [place],
                name,
                colour,
                symbol,
                20,
                hovertemplate=hover,
                cliponaxis=False,
            ),
        ]
        titles.append(f"<b>{name}</b>: {row.errors:,} of {row.rows:,}")
    reach = [0, 1.05 * errors["high"].max()]
    x = style.axis("share of held-out rows misclassified", range=reach, tickformat=".3~%")
    return _titled_rows(traces, x, titles, gap=12)


def _titled_rows(traces: list[Trace], x: dict[str, Any], titles: list[str], gap: int = 7) -> Figure:
    """Each row is named above itself, which leaves a phone's whole width to the plot."""
    look = {"showarrow": False, "xref": "x domain", "x": 0, "xanchor": "left", "yanchor": "bottom"}
    font = {"size": style.FONT_SIZE + 1}
    names = [
        {"text": title, "y": place, "yshift": gap, "font": font, **look}
        for place, title in enumerate(titles)
    ]
    y = {"visible": False, "range": [max(len(titles), 3) - 0.5, -0.7]}
    return style.figure(traces, x, y, names)
