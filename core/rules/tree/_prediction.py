"""Send rows down a tree: to predict, and to count a fold's errors under every penalty at once."""

from typing import Any

from numba import types
from numpy import uint64 as unsigned

from ..._jit import helper, kernel
from ._node_table import COLUMN, LEFT, POSITIVES, SIZE

Array = Any

# These accept arrays of any memory layout, so that one compiled signature serves every caller.
_ANY_MATRIX = types.Array(types.float64, ndim=2, layout="A", readonly=True, aligned=False)
_ANY_INTS = types.Array(types.int64, ndim=1, layout="A", readonly=True, aligned=False)
_ANY_FLOATS = types.Array(types.float64, ndim=1, layout="A", readonly=True, aligned=False)


@kernel(types.void(_ANY_MATRIX, _ANY_INTS, _ANY_INTS, _ANY_FLOATS, types.int64[::1]))
def find_leaves(X: Array, left: Array, column: Array, threshold: Array, leaves: Array) -> None:
    """Write the leaf that each row of X reaches to ``leaves``. The tree is as in `TreeNodes`."""
    for row in range(len(X)):
        node = unsigned(0)
        while left[node] >= 0:
            goes_right = X[row, unsigned(column[node])] > threshold[node]
            node = unsigned(left[node] + goes_right)
        leaves[row] = node


@helper
def _count_fold_in_leaves(
    values: Array,
    positive: Array,
    weights: Array,
    folds: Array,
    held_out: int,
    table: Array,
    thresholds: Array,
    label_counts: Array,
    queue: Array,
) -> None:
    """Add the weight of each row of the fold to ``label_counts[its leaf, its label]``.

    ``queue`` holds pairs of a row and the node that it has reached. All rows descend one level at a
    time, so that the processor can overlap their reads from memory.
    """
    queue_size = 0
    for row in range(len(folds)):
        queue[unsigned(queue_size), 0] = row
        queue[unsigned(queue_size), 1] = 0
        queue_size += folds[row] == held_out
    while queue_size:
        still_descending = 0
        for i in range(queue_size):
            row = queue[i, 0]
            node = queue[i, 1]
            if table[node, LEFT] < 0:
                label_counts[node, unsigned(positive[row])] += weights[row]
                continue
            goes_right = values[unsigned(table[node, COLUMN]), row] > thresholds[node]
            queue[unsigned(still_descending), 0] = row
            queue[unsigned(still_descending), 1] = table[node, LEFT] + goes_right
            still_descending += 1
        queue_size = still_descending


@helper
def _errors_as_leaf(table: Array, label_counts: Array, node: int) -> int:
    """The held-out rows in a node whose label differs from its training majority."""
    predicts_negative = 2 * table[unsigned(node), POSITIVES] < table[unsigned(node), SIZE]
    wrong_label = unsigned(predicts_negative)  # The label 1 is positive, and 0 is negative.
    return label_counts[unsigned(node), wrong_label]


@helper
def _last_at_least(falling: Array, value: float) -> int:
    """The last index with ``falling[index] ≥ value``, by binary search. Index 0 must qualify."""
    index = 0
    span = len(falling)
    while span > 1:
        half = span >> 1
        index += half * (falling[unsigned(index + half)] >= value)
        span -= half
    return index


@kernel(
    "void(f8[:, ::1], b1[::1], i8[::1], i8[::1], i8,"
    " i8[:, ::1], f8[::1], f8[::1], f8[::1], i8[:, ::1], u4[:, ::1], i8[::1])"
)
def add_fold_errors(
    values: Array,
    positive: Array,
    weights: Array,
    folds: Array,
    held_out: int,
    table: Array,
    thresholds: Array,
    strengths: Array,
    penalties: Array,
    label_counts: Array,
    queue: Array,
    error_changes: Array,
) -> None:
    """Add one fold's errors under each penalty to ``error_changes``, as first differences.

    Each split changes the errors by a fixed amount, for all penalties below its strength. So one
    pass over the nodes serves every penalty.

    Parameters
    ----------
    values, positive, weights, folds : X transposed, and each row's label, weight and fold.
    held_out : the fold to score.
    table, thresholds, strengths : the tree that was grown without that fold.
    penalties : prices per leaf, falling from ∞.
    label_counts : zeros of shape (nodes, 2). It receives the fold's negatives and positives.
    queue : work space of shape (n, 2).
    error_changes : one longer than ``penalties``. Its cumulative sum at k is the errors under
        penalty k, and its last item collects the splits that every penalty prunes.
    """
    _count_fold_in_leaves(
        values, positive, weights, folds, held_out, table, thresholds, label_counts, queue
    )
    for node in range(len(label_counts) - 1, -1, -1):
        left = table[unsigned(node), LEFT]
        if left < 0:
            continue
        right = left + 1
        for label in range(2):
            label_counts[unsigned(node), label] = (
                label_counts[unsigned(left), label] + label_counts[unsigned(right), label]
            )
        change = (
            _errors_as_leaf(table, label_counts, left)
            + _errors_as_leaf(table, label_counts, right)
            - _errors_as_leaf(table, label_counts, node)
        )
        if change:
            last_to_prune = _last_at_least(penalties, strengths[unsigned(node)])
            error_changes[unsigned(last_to_prune + 1)] += change
    error_changes[0] += _errors_as_leaf(table, label_counts, node=0)
