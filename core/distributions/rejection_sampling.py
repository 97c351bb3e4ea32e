"""Points from a user's density: propose them under a step function above it, and reject some."""

import numpy as np
from scipy.ndimage import maximum_filter

from .._arrays import Floats, Ints
from ..integrals import quadrature
from ..integrals.mesh import Mesh, cells_at
from ..integrals.rectangles import Rectangles
from .peaks import Density

_HEADROOM = 1.02
"""Over the greatest value at a cell's nodes, for what the density does between them."""

_MOST_REJECTED = 30
"""A node raises a step to at most this many times its mean, since a node's value has no mass."""

_PROBES = 2**18
"""Points that the doubtful cells share in the second search for their greatest values."""


class Envelope:
    """A step function on the cells of a mesh that lies above the mesh's density."""

    def __init__(self, mesh: Mesh, density: Density) -> None:
        self.edges = mesh.edges
        area = np.outer(*map(np.diff, mesh.edges))
        mean, peak = mesh.cells[0] / area, maximum_filter(mesh.nodes[0], 3)[1::2, 1::2]
        # The nodes of a rough cell may miss its peak.
        peak = np.where(mesh.rough, np.maximum(peak, 8 * mean), _HEADROOM * peak)
        self.height = np.minimum(peak, _MOST_REJECTED * mean)
        self._raise_to_peaks(mesh, density)
        self.cells = np.append(0, np.cumsum(self.height * area))
        self.columns = self.cells[:: area.shape[1]]

    def _raise_to_peaks(self, mesh: Mesh, density: Density) -> None:
        """Look between the nodes: coarsely in every cell, then closely in the doubtful ones."""
        cells, height = Rectangles.grid(*mesh.edges), self.height.reshape(-1)
        seen = _greatest(density, cells, side=4)
        above = maximum_filter((seen > height).reshape(mesh.rough.shape), 3)
        (doubtful,) = np.nonzero((above | mesh.rough).ravel())
        if len(doubtful):
            side = int(np.clip(np.sqrt(_PROBES / len(doubtful)), 4, 32))
            closer = np.maximum(seen[doubtful], _greatest(density, cells.pick(doubtful), side))
            height[doubtful] = np.maximum(height[doubtful], _HEADROOM * closer)

    def propose(self, u: Floats, v: Floats) -> tuple[Floats, Floats, Floats]:
        """Turn uniform numbers in [0, 1) into x₁, x₂ and the height of the step there."""
        i, across = _invert(self.columns, u * self.columns[-1])
        start, end = self.columns[i], self.columns[i + 1]
        cell, up = _invert(self.cells, start + v * (end - start))
        i, j = np.divmod(cell, self.height.shape[1])
        box = cells_at(self.edges, i, j)
        return box.left + across * box.width, box.bottom + up * box.height, self.height[i, j]


def _greatest(density: Density, cells: Rectangles, side: int) -> Floats:
    """The greatest density on a grid of side² points in each cell, shifted off any round number."""
    u, v = (np.arange(side)[:, None] + quadrature.shifts(cells)[:, None]) / side
    x1, x2 = cells.left + u * cells.width, cells.bottom + v * cells.height
    return density(x1[:, None], x2).max(axis=(0, 1))


def _invert(sums: Floats, levels: Floats) -> tuple[Ints, Floats]:
    """The step of a cumulated sum in which each level falls, and how far into it."""
    levels = np.minimum(levels, np.nextafter(sums[-1], 0))
    step = np.searchsorted(sums, levels, "right") - 1
    return step, (levels - sums[step]) / (sums[step + 1] - sums[step])
