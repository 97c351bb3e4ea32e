"""A Fibonacci lattice rule in coordinates that follow the level curves g = t of a boundary.

On each side of the boundary, node i of N has the quantile levels (i + ½)/N for its depth and
|2·frac(i·(√5 − 1)/2 + shift) − 1| for its position along the curve. Its weight is 2η − 1, times the
density of X, times the exact Jacobian of that map, divided by N. `Nodes.standard_errors` estimates
the rule's error.
"""

import numpy as np

from ..._quasi_random import GOLDEN_FRACTION
from ..level_curves import g_span
from ..level_set import LevelSetModel
from .curve_parameter import curve_parameter
from .node_density import NodeDensity
from .nodes import Nodes

_SHIFT = 0.137
"""An arbitrary shift of the lattice, which keeps its first node off the end of its curve."""

_BATCH = 1024
"""The level curves that are clipped to the square at a time, which bounds the work space."""


def level_nodes(model: LevelSetModel, count: int, density: NodeDensity) -> Nodes:
    """``count`` nodes on each side of the boundary, less those whose weight is 0."""
    curves = curve_parameter(model.boundary)
    index = np.arange(count)
    # The tent transformation makes the integrand periodic along the curve, as a lattice needs.
    along_levels = np.abs(2 * ((index * GOLDEN_FRACTION + _SHIFT) % 1) - 1)
    batches = [slice(start, start + _BATCH) for start in range(0, count, _BATCH)]

    sides = []
    for side, extreme_g in enumerate(g_span(model.boundary)):  # The least g, then the greatest.
        across, depth, d_depth = density.depth_quantiles(side, (index + 0.5) / count)
        t = extreme_g * depth
        along, d_along = np.hstack(
            [
                curves.quantiles(t[rows], density.values[side], across[rows], along_levels[rows])
                for rows in batches
            ]
        )
        x1, x2, jacobian = curves.points(t, along)
        signal = model.signal_at(t, x1, x2)
        area = jacobian * abs(extreme_g) * d_depth * d_along / count
        weight = np.abs(t) ** (model.alpha - 1) / model.normaliser * signal * area
        fields = np.broadcast_arrays(x1, x2, weight, signal, depth, along, side, index)
        sides.append(np.array(fields)[:, np.abs(weight) > 0])
    return Nodes(*np.hstack(sides))
