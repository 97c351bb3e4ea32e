"""The kernel that reads a ladder backwards, from a mass to a radius."""

from typing import Any

from numba import types
from numpy import uint64 as u

from ..._jit import helper, kernel

Array = Any

_VECTOR, _MATRIX = types.float64[::1], types.float64[:, ::1]


@helper
def _read(row: Array, rung: float) -> float:
    """Lagrange's cubic through the four rungs around this place."""
    first = min(max(int(rung) - 1, 0), len(row) - 4)
    a = rung - first
    b, c, d = a - 1, a - 2, a - 3
    ends = a * row[u(first + 3)] - d * row[u(first)]
    return ends * b * c / 6 + (c * row[u(first + 1)] - b * row[u(first + 2)]) * a * d / 2


@kernel(types.void(_VECTOR, _MATRIX, _MATRIX, types.int64, types.float64, _VECTOR, _VECTOR))
def climb(
    rungs: Array, log_mass: Array, lean: Array, d: int, wanted: float, places: Array, leans: Array
) -> None:
    """Find each row's log radius with the ``wanted`` log mass, and the lean there.

    Below the first rung the mass goes like the d-th power of the radius, and the lean stays.
    """
    below, last = 0, len(rungs) - 2
    for i in range(len(places)):
        row = log_mass[i]
        while below < last and row[u(below + 1)] < wanted:
            below += 1
        while below > 0 and row[u(below)] >= wanted:
            below -= 1
        rise = max(row[u(below + 1)] - row[u(below)], 1e-12)
        rung = below + min(max((wanted - row[u(below)]) / rise, 0.0), 1.0)
        for _ in range(2):
            rung = min(max(rung + (wanted - _read(row, rung)) / rise, below), below + 1)
        places[i] = _read(rungs, rung) + min(wanted - row[0], 0.0) / d
        leans[i] = min(max(_read(lean[i], rung), -1.0), 1.0)
