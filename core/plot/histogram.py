"""The histogram rule's cells on the map."""

import reprlib
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from .._arrays import Floats
from .._errors import InputError
from ..distributions.planar import PlanarDistribution, check_planar
from ..rules.histogram.report import CellReport
from . import maps, svg
from .style import Figure, Trace
from .svg import Fill
from .tables import numeric_columns

Tooltip = dict[str, NDArray[Any]]
"""Each line's name, and its values as an array indexed [x₁, x₂]."""

_MAX_CELLS_PER_AXIS = 250
"""A finer grid is subsampled at this many points along each axis, and has no tooltips."""

_SHADES = {
    0.0: Fill("< 0.1%", "#eef0f4"),
    0.001: Fill("0.1–1%", "#fbd9dd"),
    0.01: Fill("1–10%", "#f4a3ae"),
    0.1: Fill("10–50%", "#e65a6e"),
    0.5: Fill("≥ 50%", "#b3203a"),
}
"""By the least chance of a wrong vote that has the shade. They darken in order, in one hue."""


def cells(
    P: PlanarDistribution,
    report: CellReport,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    title: str = "What each cell says",
) -> Figure:
    """Draw a map of each cell's vote, with wrong, empty and tied cells marked.

    A cell's tooltip gives its counts, vote and cost. For d > 2 the map is the slice where the other
    coordinates are 0.

    Parameters
    ----------
    P : the distribution of the report, whose boundary is drawn.
    report : the result of `core.cell_report`.
    X, y : the sample. It is drawn if d = 2 and it has at most 3,000 points.
    title : the map's title.
    """
    check_planar(P)
    if not isinstance(report, CellReport):
        raise InputError(f"report must come from cell_report; got {reprlib.repr(report)}.")
    grid = _DrawnGrid(report.edges, report.table)
    edges = grid.edges
    positives, negatives, label = grid["positives"], grid["negatives"], grid["label"]
    is_tie = (positives == negatives) & (label > 0)
    marked = {
        maps.EMPTY: is_tie & (positives == 0),
        maps.TIED: is_tie & (positives > 0),
        maps.WRONG: grid["wrong"],
    }
    points, sample_legend = maps.draw_sample_over_rule(P, X, y)
    elements = [
        svg.background(maps.PREDICTS_POSITIVE),
        svg.cells(label < 0, edges, maps.PREDICTS_NEGATIVE),
        *(svg.cells(selected, edges, fill) for fill, selected in marked.items()),
        svg.cell_edges(edges),
        points,
    ]
    fills = [maps.PREDICTS_POSITIVE, maps.PREDICTS_NEGATIVE]
    fills += [fill for fill, selected in marked.items() if selected.any()]
    traces = [*(fill.legend_entry() for fill in fills), *sample_legend, *maps.boundary(P)]
    measure = "weight" if report.is_weighted else "points"
    tooltip = {
        f"{measure} labelled +1": positives,
        f"{measure} labelled −1": negatives,
        "vote": np.where(label > 0, "+1", "−1"),
        "cost" if P.d == 2 else "cost of its whole column": _three_digits(grid["cost"]),
    }
    return grid.square_map(traces, elements, tooltip, title=title)


def wrong_votes(P: PlanarDistribution, table: pd.DataFrame) -> Figure:
    """Draw a map on which a cell is the darker, the likelier its vote is to be wrong.

    Parameters
    ----------
    P : the distribution of the table, whose boundary is drawn.
    table : the result of `core.wrong_vote_chances`.
    """
    check_planar(P)
    left, *_ = numeric_columns(table, "x1", "expected_points", "mean_label", "chance")
    edges = np.append(np.unique(left), 1)
    if len(table) != (len(edges) - 1) ** 2:
        raise InputError(f"table must have all rows of wrong_vote_chances; got {len(table)}.")
    grid = _DrawnGrid(edges, table)
    chance = grid["chance"]
    shade = np.searchsorted(list(_SHADES), chance, side="right") - 1
    elements = [svg.cells(shade == k, grid.edges, fill) for k, fill in enumerate(_SHADES.values())]
    elements.append(svg.cell_edges(grid.edges))
    traces = [*(fill.legend_entry() for fill in _SHADES.values()), *maps.boundary(P)]
    tooltip = {
        "points expected": _three_digits(grid["expected_points"]),
        "mean label": grid["mean_label"].round(3),
        "chance of a wrong vote": _three_digits(chance),
    }
    return grid.square_map(traces, elements, tooltip, title="Chance of a wrong vote")


class _DrawnGrid:
    """A table with a row for each cell of a grid, subsampled if the cells are too many to draw."""

    def __init__(self, edges: Floats, table: pd.DataFrame) -> None:
        self._table = table
        self._per_axis = len(edges) - 1
        self._is_subsampled = self._per_axis > _MAX_CELLS_PER_AXIS
        self.edges, self._indices = edges, np.arange(self._per_axis)
        if self._is_subsampled:
            self.edges = np.linspace(-1, 1, _MAX_CELLS_PER_AXIS + 1)
            centres = (self.edges[1:] + self.edges[:-1]) / 2
            self._indices = np.searchsorted(edges, centres, "right") - 1

    def __getitem__(self, column: str) -> NDArray[Any]:
        """The column's values in the cells that are drawn, indexed [x₁, x₂]."""
        values = self._table[column].to_numpy().reshape(self._per_axis, -1)
        return values[self._indices[:, None], self._indices]

    def square_map(
        self, traces: list[Trace], elements: list[str], tooltip: Tooltip, *, title: str
    ) -> Figure:
        """The map of these SVG elements, with a tooltip on each cell unless it is subsampled."""
        if self._is_subsampled:
            meta = maps.readings(tooltip)
        else:
            rows = [[name, values.ravel()] for name, values in tooltip.items()]
            meta = {"grid": {"edges": self.edges.round(10), "rows": rows}}
            traces = [*traces, _hover_trace(self.edges, tooltip)]
        return maps.square_map(traces, [svg.layer(elements)], title=title, meta=meta)


def _three_digits(values: Floats) -> Floats:
    """Each value to three significant digits, which takes only a few bytes of JSON."""
    scale = 10.0 ** (2 - np.floor(np.log10(np.maximum(values, 1e-20))))
    return np.rint(values * scale) / scale


def _hover_trace(edges: Floats, tooltip: Tooltip) -> Trace:
    """An invisible heatmap, which gives the dashboard's tooltips in a notebook.

    The ``tooltip`` has two numbers, then perhaps a text, and last another number.
    """
    first, second, *text, last = (values.T for values in tooltip.values())
    fields = ("customdata[0]", "customdata[1]", *["text"] * len(text), "z:.3~g")
    lines = (f"{name}: %{{{field}}}" for name, field in zip(tooltip, fields, strict=True))
    return {
        "type": "heatmap", "meta": "hover", "x": edges, "y": edges, "z": last,
        "text": text[0] if text else None, "customdata": np.dstack([first, second]),
        "opacity": 0, "showscale": False, "hovertemplate": "<br>".join(lines) + "<extra></extra>",
    }  # fmt: skip
