"""The histogram rule and the pruned tree on a user's data, where η and true risks are unknown."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import binomtest

from .. import _checks
from .._arrays import Bools, Floats, Ints
from .._errors import InputError
from .._imputation import impute_medians
from ..rules.histogram.scaled import ScaledHistogram, fit_scaled_histogram
from ..rules.splits import Splits
from ..rules.tree.printing import counted, printable, rule_lines
from ..rules.tree.pruned import PrunedTree
from ..rules.votes import vote
from .stratify import stratified_folds, stratified_test_rows

MAX_HISTOGRAM_FEATURES = 10
MAX_TREE_FEATURES = 1000

_LARGEST_VALUE = 1e150
"""Up to here, sums and even products of two values stay finite."""

_SMALLEST_SIDE = 1e-6
_TREE_FOLDS = 10
_HISTOGRAM_FOLDS = 5

_MAX_PRINTED_SPLITS = 5
"""Printing the result shows the top of the tree, so that all of it takes under 20 lines."""


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The result of `held_out`, in the data's own names and units.

    Attributes
    ----------
    features : the names of the columns of X.
    classes : the labels that stand for −1 and +1.
    is_test : which rows were held out.
    errors : a row for each ``method`` ("majority", "histogram", "tree"), with its ``errors`` among
        the held-out ``rows``, their rate ``error``, and its 95% Wilson interval ``low``, ``high``.
        ``false_positives`` are the errors on rows of the first class.
    histogram : the fitted histogram rule, or None if there were too many features for one.
    tree : the fitted tree. It takes the data's own units, and predicts ±1.
    X, y : all the rows as the rules saw them, with gaps filled and labels ±1.
    """

    features: tuple[str, ...]
    classes: tuple[Any, Any]
    is_test: Bools
    errors: pd.DataFrame
    histogram: ScaledHistogram | None
    tree: PrunedTree
    X: pd.DataFrame
    y: Ints

    def __repr__(self) -> str:
        negative, positive = map(printable, self.classes)
        features = counted(len(self.features), "feature")
        lines = [
            f"HeldOut: {positive} against {negative}, from {features}",
            f"Errors on {self.is_test.sum():,} held-out rows, with 95% intervals:",
        ]
        for row in self.errors.itertuples():
            lines.append(f"  {row.method:<9} {row.error:6.1%}  ({row.low:.1%} to {row.high:.1%})")
        leaves = counted(self.tree.n_leaves_, "leaf", "leaves")
        lines.append(f"The tree has {leaves}, fitted on {np.sum(~self.is_test):,} training rows:")
        rules = rule_lines(
            self.tree.nodes_,
            features=self.features,
            classes=self.classes,
            max_splits=_MAX_PRINTED_SPLITS,
        )
        return "\n".join([*lines, *(f"  {rule}" for rule in rules)])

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
                "feature": [self.features[j] if j >= 0 else None for j in nodes.column],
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
    stratify: bool = True,
    class_weight: Literal["balanced"] | None = None,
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
    class_weight : "balanced" gives both classes the same total weight in the fits. The counts in
        leaves and cells are then weights, and the held-out errors are still numbers of rows.

    Returns
    -------
    A `HeldOut`.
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
    _checks.one_of("stratify", stratify, (False, True))
    names, signs = problem.names, problem.signs
    is_test = stratified_test_rows(signs, test_share, problem.seed)
    values = impute_medians(problem.values, problem.values[~is_test])
    rules = problem.fit(values[~is_test], signs[~is_test], stratify)

    predictions = {"majority": vote(signs[~is_test].sum())} | rules.predict(values[is_test])
    errors = [_error_row(method, labels, signs[is_test]) for method, labels in predictions.items()]
    X_filled = pd.DataFrame(values, columns=names)
    X_filled.attrs["units"] = getattr(X, "attrs", {}).get("units", {})
    return HeldOut(
        features=names,
        classes=problem.classes,
        is_test=is_test,
        errors=pd.DataFrame(errors),
        histogram=rules.histogram,
        tree=rules.tree,
        X=X_filled,
        y=signs,
    )


@dataclass(frozen=True, eq=False)
class Rules:
    """Both fitted rules. The histogram takes only the ``histogram_columns``."""

    tree: PrunedTree
    histogram: ScaledHistogram | None
    histogram_columns: list[int]

    def predict(self, X: Floats) -> dict[str, Any]:
        """By the name of each rule, its labels ±1."""
        of_tree = {"tree": self.tree.predict(X)}
        if self.histogram is None:
            return of_tree
        return {"histogram": self.histogram.predict(X[:, self.histogram_columns])} | of_tree


class Problem:
    """The checked arguments of `held_out`, with X as ``values`` and y as ``signs`` of ±1."""

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        *,
        s: float | None,
        histogram_features: Sequence[str] | int | None,
        seed: int,
        missing: str,
        class_weight: Literal["balanced"] | None,
    ) -> None:
        _checks.one_of("missing", missing, ("raise", "fill"))
        _checks.one_of("class_weight", class_weight, (None, "balanced"))
        self.class_weight = class_weight
        self.seed = _checks.integer("seed", seed, low=0)
        self.s = None if s is None else _checks.number("s", s, low=_SMALLEST_SIDE, high=2)
        self.values, self.names = _check_features(X, allow_gaps=missing == "fill")
        self.classes, self.signs = _check_labels(y, n=len(self.values))
        self.histogram_columns = _histogram_columns(self.names, histogram_features)
        self.tree_picks_columns = isinstance(histogram_features, Real)

    def fit(self, X: Floats, signs: Ints, stratify: bool = True) -> Rules:
        """Fit both rules to training rows with no gaps. Every choice is made from those alone."""

        def folds(count: int) -> int | Splits:
            # With one training row of each class, a stratified fold would hold out both.
            return stratified_folds(signs, count, self.seed) if stratify and len(X) > 2 else count

        tree = PrunedTree(
            cv=folds(_TREE_FOLDS), class_weight=self.class_weight, random_state=self.seed
        ).fit(X, signs)
        columns = self.histogram_columns
        if self.tree_picks_columns:
            most_important = _importance(tree, self.names)["feature"][: len(columns)]
            columns = [self.names.index(name) for name in most_important]
        histogram = None
        if columns:
            names = tuple(self.names[column] for column in columns)
            cv = folds(_HISTOGRAM_FOLDS)
            histogram = fit_scaled_histogram(
                X[:, columns], signs, names, self.s, cv, self.seed, self.class_weight
            )
        return Rules(tree=tree, histogram=histogram, histogram_columns=columns)


def _check_features(X: ArrayLike, allow_gaps: bool) -> tuple[Floats, tuple[str, ...]]:
    """X as an array of shape (n, p), and the names of its columns."""
    try:
        values = np.asarray(X, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"X must be a table of numbers; {error}.") from None
    if values.ndim != 2 or not 1 <= values.shape[1] <= MAX_TREE_FEATURES:
        raise InputError(
            f"X must have shape (n, p) with p from 1 to {MAX_TREE_FEATURES}; got {values.shape}."
        )
    default_names = [f"x{column + 1}" for column in range(values.shape[1])]
    names = tuple(map(str, getattr(X, "columns", default_names)))
    if len(set(names)) < len(names):
        repeated = next(name for name in names if names.count(name) > 1)
        raise InputError(f"X must have distinct column names; got {repeated!r} more than once.")

    unusable = ~(np.abs(values) <= _LARGEST_VALUE)  # This includes NaN.
    if allow_gaps:
        unusable &= np.isfinite(values)
    if unusable.any():
        row, column = np.unravel_index(unusable.argmax(), values.shape)
        remedy = " Pass missing='fill'." if np.isnan(values[row, column]) else ""
        raise InputError(
            f"Column {names[column]!r} of X must hold numbers within ±{_LARGEST_VALUE:g}; "
            f"got {values[row, column]}.{remedy}"
        )
    return values, names


def _check_labels(y: ArrayLike, n: int) -> tuple[tuple[Any, Any], Ints]:
    """The two classes in sort order, and y as −1 for the first and +1 for the second."""
    codes, distinct = pd.factorize(_checks.labels(y, n), sort=True)
    if len(distinct) != 2:
        raise InputError(f"y must have two classes; got {len(distinct)}.")
    classes = distinct.tolist()
    counts = np.bincount(codes)
    if counts.min() < 2:
        raise InputError(
            "y must have at least 2 rows of each class, one to train on and one to hold out; "
            f"got 1 of {classes[counts.argmin()]!r}."
        )
    return (classes[0], classes[1]), 2 * codes.astype(np.int64) - 1


def _histogram_columns(names: tuple[str, ...], histogram_features: Any) -> list[int]:
    """The indices of the histogram's columns. For a number k they are, for now, the first k."""
    if histogram_features is None:
        return list(range(len(names))) if len(names) <= MAX_HISTOGRAM_FEATURES else []
    if isinstance(histogram_features, Real):
        count = _checks.integer(
            "histogram_features", histogram_features, low=1, high=MAX_HISTOGRAM_FEATURES
        )
        return list(range(min(count, len(names))))
    wanted = list(histogram_features) if isinstance(histogram_features, Iterable) else []
    are_distinct_columns = sum(name in wanted for name in names) == len(wanted)
    if not are_distinct_columns or not 1 <= len(wanted) <= MAX_HISTOGRAM_FEATURES:
        raise InputError(
            f"histogram_features must list 1 to {MAX_HISTOGRAM_FEATURES} distinct columns of X; "
            f"got {histogram_features!r}."
        )
    return [names.index(name) for name in wanted]


def _importance(tree: PrunedTree, features: tuple[str, ...]) -> pd.DataFrame:
    """`HeldOut.importance`, for a tree whose columns have these names."""
    nodes = tree.nodes_
    is_split = ~nodes.is_leaf
    column = nodes.column[is_split]
    left = nodes.left[is_split]
    removed_by_split = nodes.errors[is_split] - nodes.errors[left] - nodes.errors[left + 1]
    removed_by_feature = np.bincount(column, weights=removed_by_split, minlength=len(features))
    table = pd.DataFrame(
        {
            "feature": features,
            "errors_removed": removed_by_feature.round().astype(int),
            "splits": np.bincount(column, minlength=len(features)),
        }
    )
    return table.sort_values(["errors_removed", "splits"], ascending=False, ignore_index=True)


def _error_row(method: str, predicted: Any, signs: Ints) -> dict[str, Any]:
    """One row of `HeldOut.errors`, given the method's labels and the true ones."""
    is_wrong = predicted != signs
    errors = int(is_wrong.sum())
    rows = len(is_wrong)
    low, high = binomtest(errors, rows).proportion_ci(confidence_level=0.95, method="wilson")
    return {
        "method": method,
        "errors": errors,
        "rows": rows,
        "error": errors / rows,
        "low": low,
        "high": high,
        "false_positives": int(is_wrong[signs < 0].sum()),
    }
