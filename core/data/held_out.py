"""The histogram rule and the pruned tree on a user's data, where η and true risks are unknown."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import binomtest

from .. import _checks
from .._arrays import Bools, Floats, Ints
from .._errors import InputError
from .._gaps import filled
from ..rules.histogram.scaled import ScaledHistogram, fit_scaled_histogram
from ..rules.splits import Splits
from ..rules.tree.pruned import PrunedTree
from ..rules.votes import vote

MAX_HISTOGRAM_FEATURES = 10
MAX_TREE_FEATURES = 1000
_LARGEST_VALUE = 1e150


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The result of `held_out`. ``classes`` are the labels that play −1 and +1.

    ``errors`` has a row for each ``method`` ("majority", "histogram", "tree"): the ``errors``
    among the held-out ``rows``, their rate ``error``, and its 95% Wilson interval ``low``,
    ``high``. ``tree`` was fitted in the data's own units, on labels ±1. ``X`` and ``y`` are all
    the rows as the rules saw them, with gaps filled and labels ±1.
    """

    features: tuple[str, ...]
    classes: tuple[Any, Any]
    is_test: Bools
    errors: pd.DataFrame
    histogram: ScaledHistogram | None
    tree: PrunedTree
    X: pd.DataFrame = field(repr=False)
    y: Ints = field(repr=False)

    @property
    def variables(self) -> tuple[str, ...]:
        """The features that the tree splits on."""
        return tuple(self.features[column] for column in self.tree.variables_)

    @property
    def importance(self) -> pd.DataFrame:
        """Each ``feature``'s ``splits``, and the training ``errors_removed``, most first."""
        return _importance(self.tree, self.features)

    @property
    def nodes(self) -> pd.DataFrame:
        """The tree, root first. A row goes ``right`` if its ``feature`` exceeds ``threshold``."""
        nodes = self.tree.nodes_
        return pd.DataFrame(
            {
                "depth": nodes.depth,
                "feature": [self.features[k] if k >= 0 else None for k in nodes.column],
                "threshold": nodes.threshold,
                "left": nodes.left,
                "right": nodes.right,
                "negatives": nodes.negatives,
                "positives": nodes.positives,
                "label": [self.classes[int(label > 0)] for label in nodes.label],
            }
        )

    @property
    def pruning(self) -> pd.DataFrame:
        """The pruning sequence, root first, with error rates from the training part alone."""
        path = self.tree.path_
        return pd.DataFrame(
            {
                "leaves": path.leaves,
                "penalty": path.penalties,
                "training_error": path.errors / np.sum(~self.is_test),
                "cv_error": path.cv_error,
                "cv_std_error": path.cv_std_error,
                "selected": np.arange(len(path)) == self.tree.step_,
            }
        )


def held_out(
    X: ArrayLike,
    y: ArrayLike,
    *,
    s: float | None = None,
    histogram_features: Sequence[str] | int | None = None,
    test_share: float = 0.25,
    seed: int = 0,
    missing: str = "raise",
    stratify: bool = False,
) -> HeldOut:
    """Hold out ``test_share`` of each class, fit on the rest, and count the errors.

    Parameters
    ----------
    X, y : features and two classes. The columns of an array are called x1, x2 and so on.
    s : the histogram's cell side. By default it is cross-validated on the training rows.
    histogram_features : at most ten names, or a number of the tree's most important features. By
        default the histogram uses all the features, and is left out if there are more than ten.
    test_share : the share of each class that is held out.
    seed : the seed of that split, and of the folds.
    missing : "raise" refuses NaN and infinite values. "fill" puts in the feature's median over
        the training rows alone.
    stratify : whether each fold of the cross-validation gets its share of each class.
    """
    test_share = _checks.number("test_share", test_share, 0, 1, "()")
    seed = _checks.integer("seed", seed, 0)
    _checks.one_of("missing", missing, ("raise", "fill"))
    _checks.one_of("stratify", stratify, (False, True))
    if s is not None:
        s = _checks.number("s", s, 1e-6, 2)
    values, names = _features(X, missing == "fill")
    classes, signs = _signs(y, len(values))
    places = _histogram_places(names, histogram_features)
    test = _stratified(signs, test_share, seed)
    values = filled(values, values[~test])
    known, labels, queries = values[~test], signs[~test], values[test]

    def folds(count: int) -> int | Splits:
        return _stratified_folds(labels, count, seed) if stratify and len(labels) > 2 else count

    tree = PrunedTree(cv=folds(10), random_state=seed).fit(known, labels)
    if isinstance(histogram_features, Real):
        places = [names.index(one) for one in _importance(tree, names)["feature"][: len(places)]]
    guesses: dict[str, Any] = {"majority": vote(labels.sum())}
    histogram = None
    if places:
        chosen = tuple(names[place] for place in places)
        histogram = fit_scaled_histogram(known[:, places], labels, chosen, s, folds(5), seed)
        guesses["histogram"] = histogram.predict(queries[:, places])
    guesses["tree"] = tree.predict(queries)
    errors = pd.DataFrame([_score(key, guess != signs[test]) for key, guess in guesses.items()])
    seen = pd.DataFrame(values, columns=names)
    seen.attrs["units"] = getattr(X, "attrs", {}).get("units", {})
    return HeldOut(names, classes, test, errors, histogram, tree, seen, signs)


def _features(X: ArrayLike, allow_gaps: bool) -> tuple[Floats, tuple[str, ...]]:
    try:
        values = np.asarray(X, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"X must be a table of numbers; {error}.") from None
    if values.ndim != 2 or not 1 <= values.shape[1] <= MAX_TREE_FEATURES:
        raise InputError(
            f"X must have shape (n, p) with p from 1 to {MAX_TREE_FEATURES}; got {values.shape}."
        )
    default = [f"x{place + 1}" for place in range(values.shape[1])]
    names = tuple(map(str, getattr(X, "columns", default)))
    if len(set(names)) < len(names):
        repeated = next(name for name in names if names.count(name) > 1)
        raise InputError(f"X must have distinct column names; got {repeated!r} more than once.")
    unusable = ~(np.abs(values) <= _LARGEST_VALUE) & (np.isfinite(values) | (not allow_gaps))
    if unusable.any():
        row, place = np.unravel_index(unusable.argmax(), values.shape)
        remedy = " Pass missing='fill'." if np.isnan(values[row, place]) else ""
        raise InputError(
            f"Column {names[place]!r} of X must hold numbers within ±{_LARGEST_VALUE:g}; "
            f"got {values[row, place]}.{remedy}"
        )
    return values, names


def _signs(y: ArrayLike, n: int) -> tuple[tuple[Any, Any], Ints]:
    codes, found = pd.factorize(_checks.labels(y, n), sort=True)
    if len(found) != 2:
        raise InputError(f"y must have two classes; got {len(found)}.")
    classes, counts = found.tolist(), np.bincount(codes)
    if counts.min() < 2:
        raise InputError(
            "y must have at least 2 rows of each class, one to train on and one to hold out; "
            f"got 1 of {classes[counts.argmin()]!r}."
        )
    return (classes[0], classes[1]), 2 * codes.astype(np.int64) - 1


def _histogram_places(names: tuple[str, ...], chosen: Any) -> list[int]:
    if chosen is None:
        return list(range(len(names))) if len(names) <= MAX_HISTOGRAM_FEATURES else []
    if isinstance(chosen, Real):
        count = _checks.integer("histogram_features", chosen, 1, MAX_HISTOGRAM_FEATURES)
        return list(range(min(count, len(names))))
    listed = list(chosen) if isinstance(chosen, Iterable) else []
    if not 1 <= sum(name in listed for name in names) == len(listed) <= MAX_HISTOGRAM_FEATURES:
        raise InputError(
            f"histogram_features must list 1 to {MAX_HISTOGRAM_FEATURES} distinct columns of X; "
            f"got {chosen!r}."
        )
    return [names.index(name) for name in listed]


def _stratified(signs: Ints, share: float, seed: int) -> Bools:
    """The held-out rows. Unlike scikit-learn's split, this puts each class in both parts."""
    order, test = np.random.default_rng(seed).permutation(len(signs)), np.zeros(len(signs), bool)
    for sign in (-1, 1):
        rows = order[signs[order] == sign]
        test[rows[: min(max(round(share * len(rows)), 1), len(rows) - 1)]] = True
    return test


def _stratified_folds(signs: Ints, count: int, seed: int) -> list[tuple[Ints, Ints]]:
    """Each class is dealt out from the first fold on, so that even classes are even in each fold.

    scikit-learn evens out the folds' sizes instead. A fold with more of one class then leaves more
    of the other to train on, and a single leaf on even classes is wrong on two rows in three.
    """
    order = np.random.default_rng(seed).permutation(len(signs))
    fold = np.empty(len(signs), np.int64)
    for sign in (-1, 1):
        rows = order[signs[order] == sign]
        fold[rows] = np.arange(len(rows)) % count
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(fold.max() + 1)]


def _importance(tree: PrunedTree, features: tuple[str, ...]) -> pd.DataFrame:
    nodes = tree.nodes_
    split = ~nodes.is_leaf
    column, left = nodes.column[split], nodes.left[split]
    removed = nodes.errors[split] - nodes.errors[left] - nodes.errors[left + 1]
    table = pd.DataFrame(
        {
            "feature": features,
            "errors_removed": np.bincount(column, removed, len(features)).astype(int),
            "splits": np.bincount(column, minlength=len(features)),
        }
    )
    return table.sort_values(["errors_removed", "splits"], ascending=False, ignore_index=True)


def _score(method: str, wrong: Bools) -> dict[str, Any]:
    errors, rows = int(wrong.sum()), len(wrong)
    low, high = binomtest(errors, rows).proportion_ci(method="wilson")
    return {
        "method": method,
        "errors": errors,
        "rows": rows,
        "error": errors / rows,
        "low": low,
        "high": high,
    }
