"""A fitted tree as arrays, one value per node."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ... import _checks
from ..._arrays import Bools, Floats, Ints
from ..._boxes import LabelledBoxes
from ..votes import vote


@dataclass(frozen=True, eq=False)
class TreeNodes:
    """Node 0 is the root, and children come after their parent.

    A point goes to the right child if ``x[column] > threshold``. At a leaf the children and the
    column are −1, and the threshold is NaN. ``negatives`` and ``positives`` count training rows.
    """

    left: Ints
    column: Ints
    threshold: Floats
    negatives: Ints
    positives: Ints
    depth: Ints

    def __len__(self) -> int:
        return len(self.left)

    @property
    def right(self) -> Ints:
        return np.where(self.is_leaf, -1, self.left + 1)

    @property
    def is_leaf(self) -> Bools:
        return self.left < 0

    @property
    def label(self) -> Ints:
        """The majority, ±1. A tie gives +1."""
        return vote(self.positives, self.negatives)

    @property
    def errors(self) -> Ints:
        """The training errors that each node would make as a leaf."""
        return np.minimum(self.positives, self.negatives)

    def bounds(self, axes: int = 1) -> tuple[Floats, Floats]:
        """Each node's box (lower, upper], on the first ``axes`` axes or up to the last one split.

        Sides that no split bounds are infinite.
        """
        axes = max(_checks.integer("axes", axes, 1), int(self.column.max()) + 1)
        _checks.fits_in_memory("Listing the tree's boxes", 2 * len(self) * axes, "Prune it more.")
        lower, upper = np.full((len(self), axes), -np.inf), np.full((len(self), axes), np.inf)
        for parents in _splits_by_depth(self):
            left, column = self.left[parents], self.column[parents]
            lower[left] = lower[left + 1] = lower[parents]
            upper[left] = upper[left + 1] = upper[parents]
            upper[left, column] = lower[left + 1, column] = self.threshold[parents]
        return lower, upper


def row_count(nodes: TreeNodes) -> int:
    """The number of training rows."""
    return int(nodes.positives[0] + nodes.negatives[0])


def leaf_boxes(nodes: TreeNodes, n_features: int) -> LabelledBoxes:
    """The leaves, in node order."""
    lower, upper = nodes.bounds(min(n_features, 2))
    leaf = nodes.is_leaf
    return LabelledBoxes(lower[leaf], upper[leaf], nodes.label[leaf])


def summed_upwards(nodes: TreeNodes, at_leaves: Floats) -> Floats:
    """Given a row for each leaf, in node order, the sum over the leaves below each node."""
    totals = np.zeros((len(nodes), *at_leaves.shape[1:]), at_leaves.dtype)
    totals[nodes.is_leaf] = at_leaves
    for parents in reversed(list(_splits_by_depth(nodes))):
        totals[parents] = totals[nodes.left[parents]] + totals[nodes.left[parents] + 1]
    return totals


def leaves_of(nodes: TreeNodes, X: Floats) -> Ints:
    """The leaf that each row reaches."""
    from ._pruning import descend

    leaves = np.empty(len(X), np.int64)
    descend(X, nodes.left, nodes.column, nodes.threshold, leaves)
    return leaves


def kept_nodes(nodes: TreeNodes, split: Bools) -> Bools:
    """The nodes of the subtree with these splits. The parent of each must be among them."""
    kept = np.zeros(len(nodes), np.bool_)
    children = nodes.left[split]
    kept[0] = kept[children] = kept[children + 1] = True
    return kept


def subtree(nodes: TreeNodes, split: Bools) -> TreeNodes:
    """The `kept_nodes` as a tree of their own."""
    kept = kept_nodes(nodes, split)
    ids = np.flatnonzero(kept)
    split = split[ids]
    return TreeNodes(
        left=np.where(split, kept.cumsum()[nodes.left[ids]] - 1, -1),
        column=np.where(split, nodes.column[ids], -1),
        threshold=np.where(split, nodes.threshold[ids], np.nan),
        negatives=nodes.negatives[ids],
        positives=nodes.positives[ids],
        depth=nodes.depth[ids],
    )


def _splits_by_depth(nodes: TreeNodes) -> Iterator[Ints]:
    level = np.zeros(1, np.int64)
    while len(parents := level[nodes.left[level] >= 0]):
        yield parents
        level = np.concatenate([nodes.left[parents], nodes.left[parents] + 1])
