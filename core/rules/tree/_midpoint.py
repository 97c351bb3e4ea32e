"""The threshold between two neighbouring values. It runs both in Python and in the kernels."""

import math

import numpy as np

_DIGITS = 12
"""Values with at most this many significant digits are treated as decimals. A float holds 15, so
the scaled values, their sum and its half are all exact."""

_LARGEST_EXACT_POWER = 22
"""10²² is the largest power of ten that a float holds exactly."""

_SMALLEST_DECIMAL = 10.0 ** (1 - _LARGEST_EXACT_POWER)
_LARGEST_DECIMAL = 10.0**_DIGITS
"""Only magnitudes between these are treated as decimals. Below, the largest exact scale leaves
fewer than two digits before the point. Above, there are more than `_DIGITS` of them."""


def midpoint(low: float, high: float) -> float:
    """A threshold in [low, high), as near to their middle as possible.

    Between two short decimals it is their decimal midpoint. Binary arithmetic alone puts the
    middle of 1.2 and 1.4 just under 1.3, and so would send 1.3 to the side of 1.4. Between two
    adjacent floats it is ``low``.
    """
    middle = low / 2 + high / 2  # Halving first cannot overflow.
    magnitude = max(abs(low), abs(high))
    if _SMALLEST_DECIMAL < magnitude < _LARGEST_DECIMAL:
        decimal_places = _DIGITS - 1 - math.floor(math.log10(magnitude))
        scale = 10.0 ** min(decimal_places, _LARGEST_EXACT_POWER)
        scaled_low = np.rint(low * scale)
        scaled_high = np.rint(high * scale)
        if scaled_low / scale == low and scaled_high / scale == high:
            middle = (scaled_low + scaled_high) / 2 / scale
    return middle if low <= middle < high else low
