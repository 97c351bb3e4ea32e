"""Kernels that place one node on each of many level curves, by inverting a distribution function.

Each curve is cut into the same number of segments. A position within a segment is a fraction from
0 to 1. Indices are cast to unsigned integers, which spares numba its test for a negative index.
"""

import math
from typing import Any

from numba import types
from numpy import uint64 as unsigned

from ..._jit import helper, kernel

Array = Any

_VECTOR, _MATRIX, _STACK = types.float64[::1], types.float64[:, ::1], types.float64[:, :, ::1]


@helper
def _slope(x: Array, widths: Array, segment: int) -> float:
    """The slope of a segment's chord. Beyond the curve's ends, that of the end segment."""
    segment = min(max(segment, 0), len(widths) - 1)
    return (x[unsigned(segment + 1)] - x[unsigned(segment)]) / widths[unsigned(segment)]


@helper
def _estimated_deviation(x: Array, widths: Array, segment: int) -> float:
    """How far a coordinate may lie from a segment's chord, judged from the chords beside it.

    A parabola deviates by an eighth of the change of slope times the width. A sixth leaves room.
    """
    slope = _slope(x, widths, segment)
    before = _slope(x, widths, segment - 1)
    after = _slope(x, widths, segment + 1)
    return max(abs(slope - before), abs(after - slope)) * widths[segment] / 6


@kernel(types.void(_STACK, _VECTOR, _VECTOR, _STACK))
def clip_segments(curves: Array, widths: Array, deviations: Array, out: Array) -> None:
    """Clip each segment's chord to the square, widened by the segment's deviation from its chord.

    ``curves`` has shape (3, curves, segments + 1): x₁, x₂ and the area element at the segments'
    ends. ``widths`` are the segments' lengths in the curve's parameter. A negative entry of
    ``deviations`` is unknown, and is estimated. ``out`` has shape (2, curves, segments), and
    receives the fractions at which a segment enters and leaves. They cross if it stays outside.
    """
    for curve in range(curves.shape[1]):
        for segment in range(len(widths)):
            exists = curves[2, curve, segment] > 0 or curves[2, curve, segment + 1] > 0
            start = 0.0
            stop = 1.0 if exists else 0.0
            for axis in range(2):
                x = curves[axis, curve]
                if max(abs(x[segment]), abs(x[segment + 1])) <= 1:
                    continue
                deviation = deviations[segment]
                if deviation < 0:
                    deviation = _estimated_deviation(x, widths, segment)
                step = x[segment + 1] - x[segment]
                step = step if abs(step) > 1e-12 else 1e-12
                at_lower_wall = (-1 - deviation - x[segment]) / step
                at_upper_wall = (1 + deviation - x[segment]) / step
                start = max(start, min(at_lower_wall, at_upper_wall))
                stop = min(stop, max(at_lower_wall, at_upper_wall))
            out[0, curve, segment] = start
            out[1, curve, segment] = stop


@helper
def _between_rows(lower: Array, upper: Array, fraction: float, column: int) -> float:
    return lower[column] + fraction * (upper[column] - lower[column])


@kernel(types.void(_STACK, _MATRIX, _VECTOR, _VECTOR, _VECTOR, _MATRIX))
def clipped_quantiles(
    clipped: Array, density: Array, across: Array, levels: Array, cumulative: Array, out: Array
) -> None:
    """For each curve, find one quantile of a density restricted to the ``clipped`` segments.

    ``clipped`` is the result of `clip_segments`. ``density`` is bilinear on [0, 1]², with a column
    for each end of a segment. Curve i takes its section at ``across[i]``, and the quantile at
    ``levels[i]``. ``cumulative`` is work space, one longer than the segments. ``out`` has shape
    (2, curves), and receives the quantile in [0, 1] and its derivative with respect to the level.
    """
    segments, bins = clipped.shape[2], len(density) - 1
    for curve in range(len(levels)):
        row = min(int(across[curve] * bins), bins - 1)
        lower, upper = density[row], density[row + 1]
        fraction = across[curve] * bins - row

        cumulative[0] = 0.0
        first = _between_rows(lower, upper, fraction, column=0)
        for segment in range(segments):
            start, stop = clipped[0, curve, segment], clipped[1, curve, segment]
            second = _between_rows(lower, upper, fraction, segment + 1)
            mass = max(stop - start, 0.0) * (first + (second - first) * (start + stop) / 2)
            cumulative[segment + 1] = cumulative[segment] + mass
            first = second

        target = levels[curve] * cumulative[segments]
        segment = 0
        while cumulative[segment + 1] < target:
            segment += 1

        # The density is linear on the segment, so the way back from its end solves a quadratic.
        first = _between_rows(lower, upper, fraction, segment)
        slope = _between_rows(lower, upper, fraction, segment + 1) - first
        end = min(max(clipped[1, curve, segment], 0.0), 1.0)
        surplus = cumulative[segment + 1] - target
        at_end = first + slope * end
        at_quantile = math.sqrt(at_end * at_end - 2 * slope * surplus)
        out[0, curve] = (segment + end - 2 * surplus / (at_end + at_quantile)) / segments
        out[1, curve] = cumulative[segments] / at_quantile / segments
