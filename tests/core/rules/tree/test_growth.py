import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

from core.kernels import warm_up
from core.rules.tree.full_tree import grown_tree
from core.rules.tree.nodes import leaf_boxes
from core.rules.tree.pruned import CRITERIA, PrunedTree


def splits(nodes, node=0):
    if nodes.is_leaf[node]:
        return (nodes.negatives[node], nodes.positives[node])
    children = (splits(nodes, child[node]) for child in (nodes.left, nodes.right))
    return (nodes.column[node], nodes.threshold[node], *children)


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize(
    ("n", "max_depth", "samples"), [(12, None, 60), (40, None, 30), (300, 3, 5)]
)
def test_growth_equals_exact_search(slow_tree, tied_sample, criterion, n, max_depth, samples):
    for seed in range(samples):
        X, y = tied_sample(seed, n)
        tree = PrunedTree(0, criterion=criterion, max_depth=max_depth).fit(X, y)
        expected = slow_tree.grow(X, y, criterion, max_depth or np.inf)
        assert splits(grown_tree(tree)[0]) == expected.splits(), seed


def test_wide_samples_grow_the_tree_of_exact_search(slow_tree):
    for seed in range(12):
        rng = np.random.default_rng(seed)
        X, y = rng.normal(size=(4 + 2 * seed, 24 + seed)), rng.integers(2, size=4 + 2 * seed)
        assert splits(grown_tree(PrunedTree(0).fit(X, y))[0]) == slow_tree.grow(X, y).splits(), seed


@pytest.mark.parametrize("n", [40, 256, 257])
@pytest.mark.parametrize("centre", [-1.0, 0.0, 3.0])
def test_values_that_differ_in_their_last_bits_grow_the_tree_of_their_ranks(n, centre):
    rng = np.random.default_rng(n)
    ranks, y = rng.integers(-60, 60, (n, 2)), rng.integers(2, size=n)
    X = centre + ranks * 2 * np.abs(np.spacing(centre))
    close, plain = (grown_tree(PrunedTree(0).fit(one, y))[0] for one in (X, ranks))
    for field in ("left", "column", "positives", "negatives"):
        assert np.array_equal(getattr(close, field), getattr(plain, field))


def test_both_growth_kernels_give_the_same_trees_and_folds(monkeypatch):
    from core.rules.tree import _wide_growth

    for seed in range(150):
        rng = np.random.default_rng(seed)
        n, p = rng.choice([2, 3, 9, 40, 130, 254, 255]), rng.choice([1, 5, 32, 33, 70])
        X = rng.normal(size=(n, p))
        X[:, p // 2 :] = -X[:, : p - p // 2] if seed % 3 == 0 else X[:, p // 2 :]  # Equal scores.
        y = (X[:, 0] > 0) & (rng.random(n) < rng.choice([0.05, 0.7, 1]))
        fits = []
        for wide in (True, False):
            monkeypatch.setattr(_wide_growth, "is_suitable", lambda n, p, wide=wide: wide)
            tree = PrunedTree(max_depth=[None, 0, 3, None][seed % 4]).fit(X, y)
            fits.append((splits(grown_tree(tree)[0]), tree.path_.cv_error.tolist()))
        assert fits[0] == fits[1], seed


@pytest.mark.parametrize("p", [1, 30])
def test_a_threshold_between_decimals_is_their_decimal_middle(p):
    tree = PrunedTree(0).fit(np.tile([[1.2], [1.4]], p), [0, 1])
    assert tree.nodes_.threshold[0] == 1.3


@pytest.mark.parametrize("criterion", CRITERIA)
def test_large_nodes_miss_no_split_in_the_blocks_that_they_skip(tied_sample, criterion):
    for seed, n in enumerate([*range(201, 651, 3), *range(8192, 8198)]):
        X, y = tied_sample(seed, n)
        y = np.random.default_rng(seed).permutation(y) if seed % 2 else y
        y = y * (np.arange(n) % 5 == 0) if seed % 3 == 0 else y  # Few splits then save an error.
        candidates = []
        for j, x in enumerate(X.T):
            order = x.argsort()
            x, below = x[order], y[order].cumsum().tolist()
            for k in (np.flatnonzero(np.diff(x)) + 1).tolist():
                a, b = below[k - 1], below[-1] - below[k - 1]
                impurity = Fraction(a * (k - a) * (n - k) + b * (n - k - b) * k, k * (n - k))
                errors = 0 if criterion == "gini" else min(a, k - a) + min(b, n - k - b)
                candidates.append((errors, impurity, j, (x[k - 1] + x[k]) / 2))
        grown = grown_tree(PrunedTree(0, criterion=criterion, max_depth=1).fit(X, y))[0]
        assert (grown.column[0], grown.threshold[0]) == min(candidates)[2:], seed


@pytest.mark.parametrize("n", [50, 1000, 300_000])
def test_ties_go_to_the_lowest_column_and_threshold(n):
    x = np.arange(n, dtype=float)
    y = (x >= n // 5) & (x < n - n // 5)
    nodes = PrunedTree(0).fit(np.column_stack([-x, x]), y).nodes_
    assert (nodes.column[0], nodes.threshold[0]) == (0, -(n - n // 5) + 0.5)


def test_scores_are_compared_exactly_where_products_would_overflow():
    from core.rules.tree._criteria import exact_score, is_greater

    rng = np.random.default_rng(0)
    for m in (12, 50_000_000):
        for _ in range(500):
            lefts = (m // 2 + rng.integers(-2, 3, 2)).tolist()
            sides = [(left, left // 2 + int(rng.integers(-1, 2))) for left in lefts]
            exact = [Fraction((a * m - k * (m // 2)) ** 2, k * (m - k)) for k, a in sides]
            mixed = [exact_score.py_func(k, a, m, m // 2) for k, a in sides]
            assert is_greater.py_func(*mixed) == (exact[0] > exact[1])


def test_growth_passes_through_splits_that_gain_nothing():
    tree = PrunedTree(0).fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    assert tree.path_.leaves.tolist() == [1, 4]


@pytest.mark.parametrize(
    "pair",
    [
        (0, 1e-7),
        (0, 5e-324),
        (1.0, np.nextafter(1, 2)),
        (np.nextafter(1, 0), 1.0),
        (-1.7e308, 1.7e308),
        (1.6e308, 1.7e308),
    ],
)
def test_any_two_distinct_values_are_separated(pair):
    X = np.array(pair)[:, None]
    with np.errstate(over="ignore"):  # scikit-learn sums X to see whether it is finite.
        tree = PrunedTree(0).fit(X, [0, 1])
        assert tree.predict(X).tolist() == [0, 1]
    assert pair[0] <= tree.nodes_.threshold[0] < pair[1]


def test_a_tree_may_be_thousands_of_splits_deep():
    X, y = np.arange(3000.0)[:, None], np.arange(3000) % 2
    tree = PrunedTree(0).fit(X, y)
    assert tree.nodes_.depth.max() == 2999
    assert (tree.predict(X) == y).all()
    assert len(leaf_boxes(tree.nodes_, n_features=1).labels) == 3000


def test_every_memory_layout_gives_the_same_tree_from_one_signature(tied_sample):
    from core.rules.tree import _growth, _prediction

    warm_up()
    X, y = tied_sample(3)
    X = np.round(X % 50)
    frozen = X.copy()
    frozen.flags.writeable = False
    forms = [np.asfortranarray(X), X.astype("f4"), X.astype(int), X.repeat(2, 1)[:, ::2], frozen]
    expected = PrunedTree().fit(X, y)
    for form in forms:
        tree = PrunedTree().fit(form, y)
        assert splits(grown_tree(tree)[0]) == splits(grown_tree(expected)[0])
        assert (tree.predict(form) == expected.predict(X)).all()
    assert len(_growth.grow.signatures) == len(_prediction.find_leaves.signatures) == 1


def test_importing_core_does_not_import_numba():
    code = "import sys, core, core.rules.tree; print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
