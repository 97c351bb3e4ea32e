"""Grow a full tree, depth first, from columns that were sorted once.

Each column lists its entries (see `_sorting`) in rising order of value, and a node owns the same
segment of every column. A split partitions that segment stably, so both children's segments are
still sorted. A node of m rows and p columns thus costs O(m·p). The result is exact.

On noisy labels many splits remove only a few rows from a large node, above all under the
misclassification criterion. A row can then lie in a hundred nodes, and partitioning is the main
cost. Here and in the other kernels, indices are cast to unsigned integers, which spares numba's
test for a negative index.
"""

from typing import Any

from numpy import uint64 as unsigned

from ..._jit import helper, kernel
from ._node_table import POSITIVES, SIZE, START, split_node, write_leaf
from ._search import best_split

Array = Any

_UNBALANCED_RATIO = 24
"""A split is unbalanced if its smaller side has less than one row in this many. The processor then
predicts a branch well enough to beat the branch-free loop. The value is empirical, and affects
only the speed."""


@helper
def _stable_partition(
    column: Array,
    first: int,
    size: int,
    direction: int,
    few_marked: bool,
    is_marked: Array,
    buffer: Array,
) -> None:
    """Move the marked entries of a segment to its far end, and keep the order within both groups.

    The segment has ``size`` positions of ``column``, and runs from ``first`` in the ``direction``
    +1 or −1. ``is_marked`` is indexed by entry. ``buffer`` is work space. Exactly one of the first
    two loops runs: one with a branch if ``few_marked``, and otherwise one that stores twice.
    """
    moved = 0
    for i in range(size if few_marked else 0):
        entry = column[unsigned(first + direction * i)]
        column[unsigned(first + direction * (i - moved))] = entry
        if is_marked[entry]:
            buffer[unsigned(moved)] = entry
            moved += 1
    for i in range(0 if few_marked else size):
        entry = column[unsigned(first + direction * i)]
        column[unsigned(first + direction * (i - moved))] = entry
        buffer[unsigned(moved)] = entry
        moved += is_marked[entry]
    for i in range(moved):
        column[unsigned(first + direction * (size - moved + i))] = buffer[unsigned(i)]


@helper
def copy_training_rows(
    entries: Array, folds: Array, held_out: int, columns: Array, is_marked: Array, buffer: Array
) -> tuple[int, int]:
    """Copy ``entries`` to ``columns``, with the rows outside the fold ``held_out`` at the front.

    Returns the number of those training rows, and the number of positives among them.
    """
    p, n = entries.shape
    size = 0
    positives = 0
    for entry in entries[0]:
        is_held_out = folds[unsigned(entry >> 1)] == held_out
        is_marked[entry] = is_held_out
        size += not is_held_out
        positives += (entry & 1) * (not is_held_out)
    for j in range(p):
        for i in range(n):
            columns[j, i] = entries[j, i]
        _stable_partition(
            columns[j],
            first=0,
            size=n,
            direction=1,
            few_marked=False,
            is_marked=is_marked,
            buffer=buffer,
        )
    for entry in entries[0]:
        is_marked[entry] = 0
    return size, positives


@helper
def partition_node(
    columns: Array,
    split_column: int,
    start: int,
    size: int,
    left_size: int,
    is_marked: Array,
    buffer: Array,
) -> None:
    """Reorder a node's segment of every column so that the left child's rows come first.

    They already do in ``split_column``. Only the smaller child is marked and moved.
    """
    reference = columns[split_column]
    cut = start + left_size
    stop = start + size
    left_is_smaller = 2 * left_size < size
    few_marked = _UNBALANCED_RATIO * min(left_size, size - left_size) < size
    smaller_child = range(start, cut) if left_is_smaller else range(cut, stop)
    forwards, backwards = 1, -1

    for i in smaller_child:
        is_marked[reference[unsigned(i)]] = 1
    for j in range(len(columns)):
        if j == split_column:
            continue
        if left_is_smaller:
            _stable_partition(columns[j], stop - 1, size, backwards, few_marked, is_marked, buffer)
        else:
            _stable_partition(columns[j], start, size, forwards, few_marked, is_marked, buffer)
    for i in smaller_child:
        is_marked[reference[unsigned(i)]] = 0


@kernel(
    "i8(f8[:, ::1], u4[:, ::1], b1[::1], i8[::1], i8, b1, i8,"
    " i8[:, ::1], f8[::1], u4[:, ::1], u4[::1], u1[::1], i8[::1], i8[::1], f8[::1])"
)
def grow(
    values: Array,
    entries: Array,
    has_ties: Array,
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
    block_positives: Array,
    size_weights: Array,
) -> int:
    """Grow a tree on the rows outside one fold, and return its number of nodes.

    Parameters
    ----------
    values : X transposed, with shape (p, n).
    entries, has_ties : the result of `sorted_entries`.
    folds, held_out : each row's fold, and the fold to leave out.
    gini : whether the criterion is Gini impurity, and not misclassification.
    max_depth : the depth at which nodes are no longer split.
    table, thresholds : receive the tree. See `_node_table`.
    columns, buffer, is_marked : work space for partitioning. ``is_marked`` is indexed by entry,
        and is all zeros before and after.
    stack : work space for the nodes that are still to be split.
    block_positives, size_weights : work space for `best_split`.
    """
    size, positives = copy_training_rows(entries, folds, held_out, columns, is_marked, buffer)
    write_leaf(table, node=0, start=0, size=size, positives=positives, depth=0)
    node_count = 1
    stack[0] = 0
    stack_size = 1 if 0 < positives < size and max_depth > 0 else 0

    while stack_size:
        stack_size -= 1
        node = unsigned(stack[unsigned(stack_size)])
        start = table[node, START]
        size = table[node, SIZE]
        positives = table[node, POSITIVES]
        column, left_size, left_positives = best_split(
            values, has_ties, columns, start, size, positives, gini, block_positives, size_weights
        )
        if column < 0:
            continue

        cut = start + left_size
        last_left_value = values[column, columns[column, unsigned(cut - 1)] >> 1]
        first_right_value = values[column, columns[column, unsigned(cut)] >> 1]
        split = (column, left_size, left_positives, last_left_value, first_right_value)
        size_before = stack_size
        stack_size = split_node(
            table, thresholds, node, node_count, split, max_depth, stack, stack_size
        )
        node_count += 2
        if stack_size > size_before:  # Two leaves need no segments of their own.
            partition_node(columns, column, start, size, left_size, is_marked, buffer)
    return node_count
