"""A probability density in one variable that is given by its values on a grid."""

import numpy as np

from ..._arrays import Floats


class PiecewiseLinearDensity:
    """The density that is proportional to ``heights`` at the rising ``points``, and linear between.

    The distribution function is exact at the points, and is interpolated linearly between them.
    So the points must lie close together.
    """

    def __init__(self, points: Floats, heights: Floats) -> None:
        trapezoids = np.diff(points) * (heights[1:] + heights[:-1]) / 2
        cumulative = np.append(0, np.cumsum(trapezoids))
        self._points = points
        self._heights = heights / cumulative[-1]
        self._levels = cumulative / cumulative[-1]

    def quantiles(self, levels: Floats) -> tuple[Floats, Floats]:
        """The quantiles at ``levels`` in [0, 1], and their derivatives with respect to these."""
        quantiles = np.interp(levels, self._levels, self._points)
        return quantiles, 1 / np.interp(quantiles, self._points, self._heights)

    def cdf(self, x: Floats) -> Floats:
        """The probability below each ``x``."""
        return np.interp(x, self._points, self._levels)
