"""Results work as numbers and print briefly, and whole floats serve wherever integers do."""

import copy
import json
import math
import pickle
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from IPython.lib.pretty import pretty
from sklearn.linear_model import LogisticRegression

import core
from core.rules.svm.estimator import GaussianSVM

P = core.MarginDistribution()
X, y = P.sample(60, seed=0)
LINEAR = LogisticRegression().fit(X, y)
TREE = core.PrunedTree(0.01).fit(X, y)


@pytest.mark.parametrize("classifier", [TREE, LINEAR], ids=["exact", "estimated"])
def test_a_risk_is_a_number(classifier):
    risk = core.excess_risk(P, classifier, points=1024)
    value = risk.value
    assert type(value) is type(float(risk)) is type(risk + risk) is float
    assert f"{risk:.2%} {risk}" == f"{value:.2%} {value}"
    assert value / 2 < risk == value < 2 * risk
    assert (1 - risk, round(risk, 3), math.log(risk)) == (1 - value, round(value, 3), np.log(value))
    assert np.array([risk, risk]).dtype == pd.Series([risk]).dtype == float
    assert json.loads(json.dumps(risk)) == value
    assert {risk: "found"}[value] == "found"
    for twin in (pickle.loads(pickle.dumps(risk)), copy.deepcopy(risk), core.Risk(**asdict(risk))):
        assert (twin, twin.std_error, twin.exact) == (value, risk.std_error, classifier is TREE)
    assert core.points_needed(P, risk, s=0.25).target == value


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: core.excess_risk(P, TREE), "exact"),
        (lambda: core.excess_risk(P, LINEAR, points=1024), "±"),
        (lambda: core.METHODS["svm"], "Gaussian SVM, up to n = 1,000"),
        (lambda: core.race(P, [50], 3, ["svm"]).after(1), "race of svm at n = 50, repeats = 3; 2"),
        (lambda: core.decision_regions(P, methods=["tree"]), "tree at n = 500; 1 chunk."),
        (core.figure3_study, "Figure 3"),
        (lambda: core.bridge_study(P), "d up to 1,000"),
        (lambda: core.points_needed(P, 0.05, s=0.25), "target 0.05 reached"),
        (lambda: core.points_needed(P, 1e-6, s=0.25), "not reached at n = 1,000,000,000"),
    ],
)
def test_a_result_prints_one_useful_line_in_a_notebook_too(make, words):
    result = make()
    assert pretty(result) == repr(result)
    assert words in repr(result)
    assert len(repr(result)) < 120


def test_points_needed_keeps_the_curve_that_it_searched():
    needed = core.points_needed(P, 0.05, s=0.25)
    expected = core.exact_learning_curve(P, sorted([1, 10, 100, 1000, needed.n]), s=0.25)
    pd.testing.assert_frame_equal(needed.curve, expected)


CALLS = {
    "sample": lambda w: P.sample(w(20), w(3))[0],
    "dimension": lambda w: core.MarginDistribution(d=w(3)).sample(5)[0],
    "with_dimension": lambda w: P.with_dimension(w(3)).sample(5)[0],
    "custom": lambda w: core.CustomDistribution.from_formula("0.3", d=w(3)).sample(w(5))[0],
    "design": lambda w: core.TwoShiftDesign(w(3)).sample(w(5), w(1))[0],
    "excess_risk": lambda w: core.excess_risk(P, LINEAR, points=w(1000), seed=w(1)),
    "expected": lambda w: core.expected_excess_risk(P, w(1000), 0.5),
    "against_s": lambda w: core.risk_against_s(P, w(1000), [0.5]),
    "curve": lambda w: core.exact_learning_curve(P, [w(1000)], s=0.5),
    "neighbours": lambda w: core.neighbour_risk(P, w(1000), w(11)),
    "window": lambda w: core.window_risk(P, w(1000), 0.3),
    "rates": lambda w: core.rate_exponents(1, 1, w(3)),
    "floor": lambda w: (core.floor_exponent(1, 1, w(3)), core.minimax_floor(w(1000), 1, 1, w(2))),
    "slalom": lambda w: core.hardest_slalom(w(100), 1, 1, w(2)),
    "guide": lambda w: core.HistogramGuide(alpha=1, gamma=1, d=w(3)),
    "eta_grid": lambda w: P.eta_grid(w(4)),
    "counting": lambda w: (core.count_shapes(w(4)), core.count_tree_classes(w(3), w(4))),
    "tree": lambda w: (
        core.PrunedTree(cv=w(3), max_depth=w(3), random_state=w(1), n_jobs=w(1)).fit(X, y).apply(X)
    ),
    "validated": lambda w: (
        core.TrainValidateHistogram(shuffle=True, random_state=w(1)).fit(X, y).predict(X)
    ),
    "svm": lambda w: GaussianSVM(w(3), w(1)).fit(X, y).predict(X),
    "method": lambda w: core.METHODS["histogram"].fit(P, w(100), w(1)).predict(X),
    "race": lambda w: core.race(P, [w(30)], w(2), ["tree"], w(1), w(1)).after(w(1)).run(),
    "regions": lambda w: core.decision_regions(P, w(30), ["tree"], w(1), w(4)).run()["labels"][0],
    "bridge": lambda w: core.bridge_study(P, w(30), [w(11)], w(1), seed=w(1)).run(),
    "figure3": lambda w: core.figure3_study(
        core.Figure3Setting(ns=[w(10)], ps=[w(3)], repetitions=w(1)), seed=w(1)
    ).run(),
}
"""Each takes the function ``w`` that converts its whole numbers."""


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_whole_floats_give_what_integers_give(call):
    expected = repr(call(int))
    for convert in (np.float32, lambda whole: np.nextafter(float(whole), 0)):
        assert repr(call(convert)) == expected


def test_sizes_from_numpy_s_grids_are_whole_and_others_are_refused():
    for sizes in (np.logspace(1, 15, 15), np.geomspace(10, 1e12, 12)):
        curve = core.exact_learning_curve(P, sizes, s=0.5)
        assert curve["n"].tolist() == [10**power for power in range(1, len(sizes) + 1)]
    for size in (316.2, 1000.000001, math.inf, math.nan):
        with pytest.raises(core.InputError, match="n must be an integer"):
            core.exact_learning_curve(P, [size])
