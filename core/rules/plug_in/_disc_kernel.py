"""Votes in discs, from label counts on a grid whose cells need not be of one size."""

import math
from typing import Any

from numba import types

from ..._jit import kernel, routine

Array = Any

_VECTOR, _MATRIX = types.float64[::1], types.float64[:, ::1]

_RADIUS_RTOL = 0.004
"""The radius that holds k points is found to this share, and so k itself to about 1%."""

_SMALLEST_RADIUS = 1e-9
"""The search also ends here, where the k points are all in the cell at the disc's centre."""


@routine
def _disc_sums(
    x1: Array, x2: Array, cumulated: Array, centre: Array, radius: float
) -> tuple[int, int]:
    """The counts of the labels +1 and −1 in the cells whose centres lie in a disc."""
    positives = negatives = 0
    low = high = 0  # A chord's ends move little from one column to the next.
    for i in range(len(x1)):
        offset = x1[i] - centre[0]
        if offset > radius:
            break
        if offset < -radius:
            continue
        half_chord = math.sqrt(radius**2 - offset**2)
        low = _first_above(x2, centre[1] - half_chord, low)
        high = _first_above(x2, centre[1] + half_chord, max(high, low))
        positives += cumulated[i, high, 0] - cumulated[i, low, 0]
        negatives += cumulated[i, high, 1] - cumulated[i, low, 1]
    return positives, negatives


@routine
def _first_above(values: Array, level: float, guess: int) -> int:
    """The number of the rising ``values`` that are at most ``level``."""
    while guess < len(values) and values[guess] <= level:
        guess += 1
    while guess > 0 and values[guess - 1] > level:
        guess -= 1
    return guess


@kernel(
    types.void(
        _VECTOR, _VECTOR, types.int64[:, :, ::1], _MATRIX, types.float64, types.int64, _VECTOR
    )
)
def disc_votes(
    x1: Array, x2: Array, cumulated: Array, points: Array, radius: float, k: int, out_sums: Array
) -> None:
    """Sum the labels in a disc about each of the ``points``.

    With k = 0 the disc has this ``radius``. Otherwise it is the least that holds k points, and
    ``radius`` must be large enough for that. ``x1`` and ``x2`` are the cells' centres, and
    ``cumulated[i, j]`` counts the labels +1 and −1 in the first j cells of column i.
    """
    low, high = 0.0, radius
    for index in range(len(points)):
        point = points[index]
        if k and index:  # The radius of k points changes by no more than the centre moves.
            step = math.hypot(point[0] - points[index - 1, 0], point[1] - points[index - 1, 1])
            low, high = max(low - step, 0.0), high + step
        while k and high - low > max(_RADIUS_RTOL * high, _SMALLEST_RADIUS):
            middle = (low + high) / 2
            positives, negatives = _disc_sums(x1, x2, cumulated, point, middle)
            if positives + negatives >= k:
                high = middle
            else:
                low = middle
        positives, negatives = _disc_sums(x1, x2, cumulated, point, high)
        out_sums[index] = positives - negatives
