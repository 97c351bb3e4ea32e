"""The points that rules other than the histogram need."""

import pytest

import core

P = core.MarginDistribution()


@pytest.mark.parametrize(
    ("rule", "risk"), [("neighbours", core.neighbour_risk), ("window", core.window_risk)]
)
def test_the_points_of_a_plug_in_rule_are_enough_and_fewer_are_not(rule, risk):
    needed = core.points_needed(P, 0.004, rule=rule)
    assert needed.reached
    assert needed.s is None
    assert risk(P, needed.n, **needed.tuning) == pytest.approx(0.004, rel=0.02)
    assert core.exact_learning_curve(P, [int(0.95 * needed.n)], rule=rule)["excess_risk"][0] > 0.004
    assert core.plot.points_needed(needed).data[-1].x[0] == needed.n


def test_a_simulated_rule_reaches_the_target_on_new_samples():
    needed = core.points_needed(P, 0.06, rule="tree")
    again = core.simulated_learning_curve(P, [needed.n], seed=1).run().iloc[0]
    assert 0 < needed.std_error < 0.02
    assert again["excess_risk"] == pytest.approx(0.06, abs=4 * needed.std_error)


def test_refusals():
    with pytest.raises(core.InputError, match="'window' has none"):
        core.points_needed(P, s=0.25, rule="window")
    with pytest.raises(core.InputError, match="need d = 2"):
        core.points_needed(core.MarginDistribution(d=3), rule="svm")
