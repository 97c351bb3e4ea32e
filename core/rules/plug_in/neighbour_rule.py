"""The nearest-neighbour plug-in rule."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial import KDTree

from ..._arrays import Ints
from ..binary import BinaryClassifier
from ..cross_validation import geometric_integers, random_folds, row_blocks
from ..votes import plus_wins

_K_FACTOR, _K_EXPONENT = 3, 2 / 3
"""k is at most about 3·n^(2/3), which bounds the time. For a twice differentiable η at d = 2, the
k with the least squared error grows with that exponent. The factor is empirical."""


class NeighbourRule(BinaryClassifier):
    """Predict +1 where most of the k nearest training points have that label.

    k is odd and at most about 3·n^(2/3). It is the one whose estimate of η has the least
    cross-validated squared error. A tie goes to the larger k.

    Parameters
    ----------
    cv : int, default 5
        The number of folds.
    random_state : int, default 0
        The seed that assigns the rows to the folds.

    Attributes
    ----------
    k_ : int
        The chosen number of neighbours.
    candidates_ : ndarray
        The values of k that were tried, largest first.
    cv_loss_ : ndarray
        The mean squared error of each.
    """

    def __init__(self, cv: int = 5, random_state: int = 0) -> None:
        self.cv = cv
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Choose k, and keep the points ``X`` of shape (n, d) with their labels."""
        points, positive = self._training_data(X, y)
        n = len(points)
        splits = random_folds(n, self.cv, self.random_state)
        smallest_training_set = min((len(train) for train, _ in splits), default=1)
        ks = _odd_candidates(limit=min(_K_FACTOR * n**_K_EXPONENT, smallest_training_set))
        loss = np.zeros(len(ks))
        for train, held_out in splits:
            tree = KDTree(points[train])
            training_labels = positive[train]
            for block in row_blocks(len(held_out), ks[0]):
                rows = held_out[block]
                # One query for the largest k serves them all.
                nearest = _nearest(tree, points[rows], k=ks[0])
                eta = training_labels[nearest].cumsum(axis=1)[:, ks - 1] / ks
                loss += np.sum((eta - positive[rows, None]) ** 2, axis=0)
        self.candidates_ = ks
        self.cv_loss_ = loss / n
        self.k_ = int(ks[loss.argmin()])
        self._tree = KDTree(points, copy_data=True)
        self._positive = positive
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The label of each row of ``X``."""
        points = self._query_points(X)
        counts = [
            self._positive[_nearest(self._tree, points[block], k=self.k_)].sum(axis=1)
            for block in row_blocks(len(points), self.k_)
        ]
        positives = np.concatenate(counts)
        return self._labels(plus_wins(positives, self.k_ - positives))


def _odd_candidates(limit: float) -> Ints:
    """Odd numbers in about geometric progression, from about ``limit`` down to 1."""
    rounded_down_to_odd = (geometric_integers(limit) - 1) | 1
    return np.unique(rounded_down_to_odd)[::-1]


def _nearest(tree: KDTree, queries: ArrayLike, k: int) -> Ints:
    """The indices of each query's neighbours, nearest first, with shape (queries, k)."""
    _, indices = tree.query(queries, k)
    return np.reshape(indices, (-1, k))
