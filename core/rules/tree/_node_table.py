"""The node table: the integer array of shape (nodes, fields) in which the kernels hold a tree.

Each node is a row of the table, and the root is row 0. The fields are:

LEFT       the left child, or −1 at a leaf. The right child is LEFT + 1. Children follow parents.
COLUMN     the column of X that the node splits on, or −1 at a leaf.
SIZE       the number of training rows in the node, or their total weight, an integer.
POSITIVES  how many of them are positive.
DEPTH      the number of splits between the root and the node.
START      where the node's segment of the sorted columns begins.

Thresholds are floats, so they are kept in a separate array with one value for each node.
"""

from typing import Any

from numpy import uint64 as unsigned

from ..._jit import helper
from ._midpoint import midpoint

Array = Any

FIELDS = range(6)
LEFT, COLUMN, SIZE, POSITIVES, DEPTH, START = FIELDS

_compiled_midpoint = helper(midpoint)


@helper
def write_leaf(table: Array, node: int, start: int, size: int, positives: int, depth: int) -> None:
    """Fill in the row of a new node, which is a leaf until `split_node` is called on it."""
    row = unsigned(node)
    table[row, LEFT] = -1
    table[row, COLUMN] = -1
    table[row, START] = start
    table[row, SIZE] = size
    table[row, POSITIVES] = positives
    table[row, DEPTH] = depth


@helper
def split_node(
    table: Array,
    thresholds: Array,
    node: int,
    left_child: int,
    split: tuple[int, int, int, float, float],
    max_depth: int,
    stack: Array,
    stack_size: int,
) -> int:
    """Record a split of ``node``, and write its children to rows ``left_child`` and the next.

    ``split`` holds the column, the number of rows and of positives that go left, the largest value
    that goes left, and the smallest that goes right. A child that holds both labels, and has not
    reached ``max_depth``, is pushed on ``stack``. Returns the new size of the stack.
    """
    column, left_size, left_positives, last_left_value, first_right_value = split
    parent = table[unsigned(node)]
    right_size = parent[SIZE] - left_size
    right_positives = parent[POSITIVES] - left_positives
    depth = parent[DEPTH] + 1

    parent[LEFT] = left_child
    parent[COLUMN] = column
    thresholds[unsigned(node)] = _compiled_midpoint(last_left_value, first_right_value)
    write_leaf(table, left_child, parent[START], left_size, left_positives, depth)
    write_leaf(table, left_child + 1, parent[START] + left_size, right_size, right_positives, depth)

    if depth < max_depth:
        # To avoid a branch, each child is always stored, and is kept only if it is impure.
        stack[unsigned(stack_size)] = left_child + 1
        stack_size += 0 < right_positives < right_size
        stack[unsigned(stack_size)] = left_child
        stack_size += 0 < left_positives < left_size
    return stack_size
