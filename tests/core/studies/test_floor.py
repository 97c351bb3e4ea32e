"""The slalom family and the exact risks on it, against simulation and against the floor."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from sklearn.neighbors import KDTree

import core
from core import Slalom

MEMBERS = [Slalom(4, (1, 1, -1), 0.5, 0.5), Slalom(3, (1, -1, -1, -1), 1.3, 0, 0.7, d=3)]


@pytest.mark.parametrize("P", MEMBERS)
def test_box_costs_and_the_bayes_risk_agree_with_the_sample(P):
    X, y = P.sample(200_000, seed=1)
    signal = 2 * P.eta(X) - 1
    assert np.mean(y * signal < 0) == pytest.approx(P.bayes_risk(), abs=0.004)
    assert np.array_equal(X[:50], replace(P, signs=(1,)).sample(50, seed=1)[0])
    lower, upper = np.sort(np.random.default_rng(0).uniform(-1.3, 1.3, (2, 12, P.d)), axis=0)
    inside = ((lower[:, None] <= X) & (upper[:, None] > X)).all(axis=2)
    sampled = [inside @ np.maximum(sign * signal, 0) / len(X) for sign in (1, -1)]
    assert np.array(P.box_costs(lower, upper)) == pytest.approx(np.array(sampled), abs=0.002)


@pytest.mark.parametrize(("P", "n"), [(MEMBERS[0], 60), (MEMBERS[0], 8), (MEMBERS[1], 150)])
def test_exact_risks_agree_with_rules_that_ran(P, n):
    exact, costs = core.slalom_risks(P, [n]).iloc[0], []
    for seed in range(250):
        X, y = P.sample(n, seed)
        points, weight = P.weighted_points(200, seed)
        in_window = KDTree(X, metric="chebyshev").query_radius(points, exact.h)
        wrong = np.array([y[i].sum() >= 0 for i in in_window]) != (weight > 0)
        histogram = core.excess_risk(P, core.HistogramRule(exact.s).fit(X, y))
        assert histogram.std_error == 0
        costs.append((histogram.value, np.abs(weight) @ wrong))
    difference = np.mean(costs, axis=0) - [exact.histogram, exact.window]
    assert (np.abs(difference) < 3.5 * np.std(costs, axis=0) / np.sqrt(len(costs))).all()


@pytest.mark.parametrize("n", [8, 300])
def test_the_average_is_the_mean_over_all_signs_and_not_below_the_floor(n):
    P, rules = Slalom(5, gamma=0.5), ["histogram", "window"]
    members = [replace(P, signs=signs) for signs in itertools.product((1, -1), repeat=5)]
    risks = np.array([core.slalom_risks(one, [n]).loc[0, rules] for one in members], float)
    average = core.slalom_risks(P, [n], average=True).iloc[0]
    assert risks.mean(axis=0) == pytest.approx(average[rules].tolist(), rel=1e-3)
    assert average[rules].min() >= average.floor * 0.999


def test_the_windows_risk_on_the_shores_by_simulation():
    P, n, costs = Slalom(9, gamma=0), 100, []
    exact = core.slalom_risks(P, [n]).iloc[0]
    for seed in range(150):
        X, y = P.sample(n, seed)
        points, weight = (part[200:] for part in P.weighted_points(400, seed))  # On the shores.
        in_window = KDTree(X, metric="chebyshev").query_radius(points, exact.h)
        wrong = np.array([y[i].sum() >= 0 for i in in_window]) != (weight > 0)
        empty = np.array([not len(i) for i in in_window])
        costs.append((np.abs(weight) @ wrong, np.abs(weight) @ (wrong & empty)))
    difference = np.mean(costs, axis=0) - [exact.window_shores, exact.window_empty]
    assert (np.abs(difference) < 3.5 * np.std(costs, axis=0) / np.sqrt(len(costs))).all()


def test_a_race_runs_on_the_family():
    rows = core.race(Slalom(), ns=[100, 200], methods=["tree"], repeats=2).run()
    assert (rows["excess_risk"] > 0).all()


@pytest.mark.parametrize(("alpha", "gamma", "d"), [(1, 1.5, 2), (0.4, 2, 2), (2, 3, 3)])
def test_for_gamma_above_one_the_histogram_reaches_the_floors_exponent(alpha, gamma, d):
    """With s like n^(−1/D), on a slanted line, a circle, and the slalom itself."""
    ns, exponent = np.array([10**9, 10**14]), core.floor_exponent(alpha, gamma, d)
    sides = 1.3 * ns ** (-exponent / (alpha + gamma))
    for shape in (core.Line(), core.Circle()):
        P = core.MarginDistribution(shape, alpha, gamma, d=d)
        early, late = map(core.expected_excess_risk, [P, P], ns.tolist(), sides)
        assert -0.005 < np.log10(early / late) / 5 - exponent < 0.02  # The claim is a bound.
    assert exponent > core.rate_exponents(alpha, gamma, d)["histogram"] + 0.01
    for n in (10**5, 10**9, 10**14):
        row = core.slalom_risks(core.hardest_slalom(n, alpha, gamma, d), [n], average=True).iloc[0]
        assert 0.999 < row.histogram / row.floor < 2.2


@pytest.mark.parametrize(
    "bad", [{"K": 2}, {"signs": (1, 0)}, {"signs": (1,) * 5}, {"signs": 1}, {"alpha": 0}, {"d": 1}]
)
def test_bad_input(bad):
    with pytest.raises(core.InputError, match=f"{next(iter(bad))} must be"):
        Slalom(**bad)
