"""What ``sample_weight`` and ``class_weight`` mean, for the tree and the histogram alike."""

from functools import partial

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier
from sklearn.utils.class_weight import compute_class_weight

import core
from core import plot

P = core.MarginDistribution()
X, y = P.sample(400)
QUERIES = P.sample(1000, seed=1)[0]
COUNTS = np.random.default_rng(0).integers(4, size=400)

each_rule = pytest.mark.parametrize(
    "rule", [core.HistogramRule, partial(core.PrunedTree, 0.002)], ids=["histogram", "tree"]
)


def assert_same_predictions(first, second):
    assert (first.predict(QUERIES) == second.predict(QUERIES)).all()
    assert first.predict_proba(QUERIES) == pytest.approx(second.predict_proba(QUERIES))


@each_rule
@pytest.mark.parametrize("scale", [1, 0.1, 1 / 7, 1e-200, 1e200])
def test_weights_at_any_scale_equal_repeated_rows(rule, scale):
    weighted = rule().fit(X, y, sample_weight=scale * COUNTS)
    repeated = rule().fit(X.repeat(COUNTS, axis=0), y.repeat(COUNTS))
    assert_same_predictions(weighted, repeated)
    assert core.excess_risk(P, weighted) == core.excess_risk(P, repeated)


@each_rule
@pytest.mark.parametrize("class_weight", ["balanced", {1: 0.3}, {-1: 2, 1: 3, "unused": 1}])
def test_class_weights_are_scikit_learns(rule, class_weight):
    factors = compute_class_weight(class_weight, classes=np.unique(y), y=y, sample_weight=COUNTS)
    by_row = rule().fit(X, y, COUNTS * np.where(y > 0, factors[1], factors[0]))
    assert_same_predictions(rule(class_weight=class_weight).fit(X, y, COUNTS), by_row)


@each_rule
def test_a_tie_in_weight_predicts_the_later_class(rule):
    assert rule().fit([[0]] * 3, ["a", "a", "b"], [0.1, 0.2, 0.3]).predict([[0]]) == "b"
    for rows in range(2, 60):
        balanced = rule(class_weight="balanced").fit([[0]] * rows, np.arange(rows) % 3 > 0)
        assert balanced.predict([[0]]) == balanced.predict_proba([[0]]).argmax() == 1


@each_rule
def test_a_class_or_a_far_row_may_have_no_weight(rule):
    fitted = rule(class_weight="balanced").fit([[0], [0], [9]], ["a", "b", "b"], [2, 0, 0])
    assert fitted.predict_proba([[0]]).tolist() == [[1, 0]]
    assert rule(class_weight={"a": 2}).fit([[0]], ["b"]).predict([[0]]) == "b"


@pytest.mark.parametrize("sample_weight", [None, COUNTS, COUNTS / 7])
def test_tooltips_do_not_call_weights_points(sample_weight):
    tree = core.PrunedTree(0.01).fit(X, y, sample_weight)
    cells = core.cell_report(P, core.HistogramRule().fit(X, y, sample_weight))
    for figure in (plot.tree(tree), plot.leaves(P, tree), plot.cells(P, cells)):
        text = figure.to_json()
        assert ("points labelled" in text) == (sample_weight is None)
        assert ("weight labelled" in text) == (sample_weight is not None)


def test_a_cell_votes_on_its_own_weights_however_small():
    rule = core.HistogramRule(s=1).fit([[-1], [1], [1]], [1, 1, -1], [1, 1e-40, 3e-40])
    assert rule.predict_proba([[1]])[0] == pytest.approx([0.75, 0.25])


@pytest.mark.parametrize("weak", [core.HistogramRule(s=0.5), core.PrunedTree(max_depth=2)], ids=str)
def test_adaboost_weighs_each_round_by_its_weighted_error(weak):
    boosted = AdaBoostClassifier(weak, n_estimators=5, random_state=0).fit(X, y)
    first, second = boosted.estimators_[:2]
    assert_same_predictions(first, type(weak)(**first.get_params()).fit(X, y))
    # The first round's mistakes get half of the second round's weight.
    wrong = first.predict(X) != y
    weights = np.where(wrong, np.sum(~wrong), np.sum(wrong))
    assert_same_predictions(second, type(weak)(**second.get_params()).fit(X, y, weights))


@each_rule
@pytest.mark.parametrize(
    ("class_weight", "sample_weight", "message"),
    [
        (None, [1, -1], "not negative; got -1.0 in row 1"),
        (None, [np.nan, 1], "finite"),
        (None, [1, 2, 3], r"shape \(2,\)"),
        (None, ["a", "b"], "must be numbers"),
        (None, [1e308, 1e308], "overflows"),
        ({0: 0}, [1, 0], "weight zero"),
        ({0: -1}, None, r"class_weight\[0\] must be a number"),
        ({-1: 2}, None, "labels of y as its keys"),
        ("even", None, '"balanced"'),
    ],
)
def test_refusals(rule, class_weight, sample_weight, message):
    with pytest.raises(core.InputError, match=message):
        rule(class_weight=class_weight).fit([[0], [1]], [0, 1], sample_weight)
