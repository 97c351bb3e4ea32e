"""Held-out error against the number of training rows."""

import importlib

import numpy as np
import pytest
from scipy import stats

import core
from core.data.held_out import Problem
from core.data.stratify import stratified_order

module = importlib.import_module("core.data.held_out_curve")


def test_the_curve_can_be_redone_from_fits_that_saw_only_their_training_rows(monkeypatch):
    rng = np.random.default_rng(0)
    X = rng.random((80, 3))
    y = np.where((X[:, 1] > 0.5) ^ (rng.random(80) < 0.15), 1, -1)
    X[::5, 1] = np.nan
    fits, splits = {}, []
    fit, learning_curve = Problem.fit, module.learning_curve

    def recorded_fit(problem, values, signs):
        rules = fit(problem, values, signs)
        fits[values[:, 0].tobytes()] = values, rules
        return rules

    def recorded_curve(*arguments, **options):
        splits[:] = options["cv"]
        return learning_curve(*arguments, **options)

    monkeypatch.setattr(Problem, "fit", recorded_fit)
    monkeypatch.setattr(module, "learning_curve", recorded_curve)
    curve = core.held_out_curve(X, y, histogram_features=1, missing="fill", repeats=4)

    def tree_error(training, test):
        seen, rules = fits[X[training, 0].tobytes()]
        filled = np.where(np.isnan(X), np.nanmedian(X[training], axis=0), X)
        assert np.array_equal(seen, filled[training])
        assert not set(training) & set(test)
        assert rules.histogram.high == seen[:, rules.histogram_columns].max()
        return np.mean(rules.tree.predict(filled[test]) != y[test])

    tree = curve.errors.query("method == 'tree'")
    errors = np.array([[tree_error(rows[:n], test) for rows, test in splits] for n in tree["rows"]])
    assert tree["error"].tolist() == pytest.approx(errors.mean(axis=1))
    fall = errors[-2] - errors[-1]
    widening = np.sqrt(1 + len(splits) * len(splits[0][1]) / len(splits[0][0]))
    interval = stats.t.interval(0.95, df=3, loc=fall.mean(), scale=widening * stats.sem(fall))
    assert curve.falls.iloc[-1][["low", "high"]].tolist() == pytest.approx(interval)


def test_a_fall_is_found_where_there_is_one_and_not_in_noise():
    rng = np.random.default_rng(0)
    X = rng.random((400, 2))
    chequered = (12 * X).astype(int).sum(axis=1) % 2
    assert core.held_out_curve(X, chequered, s=1 / 6, repeats=12).falls["low"][0] > 0
    falls = core.held_out_curve(X[:200], rng.integers(2, size=200), s=1, repeats=6).falls
    assert (falls["low"] <= 0).all()


def test_with_equal_weights_a_constant_rule_errs_on_half():
    y = np.arange(60) < 8
    curve = core.held_out_curve(np.zeros((60, 1)), y, class_weight="balanced", repeats=2)
    assert set(curve.errors["error"]) == {0.5}


def test_every_start_of_the_order_has_each_class_in_its_share():
    signs = np.where(np.arange(200) < 10, 1, -1)
    positives = np.cumsum(signs[stratified_order(signs, seed=0)] > 0)
    assert positives[1] == 1
    assert np.abs(positives - 0.05 * np.arange(1, 201)).max() <= 1
