"""The histogram rule's cells on the map."""

import reprlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arrays import Floats
from .._errors import InputError
from ..distributions.planar import PlanarDistribution, check_planar
from ..rules.histogram.report import CellReport
from . import maps, vector
from .style import Figure, Trace

_MOST_ACROSS = 250
"""A finer grid is drawn by the cells at this many places along each axis, and has no tooltips."""


def cells(
    P: PlanarDistribution,
    report: CellReport,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    title: str = "What each cell says",
) -> Figure:
    """A map of each cell's vote, with wrong, empty and tied cells told apart.

    Hovering a cell gives its counts, vote and cost. For d > 2 the map is the slice where the other
    coordinates are 0.

    Parameters
    ----------
    P : the distribution of the report, whose boundary is drawn.
    report : the result of `core.cell_report`.
    X, y : the sample. It is drawn if d = 2 and it has at most 3,000 points.
    title : the words over the map.
    """
    check_planar(P)
    if not isinstance(report, CellReport):
        raise InputError(f"report must come from cell_report; got {reprlib.repr(report)}.")
    count = len(report.edges) - 1
    edges, shown = report.edges, np.arange(count)
    if count > _MOST_ACROSS:
        edges = np.linspace(-1, 1, _MOST_ACROSS + 1)
        shown = np.searchsorted(report.edges, (edges[1:] + edges[:-1]) / 2, "right") - 1
    positives, negatives, label, wrong, cost = (
        report.table[name].to_numpy().reshape(count, count)[shown[:, None], shown]
        for name in ("positives", "negatives", "label", "wrong", "cost")
    )
    level = (positives == negatives) & (label > 0)
    special = {
        maps.EMPTY: level & (positives == 0),
        maps.TIED: level & (positives > 0),
        maps.WRONG: wrong,
    }
    points, keys = maps.marks_over_a_rule(P, X, y)
    marks = [
        vector.ground(maps.SAYS_POSITIVE),
        vector.cells(label < 0, edges, maps.SAYS_NEGATIVE),
        *(vector.cells(chosen, edges, fill) for fill, chosen in special.items()),
        vector.cell_edges(edges),
        points,
    ]
    fills = [
        maps.SAYS_POSITIVE,
        maps.SAYS_NEGATIVE,
        *(one for one in special if special[one].any()),
    ]
    traces = [*(fill.swatch() for fill in fills), *keys, *maps.boundary(P)]
    meta = {}
    if count <= _MOST_ACROSS:
        rows = {
            "points labelled +1": positives,
            "points labelled −1": negatives,
            "vote": np.where(label > 0, "+1", "−1"),
            "cost" if P.d == 2 else "cost of its whole column": _three_digits(cost),
        }
        listed = [[name, values.ravel()] for name, values in rows.items()]
        meta["grid"] = {"edges": edges.round(10), "rows": listed}
        traces.append(_hover(edges, rows))
    return maps.square(traces, [vector.layer(marks)], title, meta)


def _three_digits(values: Floats) -> Floats:
    """Each value to three significant digits, which a frame can send in a few bytes."""
    scale = 10.0 ** (2 - np.floor(np.log10(np.maximum(values, 1e-20))))
    return np.rint(values * scale) / scale


def _hover(edges: Floats, rows: dict[str, NDArray[Any]]) -> Trace:
    """The same tooltips for a notebook, where Plotly gives them."""
    positives, negatives, vote, cost = (values.T for values in rows.values())
    fields = ("customdata[0]", "customdata[1]", "text", "z:.3~g")
    lines = (f"{name}: %{{{field}}}" for name, field in zip(rows, fields, strict=True))
    return {
        "type": "heatmap", "meta": "hover", "x": edges, "y": edges, "z": cost, "text": vote,
        "customdata": np.dstack([positives, negatives]), "opacity": 0, "showscale": False,
        "hovertemplate": "<br>".join(lines) + "<extra></extra>",
    }  # fmt: skip
