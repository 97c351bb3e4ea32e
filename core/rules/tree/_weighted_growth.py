"""Grow a full tree on rows with positive integer weights.

The columns are partitioned as in `_growth`. The node table's SIZE and POSITIVES hold sums of
weights, so pruning and prediction need no change, and a weight of k gives the tree of k copies.
Every cut is scored, because the bounds of `_search` assume that each row counts once.
"""

from typing import Any

from numpy import uint64 as unsigned

from ..._jit import helper, kernel
from ._criteria import exact_score, is_greater, split_errors
from ._growth import copy_training_rows, partition_node
from ._node_table import POSITIVES, SIZE, START, split_node, write_leaf
from ._search import SCORE_RTOL

Array = Any

_MAX_EXACT_SIZE = 2**31
"""`exact_score` squares a node's weight in 64 bits. In a heavier node, close scores are tied."""


@helper
def _best_split(
    values: Array,
    weights: Array,
    columns: Array,
    start: int,
    stop: int,
    size: int,
    positives: int,
    gini: bool,
) -> tuple[int, int, int, int]:
    """The best split of the node that owns ``columns[:, start:stop]``, in the order of `_search`.

    Returns the column, the position of the first entry that goes right, and the weight of the rows
    and of the positives that go left. The column is −1 if all the rows are identical.
    """
    best = (-1, 0, 0, 0)
    best_errors = size
    best_score = -1.0
    for j in range(len(columns)):
        left_size = 0
        left_positives = 0
        entry = columns[j, unsigned(start)]
        value = values[j, unsigned(entry >> 1)]
        for cut in range(start + 1, stop):
            weight = weights[unsigned(entry >> 1)]
            left_size += weight
            left_positives += weight * (entry & 1)
            last_left_value = value
            entry = columns[j, unsigned(cut)]
            value = values[j, unsigned(entry >> 1)]
            if value == last_left_value:
                continue
            errors = size
            if not gini:
                errors = split_errors(2 * left_positives - left_size, size, 2 * positives - size)
            if errors > best_errors:
                continue

            # In this form, swapping the sides or the labels changes no rounding.
            left_negatives = left_size - left_positives
            right_positives = positives - left_positives
            right_negatives = size - positives - left_negatives
            imbalance = (
                float(left_positives) * right_negatives - float(left_negatives) * right_positives
            )
            score = imbalance * imbalance / (float(left_size) * (size - left_size))
            if errors == best_errors and score <= best_score * (1 + SCORE_RTOL):
                if score < best_score * (1 - SCORE_RTOL) or size > _MAX_EXACT_SIZE:
                    continue
                candidate = exact_score(left_size, left_positives, size, positives)
                if not is_greater(candidate, exact_score(best[2], best[3], size, positives)):
                    continue
            best = (j, cut, left_size, left_positives)
            best_errors = errors
            best_score = score
    return best


@kernel(
    "i8(f8[:, ::1], u4[:, ::1], i8[::1], i8[::1], i8, b1, i8,"
    " i8[:, ::1], f8[::1], u4[:, ::1], u4[::1], u1[::1], i8[::1], i8[::1])"
)
def grow(
    values: Array,
    entries: Array,
    weights: Array,
    folds: Array,
    held_out: int,
    gini: bool,
    max_depth: int,
    table: Array,
    thresholds: Array,
    columns: Array,
    buffer: Array,
    is_marked: Array,
    stack: Array,
    stops: Array,
) -> int:
    """Grow a tree on the rows outside one fold, and return its number of nodes.

    ``weights`` has each row's weight. ``stops`` is work space, for the end of each node's segment
    of the columns. The other arguments are those of `_growth.grow`.
    """
    stops[0], _ = copy_training_rows(entries, folds, held_out, columns, is_marked, buffer)
    size = 0
    positives = 0
    for i in range(stops[0]):
        entry = columns[0, i]
        size += weights[unsigned(entry >> 1)]
        positives += weights[unsigned(entry >> 1)] * (entry & 1)
    write_leaf(table, node=0, start=0, size=size, positives=positives, depth=0)
    node_count = 1
    stack[0] = 0
    stack_size = 1 if 0 < positives < size and max_depth > 0 else 0

    while stack_size:
        stack_size -= 1
        node = unsigned(stack[unsigned(stack_size)])
        start = table[node, START]
        stop = stops[node]
        column, cut, left_size, left_positives = _best_split(
            values, weights, columns, start, stop, table[node, SIZE], table[node, POSITIVES], gini
        )
        if column < 0:
            continue

        last_left_value = values[column, columns[column, unsigned(cut - 1)] >> 1]
        first_right_value = values[column, columns[column, unsigned(cut)] >> 1]
        split = (column, left_size, left_positives, last_left_value, first_right_value)
        stack_size = split_node(
            table, thresholds, node, node_count, split, max_depth, stack, stack_size
        )
        table[node_count + 1, START] = cut  # `split_node` took the left weight for a row count.
        stops[node_count] = cut
        stops[node_count + 1] = stop
        node_count += 2
        partition_node(columns, column, start, stop - start, cut - start, is_marked, buffer)
    return node_count
