"""The compiled loop of `SummedAreaTable.bias_corrected`, for tables of a million cells.

Indices are cast to unsigned integers, so that numba leaves out its test for negative ones.
"""

from typing import Any

from numpy import uint64

from .._jit import kernel


@kernel("void(f8[::1], i8)")
def cumulate_with_correction(flat: Any, size: int) -> None:
    """Cumulate two integrands along both axes, in place, less 1/12 of each second difference.

    ``flat`` is an array of shape (size + 1, size + 1, 2), flattened. On entry, the integrals of
    cell (i, j) are at [i + 1, j + 1], and the rest is 0. The second difference of a cumulated sum
    is the next cell less the present one. It is taken as 0 at the last cell.
    """
    stride = 2 * (size + 1)

    # Along x₂, within each column.
    for start in range(stride, len(flat), stride):
        first_sum = second_sum = 0.0
        for at in range(start + 2, start + stride, 2):
            following = min(at + 2, start + stride - 2)
            first, second = flat[uint64(at)], flat[uint64(at + 1)]
            first_sum += first
            second_sum += second
            flat[uint64(at)] = first_sum - (flat[uint64(following)] - first) * (1 / 12)
            flat[uint64(at + 1)] = second_sum - (flat[uint64(following + 1)] - second) * (1 / 12)

    # Along x₁. Column 0 holds the running sums meanwhile.
    for start in range(stride, len(flat), stride):
        following = min(start + stride, len(flat) - stride)
        for j in range(stride):
            own = flat[uint64(start + j)]
            flat[uint64(j)] += own
            second_difference = flat[uint64(following + j)] - own
            flat[uint64(start + j)] = flat[uint64(j)] - second_difference * (1 / 12)
    flat[:stride] = 0
