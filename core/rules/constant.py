"""The classifier of a sample that has only one class."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._boxes import LabelledBoxes
from ..distributions.base import IntegratesBoxes
from .binary import BinaryClassifier
from .votes import vote


class ConstantClassifier(BinaryClassifier):
    """Predict the majority label of the training sample everywhere.

    Unlike scikit-learn's DummyClassifier it is one labelled box, so its risk is exact.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        _, positive = self._training_data(X, y)
        self.sign_ = int(vote(positive.sum(), (~positive).sum()))
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        points = self._query_points(X)
        return self._labels(np.full(len(points), self.sign_ > 0))

    def _as_boxes(self, P: IntegratesBoxes) -> LabelledBoxes:
        upper = np.full((1, self.n_features_in_), np.inf)
        return LabelledBoxes(lower=-upper, upper=upper, labels=np.array([self.sign_]))
