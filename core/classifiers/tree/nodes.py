"""A fitted tree as arrays, one value per node."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ... import _checks
from ..._arrays import Bools, Floats, Ints
from ..._boxes import LabelledBoxes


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
        return np.where(self.positives >= self.negatives, 1, -1)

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
        for parents in self._splits_by_depth():
            left, column = self.left[parents], self.column[parents]
            lower[left] = lower[left + 1] = lower[parents]
            upper[left] = upper[left + 1] = upper[parents]
            upper[left, column] = lower[left + 1, column] = self.threshold[parents]
        return lower, upper

    def _leaf_boxes(self, n_features: int) -> LabelledBoxes:
        lower, upper = self.bounds(min(n_features, 2))
        leaf = self.is_leaf
        return LabelledBoxes(lower[leaf], upper[leaf], self.label[leaf])

    def _splits_by_depth(self) -> Iterator[Ints]:
        level = np.zeros(1, np.int64)
        while len(parents := level[self.left[level] >= 0]):
            yield parents
            level = np.concatenate([self.left[parents], self.left[parents] + 1])

    def _summed_upwards(self, at_leaves: Floats) -> Floats:
        """Given a row for each leaf, in node order, the sum over the leaves below each node."""
        totals = np.zeros((len(self), *at_leaves.shape[1:]), at_leaves.dtype)
        totals[self.is_leaf] = at_leaves
        for parents in reversed(list(self._splits_by_depth())):
            totals[parents] = totals[self.left[parents]] + totals[self.left[parents] + 1]
        return totals

    def _leaves_of(self, X: Floats) -> Ints:
        from ._pruning import descend

        leaves = np.empty(len(X), np.int64)
        descend(X, self.left, self.column, self.threshold, leaves)
        return leaves

    def _pruned(self, split: Bools) -> "TreeNodes":
        """The subtree with these splits. The parent of each must be among them."""
        kept = np.zeros(len(self), np.bool_)
        children = self.left[split]
        kept[0] = kept[children] = kept[children + 1] = True
        nodes = np.flatnonzero(kept)
        split = split[nodes]
        return TreeNodes(
            left=np.where(split, kept.cumsum()[self.left[nodes]] - 1, -1),
            column=np.where(split, self.column[nodes], -1),
            threshold=np.where(split, self.threshold[nodes], np.nan),
            negatives=self.negatives[nodes],
            positives=self.positives[nodes],
            depth=self.depth[nodes],
        )
