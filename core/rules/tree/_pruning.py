"""Weakest-link pruning of a grown tree, for all penalties at once.

The *strength* of a split is the lowest penalty per leaf at which it is pruned away. The subtree
that minimises errors/n + penalty·leaves keeps just the splits that are stronger than the penalty.

Splits that are pruned at the same moment form a *group*, whose strength is
(errors saved)/(n·splits). Working up from the leaves, each split starts a group, and absorbs the
strongest group below it for as long as that is at least as strong as its own, because such a group
can only fall when the split does. The groups below a node wait in a mergeable max-heap (a skew
heap), so a tree of k nodes takes O(k·log k).

A strength is a ratio of integers, rounded once. Below 5·10⁷ rows, equal ratios give equal floats
and unequal ratios give unequal floats, so comparing strengths is exact. With weights, n is their
total and may be far larger. Equal ratios then still give equal floats.
"""

from typing import Any

from numpy import uint64 as unsigned

from ..._jit import helper, kernel
from ._node_table import LEFT, POSITIVES, SIZE

Array = Any

GROUP_FIELDS = range(5)
ERRORS_SAVED, SPLIT_COUNT, SUBTREE_HEAP, HEAP_LEFT, HEAP_RIGHT = GROUP_FIELDS
"""The columns of the work table ``groups``. A group is known by its topmost node, whose row holds
the errors that the group saves, its number of splits, the root of the heap of all groups in the
node's subtree, and the group's two children within a heap."""

_EMPTY_HEAP = -1

_MAX_EXACT_PRODUCT = 2.0**53
"""Floats hold every integer up to here. Products are floats, so that weights cannot overflow."""


@helper
def _errors_as_leaf(table: Array, node: int) -> int:
    positives = table[unsigned(node), POSITIVES]
    return min(positives, table[unsigned(node), SIZE] - positives)


@helper
def _merge_heaps(groups: Array, strengths: Array, first: int, second: int) -> int:
    """Merge the skew heaps with these roots, top down, and return the root: the strongest group."""
    if first < 0 or second < 0:
        return max(first, second)
    if strengths[unsigned(first)] < strengths[unsigned(second)]:
        first, second = second, first
    root = first
    parent = first
    unmerged = second
    while unmerged >= 0:
        # Swap the parent's children, and merge the old right one with what is left.
        child = groups[unsigned(parent), HEAP_RIGHT]
        groups[unsigned(parent), HEAP_RIGHT] = groups[unsigned(parent), HEAP_LEFT]
        if child < 0 or strengths[unsigned(child)] < strengths[unsigned(unmerged)]:
            child, unmerged = unmerged, child
        groups[unsigned(parent), HEAP_LEFT] = child
        parent = child
    return root


@kernel("void(i8[:, ::1], i8, f8[::1], i8[:, ::1])")
def find_strengths(table: Array, node_count: int, strengths: Array, groups: Array) -> None:
    """Write the strength of each of the first ``node_count`` nodes of ``table`` to ``strengths``.

    A leaf's is 0. ``groups`` is work space, with a row of `GROUP_FIELDS` for each node.
    """
    n = float(table[0, SIZE])
    products_are_exact = n * (node_count // 2) <= _MAX_EXACT_PRODUCT
    for node in range(node_count - 1, -1, -1):
        group = groups[unsigned(node)]
        left = table[unsigned(node), LEFT]
        strengths[unsigned(node)] = 0.0
        group[SUBTREE_HEAP] = _EMPTY_HEAP
        if left < 0:
            continue

        children_errors = _errors_as_leaf(table, left) + _errors_as_leaf(table, left + 1)
        errors_saved = _errors_as_leaf(table, node) - children_errors
        split_count = 1
        left_heap = groups[unsigned(left), SUBTREE_HEAP]
        right_heap = groups[unsigned(left + 1), SUBTREE_HEAP]
        heap = _merge_heaps(groups, strengths, left_heap, right_heap)
        while heap >= 0:
            strongest = groups[unsigned(heap)]
            saved_below = float(strongest[ERRORS_SAVED])
            if saved_below * split_count < float(errors_saved) * strongest[SPLIT_COUNT]:
                break
            errors_saved += strongest[ERRORS_SAVED]
            split_count += strongest[SPLIT_COUNT]
            heap = _merge_heaps(groups, strengths, strongest[HEAP_LEFT], strongest[HEAP_RIGHT])

        # The new group is stronger than all that remain below it, so it is the heap's new root.
        strengths[unsigned(node)] = (
            errors_saved / (split_count * n)
            if products_are_exact
            else errors_saved / split_count / n
        )
        group[ERRORS_SAVED] = errors_saved
        group[SPLIT_COUNT] = split_count
        group[SUBTREE_HEAP] = node
        group[HEAP_LEFT] = heap
        group[HEAP_RIGHT] = _EMPTY_HEAP

    # No split outlasts its parent. This gives each absorbed split the strength of its group.
    for node in range(node_count):
        left = table[node, LEFT]
        if left >= 0:
            strengths[unsigned(left)] = min(strengths[unsigned(left)], strengths[node])
            strengths[unsigned(left + 1)] = min(strengths[unsigned(left + 1)], strengths[node])
