"""The counts from which `_wide_growth` scores splits, and how a split updates them.

All arrays hold bytes, with the p columns along the last axis, padded to a multiple of
`SIMD_WIDTH`. So each inner loop runs over columns, and the compiler vectorises it.

ranks[row, j]             the row's position in the sorted column j. An extra last row holds
                          `PADDING_RANK`, and pads lists of rows.
preceding[label, row, j]  how many rows with that label (0 or 1), in the row's own node, come before
                          it in column j.
"""

from typing import Any

from numpy import uint8
from numpy import uint64 as unsigned

from ..._jit import helper, kernel

Array = Any

SIMD_WIDTH = 32
"""The bytes in a 256-bit vector register."""

PADDING_RANK = 255
"""The largest byte. It is above every real rank, so a padding row precedes no row."""

UNROLL = 4
"""`_subtract_preceding` is written out for this many rows at a time."""


@kernel("void(u4[:, ::1], u1[:, :, ::1], u1[:, ::1])")
def count_whole_sample(entries: Array, preceding: Array, ranks: Array) -> None:
    """Fill in ``ranks``, and ``preceding`` for one node that holds every row."""
    p, n = entries.shape
    for j in range(p):
        positives = 0
        for i in range(n):
            entry = entries[j, i]
            ranks[entry >> 1, j] = i
            preceding[1, entry >> 1, j] = positives
            positives += entry & 1
    for row in range(n):
        for j in range(p):
            preceding[0, row, j] = ranks[row, j] - preceding[1, row, j]
    for j in range(ranks.shape[1]):
        ranks[n, j] = PADDING_RANK


@helper
def list_rows(entries: Array, node_of_row: Array, node: int, rows: Array, counts: Array) -> None:
    """Write a node's rows of each label to ``rows[label]``, and their number to ``counts[label]``.

    ``entries`` is any one sorted column. Each list is padded, so that it can be read `UNROLL` rows
    at a time. To avoid a branch, every row is stored, and is kept only if it belongs.
    """
    negatives = 0
    positives = 0
    for entry in entries:
        row = entry >> 1
        rows[0, unsigned(negatives)] = row
        rows[1, unsigned(positives)] = row
        in_node = node_of_row[row] == node
        negatives += in_node & (1 - (entry & 1))
        positives += in_node & entry
    padding_row = len(entries)
    for i in range(UNROLL - 1):
        rows[0, unsigned(negatives + i)] = padding_row
        rows[1, unsigned(positives + i)] = padding_row
    counts[0] = negatives
    counts[1] = positives


@helper
def _subtract_preceding(
    ranks: Array, own_ranks: Array, rows: Array, count: int, totals: Array
) -> None:
    """Lower ``totals[j]`` by the number of ``rows[:count]`` that rank below ``own_ranks[j]``."""
    for i in range(0, count, UNROLL):
        first = ranks[rows[unsigned(i)]]
        second = ranks[rows[unsigned(i + 1)]]
        third = ranks[rows[unsigned(i + 2)]]
        fourth = ranks[rows[unsigned(i + 3)]]
        for j in range(len(totals)):
            own = own_ranks[j]
            totals[j] -= uint8(
                (first[j] < own) + (second[j] < own) + (third[j] < own) + (fourth[j] < own)
            )


@helper
def restrict_to_child(
    ranks: Array, preceding: Array, child_rows: Array, child_counts: Array, child: int
) -> None:
    """After a split, make ``preceding`` count only within the ``child`` (0 or 1), for its rows.

    ``child_rows`` and ``child_counts`` hold the results of `list_rows` for both children. The
    sibling's rows are subtracted. If the child is the smaller, it is cheaper to count its own rows
    afresh: they are subtracted from 0, and the result is negated, modulo 256.
    """
    sibling = 1 - child
    child_size = child_counts[child, 0] + child_counts[child, 1]
    sibling_size = child_counts[sibling, 0] + child_counts[sibling, 1]
    recount = child_size < sibling_size
    source = child if recount else sibling
    for own_label in range(2):
        for i in range(child_counts[child, own_label]):
            row = child_rows[child, own_label, i]
            for label in range(2):
                totals = preceding[label, row]
                if recount:
                    for j in range(len(totals)):
                        totals[j] = 0
                _subtract_preceding(
                    ranks,
                    ranks[row],
                    child_rows[source, label],
                    child_counts[source, label],
                    totals,
                )
                if recount:
                    for j in range(len(totals)):
                        totals[j] = uint8(0) - totals[j]
