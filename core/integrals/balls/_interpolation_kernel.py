"""Inverse interpolation on a grid of radii: from a ball's mass to its radius and mean label."""

from typing import Any

from numba import types
from numpy import uint64 as unsigned

from ..._jit import helper, kernel

Array = Any

_VECTOR, _MATRIX = types.float64[::1], types.float64[:, ::1]

_CHORD_STEPS = 2
"""Steps of the chord method on the cubic. Log mass is nearly linear in log radius, so the linear
first guess is already close."""


@helper
def _cubic(values: Array, index: float) -> float:
    """Lagrange's cubic through the four ``values`` around a fractional ``index``."""
    first = min(max(int(index) - 1, 0), len(values) - 4)
    a = index - first
    b, c, d = a - 1, a - 2, a - 3
    outer = a * values[unsigned(first + 3)] - d * values[unsigned(first)]
    inner = c * values[unsigned(first + 1)] - b * values[unsigned(first + 2)]
    return outer * b * c / 6 + inner * a * d / 2


@kernel(types.void(_VECTOR, _MATRIX, _MATRIX, types.int64, types.float64, _VECTOR, _VECTOR))
def invert_mass(
    log_radii: Array,
    log_mass: Array,
    mean_label: Array,
    d: int,
    target: float,
    out_log_radius: Array,
    out_mean_label: Array,
) -> None:
    """Find the log radius at which each ball has the log mass ``target``, and its mean label.

    ``log_mass`` and ``mean_label`` have a row for each ball and a column for each of the
    ``log_radii``. Below the first radius the mass is taken as proportional to the d-th power of
    the radius, and the mean label as constant.
    """
    below, last = 0, len(log_radii) - 2
    for i in range(len(out_log_radius)):
        row = log_mass[i]
        # Successive balls are alike, so the search for the interval starts from the last one.
        while below < last and row[unsigned(below + 1)] < target:
            below += 1
        while below > 0 and row[unsigned(below)] >= target:
            below -= 1
        slope = max(row[unsigned(below + 1)] - row[unsigned(below)], 1e-12)
        index = below + min(max((target - row[unsigned(below)]) / slope, 0.0), 1.0)
        for _ in range(_CHORD_STEPS):
            index = min(max(index + (target - _cubic(row, index)) / slope, below), below + 1)
        out_log_radius[i] = _cubic(log_radii, index) + min(target - row[0], 0.0) / d
        out_mean_label[i] = min(max(_cubic(mean_label[i], index), -1.0), 1.0)
