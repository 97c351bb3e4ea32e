"""The histogram rule, [BS] (1), and TV-HR, Theorem 3.7."""

import itertools
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils.estimator_checks import check_estimator

import core
from core import HistogramRule, MarginDistribution, TrainValidateHistogram

RULES = [HistogramRule, TrainValidateHistogram]
SORTED_BY_SCIKIT_LEARN = pytest.mark.filterwarnings("ignore:The rows seem to be sorted")
BEYOND_THE_CUBE = dict.fromkeys(
    [
        "check_classifier_data_not_an_array",
        "check_classifiers_classes",
        "check_classifiers_train",
        "check_dict_unchanged",
        "check_dont_overwrite_parameters",
        "check_estimators_dtypes",
        "check_estimators_fit_returns_self",
        "check_estimators_overwrite_params",
        "check_estimators_pickle",
        "check_f_contiguous_array_estimator",
        "check_fit2d_1feature",
        "check_fit2d_1sample",
        "check_fit2d_predict1d",
        "check_fit_check_is_fitted",
        "check_fit_idempotent",
        "check_methods_sample_order_invariance",
        "check_methods_subset_invariance",
        "check_n_features_in",
        "check_n_features_in_after_fitting",
        "check_pipeline_consistency",
        "check_positive_only_tag_during_fit",
        "check_readonly_memmap_input",
    ],
    "The rule is defined on [−1, 1]^d, and this check's data lie outside it.",
)
WEIGHTED_BEYOND_THE_CUBE = dict.fromkeys(
    [
        "check_class_weight_classifiers",
        "check_sample_weights_not_an_array",
        "check_sample_weights_not_overwritten",
        "check_sample_weights_pandas_series",
        "check_sample_weights_shape",
    ],
    "The same holds for these checks of weights.",
)


def vote_slowly(s, X, y, queries):
    def cell(x):
        return tuple(int((Fraction(value) + 1) / Fraction(s)) for value in x)

    votes = Counter()
    for x, label in zip(X, y, strict=True):
        votes[cell(x)] += label
    return np.array([1 if votes[cell(x)] >= 0 else -1 for x in queries])


@SORTED_BY_SCIKIT_LEARN
@pytest.mark.parametrize("rule", RULES)
def test_scikit_learn_conventions_with_clipping(rule):
    results = check_estimator(rule(outside="clip"), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 45


@SORTED_BY_SCIKIT_LEARN
@pytest.mark.parametrize("rule", RULES)
def test_the_default_fails_only_where_data_leave_the_cube(rule):
    expected = BEYOND_THE_CUBE | (WEIGHTED_BEYOND_THE_CUBE if rule is HistogramRule else {})
    results = check_estimator(rule(), on_skip=None, expected_failed_checks=expected)
    failures = [result for result in results if result["status"] == "xfail"]
    assert {result["check_name"] for result in failures} == set(expected)
    for result in failures:
        error = result["exception"]
        assert "must lie in the cube" in f"{error} {error.__context__}", result["check_name"]


@pytest.mark.parametrize("s", ["0.1", "0.02", "0.03", "0.07", "0.15", "0.3", "2/3", "2/49", "1"])
def test_a_point_on_an_edge_is_in_the_cell_after_it(s):
    s = Fraction(s)
    starts = [k * s - 1 for k in range(101) if k * s < 2]
    labels = np.resize([-1, 1], len(starts))
    rule = HistogramRule(float(s)).fit([[float(x) + 0.001] for x in starts], labels)
    edges = np.array(starts, dtype=float)[:, None]
    assert (rule.predict(edges) == labels).all()
    assert (rule.predict(edges[1:] - 1e-12) == labels[:-1]).all()


@pytest.mark.parametrize(("s", "start"), [(0.5, 0.5), (0.1, 0.9), (0.3, 0.8), (0.99, 0.98)])
def test_one_is_in_the_last_cell_whole_or_cut_off(s, start):
    rule = HistogramRule(s).fit([[1.0]], [-1])
    assert rule.predict([[start - 1e-9], [start], [1.0]]).tolist() == [1, -1, -1]


def test_ties_and_empty_cells_predict_plus_one():
    rule = HistogramRule(0.5).fit([[-0.9], [-0.8], [0.1]], [-1, 1, -1])
    assert rule.predict([[-0.7], [-0.2], [0.2], [0.9]]).tolist() == [1, 1, -1, 1]


@pytest.mark.parametrize(("d", "s"), [(2, 0.3), (2, 0.013), (3, 0.45), (10, 0.9), (10, 1e-4)])
def test_votes_match_exact_arithmetic(d, s):
    P = MarginDistribution(d=d)
    X, y = P.sample(300, seed=1)
    queries = P.sample(500, seed=1)[0]
    predicted = HistogramRule(s).fit(X, y).predict(queries)
    assert (predicted == vote_slowly(s, X, y, queries)).all()
    assert set(predicted) == {-1, 1}


@pytest.mark.parametrize("labels", [(0, 1), (3, 7), ("no", "yes"), (False, True), (-1.0, 1.0)])
def test_any_two_labels_and_the_later_one_wins_ties(labels):
    P = MarginDistribution()
    X, y = P.sample(60)
    plain = HistogramRule().fit(X, y)
    named = HistogramRule().fit(X, np.where(y > 0, labels[1], labels[0]))
    assert (named.predict(-X) == np.where(plain.predict(-X) > 0, labels[1], labels[0])).all()
    assert core.excess_risk(P, named) == core.excess_risk(P, plain)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("label", [-1, 0, 1, "a"])
@pytest.mark.parametrize("n", [1, 2, 20])
def test_one_class_fits_and_its_report_agrees_with_its_risk(rule, label, n):
    P = MarginDistribution()
    X = P.sample(n)[0]
    fitted = rule().fit(X, [label] * n)
    assert fitted.predict(X[:1]).tolist() == [label]
    report = core.cell_report(P, fitted)
    assert report.excess_risk == pytest.approx(core.excess_risk(P, fitted).value, rel=1e-3)
    assert report.table["positives" if label in (-1, 0) else "negatives"].sum() == 0


def test_in_a_pipeline_and_a_grid_search():
    X, y = MarginDistribution(gamma=0, contrast=1).sample(1500)
    pipeline = make_pipeline(MinMaxScaler((-1, 1), clip=True), HistogramRule())
    search = GridSearchCV(pipeline, {"histogramrule__s": [2, 0.2, 0.01]}, cv=3).fit(50 * X + 7, y)
    assert search.best_params_ == {"histogramrule__s": 0.2}
    assert search.best_score_ > 0.95


def test_clipping_takes_the_nearest_cell_however_far():
    rule = HistogramRule(0.1, outside="clip").fit([[1e307], [-3]], [-1, 1])
    assert rule.predict([[0.95], [-1e307], [2]]).tolist() == [-1, 1, -1]


@pytest.mark.parametrize(("n", "d", "seed"), [(4, 2, 0), (40, 2, 1), (151, 2, 2), (125, 3, 3)])
def test_training_and_validation_redone_slowly(n, d, seed):
    X, y = MarginDistribution(d=d).sample(n, seed)
    rule, k = TrainValidateHistogram().fit(X, y), n // 2 + 1
    net = rule.candidates_
    assert net[0] == 1
    assert max(a - b for a, b in itertools.pairwise([*net, 0])) <= n ** (-1 / d) + 1e-12
    errors = [np.sum(vote_slowly(s, X[:k], y[:k], X[k:]) != y[k:]) for s in net]
    assert rule.validation_errors_.tolist() == errors
    assert rule.s_ == max(s for s, error in zip(net, errors, strict=True) if error == min(errors))
    assert (rule.predict(X) == vote_slowly(rule.s_, X[:k], y[:k], X)).all()


def test_probabilities_are_the_shares_in_each_cell():
    X = [[-0.9], [-0.8], [-0.7], [0.1], [0.2], [0.9]]
    rule, queries = HistogramRule(0.5).fit(X, list("aabbaa")), [[-1], [-0.2], [0.3], [1]]
    shares = rule.predict_proba(queries)
    assert shares[:, 1] == pytest.approx([1 / 3, 0.5, 0.5, 0])
    assert (rule.classes_[shares.argmax(axis=1)] == rule.predict(queries)).all()


@pytest.mark.parametrize("rule", RULES)
def test_a_refusal_gives_the_value_and_advice_that_works(rule):
    X, y = MarginDistribution().sample(200)
    fitted = rule().fit(X, y)
    X[3, 1] = 1.0000001
    with pytest.raises(core.InputError, match=r"got 1\.0000001 at X\[3, 1\]") as refusal:
        fitted.fit(X, y)
    with pytest.raises(NotFittedError):
        fitted.predict(X[:1])
    assert "MinMaxScaler((-1, 1), clip=True)" in str(refusal.value)
    pipeline = make_pipeline(MinMaxScaler((-1, 1), clip=True), rule())
    assert GridSearchCV(pipeline, {}, scoring="roc_auc").fit(50 * X, y).best_score_ > 0.7


@pytest.mark.parametrize("by", ["label", "column 0"])
def test_sorted_rows_get_a_warning_and_shuffling_restores_the_fit(by):
    P = MarginDistribution()
    X, y = P.sample(2000)
    order = np.argsort(y if by == "label" else X[:, 0], kind="stable")
    with pytest.warns(UserWarning, match=f"sorted by {by}.*shuffle=True") as caught:
        unshuffled = TrainValidateHistogram().fit(X[order], y[order])
    assert caught[0].filename == __file__
    shuffled = TrainValidateHistogram(shuffle=True).fit(X[order], y[order])
    assert core.excess_risk(P, shuffled).value < 0.02 < core.excess_risk(P, unshuffled).value


def test_a_whole_float_seeds_the_shuffle_as_its_integer_does():
    X, y = MarginDistribution().sample(200)
    by_float, by_integer = (
        TrainValidateHistogram(shuffle=True, random_state=seed).fit(X, y) for seed in (3.0, 3)
    )
    assert np.array_equal(by_float.validation_errors_, by_integer.validation_errors_)


def test_a_fitted_rule_prints_what_its_predictions_show():
    rule = HistogramRule(s=0.5)
    assert str(rule) == repr(rule)
    X = [[-0.9], [-0.8], [-0.2], [0.9]]
    rule.fit(X, ["no", "no", "yes", "no"])
    saying_no = np.sum(rule.predict([[-0.75], [-0.25], [0.25], [0.75]]) == "no")
    assert str(rule).endswith(f"4 cells along each axis, 3 occupied, {saying_no} predicting no")
    assert str(rule.fit(X, ["no"] * 4)).endswith("always predicts no")
