"""The kernel plug-in rule."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist

from ..._arrays import Floats
from ..binary import BinaryClassifier
from ..cross_validation import blocks, folds, spread
from ..votes import plus_wins

_STEPS = 2.0 ** (np.arange(2, -13, -1) / 2)
"""Bandwidths in units of the sample's spread. Each step down squares the Gaussian weights."""


class KernelRule(BinaryClassifier):
    """Predict +1 where the Nadaraya–Watson estimate of η, with a Gaussian kernel, is at least ½.

    The bandwidth has the least cross-validated squared error; ties go to the wider one.
    After ``fit``: ``bandwidth_``, and the ``candidates_`` with their ``cv_loss_``.
    """

    def __init__(self, cv: int = 5, random_state: int = 0) -> None:
        self.cv = cv
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, positive = self._training_data(X, y)
        self.candidates_ = spread(points) * _STEPS
        loss = np.zeros(len(_STEPS))
        for train, held in folds(len(points), self.cv, self.random_state):
            known = points[train]
            terms = np.column_stack([positive[train], np.ones(len(train))])
            for block in blocks(len(held), len(train)):
                rows = held[block]
                weights = _weights(points[rows], known, self.candidates_[0])
                for step in range(len(_STEPS)):
                    votes, total = (weights @ terms).T
                    loss[step] += np.sum((votes / total - positive[rows]) ** 2)
                    weights *= weights
        self.cv_loss_ = loss / len(points)
        self.bandwidth_ = float(self.candidates_[self.cv_loss_.round(12).argmin()])
        self._points, self._signs = points.copy(), np.where(positive, 1.0, -1.0)
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        points = self._query_points(X)
        votes = [
            _weights(points[block], self._points, self.bandwidth_) @ self._signs
            for block in blocks(len(points), len(self._points))
        ]
        return self._labels(plus_wins(np.concatenate(votes)))


def _weights(queries: Floats, known: Floats, bandwidth: float) -> Floats:
    """Gaussian weights relative to the nearest point's, so that they never all underflow."""
    exponent = cdist(queries, known, "sqeuclidean")
    exponent -= exponent.min(axis=1, keepdims=True)
    exponent *= -0.5 / bandwidth**2
    return np.exp(exponent, out=exponent)
