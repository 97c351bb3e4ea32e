"""Held-out error against the number of training rows, over repeated splits of a user's data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import make_scorer
from sklearn.model_selection import learning_curve

from .. import _checks
from .._arrays import Floats, Ints
from .._imputation import impute_medians
from .held_out import Problem
from .stratify import stratified_order, stratified_test_rows

_MAX_SIZES = 6
_FEWEST_ROWS = 8
"""The training rows are halved up to five times, but not to fewer than this."""

_FEWEST_REPEATS = 4
_MOST_REPEATS = 20
_VALUES_IN_ALL_REPEATS = 1_000_000
"""By default, repeats × rows × features is about this, within those limits, to bound the time."""


@dataclass(frozen=True, eq=False)
class HeldOutCurve:
    """The result of `held_out_curve`. Each interval, ``low`` to ``high``, has a level of 95%.

    Attributes
    ----------
    errors : a row for each ``method`` and number of training ``rows``, with the mean ``error``.
    falls : a row for each ``method``, with the ``fall`` of its error from half the training rows
        to all of them. It is empty if there are too few rows to halve.
    repeats : the number of splits.
    is_balanced : whether an error is the mean of the two classes' error rates.
    """

    errors: pd.DataFrame
    falls: pd.DataFrame
    repeats: int
    is_balanced: bool


def held_out_curve(
    X: ArrayLike,
    y: ArrayLike,
    *,
    s: float | None = None,
    histogram_features: Sequence[str] | int | None = None,
    test_share: float = 0.25,
    seed: int = 0,
    missing: str = "raise",
    class_weight: Literal["balanced"] | None = None,
    repeats: int | None = None,
) -> HeldOutCurve:
    """Repeat `held_out` on all the training rows, on half of them, on a quarter, and so on.

    Each fit fills gaps, scales, tunes and picks features from its own training rows. The splits
    share rows, so the intervals use the corrected resampled t of [NB], which is approximate.

    Parameters
    ----------
    X, y, s, histogram_features, test_share, seed, missing : as for `held_out`.
    class_weight : as for `held_out`. With "balanced", the classes count equally in the errors too.
    repeats : the number of splits. By default it is 20, and down to 4 for large tables.

    Returns
    -------
    A `HeldOutCurve`.

    References
    ----------
    [NB] Nadeau and Bengio, Inference for the generalization error, Machine Learning 52 (2003).
    """
    test_share = _checks.number("test_share", test_share, low=0, high=1, ends="()")
    problem = Problem(
        X,
        y,
        s=s,
        histogram_features=histogram_features,
        seed=seed,
        missing=missing,
        class_weight=class_weight,
    )
    values, signs = problem.values, problem.signs
    if repeats is None:
        repeats = min(max(_VALUES_IN_ALL_REPEATS // values.size, _FEWEST_REPEATS), _MOST_REPEATS)
    repeats = _checks.integer("repeats", repeats, low=2)
    splits = []
    for split_seed in np.random.SeedSequence(problem.seed).generate_state(repeats).tolist():
        is_test = stratified_test_rows(signs, test_share, split_seed)
        training = np.flatnonzero(~is_test)  # `learning_curve` takes the first n of these.
        splits.append(
            (training[stratified_order(signs[training], split_seed)], is_test.nonzero()[0])
        )
    training_rows, test_rows = map(len, splits[0])
    halved = [training_rows >> times for times in range(_MAX_SIZES - 1, 0, -1)]
    sizes = [*(size for size in halved if size >= _FEWEST_ROWS), training_rows]

    @cache  # One fit gives both rules, since the tree may pick the histogram's features.
    def predictions(training: bytes) -> dict[str, Ints]:
        rows = np.frombuffer(training, np.int64)
        filled = impute_medians(values, values[rows])
        labels = problem.fit(filled[rows], signs[rows]).predict(filled)
        return {method: predicted.astype(np.int8) for method, predicted in labels.items()}

    errors, falls = [], []
    for method in ("histogram", "tree") if problem.histogram_columns else ("tree",):
        _, _, by_size = learning_curve(
            _RuleOnRows(predictions, method),
            np.arange(len(signs), dtype=np.int64)[:, None],
            signs,
            train_sizes=sizes,
            cv=splits,
            scoring=make_scorer(_balanced_error if class_weight else _error),
            error_score="raise",
        )
        for size, scores in zip(sizes, by_size, strict=True):
            mean, low, high = np.clip(_mean_and_interval(scores, test_rows / training_rows), 0, 1)
            errors.append((method, size, mean, low, high))
        if len(sizes) > 1:
            fall = by_size[-2] - by_size[-1]
            falls.append((method, *_mean_and_interval(fall, test_rows / training_rows)))
    return HeldOutCurve(
        errors=pd.DataFrame(errors, columns=["method", "rows", "error", "low", "high"]),
        falls=pd.DataFrame(falls, columns=["method", "fall", "low", "high"]),
        repeats=repeats,
        is_balanced=class_weight is not None,
    )


class _RuleOnRows(ClassifierMixin, BaseEstimator):
    """A rule as scikit-learn sees it, where X is a column of row numbers.

    ``predictions`` takes the training rows, as bytes, to each method's labels for all the rows.
    """

    def __init__(self, predictions: Callable[[bytes], dict[str, Ints]], method: str) -> None:
        self.predictions = predictions
        self.method = method

    def fit(self, X: Ints, y: Ints) -> Self:
        self.classes_ = np.unique(y)
        self.labels_ = self.predictions(X.tobytes())[self.method]
        return self

    def predict(self, X: Ints) -> Ints:
        return self.labels_[X[:, 0]]


def _error(signs: Ints, predicted: Ints) -> float:
    return float(np.mean(signs != predicted))


def _balanced_error(signs: Ints, predicted: Ints) -> float:
    return float(np.mean([np.mean(predicted[signs == sign] != sign) for sign in (-1, 1)]))


def _mean_and_interval(scores: Floats, test_to_training: float) -> tuple[float, float, float]:
    """Nadeau and Bengio's interval. Unlike s²/J, its variance does not vanish as J grows."""
    variance = (1 / len(scores) + test_to_training) * scores.var(ddof=1)
    half_width = stats.t.ppf(0.975, df=len(scores) - 1) * np.sqrt(variance)
    return scores.mean(), scores.mean() - half_width, scores.mean() + half_width
