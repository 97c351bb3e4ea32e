"""Points from a user's density: propose them under a step function above it, and reject some."""

import numpy as np
from scipy.ndimage import maximum_filter

from .._arrays import Floats, Ints
from .mesh import Mesh, cells_at

_HEADROOM = 1.02
"""Over the greatest value at a cell's nodes, for what the density does between them."""

_MOST_REJECTED = 30
"""A step is at most this many times the mean under it, so that one spike cannot stall a draw."""


class Envelope:
    """A step function on the cells of a mesh that lies above the mesh's density."""

    def __init__(self, mesh: Mesh) -> None:
        self.edges = mesh.edges
        area = np.outer(*map(np.diff, mesh.edges))
        mean, peak = mesh.cells[0] / area, maximum_filter(mesh.nodes[0], 3)[1::2, 1::2]
        # The nodes of a rough cell may miss its peak.
        peak = np.where(mesh.rough, np.maximum(peak, 8 * mean), _HEADROOM * peak)
        self.height = np.minimum(peak, _MOST_REJECTED * mean)
        self.cells = np.append(0, np.cumsum(self.height * area))
        self.columns = self.cells[:: area.shape[1]]

    def propose(self, u: Floats, v: Floats) -> tuple[Floats, Floats, Floats]:
        """Turn uniform numbers in [0, 1) into x₁, x₂ and the height of the step there."""
        i, across = _invert(self.columns, u * self.columns[-1])
        start, end = self.columns[i], self.columns[i + 1]
        cell, up = _invert(self.cells, start + v * (end - start))
        i, j = np.divmod(cell, self.height.shape[1])
        box = cells_at(self.edges, i, j)
        return box.left + across * box.width, box.bottom + up * box.height, self.height[i, j]


def _invert(sums: Floats, levels: Floats) -> tuple[Ints, Floats]:
    """The step of a cumulated sum in which each level falls, and how far into it."""
    levels = np.minimum(levels, np.nextafter(sums[-1], 0))
    step = np.searchsorted(sums, levels, "right") - 1
    return step, (levels - sums[step]) / (sums[step + 1] - sums[step])
