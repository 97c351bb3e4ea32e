"""The histogram rule of [BS], with a given cell side or with one chosen by validation."""

import math
import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import hypergeom
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from ... import _checks
from ..._arrays import Bools, Floats, Ints
from ..._boxes import LabelledBoxes
from ..._errors import InputError
from ..._grid import Grid
from ...distributions.base import IntegratesBoxes
from ...distributions.planar import PlanarDistribution
from ..binary import BinaryClassifier
from ..votes import plus_wins
from ..weights import ClassWeight, row_weights
from .boxes import boxes_on_all_axes, check_within_cube, planar_boxes
from .cells import CellCounts

_FALSE_WARNING_RATE = 1e-6
"""Of samples in random order, at most this share gets the warning about sorted rows."""

_LARGEST_SEED = 2**32 - 1
"""The largest that `numpy.random.RandomState` takes."""

_ROOT_ROUNDING = 1e-9
"""Keeps a whole n^(1/d) from being rounded up to the next integer."""


class BaseHistogram(BinaryClassifier):
    """A majority vote in each cell of [−1, 1]^d. Ties and empty cells predict +1, [BS] (1).

    A subclass has the parameter ``outside``, and its ``fit`` sets ``_cells``.
    """

    outside: str
    _cells: CellCounts

    def __str__(self) -> str:
        """The estimator's parameters and, once it is fitted, a summary of its cells."""
        if not hasattr(self, "classes_"):
            return repr(self)
        if len(self.classes_) == 1:
            return f"{self!r}: always predicts {self.classes_[0]}"
        cells = self._cells
        negative = np.count_nonzero(~plus_wins(cells.positives, cells.negatives))
        return (
            f"{self!r}: side {cells.grid.s:.4g}, {cells.grid.count:,} cells along each axis, "
            f"{len(cells.keys):,} occupied, {negative:,} predicting {self.classes_[0]}"
        )

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The majority label in the cell of each row of X, which has the shape (m, d)."""
        points = self._in_cube(self._query_points(X))
        return self._labels(plus_wins(*self._cells.at(points)))

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The share of each of ``classes_`` among the training rows in the cell of each row of X.

        The result has a row for each point and a column for each class. An empty cell gives ½.
        """
        points = self._in_cube(self._query_points(X))
        return self._shares(*self._cells.at(points))

    def _as_boxes(self, P: IntegratesBoxes) -> LabelledBoxes:
        if isinstance(P, PlanarDistribution):
            return planar_boxes(self._cells)
        if self.outside != "clip":
            check_within_cube(P, self._cells.d)
        return boxes_on_all_axes(self._cells)

    def _in_cube(self, X: Floats) -> Floats:
        """X clipped to the cube, or checked to lie in it, as ``outside`` says."""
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


def cells_of(rule: BaseHistogram) -> CellCounts:
    """A fitted histogram rule's occupied cells."""
    check_is_fitted(rule)
    return rule._cells


class HistogramRule(BaseHistogram):
    """The histogram rule: a majority vote in each cell of a regular grid on [−1, 1]^d.

    Ties and empty cells predict the later of the two labels. Only occupied cells are stored, so the
    grid may be fine and d large.

    Parameters
    ----------
    s : the side of a cell, up to 2. The grid starts at −1, and its last cell may be cut off.
    outside : what to do with a point beyond the cube. "raise" refuses it, and "clip" sends it to
        the nearest cell.
    class_weight : a dict from labels to factors of their rows' weights, or "balanced" to give both
        classes the same total weight, or None.

    References
    ----------
    [BS], equation (1).

    Examples
    --------
    >>> rule = HistogramRule(s=1).fit([[-0.5], [-0.4]], [-1, -1])
    >>> rule.predict([[-0.1], [0.5]])
    array([-1,  1])
    >>> print(rule)
    HistogramRule(s=1): side 1, 2 cells along each axis, 1 occupied, 1 predicting -1
    """

    def __init__(
        self, s: float = 0.25, outside: str = "raise", *, class_weight: ClassWeight = None
    ) -> None:
        self.s = s
        self.outside = outside
        self.class_weight = class_weight

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Count the labels y, of at most two classes, in the cells of the points X, (n, d).

        A row counts ``sample_weight`` times.
        """
        grid = Grid(self.s)
        points, positive = self._training_data(X, y)
        weights = row_weights(sample_weight, self.class_weight, self.classes_, positive)
        if weights is None:
            self._cells = CellCounts.of(grid, self._in_cube(points), positive)
        else:
            # A row of weight 0 may lie anywhere. The others keep their numbers in a refusal.
            points = self._in_cube(np.where(weights.is_kept[:, None], points, 0))
            self._cells = CellCounts.weighted(grid, points, positive, weights)
        return self


class TrainValidateHistogram(BaseHistogram):
    """The histogram rule with its side chosen by validation, TV-HR. It needs neither α nor γ.

    It trains on the first ⌊n/2⌋ + 1 rows for each s in an n^(−1/d)-net of (0, 1], keeps the s
    with the fewest errors on the other rows, and does not refit. Ties go to the larger s. The
    theorem needs n ≥ 4; with no rows left to validate on, every s ties.

    Parameters
    ----------
    outside : as in `HistogramRule`.
    shuffle : whether to put the rows in random order first. Without it, a fit warns if the two
        parts differ by far more than chance, as they do when the rows are sorted.
    random_state : the seed of that order.

    Attributes
    ----------
    s_ : the side chosen.
    candidates_ : the sides tried, largest first.
    validation_errors_ : the number of errors of each.
    n_train_ : the number of rows trained on.

    References
    ----------
    [BS], Theorem 3.7.

    Examples
    --------
    >>> from core import MarginDistribution
    >>> rule = TrainValidateHistogram().fit(*MarginDistribution().sample(100))
    >>> len(rule.candidates_), rule.n_train_
    (10, 51)
    """

    def __init__(
        self, outside: str = "raise", *, shuffle: bool = False, random_state: int | None = 0
    ) -> None:
        self.outside = outside
        self.shuffle = shuffle
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train on the first half of the points X, (n, d), and choose the side on the rest."""
        points, positive = self._training_data(X, y)
        n, d = self._in_cube(points).shape
        self.n_train_ = min(n // 2 + 1, n)
        _checks.one_of("shuffle", self.shuffle, (False, True))
        if self.shuffle:
            permutation = self._permutation(n)
            points, positive = points[permutation], positive[permutation]
        else:
            _warn_if_sorted(points, positive, self.n_train_)
        training, validation = slice(self.n_train_), slice(self.n_train_, n)

        def train(s: float) -> CellCounts:
            return CellCounts.of(Grid(s), points[training], positive[training])

        def validation_errors(s: float) -> int:
            predicted = plus_wins(*train(s).at(points[validation]))
            return int(np.count_nonzero(predicted != positive[validation]))

        net_size = math.ceil(n ** (1 / d) - _ROOT_ROUNDING)
        self.candidates_ = np.arange(net_size, 0, -1) / net_size
        self.validation_errors_ = np.array([validation_errors(s) for s in self.candidates_])
        self.s_ = float(self.candidates_[np.argmin(self.validation_errors_)])
        self._cells = train(self.s_)
        return self

    def _permutation(self, n: int) -> Ints:
        seed = self.random_state
        if not isinstance(seed, np.random.RandomState | None):
            seed = _checks.integer("random_state", seed, low=0, high=_LARGEST_SEED)
        return check_random_state(seed).permutation(n)


def _warn_if_sorted(X: Floats, positive: Bools, n_train: int) -> None:
    """Warn if the first ``n_train`` rows differ from the rest by far more than chance.

    Fisher's exact test is applied to the label, and to whether each column exceeds its mean. The
    level of each one-sided test has Bonferroni's correction.
    """
    indicators = np.column_stack([positive, X.mean(axis=0) < X])
    in_training, in_all = indicators[:n_train].sum(axis=0), indicators.sum(axis=0)
    p_values = hypergeom.cdf(
        [in_training, n_train - in_training], M=len(X), n=[in_all, len(X) - in_all], N=n_train
    )
    if p_values.min() < _FALSE_WARNING_RATE / p_values.size:
        strongest = p_values.min(axis=0).argmin()
        key = f"column {strongest - 1}" if strongest else "label"
        warnings.warn(
            f"The rows seem to be sorted by {key}. TV-HR trains on the first {n_train:,} and "
            "validates on the rest, so the two parts must be alike. Pass shuffle=True.",
            stacklevel=4,  # Past fit and the base class's wrapper, to the caller.
        )
