"""The partitioning plug-in rule: a histogram whose side is cross-validated as a regression's is."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ... import _checks
from ..._grid import Grid
from ..cross_validation import geometric_integers, random_folds
from ..splits import Splits, are_splits, listed_splits
from .cells import CellCounts
from .estimators import BaseHistogram

_MAX_RESOLUTION_FACTOR = 2
"""The finest grid has about this many times n^(1/d) cells along an axis. Its side is then near
n^(−1/d), as is the smallest that `TrainValidateHistogram` tries."""


class PartitioningRule(BaseHistogram):
    """Estimate η by its mean in each cell of [−1, 1]^d, and predict +1 where that is at least ½.

    At a given s this is `HistogramRule`. It differs in choosing s by the cross-validated squared
    error of the estimate of η, which is ½ in an empty cell, and in then refitting on all rows. Ties
    go to the larger s.

    Parameters
    ----------
    cv : the number of random folds, or the splits themselves.
    random_state : the seed of the folds.
    outside : as in `HistogramRule`.

    Attributes
    ----------
    s_ : the side chosen.
    candidates_ : the sides tried, largest first. Each divides 2.
    cv_loss_ : the mean squared error of each on the held-out rows.
    """

    def __init__(self, cv: int | Splits = 5, random_state: int = 0, outside: str = "raise") -> None:
        self.cv = cv
        self.random_state = random_state
        self.outside = outside

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Choose the side on the points X, (n, d), with the labels y, and refit on all of them."""
        points, positive = self._training_data(X, y)
        n, d = self._in_cube(points).shape
        self.candidates_ = 2 / geometric_integers(_MAX_RESOLUTION_FACTOR * n ** (1 / d))
        if are_splits(self.cv):
            splits = listed_splits(self.cv, points, positive)
        else:
            splits = random_folds(n, _checks.integer("cv", self.cv, low=2), self.random_state)

        squared_error = np.zeros(len(self.candidates_))
        for training, held_out in splits:
            training_points, training_positive = points[training], positive[training]
            held_out_points, held_out_positive = points[held_out], positive[held_out]
            for index, s in enumerate(self.candidates_):
                cells = CellCounts.of(Grid(s), training_points, training_positive)
                positives, negatives = cells.at(held_out_points)
                eta = 0.5 + (positives - negatives) / (2 * np.maximum(positives + negatives, 1))
                squared_error[index] += np.sum((eta - held_out_positive) ** 2)

        held_out_rows = sum(len(held_out) for _, held_out in splits)
        self.cv_loss_ = squared_error / max(held_out_rows, 1)
        self.s_ = float(self.candidates_[squared_error.argmin()])
        self._cells = CellCounts.of(Grid(self.s_), points, positive)
        return self
