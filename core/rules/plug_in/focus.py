"""Where a lattice's nodes crowd: how near to the boundary, and where along it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.ndimage import gaussian_filter

from ..._arrays import Floats
from .track import PIECES, Density

_BINS = 64

_USUAL_RISK = 1e-6
"""At first, mistakes are placed in full detail until the risk is about this small."""

_EVEN = 0.7
"""The nodes that are spread evenly in depth, for each that is spread evenly in its logarithm."""

_WATCHED_SHARE = 0.03
"""The watched points together draw nodes as if they bore this share of the risk."""


@dataclass(frozen=True, eq=False)
class Focus:
    """A node's *depth*, in (0, 1), is its distance from the boundary as a share of the greatest.

    The place ``across``, in (0, 1), grades the depths to suit a weight like depth^(beta − 1): it
    is nearly even in the logarithm, down to about the ``knee``. For each half of the nodes,
    ``density`` is a further density on [0, 1]²: across and along the boundary. ``watched`` holds
    the depth, the place along and the half of points that keep some nodes whatever is found.
    """

    beta: float
    knee: float
    density: Floats
    watched: Floats | None = None

    @classmethod
    def even(cls, beta: float) -> "Focus":
        knee = np.clip(_USUAL_RISK ** (1 / max(beta, 1)), 5e-5, 0.02)
        return cls(beta, knee, np.ones((2, _BINS + 1, PIECES + 1)))

    def moved(self, depth: Floats, along: Floats, half: Floats, cost: Floats) -> "Focus":
        """A focus that sends most nodes to where the nodes at these places found the ``cost``."""
        order, root = np.argsort(depth), depth ** min(self.beta, 1)
        sums = np.cumsum(cost[order])
        shallow = root[order[np.searchsorted(sums, 0.2 * sums[-1])]]
        knee = np.clip(shallow / 2, 1e-6, Focus.even(self.beta).knee)
        moved = replace(self, knee=knee, density=np.empty_like(self.density))
        if self.watched is not None:
            depth, along, half = np.hstack([[depth, along, half], self.watched])
            count, root = self.watched.shape[1], depth ** min(self.beta, 1)
            cost = np.append(cost, np.full(count, _WATCHED_SHARE * sums[-1] / count))
        row, column = np.rint([moved._grading.shares(root) * _BINS, along * PIECES]).astype(np.intp)
        at = np.ravel_multi_index((half > 0, row, column), self.density.shape, mode="clip")
        found = np.bincount(at, cost, self.density.size).reshape(self.density.shape)
        found[:, [0, -1]] *= 2  # The bins at the edges are half as wide.
        found[:, :, [0, -1]] *= 2
        found = gaussian_filter(found, (0, 1.7, 1.1), mode="mirror") ** 0.75 + 1e-200
        moved.density[:] = 0.15 + 0.85 * found / found.mean(axis=(1, 2), keepdims=True)
        return moved

    def across(self, half: int, share: Floats) -> tuple[Floats, Floats, Floats]:
        """The place across at each quantile, the depth there, and d depth/d share."""
        place, d_place = _quantiles(self.density[half].mean(axis=1), share)
        (root, d_root), power = self._grading.quantiles(place), min(self.beta, 1)
        depth = np.maximum(root ** (1 / power), 1e-200)
        return place, depth, depth / (power * root) * d_root * d_place

    def along(self, half: int, share: Floats) -> tuple[Floats, Floats]:
        """The place along the boundary at each quantile, at any depth, and its derivative."""
        return _quantiles(self.density[half].mean(axis=0), share)

    @cached_property
    def _grading(self) -> Density:
        """The density of depth^min(beta, 1), in which the weight has no pole."""
        power, root = min(self.beta, 1), np.append(0, np.geomspace(1e-3 * self.knee, 1, 4000))
        even = _EVEN * (1 + root ** (1 / power - 1) / power) / 2
        return Density(root, even + 1 / ((root + self.knee) * np.log1p(1 / self.knee)))


def _quantiles(density: Floats, share: Floats) -> tuple[Floats, Floats]:
    places = np.linspace(0, 1, 32 * _BINS + 1)
    heights = np.interp(places, np.linspace(0, 1, len(density)), density)
    return Density(places, heights).quantiles(share)
