"""The density by which a lattice's nodes are placed, and its adaptation to an integrand.

This is importance sampling. The density changes a lattice rule's error, and not its limit. So all
constants here are empirical: they trade nodes where the integrand was found against nodes where it
may have been missed.

A node's *depth* is its distance from the boundary, as a share of the greatest. The distance is |g|,
or is measured on the node's scan line. Two changes of variable lead from the depth to the
coordinate *across*, in which the nodes are evenly spread until the density is adapted:

1. The weight |2η − 1|·density grows like depth^(β − 1). In the *regularised depth*,
   depth^min(β, 1), it has no pole.
2. *Across* is the distribution function of a mixture of a uniform and a log-uniform density of the
   regularised depth, because the integrand's layer at the boundary can have any thickness.

A further density on the unit square of (across, along) holds the result of the adaptation. There is
one for each *sublattice*: a side of the boundary, or a direction of the scan lines.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.ndimage import gaussian_filter

from ..._arrays import Floats
from .nodes import Nodes
from .piecewise_linear import PiecewiseLinearDensity

BINS = 64
"""The adapted density has this many intervals along each axis."""

_FINE_POINTS = 32 * BINS + 1
"""The points on which a marginal density is inverted."""

_GRADING_POINTS = 4000
"""The points, in geometric progression, on which the density of the depth is inverted."""

_UNIFORM_WEIGHT = 0.7
"""The weight of the uniform part of that density. The log-uniform part has the weight 1."""

_THINNEST_LAYER_WEIGHT = 1e-6
"""At first, the log-uniform part reaches down to the layer with about this much of the weight."""

_INITIAL_CUTOFFS, _LEAST_CUTOFF = (5e-5, 0.02), 1e-6
"""The range of the cutoff before any adaptation, and its least value after one."""

_CUTOFF_QUANTILE = 0.2
"""Adaptation puts the cutoff at half the regularised depth within which this share of the integral
lies, unless that exceeds the initial cutoff."""

_SMOOTHING = (0, 1.7, 1.1)
"""The Gaussian filter's widths, in bins: between the sublattices, across, and along."""

_TEMPERING = 0.75
"""The density follows this power of the integrand, which flattens peaks seen by few nodes."""

_UNIFORM_SHARE = 0.15
"""The share of the nodes that ignores the integrand, and so can find what was missed."""

_ANCHOR_SHARE = 0.03
"""The anchors together attract nodes as if they held this share of the integral."""


@dataclass(frozen=True, eq=False)
class NodeDensity:
    """Where the nodes of a lattice go. Start from `initial`, and improve it with `adapted`."""

    beta: float
    """The margin-noise exponent β."""
    cutoff: float
    """The regularised depth below which the log-uniform density levels off."""
    values: Floats
    """The adapted density, with shape (2, BINS + 1, BINS + 1): sublattice, across and along."""
    anchors: Floats | None = None
    """Points that attract nodes in every adaptation, whatever the terms there. There is a column
    for each, and the rows are its depth, its position along and its sublattice."""

    @classmethod
    def initial(cls, beta: float) -> "NodeDensity":
        """The density that knows nothing of the integrand but the exponent of its weight."""
        cutoff = np.clip(_THINNEST_LAYER_WEIGHT ** (1 / max(beta, 1)), *_INITIAL_CUTOFFS)
        return cls(beta=beta, cutoff=cutoff, values=np.ones((2, BINS + 1, BINS + 1)))

    def adapted(self, nodes: Nodes, terms: Floats) -> "NodeDensity":
        """A density that follows a smoothed histogram of the ``terms`` ≥ 0 at these ``nodes``."""
        depth, along, sublattice = nodes.depth, nodes.along, nodes.sublattice
        order = np.argsort(depth)
        cumulative = np.cumsum(terms[order])
        total = cumulative[-1]
        at_quantile = order[np.searchsorted(cumulative, _CUTOFF_QUANTILE * total)]
        cutoff = (depth**self._power)[at_quantile] / 2
        cutoff = np.clip(cutoff, _LEAST_CUTOFF, NodeDensity.initial(self.beta).cutoff)
        result = replace(self, cutoff=cutoff, values=np.empty_like(self.values))

        if self.anchors is not None:
            count = self.anchors.shape[1]
            depth, along, sublattice = np.hstack([[depth, along, sublattice], self.anchors])
            terms = np.append(terms, np.full(count, _ANCHOR_SHARE * total / count))

        across = result._grading.cdf(depth**self._power)
        row, column = np.rint([across * BINS, along * BINS]).astype(np.intp)
        shape = self.values.shape
        bins = np.ravel_multi_index((sublattice > 0, row, column), shape, mode="clip")
        histogram = np.bincount(bins, terms, minlength=self.values.size).reshape(shape)
        histogram[:, [0, -1]] *= 2  # The bins at the edges are half as wide.
        histogram[:, :, [0, -1]] *= 2
        smooth = gaussian_filter(histogram, _SMOOTHING, mode="mirror") ** _TEMPERING + 1e-200
        mean = smooth.mean(axis=(1, 2), keepdims=True)
        result.values[:] = _UNIFORM_SHARE + (1 - _UNIFORM_SHARE) * smooth / mean
        return result

    def depth_quantiles(self, sublattice: int, levels: Floats) -> tuple[Floats, Floats, Floats]:
        """Across, the depth and d depth/d level, at these quantile ``levels`` of the marginal."""
        across, d_across = _quantiles(self.values[sublattice].mean(axis=1), levels)
        regularised, d_regularised = self._grading.quantiles(across)
        depth = np.maximum(regularised ** (1 / self._power), 1e-200)
        return across, depth, depth / (self._power * regularised) * d_regularised * d_across

    def along_quantiles(self, sublattice: int, levels: Floats) -> tuple[Floats, Floats]:
        """The position along and its derivative, at these quantile ``levels`` of the marginal."""
        return _quantiles(self.values[sublattice].mean(axis=0), levels)

    @property
    def _power(self) -> float:
        return min(self.beta, 1)

    @cached_property
    def _grading(self) -> PiecewiseLinearDensity:
        """The density of the regularised depth whose distribution function is `across`."""
        points = np.append(0, np.geomspace(1e-3 * self.cutoff, 1, _GRADING_POINTS))
        # Half of the uniform part is uniform in the regularised depth, and half in the depth.
        uniform = _UNIFORM_WEIGHT * (1 + points ** (1 / self._power - 1) / self._power) / 2
        log_uniform = 1 / ((points + self.cutoff) * np.log1p(1 / self.cutoff))
        return PiecewiseLinearDensity(points, uniform + log_uniform)


def _quantiles(heights: Floats, levels: Floats) -> tuple[Floats, Floats]:
    """Quantiles and their derivatives, for a density with ``heights`` at equal steps on [0, 1]."""
    points = np.linspace(0, 1, _FINE_POINTS)
    fine_heights = np.interp(points, np.linspace(0, 1, len(heights)), heights)
    return PiecewiseLinearDensity(points, fine_heights).quantiles(levels)
