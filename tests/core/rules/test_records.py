"""What the rules' records declare, and the boxes that their estimators give."""

from dataclasses import replace

import numpy as np
import pytest

import core

P = core.MarginDistribution()


def test_a_rule_with_no_estimator_has_a_curve_and_cannot_race():
    window = replace(core.RULES["window"], factory=None)
    for call in (lambda: core.race(P, methods=[window]), lambda: window.fit(P, 10, 0)):
        with pytest.raises(core.InputError, match="no estimator"):
            call()
    with pytest.raises(core.InputError, match="rule must be one of 'histogram', 'neighbours', 'w"):
        core.exact_learning_curve(P, [10], rule="tree")


@pytest.mark.parametrize("key", [key for key, rule in core.RULES.items() if rule.exact_curve])
def test_a_curve_has_the_column_that_its_record_names(key):
    curve = core.exact_learning_curve(P, [100, 10], rule=key)
    assert curve["n"].tolist() == [100, 10]
    assert (curve[core.RULES[key].exact_curve.parameter] > 0).all()


@pytest.mark.parametrize(
    "field",
    [{"compute": None}, {"options": ("k",)}, {"dense_guarantee": "fast"}, {"limit_slope": 0.5}],
)
def test_a_bad_curve_names_its_field(field):
    with pytest.raises(core.InputError, match=next(iter(field))):
        replace(core.RULES["window"].exact_curve, **field)


class HalfCube(core.Distribution):
    """Uniform on the half of the cube where x₃ > 0. η is 0.8 where x₁ > 0, and else 0.2."""

    d = 3

    def sample(self, n, seed=0):
        rng = np.random.default_rng(seed)
        X = rng.uniform([-1, -1, 0], 1, (n, 3))
        return X, np.where(rng.random(n) < self.eta(X), 1, -1)

    def eta(self, X):
        return np.where(np.asarray(X)[:, 0] > 0, 0.8, 0.2)

    def bayes_risk(self):
        return 0.2

    def box_costs(self, lower, upper):
        axes = lower.shape[1]

        def mass(low, high):  # Of a box's part between two corners, which hold half of all mass.
            low, high = np.array(low[:axes]), np.array(high[:axes])
            sides = np.clip(upper, low, high) - np.clip(lower, low, high)
            return 0.5 * np.prod(sides / (high - low), axis=1)

        return 0.6 * mass([0, -1, 0], [1, 1, 1]), 0.6 * mass([-1, -1, 0], [0, 1, 1])


@pytest.mark.parametrize("key", ["tv_histogram", "partitioning", "tree"])
def test_boxes_give_the_true_risk_where_the_third_axis_is_not_uniform(key):
    Q = HalfCube()
    fitted = core.METHODS[key].fit(Q, 200, seed=0)
    X, _ = Q.sample(200_000, seed=1)
    expected = 0.6 * np.mean((fitted.predict(X) > 0) != (X[:, 0] > 0))
    risk = core.excess_risk(Q, fitted)
    assert risk.exact
    assert risk == pytest.approx(expected, abs=0.003)
