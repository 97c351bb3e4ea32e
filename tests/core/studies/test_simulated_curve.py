"""Simulated learning curves, against reference values, ordinary samples and exact curves."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import BaggingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import core
from core import (
    HistogramRule,
    InputError,
    Line,
    MarginDistribution,
    Method,
    PrunedTree,
    SimulatedCurve,
    Tuning,
    simulated_fit,
    simulated_learning_curve,
    simulated_slopes,
)
from core.rules.tree.grid_tree import fit_grid_tree
from core.rules.weighted_estimator import estimator_curve

P = MarginDistribution()
WAVE = MarginDistribution(core.Wave(amplitude=0.35, frequency=1.0))


def curve_of(P, ns, rule="tree", **options):
    return simulated_learning_curve(P, ns, rule, **options).run()


def rule_with(tune, fit, **fields):
    curve = SimulatedCurve(tune, fit, phrase="the rule", **fields)
    return Method("own", "Own rule", lambda P, n: PrunedTree(), simulated_curve=curve)


@pytest.fixture(scope="module")
def tree_curve():
    return curve_of(P, [100, 1000, 10**4])


# From the project's prototype, which shares no code with this: a tree on a grid of 512 cells, tuned
# on other samples than those averaged. Its values hold within a factor of 1.5.
@pytest.mark.parametrize(
    ("P", "reference"),
    [
        (P, {10**3: 0.0125, 10**5: 0.00114, 10**9: 1.1e-5}),
        (WAVE, {10**3: 0.0135, 10**5: 0.00135}),
    ],
)
def test_the_tree_agrees_with_the_reference_values(P, reference):
    curve = curve_of(P, reference)
    ratios = curve["excess_risk"] / list(reference.values())
    assert ratios.between(1 / 1.5, 1.5).all()
    assert (curve["std_error"] / curve["excess_risk"]).between(0.005, 0.15).all()
    assert (curve["why_not"] == "").all()


def test_the_tree_agrees_with_ordinary_samples(tree_curve):
    for row in tree_curve.itertuples():
        trees = (PrunedTree(row.penalty).fit(*P.sample(row.n, seed)) for seed in range(40))
        risks = pd.Series([core.excess_risk(P, tree) for tree in trees])
        assert abs(row.excess_risk - risks.mean()) < 3 * np.hypot(row.std_error, risks.sem())


def test_a_row_depends_only_on_its_size_and_the_seed(tree_curve):
    resumed = simulated_learning_curve(P, [10**12, 1000, 100]).after(1)
    assert [len(chunk) for chunk in resumed] == [1, 1]
    pd.testing.assert_frame_equal(resumed.run(), tree_curve.iloc[[1, 0]].reset_index(drop=True))
    assert curve_of(P, [100], seed=1)["excess_risk"][0] != tree_curve["excess_risk"][0]


def test_processes_give_the_same_rows(tree_curve):
    pd.testing.assert_frame_equal(curve_of(P, [100, 1000], n_jobs=2), tree_curve[:2])


def test_the_averaged_samples_are_new_and_the_first_can_be_fitted_again():
    tuned_on, averaged, risks = [], [], []

    def tune(P, n, draw):
        tuned_on.extend(draw(index, 32).positives.tobytes() for index in range(5))
        return Tuning(parameters={"penalty": 0.01}, cells=32)

    def fit(sample, penalty):
        averaged.append(sample.positives.tobytes())
        tree = fit_grid_tree(sample, penalty)
        risks.append(core.excess_risk(P, tree))
        return tree

    rule = rule_with(tune, fit, parameters=("penalty",), rounding_error=lambda P, cells: 0)
    row = curve_of(P, [300], rule, seed=3, repeats=5).iloc[0]
    assert len({*tuned_on, *averaged}) == 10
    assert row["excess_risk"] == pytest.approx(np.mean(risks))
    assert row["std_error"] == pytest.approx(pd.Series(risks).sem())
    simulated_fit(P, json.loads(row.to_json()), rule, seed=3)
    assert averaged[-1] == averaged[0]


def test_the_slope_interval_covers_the_slope_of_the_exact_curve():
    """A histogram whose cells are the grid's loses nothing by rounding, so its truth is known."""
    sizes, side = [100, 400, 1600], 0.25
    exact = core.exact_learning_curve(P, sizes, s=side)["excess_risk"]
    truth = -np.polyfit(np.log(sizes), np.log(exact), deg=1)[0]
    edges = np.linspace(-1, 1, 9)
    _, plus, minus = P.integrals(core.Rectangles.grid(edges, edges)).reshape(3, 8, 8)
    rule = rule_with(
        tune=lambda P, n, draw: Tuning(cells=8),
        fit=lambda sample: sample.positives >= sample.negatives,
        risk=lambda P, says_plus, seed: np.where(says_plus, minus, plus).sum(),
        rounding_error=lambda P, cells: 0,
    )
    curves = [curve_of(P, sizes, rule, seed=seed).assign(method=str(seed)) for seed in range(200)]
    slopes = simulated_slopes(pd.concat(curves))
    assert 0.91 <= ((slopes["low"] < truth) & (truth < slopes["high"])).mean() <= 0.995


def test_a_slope_stops_where_its_curve_first_ends():
    risks = [np.nan, 1e-2, 1e-3, np.nan, 1.0]
    rows = pd.DataFrame({"n": [1, 100, 10**4, 10**6, 10**8], "excess_risk": risks})
    rows = rows.assign(method="rule", std_error=1e-5, repeats=8)
    slope = simulated_slopes(rows).iloc[0]
    assert (slope["slope"], slope["n_min"], slope["n_max"]) == (pytest.approx(0.5), 100, 10**4)
    assert simulated_slopes(rows[:2]).empty


@pytest.mark.parametrize(
    ("P", "reason"),
    [
        (MarginDistribution(d=3), "d = 3"),
        (core.QuadrantDesign(2), "integrals"),
        (MarginDistribution(gamma=0), "1024 × 1024"),
        # Every rounded sample gives the Bayes rule here, which ordinary samples do not.
        (MarginDistribution(Line(slope=0, offset=0), gamma=0), "1024 × 1024"),
    ],
)
def test_the_curve_ends_with_its_reason(P, reason):
    row = curve_of(P, [10**6]).iloc[0]
    assert reason in row["why_not"]
    assert row[["excess_risk", "std_error"]].isna().all()
    with pytest.raises(InputError, match="No rule was learnt"):
        simulated_fit(P, row)


@pytest.mark.parametrize("boundary", [Line(), Line(slope=0, offset=0)])
def test_a_grid_is_refined_until_halving_it_changes_nothing_or_it_runs_out(boundary):
    rule = rule_with(
        tune=lambda P, n, draw: Tuning(cells=4),
        fit=lambda sample: fit_grid_tree(sample, penalty=2.5 / sample.n),
        max_cells=256,
    )
    curve = curve_of(MarginDistribution(boundary, gamma=0), [30, 10**6], rule)
    assert curve["why_not"][0] == ""
    assert 4 < curve["cells"][0] < 256
    assert "256 × 256" in curve["why_not"][1]


def test_constant_rules_do_not_end_the_curve():
    no_signal = core.CustomDistribution.from_formula("0.5")
    assert curve_of(no_signal, [1, 100])["excess_risk"].tolist() == [0, 0]
    tiny = curve_of(P, [1, 2])
    assert (tiny["why_not"] == "").all()
    assert (tiny["penalty"] < 2).all()


def test_an_estimator_gets_its_best_parameters_and_its_exact_risk():
    grid = {"s": [1.0, 0.5, 0.25, 0.125]}
    curve = curve_of(P, [3000, 10**9], HistogramRule(), param_grid=grid, repeats=24)
    best = core.exact_learning_curve(P, [3000], among=grid["s"]).iloc[0]
    assert curve["s"][0] == best["s"]
    assert abs(curve["excess_risk"][0] - best["excess_risk"]) < 3 * curve["std_error"][0]
    assert "The best s is 0.125, at an end" in curve["why_not"][1]


def test_an_estimator_is_fitted_again_from_a_row_of_floats():
    tree, grid = DecisionTreeClassifier(), {"max_leaf_nodes": [2, 8]}
    row = {"n": 1e9, "cells": 16.0, "max_leaf_nodes": 8.0}
    fitted = simulated_fit(P, row, tree, param_grid=grid)
    assert (fitted.get_n_leaves(), fitted.tree_.weighted_n_node_samples[0]) == (8, 10**9)
    assert not hasattr(tree, "tree_")


@pytest.mark.parametrize(
    ("estimator", "takes_counts"),
    [
        (LogisticRegression(), True),
        (make_pipeline(StandardScaler(), "passthrough", LogisticRegression()), True),
        (DecisionTreeClassifier(max_leaf_nodes=20), True),
        (PrunedTree(penalty=1e-3), True),
        (PrunedTree(), False),
        (DecisionTreeClassifier(min_samples_leaf=5), False),
        (BaggingClassifier(n_estimators=3), False),
        (GridSearchCV(LogisticRegression(), {"C": [1, 10]}), False),
    ],
)
def test_only_estimators_that_treat_a_count_as_separate_points_get_counts(estimator, takes_counts):
    tuning = estimator_curve(estimator, param_grid=None).tune(P, 10**9, None)
    assert ("separate points" not in tuning.why_not) == takes_counts


def test_an_estimator_that_cross_validates_gets_its_risk_on_ordinary_samples():
    row = curve_of(P, [2000], PrunedTree(), repeats=20).iloc[0]
    trees = (PrunedTree().fit(*P.sample(2000, seed)) for seed in range(30))
    risks = pd.Series([core.excess_risk(P, tree) for tree in trees])
    assert abs(row["excess_risk"] - risks.mean()) < 3 * np.hypot(row["std_error"], risks.sem())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"P": "line"}, "P must be"),
        ({"ns": []}, "ns must be"),
        ({"seed": -1}, "seed must be"),
        ({"repeats": 1}, "repeats must be"),
        ({"rule": "histogram"}, "rule must be one of 'tree'"),
        ({"rule": core.RULES["histogram"]}, "no simulated_curve"),
        ({"rule": None}, "rule must be"),
        ({"rule": LogisticRegression}, "not its class"),
        ({"rule": KNeighborsClassifier()}, "takes no sample_weight"),
        ({"param_grid": {"penalty": [0.1]}}, "has its own search"),
        ({"rule": LogisticRegression(), "param_grid": {"depth": [1]}}, "depth"),
        ({"rule": LogisticRegression(), "param_grid": {"C": 1}}, "list"),
    ],
)
def test_bad_arguments_are_refused_at_once(arguments, message):
    with pytest.raises(InputError, match=message):
        simulated_learning_curve(**{"P": P, "ns": [100], **arguments})


def test_bad_rows_and_records_are_refused(tree_curve):
    with pytest.raises(InputError, match="one row"):
        simulated_fit(P, tree_curve)
    with pytest.raises(InputError, match="penalty"):
        simulated_fit(P, tree_curve.iloc[0].drop("penalty"))
    with pytest.raises(InputError, match="penalty must be"):
        simulated_fit(P, {**tree_curve.iloc[0], "penalty": -1})
    with pytest.raises(InputError, match="run"):
        simulated_slopes(simulated_learning_curve(P, [100]))
    with pytest.raises(InputError, match="simulated_curve must be"):
        replace(core.RULES["tree"], simulated_curve="tree")
