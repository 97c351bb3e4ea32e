"""The kernel of `side_candidates`: what the cells that a boundary cuts would cost."""

import math
from typing import Any

from ..._jit import helper, kernel

Array = Any


@helper
def _interpolated(table: Array, x: float) -> float:
    """The function that ``table`` lists at even steps over [0, 1]."""
    position = x * (len(table) - 1)
    below = min(int(position), len(table) - 2)
    return float(table[below] + (position - below) * (table[below + 1] - table[below]))


@kernel("void(f8[::1], f8[:, ::1], f8[::1], f8[::1])")
def cut_cell_costs(sides: Array, points: Array, powers: Array, costs: Array) -> None:
    """Fill ``costs`` with the sum over the boundary's ``points`` of a cell's cost per unit length.

    A row of ``points`` has the distances from the walls at −1, and the boundary's normal, whose
    parts add up to 1 in size. ``powers`` tabulates t^(β+1)/(β+1) on [0, 1].

    Take the boundary as straight within a cell of side 1. It cuts off a corner of some depth, and
    the smaller part of its normal is the depth at which that triangle becomes a trapezium. Both the
    integral of distance^(β−1) over the piece and the length of the cut are then elementary.
    """
    for place in range(len(sides)):
        scale, total = 1 / sides[place], 0.0
        for k in range(len(points)):
            x1, x2 = points[k, 0] * scale, points[k, 1] * scale
            n1, n2 = points[k, 2], points[k, 3]
            offset = n1 * (x1 - math.floor(x1) - 0.5) + n2 * (x2 - math.floor(x2) - 0.5)
            depth = max(0.5 - abs(offset), 1e-9)
            triangle = min(depth, max(min(abs(n1), abs(n2)), 1e-9))
            piece = _interpolated(powers, depth) - _interpolated(powers, depth - triangle)
            total += piece / triangle
        costs[place] = total
