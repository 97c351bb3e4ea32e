"""The histogram rule of [BS], with a given cell side or with one chosen by validation."""

import math
import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import hypergeom
from sklearn.utils import check_random_state

from ... import _checks
from ..._arrays import Bools, Floats
from ..._errors import InputError
from ..._grid import Grid
from ..binary import BinaryClassifier
from ..votes import plus_wins
from .cells import CellCounts

_BY_CHANCE = 1e-6
"""Of samples in random order, at most this share gets the warning about sorted rows."""


class _Histogram(BinaryClassifier):
    """A majority vote in each cell of [−1, 1]^d. Ties and empty cells predict +1, [BS] (1)."""

    outside: str
    _cells: CellCounts

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        points = self._inside(self._query_points(X))
        return self._labels(_vote(self._cells, points))

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The share of each of ``classes_`` among the training rows in each row's cell.

        An empty cell gives ½.
        """
        points = self._inside(self._query_points(X))
        return self._shares(*self._cells.at(points))

    def _inside(self, X: Floats) -> Floats:
        _checks.one_of("outside", self.outside, ("raise", "clip"))
        if self.outside == "clip":
            return np.clip(X, -1, 1)
        if max(-X.min(), X.max()) > 1 + _checks.CUBE_TOLERANCE:
            row, column = np.unravel_index(np.abs(X).argmax(), X.shape)
            raise InputError(
                f"X must lie in the cube [-1, 1]^d; got {X[row, column]} at X[{row}, {column}]. "
                "Scale it with MinMaxScaler((-1, 1), clip=True), which keeps new rows inside too. "
                'Or pass outside="clip" to use the nearest cell.'
            )
        return X


def _vote(cells: CellCounts, X: Floats) -> Bools:
    return plus_wins(*cells.at(X))


class HistogramRule(_Histogram):
    """The histogram rule with cells of side ``s``. Only occupied cells are stored.

    Parameters
    ----------
    s : the side of a cell, up to 2.
    outside : the rule is defined on the cube [−1, 1]^d. "raise" refuses a point beyond it, and
        "clip" sends it to the nearest cell.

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

    Parameters
    ----------
    outside : as in `HistogramRule`.
    shuffle : whether to put the rows in random order first. Without it, a fit warns if the two
        parts differ by far more than chance, as they do when the rows are sorted.
    random_state : the seed of that order.

    After ``fit``: ``s_``, the net ``candidates_`` (largest first), their ``validation_errors_``
    as counts, and ``n_train_``.
    """

    def __init__(
        self, outside: str = "raise", *, shuffle: bool = False, random_state: int | None = 0
    ) -> None:
        self.outside = outside
        self.shuffle = shuffle
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, positive = self._training_data(X, y)
        n, d = self._inside(points).shape
        k = self.n_train_ = min(n // 2 + 1, n)
        _checks.one_of("shuffle", self.shuffle, (False, True))
        if self.shuffle:
            if not isinstance(self.random_state, np.random.RandomState | None):
                _checks.integer("random_state", self.random_state, 0, 2**32 - 1)
            order = check_random_state(self.random_state).permutation(n)
            points, positive = points[order], positive[order]
        else:
            _warn_if_sorted(points, positive, k)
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


def _warn_if_sorted(X: Floats, positive: Bools, k: int) -> None:
    """Fisher's exact test of the first k rows against the rest, on the label and on each column."""
    marks = np.column_stack([positive, X.mean(axis=0) < X])
    first, total = marks[:k].sum(axis=0), marks.sum(axis=0)
    tails = hypergeom.cdf([first, k - first], len(X), [total, len(X) - total], k)
    if tails.min() < _BY_CHANCE / tails.size:
        most = tails.min(axis=0).argmin()
        what = f"column {most - 1}" if most else "label"
        warnings.warn(
            f"The rows seem to be sorted by {what}. TV-HR trains on the first {k:,} and validates "
            "on the rest, so the two parts must be alike. Pass shuffle=True.",
            stacklevel=4,
        )
