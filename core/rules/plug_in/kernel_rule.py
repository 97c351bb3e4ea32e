"""The kernel plug-in rule."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist

from ..._arrays import Floats
from ..binary import BinaryClassifier
from ..cross_validation import random_folds, rms_radius, row_blocks
from ..votes import plus_wins

_RELATIVE_BANDWIDTHS = 2.0 ** (np.arange(2, -13, -1) / 2)
"""From 2 down to 1/64 of the sample's spread. The ratio is √2, so that each step squares the
Gaussian weights, and only the first needs exponentials."""

_TIE_DECIMALS = 12
"""Losses that agree to these decimals differ only by rounding, and count as tied."""


class KernelRule(BinaryClassifier):
    """Predict +1 where the Nadaraya–Watson estimate of η, with a Gaussian kernel, is at least ½.

    The bandwidth is the one with the least cross-validated squared error of that estimate. A tie
    goes to the wider one.

    Parameters
    ----------
    cv : int, default 5
        The number of folds.
    random_state : int, default 0
        The seed that assigns the rows to the folds.

    Attributes
    ----------
    bandwidth_ : float
        The standard deviation of the chosen kernel.
    candidates_ : ndarray
        The bandwidths that were tried, widest first.
    cv_loss_ : ndarray
        The mean squared error of each.
    """

    def __init__(self, cv: int = 5, random_state: int = 0) -> None:
        self.cv = cv
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Choose the bandwidth, and keep the points ``X`` of shape (n, d) with their labels."""
        points, positive = self._training_data(X, y)
        self.candidates_ = rms_radius(points) * _RELATIVE_BANDWIDTHS
        loss = np.zeros(len(self.candidates_))
        for train, held_out in random_folds(len(points), self.cv, self.random_state):
            training_points = points[train]
            # One product with these columns gives the estimate's numerator and its denominator.
            columns = np.column_stack([positive[train], np.ones(len(train))])
            for block in row_blocks(len(held_out), len(train)):
                rows = held_out[block]
                weights = _kernel_weights(points[rows], training_points, self.candidates_[0])
                for candidate in range(len(loss)):
                    positive_weight, total_weight = (weights @ columns).T
                    eta = positive_weight / total_weight
                    loss[candidate] += np.sum((eta - positive[rows]) ** 2)
                    weights *= weights  # Those of the next bandwidth.
        self.cv_loss_ = loss / len(points)
        self.bandwidth_ = float(self.candidates_[self.cv_loss_.round(_TIE_DECIMALS).argmin()])
        self._points = points.copy()
        self._signs = np.where(positive, 1.0, -1.0)
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The label of each row of ``X``."""
        points = self._query_points(X)
        votes = [
            _kernel_weights(points[block], self._points, self.bandwidth_) @ self._signs
            for block in row_blocks(len(points), len(self._points))
        ]
        return self._labels(plus_wins(np.concatenate(votes)))


def _kernel_weights(queries: Floats, points: Floats, bandwidth: float) -> Floats:
    """Gaussian weights, with a row for each of the ``queries`` and a column for each point.

    Each row is divided by its greatest weight, so that it cannot underflow as a whole.
    """
    exponent = cdist(queries, points, "sqeuclidean")
    exponent -= exponent.min(axis=1, keepdims=True)
    exponent *= -0.5 / bandwidth**2
    return np.exp(exponent, out=exponent)
