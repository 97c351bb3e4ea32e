"""Weighted trees, against repeated rows, exact fractions and scikit-learn's trees."""

from fractions import Fraction

import numpy as np
import pytest
from sklearn.ensemble import BaggingClassifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import KFold, PredefinedSplit, ShuffleSplit
from sklearn.tree import DecisionTreeClassifier

import core
from core.rules.tree.full_tree import grown_tree
from core.rules.tree.pruned import CRITERIA, PrunedTree

P = core.MarginDistribution()


def assert_same_fit(first, second, scale=1):
    """The weights of ``first`` are ``scale`` times those of ``second``."""
    grown, other = grown_tree(first)[0], grown_tree(second)[0]
    for field in ("left", "column", "threshold", "label"):
        np.testing.assert_array_equal(getattr(grown, field), getattr(other, field))
    assert first.step_ == second.step_
    assert first.path_.leaves.tolist() == second.path_.leaves.tolist()
    np.testing.assert_allclose(grown.positives / scale, other.positives)
    np.testing.assert_allclose(first.path_.errors / scale, second.path_.errors)
    np.testing.assert_allclose(first.path_.penalties, second.path_.penalties)
    np.testing.assert_allclose(first.path_.cv_error, second.path_.cv_error)


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("splitter", [KFold(4), ShuffleSplit(3, test_size=0.3, random_state=0)])
def test_integer_weights_equal_repeated_rows(tied_sample, criterion, splitter):
    for seed in range(30):
        X, y = tied_sample(seed, n=(40, 300)[seed % 2])
        weights = np.random.default_rng(seed).integers(4, size=len(y))
        rows = np.repeat(np.arange(len(y)), weights)
        splits = [(np.isin(rows, train), np.isin(rows, test)) for train, test in splitter.split(X)]
        settings = {"criterion": criterion, "max_depth": 3 if seed % 3 == 0 else None}
        weighted = PrunedTree(cv=splitter, n_jobs=2, **settings).fit(X, y, weights)
        repeated = PrunedTree(cv=splits, **settings).fit(X[rows], y[rows])
        assert_same_fit(weighted, repeated)
        assert weighted.path_.cv_std_error == pytest.approx(repeated.path_.cv_std_error)
        penalty = core.MarginPenalty(0.1, 0.1)
        assert weighted.with_penalty(penalty).step_ == repeated.with_penalty(penalty).step_


def test_reports_treat_integer_weights_as_repeated_rows():
    X, y, weight = P.sample_counts(2000, cells=16)
    weighted = PrunedTree(0).fit(X, y, weight)
    repeated = PrunedTree(0).fit(X.repeat(weight, axis=0), y.repeat(weight))
    first, second = (
        core.oracle_report(core.pruning_report(P, tree), tree, core.MarginPenalty())
        for tree in (weighted, repeated)
    )
    assert first.equals(second)


def test_zero_weights_equal_dropped_rows_even_in_random_folds(tied_sample):
    X, y = tied_sample(1, n=200)
    is_kept = np.random.default_rng(0).random(200) < 0.6
    weighted, dropped = PrunedTree().fit(X, y, is_kept), PrunedTree().fit(X[is_kept], y[is_kept])
    assert_same_fit(weighted, dropped)
    assert weighted.folds_[is_kept].tolist() == dropped.folds_.tolist()
    assert (weighted.folds_[~is_kept] == -1).all()


def test_a_fold_without_weight_is_left_out():
    X, y = P.sample(90)
    weighted = PrunedTree(cv=KFold(3)).fit(X, y, np.arange(90) >= 30)
    assert_same_fit(weighted, PrunedTree(cv=KFold(2)).fit(X[30:], y[30:]))
    with pytest.raises(core.InputError, match="positive weight in both parts"):
        PrunedTree(cv=KFold(3)).fit(X, y, np.arange(90) >= 60)


@pytest.mark.parametrize("scale", [0.1, 1 / 3, 1e-300, 1e300, 10**12 + 1])
def test_rescaled_weights_give_the_same_tree_with_the_same_ties(tied_sample, scale):
    for seed in range(10):
        X, y = tied_sample(seed, n=100)
        weights = np.random.default_rng(seed).choice([2, 3, 5], size=100)
        rescaled = PrunedTree().fit(X, y, scale * weights)
        assert_same_fit(rescaled, PrunedTree().fit(X, y, weights), scale)


def test_the_penalty_is_a_share_of_the_total_weight():
    X, y = P.sample(60)
    weights = np.random.default_rng(0).lognormal(size=60)
    tree = PrunedTree(penalty=0).fit(X, y, weights)
    nodes = grown_tree(tree)[0]

    def least_cost(node, penalty):
        as_leaf = nodes.errors[node] / weights.sum() + penalty
        children = (nodes.left[node], nodes.right[node]) if nodes.left[node] >= 0 else ()
        return min(as_leaf, sum(least_cost(child, penalty) for child in children) or np.inf)

    for penalty in np.geomspace(1e-4, 0.5, 20):
        pruned = tree.with_penalty(penalty)
        cost = 1 - pruned.score(X, y, sample_weight=weights) + penalty * pruned.n_leaves_
        assert cost == pytest.approx(least_cost(0, penalty))


def test_the_effective_sample_size():
    X, y = P.sample(500)
    weights = np.random.default_rng(0).random(500)

    def effective_n(weights, **settings):
        return PrunedTree(0, **settings).fit(X, y, weights).effective_n_

    assert effective_n(None) == effective_n(1 / 500) == 500
    assert effective_n(10**6) == 500 * 10**6
    assert effective_n(weights) == pytest.approx(weights.sum() ** 2 / np.sum(weights**2))
    # The mean of two class means has the variance σ²·(1/n₊ + 1/n₋)/4.
    class_sizes = np.unique(y, return_counts=True)[1]
    assert effective_n(None, class_weight="balanced") == pytest.approx(4 / np.sum(1 / class_sizes))


@pytest.mark.parametrize("class_weight", [None, {-1: 2.5}])
def test_shares_and_importances_are_scikit_learns(class_weight):
    X, y = core.MarginDistribution(d=4).sample(3000)
    X = X.astype(np.float32)
    weights = np.random.default_rng(0).random(3000)
    settings = {"max_depth": 3, "class_weight": class_weight}
    ours = PrunedTree(penalty=0, **settings).fit(X, y, weights)
    theirs = DecisionTreeClassifier(**settings).fit(X, y, weights)
    assert (ours.predict(X) == theirs.predict(X)).all()

    ours.nodes_ = grown_tree(ours)[0]  # scikit-learn keeps the splits that save no error.
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X))
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_)


def test_importances_count_only_the_selected_splits():
    tree = PrunedTree().fit(*core.QuadrantDesign(5, flip=0.1).sample(500))
    assert np.flatnonzero(tree.feature_importances_).tolist() == tree.variables_.tolist() == [0, 1]
    assert tree.at_step(0).feature_importances_.tolist() == [0] * 5
    with pytest.raises(NotFittedError):
        _ = PrunedTree().feature_importances_


def test_the_one_standard_error_rule():
    smaller = 0
    for seed in range(20):
        X, y = P.sample(600, seed)
        least, tree = PrunedTree().fit(X, y), PrunedTree(selection="1se").fit(X, y)
        # rpart's xerror and xstd, before it divides both by the root's errors.
        wrong = np.rint(600 * tree.path_.cv_error)
        limit = wrong.min() + np.sqrt(wrong.min() - wrong.min() ** 2 / 600)
        assert tree.n_leaves_ == tree.path_.leaves[wrong <= limit].min()
        smaller += tree.n_leaves_ < least.n_leaves_
    assert smaller > 5


@pytest.mark.parametrize("n", [10**9, 10**15])
def test_huge_counts_are_pruned_exactly(n):
    X, y, weight = P.sample_counts(n, cells=64)
    tree = PrunedTree(penalty=1e-6).fit(X, y, sample_weight=weight)
    path = tree.path_
    assert path.errors[tree.step_] == weight[tree.predict(X) != y].sum()
    assert path.errors[-1] == np.minimum(weight[::2], weight[1::2]).sum()
    saved, added = (-np.diff(path.errors)).tolist(), np.diff(path.leaves).tolist()
    slopes = [Fraction(errors, n * leaves) for errors, leaves in zip(saved, added, strict=True)]
    assert path.penalties[:-1] == pytest.approx(np.array(slopes, float), rel=1e-14, abs=0)


def test_folds_of_separate_counts_choose_a_good_penalty():
    parts = [P.sample_counts(200_000, cells=64, seed=fold) for fold in range(5)]
    X, y, weight = map(np.concatenate, zip(*parts, strict=True))
    folds = np.repeat(range(5), [len(labels) for _, labels, _ in parts])
    tree = PrunedTree(cv=PredefinedSplit(folds)).fit(X, y, weight)
    risks = core.pruning_report(P, tree)["excess_risk"]
    assert risks[tree.step_] < 1.5 * risks.min()


def test_bagging_lowers_the_risk_because_no_row_is_in_two_folds():
    single, bagged = [], []
    for seed in range(4):
        X, y = P.sample(1000, seed)
        bag = BaggingClassifier(PrunedTree(), n_estimators=25, random_state=0).fit(X, y)
        single.append(core.excess_risk(P, PrunedTree().fit(X, y)).value)
        bagged.append(core.excess_risk(P, bag, points=2**13).value)
        # Copies in other folds would give errors far below the least that is possible.
        errors = [tree.path_.cv_error.min() for tree in bag.estimators_]
        assert np.mean(errors) > 0.9 * P.bayes_risk()
    assert np.mean(bagged) < np.mean(single)


def test_weights_are_not_printed_as_rows():
    X = [[0, 0], [1, 0], [1, 0]]
    tree = PrunedTree(penalty=0).fit(X, [-1, 1, -1], [1500, 2 / 3, 0.1])
    assert str(tree).splitlines()[1:] == [
        "2 leaves, wrong on 0.1 of 1,501 by weight",
        "x1 <= 0.5: predict -1 (right on 1,500 of 1,500 by weight)",
        "x1 > 0.5: predict 1 (right on 0.667 of 0.767 by weight)",
    ]
