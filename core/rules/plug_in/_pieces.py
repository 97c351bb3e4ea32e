"""Kernels that place one node on each of many level curves, which are taken in pieces."""

import math
from typing import Any

from numba import types
from numpy import uint64 as u

from ..._jit import helper, kernel

Array = Any

_VECTOR, _MATRIX, _STACK = types.float64[::1], types.float64[:, ::1], types.float64[:, :, ::1]


@helper
def _slope(x: Array, widths: Array, piece: int) -> float:
    piece = min(max(piece, 0), len(widths) - 1)
    return (x[u(piece + 1)] - x[u(piece)]) / widths[u(piece)]


@kernel(types.void(_STACK, _VECTOR, _VECTOR, _STACK))
def cut(curves: Array, widths: Array, strays: Array, parts: Array) -> None:
    """Fill ``parts`` with the share of each piece at which it may enter the square, and leave it.

    ``curves`` holds x₁, x₂ and the area at the pieces' ends. A piece ``strays`` so far from its
    chord. A negative stray is not known, and is judged from the bend between the chords.
    """
    for row in range(curves.shape[1]):
        for piece in range(len(widths)):
            exists = curves[2, row, piece] > 0 or curves[2, row, piece + 1] > 0
            start, stop = 0.0, 1.0 if exists else 0.0
            for axis in range(2):
                x, stray = curves[axis, row], strays[piece]
                if max(abs(x[piece]), abs(x[piece + 1])) <= 1:
                    continue
                if stray < 0:
                    own = _slope(x, widths, piece)
                    before, after = _slope(x, widths, piece - 1), _slope(x, widths, piece + 1)
                    stray = max(abs(own - before), abs(after - own)) * widths[piece] / 6
                step = x[piece + 1] - x[piece]
                step = step if abs(step) > 1e-12 else 1e-12
                first, second = (-1 - stray - x[piece]) / step, (1 + stray - x[piece]) / step
                start, stop = max(start, min(first, second)), min(stop, max(first, second))
            parts[0, row, piece], parts[1, row, piece] = start, stop


@kernel(types.void(_STACK, _MATRIX, _VECTOR, _VECTOR, _VECTOR, _MATRIX))
def place(
    parts: Array, focus: Array, across: Array, shares: Array, sums: Array, found: Array
) -> None:
    """Fill ``found`` with a quantile of the focus on each curve's ``parts``, and its derivative.

    The focus is linear between its rows, which ``across`` runs over, and along each piece.
    ``sums`` is work space, one longer than the pieces.
    """
    pieces, bins = parts.shape[2], len(focus) - 1
    for row in range(len(shares)):
        below = min(int(across[row] * bins), bins - 1)
        low, high, mix = focus[below], focus[below + 1], across[row] * bins - below
        sums[0], first = 0.0, low[0] + mix * (high[0] - low[0])
        for piece in range(pieces):
            start, stop = parts[0, row, piece], parts[1, row, piece]
            second = low[piece + 1] + mix * (high[piece + 1] - low[piece + 1])
            mass = max(stop - start, 0.0) * (first + (second - first) * (start + stop) / 2)
            sums[piece + 1], first = sums[piece] + mass, second
        wanted, piece = shares[row] * sums[pieces], 0
        while sums[piece + 1] < wanted:
            piece += 1
        first = low[piece] + mix * (high[piece] - low[piece])
        slope = low[piece + 1] + mix * (high[piece + 1] - low[piece + 1]) - first
        end, beyond = min(max(parts[1, row, piece], 0.0), 1.0), sums[piece + 1] - wanted
        last = first + slope * end
        here = math.sqrt(last * last - 2 * slope * beyond)
        found[0, row] = (piece + end - 2 * beyond / (last + here)) / pieces
        found[1, row] = sums[pieces] / here / pieces
