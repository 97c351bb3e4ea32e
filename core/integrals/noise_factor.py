"""The noise factor: the number in [0, 1] by which the noise regions multiply 2η − 1.

One region contributes 1 − depth·(1 − min(1, u)^flatness), with u the Euclidean distance from its
centre divided by its radius. The factor is the product over the regions, and is evaluated exactly.
"""

from collections.abc import Sequence

import numpy as np

from .._arrays import Floats
from .protocols import NoiseDisc


def at_points(regions: Sequence[NoiseDisc], x1: Floats, x2: Floats) -> Floats:
    """Return the factor at the points (x₁, x₂). The two arrays and the result have one shape."""
    factor = np.ones(np.shape(x1))
    for region in regions:
        centre1, centre2 = region.center
        u_squared = ((x1 - centre1) ** 2 + (x2 - centre2) ** 2) / region.radius**2
        inside = u_squared < 1
        recovery = u_squared[inside] ** (region.flatness / 2)
        factor[inside] *= (1 - region.depth) + region.depth * recovery
    return factor


def on_rectangles(regions: Sequence[NoiseDisc], sides: Floats) -> Floats:
    """Summarise the factor on m rectangles.

    ``sides`` has shape (4, m), with the rows left, right, bottom and top. The result has shape
    (3, m). Its rows are a lower bound on the factor, its value at the centre, and a length over
    which it is close to a cubic polynomial, which is infinite where no region reaches.
    """
    from ._noise_kernels import summarise

    summary = np.empty((3, sides.shape[1]))
    summarise(as_array(regions), sides, summary)
    return summary


def as_array(regions: Sequence[NoiseDisc]) -> Floats:
    """Return a row for each region, as the kernels take it: x₁, x₂, radius, depth and flatness."""
    rows = [(*region.center, region.radius, region.depth, region.flatness) for region in regions]
    return np.array(rows, dtype=float).reshape(-1, 5)
