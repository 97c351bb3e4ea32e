"""Lemma 2 of [GM]: the count of tree classes, from which the penalty's log p comes."""

import math
from functools import cache
from typing import TypeAlias

from .. import _checks

Shape: TypeAlias = "tuple[()] | tuple[Shape, Shape]"
"""A leaf is (), and a split is (left, right)."""

MAX_LEAVES = 10_000
"""The counts are exact integers, and at this size they already have thousands of digits."""

MAX_LISTED_LEAVES = 12
"""There are 58,786 shapes of this size, and each further leaf more than triples that."""


def count_shapes(leaves: int) -> int:
    """The number of binary trees with k leaves: the Catalan number C(2k − 2, k − 1)/k.

    Parameters
    ----------
    leaves : k, from 1 to 10,000.

    Examples
    --------
    >>> [count_shapes(k) for k in range(1, 7)]
    [1, 1, 2, 5, 14, 42]
    """
    k = _checks.integer("leaves", leaves, low=1, high=MAX_LEAVES)
    return math.comb(2 * k - 2, k - 1) // k


def count_variable_lists(leaves: int, p: int) -> int:
    """The number of ways to give each split of a tree a variable: p^(k − 1).

    Parameters
    ----------
    leaves : k, from 1 to 10,000. The tree has k − 1 splits.
    p : the number of variables.
    """
    splits = _checks.integer("leaves", leaves, low=1, high=MAX_LEAVES) - 1
    return int(_checks.integer("p", p, low=1) ** splits)


def count_tree_classes(leaves: int, p: int) -> int:
    """The number of pairs of a shape and a list of variables.

    The result may be too large for a float, but ``math.log`` takes it at any size.

    Parameters
    ----------
    leaves : the size of the trees, from 1 to 10,000.
    p : the number of variables.

    Examples
    --------
    >>> count_tree_classes(leaves=3, p=10)
    200
    """
    return count_shapes(leaves) * count_variable_lists(leaves, p)


def tree_shapes(leaves: int) -> tuple[Shape, ...]:
    """Every shape with this many leaves, as nested pairs (left, right) with () for a leaf.

    Parameters
    ----------
    leaves : the size of the trees, from 1 to 12.

    Examples
    --------
    >>> tree_shapes(3)
    (((), ((), ())), (((), ()), ()))
    """
    return _shapes(_checks.integer("leaves", leaves, low=1, high=MAX_LISTED_LEAVES))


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
