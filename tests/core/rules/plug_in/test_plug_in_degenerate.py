"""η with no boundary, or equal to ½ on part of the square: a true risk, or a reason."""

import numpy as np
import pytest
from scipy.stats import binom

import core

typed = core.CustomDistribution.from_formula
RULES = ("neighbours", "window")


def test_where_eta_is_one_half_everywhere_no_rule_has_any_risk():
    P = typed("0.5")
    assert core.window_risk(P, 100, 0.3) == core.neighbour_risk(P, 100, 5) == 0
    for rule in RULES:
        curve = core.exact_learning_curve(P, [1, 100, 10**9], rule=rule)
        assert curve["excess_risk"].tolist() == [0, 0, 0]


@pytest.mark.parametrize("eta", [0, 0.3, 0.7, 1])
def test_a_constant_eta_has_the_risk_of_a_binomial_vote(eta):
    P, wrong = typed(str(eta)), min(eta, 1 - eta)
    right = (1 - 2 * wrong) * binom.sf(7, 15, wrong)
    assert core.neighbour_risk(P, 100, 15) == pytest.approx(right, rel=0.005, abs=1e-14)
    for rule in RULES:
        last = core.exact_learning_curve(P, [10**4], rule=rule).iloc[0]
        assert np.isnan(last["excess_risk"])
        assert "below 10⁻¹⁴" in last["why_not"]


@pytest.mark.parametrize(
    ("region", "mass"), [("x1 > 0", 1 / 2), ("(x1-0.3)^2 + x2^2 < 0.01", np.pi * 0.01 / 4)]
)
@pytest.mark.parametrize("eta", [0.1, 0.9])
def test_eta_that_is_one_half_outside_a_region(region, mass, eta):
    # When all points vote, their labels are independent, with the mean of η as their chance.
    P, wrong = typed(f"where({region}, {eta}, 0.5)"), 0.5 - 0.4 * mass
    right = 0.8 * mass * binom.sf(10, 21, wrong)
    assert core.neighbour_risk(P, 21, 21) == pytest.approx(right, rel=0.01)
    for rule in RULES:
        assert core.exact_learning_curve(P, [21], rule=rule)["excess_risk"].item() < 1.03 * right


def test_a_signal_that_the_nodes_miss_is_refused():
    P = typed("where(x1^2 + x2^2 < 4e-4, 0.1, 0.5)")
    with pytest.raises(core.InputError, match="Widen the region"):
        core.window_risk(P, 100, 0.3)
    assert "too small" in core.exact_learning_curve(P, [100], rule="window")["why_not"].item()
