"""What the rest of `core` may read of a fitted classifier, beyond its public attributes."""

from typing import Any

from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted

from .._arrays import Bools
from .._boxes import LabelledBoxes
from .binary import BinaryClassifier
from .histogram.boxes import planar_boxes
from .histogram.estimators import BaseHistogram, cells_of
from .tree.base import TreeClassifier
from .tree.full_tree import grown_tree, next_cuts  # noqa: F401
from .tree.nodes import leaf_boxes


def labels_of(classifier: BinaryClassifier, positive: Bools) -> NDArray[Any]:
    """The labels that the classifier gives where its vote is +1 (True) or −1 (False)."""
    return classifier._labels(positive)


def boxes_of(classifier: object) -> LabelledBoxes | None:
    """One of our histograms or trees as boxes. Any other classifier gives None."""
    if isinstance(classifier, BaseHistogram):
        return planar_boxes(cells_of(classifier))
    if isinstance(classifier, TreeClassifier):
        check_is_fitted(classifier)
        return leaf_boxes(classifier.nodes_, classifier.n_features_in_)
    if isinstance(classifier, BinaryClassifier):
        return classifier._as_boxes(None)  # type: ignore[arg-type]
    return None
