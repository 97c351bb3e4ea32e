"""The histogram rule of [BS], with a given cell side or with one chosen by validation."""

import math
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ... import _checks
from ..._arrays import Bools, Floats
from ..._boxes import LabelledBoxes
from ..._grid import Grid
from .._binary import BinaryClassifier
from ..votes import plus_wins
from .cells import CellCounts

_REMEDY = ' Scale it first, or pass outside="clip" to use the nearest cell.'


class _Histogram(BinaryClassifier):
    """A majority vote in each cell of [−1, 1]^d. Ties and empty cells predict +1, [BS] (1)."""

    outside: str
    _cells: CellCounts

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        points = self._inside(self._query_points(X))
        return self._labels(_vote(self._cells, points))

    def _inside(self, X: Floats) -> Floats:
        _checks.one_of("outside", self.outside, ("raise", "clip"))
        if self.outside == "clip":
            return np.clip(X, -1, 1)
        _checks.in_cube(X, _REMEDY)
        return X

    def _boxes(self) -> LabelledBoxes:
        return self._cells.boxes()


def _vote(cells: CellCounts, X: Floats) -> Bools:
    return plus_wins(*cells.at(X))


class HistogramRule(_Histogram):
    """The histogram rule with cells of side ``s``. Only occupied cells are stored.

    The rule is defined on the cube [−1, 1]^d. A point beyond it is refused, or with
    ``outside="clip"`` goes to the nearest cell.

    >>> HistogramRule(s=1).fit([[-0.5], [-0.4]], [-1, -1]).predict([[-0.1], [0.5]])
    array([-1,  1])
    """

    def __init__(self, s: float = 0.25, outside: str = "raise") -> None:
        self.s = s
        self.outside = outside

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        grid = Grid(self.s)
        points, positive = self._training_data(X, y)
        self._cells = CellCounts.of(grid, self._inside(points), positive)
        return self


class TrainValidateHistogram(_Histogram):
    """TV-HR, [BS] Theorem 3.7: the histogram rule that needs neither α nor γ.

    It trains on the first ⌊n/2⌋ + 1 rows for each s in an n^(−1/d)-net of (0, 1], keeps the s
    with the fewest errors on the other rows, and does not refit. Ties go to the larger s. The
    theorem needs n ≥ 4; with no rows left to validate on, every s ties.

    After ``fit``: ``s_``, the net ``candidates_`` (largest first), their ``validation_errors_``
    as counts, and ``n_train_``.
    """

    def __init__(self, outside: str = "raise") -> None:
        self.outside = outside

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, positive = self._training_data(X, y)
        n, d = self._inside(points).shape
        k = self.n_train_ = min(n // 2 + 1, n)
        steps = math.ceil(n ** (1 / d) - 1e-9)
        self.candidates_ = np.arange(steps, 0, -1) / steps

        def train(s: float) -> CellCounts:
            return CellCounts.of(Grid(s), points[:k], positive[:k])

        self.validation_errors_ = np.array(
            [np.sum(_vote(train(s), points[k:]) != positive[k:]) for s in self.candidates_]
        )
        self.s_ = float(self.candidates_[np.argmin(self.validation_errors_)])
        self._cells = train(self.s_)
        return self
