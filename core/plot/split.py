"""The near/far split on the map, and the risk on its parts."""

from functools import lru_cache

import numpy as np
import pandas as pd
from contourpy import ContourGenerator, LineType, contour_generator

from .._arrays import Floats
from ..analysis.split import NearFarSplit
from ..distributions import geometry
from ..distributions.boundaries import Boundary
from ..distributions.margin import MarginDistribution
from . import maps, raster, style
from .style import Figure

NEAR, FAR = style.VIOLET, style.GREEN
_NEAR_FILL, _FAR_FILL = "#cdb9f5", "#d3ecd2"
_PALETTE = ("#ffffff", _NEAR_FILL, _FAR_FILL, _FAR_FILL, "#b394ef", style.ALERT, "#ffffff")


@lru_cache(maxsize=16)
def _distance_field(boundary: Boundary) -> tuple[Floats, Floats, Floats]:
    """Δ with the sign of the class, which is smooth across the boundary where Δ is not."""
    x1, x2 = np.meshgrid(np.linspace(-1, 1, 121), np.linspace(-1, 1, 121))
    return x1, x2, np.sign(boundary.g(x1, x2)) * geometry.sup_distance(boundary, x1, x2)


def _level_lines(field: ContourGenerator, distance: float) -> tuple[Floats, Floats]:
    gap = np.full((1, 2), np.nan)
    pieces = [field.lines(level)[0][0] for level in (distance, -distance)]
    parts = [part for one in pieces if one is not None for part in (one, gap)]
    x1, x2 = np.concatenate([*parts, gap]).T
    return x1, x2


def split_map(P: MarginDistribution, split: NearFarSplit) -> Figure:
    """Cells in N_r only, in both, in F_r only and in neither, with the lines Δ = r and 3r."""
    pixels = raster.cell_pixels(split.near + 2 * split.far, split.edges)
    np.putmask(pixels, (pixels == 3) & raster.pattern("\\"), 4)
    np.putmask(pixels, (pixels == 0) & raster.pattern("x"), 5)
    raster.rule_lines(pixels, split.edges, 6)
    field = contour_generator(*_distance_field(P.boundary), line_type=LineType.ChunkCombinedNan)
    traces = [
        style.swatch("near only", _NEAR_FILL),
        style.swatch("both", _FAR_FILL, "\\", NEAR),
        style.swatch("far only", _FAR_FILL),
        style.swatch("neither", "#ffffff", "x", style.ALERT),
        *maps.boundary(P),
        *maps.outlined(*_level_lines(field, split.r), "Δ = r", "dash"),
        *maps.outlined(*_level_lines(field, 3 * split.r), "Δ = 3r", "dot"),
    ]
    return maps.square(traces, [raster.layer(pixels, _PALETTE)])


def risk_on_parts(table: pd.DataFrame, s: float, r: float) -> Figure:
    """From `split_risks`: the excess risk on each part against r."""
    radii, total = table["r"], table["excess_risk"]
    top = 1.08 * max(total.max(), 1e-6)
    traces = [
        style.line(radii, total, "all cells", style.GREY, width=7),
        style.line(radii, table["near"], "near cells, N<sub>r</sub>", NEAR),
        style.line(radii, table["far"], "far cells, F<sub>r</sub>", FAR, "dash"),
        style.line(radii, table["neither"], "cells in neither", style.ALERT, "dot"),
    ]
    if radii.min() < s / 2:
        traces.append(style.band([radii.min(), s / 2], [0, 0], [top, top], "r < s/2", style.ALERT))
    return style.quick_figure(
        traces,
        style.log_axis("r, where near ends and far begins", radii),
        style.axis("true excess risk", range=[-0.02 * top, top], exponentformat="power"),
        [style.upright(r, f"r = {r:g}", log=True)],
    )
