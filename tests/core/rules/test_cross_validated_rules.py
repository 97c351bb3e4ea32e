"""The race's classifiers, against slow and plain versions of themselves."""

import numpy as np
import pytest
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

import core
from core import window_risk
from core.distributions.boundaries import Circle
from core.distributions.margin import MarginDistribution
from core.rules.cross_validation import random_folds, rms_radius
from core.rules.histogram.estimators import HistogramRule
from core.rules.histogram.partitioning import PartitioningRule
from core.rules.plug_in.kernel_rule import KernelRule
from core.rules.plug_in.neighbour_rule import NeighbourRule
from core.rules.plug_in.window_rule import WindowRule
from core.rules.svm.estimator import WIDTHS, GaussianSVM

P = MarginDistribution(Circle(0.7), width=0.3)
X, y = P.sample(200, 1)
QUERIES = P.sample(300, 2)[0]
FOLDS = random_folds(200, 5, 0)
RULES = [WindowRule, KernelRule, NeighbourRule, PartitioningRule, GaussianSVM]


def squared_error(estimate):
    gaps = [
        estimate(X[train], y[train] > 0, X[row]) - (y[row] > 0)
        for train, held in FOLDS
        for row in held
    ]
    return np.mean(np.square(gaps))


@pytest.mark.parametrize(
    "rule",
    [
        WindowRule(),
        KernelRule(),
        NeighbourRule(),
        PartitioningRule(outside="clip"),
        GaussianSVM(cv=2),
    ],
    ids=str,
)
def test_scikit_learn_conventions(rule):
    results = check_estimator(rule, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_kernel_rule_is_nadaraya_watson():
    rule = KernelRule().fit(X, y)

    def eta(known, positive, x):
        distances = np.linalg.norm(known - x, axis=1)
        return np.average(positive, weights=np.exp(-((distances / rule.bandwidth_) ** 2) / 2))

    assert rule.cv_loss_.min() == pytest.approx(squared_error(eta))
    assert (rule.predict(QUERIES) > 0).tolist() == [eta(X, y > 0, x) >= 0.5 for x in QUERIES]


@pytest.mark.parametrize(("metric", "order"), [("euclidean", 2), ("chebyshev", np.inf)])
def test_window_rule_is_the_mean_label_within_h(metric, order):
    rule = WindowRule(metric=metric).fit(X, y)

    def eta(known, positive, x, h=rule.h_):
        inside = np.linalg.norm(known - x, ord=order, axis=1) <= h
        return positive[inside].mean() if inside.any() else 0.5

    assert rule.cv_loss_.min() == pytest.approx(squared_error(eta))
    smallest = rule.candidates_[-1]
    assert rule.cv_loss_[-1] == pytest.approx(squared_error(lambda *at: eta(*at, h=smallest)))
    assert (rule.predict(QUERIES) > 0).tolist() == [eta(X, y > 0, x) >= 0.5 for x in QUERIES]


@pytest.mark.parametrize("h", [0.15, 0.5])
def test_window_rule_has_the_exact_mean_risk_where_ties_and_empty_windows_matter(h):
    Q = MarginDistribution(Circle(0.4))  # The classes differ in mass, so the tie's label counts.
    queries = Q.sample(200 * 300, seed=1000)[0].reshape(200, 300, 2)
    risks = []
    for seed, points in enumerate(queries):
        signal = 2 * Q.eta(points) - 1
        predicted = WindowRule(h).fit(*Q.sample(30, seed)).predict(points)
        risks.append(np.mean(np.abs(signal) * (predicted * signal < 0)))
    error = np.std(risks) / np.sqrt(len(risks))
    assert np.mean(risks) == pytest.approx(window_risk(Q, 30, h), abs=3.5 * error)


def test_neighbour_rule_is_scikit_learns():
    rule = NeighbourRule().fit(X, y)
    eta = cross_val_predict(KNeighborsRegressor(rule.k_), X, (y + 1) / 2, cv=FOLDS)
    assert rule.cv_loss_.min() == pytest.approx(np.mean((eta - (y > 0)) ** 2))
    expected = KNeighborsClassifier(rule.k_).fit(X, y).predict(QUERIES)
    np.testing.assert_array_equal(rule.predict(QUERIES), expected)


def test_partitioning_rule_is_the_histogram_rule_at_its_own_s():
    rule = PartitioningRule().fit(X, y)

    def eta(known, positive, x):
        same = ((known + 1) // rule.s_ == (x + 1) // rule.s_).all(axis=1)
        return positive[same].mean() if same.any() else 0.5

    assert rule.cv_loss_.min() == pytest.approx(squared_error(eta))
    expected = HistogramRule(rule.s_).fit(X, y).predict(QUERIES)
    np.testing.assert_array_equal(rule.predict(QUERIES), expected)


def test_svm_is_scikit_learns_and_beats_the_widths_that_it_tried():
    def machine(width, cost):
        return SVC(C=cost, gamma=0.5 / width**2)

    def errors(width, cost):
        return np.sum(cross_val_predict(machine(width, cost), X, y, cv=FOLDS) != y)

    rule = GaussianSVM().fit(X, y)
    expected = machine(rule.width_, rule.C_).fit(X, y).predict(QUERIES)
    np.testing.assert_array_equal(rule.predict(QUERIES), expected)
    assert errors(rule.width_, rule.C_) <= min(errors(rms_radius(X) * width, 4) for width in WIDTHS)


@pytest.mark.parametrize("rule", RULES[:3])
def test_the_best_candidate_is_inside_the_grid(rule):
    for seed in range(4):
        loss = rule().fit(*P.sample(400, seed)).cv_loss_
        assert 0 < loss.argmin() < len(loss) - 1


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("labels", [[1], [-1], [-1, -1, -1], ["a", "a"], [1, 1, 1, 1, 1, -1]])
def test_tiny_samples_at_one_point_give_their_majority(rule, labels):
    points = np.zeros((len(labels), 2))
    assert rule().fit(points, labels).predict(points[:1]).tolist() == labels[:1]


@pytest.mark.parametrize("rule", RULES)
def test_bad_folds_are_refused(rule):
    with pytest.raises(core.InputError, match="cv must be an integer of at least 2; got 1"):
        rule(cv=1).fit(X, y)
