"""Grow a Gini tree on the label counts of a grid, at a cost that does not depend on n.

A node is a block of cells. With summed-area tables, the counts on one side of any split take four
look-ups, so a node's best split costs its width plus its height. The splits are those that
`PrunedTree` makes on the same rounded points, except that scores are compared as floats.
"""

from typing import Any

from ..._jit import helper, kernel
from ._node_table import COLUMN, DEPTH, LEFT, POSITIVES, SIZE, write_leaf

Array = Any

SUMS = range(3)
_POINTS, _POSITIVE_POINTS, _CELL_ERRORS = SUMS
"""What the summed-area tables count. The last is the errors of a majority vote in each cell."""

Block = tuple[int, int, int, int]
"""The cells [i, j] with i₀ ≤ i < i₁ and j₀ ≤ j < j₁, as (i₀, i₁, j₀, j₁)."""


@kernel("void(i8[:, ::1], i8[:, ::1], i8[:, :, ::1])")
def cumulate(positives: Array, negatives: Array, sums: Array) -> None:
    """Write to ``sums[i, j]`` the `SUMS` over the cells before i and before j. It starts as 0."""
    for i in range(len(positives)):
        points = positive_points = errors = 0
        for j in range(len(positives)):
            points += positives[i, j] + negatives[i, j]
            positive_points += positives[i, j]
            errors += min(positives[i, j], negatives[i, j])
            sums[i + 1, j + 1, _POINTS] = sums[i, j + 1, _POINTS] + points
            sums[i + 1, j + 1, _POSITIVE_POINTS] = (
                sums[i, j + 1, _POSITIVE_POINTS] + positive_points
            )
            sums[i + 1, j + 1, _CELL_ERRORS] = sums[i, j + 1, _CELL_ERRORS] + errors


@helper
def _total(sums: Array, block: Block, field: int) -> int:
    i0, i1, j0, j1 = block
    return sums[i1, j1, field] - sums[i0, j1, field] - sums[i1, j0, field] + sums[i0, j0, field]


@helper
def _part(block: Block, column: int, start: int, stop: int) -> Block:
    """The block with its range along the axis ``column`` replaced."""
    i0, i1, j0, j1 = block
    return (start, stop, j0, j1) if column == 0 else (i0, i1, start, stop)


@helper
def _best_split(sums: Array, block: Block, size: int, positives: int) -> tuple[int, int, int]:
    """The column, the last occupied cell that goes left, and the first that goes right.

    The Gini score is that of `_criteria`. At least two of the block's cells must be occupied.
    """
    best_score = -1.0
    best = (0, 0, 0)
    for column in range(2):
        start, stop = block[2 * column], block[2 * column + 1]
        left_size = left_positives = 0
        last_left = start
        for cell in range(start, stop):
            up_to_cell = _part(block, column, start, cell + 1)
            size_up_to_cell = _total(sums, up_to_cell, _POINTS)
            if size_up_to_cell == left_size:
                continue
            if left_size > 0:
                imbalance = float(left_positives) * size - float(left_size) * positives
                score = imbalance * imbalance / (float(left_size) * (size - left_size))
                if score > best_score:
                    best_score = score
                    best = (column, last_left, cell)
            left_size = size_up_to_cell
            left_positives = _total(sums, up_to_cell, _POSITIVE_POINTS)
            last_left = cell
    return best


@helper
def _add_leaf(
    sums: Array, table: Array, blocks: Array, node: int, block: Block, depth: int
) -> None:
    size, positives = _total(sums, block, _POINTS), _total(sums, block, _POSITIVE_POINTS)
    write_leaf(table, node, 0, size, positives, depth)
    blocks[node, 0], blocks[node, 1], blocks[node, 2], blocks[node, 3] = block


@kernel("i8(i8[:, :, ::1], f8[::1], f8, i8[:, ::1], f8[::1], i8[:, ::1])")
def grow(
    sums: Array, centres: Array, leaf_price: float, table: Array, thresholds: Array, blocks: Array
) -> int:
    """Fill the node table and the thresholds, and return the number of nodes.

    ``leaf_price`` is n times the least penalty at which the tree will be pruned. No subtree makes
    fewer errors than a vote in each cell. So a node where even that vote saves no more errors than
    this price would be pruned to a leaf, and is not split. ``blocks`` is work space, with a `Block`
    for each node.
    """
    _add_leaf(sums, table, blocks, 0, (0, len(centres), 0, len(centres)), 0)
    node, node_count = 0, 1
    while node < node_count:
        block = (blocks[node, 0], blocks[node, 1], blocks[node, 2], blocks[node, 3])
        size, positives = table[node, SIZE], table[node, POSITIVES]
        if min(positives, size - positives) - _total(sums, block, _CELL_ERRORS) > leaf_price:
            column, last_left, first_right = _best_split(sums, block, size, positives)
            table[node, LEFT] = node_count
            table[node, COLUMN] = column
            thresholds[node] = (centres[last_left] + centres[first_right]) / 2
            left = _part(block, column, block[2 * column], last_left + 1)
            right = _part(block, column, first_right, block[2 * column + 1])
            _add_leaf(sums, table, blocks, node_count, left, table[node, DEPTH] + 1)
            _add_leaf(sums, table, blocks, node_count + 1, right, table[node, DEPTH] + 1)
            node_count += 2
        node += 1
    return node_count
