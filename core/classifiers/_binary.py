"""What all the classifiers share: input checks, and two labels of any kind."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from .._arrays import Bools, Floats


class BinaryClassifier(ClassifierMixin, BaseEstimator):
    """Base class. The later of the two labels in sort order plays the papers' +1.

    A sample with one class fits. If that class is −1, the other is taken to be +1, so that ties
    and empty cells follow the papers however few points were drawn.
    """

    classes_: NDArray[Any]
    n_features_in_: int

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _training_data(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Bools]:
        """Check a sample, set ``classes_``, and return X with the mask of the positive rows."""
        points, labels = validate_data(self, X, y, dtype=np.float64)
        self.classes_ = _classes(labels)
        return points, labels == self.classes_[-1]

    def _query_points(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, dtype=np.float64)

    def _labels(self, positive: Bools) -> NDArray[Any]:
        return self.classes_[positive * (len(self.classes_) - 1)]


def _classes(y: NDArray[Any]) -> NDArray[Any]:
    if y.dtype.kind == "i":  # The common case needs no sort.
        low, high = y.min(), y.max()
        if low < high and ((y == low) | (y == high)).all():
            return np.array([low, high])
    check_classification_targets(y)
    classes = np.unique(y)
    if len(classes) > 2:
        raise ValueError(
            "Only binary classification is supported. "
            f"y must have one or two classes; got {len(classes)}. Merge or leave out the others."
        )
    return np.array([-1, 1], dtype=y.dtype) if classes.tolist() == [-1] else classes
