"""The near/far split on the map, and the risk on its parts."""

from functools import lru_cache

import numpy as np
import pandas as pd
from contourpy import ContourGenerator, LineType, contour_generator

from .._arrays import Floats
from .._errors import InputError
from ..distributions.planar import PlanarDistribution, check_planar
from ..margins.split import NearFarSplit
from ..theory import symbols
from . import maps, style, vector
from .style import Figure, Trace

NEAR, FAR = style.VIOLET, style.GREEN

_NEAR_ONLY = vector.Fill("near only", "#cdb9f5")
_BOTH = vector.Fill("both", "#d3ecd2", "\\", "#b394ef")
_FAR_ONLY = vector.Fill("far only", "#d3ecd2")
_NEITHER = vector.Fill("neither", "#ffffff", ".", style.GREY)

_NODES = np.linspace(-1, 1, 51)
_STRIPS = 100
"""Strips to a unit of x₁. Points of the boundary move to the nearest, by a pixel at most."""


def split_map(
    P: PlanarDistribution, split: NearFarSplit, cells: pd.DataFrame | None = None
) -> Figure:
    """The cells that are near, far, both and neither, with the lines Δ = r and Δ = 3r.

    ``split`` comes from `near_far_split` on the distribution ``P``. ``cells`` is the table of a
    `cell_report` with the same s, whose wrong cells are then marked.
    """
    check_planar(P)
    near, far, edges = split.near, split.far, split.edges
    parts = {_NEAR_ONLY: near & ~far, _BOTH: near & far, _FAR_ONLY: far & ~near}
    parts[_NEITHER] = ~near & ~far
    if cells is not None:
        if len(cells) != near.size:
            raise InputError(f"cells must have the split's {near.size} rows; got {len(cells)}.")
        parts[maps.WRONG] = cells["wrong"].to_numpy().reshape(near.shape)
    drawn = {fill: chosen for fill, chosen in parts.items() if chosen.any()}
    marks = [vector.cells(chosen, edges, fill) for fill, chosen in drawn.items()]
    traces = [*(fill.swatch() for fill in drawn), *maps.boundary(P)]
    if contours := _contours(P):
        traces += _level(contours, split.r, "Δ = r", "dash")
        traces += _level(contours, 3 * split.r, "Δ = 3r", "dot")
    image = vector.layer([*marks, vector.cell_edges(edges)])
    return maps.square(traces, [image], title="Near and far cells")


@lru_cache(maxsize=2)
def _contours(P: PlanarDistribution) -> ContourGenerator | None:
    """The level lines of Δ, or None if there is no boundary."""
    x1, x2 = P.outline()
    if not (inside := np.isfinite(x1)).any():
        return None
    # With the sign of the class, Δ is smooth across the boundary, and so interpolates well.
    field = np.copysign(_distance(x1[inside], x2[inside]), P.signal(*np.meshgrid(_NODES, _NODES)))
    return contour_generator(_NODES, _NODES, field, line_type=LineType.ChunkCombinedNan)


def _distance(x1: Floats, x2: Floats) -> Floats:
    """The sup-norm distance from each node to these points: within each strip, then across."""
    order = np.argsort(x1)
    strips, starts = np.unique(np.rint(x1[order] * _STRIPS), return_index=True)
    up = np.minimum.reduceat(np.abs(x2[order, None] - _NODES, dtype=np.float32), starts)
    across = np.abs(strips[:, None] / _STRIPS - _NODES, dtype=np.float32)
    return np.maximum(up[:, :, None], across[:, None, :]).min(axis=0)


def _level(contours: ContourGenerator, distance: float, name: str, dash: str) -> list[Trace]:
    pieces = [contours.lines(level)[0][0] for level in (distance, -distance)]
    gap = np.full((1, 2), np.nan)
    parts = [part for one in pieces if one is not None for part in (one, gap)]
    if not parts:
        return []
    x1, x2 = np.concatenate(parts).T
    return maps.outlined(x1, x2, name, dash)


def risk_on_parts(table: pd.DataFrame, s: float, r: float | None = None) -> Figure:
    """The true excess risk on the near and on the far cells, against r.

    ``table`` comes from `split_risks` for a rule with cells of side ``s``. ``r`` marks one split.
    """
    radii, total = table["r"].to_numpy(), table["excess_risk"].to_numpy()
    top = 1.08 * max(total.max(), 1e-6)
    traces = [
        style.line(radii, total, "all cells", style.GREY, width=7),
        style.line(radii, table["near"], "near cells", NEAR),
        style.line(radii, table["far"], "far cells", FAR, "dash"),
    ]
    if table["neither_cells"].any():
        traces.append(style.line(radii, table["neither"], "in neither", style.ALERT, "dot"))
    if radii.min() < s / 2:
        traces.append(style.band([radii.min(), s / 2], [0, 0], [top, top], "r < s/2", style.ALERT))
    return style.quick_figure(
        traces,
        style.log_axis(symbols.R, radii),
        style.axis("true excess risk", range=[-0.02 * top, top], exponentformat="power"),
        [] if r is None else [style.upright(r, f"r = {r:g}", log=True)],
        title="Where the risk lies",
    )
