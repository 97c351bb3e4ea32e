"""Lemma 2 of [GM]: the count of tree classes, from which the penalty's log p comes."""

import math
from functools import cache
from typing import TypeAlias

from .. import _checks

Shape: TypeAlias = "tuple[()] | tuple[Shape, Shape]"
"""A leaf is (), and a split is (left, right)."""

MAX_LEAVES = 10_000
MAX_LISTED_LEAVES = 12


def count_shapes(leaves: int) -> int:
    """The number of binary trees with k leaves: the Catalan number C(2k − 2, k − 1)/k.

    >>> [count_shapes(k) for k in range(1, 7)]
    [1, 1, 2, 5, 14, 42]
    """
    k = _checks.integer("leaves", leaves, 1, MAX_LEAVES)
    return math.comb(2 * k - 2, k - 1) // k


def count_variable_lists(leaves: int, p: int) -> int:
    """p^(k − 1): each of the k − 1 splits takes any of the p variables."""
    splits = _checks.integer("leaves", leaves, 1, MAX_LEAVES) - 1
    return int(_checks.integer("p", p, 1) ** splits)


def count_tree_classes(leaves: int, p: int) -> int:
    """The number of pairs of a shape and a list of variables. ``math.log`` takes it at any size.

    >>> count_tree_classes(leaves=3, p=10)
    200
    """
    return count_shapes(leaves) * count_variable_lists(leaves, p)


def tree_shapes(leaves: int) -> tuple[Shape, ...]:
    """Every shape with this many leaves, as nested pairs (left, right) with () for a leaf.

    >>> tree_shapes(3)
    (((), ((), ())), (((), ()), ()))
    """
    return _shapes(_checks.integer("leaves", leaves, 1, MAX_LISTED_LEAVES))


@cache
def _shapes(leaves: int) -> tuple[Shape, ...]:
    if leaves == 1:
        return ((),)
    return tuple(
        (left, right)
        for on_left in range(1, leaves)
        for left in _shapes(on_left)
        for right in _shapes(leaves - on_left)
    )
