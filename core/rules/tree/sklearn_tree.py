"""A fitted decision tree of scikit-learn, read as boxes."""

from typing import Any

import numpy as np

from ..._arrays import Floats
from ..._boxes import LabelledBoxes
from .nodes import TreeNodes, leaf_boxes


def sklearn_boxes(classifier: Any) -> tuple[LabelledBoxes, Any] | None:
    """The leaves as boxes, and the class that each predicts. The boxes' own labels mean nothing.

    Returns None for anything that does not predict as a single `DecisionTreeClassifier` does.
    """
    if not hasattr(classifier, "tree_"):
        return None
    from sklearn.tree import DecisionTreeClassifier  # Slow to import, and seldom needed.

    if type(classifier).predict is not DecisionTreeClassifier.predict or classifier.n_outputs_ > 1:
        return None
    tree = classifier.tree_
    is_split = tree.children_left >= 0
    # `TreeNodes` needs siblings next to each other. So list the root, and then the two children of
    # each split in turn. The k-th split, counted from 1, then has its left child at 2k − 1.
    children = np.column_stack([tree.children_left, tree.children_right])[is_split]
    order = np.append(0, children)
    left = np.where(is_split, 2 * np.cumsum(is_split) - 1, -1)
    no_counts = np.zeros(len(order), np.int64)
    nodes = TreeNodes(
        left=left[order],
        column=np.where(is_split, tree.feature, -1)[order],
        threshold=_effective_threshold(tree.threshold)[order],
        negatives=no_counts,
        positives=no_counts,
        depth=tree.compute_node_depths()[order] - 1,
    )
    class_weights = tree.value[order[nodes.is_leaf], 0]
    predictions = classifier.classes_[class_weights.argmax(axis=1)]
    return leaf_boxes(nodes, classifier.n_features_in_), predictions


def _effective_threshold(threshold: Floats) -> Floats:
    """Where each split really cuts, given that scikit-learn rounds x to float32 before comparing.

    That is midway between the last float32 that goes left and the next one.
    """
    nearest = threshold.astype(np.float32)
    last_left = np.where(nearest > threshold, np.nextafter(nearest, np.float32(-np.inf)), nearest)
    first_right = np.nextafter(last_left, np.float32(np.inf))
    return (last_left.astype(float) + first_right) / 2
