"""Where a threshold lies between two neighbouring values. The growth kernel compiles this too."""

import math

import numpy as np


def midpoint(low: float, high: float) -> float:
    """A threshold in [low, high). Halving first cannot overflow; neighbours round to ``low``.

    Between decimals of up to 12 digits it is their decimal midpoint. Binary arithmetic alone puts
    the middle of 1.2 and 1.4 just under 1.3, and so would send 1.3 to the side of 1.4.
    """
    middle, size = low / 2 + high / 2, max(abs(low), abs(high))
    if 1e-21 < size < 1e12:
        scale = 10.0 ** min(11 - math.floor(math.log10(size)), 22)  # A float holds 10²² exactly.
        below, above = np.rint(low * scale), np.rint(high * scale)
        if below / scale == low and above / scale == high:
            middle = (below + above) / 2 / scale
    return middle if low <= middle < high else low
