"""The support vector machine with a Gaussian kernel, tuned on its training sample.

scikit-learn's SVC solves each problem, to its default tolerance, on a precomputed Gram matrix. The
width σ and the cost C are chosen by cross-validation, in a coordinate search over two geometric
grids. It tries at most 17 of their 63 pairs, so it can miss the best one.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist
from sklearn import config_context
from sklearn.svm import SVC

from ... import _checks
from ..._arrays import Bools, Floats, Ints
from ..binary import BinaryClassifier
from ..cross_validation import random_folds, rms_radius, row_blocks
from ..votes import plus_wins

WIDTHS = tuple(2.0**power for power in range(3, -6, -1))
"""The candidates for σ, from 8 down to 1/32, in units of the sample's root mean square radius."""

COSTS = tuple(4.0**power for power in range(-2, 5))
"""The candidates for C, from 1/16 to 256."""

_STARTING_COST = 4.0
"""The middle one of `COSTS`."""

_HINGE_DECIMALS = 6
"""Hinge losses are rounded to this many places, so that rounding error breaks no tie."""

_MATRICES_HELD = 4
"""About this many n × n arrays exist at once: distances, kernel values, and a fold's parts."""


class GaussianSVM(BinaryClassifier):
    """An SVM with the kernel exp(−‖x − x′‖²/(2σ²)), whose σ and C are cross-validated.

    The search tries every σ at C = 4, then every C at the best σ, and then the two σ beside it.
    The fewest errors win, and the hinge loss breaks ties.

    Parameters
    ----------
    cv : the number of folds.
    random_state : the seed of the folds.

    Attributes
    ----------
    width_ : the chosen σ, in the units of X.
    C_ : the chosen cost.
    """

    def __init__(self, cv: int = 5, random_state: int = 0) -> None:
        self.cv = cv
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, positive = self._training_data(X, y)
        n = len(points)
        splits = random_folds(n, self.cv, self.random_state)
        _checks.fits_in_memory(
            f"Tuning an SVM on {n} rows", values=_MATRICES_HELD * n**2, remedy="Use fewer rows."
        )
        squared_distances = cdist(points, points, "sqeuclidean")
        loss = _CrossValidatedLoss(squared_distances, positive, splits)
        unit = rms_radius(points)
        widths = [unit * width for width in WIDTHS]

        width = min(widths, key=lambda candidate: loss(candidate, _STARTING_COST))
        self.C_ = min(COSTS, key=lambda candidate: loss(width, candidate))
        nearby = [candidate for candidate in widths if width / 2 <= candidate <= 2 * width]
        self.width_ = min(nearby, key=lambda candidate: loss(candidate, self.C_))

        gram = _gaussian_kernel(squared_distances, self.width_)
        weights, self._offset = _solve(gram, positive, self.C_)
        is_support_vector = weights != 0
        self._support = points[is_support_vector]
        self._weights = weights[is_support_vector]
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        points = self._query_points(X)
        scores = []
        # There is no support vector if the sample had one class.
        for block in row_blocks(len(points), values_per_row=len(self._support) + 1):
            squared_distances = cdist(points[block], self._support, "sqeuclidean")
            scores.append(_gaussian_kernel(squared_distances, self.width_) @ self._weights)
        return self._labels(plus_wins(np.concatenate(scores) + self._offset))


class _Loss(NamedTuple):
    """The held-out errors and hinge loss, summed over the folds, and compared in that order."""

    errors: int
    hinge: float


class _CrossValidatedLoss:
    """The loss of a pair (σ, C), computed once for each pair.

    A pair is abandoned as soon as it has more errors than the best pair so far. That changes no
    choice, because each stage of the search has the best pair so far among its candidates.
    """

    def __init__(
        self, squared_distances: Floats, positive: Bools, splits: list[tuple[Ints, Ints]]
    ) -> None:
        self._squared_distances = squared_distances
        self._positive = positive
        self._splits = splits
        self._fewest_errors = len(positive)
        self._losses: dict[tuple[float, float], _Loss] = {}
        self._last_gram: tuple[float, Floats] | None = None

    def __call__(self, width: float, cost: float) -> _Loss:
        if (width, cost) not in self._losses:
            self._losses[width, cost] = self._compute(self._gram(width), cost)
        return self._losses[width, cost]

    def _gram(self, width: float) -> Floats:
        """The Gram matrix of all rows. The last one is kept, for the search along C."""
        if self._last_gram is None or self._last_gram[0] != width:
            self._last_gram = (width, _gaussian_kernel(self._squared_distances, width))
        return self._last_gram[1]

    def _compute(self, gram: Floats, cost: float) -> _Loss:
        positive = self._positive
        scores = np.zeros(len(positive))
        errors = 0
        for train, held_out in self._splits:
            train_rows = gram[train]
            weights, offset = _solve(train_rows.take(train, axis=1), positive[train], cost)
            scores[held_out] = (weights @ train_rows)[held_out] + offset
            errors += int(np.sum(plus_wins(scores[held_out]) != positive[held_out]))
            if errors > self._fewest_errors:
                return _Loss(errors=errors, hinge=np.inf)
        self._fewest_errors = errors
        margins = np.where(positive, scores, -scores)
        hinge = float(np.maximum(0, 1 - margins).sum())
        return _Loss(errors=errors, hinge=round(hinge, _HINGE_DECIMALS))


def _gaussian_kernel(squared_distances: Floats, width: float) -> Floats:
    exponent = squared_distances * (-0.5 / width**2)
    return np.exp(exponent, out=exponent)


def _solve(gram: Floats, positive: Bools, cost: float) -> tuple[Floats, float]:
    """Fit one SVM on m rows, given their (m, m) Gram matrix and which of them are labelled +1.

    Returns the m weights w and the offset b of the decision function Σ wᵢ·k(xᵢ, x) + b. One class
    gives a constant function.
    """
    weights = np.zeros(len(positive))
    if positive.all() or not positive.any():
        return weights, 1.0 if positive[0] else -1.0
    with config_context(assume_finite=True, skip_parameter_validation=True):
        machine = SVC(C=cost, kernel="precomputed", random_state=0).fit(gram, positive)
    weights[machine.support_] = machine.dual_coef_[0]
    return weights, float(machine.intercept_[0])
