"""What the rest of `core` may read of any fitted classifier, beyond its public attributes."""

from typing import Any

from numpy.typing import NDArray

from .._arrays import Bools
from .._boxes import LabelledBoxes
from ..distributions.base import IntegratesBoxes
from .binary import BinaryClassifier
from .tree.sklearn_tree import sklearn_boxes


def labels_of(classifier: BinaryClassifier, positive: Bools) -> NDArray[Any]:
    """The labels that the classifier gives where its vote is +1 (True) or −1 (False)."""
    return classifier._labels(positive)


def boxes_and_predictions(
    classifier: Any, P: IntegratesBoxes
) -> tuple[LabelledBoxes, NDArray[Any]] | None:
    """A fitted classifier's boxes, and its own label on each. None if it is not made of boxes.

    A built-in classifier is asked for them. scikit-learn's tree cannot be, and has an adapter.
    """
    if not isinstance(classifier, BinaryClassifier):
        return sklearn_boxes(classifier)
    boxes = classifier._as_boxes(P)
    if boxes is None:
        return None
    return boxes, labels_of(classifier, boxes.labels > 0)
