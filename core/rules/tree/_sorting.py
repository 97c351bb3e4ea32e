"""Sort each column of a sample once, for the whole tree and for every fold.

The result is a table of *entries*. The entry of a row is 2·row + 1 if the row is positive, and
2·row if it is negative. So ``entry >> 1`` is the row and ``entry & 1`` is its label, and a scan of
a sorted column reads the labels in sequence, without looking anything up.
"""

from typing import Any

import numpy as np
from numpy import uint64 as unsigned

from ..._arrays import Bools, Floats, Ints
from ..._jit import kernel

Array = Any

_BYTE_VALUES = 256
"""Up to this many rows, a row's number fits in the last byte of its sort key."""

_ALL_BUT_SIGN_BIT = 2**63 - 1


def sorted_entries(values: Floats, positive: Bools) -> tuple[Array, Bools]:
    """Sort ``values``, of shape (p, n), which holds one column of X in each row.

    Returns the entries of each column in rising order of value, with shape (p, n), and for each
    column whether any value in it is repeated.
    """
    entries = np.empty(values.shape, np.uint32)
    has_ties = np.empty(len(values), np.bool_)
    _write_entries(values, _approximate_order(values), positive, entries, has_ties)
    return entries, has_ties


def _approximate_order(values: Floats) -> Ints:
    """Each column's rows by rising value. Values that differ only in the last byte may be swapped.

    For short columns, sorting keys that hold the row is about three times as fast as `argsort`.
    """
    if values.shape[1] > _BYTE_VALUES:
        return values.argsort(axis=1).astype(np.int64, copy=False)
    keys = np.empty(values.shape, np.int64)
    _write_sort_keys(values.view(np.int64), keys)
    keys.sort(axis=1)
    keys &= _BYTE_VALUES - 1
    return keys


@kernel("void(i8[:, ::1], i8[:, ::1])")
def _write_sort_keys(float_bits: Array, keys: Array) -> None:
    """Write integers that sort like the floats with these bits, with the row in the last byte."""
    for j in range(float_bits.shape[0]):
        for row in range(float_bits.shape[1]):
            bits = float_bits[j, row]
            # The bits of negative floats sort in reverse, so all but their sign bit are flipped.
            ordered = bits ^ ((bits >> 63) & _ALL_BUT_SIGN_BIT)
            keys[j, row] = (ordered & -_BYTE_VALUES) | row


@kernel("void(f8[:, ::1], i8[:, ::1], b1[::1], u4[:, ::1], b1[::1])")
def _write_entries(
    values: Array, order: Array, positive: Array, entries: Array, has_ties: Array
) -> None:
    """Fill in ``entries`` and ``has_ties``. An insertion sort corrects the approximate order."""
    for j in range(values.shape[0]):
        found_tie = False
        for i in range(values.shape[1]):
            row = order[j, i]
            value = values[j, unsigned(row)]
            position = i
            while position and values[j, entries[j, unsigned(position - 1)] >> 1] > value:
                entries[j, unsigned(position)] = entries[j, unsigned(position - 1)]
                position -= 1
            entries[j, unsigned(position)] = 2 * row + positive[unsigned(row)]
            found_tie |= (
                position > 0 and values[j, entries[j, unsigned(position - 1)] >> 1] == value
            )
        has_ties[j] = found_tie
