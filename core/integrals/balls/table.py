"""The summed-area tables of the mass and the signed mass, from which balls are read.

The finest has 1024² cells. Its error is of second order in the side of a cell where the integrands
are smooth. Coarser copies serve wide balls, since they stay in the processor's cache.
"""

import math

import numpy as np

from ..._arrays import Floats
from ..accuracy import SUM_ACCURACY
from ..derived_tables import derived_table
from ..level_set import LevelSetModel
from ..protocols import PlanarMeasure
from ..rectangles import Rectangles
from ..summed_area import SummedAreaTable, cell_integrals

CELLS = 1024
"""Along each axis. Twice as many would take four times the time to fill, and 67 MB."""

CELL_SIDE = 2 / CELLS

LEAST_RADIUS = 1.5 * CELL_SIDE
"""No smaller ball is read from the table. It gets the mean label of a ball of this radius, and a
mass that is proportional to the d-th power of its radius."""

_COARSEST_LEVEL = 3
"""The table of level j has cells 2^j times as wide. The last takes 266 kB."""

_EXACT_BAND = 5
"""Cells within this many cells of the boundary, where the integrands can be singular, are
integrated adaptively. The others take the midpoint rule. Empirical."""

_STRIP = 32
"""Columns that are filled at a time: few enough for the processor's cache."""


@derived_table(keep=1, megabytes=23)
def ball_tables(P: PlanarMeasure) -> list[SummedAreaTable]:
    """The tables of ``P`` by level, the finest first."""
    padded = np.zeros((CELLS + 1, CELLS + 1, 2))
    if P.level_set is not None:
        _fill_from_level_set(P, P.level_set, cells=padded[1:, 1:])
    else:
        mass, positive, negative = cell_integrals(P, CELLS)
        padded[1:, 1:, 0] = mass
        padded[1:, 1:, 1] = positive - negative
    tables = [SummedAreaTable.bias_corrected(padded)]
    for _ in range(_COARSEST_LEVEL):
        tables.append(tables[-1].coarsened())
    return tables


def coarsest_level(cell_side: float) -> int:
    """The level of the coarsest table whose cells are at most this wide, or 0 if there is none."""
    return min(int(math.log2(max(cell_side / CELL_SIDE, 1))), _COARSEST_LEVEL)


def _fill_from_level_set(P: PlanarMeasure, model: LevelSetModel, cells: Floats) -> None:
    """Write each cell's mass and signed mass into ``cells``, of shape (CELLS, CELLS, 2)."""
    centres = (np.arange(CELLS) + 0.5) * CELL_SIDE - 1
    padded_centres = np.concatenate([[-1], centres, [1]])  # For central differences along x₁.
    near_boundary = np.empty((CELLS, CELLS), bool)
    for start in range(0, CELLS, _STRIP):
        strip = slice(start, start + _STRIP)
        x1, x2 = np.broadcast_arrays(padded_centres[start : start + _STRIP + 2, None], centres)
        g = model.boundary.g(x1, x2)
        change_along_x1 = np.abs(g[2:] - g[:-2]) / 2
        change_along_x2 = np.abs(np.gradient(g[1]))  # The first column's serves the whole strip.
        change_per_cell = change_along_x1 + change_along_x2
        x1, x2, g = x1[1:-1], x2[1:-1], g[1:-1]
        distance = np.abs(g)
        near_boundary[strip] = distance <= _EXACT_BAND * np.maximum(change_per_cell, CELL_SIDE)
        scale = CELL_SIDE**2 / model.normaliser
        # The floor avoids the density's pole. The cells that it affects are overwritten below.
        mass = np.maximum(distance, CELL_SIDE) ** (model.alpha - 1) * scale
        cells[strip, :, 0] = mass
        cells[strip, :, 1] = mass * model.signal_at(g, x1, x2)

    indices = np.divmod(np.flatnonzero(near_boundary), CELLS)
    left, bottom = np.array(indices) * CELL_SIDE - 1
    boxes = Rectangles(left=left, right=left + CELL_SIDE, bottom=bottom, top=bottom + CELL_SIDE)
    mass, positive, negative = P.integrals(boxes, SUM_ACCURACY)
    cells[indices] = np.column_stack([mass, positive - negative])
