"""The best k and h are the best of all: against single risks, and against a dense scan."""

import math

import numpy as np
import pytest

import core
from core import Checker, Circle, Corner, Line, MarginDistribution, NoiseRegion, Spline, Wave
from core.integrals.balls.direct import DirectBalls, Resolution
from core.integrals.balls.interpolated import tabulate
from core.integrals.lattice.node_density import NodeDensity
from core.rules.plug_in.estimates import neighbour_estimate
from core.rules.plug_in.parameters import PARAMETERS

CRITICAL_CIRCLE = MarginDistribution(Circle(), alpha=4, noise=(NoiseRegion((-0.55, 0.62)),))
SINGLE_RISK = {"window": core.window_risk, "neighbours": core.neighbour_risk}


@pytest.mark.parametrize(
    ("rule", "n", "value", "risk"),
    [("window", 10**8, 0.346, 1.16e-8), ("neighbours", 10**9, 15_700_001, 1.48e-8)],
)
def test_a_wide_ball_is_kept_while_it_is_the_better_local_minimum(rule, n, value, risk):
    assert SINGLE_RISK[rule](CRITICAL_CIRCLE, n, value) == pytest.approx(risk, rel=0.02, abs=0)
    curve = core.exact_learning_curve(CRITICAL_CIRCLE, [n // 100, n // 10, n], rule=rule)
    assert curve["excess_risk"].iloc[-1] == pytest.approx(risk, rel=0.02, abs=0)
    assert (core.local_slopes(curve) > -0.005).all()


def test_a_narrow_minimum_far_from_the_first_is_found():
    noise = (NoiseRegion((0.02, 0.76), 0.19, 0.7, 4), NoiseRegion((-0.2, 0.48), 0.23, 1, 8))
    P = MarginDistribution(Checker(), 2.31, 2.43, contrast=0.72, width=0.99, d=5, noise=noise)
    found = core.exact_learning_curve(P, [10**9], rule="window")["excess_risk"].item()
    assert found < 1.03 * core.window_risk(P, 10**9, 1.073)


def test_a_wide_window_that_spans_the_turns_of_a_wave_is_found():
    noise = (NoiseRegion((0.33, -0.11), 0.6, 0.7, 8),)
    P = MarginDistribution(Wave(0.29, 2.43), 3.81, 3.06, contrast=0.83, width=0.8, noise=noise)
    found = core.exact_learning_curve(P, [10**4], rule="window")["excess_risk"].item()
    assert found < 1.03 * core.window_risk(P, 10**4, 1.3)


def test_no_window_is_worse_than_the_empty_one_which_always_says_plus_one():
    P = MarginDistribution(Line(0, -0.8))
    found = core.exact_learning_curve(P, [3], rule="window")["excess_risk"].item()
    assert found < 1.03 * core.window_risk(P, 3, 1e-9)


def test_fifty_dimensions_continue_the_trend_of_fewer():
    risks = [core.neighbour_risk(MarginDistribution(d=d), 1000, 31) for d in (20, 30, 50)]
    assert risks[0] < risks[1] < risks[2] < 2 * risks[1]


def random_distribution(seed):
    """Large α and critical noise are what give the risk several local minima."""
    rng = np.random.default_rng(seed)
    shapes = Circle(rng.uniform(0.4, 0.8)), Checker(), Wave(), Corner(), Line(rng.uniform(-1, 1))
    region = NoiseRegion(tuple(rng.uniform(-0.7, 0.7, 2)), radius=rng.uniform(0.2, 0.5))
    alpha, gamma = rng.uniform(2, 4), rng.uniform(0.5, 2)
    return MarginDistribution(shapes[seed % len(shapes)], alpha, gamma, noise=(region,))


def evenly_spread_nodes(P, count):
    """Nodes that owe nothing to what the search has found."""
    resolution = Resolution(nodes=count, arcs=3)
    return DirectBalls(P, "euclidean", resolution, NodeDensity.initial(P.beta))


@pytest.mark.parametrize("seed", range(4))
def test_a_dense_scan_beats_no_row_by_three_percent(seed):
    P, radii = random_distribution(seed), np.geomspace(0.02, 1.5, 64)
    balls = tabulate(evenly_spread_nodes(P, count=2584), np.log(radii), cell_sides=radii / 100)
    for rule, parameter in PARAMETERS.items():
        curve = core.exact_learning_curve(P, [10**5, 10**7, 10**9], rule=rule).dropna()
        assert len(curve)
        for n, risk in zip(curve["n"].tolist(), curve["excess_risk"], strict=True):
            ks = np.unique(np.geomspace(1, n / 2, int(12 * math.log(n))).astype(int) | 1)
            values = radii if rule == "window" else ks
            _, terms = parameter.rough_terms(balls, n, values)
            best = values[np.argmin(terms.sum(axis=1))].item()
            assert risk < 1.03 * SINGLE_RISK[rule](P, n, best), (rule, n, best)


def test_mistakes_at_the_centre_of_a_noise_region_are_not_missed():
    shape = Spline(((-1, 0.43), (-0.3, 0.43), (0.3, 0.02), (1, -0.3)))
    noise = (NoiseRegion((-0.19, -0.15), 0.17, 1, 2), NoiseRegion((0.8, 0.24), 0.26, 1, 2))
    P = MarginDistribution(shape, 3.9, 1, contrast=0.7, width=0.69, noise=noise)
    # A fifth of this risk lies in one small area, which so large an even lattice sees, to 4%.
    right = neighbour_estimate(evenly_spread_nodes(P, count=28657), n=10**8, k=64_215).risk
    assert core.neighbour_risk(P, 10**8, 64_215) == pytest.approx(right, rel=0.05, abs=0)
