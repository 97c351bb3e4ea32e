import sys

import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from core.distributions.boundaries import Checker
from core.distributions.margin import MarginDistribution
from core.rules.tree.optimal import OptimalTree, optimal_tree_available
from core.rules.tree.pruned import PrunedTree
from core.studies.greedy_optimal import greedy_optimal_study

needs_solver = pytest.mark.skipif(not optimal_tree_available(), reason="pycontree is not installed")


def fewest_errors(X, y, depth):
    best = min(y.sum(), len(y) - y.sum())
    if depth and best:
        for x in X.T:
            for value in np.unique(x)[:-1]:
                sides = (fewest_errors(X[s], y[s], depth - 1) for s in (x <= value, x > value))
                best = min(best, sum(sides))
    return best


def errors(tree, X, y):
    return (tree.fit(X, y).predict(X) != y).sum()


@needs_solver
@pytest.mark.parametrize(("n", "depth"), [(20, 0), (30, 1), (20, 2), (10, 3)])
def test_the_optimum_is_that_of_exhaustive_search(tied_sample, n, depth):
    for seed in range(12):
        X, y = tied_sample(seed, n)
        tree = OptimalTree(depth)
        assert errors(tree, X, y) == fewest_errors(X, y, depth), seed
        assert tree.nodes_.depth.max() <= depth


@needs_solver
@pytest.mark.parametrize("depth", [1, 2, 3, 4])
def test_never_worse_than_greedy_even_on_values_that_float32_merges(tied_sample, depth):
    for seed in range(20):
        X, y = tied_sample(seed, 50)
        X = 1e12 + X
        assert errors(OptimalTree(depth), X, y) <= errors(PrunedTree(0, max_depth=depth), X, y)


@needs_solver
def test_scikit_learn_conventions():
    results = check_estimator(OptimalTree(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


@needs_solver
def test_only_the_optimal_tree_finds_the_checker():
    P = MarginDistribution(Checker((0, 0)), gamma=0, contrast=1)
    rows = greedy_optimal_study(P, 300, depths=[2]).run().set_index("method")
    assert rows.loc["optimal", "errors"] == 0
    assert rows.loc["optimal", "excess_risk"] < 0.03 < rows.loc["greedy", "excess_risk"]


@needs_solver
def test_an_unfinished_search_is_not_passed_off_as_optimal():
    rng = np.random.default_rng(0)
    with pytest.raises(TimeoutError, match="Lower the depth"):
        OptimalTree(5, time_limit=0.01).fit(rng.random((300, 3)), rng.integers(2, size=300))


def test_without_the_solver_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pycontree", None)
    assert not optimal_tree_available()
    with pytest.raises(ImportError, match=r'pip install "\.\[optimal\]"'):
        OptimalTree().fit([[0], [1]], [0, 1])
    with pytest.raises(ImportError, match="pycontree"):
        greedy_optimal_study(MarginDistribution())


def test_thresholds_and_shares_follow_the_pruned_tree():
    tree = OptimalTree(1).fit([[1.2], [1.2], [1.2], [1.4]], ["a", "a", "b", "b"])
    assert tree.predict_proba([[1.3], [1.31]])[:, 1] == pytest.approx([1 / 3, 1])


def test_the_study_refuses_what_is_no_distribution():
    with pytest.raises(ValueError, match="P must be"):
        greedy_optimal_study("line")
