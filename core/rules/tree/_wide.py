"""Kernels that grow the same Gini tree as `_growth`, faster, on few rows and many columns.

They need columns without repeated values, and ranks that fit in a byte. Nothing is partitioned.
Instead ``below[label, row, j]`` counts the rows of that label, in the row's own node, that come
before it in column j. A split corrects these counts by comparing ranks, which the processor does
in 32 columns at a time. The best split lies next to a row of the rarer label, so those rows'
counts screen the columns, in single precision. The few columns that pass are scored exactly.
"""

from typing import Any

from numpy import float32, uint8
from numpy import uint64 as u

from ..._jit import helper, kernel
from ._growth import add_children, new_node
from ._table import POSITIVES, SIZE

Array = Any

LANES = 32
"""The table of ranks is padded to a multiple of this many columns."""

_NO_RANK = 255
"""Above every rank. The table's last row holds it, and pads lists of rows to a multiple of 4."""

_SCREEN = 1 - 1e-5
"""A single-precision score is good to 10⁻⁶, so none below this share of the highest can win."""


def suits(n: int, p: int) -> bool:
    """Whether ranks fit in a byte, and the columns are enough to beat a scan of each."""
    return n <= _NO_RANK and p >= max(24, n / 4)


@kernel("void(u4[:, ::1], u1[:, :, ::1], u1[:, ::1])")
def count_sample(entries: Array, below: Array, ranks: Array) -> None:
    """Fill in the counts of the whole sample, and each row's place in each column."""
    p, n = entries.shape
    for j in range(p):
        positives = 0
        for i in range(n):
            entry = entries[j, i]
            ranks[entry >> 1, j], below[1, entry >> 1, j] = i, positives
            positives += entry & 1
    for row in range(n):
        for j in range(p):
            below[0, row, j] = ranks[row, j] - below[1, row, j]
    for j in range(ranks.shape[1]):
        ranks[n, j] = _NO_RANK


@helper
def _list_rows(column: Array, homes: Array, node: int, lists: Array, sizes: Array) -> None:
    """List a node's negative and positive rows. The row that has no rank pads each list."""
    minus = plus = 0
    for entry in column:
        row = entry >> 1
        lists[0, u(minus)] = lists[1, u(plus)] = row
        minus += (homes[row] == node) & (1 - (entry & 1))
        plus += (homes[row] == node) & entry
    for i in range(3):
        lists[0, u(minus + i)] = lists[1, u(plus + i)] = len(column)
    sizes[0], sizes[1] = minus, plus


@helper
def _take_away(ranks: Array, own: Array, rows: Array, size: int, counts: Array) -> None:
    """In each column, lower the count by one for each of the ``rows`` that ranks below ``own``."""
    for i in range(0, size, 4):
        a, b = ranks[rows[u(i)]], ranks[rows[u(i + 1)]]
        c, d = ranks[rows[u(i + 2)]], ranks[rows[u(i + 3)]]
        for j in range(len(counts)):
            at = own[j]
            counts[j] -= uint8((a[j] < at) + (b[j] < at) + (c[j] < at) + (d[j] < at))


@helper
def _separate(ranks: Array, below: Array, lists: Array, sizes: Array, side: int) -> None:
    """Correct one side's counts: drop the other side's rows, or recount if that is less work."""
    afresh = sizes[side, 0] + sizes[side, 1] < sizes[1 - side, 0] + sizes[1 - side, 1]
    source = side if afresh else 1 - side
    for kind in range(2):
        for i in range(sizes[side, kind]):
            row = lists[side, kind, i]
            for label in range(2):
                counts = below[label, row]
                if afresh:
                    for j in range(len(counts)):
                        counts[j] = 0
                _take_away(ranks, ranks[row], lists[source, label], sizes[source, label], counts)
                if afresh:
                    for j in range(len(counts)):
                        counts[j] = uint8(0) - counts[j]


@helper
def _screen(below: Array, lists: Array, sizes: Array, tops: Array) -> None:
    """Each column's highest score, over the cuts just before and just after the rarer rows."""
    rare = 1 if sizes[1] < sizes[0] else 0
    few, many, one = float32(sizes[rare]), float32(sizes[1 - rare]), float32(1)
    m = few + many
    for j in range(len(tops)):
        tops[j] = 0
    for i in range(sizes[rare]):
        rares, commons = below[rare, lists[rare, i]], below[1 - rare, lists[rare, i]]
        for j in range(len(tops)):
            left = float32(rares[j]) + float32(commons[j])
            lead = float32(rares[j]) * many - float32(commons[j]) * few
            before = lead * lead / max(left * (m - left), one)
            left, lead = left + one, lead + many
            after = lead * lead / max(left * (m - left), one)
            tops[j] = max(tops[j], before, after)


@helper
def _best_split(
    entries: Array, tops: Array, homes: Array, node: int, m: int, positives: int
) -> tuple[int, int, int, int, int]:
    """(column, rows on the left, positives on the left, and the rows on either side of the cut)."""
    highest = float32(0)
    for j in range(len(entries)):
        highest = max(highest, tops[j])
    best, best_square, best_sizes = (-1, 0, 0, 0, 0), -1, 1
    for j in range(len(entries)):
        if tops[j] < highest * _SCREEN:
            continue
        left = a = last = 0
        for entry in entries[j]:
            row = entry >> 1
            if homes[row] != node:
                continue
            square, sizes = (a * m - left * positives) ** 2, left * (m - left)
            if left and square * best_sizes > best_square * sizes:
                best, best_square, best_sizes = (j, left, a, last, row + 0), square, sizes
            left, a, last = left + 1, a + (entry & 1), row
        if best_square == positives * (m - positives) * best_sizes:
            break  # Both sides are pure.
    return best


@kernel(
    "i8(f8[:, ::1], u4[:, ::1], i8[::1], i8, i8, i8[:, ::1], f8[::1],"
    " u1[:, ::1], u1[:, :, ::1], i8[::1], i8[::1], u1[:, :, ::1], i8[:, ::1], f4[::1])"
)
def grow(
    values: Array,
    entries: Array,
    folds: Array,
    held_out: int,
    max_depth: int,
    table: Array,
    thresholds: Array,
    ranks: Array,
    below: Array,
    homes: Array,
    stack: Array,
    lists: Array,
    sizes: Array,
    tops: Array,
) -> int:
    """As `_growth.grow`. ``below`` starts as the whole sample's counts, and is used up.

    ``homes`` is work space for the node that each row has reached, and −1 if it is held out.
    """
    for row in range(len(folds)):
        homes[row] = (folds[row] != held_out) - 1
    for side in range(2):
        _list_rows(entries[0], homes, -side, lists[side], sizes[side])
    _separate(ranks, below, lists, sizes, 0)
    new_node(table, 0, 0, sizes[0, 0] + sizes[0, 1], sizes[0, 1], 0)
    stack[0], count = 0, 1
    pending = 1 if sizes[0, 0] and sizes[0, 1] and max_depth > 0 else 0
    while pending:
        pending -= 1
        node = stack[u(pending)]
        _list_rows(entries[0], homes, node, lists[0], sizes[0])
        _screen(below, lists[0], sizes[0], tops)
        m, positives = table[u(node), SIZE], table[u(node), POSITIVES]
        best, left, a, low, high = _best_split(entries, tops, homes, node, m, positives)
        for row in range(len(folds)):
            if homes[row] == node:
                homes[row] = count + (ranks[row, u(best)] > ranks[u(low), u(best)])
        before, split = pending, (best, left, a, values[u(best), u(low)], values[u(best), u(high)])
        pending = add_children(table, thresholds, node, count, split, max_depth, stack, pending)
        for side in range(2 * (pending > before)):
            _list_rows(entries[0], homes, count + side, lists[side], sizes[side])
        for place in range(before, pending):
            _separate(ranks, below, lists, sizes, stack[place] - count)
        count += 2
    return count
