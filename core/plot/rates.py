"""Guaranteed exponents: ranked, against γ, and as a map of who wins where."""

import textwrap
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd

from .._arrays import Floats
from ..theory import symbols
from ..theory.rates import families
from . import style
from .style import Figure, Trace

_STROKES = (("solid", 4), ("dash", 4), ("solid", 9), ("dot", 4))
"""Guarantees often coincide, so one line must show through another."""

_TIE, _NO_COMPARISON = "#f2d45c", style.translucent(style.GREY, 0.22)


def ranking(table: pd.DataFrame, floor: float | None = None) -> Figure:
    """A bar for each guarantee that applies, from the ``table`` of `core.guarantees`.

    Values derived here stand apart from published ones. Rates that do not apply get their reason,
    and no bar. The ``floor`` of `core.floor_exponent` is no guarantee but a limit on them, so it
    is a line across the bars, with the far side shaded.
    """
    published, derived = list[tuple[Any, ...]](), list[tuple[Any, ...]]()
    reasons: dict[str, list[str]] = {}
    columns = ("name", "method", "exponent", "why_not", "derived", "formula", "assumptions")
    for name, method, exponent, why_not, ours, formula, needs in zip(
        *(table[column].tolist() for column in columns), strict=True
    ):
        if why_not:
            reasons.setdefault(why_not.split(";")[0], []).append(name)
        else:
            short = name.removesuffix(" (derived here)")
            bar = exponent, short, style.method_colour(method), f"{formula}<br>needs: {needs}"
            (derived if ours else published).append(bar)
    bars, large, small, place = [], [], [], 0.0
    for heading, group in (("Published", published), ("Derived here", derived)):
        if not group:
            continue
        large.append((place, f"<b>{heading}</b>"))
        for exponent, name, colour, hover in group:
            place += 1
            bars.append((place, exponent, colour, hover))
            large.append((place, f" <b>{exponent:.3f}</b>  {name}"))
        place += 1.1
    right = 1.12 * max([0.5, floor or 0, *(bar[1] for bar in bars)])
    limit = []
    if floor is not None:
        top, bottom = 0.45, place - 0.6
        limit = [
            style.band([floor, right], [top] * 2, [bottom] * 2, "", style.GREY),
            style.line([floor] * 2, [top, bottom], "floor", style.ALERT, "dash", 2, **style.QUIET),
        ]
        for line in (
            f"Dashed: the floor's exponent, <b>{floor:.3f}</b> (derived here).",
            "A bar that passes it must assume more.",
        ):
            small.append((place, line))
            place += 0.7
        place += 0.2
    for reason, names in reasons.items():
        for line in textwrap.wrap(f"✗ {'; '.join(names)}: {reason}", 56, subsequent_indent="    "):
            small.append((place, line))
            place += 0.7
    traces = [_words(large, style.FONT_SIZE), _words(small, style.FONT_SIZE - 3)]
    x = style.axis("guaranteed exponent", range=[0, right], showgrid=False)
    y = {"visible": False, "range": [max(place, 10) - 0.3, -0.6]}
    title = "Guarantees, best first"
    return style.quick_figure(
        [*_bars(bars), *limit, *traces], x, y, (), (8, 8, 52), title, showlegend=False
    )


def _bars(bars: list[tuple[Any, ...]]) -> list[Trace]:
    if not bars:
        return []
    rows, exponents, colours, hovers = map(list, zip(*bars, strict=True))
    fills = [style.translucent(colour, 0.3) for colour in colours]
    marker = {"color": fills, "line": {"color": colours, "width": 1.5}}
    hover = {"hovertext": hovers, "hovertemplate": "%{hovertext}<extra></extra>"}
    shape = {"type": "bar", "orientation": "h", "width": 0.86}
    return [{"x": exponents, "y": rows, "marker": marker, **shape, **hover}]


def _words(lines: list[tuple[float, str]], size: int) -> Trace:
    text = {"text": [words for _, words in lines], "textfont": {"size": size}, "cliponaxis": False}
    trace = style.line(np.zeros(len(lines)), [row for row, _ in lines], "", style.GREY, mode="text")
    return trace | text | style.QUIET | {"textposition": "middle right"}


def best_guarantees(grid: pd.DataFrame, gamma: float | None = None) -> Figure:
    """Each method's best guarantee against γ, from a ``grid`` of `core.guarantee_grid` at one α.

    ``gamma`` is marked. If the grid has a column floor, the exponents above it are shaded.
    """
    gammas = grid["gamma"].to_numpy()
    lines: list[tuple[Any, ...]] = [
        (method, name, style.method_colour(method), *stroke)
        for (method, name), stroke in zip(_names(grid).items(), cycle(_STROKES))
    ]
    traces = [
        style.line(gammas, values, *looks)
        for column, *looks in sorted(lines, key=lambda line: -line[-1])
        if np.isfinite(values := grid[column].to_numpy()).any()
    ]
    marked = [] if gamma is None else [style.upright(gamma, f"γ = {gamma:g}")]
    x = style.axis(symbols.GAMMA, range=[gammas.min(), gammas.max()])
    y = style.axis("best exponent that applies", rangemode="tozero")
    if "floor" in grid:
        top = 1.12 * np.nanmax(grid[[*families(), "floor"]].to_numpy())
        floor, ceiling = grid["floor"], np.full(len(gammas), top)
        past = style.band(gammas, floor, ceiling, "past the floor", style.GREY)
        edge = style.line(gammas, floor, "", style.ALERT, "dash", 1.5, **style.QUIET)
        traces = [past | {"legendrank": 1001}, edge, *traces]
        y["range"] = [0, top]
    return style.quick_figure(traces, x, y, marked, title="Each method's best guarantee")


def winners(grid: pd.DataFrame, alpha: float, gamma: float, boundary: str = "") -> Figure:
    """The method with the best guarantee at each place of a ``grid`` from `core.guarantee_grid`.

    Where fewer than two methods apply, the map says "no comparison". It shows the part where the
    most methods compete, and the place (``alpha``, ``gamma``), which gets a star. The winner also
    depends on the grid's ``boundary``, so the title gives that name.
    """
    alphas, column = np.unique(grid["alpha"], return_inverse=True)
    gammas, row = np.unique(grid["gamma"], return_inverse=True)
    compared = grid["compared"].to_numpy()
    contested = compared == compared.max() if compared.max() > 1 else compared >= 0
    x, across = _window(alphas, column[contested], alpha)
    y, up = _window(gammas, row[contested], gamma)
    shape = len(gammas), len(alphas)
    outcome, lead = np.full(shape, "", object), np.zeros(shape)
    outcome[row, column] = np.where(compared > 1, grid["winner"].to_numpy(), "")
    lead[row, column] = grid["lead"].to_numpy().round(3)
    alphas, gammas = alphas[across], gammas[up]
    outcome, lead = outcome[up, across], lead[up, across]
    looks = {key: (name, style.method_colour(key)) for key, name in _names(grid).items()}
    looks |= {"tie": ("a tie", _TIE), "": ("no comparison", _NO_COMPARISON)}
    traces, labels = [], []
    for key, (name, colour) in looks.items():
        if not (cells := outcome == key).any():
            continue
        margin = " leads by %{z:.3f}" * (key in families())
        area = {
            "type": "heatmap", "x": _edges(alphas), "y": _edges(gammas),
            "z": np.where(cells, lead, np.nan), "name": name, "showlegend": False,
            "colorscale": [[0, colour], [1, colour]], "showscale": False, "hoverongaps": False,
            "hovertemplate": f"α = %{{x:.3~g}}, γ = %{{y:.3~g}}<br>{name}{margin}<extra></extra>",
        }  # fmt: skip
        traces += [style.swatch(name, colour), area]
        places = np.argwhere(cells)
        i, j = places[np.abs(places - np.median(places, axis=0)).sum(axis=1).argmin()]
        if key and cells.mean() > 0.02:
            ink = {"font": {"color": style.INK}, "bgcolor": "#ffffff", "showarrow": False}
            labels.append(
                {"x": alphas[j], "y": gammas[i], "text": families().get(key, name), **ink}
            )
    star = style.marks([alpha], [gamma], "your α and γ", style.ALERT, "star", 20, cliponaxis=False)
    star["marker"]["line"] = {"color": "#ffffff", "width": 1.5}
    axes = (
        style.axis(symbols.ALPHA, range=x, showgrid=False),
        style.axis(symbols.GAMMA, range=y, showgrid=False),
    )
    where = f"on the {style.plain(boundary)}" if boundary else "at each α and γ"
    return style.quick_figure([*traces, star], *axes, labels, title=f"The best guarantee {where}")


def _names(grid: pd.DataFrame) -> dict[str, str]:
    """The families' names, marked if any of their exponents in the grid is derived here."""
    ours = " ".join(set(grid["derived"].tolist())).split()
    return {
        key: name + " (partly derived here)" * (key in ours) for key, name in families().items()
    }


def _edges(places: Floats) -> Floats:
    """The ends of the cells about rising places."""
    steps = np.diff(places) if len(places) > 1 else np.array([0.1])
    return np.append(
        places - np.append(steps[0], steps)[: len(places)] / 2, places[-1] + steps[-1] / 2
    )


def _window(places: Floats, wanted: Floats, own: float) -> tuple[list[float], slice]:
    """An axis range, and its places: the wanted ones, the user's own, and three on either side."""
    wanted = np.append(wanted, np.abs(places - own).argmin())
    part = slice(max(wanted.min() - 3, 0), wanted.max() + 4)
    edges = _edges(places[part])
    return [min(edges[0], own), max(edges[-1], own)], part
