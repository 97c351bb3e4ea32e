"""The partitioning plug-in rule."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ... import _checks
from ..._grid import Grid
from ..cross_validation import folds, whole_steps
from ..splits import Splits, are_splits, listed_splits
from .cells import CellCounts
from .estimators import _Histogram


class PartitioningRule(_Histogram):
    """Estimate η by its mean in each cell of [−1, 1]^d, and predict +1 where that is at least ½.

    At a given s this is `HistogramRule`. It differs in choosing s as a regression estimate would:
    by the cross-validated squared error of η, with ½ in empty cells, and then refitting on all
    rows. Ties go to the larger s. After ``fit``: ``s_``, ``candidates_`` and their ``cv_loss_``.
    """

    def __init__(self, cv: int | Splits = 5, random_state: int = 0, outside: str = "raise") -> None:
        self.cv = cv
        self.random_state = random_state
        self.outside = outside

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, positive = self._training_data(X, y)
        n, d = self._inside(points).shape
        self.candidates_ = 2 / whole_steps(2 * n ** (1 / d))
        loss = np.zeros(len(self.candidates_))
        if are_splits(self.cv):
            splits = listed_splits(self.cv, points, positive)
        else:
            splits = folds(n, _checks.integer("cv", self.cv, 2), self.random_state)
        for train, held in splits:
            known, queries = (points[train], positive[train]), points[held]
            for step, s in enumerate(self.candidates_):
                plus, minus = CellCounts.of(Grid(s), *known).at(queries)
                eta = 0.5 + (plus - minus) / (2 * np.maximum(plus + minus, 1))
                loss[step] += np.sum((eta - positive[held]) ** 2)
        self.cv_loss_ = loss / max(sum(len(held) for _, held in splits), 1)
        self.s_ = float(self.candidates_[loss.argmin()])
        self._cells = CellCounts.of(Grid(self.s_), points, positive)
        return self
