"""The exact learning curve: its slopes, and the search for the best s."""

import numpy as np
import pytest

import core
from core import Checker, Circle, Corner, Line, MarginDistribution, NoiseRegion, Wave
from core.studies.learning_curve import _LADDER
from core.theory.rates import family_slope


@pytest.mark.parametrize("d", [2, 3])
@pytest.mark.parametrize(("alpha", "gamma"), [(1, 1), (0.4, 1), (2, 1), (1, 0.5), (2, 2)])
def test_the_slope_on_a_slanted_line(alpha, gamma, d):
    P = MarginDistribution(Line(0.37, 0.11), alpha, gamma, width=1, d=d)
    limit = (alpha + gamma) / (alpha + 2 * gamma + d - 1)
    slopes = core.local_slopes(core.exact_learning_curve(P, [10**6, 10**9]))
    assert slopes[0] == pytest.approx(limit, abs=0.02)
    assert family_slope(P) == pytest.approx(limit)


@pytest.mark.parametrize(
    ("alpha", "noise", "low", "high"),
    [
        (1, (), 0.50, 0.50),
        (0.4, (), 0.41, 0.41),
        (2, (), 0.60, 0.61),
        (1, (NoiseRegion((-0.45, 0.55), 0.45, 1, 16),), 0.40, 0.42),
    ],
)
def test_local_slopes_to_two_decimals(alpha, noise, low, high):
    P = MarginDistribution(Line(0.37, 0.11), alpha, 1, width=1, noise=noise)
    slopes = core.local_slopes(core.exact_learning_curve(P, [10**7, 10**8, 10**9]))
    assert low <= slopes.round(2).min() <= slopes.round(2).max() <= high


@pytest.mark.parametrize(
    ("P", "ns"),
    [
        (MarginDistribution(), [100, 10**4, 10**7]),
        (MarginDistribution(Line(1, 0.11)), [10**6, 10**7]),  # in step with the grid
        (MarginDistribution(Wave(), d=3), [10**3, 10**7]),
        (MarginDistribution(Checker(), gamma=0.5), [10**3, 10**6]),
        (MarginDistribution(Circle(0.158), 1.91, 0, 0.44), [10**6]),  # lucky coarse grids
        (MarginDistribution(Corner((-0.8, -0.8)), 4, 0.3, 1), [100, 10**4]),  # +1 is nearly right
        (MarginDistribution(Circle(1.14), 0.2, 3, 0.7, 0.9), [100, 10**5]),
    ],
)
def test_the_best_s_against_a_scan_of_the_ladder(P, ns):
    for row in core.exact_learning_curve(P, ns).itertuples():
        scan = core.risk_against_s(P, row.n, 2 / _LADDER[_LADDER <= 100])["excess_risk"]
        assert row.excess_risk <= 1.005 * scan.min()
        assert row.excess_risk == pytest.approx(core.expected_excess_risk(P, row.n, row.s), 1e-3)


def test_a_fixed_side_and_the_theorems_schedule_keep_the_order_of_ns():
    P, ns = MarginDistribution(), [10**9, 100, 10**9]
    schedule = core.HistogramBound(core.margin_constants(P), tau=2).schedule
    for s, sides in ((0.3, [0.3] * 3), ("theorem", [schedule(1e9), 1, schedule(1e9)])):
        curve = core.exact_learning_curve(P, np.array(ns), s, tau=2)
        risks = [core.expected_excess_risk(P, *pair) for pair in zip(ns, sides, strict=True)]
        assert curve.to_dict("list") == {"n": ns, "s": sides, "excess_risk": risks}
