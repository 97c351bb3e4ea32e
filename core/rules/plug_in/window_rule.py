"""The moving-window plug-in rule."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist

from ... import _checks
from ..._arrays import Bools, Floats
from ..binary import BinaryClassifier
from ..cross_validation import random_folds, rms_radius, row_blocks
from ..votes import plus_wins

_RELATIVE_RADII = 2.0 ** (np.arange(-24, 7) / 4)
"""From 1/64 of the sample's spread up to about 3 times it, where a window holds nearly all points.
The steps are fine because distances differ little from each other in a high dimension."""


class WindowRule(BinaryClassifier):
    """Predict the majority label among the training points within the distance h.

    Ties and empty windows say +1. So with a fixed h, its mean excess risk is `window_risk`.

    Parameters
    ----------
    h : float or None, default None
        The window's radius. With None it is the one whose estimate of η has the least
        cross-validated squared error. An empty window estimates ½, and a tie goes to the larger h.
    metric : {"euclidean", "chebyshev"}, default "euclidean"
        The distance, which makes the window a ball or a cube.
    cv : int, default 5
        The number of folds.
    random_state : int, default 0
        The seed that assigns the rows to the folds.

    Attributes
    ----------
    h_ : float
        The radius that is used.
    candidates_, cv_loss_ : ndarray
        If h is None, the radii that were tried, largest first, and the mean squared error of each.

    Examples
    --------
    >>> WindowRule(h=0.5).fit([[0.0], [0.2], [3.0]], [-1, -1, 1]).predict([[0.1], [1.5]]).tolist()
    [-1, 1]
    """

    def __init__(
        self, h: float | None = None, metric: str = "euclidean", cv: int = 5, random_state: int = 0
    ) -> None:
        self.h = h
        self.metric = metric
        self.cv = cv
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Choose h if it is None, and keep the points ``X`` of shape (n, d) with their labels."""
        _checks.one_of("metric", self.metric, ("euclidean", "chebyshev"))
        points, positive = self._training_data(X, y)
        if self.h is None:
            radii = rms_radius(points) * _RELATIVE_RADII
            self.candidates_ = radii[::-1]
            self.cv_loss_ = self._squared_errors(points, positive, radii)[::-1]
            self.h_ = float(self.candidates_[self.cv_loss_.argmin()])
        else:
            self.h_ = _checks.number("h", self.h, low=0, ends="()")
        self._points = points.copy()
        self._signs = np.where(positive, 1.0, -1.0)
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The label of each row of ``X``."""
        points = self._query_points(X)
        votes = [
            (cdist(points[block], self._points, self.metric) <= self.h_) @ self._signs
            for block in row_blocks(len(points), len(self._points))
        ]
        return self._labels(plus_wins(np.concatenate(votes)))

    def _squared_errors(self, points: Floats, positive: Bools, radii: Floats) -> Floats:
        """The cross-validated mean squared error of the estimate of η, at each of ``radii``."""
        loss = np.zeros(len(radii))
        for train, held_out in random_folds(len(points), self.cv, self.random_state):
            classes = points[train][positive[train]], points[train][~positive[train]]
            for block in row_blocks(len(held_out), len(train)):
                rows = held_out[block]
                positives, negatives = (
                    _counts_within(cdist(points[rows], one, self.metric), radii) for one in classes
                )
                totals = positives + negatives
                eta = np.where(totals > 0, positives / np.maximum(totals, 1), 0.5)
                loss += np.sum((eta - positive[rows, None]) ** 2, axis=0)
        return loss / len(points)


def _counts_within(distances: Floats, radii: Floats) -> NDArray[np.intp]:
    """How many of each row's distances are at most each radius, with shape (rows, radii)."""
    return np.array([row.searchsorted(radii, side="right") for row in np.sort(distances, axis=1)])
