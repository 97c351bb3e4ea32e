"""The compiled part of `side_candidates`: the approximation error of the cells on a boundary.

Take the boundary as straight within a cell of side 1, with a normal (n₁, n₂) scaled so that
|n₁| + |n₂| = 1. A point's *depth* is its distance from that line, as the product with this normal
measures it. The line cuts off a piece whose deepest corner has the depth t ≤ ½. The piece is a
triangle if t ≤ min(|n₁|, |n₂|), and otherwise a trapezium. With u = min(t, |n₁|, |n₂|), the
integral of depth^(β−1) over the piece, divided by the length of the cut, is proportional to

    (F(t) − F(t − u))/u,  where F(t) = t^(β+1)/(β+1).

So the mean of that ratio along the boundary estimates the approximation error over s^β. It omits
the factor that turns depth into Euclidean distance, which depends on the direction but not on s.
"""

import math
from typing import Any

from ..._jit import helper, kernel

Array = Any

_SMALLEST_DEPTH = 1e-9
"""Keeps u above 0 where the boundary passes through a corner or runs along an axis."""


@helper
def _interpolate(table: Array, x: float) -> float:
    """Linear interpolation at x in a function that ``table`` lists at even steps over [0, 1]."""
    position = x * (len(table) - 1)
    below = min(int(position), len(table) - 2)
    return float(table[below] + (position - below) * (table[below + 1] - table[below]))


@kernel("void(f8[::1], f8[:, ::1], f8[::1], f8[::1])")
def cut_cell_costs(sides: Array, points: Array, antiderivative: Array, costs: Array) -> None:
    """For each of the ``sides``, write the sum of that ratio over the ``points`` into ``costs``.

    ``points`` has a row for each point of the boundary: x₁ + 1, x₂ + 1, n₁ and n₂.
    ``antiderivative`` tabulates F on [0, 1].
    """
    for index in range(len(sides)):
        cells_per_unit = 1 / sides[index]
        total = 0.0
        for k in range(len(points)):
            x1, x2 = points[k, 0] * cells_per_unit, points[k, 1] * cells_per_unit
            n1, n2 = points[k, 2], points[k, 3]
            from_centre = n1 * (x1 - math.floor(x1) - 0.5) + n2 * (x2 - math.floor(x2) - 0.5)
            depth = max(0.5 - abs(from_centre), _SMALLEST_DEPTH)
            triangle_depth = min(depth, max(min(abs(n1), abs(n2)), _SMALLEST_DEPTH))
            upper = _interpolate(antiderivative, depth)
            lower = _interpolate(antiderivative, depth - triangle_depth)
            total += (upper - lower) / triangle_depth
        costs[index] = total
