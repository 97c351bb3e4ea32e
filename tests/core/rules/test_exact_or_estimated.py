"""Which risks are exact, that an exact 0 is 0, and that an estimate never passes for exact."""

import copy
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

import core
from core import MarginDistribution
from core.integrals import partitions
from core.integrals.level_set import LevelSetModel


def assert_exact_and_as_predicted(P, fitted):
    exact, estimate = core.excess_risk(P, fitted), core.excess_risk(P, make_pipeline(fitted))
    assert exact.exact
    assert not estimate.exact
    assert exact.value == pytest.approx(estimate.value, abs=5 * estimate.std_error)


@pytest.mark.parametrize("P", [MarginDistribution(core.Wave(), d=3), core.TwoShiftDesign(4)])
@pytest.mark.parametrize(
    ("tree", "labels"),
    [
        (DecisionTreeClassifier(), (-1, 1)),
        (DecisionTreeClassifier(max_leaf_nodes=9, class_weight={0: 4, 1: 1}), (0, 1)),
        (DecisionTreeClassifier(ccp_alpha=0.01), ("no", "yes")),
        (ExtraTreeClassifier(min_samples_leaf=2), (1, 2)),
        (DecisionTreeClassifier(), (0, 0)),
        (DecisionTreeClassifier(), (True, True)),
    ],
    ids=str,
)
def test_a_tree_of_scikit_learn(P, tree, labels):
    X, y = P.sample(300)
    tree.set_params(random_state=0).fit(X, np.where(y > 0, labels[1], labels[0]))
    assert_exact_and_as_predicted(P, tree)


def test_such_a_tree_cuts_where_its_float32_rounding_does():
    tree = DecisionTreeClassifier().fit([[0, 0.1], [0, 0.5]], [-1, 1])
    low, high = 0.1, 0.5
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (low, middle) if tree.predict([[0, middle]]) > 0 else (middle, high)
    assert core.excess_risk(MarginDistribution(core.Line(0, low), 0.2, 0), tree).value == 0


def test_a_subclass_that_predicts_otherwise_is_estimated():
    class Contrary(DecisionTreeClassifier):
        def predict(self, X):
            return -super().predict(X)

    P = MarginDistribution()
    assert core.excess_risk(P, Contrary().fit(*P.sample(200))).value > 0.5


def test_a_histogram_where_every_axis_counts():
    P = core.TwoShiftDesign(3)
    X, y = P.sample(500)
    assert_exact_and_as_predicted(P, core.HistogramRule(0.7, outside="clip").fit(X, y))
    with pytest.raises(core.InputError, match='outside="clip"'):
        core.excess_risk(P, core.HistogramRule(0.7).fit(np.clip(X, -1, 1), y))


@pytest.mark.parametrize(
    "shape", [core.Corner((0.5, -0.25)), core.Checker((0, 0)), core.Line(0, 0)]
)
@pytest.mark.parametrize(("alpha", "gamma"), [(0.2, 0), (1, 0), (1, 1), (4, 0)])
def test_the_bayes_rule_costs_exactly_nothing(shape, alpha, gamma):
    P = MarginDistribution(shape, alpha, gamma)
    X = np.mgrid[-7:8:2, -7:8:2].reshape(2, -1).T / 8
    y = np.sign(shape.g(*X.T))
    rule, tree = core.HistogramRule(0.25).fit(X, y), core.PrunedTree(0).fit(X, y)
    assert core.excess_risk(P, rule).value == core.cell_report(P, rule).excess_risk == 0
    assert core.pruning_report(P, tree)["excess_risk"].iloc[-1] == 0
    assert core.approximation_error(P, 0.25) == 0


@pytest.mark.parametrize("miss", [0.002, 0.05])
def test_errors_where_hardly_a_point_falls_are_still_measured(miss):
    P = MarginDistribution(core.Line(0, 0), alpha=4, gamma=0)
    shifted = SimpleNamespace(predict=lambda X: np.sign(X[:, 1] - miss))
    risk = core.excess_risk(P, shifted, points=2**13)
    assert risk.value == pytest.approx(0.45 * miss**4, rel=0.1)
    assert 0 < risk.std_error < risk.value / 10


@pytest.mark.parametrize("P", [MarginDistribution(), core.SphereDesign(3)])
def test_an_estimate_that_saw_no_wrong_point_is_not_exact(P):
    risk = core.excess_risk(P, SimpleNamespace(predict=lambda X: P.eta(X) > 0.5), points=4096)
    assert risk.value < 1e-12 < risk.std_error < 1 / 2000


@pytest.mark.parametrize(
    ("P", "n"),
    [
        (MarginDistribution(core.Circle(), 4, 4, width=1.5, d=10), 400),
        (MarginDistribution(core.Checker(), 0.2, 0, 0.6, d=5), 4000),
    ],
)
def test_leaves_read_from_one_table_give_the_risks_of_each_alone(P, n, monkeypatch):
    tree, used = core.PrunedTree(0).fit(*P.sample(n)), []
    from_table = partitions._from_table
    monkeypatch.setattr(partitions, "_from_table", lambda *a: used.append(1) or from_table(*a))
    reports = []
    for few in (0, 10**6):
        monkeypatch.setattr(partitions, "_SMALL_GRID", few)
        reports.append(core.pruning_report(P, copy.deepcopy(tree)).to_numpy(float))
    monkeypatch.setattr(partitions, "_SMALL_GRID", 0)
    monkeypatch.setattr(LevelSetModel, "typical_tile_side", 2.0)
    alone = core.pruning_report(P, tree).to_numpy(float)
    assert used == [1]
    for quick in reports:
        assert not np.array_equal(quick, alone, equal_nan=True)  # No report came from the cache.
        assert quick == pytest.approx(alone, rel=0.002, nan_ok=True)


@pytest.mark.parametrize(
    "P",
    [MarginDistribution(core.Wave(), 2), core.CustomDistribution.from_formula("(1 + x1) / 2")],
)
def test_only_the_part_of_a_rectangle_in_the_square_counts(P):
    sides = np.array([[-3, 3, -np.inf, np.inf], [2, 3, -1, 1], [0, 1, -5, -4], [2, 3, 2, 3]])
    whole, *outside = P.integrals(core.Rectangles(*sides.T)).T
    assert whole == pytest.approx([1, *P.totals], rel=0.005)
    assert not np.any(outside)
