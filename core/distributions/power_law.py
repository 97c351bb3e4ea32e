"""The function t^(α−1)·min(1, t/width)^γ of t > 0, and its exact mean over a tile.

For α < 1 it is unbounded at 0, where no quadrature rule works. On a tile where g is affine its
mean is a second difference of its second antiderivative.
"""

from dataclasses import dataclass

import numpy as np

from .._arrays import Floats

ROUNDING = 1e-14
"""An offset this small is a boundary on a tile's edge. For small α it would hold real mass."""


@dataclass(frozen=True)
class PowerLaw:
    alpha: float
    gamma: float
    width: float

    def integral(self, t: Floats, times: int) -> Floats:
        """The function, or its first or second antiderivative. All are 0 for t ≤ 0."""
        result = np.zeros(t.shape)
        positive = t > ROUNDING
        t = t[positive]
        alpha, beta, width = self.alpha, self.alpha + self.gamma, self.width
        value = t ** (alpha - 1 + times)
        if times == 0:
            result[positive] = value * np.minimum(t / width, 1) ** self.gamma
            return result
        outer = 1 / alpha if times == 1 else 1 / (alpha * (alpha + 1))
        if self.gamma == 0:
            result[positive] = value * outer
            return result
        inner = 1 / beta if times == 1 else 1 / (beta * (beta + 1))
        step = width**alpha * (1 / beta - 1 / alpha)  # These keep it continuous at t = width.
        joint = step if times == 1 else step * (t - width) + width ** (alpha + 1) * (inner - outer)
        rising = value * inner * np.minimum(t / width, 1) ** self.gamma
        result[positive] = np.where(t < width, rising, value * outer + joint)
        return result

    def tile_mean(self, middle: Floats, steep: Floats, gentle: Floats) -> Floats:
        """The mean at t = middle + steep·ξ + gentle·ζ, over ξ and ζ in [−1, 1]; steep ≥ gentle."""
        mean = np.zeros(len(middle))
        reached = middle + steep + gentle > 0
        # A difference over too short a step is all rounding, so that step is left out.
        sloped = reached & (steep > 1e-5 * np.abs(middle))
        twice = sloped & (gentle > 1e-5 * np.abs(middle) + 1e-9 * steep)
        once, flat = sloped & ~twice, reached & ~sloped
        if twice.any():
            c, u, v = middle[twice], steep[twice], gentle[twice]
            f = self.integral(np.stack([c + u + v, c + u - v, c - u + v, c - u - v]), 2)
            mean[twice] = ((f[0] - f[1]) - (f[2] - f[3])) / (4 * u * v)
        if once.any():
            c, u = middle[once], steep[once]
            f = self.integral(np.stack([c + u, c - u]), 1)
            mean[once] = (f[0] - f[1]) / (2 * u)
        if flat.any():
            mean[flat] = self.integral(middle[flat], 0)
        return np.maximum(mean, 0)
