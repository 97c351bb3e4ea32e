"""Kernels that prune a grown tree, and send rows down it.

A split's *strength* is the lowest penalty per leaf at which it is pruned away. It is a ratio of
integer counts, rounded once. Below 5·10⁷ rows, equal ratios give equal floats, and unequal
ratios unequal floats, so comparing strengths is exact.
"""

from typing import Any

from numba import types
from numpy import uint64 as u

from ..._jit import helper, kernel
from ._table import COLUMN, LEFT, POSITIVES, SIZE

Array = Any

GAIN, SPLITS, BELOW, FIRST, SECOND = LINKS = range(5)
"""Per node: the errors that its group saves, the splits in that group, the heap of the groups
in its subtree, and its own two children in a heap."""


@helper
def _errors(table: Array, node: int) -> int:
    return min(table[u(node), POSITIVES], table[u(node), SIZE] - table[u(node), POSITIVES])


@helper
def _merge(links: Array, strengths: Array, first: int, second: int) -> int:
    """Merge two skew heaps, each with its strongest group on top. −1 is the empty heap."""
    if first < 0 or second < 0:
        return max(first, second)
    if strengths[u(first)] < strengths[u(second)]:
        first, second = second, first
    top = first
    while second >= 0:
        rest = links[u(first), SECOND]
        links[u(first), SECOND] = links[u(first), FIRST]
        if rest < 0 or strengths[u(rest)] < strengths[u(second)]:
            rest, second = second, rest
        links[u(first), FIRST] = rest
        first = rest
    return top


@kernel("void(i8[:, ::1], i8, f8[::1], i8[:, ::1])")
def find_strengths(table: Array, count: int, strengths: Array, links: Array) -> None:
    """Fill in each node's strength, 0 for a leaf, in O(count·log count).

    From the leaves up, a split joins with the groups of splits below it that are stronger than
    it is, because those fall only when it does.
    """
    n = table[0, SIZE]
    for node in range(count - 1, -1, -1):
        left = table[u(node), LEFT]
        strengths[u(node)], links[u(node), BELOW] = 0.0, -1
        if left < 0:
            continue
        gain = _errors(table, node) - _errors(table, left) - _errors(table, left + 1)
        splits = 1
        heap = _merge(links, strengths, links[u(left), BELOW], links[u(left + 1), BELOW])
        while heap >= 0 and links[u(heap), GAIN] * splits >= gain * links[u(heap), SPLITS]:
            gain += links[u(heap), GAIN]
            splits += links[u(heap), SPLITS]
            heap = _merge(links, strengths, links[u(heap), FIRST], links[u(heap), SECOND])
        strengths[u(node)] = gain / (splits * n)
        links[u(node), GAIN], links[u(node), SPLITS] = gain, splits
        links[u(node), BELOW], links[u(node), FIRST], links[u(node), SECOND] = node, heap, -1
    for node in range(count):
        left = table[node, LEFT]
        if left >= 0:
            strengths[u(left)] = min(strengths[u(left)], strengths[node])
            strengths[u(left + 1)] = min(strengths[u(left + 1)], strengths[node])


@helper
def _held_out_errors(table: Array, tallies: Array, node: int) -> int:
    return tallies[u(node), u(2 * table[u(node), POSITIVES] < table[u(node), SIZE])]


@kernel(
    "void(f8[:, ::1], b1[::1], i8[::1], i8,"
    " i8[:, ::1], f8[::1], f8[::1], f8[::1], i8[:, ::1], u4[:, ::1], i8[::1])"
)
def score_fold(
    values: Array,
    positive: Array,
    folds: Array,
    held_out: int,
    table: Array,
    thresholds: Array,
    strengths: Array,
    penalties: Array,
    tallies: Array,
    walkers: Array,
    changes: Array,
) -> None:
    """Add a fold's errors under each of the falling ``penalties``, as changes from the last one.

    ``tallies`` starts as zeros, and counts the fold's negatives and positives in each node.
    ``walkers`` is work space for pairs of a row and the node that it has reached.
    """
    walking = 0
    for row in range(len(folds)):
        walkers[u(walking), 0], walkers[u(walking), 1] = row, 0
        walking += folds[row] == held_out
    while walking:  # All the rows take one step at a time, so that their reads overlap.
        before, walking = walking, 0
        for i in range(before):
            row, at = walkers[i, 0], walkers[i, 1]
            if table[at, LEFT] < 0:
                tallies[at, u(positive[row])] += 1
                continue
            right = values[u(table[at, COLUMN]), row] > thresholds[at]
            walkers[u(walking), 0], walkers[u(walking), 1] = row, table[at, LEFT] + right
            walking += 1
    for node in range(len(tallies) - 1, -1, -1):
        left = table[u(node), LEFT]
        if left < 0:
            continue
        for label in range(2):
            tallies[u(node), label] = tallies[u(left), label] + tallies[u(left + 1), label]
        change = _held_out_errors(table, tallies, left) + _held_out_errors(table, tallies, left + 1)
        change -= _held_out_errors(table, tallies, node)
        if change:
            step, span = 0, len(penalties)  # Find the last penalty that prunes the split.
            while span > 1:
                half = span >> 1
                step += half * (penalties[u(step + half)] >= strengths[u(node)])
                span -= half
            changes[u(step + 1)] += change
    changes[0] += _held_out_errors(table, tallies, 0)


_POINTS = types.Array(types.float64, 2, "A", readonly=True, aligned=False)
_INTS = types.Array(types.int64, 1, "A", readonly=True, aligned=False)
_FLOATS = types.Array(types.float64, 1, "A", readonly=True, aligned=False)


@kernel(types.void(_POINTS, _INTS, _INTS, _FLOATS, types.int64[::1]))
def descend(X: Array, left: Array, column: Array, threshold: Array, leaves: Array) -> None:
    """Fill in the leaf that each row of X reaches."""
    for row in range(len(X)):
        node = u(0)
        while left[node] >= 0:
            node = u(left[node] + (X[row, u(column[node])] > threshold[node]))
        leaves[row] = node
