"""Kernels that grow a tree from columns that were sorted once.

An *entry* is 2·row + 1 for a positive row, and 2·row for a negative one. Each column lists the
entries in the order of its values, and a node owns the same stretch of every column. Splitting
partitions that stretch stably, so nothing is ever sorted again. Indices are cast to unsigned,
which spares numba's test for negative ones.

On noisy labels many splits only peel a few rows off a large node, most of all by
misclassification. A row can then lie in a hundred nodes, and partitioning is the main cost.
"""

from typing import Any

from numpy import uint64 as u

from ..._jit import helper, kernel
from ._midpoint import midpoint
from ._search import best_split
from ._table import COLUMN, DEPTH, LEFT, POSITIVES, SIZE, START

Array = Any

_RARE = 24
"""A split that takes off less than one row in this many is moved with a branch."""


@kernel("void(i8[:, ::1], i8[:, ::1])")
def sort_keys(bits: Array, keys: Array) -> None:
    """Integers in the order of the floats with these bits, but for the last byte: the row."""
    for j in range(bits.shape[0]):
        for row in range(bits.shape[1]):
            keys[j, row] = (bits[j, row] ^ (bits[j, row] >> 63 & 2**63 - 1)) & -256 | row


@kernel("void(f8[:, ::1], i8[:, ::1], b1[::1], u4[:, ::1], b1[::1])")
def encode(values: Array, order: Array, positive: Array, entries: Array, tied: Array) -> None:
    """Turn each column's order into entries, and note the columns with repeated values.

    The order may be wrong among close values, as that of `sort_keys` is. Insertion mends it.
    """
    for j in range(values.shape[0]):
        repeats = False
        for i in range(values.shape[1]):
            row, place = order[j, i], i
            value = values[j, u(row)]
            while place and values[j, entries[j, u(place - 1)] >> 1] > value:
                entries[j, u(place)] = entries[j, u(place - 1)]
                place -= 1
            entries[j, u(place)] = 2 * row + positive[u(row)]
            repeats |= place > 0 and values[j, entries[j, u(place - 1)] >> 1] == value
        tied[j] = repeats


@helper
def _partition(
    column: Array, first: int, m: int, step: int, rare: bool, side: Array, spare: Array
) -> None:
    """Move the entries that ``side`` marks to the far end of m places, and keep both in order.

    The places run from ``first`` in the direction ``step``, which is ±1. If marks are ``rare``,
    a branch costs less than a second store.
    """
    marked = 0
    for i in range(m if rare else 0):
        entry = column[u(first + step * i)]
        column[u(first + step * (i - marked))] = entry
        if side[entry]:
            spare[u(marked)] = entry
            marked += 1
    for i in range(0 if rare else m):
        entry = column[u(first + step * i)]
        column[u(first + step * (i - marked))] = spare[u(marked)] = entry
        marked += side[entry]
    for i in range(marked):
        column[u(first + step * (m - marked + i))] = spare[u(i)]


_midpoint = helper(midpoint)


@helper
def new_node(table: Array, node: int, start: int, size: int, positives: int, depth: int) -> None:
    table[u(node), LEFT] = table[u(node), COLUMN] = -1
    table[u(node), START], table[u(node), SIZE] = start, size
    table[u(node), POSITIVES], table[u(node), DEPTH] = positives, depth


@helper
def add_children(
    table: Array,
    thresholds: Array,
    node: int,
    first: int,
    split: tuple[int, int, int, float, float],
    max_depth: int,
    stack: Array,
    pending: int,
) -> int:
    """Record a split, stack the children that can be split again, and return the stack's height.

    ``split`` is the column, the rows and the positives on the left, and the values at the cut.
    """
    column, left, a, low, high = split
    row = table[u(node)]
    right, b, depth = row[SIZE] - left, row[POSITIVES] - a, row[DEPTH] + 1
    row[LEFT], row[COLUMN], thresholds[u(node)] = first, column, _midpoint(low, high)
    new_node(table, first, row[START], left, a, depth)
    new_node(table, first + 1, row[START] + left, right, b, depth)
    if depth < max_depth:
        stack[u(pending)] = first + 1
        pending += 0 < b < right
        stack[u(pending)] = first
        pending += 0 < a < left
    return pending


@kernel(
    "i8(f8[:, ::1], u4[:, ::1], b1[::1], i8[::1], i8, b1, i8,"
    " i8[:, ::1], f8[::1], u4[:, ::1], u4[::1], u1[::1], i8[::1], i8[::1], f8[::1])"
)
def grow(
    values: Array,
    entries: Array,
    tied: Array,
    folds: Array,
    held_out: int,
    gini: bool,
    max_depth: int,
    table: Array,
    thresholds: Array,
    columns: Array,
    spare: Array,
    side: Array,
    stack: Array,
    counts: Array,
    weights: Array,
) -> int:
    """Grow a tree on the rows outside one fold, and return its number of nodes.

    The tree goes into ``table`` and ``thresholds``; the arguments after them are work space.
    ``side`` is indexed by entry, and is all zeros between splits.
    """
    p, n = entries.shape
    size = positives = 0
    for entry in entries[0]:
        out = folds[u(entry >> 1)] == held_out
        side[entry] = out
        size += not out
        positives += (entry & 1) * (not out)
    for j in range(p):
        for i in range(n):
            columns[j, i] = entries[j, i]
        _partition(columns[j], 0, n, 1, False, side, spare)
    for entry in entries[0]:
        side[entry] = 0

    new_node(table, 0, 0, size, positives, 0)
    stack[0], count = 0, 1
    pending = 1 if 0 < positives < size and max_depth > 0 else 0
    while pending:
        pending -= 1
        node = u(stack[u(pending)])
        start, m = table[node, START], table[node, SIZE]
        positives = table[node, POSITIVES]
        best, left, a = best_split(
            values, tied, columns, start, m, positives, gini, counts, weights
        )
        if best < 0:
            continue

        chosen, cut, stop = columns[best], start + left, start + m
        low, high = values[best, chosen[u(cut - 1)] >> 1], values[best, chosen[u(cut)] >> 1]
        before, split = pending, (best, left, a, low, high)
        pending = add_children(table, thresholds, node, count, split, max_depth, stack, pending)
        count += 2
        if pending == before:
            continue

        # Only the smaller side is marked.
        marks_left, rare = 2 * left < m, _RARE * min(left, m - left) < m
        marked = range(start, cut) if marks_left else range(cut, stop)
        for i in marked:
            side[chosen[u(i)]] = 1
        for j in range(p):
            if j != best and marks_left:
                _partition(columns[j], stop - 1, m, -1, rare, side, spare)
            elif j != best:
                _partition(columns[j], start, m, 1, rare, side, spare)
        for i in marked:
            side[chosen[u(i)]] = 0
    return count
