"""A fitted decision tree of scikit-learn, read as boxes."""

from typing import Any

import numpy as np

from ..._arrays import Floats
from ..._boxes import LabelledBoxes
from .nodes import TreeNodes, leaf_boxes


def sklearn_boxes(classifier: Any) -> tuple[LabelledBoxes, Any] | None:
    """The leaves and what each predicts. None for anything that does not predict as such a tree."""
    if not hasattr(classifier, "tree_"):
        return None
    from sklearn.tree import DecisionTreeClassifier  # Slow to import, and seldom needed.

    if type(classifier).predict is not DecisionTreeClassifier.predict or classifier.n_outputs_ > 1:
        return None
    tree = classifier.tree_
    splits = tree.children_left >= 0
    # Our trees keep siblings next to each other.
    order = np.append(0, np.column_stack([tree.children_left, tree.children_right])[splits])
    left = np.where(splits, 2 * np.cumsum(splits) - 1, -1)
    unused = np.zeros(len(order), np.int64)
    nodes = TreeNodes(
        left=left[order],
        column=np.where(splits, tree.feature, -1)[order],
        threshold=_last_to_go_left(tree.threshold)[order],
        negatives=unused,
        positives=unused,
        depth=tree.compute_node_depths()[order] - 1,
    )
    says = classifier.classes_[tree.value[order[nodes.is_leaf], 0].argmax(axis=1)]
    return leaf_boxes(nodes, classifier.n_features_in_), says


def _last_to_go_left(threshold: Floats) -> Floats:
    """The tree rounds x to float32 and then compares, so it cuts midway between two float32."""
    nearest = threshold.astype(np.float32)
    below = np.where(nearest > threshold, np.nextafter(nearest, np.float32(-np.inf)), nearest)
    return (below.astype(float) + np.nextafter(below, np.float32(np.inf))) / 2
