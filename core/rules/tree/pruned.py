"""CART as in [GM]: grow a full tree, prune it exactly, and select one of the subtrees.

The subtree is selected by a given penalty, or by cross-validation over the pruning sequence.
Growth and pruning are exact. docs/methods.md gives the equations.
"""

import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Self

import joblib
import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from ... import _checks
from ..._arrays import Bools, Floats, Ints
from ...theory.penalties import LinearPenalty, Penalty
from ..splits import Splits, are_splits, as_folds, listed_splits, on_kept_rows
from ..weights import ClassWeight, RowWeights, row_weights
from .base import TreeClassifier
from .nodes import leaves_of, subtree, summed_upwards, total_weight
from .path import PruningPath, one_standard_error_step, sum_over_leaves, trace_path

if TYPE_CHECKING:
    from ._grower import Grower

CRITERIA = ("gini", "misclassification")
SELECTIONS = ("min", "1se")

_MAX_ROWS = 50_000_000
"""Up to this many rows, float64 tells all the penalties of a pruning sequence apart."""

_TIE_RTOL = 4 * np.finfo(float).eps
"""Values that come from a root or a logarithm are tied if they are relatively this close. It allows
for a few roundings."""

RandomSource = np.random.Generator | np.random.RandomState


class PrunedTree(TreeClassifier):
    """A classification tree that is grown greedily, and pruned on errors/n + penalty.

    Growth goes on until every leaf is pure or holds identical rows. Thresholds are midpoints.
    Ties go to the lowest column, the lowest threshold, the label +1 and the smaller tree.

    Parameters
    ----------
    penalty : the price of one leaf, a `Penalty`, or None to choose a price by cross-validation.
    cv : the number of folds, which are random and not stratified. With fewer rows than that,
        each row is a fold. Or a scikit-learn splitter, or a list of (training, held-out) rows.
    selection : how cross-validation chooses. "min" takes the least error, and "1se" the smallest
        tree whose error is within one standard error of that.
    criterion : "gini", or "misclassification" with Gini breaking its ties.
    max_depth : the most splits from the root to a leaf, or None for no limit.
    class_weight : a dict from labels to factors of their rows' weights, or "balanced" to give both
        classes the same total weight, or None.
    random_state : the seed of the folds, a NumPy generator, or None for new folds each time.
    n_jobs : the threads that share the folds, or −1 for one per core. They change no result.

    Attributes
    ----------
    path_ : the whole pruning sequence, as a `PruningPath`.
    step_ : the selected step of that sequence.
    penalty_ : the price of one leaf. Unless that was given, it is ``path_.typical_penalties``
        at the selected step.
    nodes_, n_leaves_, variables_ : the selected tree's `TreeNodes`, size and split columns.
    feature_importances_ : each column's share of the selected tree's fall in Gini impurity.
    effective_n_ : the n at which a `Penalty` is evaluated. It is the number of rows, or the sum of
        integer weights. Class weights, and sample weights up to 1, give Kish's (Σw)²/Σw².
    folds_ : each training row's fold, or −1 if its weight is 0. It is None without
        cross-validation, or if the splits in ``cv`` do not divide the rows into folds.

    References
    ----------
    [GM] Gey and Mary-Huard, Risk bounds for embedded variable selection in classification trees,
    arXiv:1108.0757, equation (1.2).

    Examples
    --------
    >>> tree = PrunedTree(penalty=0.05).fit([[1], [2], [3], [4], [5], [6]], [0, 0, 0, 1, 0, 0])
    >>> print(tree)
    PrunedTree(penalty=0.05)
    3 leaves, 0 errors on 6 training rows
    x1 <= 3.5: predict 0 (right on 3 of 3 rows)
    x1 > 3.5
    |   x1 <= 4.5: predict 1 (right on 1 of 1 row)
    |   x1 > 4.5: predict 0 (right on 2 of 2 rows)
    >>> tree.path_.leaves.tolist(), (12 * tree.path_.penalties).tolist()
    ([1, 3], [1.0, 0.0])
    """

    path_: PruningPath
    effective_n_: float
    folds_: Ints | None

    def __init__(
        self,
        penalty: float | Penalty | None = None,
        *,
        cv: int | Splits = 10,
        selection: str = "min",
        criterion: str = "gini",
        max_depth: int | None = None,
        class_weight: ClassWeight = None,
        random_state: int | RandomSource | None = 0,
        n_jobs: int = 1,
    ) -> None:
        self.penalty = penalty
        self.cv = cv
        self.selection = selection
        self.criterion = criterion
        self.max_depth = max_depth
        self.class_weight = class_weight
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Grow a tree on X, of shape (n, p), and its n labels y. Then prune and select.

        A row counts ``sample_weight`` times, and errors/n is then the wrong rows' share of the
        total weight. Cross-validation keeps a row's whole weight in one fold, as bagging and
        boosting need: a copy among the training rows would give away its held-out label.
        """
        self._check_parameters()
        points, positive = self._training_data(X, y)
        _checks.integer("The number of rows", len(points), low=1, high=_MAX_ROWS)
        weights = row_weights(sample_weight, self.class_weight, self.classes_, positive)
        splits = []
        if self.penalty is None and len(points) > 1 and are_splits(self.cv):
            splits = listed_splits(self.cv, points, self._labels(positive))
        if weights is None:
            return self._fit_rows(points, positive, splits, weights=None)

        weights, is_kept = weights.rounded(), weights.is_kept
        splits = on_kept_rows(splits, is_kept) if splits else []
        self._fit_rows(points[is_kept], positive[is_kept], splits, weights)
        if self.folds_ is not None:
            self.folds_ = np.where(is_kept, self.folds_[is_kept.cumsum() - 1], -1)
        return self

    def at_step(self, step: int) -> Self:
        """A copy whose tree is the subtree at this step of ``path_``. Nothing is refitted."""
        check_is_fitted(self)
        step = _checks.integer("step", step, low=0, high=len(self.path_) - 1)
        tree = copy.copy(self)._select_step(step)
        tree.penalty = tree.penalty_
        return tree

    def with_penalty(self, penalty: float | Penalty) -> Self:
        """A copy whose tree is the subtree that this penalty selects. Nothing is refitted."""
        check_is_fitted(self)
        _check_penalty(penalty)
        tree = copy.copy(self)._select_by_penalty(penalty)
        tree.penalty = penalty
        return tree

    def _check_parameters(self) -> None:
        """Refuse bad parameters, including those that this fit will not use."""
        if self.penalty is not None:
            _check_penalty(self.penalty)
        if not are_splits(self.cv):
            _checks.integer("cv", self.cv, low=2)
        _checks.one_of("selection", self.selection, SELECTIONS)
        _checks.one_of("criterion", self.criterion, CRITERIA)
        _checks.jobs(self.n_jobs)
        if self.max_depth is not None:
            _checks.integer("max_depth", self.max_depth, low=0)
        if not isinstance(self.random_state, RandomSource | None):
            _checks.integer("random_state", self.random_state, low=0)

    def _fit_rows(
        self,
        X: Floats,
        positive: Bools,
        splits: list[tuple[Ints, Ints]],
        weights: RowWeights | None,
    ) -> Self:
        """Fit on checked rows, whose weights are positive and in whole multiples."""
        multiples = np.ones(len(X), np.int64) if weights is None else weights.multiples
        grower = self._make_grower(X, positive, multiples)
        grown, strengths = grower.whole_tree()
        path, self._split_steps = trace_path(grown, strengths)
        if weights is not None:
            negatives, positives = grown.negatives * weights.unit, grown.positives * weights.unit
            grown = replace(grown, negatives=negatives, positives=positives, is_weighted=True)
            path = replace(path, errors=path.errors * weights.unit)
        self._grown, self.path_, self.folds_ = grown, path, None
        self.effective_n_ = len(X) if weights is None else weights.effective_n()
        if self.penalty is not None:
            return self._select_by_penalty(self.penalty)
        if len(X) == 1:
            return self._select_step(step=0)

        cv_error, held_out = self._cross_validate(grower, X, positive, multiples, splits)
        held_out_n = len(held_out) if weights is None else weights.effective_n(held_out)
        cv_std_error = np.sqrt(cv_error * (1 - cv_error) / held_out_n)
        self.path_ = replace(path, cv_error=cv_error, cv_std_error=cv_std_error)
        if self.selection == "1se":
            return self._select_step(one_standard_error_step(cv_error, cv_std_error))
        return self._select_step(int(cv_error.argmin()))  # The first minimum is the smallest tree.

    def _make_grower(self, X: Floats, positive: Bools, weights: Ints) -> "Grower":
        from ._grower import Grower  # Importing numba is slow, so it waits until first use.

        max_depth = len(X)  # No tree is deeper than this.
        if self.max_depth is not None:
            max_depth = min(_checks.integer("max_depth", self.max_depth, low=0), max_depth)
        return Grower(X, positive, weights, gini=self.criterion == "gini", max_depth=max_depth)

    def _cross_validate(
        self,
        grower: "Grower",
        X: Floats,
        positive: Bools,
        multiples: Ints,
        splits: list[tuple[Ints, Ints]],
    ) -> tuple[Floats, Ints]:
        """Set ``folds_``. Return each step's error rate, and the rows that were ever held out.

        Each step is scored at the geometric mean of its interval of penalties, and the root at ∞.
        """
        n = len(X)
        self.folds_ = as_folds(splits, n) if splits else self._random_folds(n)
        # A mean that equals the strength of a fold's split must prune it, however it was rounded.
        penalties = self.path_.typical_penalties * (1 + _TIE_RTOL)
        penalties[0] = np.inf

        if self.folds_ is not None:
            n_jobs = _checks.jobs(self.n_jobs)
            threads = joblib.cpu_count() if n_jobs == -1 else n_jobs
            errors = grower.held_out_errors(self.folds_, penalties, threads)
            return errors / multiples.sum(), np.arange(n)
        by_split = [
            self._errors_on_split(X, positive, multiples, split, penalties) for split in splits
        ]
        held_out = np.concatenate([rows for _, rows in splits])
        return np.sum(by_split, axis=0) / multiples[held_out].sum(dtype=float), np.unique(held_out)

    def _random_folds(self, n: int) -> Ints:
        """A random fold for each of n rows. The folds' sizes differ by at most one."""
        rng = self.random_state
        if rng is None:
            rng = np.random.default_rng()
        elif not isinstance(rng, RandomSource):
            rng = np.random.default_rng(_checks.integer("random_state", rng, low=0))
        fold_count = min(_checks.integer("cv", self.cv, low=2), n)
        return rng.permutation(n).astype(np.int64, copy=False) % fold_count

    def _errors_on_split(
        self, X: Floats, positive: Bools, weights: Ints, split: tuple[Ints, Ints], penalties: Floats
    ) -> Floats:
        """The held-out errors under each penalty, for one pair of (training, held-out) rows.

        Unlike a fold, such a split cannot share the sample's sort, so its rows are sorted anew.
        """
        training, held_out = split
        grower = self._make_grower(X[training], positive[training], weights[training])
        grown, strengths = grower.whole_tree()
        path, split_steps = trace_path(grown, strengths)

        leaf_and_label = 2 * leaves_of(grown, X[held_out]) + positive[held_out]
        counts = np.bincount(leaf_and_label, weights[held_out], minlength=2 * len(grown))
        node_counts = summed_upwards(grown, counts.reshape(-1, 2)[grown.is_leaf])
        negatives, positives = node_counts[:, 0], node_counts[:, 1]
        errors_as_leaf: Floats = np.where(grown.label > 0, negatives, positives)
        errors_at_step = sum_over_leaves(grown, split_steps, errors_as_leaf)
        selected_steps = np.searchsorted(-path.penalties, -penalties)  # The penalties fall.
        return errors_at_step[selected_steps]

    def _select_by_penalty(self, penalty: float | Penalty) -> Self:
        """Select the smallest subtree that minimises errors/n + penalty."""
        path = self.path_
        if isinstance(penalty, LinearPenalty):
            penalty = penalty.per_leaf
        if isinstance(penalty, Penalty):
            error_rate = path.errors / total_weight(self._grown)
            criterion = error_rate + penalty(path.leaves, self.effective_n_, self.n_features_in_)
            is_minimal = criterion <= criterion.min() * (1 + _TIE_RTOL)
            return self._select_step(int(np.argmax(is_minimal)))
        self._select_step(int(np.argmax(path.penalties <= float(penalty))))
        self.penalty_ = float(penalty)
        return self

    def _select_step(self, step: int) -> Self:
        self.step_ = step
        self.penalty_ = float(self.path_.typical_penalties[step])
        self.nodes_ = subtree(self._grown, is_split=self._split_steps <= step)
        return self


def _check_penalty(penalty: object) -> None:
    if not isinstance(penalty, Penalty):
        _checks.number("penalty", penalty, low=0)
