"""What the rest of `core` may read of a fitted classifier, beyond its public attributes."""

import copy
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted

from .._arrays import Bools, Ints
from .._boxes import LabelledBoxes
from .binary import BinaryClassifier
from .histogram.cells import CellCounts
from .histogram.estimators import _Histogram
from .tree.base import TreeClassifier
from .tree.nodes import TreeNodes, kept_nodes, leaf_boxes
from .tree.pruned import PrunedTree


def labels_of(classifier: BinaryClassifier, positive: Bools) -> NDArray[Any]:
    """The labels that the classifier gives where its vote is +1 (True) or −1 (False)."""
    return classifier._labels(positive)


def cells_of(rule: _Histogram) -> CellCounts:
    """A histogram rule's occupied cells."""
    check_is_fitted(rule)
    return rule._cells


def boxes_of(classifier: object) -> LabelledBoxes | None:
    """One of our histograms or trees as boxes. Any other classifier gives None."""
    if isinstance(classifier, _Histogram):
        return cells_of(classifier).boxes()
    if isinstance(classifier, TreeClassifier):
        check_is_fitted(classifier)
        return leaf_boxes(classifier.nodes_, classifier.n_features_in_)
    if isinstance(classifier, BinaryClassifier):
        return classifier._as_boxes(None)  # type: ignore[arg-type]
    return None


def grown_tree(tree: PrunedTree) -> tuple[TreeNodes, Ints]:
    """The tree before pruning, and the step of ``path_`` at which each node is first split."""
    check_is_fitted(tree)
    return tree._grown, tree._split_steps


def grown_ids(tree: PrunedTree) -> Ints:
    """The place of each of ``tree.nodes_`` in `grown_tree`. It is the same at every step."""
    grown, steps = grown_tree(tree)
    return np.flatnonzero(kept_nodes(grown, steps <= tree.step_))


def next_cuts(tree: PrunedTree) -> Bools:
    """Which of ``tree.nodes_`` lose their split at the next step of pruning."""
    return tree._split_steps[grown_ids(tree)] == tree.step_


def with_columns(tree: PrunedTree, order: Ints) -> PrunedTree:
    """A tree that was fitted on ``X[:, order]``, as a copy that reads X itself."""
    columns = np.append(order, -1)  # A leaf's column stays −1.
    moved = copy.copy(tree)
    moved._grown = replace(tree._grown, column=columns[tree._grown.column])
    moved.nodes_ = replace(tree.nodes_, column=columns[tree.nodes_.column])
    return moved
