"""Integrals over cells, cumulated along both axes, so that any rectangle is four look-ups."""

import numpy as np
from scipy.interpolate import RegularGridInterpolator

from .._arrays import Floats
from ..distributions.planar import PlanarDistribution
from .rectangles import Rectangles

ROUNDING = 1e-14
"""What differences of cumulated shares can leave where the truth is 0."""

_STRIP = 2**15
"""Cells integrated at a time, which bounds the memory."""


def cumulate(cells: Floats, axes: tuple[int, ...] = (1, 2)) -> Floats:
    """The sums of all cells before each place on these axes. Each axis grows by one."""
    table = np.pad(cells, [(int(axis in axes), 0) for axis in range(cells.ndim)])
    for axis in axes:
        np.cumsum(table, axis, out=table)
    return table


def box_sums(cells: Floats, x1: Floats, x2: Floats, boxes: Rectangles) -> Floats:
    """Rows of integrals over ``boxes``, from those over the cells between the edges x1 and x2.

    Within a cell the integrands count as constant.
    """
    below = RegularGridInterpolator((x1, x2), np.moveaxis(cumulate(cells), 0, -1))
    corner = below(boxes.corners())
    sums = ((corner[3] - corner[2]) - (corner[1] - corner[0])).T
    return np.where(sums < ROUNDING, 0, sums)


def grid_integrals(P: PlanarDistribution, x1: Floats, x2: Floats, care: float = 1) -> Floats:
    """P_X, a₊ and a₋ of the cells between these edges, with shape (3, columns, rows)."""
    cells, columns = np.empty((3, len(x1) - 1, len(x2) - 1)), max(1, _STRIP // len(x2))
    for i in range(0, len(x1) - 1, columns):
        strip = Rectangles.grid(x1[i : i + columns + 1], x2)
        cells[:, i : i + columns] = P.integrals(strip, care).reshape(3, -1, len(x2) - 1)
    return cells


def cell_integrals(P: PlanarDistribution, size: int, care: float = 1) -> Floats:
    """The same for the size² equal cells of the square."""
    edges = np.linspace(-1, 1, size + 1)
    return grid_integrals(P, edges, edges, care)
