"""The histogram rule's cells on the map."""

import reprlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arrays import Floats
from .._errors import InputError
from ..distributions.planar import PlanarDistribution, check_planar
from ..rules.histogram.report import CellReport
from . import maps, svg
from .style import Figure, Trace

_MAX_CELLS_PER_AXIS = 250
"""A finer grid is subsampled at this many points along each axis, and has no tooltips."""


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
    per_axis = len(report.edges) - 1
    is_subsampled = per_axis > _MAX_CELLS_PER_AXIS
    edges, indices = report.edges, np.arange(per_axis)
    if is_subsampled:
        edges = np.linspace(-1, 1, _MAX_CELLS_PER_AXIS + 1)
        indices = np.searchsorted(report.edges, (edges[1:] + edges[:-1]) / 2, "right") - 1

    def on_grid(column: str) -> NDArray[Any]:
        return report.table[column].to_numpy().reshape(per_axis, -1)[indices[:, None], indices]

    positives, negatives, label = on_grid("positives"), on_grid("negatives"), on_grid("label")
    is_tie = (positives == negatives) & (label > 0)
    marked = {
        maps.EMPTY: is_tie & (positives == 0),
        maps.TIED: is_tie & (positives > 0),
        maps.WRONG: on_grid("wrong"),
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
    meta = {}
    if not is_subsampled:
        measure = "weight" if report.is_weighted else "points"
        tooltip = {
            f"{measure} labelled +1": positives,
            f"{measure} labelled −1": negatives,
            "vote": np.where(label > 0, "+1", "−1"),
            "cost" if P.d == 2 else "cost of its whole column": _three_digits(on_grid("cost")),
        }
        rows = [[name, values.ravel()] for name, values in tooltip.items()]
        meta["grid"] = {"edges": edges.round(10), "rows": rows}
        traces.append(_hover_trace(edges, tooltip))
    return maps.square_map(traces, [svg.layer(elements)], title=title, meta=meta)


def _three_digits(values: Floats) -> Floats:
    """Each value to three significant digits, which takes only a few bytes of JSON."""
    scale = 10.0 ** (2 - np.floor(np.log10(np.maximum(values, 1e-20))))
    return np.rint(values * scale) / scale


def _hover_trace(edges: Floats, tooltip: dict[str, NDArray[Any]]) -> Trace:
    """An invisible heatmap, which gives the dashboard's tooltips in a notebook.

    ``tooltip`` has the two counts, the vote and the cost by name, as arrays indexed [x₁, x₂].
    """
    positives, negatives, vote, cost = (values.T for values in tooltip.values())
    fields = ("customdata[0]", "customdata[1]", "text", "z:.3~g")
    lines = (f"{name}: %{{{field}}}" for name, field in zip(tooltip, fields, strict=True))
    return {
        "type": "heatmap", "meta": "hover", "x": edges, "y": edges, "z": cost, "text": vote,
        "customdata": np.dstack([positives, negatives]), "opacity": 0, "showscale": False,
        "hovertemplate": "<br>".join(lines) + "<extra></extra>",
    }  # fmt: skip
