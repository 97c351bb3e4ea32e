"""Grow the same Gini tree as `_growth`, faster, on a sample of few rows and many columns.

No column is partitioned. Instead each row knows, for every column, how many rows of each label
precede it in its node (`_rank_counts`), which gives the score of the cuts on either side of it.

Gini impurity is concave, so the best cut lies between rows of different labels, and thus next to a
row of the rarer label. Those cuts are scored in single precision, in all columns at once. The few
columns that come close to the highest score are then searched in integers, so the result is exact.
`_criteria` defines the imbalance and the score.
"""

from typing import Any

from numpy import float32
from numpy import uint64 as unsigned

from ..._jit import helper, kernel
from ._node_table import POSITIVES, SIZE, split_node, write_leaf
from ._rank_counts import PADDING_RANK, list_rows, restrict_to_child

Array = Any

_SCREENING_RTOL = 1e-5
"""A single-precision score is good to 10⁻⁶, so one this far below the highest cannot win."""

_FEWEST_COLUMNS = 24
_MOST_ROWS_PER_COLUMN = 4
"""With fewer columns, or more rows, `_growth` is used. Both are empirical speed settings."""

_HELD_OUT = -1
"""The node of a row that is not trained on."""


def is_suitable(n: int, p: int) -> bool:
    """Whether the ranks of n rows fit in a byte, and p columns are enough to beat `_growth`.

    The caller must also check that the criterion is Gini, and that no column has ties.
    """
    return n <= PADDING_RANK and p >= max(_FEWEST_COLUMNS, n / _MOST_ROWS_PER_COLUMN)


@helper
def _screen_columns(preceding: Array, rows: Array, counts: Array, column_scores: Array) -> None:
    """Write each column's highest score, in single precision, to ``column_scores``.

    ``rows`` and ``counts`` are the result of `list_rows` for the node.
    """
    minority = 1 if counts[1] < counts[0] else 0
    minority_size = float32(counts[minority])
    majority_size = float32(counts[1 - minority])
    size = minority_size + majority_size
    one = float32(1)
    for j in range(len(column_scores)):
        column_scores[j] = 0
    for i in range(counts[minority]):
        row = rows[minority, i]
        minority_before = preceding[minority, row]
        majority_before = preceding[1 - minority, row]
        for j in range(len(column_scores)):
            left_minority = float32(minority_before[j])
            left_majority = float32(majority_before[j])
            left_size = left_minority + left_majority
            imbalance = left_minority * majority_size - left_majority * minority_size
            # A cut with an empty side has no imbalance, so any denominator gives it the score 0.
            cut_before = imbalance * imbalance / max(left_size * (size - left_size), one)
            left_size += one
            imbalance += majority_size
            cut_after = imbalance * imbalance / max(left_size * (size - left_size), one)
            column_scores[j] = max(column_scores[j], cut_before, cut_after)


@helper
def _best_split(
    entries: Array, column_scores: Array, node_of_row: Array, node: int, size: int, positives: int
) -> tuple[int, int, int, int, int]:
    """Search exactly in the columns whose screened score is close to the highest.

    Returns the column, the number of rows and of positives that go left, the last row that goes
    left, and the first that goes right.
    """
    highest = float32(0)
    for j in range(len(entries)):
        highest = max(highest, column_scores[j])
    best = (-1, 0, 0, 0, 0)
    best_numerator = -1
    best_denominator = 1
    for j in range(len(entries)):
        if column_scores[j] < highest * (1 - _SCREENING_RTOL):
            continue
        left_size = 0
        left_positives = 0
        previous_row = 0
        for entry in entries[j]:
            row = entry >> 1
            if node_of_row[row] != node:
                continue
            numerator = (left_positives * size - left_size * positives) ** 2
            denominator = left_size * (size - left_size)
            if left_size and numerator * best_denominator > best_numerator * denominator:
                best = (j, left_size, left_positives, previous_row, row)
                best_numerator = numerator
                best_denominator = denominator
            left_size += 1
            left_positives += entry & 1
            previous_row = row
        if best_numerator == positives * (size - positives) * best_denominator:
            break  # This is the score of two pure children, which nothing beats.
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
    preceding: Array,
    node_of_row: Array,
    stack: Array,
    child_rows: Array,
    child_counts: Array,
    column_scores: Array,
) -> int:
    """Grow a tree on the rows outside one fold, and return its number of nodes.

    Parameters
    ----------
    values, entries, folds, held_out, max_depth, table, thresholds, stack : as in `_growth.grow`.
    ranks, preceding : the result of `count_whole_sample`. ``preceding`` is overwritten.
    node_of_row : work space for the node that each row has reached.
    child_rows, child_counts : work space for `list_rows` on both children of a split, indexed by
        [child, label, position] and [child, label]. Index 0 also serves the node being searched.
    column_scores : work space for `_screen_columns`.
    """
    any_column = entries[0]

    # Leaving a fold out is treated as a split into the root, node 0, and the held-out rows.
    for row in range(len(folds)):
        node_of_row[row] = _HELD_OUT if folds[row] == held_out else 0
    for child in range(2):
        group = _HELD_OUT if child else 0
        list_rows(any_column, node_of_row, group, child_rows[child], child_counts[child])
    restrict_to_child(ranks, preceding, child_rows, child_counts, child=0)
    negatives = child_counts[0, 0]
    positives = child_counts[0, 1]
    write_leaf(table, node=0, start=0, size=negatives + positives, positives=positives, depth=0)
    node_count = 1
    stack[0] = 0
    stack_size = 1 if negatives and positives and max_depth > 0 else 0

    while stack_size:
        stack_size -= 1
        node = stack[unsigned(stack_size)]
        size = table[unsigned(node), SIZE]
        positives = table[unsigned(node), POSITIVES]
        list_rows(any_column, node_of_row, node, child_rows[0], child_counts[0])
        _screen_columns(preceding, child_rows[0], child_counts[0], column_scores)
        column, left_size, left_positives, last_left_row, first_right_row = _best_split(
            entries, column_scores, node_of_row, node, size, positives
        )

        left_child = node_count
        node_count += 2
        last_left_rank = ranks[unsigned(last_left_row), unsigned(column)]
        for row in range(len(folds)):
            if node_of_row[row] == node:
                node_of_row[row] = left_child + (ranks[row, unsigned(column)] > last_left_rank)
        last_left_value = values[unsigned(column), unsigned(last_left_row)]
        first_right_value = values[unsigned(column), unsigned(first_right_row)]
        split = (column, left_size, left_positives, last_left_value, first_right_value)
        size_before = stack_size
        stack_size = split_node(
            table, thresholds, node, left_child, split, max_depth, stack, stack_size
        )
        if stack_size == size_before:  # Two leaves need no counts of their own.
            continue

        for child in range(2):
            list_rows(
                any_column, node_of_row, left_child + child, child_rows[child], child_counts[child]
            )
        for pushed in range(size_before, stack_size):
            child = stack[pushed] - left_child
            restrict_to_child(ranks, preceding, child_rows, child_counts, child)
    return node_count
