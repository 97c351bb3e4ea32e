"""The near/far split on the map, and the risk on its parts.

The contours of Δ on the map are only for display. They come from marching squares on a 51 × 51
grid of distances to the boundary's polyline, and are right to about 0.02.
"""

import numpy as np
import pandas as pd
from contourpy import ContourGenerator, LineType, contour_generator

from .._arrays import Floats
from .._errors import InputError
from ..distributions.planar import PlanarDistribution, check_planar
from ..integrals.derived_tables import derived_table
from ..margins.split import NearFarSplit
from ..theory import symbols
from . import maps, style, svg
from .style import Figure, Trace

NEAR_COLOUR = style.VIOLET
FAR_COLOUR = style.GREEN

_NEAR_ONLY = svg.Fill("near only", "#cdb9f5")
_BOTH = svg.Fill("both", "#d3ecd2", hatch="\\", hatch_colour="#b394ef")
_FAR_ONLY = svg.Fill("far only", "#d3ecd2")
_NEITHER = svg.Fill("neither", style.WHITE, hatch=".", hatch_colour=style.GREY)

_MAX_CELLS_WITH_TOOLTIPS = 50**2
"""Smaller cells are under 8 pixels wide, and their tooltips would slow a drag."""

_GRID = np.linspace(-1, 1, 51)
_STRIPS_PER_UNIT = 100
"""The boundary's points are rounded to this many values of x₁ per unit: by a pixel at most."""


def split_map(
    P: PlanarDistribution, split: NearFarSplit, cells: pd.DataFrame | None = None
) -> Figure:
    """Draw the cells that are near, far, both and neither, with the contours Δ = r and Δ = 3r.

    Parameters
    ----------
    P : a distribution whose η depends on x₁ and x₂ alone.
    split : the result of `core.near_far_split` on P.
    cells : the table of a `core.cell_report` with the same s, whose wrong cells are then hatched.
    """
    check_planar(P)
    near, far = split.near, split.far
    parts = {
        _NEAR_ONLY: near & ~far,
        _BOTH: near & far,
        _FAR_ONLY: far & ~near,
        _NEITHER: ~near & ~far,
    }
    layers = {"near": near, "far": far}
    if cells is not None:
        if len(cells) != near.size:
            raise InputError(f"cells must have the split's {near.size} rows; got {len(cells)}.")
        parts[maps.WRONG] = layers["wrong"] = cells["wrong"].to_numpy().reshape(near.shape)
    parts = {fill: selected for fill, selected in parts.items() if selected.any()}
    elements = [svg.cells(selected, split.edges, fill) for fill, selected in parts.items()]
    elements.append(svg.cell_edges(split.edges))
    traces = [*(fill.legend_entry() for fill in parts), *maps.boundary(P)]
    if contours := _signed_distance_contours(P):
        traces += _contour_line(contours, split.r, "Δ = r", dash="dash")
        traces += _contour_line(contours, 3 * split.r, "Δ = 3r", dash="dot")
    if near.size > _MAX_CELLS_WITH_TOOLTIPS:
        meta = maps.readings(layers, split.edges)
    else:
        rows = [[name, values.ravel()] for name, values in layers.items()]
        meta = {"grid": {"edges": split.edges.round(10), "rows": rows}}
    return maps.square_map(traces, [svg.layer(elements)], title="Near and far cells", meta=meta)


@derived_table(keep=2)  # One for each of two settings that are compared.
def _signed_distance_contours(P: PlanarDistribution) -> ContourGenerator | None:
    """The contours of Δ times the class's sign, or None if there is no boundary.

    With the sign, Δ is smooth across the boundary, and so interpolates well.
    """
    x1, x2 = P.outline()
    is_vertex = np.isfinite(x1)
    if not is_vertex.any():
        return None
    distance = _distance_to_points(x1[is_vertex], x2[is_vertex])
    signed = np.copysign(distance, P.signal(*np.meshgrid(_GRID, _GRID)))
    return contour_generator(_GRID, _GRID, signed, line_type=LineType.ChunkCombinedNan)


def _distance_to_points(x1: Floats, x2: Floats) -> Floats:
    """The sup-norm distance from each node of the grid to the nearest point, indexed [x₂, x₁].

    The points are grouped into vertical strips. The distance to a strip is the greater of the
    horizontal distance to it and the least vertical distance to one of its points.
    """
    order = np.argsort(x1)
    strips, starts = np.unique(np.rint(x1[order] * _STRIPS_PER_UNIT), return_index=True)
    vertical = np.minimum.reduceat(np.abs(x2[order, None] - _GRID, dtype=np.float32), starts)
    horizontal = np.abs(strips[:, None] / _STRIPS_PER_UNIT - _GRID, dtype=np.float32)
    return np.maximum(vertical[:, :, None], horizontal[:, None, :]).min(axis=0)


def _contour_line(
    contours: ContourGenerator, distance: float, name: str, *, dash: str
) -> list[Trace]:
    """The line Δ = ``distance`` on both sides of the boundary, if the map holds any of it."""
    gap = np.full((1, 2), np.nan)
    pieces = []
    for level in (distance, -distance):
        vertices = contours.lines(level)[0][0]
        if vertices is not None:
            pieces += [vertices, gap]
    if not pieces:
        return []
    x1, x2 = np.concatenate(pieces).T
    return maps.dark_line(x1, x2, name, dash=dash)


def risk_on_parts(table: pd.DataFrame, s: float, r: float | None = None) -> Figure:
    """Draw the true excess risk on the near and on the far cells, against r.

    Parameters
    ----------
    table : the result of `core.split_risks`.
    s : the side of the rule's cells. The range r < s/2, where a cell can be neither, is shaded.
    r : a value to mark.
    """
    rs, total = table["r"].to_numpy(), table["excess_risk"].to_numpy()
    top = 1.08 * max(total.max(), 1e-6)
    traces = [
        style.line(rs, total, "all cells", style.GREY, width=7),
        style.line(rs, table["near"], "near cells", NEAR_COLOUR),
        style.line(rs, table["far"], "far cells", FAR_COLOUR, dash="dash"),
    ]
    if table["neither_cells"].any():
        traces.append(style.line(rs, table["neither"], "in neither", style.ALERT, dash="dot"))
    if rs.min() < s / 2:
        traces.append(style.band([rs.min(), s / 2], [0, 0], [top, top], "r < s/2", style.ALERT))
    return style.fixed_margin_figure(
        traces,
        style.log_axis(symbols.R, rs),
        style.axis("true excess risk", range=[-0.02 * top, top], exponentformat="power"),
        title="Where the risk lies",
        annotations=[] if r is None else [style.vertical_line(r, f"r = {r:g}", log=True)],
    )
