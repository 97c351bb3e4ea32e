"""CART as in [GM]: grow a full tree, prune it exactly, and select one of the subtrees."""

import copy
from dataclasses import replace
from typing import Self

import joblib
import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from ... import _checks
from ..._arrays import Bools, Floats, Ints
from ...theory.penalties import LinearPenalty, Penalty
from ..splits import Splits, are_splits, as_folds, listed_splits
from .base import TreeClassifier
from .nodes import leaves_of, row_count, subtree, summed_upwards
from .path import PruningPath, sum_over_leaves, trace_path

CRITERIA = ("gini", "misclassification")

_MAX_ROWS = 50_000_000
"""Up to here float64 tells all the penalties of a pruning sequence apart."""

_ROUNDING = 4 * np.finfo(float).eps
"""Values that come from a root or a logarithm tie if they are this close, relatively."""


class PrunedTree(TreeClassifier):
    """A classification tree, pruned on errors/n + penalty.

    Growth goes on until every leaf is pure or holds identical rows. Thresholds are midpoints.
    Ties go to the lowest column, the lowest threshold, the label +1 and the smaller tree.

    Parameters
    ----------
    penalty : the price of one leaf, a `Penalty`, or None to choose a price by cross-validation.
    cv : the number of folds, which are random and not stratified. With fewer rows than that,
        each row is a fold. Or a scikit-learn splitter, or a list of (training, held-out) rows.
    criterion : "gini", or "misclassification" with Gini breaking its ties.
    max_depth : the most splits from the root to a leaf, or None for no limit.
    random_state : the seed of the folds, a NumPy generator, or None for new folds each time.
    n_jobs : the threads that share the folds, or −1 for one per core. They change no result.

    Attributes
    ----------
    path_ : the whole `PruningPath`.
    step_ : the selected step of it.
    penalty_ : the price of one leaf. Unless that was given, it is ``path_.typical_penalties``
        at the selected step.
    nodes_, n_leaves_, variables_ : the selected tree's `TreeNodes`, size and split columns.
    folds_ : each training row's fold, or None without cross-validation, or if the splits in
        ``cv`` do not divide the rows into folds.

    >>> tree = PrunedTree(penalty=0.05).fit([[1], [2], [3], [4], [5], [6]], [0, 0, 0, 1, 0, 0])
    >>> tree.n_leaves_, tree.path_.leaves.tolist(), (12 * tree.path_.penalties).tolist()
    (3, [1, 3], [1.0, 0.0])
    """

    path_: PruningPath
    folds_: Ints | None
    n_jobs = 1  # For pickles that do not hold it.

    def __init__(
        self,
        penalty: float | Penalty | None = None,
        *,
        cv: int | Splits = 10,
        criterion: str = "gini",
        max_depth: int | None = None,
        random_state: int | np.random.Generator | np.random.RandomState | None = 0,
        n_jobs: int = 1,
    ) -> None:
        self.penalty = penalty
        self.cv = cv
        self.criterion = criterion
        self.max_depth = max_depth
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Grow, prune and select."""
        self._check_parameters()
        points, positive = self._training_data(X, y)
        n = _checks.integer("The number of rows", len(points), 1, _MAX_ROWS)
        from ._grower import Grower

        depth = n if self.max_depth is None else min(int(self.max_depth), n)
        rule = self.criterion == "gini", depth
        grower = Grower(points, positive, *rule)
        self._grown, strengths = grower.whole_tree()
        self.path_, self._split_steps = trace_path(self._grown, strengths)
        self.folds_ = None
        if self.penalty is not None:
            return self._select(self.penalty)
        if n == 1:
            return self._move_to(0)

        splits = []
        if are_splits(self.cv):
            splits = listed_splits(self.cv, points, self._labels(positive))
        self.folds_ = as_folds(splits, n) if splits else self._deal_folds(n)
        candidates = self.path_.typical_penalties * (1 + _ROUNDING)
        candidates[0] = np.inf
        if self.folds_ is not None:
            threads = joblib.cpu_count() if self.n_jobs == -1 else self.n_jobs
            rate = grower.held_out_errors(self.folds_, candidates, threads) / n
        else:
            errors = [_split_errors(points, positive, split, rule, candidates) for split in splits]
            held = np.concatenate([rows for _, rows in splits])
            rate, n = np.sum(errors, axis=0) / len(held), len(np.unique(held))
        self.path_ = replace(self.path_, cv_error=rate, cv_std_error=np.sqrt(rate * (1 - rate) / n))
        return self._move_to(int(rate.argmin()))

    def at_step(self, step: int) -> Self:
        """A copy that is the subtree at this step of ``path_``. Nothing is refitted."""
        check_is_fitted(self)
        step = _checks.integer("step", step, 0, len(self.path_) - 1)
        tree = copy.copy(self)._move_to(step)
        tree.penalty = tree.penalty_
        return tree

    def with_penalty(self, penalty: float | Penalty) -> Self:
        """A copy that is the subtree which this penalty selects. Nothing is refitted."""
        check_is_fitted(self)
        _check_penalty(penalty)
        tree = copy.copy(self)._select(penalty)
        tree.penalty = penalty
        return tree

    def _check_parameters(self) -> None:
        if self.penalty is not None:
            _check_penalty(self.penalty)
        if not are_splits(self.cv):
            _checks.integer("cv", self.cv, 2)
        _checks.one_of("criterion", self.criterion, CRITERIA)
        _checks.jobs(self.n_jobs)
        if self.max_depth is not None:
            _checks.integer("max_depth", self.max_depth, 0)
        if not isinstance(self.random_state, np.random.Generator | np.random.RandomState | None):
            _checks.integer("random_state", self.random_state, 0)

    def _deal_folds(self, n: int) -> Ints:
        source = self.random_state
        if not isinstance(source, np.random.Generator | np.random.RandomState):
            source = np.random.default_rng(None if source is None else int(source))
        return source.permutation(n).astype(np.int64, copy=False) % min(
            _checks.integer("cv", self.cv, 2), n
        )

    def _select(self, penalty: float | Penalty) -> Self:
        path = self.path_
        if isinstance(penalty, LinearPenalty):
            penalty = penalty.per_leaf
        if isinstance(penalty, Penalty):
            n = row_count(self._grown)
            cost = path.errors / n + penalty(path.leaves, n, self.n_features_in_)
            return self._move_to(int(np.argmax(cost <= cost.min() * (1 + _ROUNDING))))
        self._move_to(int(np.argmax(path.penalties <= float(penalty))))
        self.penalty_ = float(penalty)
        return self

    def _move_to(self, step: int) -> Self:
        self.step_ = step
        self.penalty_ = float(self.path_.typical_penalties[step])
        self.nodes_ = subtree(self._grown, self._split_steps <= step)
        return self


def _split_errors(
    X: Floats, positive: Bools, split: tuple[Ints, Ints], rule: tuple[bool, int], penalties: Floats
) -> Floats:
    """One split's held-out errors under each penalty. Unlike a fold's, its rows are sorted anew."""
    from ._grower import Grower

    train, held = split
    grown, strengths = Grower(X[train], positive[train], *rule).whole_tree()
    path, steps = trace_path(grown, strengths)
    bins = 2 * leaves_of(grown, X[held]) + positive[held]
    tallies = np.bincount(bins, minlength=2 * len(grown)).astype(np.float64)
    negatives, positives = summed_upwards(grown, tallies.reshape(-1, 2)[grown.is_leaf]).T
    errors = sum_over_leaves(grown, steps, np.where(grown.label > 0, negatives, positives))
    return errors[np.searchsorted(-path.penalties, -penalties)]


def _check_penalty(penalty: object) -> None:
    if not isinstance(penalty, Penalty):
        _checks.number("penalty", penalty, 0)
