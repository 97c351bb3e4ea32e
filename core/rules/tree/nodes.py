"""A fitted tree as arrays with one value for each node, and the operations on such a tree."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import _checks
from ..._arrays import Bools, Floats, Ints
from ..._boxes import LabelledBoxes
from ..votes import vote


@dataclass(frozen=True, eq=False)
class TreeNodes:
    """The structure of a fitted tree. Node 0 is the root, and children come after their parent.

    Attributes
    ----------
    left, right : each node's children, or −1 at a leaf. The right child follows the left one.
    column, threshold : a point goes right if ``x[column] > threshold``. At a leaf they are −1 and
        NaN.
    negatives, positives : the training rows of each class that reach the node, or their weight.
    depth : the number of splits between the root and the node.
    is_weighted : whether they are weights. They are then floats, unless all weights are integers.
    """

    left: Ints
    column: Ints
    threshold: Floats
    negatives: NDArray[Any]
    positives: NDArray[Any]
    depth: Ints
    is_weighted: bool = False

    def __len__(self) -> int:
        return len(self.left)

    def __repr__(self) -> str:
        measure = "weight" if self.is_weighted else "rows"
        return (
            f"<TreeNodes: nodes={len(self)}, leaves={self.is_leaf.sum()}, "
            f"depth={self.depth.max()}, training {measure}={total_weight(self):.15g}>"
        )

    @property
    def right(self) -> Ints:
        return np.where(self.is_leaf, -1, self.left + 1)

    @property
    def is_leaf(self) -> Bools:
        return self.left < 0

    @property
    def label(self) -> Ints:
        """Each node's majority label, ±1. A tie gives +1."""
        return vote(self.positives, self.negatives)

    @property
    def errors(self) -> NDArray[Any]:
        """The training errors that each node would make as a leaf, or their weight."""
        return np.minimum(self.positives, self.negatives)

    def bounds(self, axes: int = 1) -> tuple[Floats, Floats]:
        """The box (lower, upper] of each node.

        Parameters
        ----------
        axes : the fewest axes to list. All axes up to the last one that is split are listed anyway.

        Returns
        -------
        lower, upper : arrays of shape (nodes, axes). A side that no split bounds is infinite.
        """
        axes = max(_checks.integer("axes", axes, low=1), int(self.column.max()) + 1)
        _checks.fits_in_memory("Listing the tree's boxes", 2 * len(self) * axes, "Prune it more.")
        lower = np.full((len(self), axes), -np.inf)
        upper = np.full((len(self), axes), np.inf)
        for parents in _splits_by_depth(self):
            left = self.left[parents]
            right = left + 1
            column = self.column[parents]
            lower[left] = lower[right] = lower[parents]
            upper[left] = upper[right] = upper[parents]
            upper[left, column] = lower[right, column] = self.threshold[parents]
        return lower, upper


def total_weight(nodes: TreeNodes) -> float:
    """The total weight of the training rows, which without weights is their number."""
    return (nodes.positives[0] + nodes.negatives[0]).item()


def gini_importances(nodes: TreeNodes, n_features: int) -> Floats:
    """Each column's share of the fall in Gini impurity over all splits, or zeros if none falls."""
    is_split = ~nodes.is_leaf
    left, right = nodes.left[is_split], nodes.right[is_split]
    sizes = nodes.positives + nodes.negatives
    eta, mass = nodes.positives / sizes, sizes / sizes[0]
    # Half the fall, in a form that rounding cannot make negative.
    falls = mass[left] * mass[right] / mass[is_split] * (eta[left] - eta[right]) ** 2
    by_column = np.bincount(nodes.column[is_split], weights=falls, minlength=n_features)
    return by_column / (by_column.sum() or 1.0)


def leaf_boxes(nodes: TreeNodes, n_features: int) -> LabelledBoxes:
    """The leaves in node order, as boxes that list at least the axes x₁ and x₂, if X has both."""
    lower, upper = nodes.bounds(axes=min(n_features, 2))
    is_leaf = nodes.is_leaf
    return LabelledBoxes(lower=lower[is_leaf], upper=upper[is_leaf], labels=nodes.label[is_leaf])


def summed_upwards(nodes: TreeNodes, at_leaves: NDArray[Any]) -> NDArray[Any]:
    """For each node, the sum of ``at_leaves`` over the leaves below it.

    ``at_leaves`` has shape (leaves, ...), in node order, and the result has shape (nodes, ...).
    """
    totals = np.zeros((len(nodes), *at_leaves.shape[1:]), at_leaves.dtype)
    totals[nodes.is_leaf] = at_leaves
    for parents in reversed(list(_splits_by_depth(nodes))):
        left = nodes.left[parents]
        totals[parents] = totals[left] + totals[left + 1]
    return totals


def leaves_of(nodes: TreeNodes, X: Floats) -> Ints:
    """The index of the leaf that each row of X reaches."""
    from ._prediction import find_leaves  # Importing numba is slow, so it waits until first use.

    leaves = np.empty(len(X), np.int64)
    find_leaves(X, nodes.left, nodes.column, nodes.threshold, leaves)
    return leaves


def kept_nodes(nodes: TreeNodes, is_split: Bools) -> Bools:
    """Which nodes belong to the subtree that splits just the nodes marked in ``is_split``.

    The parent of each marked node must be marked too.
    """
    kept = np.zeros(len(nodes), np.bool_)
    left_children = nodes.left[is_split]
    kept[0] = True
    kept[left_children] = True
    kept[left_children + 1] = True
    return kept


def subtree(nodes: TreeNodes, is_split: Bools) -> TreeNodes:
    """The `kept_nodes` as a tree of their own, numbered anew in the same order."""
    kept = kept_nodes(nodes, is_split)
    old_index = np.flatnonzero(kept)
    new_index = kept.cumsum() - 1
    still_split = is_split[old_index]
    return TreeNodes(
        left=np.where(still_split, new_index[nodes.left[old_index]], -1),
        column=np.where(still_split, nodes.column[old_index], -1),
        threshold=np.where(still_split, nodes.threshold[old_index], np.nan),
        negatives=nodes.negatives[old_index],
        positives=nodes.positives[old_index],
        depth=nodes.depth[old_index],
        is_weighted=nodes.is_weighted,
    )


def _splits_by_depth(nodes: TreeNodes) -> Iterator[Ints]:
    """The nodes that are split, one array for each depth, from the root down."""
    level = np.zeros(1, np.int64)
    while len(parents := level[nodes.left[level] >= 0]):
        yield parents
        level = np.concatenate([nodes.left[parents], nodes.left[parents] + 1])
