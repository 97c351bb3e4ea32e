import json
import math
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

from core.rules.tree.pruned import CRITERIA, PrunedTree
from core.theory.penalties import LinearPenalty, MarginPenalty, MinimumPenalty, VapnikPenalty
from tests.paths import REFERENCE_FOLDER

REFERENCES = sorted((REFERENCE_FOLDER / "trees").glob("*.csv"))


def rows(path):
    return list(zip(path.leaves, path.errors, path.penalties, strict=True))


def path_of(x, y):
    return rows(PrunedTree(0).fit(np.array(x)[:, None], y).path_)


@pytest.mark.parametrize("file", REFERENCES, ids=lambda file: file.stem)
def test_reference_sequences_are_met_to_the_last_bit(file):
    data = np.loadtxt(file, delimiter=",", skiprows=1)
    expected = json.loads(file.with_suffix(".json").read_text())
    assert rows(PrunedTree().fit(data[:, :-1], data[:, -1]).path_) == [
        (row["leaves"], row["errors"], float(Fraction(row["penalty"]))) for row in expected
    ]


def test_three_leaves_collapse_to_the_root_at_one_twelfth():
    assert path_of(range(1, 7), [0, 0, 0, 1, 0, 0]) == [(1, 1, 1 / 12), (3, 0, 0)]


def test_a_split_that_saves_no_error_leaves_the_root_alone():
    assert path_of([0] * 5 + [1] * 10, [0] * 2 + [1] * 3 + [0] * 4 + [1] * 6) == [(1, 6, 0)]


def test_no_penalty_appears_twice():
    penalties = [row[2] for row in path_of(range(8), [0, 1, 0, 0, 1, 1, 0, 1])]
    assert len(penalties) > 1
    assert all(high > low for high, low in pairwise(penalties))


@pytest.mark.parametrize("criterion", CRITERIA)
def test_the_sequence_is_the_convex_hull_of_all_subtrees(slow_tree, tied_sample, criterion):
    for seed in range(25):
        X, y = tied_sample(seed, 70)
        tree = PrunedTree(0, criterion=criterion).fit(X, y)
        hull = slow_tree.grow(X, y, criterion).sequence()
        assert rows(tree.path_) == [(k, e, float(price / 70)) for k, e, price in hull]
        for step, (leaves, errors, price) in enumerate(hull):
            for subtree in (tree.at_step(step), tree.with_penalty(float(price / 70))):
                assert (subtree.n_leaves_, (subtree.predict(X) != y).sum()) == (leaves, errors)


def test_every_penalty_selects_the_minimiser_over_all_subtrees(slow_tree, tied_sample):
    selected = set()
    for seed in range(40):
        X, y = tied_sample(seed)
        n, p = X.shape
        sizes = sorted(slow_tree.grow(X, y).subtrees())
        c = np.random.default_rng(seed).uniform(0, 0.25, 4)
        vapnik = VapnikPenalty(c[2], c[3])
        margins = [MarginPenalty(c[0], c[1], kappa) for kappa in (1, 1.5, math.inf)]
        minima = [MinimumPenalty(margin, vapnik) for margin in margins]
        for penalty in [LinearPenalty(seed % 5 / 80), vapnik, *margins, *minima]:
            best = min(sizes, key=lambda size: round(size[1] / n + penalty(size[0], n, p), 12))
            tree = PrunedTree(penalty).fit(X, y)
            assert (tree.n_leaves_, (tree.predict(X) != y).sum()) == best
            selected.add(best[0])
    assert len(selected) > 8


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize(("n", "cv"), [(30, 5), (24, 2), (7, 10)])
def test_cross_validation_redone_the_slow_way(slow_tree, tied_sample, criterion, n, cv):
    for seed in range(20):
        X, y = tied_sample(seed, n)
        tree = PrunedTree(cv=cv, criterion=criterion, random_state=seed).fit(X, y)
        counts = np.bincount(tree.folds_)
        assert len(counts) == min(cv, n)
        assert np.ptp(counts) <= 1

        ends = [price / n for _, _, price in slow_tree.grow(X, y, criterion).sequence()]
        squares = [math.inf, *(high * low for high, low in pairwise(ends))]
        wrong = np.zeros((len(ends), n))
        for fold in range(len(counts)):
            train = tree.folds_ != fold
            grown = slow_tree.grow(X[train], y[train], criterion)
            for step, square in enumerate(squares):
                pruned = grown.pruned(square * int(train.sum()) ** 2)[0]
                wrong[step, ~train] = [pruned.predict(x) for x in X[~train]] != y[~train]

        step = wrong.sum(axis=1).argmin()
        assert tree.path_.cv_error == pytest.approx(wrong.mean(axis=1))
        assert tree.path_.cv_std_error == pytest.approx(wrong.std(axis=1) / math.sqrt(n))
        assert tree.step_ == step
        assert tree.penalty_ == pytest.approx(math.sqrt(squares[step]) if step else ends[0])
