"""The nearest-neighbour plug-in rule."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial import KDTree

from ..binary import BinaryClassifier
from ..cross_validation import blocks, folds, whole_steps
from ..votes import plus_wins


class NeighbourRule(BinaryClassifier):
    """Predict +1 where at least half of the k nearest training points say so.

    k is odd, at most about 3·n^(2/3), and has the least cross-validated squared error of η;
    ties go to the larger k. After ``fit``: ``k_``, and the ``candidates_`` with their ``cv_loss_``.
    """

    def __init__(self, cv: int = 5, random_state: int = 0) -> None:
        self.cv = cv
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, positive = self._training_data(X, y)
        n = len(points)
        splits = folds(n, self.cv, self.random_state)
        most = min(3 * n ** (2 / 3), min((len(train) for train, _ in splits), default=1))
        ks = self.candidates_ = np.unique((whole_steps(most) - 1) | 1)[::-1]
        loss = np.zeros(len(ks))
        for train, held in splits:
            tree, known = KDTree(points[train]), positive[train]
            for block in blocks(len(held), ks[0]):
                rows = held[block]
                nearest = tree.query(points[rows], ks[0])[1].reshape(len(rows), -1)
                eta = known[nearest].cumsum(axis=1)[:, ks - 1] / ks
                loss += np.sum((eta - positive[rows, None]) ** 2, axis=0)
        self.cv_loss_ = loss / n
        self.k_ = int(ks[loss.argmin()])
        self._tree, self._positive = KDTree(points, copy_data=True), positive
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        points = self._query_points(X)
        votes = [
            self._positive[self._tree.query(points[block], self.k_)[1]].reshape(-1, self.k_).sum(1)
            for block in blocks(len(points), self.k_)
        ]
        positives = np.concatenate(votes)
        return self._labels(plus_wins(positives, self.k_ - positives))
