"""Guaranteed exponents over a grid of α and γ: against γ, and as a map of the best method."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._arrays import Bools, Floats, Ints
from ..theory import symbols
from ..theory.rates import families
from . import style
from .style import Annotation, Figure, Trace

_DASHES_AND_WIDTHS = (("solid", 4), ("dash", 4), ("solid", 9), ("dot", 4))
"""Guarantees often coincide, so one line must show through another."""

_TIE_COLOUR = "#f2d45c"
_NO_COMPARISON_COLOUR = style.translucent(style.GREY, opacity=0.22)
_MIN_LABELLED_SHARE = 0.02
"""A region that covers less of the map is named only in the legend."""

_PADDING_CELLS = 3


def best_guarantees(grid: pd.DataFrame, gamma: float | None = None) -> Figure:
    """Draw each method's best guarantee against γ.

    Parameters
    ----------
    grid : the result of `core.guarantee_grid` at one α. If it has a further column ``floor``, the
        exponents above that are shaded.
    gamma : a value to mark.
    """
    gammas = grid["gamma"].to_numpy()
    traces = []
    for (key, name), (dash, width) in zip(_family_names(grid).items(), cycle(_DASHES_AND_WIDTHS)):
        exponents = grid[key].to_numpy()
        if np.isfinite(exponents).any():
            colour = style.method_colour(key)
            traces.append(style.line(gammas, exponents, name, colour, dash=dash, width=width))
    traces.sort(key=lambda trace: -trace["line"]["width"])  # The widest lies underneath.
    y_axis = style.axis("best exponent that applies", rangemode="tozero")
    if "floor" in grid:
        top = 1.12 * np.nanmax(grid[[*families(), "floor"]].to_numpy())
        floor = grid["floor"]
        shaded = style.band(gammas, floor, np.full(len(gammas), top), "past the floor", style.GREY)
        edge = style.line(gammas, floor, "", style.ALERT, dash="dash", width=1.5)
        traces = [shaded | {"legendrank": 1001}, edge | style.NO_HOVER, *traces]
        y_axis["range"] = [0, top]
    return style.fixed_margin_figure(
        traces,
        style.axis(symbols.GAMMA, range=[gammas.min(), gammas.max()]),
        y_axis,
        title="Each method's best guarantee",
        annotations=[] if gamma is None else [style.vertical_line(gamma, f"γ = {gamma:g}")],
    )


def winners(grid: pd.DataFrame, alpha: float, gamma: float, boundary: str = "") -> Figure:
    """Draw a map of the method with the best guarantee at each α and γ.

    Where fewer than two methods apply, the map says "no comparison". It is cropped to the part
    where the most methods apply, and the marked point.

    Parameters
    ----------
    grid : the result of `core.guarantee_grid`.
    alpha, gamma : the point to mark with a star.
    boundary : the name of the grid's boundary, for the title, since the winner depends on it.
    """
    alphas, column = np.unique(grid["alpha"], return_inverse=True)
    gammas, row = np.unique(grid["gamma"], return_inverse=True)
    compared = grid["compared"].to_numpy()
    in_view = compared == compared.max() if compared.max() > 1 else np.ones(len(grid), bool)
    x_range, columns = _crop(alphas, column[in_view], alpha)
    y_range, rows = _crop(gammas, row[in_view], gamma)
    winner = np.full((len(gammas), len(alphas)), "", object)
    winner[row, column] = np.where(compared > 1, grid["winner"].to_numpy(), "")
    lead = np.zeros(winner.shape)
    lead[row, column] = grid["lead"].to_numpy().round(3)
    alphas, gammas = alphas[columns], gammas[rows]
    winner, lead = winner[rows, columns], lead[rows, columns]

    outcomes = {key: (name, style.method_colour(key)) for key, name in _family_names(grid).items()}
    outcomes |= {"tie": ("a tie", _TIE_COLOUR), "": ("no comparison", _NO_COMPARISON_COLOUR)}
    traces, labels = [], []
    for key, (name, colour) in outcomes.items():
        region = winner == key
        if not region.any():
            continue
        verdict = f"{name} leads by %{{z:.3f}}" if key in families() else name
        heatmap = {
            "type": "heatmap",
            "x": _cell_edges(alphas),
            "y": _cell_edges(gammas),
            "z": np.where(region, lead, np.nan),
            "name": name,
            "colorbar": {"title": {"text": "lead"}},  # It is not drawn, and names z in the table.
            "showlegend": False,
            "colorscale": [[0, colour], [1, colour]],
            "showscale": False,
            "hoverongaps": False,
            "hovertemplate": f"α = %{{x:.3~g}}, γ = %{{y:.3~g}}<br>{verdict}<extra></extra>",
        }
        traces += [style.legend_fill(name, colour), heatmap]
        if key and region.mean() > _MIN_LABELLED_SHARE:
            labels.append(_region_label(families().get(key, name), region, alphas, gammas))
    star = style.markers(
        [alpha], [gamma], "your α and γ", style.ALERT, symbol="star", size=20, cliponaxis=False
    )
    star["marker"]["line"] = {"color": style.WHITE, "width": 1.5}
    where = f"on the {style.escape(boundary)}" if boundary else "at each α and γ"
    return style.fixed_margin_figure(
        [*traces, *_borders(winner, alphas, gammas), star],
        style.axis(symbols.ALPHA, range=x_range, showgrid=False),
        style.axis(symbols.GAMMA, range=y_range, showgrid=False),
        title=f"The best guarantee {where}",
        annotations=labels,
    )


def _family_names(grid: pd.DataFrame) -> dict[str, str]:
    """The families' names by key, marked if any of their exponents in the grid is derived here."""
    derived = " ".join(set(grid["derived"].tolist())).split()
    return {
        key: f"{name} (partly derived here)" if key in derived else name
        for key, name in families().items()
    }


def _borders(winner: NDArray[Any], alphas: Floats, gammas: Floats) -> list[Trace]:
    """Lines between the cells of ``winner``, indexed [γ, α], that differ.

    They are dark with a light rim, so that they show on every colour and on either page.
    """
    x, y = _cell_edges(alphas), _cell_edges(gammas)
    row, column = np.nonzero(winner[:, 1:] != winner[:, :-1])
    vertical = [x[column + 1], x[column + 1], y[row], y[row + 1]]
    row, column = np.nonzero(winner[1:] != winner[:-1])
    horizontal = [x[column], x[column + 1], y[row + 1], y[row + 1]]
    x0, x1, y0, y1 = np.hstack([vertical, horizontal]).round(4)
    gaps = np.full(len(x0), np.nan)
    xs, ys = (np.column_stack([*ends, gaps]).ravel() for ends in ((x0, x1), (y0, y1)))
    return [
        style.line(xs, ys, "", colour, width=width, **style.NO_HOVER)
        for colour, width in ((style.WHITE, 3.5), (style.INK, 1.5))
    ]


def _region_label(text: str, region: Bools, alphas: Floats, gammas: Floats) -> Annotation:
    """A label on the cell of ``region``, indexed [γ, α], that is nearest to the region's median."""
    cells = np.argwhere(region)
    row, column = cells[np.abs(cells - np.median(cells, axis=0)).sum(axis=1).argmin()]
    return {
        "x": alphas[column],
        "y": gammas[row],
        "text": text,
        "font": {"color": style.INK},
        "bgcolor": style.WHITE,
        "showarrow": False,
    }


def _cell_edges(centres: Floats) -> Floats:
    """The m + 1 edges of the cells around m ascending centres. A single cell is 0.1 wide."""
    steps = np.diff(centres) if len(centres) > 1 else np.array([0.1])
    step_before = np.append(steps[0], steps)[: len(centres)]
    return np.append(centres - step_before / 2, centres[-1] + steps[-1] / 2)


def _crop(centres: Floats, indices: Ints, marked: float) -> tuple[list[float], slice]:
    """An axis range that shows these indices and the marked value, and its slice of ``centres``."""
    indices = np.append(indices, np.abs(centres - marked).argmin())
    shown = slice(max(indices.min() - _PADDING_CELLS, 0), indices.max() + _PADDING_CELLS + 1)
    edges = _cell_edges(centres[shown])
    return [min(edges[0], marked), max(edges[-1], marked)], shown
