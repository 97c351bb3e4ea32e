"""The Gaussian-kernel support vector machine, tuned on its training sample."""

from functools import cache, lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist
from sklearn import config_context
from sklearn.svm import SVC

from ... import _checks
from ..._arrays import Bools, Floats
from ..binary import BinaryClassifier
from ..cross_validation import blocks, folds, spread
from ..votes import plus_wins

WIDTHS = tuple(2.0**power for power in range(3, -6, -1))
"""Kernel widths σ, in units of the sample's spread."""

COSTS = tuple(4.0**power for power in range(-2, 5))


class GaussianSVM(BinaryClassifier):
    """scikit-learn's SVM with the kernel exp(−‖x − x′‖²/(2σ²)), and σ and C cross-validated.

    The search goes along every σ at C = 4, then along every C, then over the σ on either side.
    The fewest errors win, and the hinge loss breaks ties. After ``fit``: ``width_`` and ``C_``.
    """

    def __init__(self, cv: int = 5, random_state: int = 0) -> None:
        self.cv = cv
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, positive = self._training_data(X, y)
        n, unit = len(points), spread(points)
        splits = folds(n, self.cv, self.random_state)
        _checks.fits_in_memory(f"Tuning an SVM on {n} rows", 4 * n**2, "Use fewer rows.")

        squares, fewest = cdist(points, points, "sqeuclidean"), n
        gram = lru_cache(maxsize=1)(lambda width: _kernel(squares, unit * width))

        @cache
        def loss(width: float, cost: float) -> tuple[int, float]:
            nonlocal fewest
            scores, errors = np.zeros(n), 0
            for train, held in splits:
                rows = gram(width)[train]
                weights, offset = _solve(rows.take(train, axis=1), positive[train], cost)
                scores[held] = (weights @ rows)[held] + offset
                errors += int(np.sum(plus_wins(scores[held]) != positive[held]))
                if errors > fewest:  # It cannot win, since each search holds the best so far.
                    return errors, np.inf
            fewest = errors
            hinge = np.maximum(0, 1 - np.where(positive, scores, -scores))
            return errors, round(float(hinge.sum()), 6)

        width = min(WIDTHS, key=lambda one: loss(one, 4.0))
        cost = min(COSTS, key=lambda one: loss(width, one))
        nearby = [one for one in WIDTHS if width / 2 <= one <= 2 * width]
        self.width_, self.C_ = unit * min(nearby, key=lambda one: loss(one, cost)), cost
        weights, self._offset = _solve(_kernel(squares, self.width_), positive, cost)
        self._support, self._weights = points[weights != 0], weights[weights != 0]
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        points = self._query_points(X)
        scores = [
            _kernel(cdist(points[block], self._support, "sqeuclidean"), self.width_) @ self._weights
            for block in blocks(len(points), len(self._support) + 1)
        ]
        return self._labels(plus_wins(np.concatenate(scores) + self._offset))


def _kernel(squares: Floats, width: float) -> Floats:
    exponent = squares * (-0.5 / width**2)
    return np.exp(exponent, out=exponent)


def _solve(gram: Floats, positive: Bools, cost: float) -> tuple[Floats, float]:
    """Each row's weight in the decision function, and its offset. One class gives a constant."""
    weights = np.zeros(len(positive))
    if positive.all() or not positive.any():
        return weights, 1.0 if positive[0] else -1.0
    with config_context(assume_finite=True, skip_parameter_validation=True):
        machine = SVC(C=cost, kernel="precomputed", random_state=0).fit(gram, positive)
    weights[machine.support_] = machine.dual_coef_[0]
    return weights, float(machine.intercept_[0])
