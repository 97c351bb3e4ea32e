from decimal import Decimal

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, ShuffleSplit, StratifiedKFold, TimeSeriesSplit
from sklearn.multiclass import OneVsRestClassifier
from sklearn.utils.estimator_checks import check_estimator

import core
from core.rules.tree.full_tree import grown_ids, grown_tree, next_cuts, with_columns
from core.rules.tree.nodes import leaf_boxes
from core.rules.tree.pruned import PrunedTree
from core.theory.penalties import MinimumPenalty


@pytest.mark.parametrize(
    "tree", [PrunedTree(), PrunedTree(MinimumPenalty(), criterion="misclassification")], ids=str
)
def test_scikit_learn_conventions(tree):
    results = check_estimator(tree, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


@pytest.mark.parametrize(
    ("X", "y", "label"),
    [
        ([[0.3]], [-1], -1),
        ([[0.3]], [1], 1),
        ([[0], [1], [2]], ["a", "a", "a"], "a"),
        ([[5, 5]] * 4, [0, 1, 0, 1], 1),
        ([[5, 5]] * 3, [0, 1, 0], 0),
    ],
)
def test_samples_with_nothing_to_split_give_the_root(X, y, label):
    tree = PrunedTree().fit(X, y)
    assert (tree.n_leaves_, tree.penalty_, tree.variables_.size) == (1, 0, 0)
    assert tree.predict(X).tolist() == [label] * len(X)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("penalty", -0.1),
        ("penalty", np.nan),
        ("penalty", "cv"),
        ("cv", 1),
        ("cv", 2.5),
        ("criterion", "entropy"),
        ("n_jobs", 0),
        ("n_jobs", 1.5),
        ("max_depth", -1),
        ("random_state", -1),
    ],
)
def test_bad_parameters_are_named(name, value):
    with pytest.raises(core.InputError, match=f"{name} must be .*; got {value!r}"):
        PrunedTree(**{name: value}).fit([[0], [1]], [0, 1])


def test_a_step_is_what_refitting_gives_and_leaves_the_original_alone(tied_sample):
    X, y = tied_sample(4, 200)
    tree = PrunedTree().fit(X, y)
    before = tree.step_, tree.predict(X).tolist()
    for step in range(len(tree.path_)):
        subtree = tree.at_step(step)
        assert (clone(subtree).fit(X, y).apply(X) == subtree.apply(X)).all()
    assert (tree.step_, tree.predict(X).tolist()) == before
    with pytest.raises(core.InputError, match="step must be an integer from 0 to"):
        tree.at_step(len(tree.path_))
    with pytest.raises(NotFittedError):
        PrunedTree().at_step(0)


def test_boxes_cover_the_space_and_agree_with_predictions():
    rng = np.random.default_rng(0)
    X, queries = rng.normal(size=(2, 300, 4))
    tree = PrunedTree(0).fit(X, np.where(X[:, 0] * X[:, 2] > rng.normal(size=300), 1, -1))
    boxes, nodes = leaf_boxes(tree.nodes_, tree.n_features_in_), tree.nodes_
    inside = ((queries[:, None] > boxes.lower) & (queries[:, None] <= boxes.upper)).all(axis=2)
    assert (inside.sum(axis=1) == 1).all()
    assert (boxes.labels[inside.argmax(axis=1)] == tree.predict(queries)).all()
    lower, upper = nodes.bounds()
    rows = ((X[:, None] > lower) & (X[:, None] <= upper)).all(axis=2).sum(axis=0)
    assert (rows == nodes.negatives + nodes.positives).all()


def test_only_the_informative_variables_are_reported():
    X = np.random.default_rng(0).normal(size=(300, 9))
    assert PrunedTree().fit(X, (X[:, 7] > 0) & (X[:, 2] > 0)).variables_.tolist() == [2, 7]


def test_probabilities_are_the_shares_in_each_leaf(tied_sample):
    X, y = tied_sample(1, 200)
    tree = PrunedTree(0).fit(X, y)
    leaves, shares = tree.apply(X), tree.predict_proba(X)
    expected = np.array([np.mean(y[leaves == leaf] == tree.classes_[1]) for leaf in leaves])
    assert shares == pytest.approx(np.column_stack([1 - expected, expected]))
    assert (tree.classes_[shares.argmax(axis=1)] == tree.predict(X)).all()
    tie = PrunedTree().fit([[0], [0]], ["a", "b"]).predict_proba([[0]])
    assert (tie.argmax(), tie.sum(), tie.round(12).tolist()) == (1, 1, [[0.5, 0.5]])


def test_auc_and_one_against_the_rest():
    X = np.random.default_rng(0).uniform(0, 3, (150, 2))
    y = X[:, 1].astype(int)
    model = OneVsRestClassifier(PrunedTree()).fit(X, y)
    assert roc_auc_score(y, model.predict_proba(X), multi_class="ovr") == 1


@pytest.mark.parametrize(
    "cv", [StratifiedKFold(4), ShuffleSplit(3, test_size=0.4, random_state=0), TimeSeriesSplit(3)]
)
def test_any_splits_score_as_refitting_on_each_would(tied_sample, cv):
    for seed in range(5):
        X, y = tied_sample(seed, 90)
        splits = list(cv.split(X, y))
        tree = PrunedTree(cv=cv).fit(X, y)
        prices = [1, *tree.path_.typical_penalties[1:] * (1 + 1e-12)]
        fits = [(PrunedTree(0).fit(X[train], y[train]), held) for train, held in splits]
        wrong = [
            np.concatenate([fit.with_penalty(price).predict(X[i]) != y[i] for fit, i in fits])
            for price in prices
        ]
        assert tree.path_.cv_error == pytest.approx(np.mean(wrong, axis=1))
        assert (PrunedTree(cv=splits).fit(X, y).path_.cv_error == tree.path_.cv_error).all()
        assert (tree.folds_ is None) != isinstance(cv, StratifiedKFold)


@pytest.mark.parametrize("cv", [[], [([0], [9])], [([0, 1], [])], [1, 2], GroupKFold(2), "5"])
def test_bad_splits_are_refused_and_leave_the_tree_unfitted(cv):
    X, y = [[0], [1], [2], [3]], [0, 0, 1, 1]
    tree = PrunedTree().fit(X, y)
    with pytest.raises(core.InputError, match="cv must"):
        tree.set_params(cv=cv).fit(X, y)
    with pytest.raises(NotFittedError):
        tree.predict(X)


def test_the_decimal_midpoint_goes_left():
    rng = np.random.default_rng(0)
    for digits, gap, power in rng.integers((-9999, 1, -12), (9999, 20_000, 6), (200, 3)).tolist():
        low, high = Decimal(digits).scaleb(power), Decimal(digits + gap).scaleb(power)
        tree = PrunedTree(0).fit([[float(low)], [float(high)]], ["a", "b"])
        middle = float((low + high) / 2)
        assert tree.predict([[middle], [np.nextafter(middle, np.inf)]]).tolist() == ["a", "b"]


def test_the_next_cuts_are_the_splits_that_the_step_before_lacks(tied_sample):
    tree = PrunedTree(0).fit(*tied_sample(4, 200))

    def splits(step):
        return set(grown_ids(step)[~step.nodes_.is_leaf])

    for k in range(1, len(tree.path_)):
        now, then = tree.at_step(k), tree.at_step(k - 1)
        assert set(grown_ids(now)[next_cuts(now)]) == splits(now) - splits(then)
        assert (grown_tree(now)[0].positives[grown_ids(now)] == now.nodes_.positives).all()


def test_a_tree_can_be_moved_to_the_columns_that_it_came_from():
    X, order = np.random.default_rng(0).normal(size=(100, 3)), np.array([2, 0, 1])
    tree = PrunedTree(0).fit(X[:, order], X[:, 0] * X[:, 1] > 0)
    moved = with_columns(tree, order).at_step(2)
    assert (moved.predict(-X) == tree.at_step(2).predict(-X[:, order])).all()


@pytest.mark.parametrize("shape", [(3, 2), (60, 80), (4000, 3)])
@pytest.mark.parametrize("n_jobs", [2, 3, 50, -1])
def test_threads_change_no_result(shape, n_jobs):
    rng = np.random.default_rng(0)
    X = rng.normal(size=shape)
    y = X[:, 0] + rng.normal(size=len(X)) > 0
    alone, shared = (PrunedTree(n_jobs=jobs).fit(X, y) for jobs in (1, n_jobs))
    assert shared.path_.cv_error.tolist() == alone.path_.cv_error.tolist()


def test_whole_floats_count_as_the_integers_that_they_stand_for(tied_sample):
    X, y = tied_sample(4, 200)
    whole = {"cv": 4, "max_depth": 3, "random_state": 5, "n_jobs": 2}
    floats = {name: np.nextafter(value, 0) for name, value in whole.items()}
    expected, found = (PrunedTree(**given).fit(X, y) for given in (whole, floats))
    assert found.path_.cv_error.tolist() == expected.path_.cv_error.tolist()
