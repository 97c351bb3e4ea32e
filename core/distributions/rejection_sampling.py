"""The envelope for rejection sampling from a user's density: a step function that lies above it.

The steps are the cells of a mesh. A step's height comes from the density's values at finitely many
points, so it is an estimate and no bound. Where the density exceeds it, too few points are drawn.
The constants were found by trial. They trade that error against the share of rejected points.
"""

import numpy as np
from scipy.ndimage import maximum_filter

from .._arrays import Floats, Ints
from ..integrals import quadrature
from ..integrals.mesh import Mesh, cells_at
from ..integrals.rectangles import Rectangles
from .peak_search import Density

_SAFETY_FACTOR = 1.02
"""A step is this many times the greatest value seen, to allow for what lies between the points."""

_ROUGH_CELL_FACTOR = 8
"""The nodes of a rough cell may miss its peak, so its step is at least this many times its mean."""

_MAX_FACTOR_FROM_NODES = 30
"""The nodes raise a step to at most this many times its mean. A node may lie on a line or at a
point where the density is high on no area."""

_COARSE_SIDE, _FINEST_SIDE, _REFINEMENT_POINTS = 4, 32, 2**18
"""Every cell is sampled on 4 by 4 points. Doubtful cells then share 2¹⁸ more, up to 32 by 32."""


class Envelope:
    """A step function above ``density``, on the cells of that density's ``mesh``."""

    def __init__(self, mesh: Mesh, density: Density) -> None:
        area = np.outer(*map(np.diff, mesh.edges))
        self._edges = mesh.edges
        self._heights = _step_heights(mesh, density, area)
        # The cumulated mass under the steps, cell by cell and at the start of each column.
        self._cell_sums = np.append(0, np.cumsum(self._heights * area))
        self._column_sums = self._cell_sums[:: area.shape[1]]

    def propose(self, u: Floats, v: Floats) -> tuple[Floats, Floats, Floats]:
        """Map pairs of numbers in [0, 1) to points, by inverting the envelope's distribution.

        ``u`` chooses x₁ from its marginal, and ``v`` chooses x₂ given x₁. Returns x₁, x₂ and the
        height of the envelope there.
        """
        column, fraction1 = _invert(self._column_sums, u * self._column_sums[-1])
        start, end = self._column_sums[column], self._column_sums[column + 1]
        index, fraction2 = _invert(self._cell_sums, start + v * (end - start))
        i, j = np.divmod(index, self._heights.shape[1])
        cell = cells_at(self._edges, i, j)
        x1 = cell.left + fraction1 * cell.width
        x2 = cell.bottom + fraction2 * cell.height
        return x1, x2, self._heights[i, j]


def _step_heights(mesh: Mesh, density: Density, area: Floats) -> Floats:
    """Return the height of the step on each cell. It and ``area`` have shape (columns, rows)."""
    mean = mesh.cells[0] / area
    # The greatest density at each cell's 3 by 3 nodes. The cells' centres have the odd indices.
    at_nodes = maximum_filter(mesh.nodes[0], size=3)[1::2, 1::2]
    heights = np.where(
        mesh.rough, np.maximum(at_nodes, _ROUGH_CELL_FACTOR * mean), _SAFETY_FACTOR * at_nodes
    )
    heights = np.minimum(heights, _MAX_FACTOR_FROM_NODES * mean).ravel()

    # A cell is doubtful if it is rough, or if the density exceeds its step or a neighbour's.
    cells = Rectangles.grid(*mesh.edges)
    coarse = _greatest_on_grid(density, cells, side=_COARSE_SIDE)
    exceeded = maximum_filter((coarse > heights).reshape(area.shape), size=3)
    doubtful = np.flatnonzero(exceeded | mesh.rough)
    if len(doubtful):
        side = int(np.clip(np.sqrt(_REFINEMENT_POINTS / len(doubtful)), _COARSE_SIDE, _FINEST_SIDE))
        fine = _greatest_on_grid(density, cells.pick(doubtful), side=side)
        greatest = np.maximum(coarse[doubtful], fine)
        heights[doubtful] = np.maximum(heights[doubtful], _SAFETY_FACTOR * greatest)
    return heights.reshape(area.shape)


def _greatest_on_grid(density: Density, cells: Rectangles, *, side: int) -> Floats:
    """Return the greatest density on a shifted grid of side² points in each cell."""
    # u and v have the shape (side, cells), and the densities (side, side, cells).
    u, v = (np.arange(side)[:, None] + quadrature.hashed_shifts(cells)[:, None]) / side
    x1 = cells.left + u * cells.width
    x2 = cells.bottom + v * cells.height
    return density(x1[:, None], x2).max(axis=(0, 1))


def _invert(sums: Floats, levels: Floats) -> tuple[Ints, Floats]:
    """Return the interval of the cumulated ``sums`` that holds each level, and how far into it."""
    levels = np.minimum(levels, np.nextafter(sums[-1], 0))
    interval = np.searchsorted(sums, levels, side="right") - 1
    return interval, (levels - sums[interval]) / (sums[interval + 1] - sums[interval])
