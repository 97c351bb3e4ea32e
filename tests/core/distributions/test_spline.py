"""The curve through points, against slow quadrature and dense points."""

import numpy as np
import pytest

import core
from core import MarginDistribution, Spline
from tests.core import slow

STEEP = Spline(((-0.5, -0.9), (0.02, -0.8), (0.03, 0.9), (0.1, -1), (0.6, 0.5)))


def random_spline(seed):
    rng = np.random.default_rng(seed)
    x1 = rng.choice(201, rng.integers(2, 13), replace=False) / 100 - 1
    return Spline(np.column_stack([x1, rng.uniform(-1, 1, len(x1))]))


@pytest.mark.parametrize(
    ("shape", "alpha", "gamma"),
    [(Spline(), 1, 1), (STEEP, 0.3, 0), (STEEP, 4, 2)]
    + [(random_spline(seed), 0.2 + seed, seed % 3 / 2) for seed in range(4)],
)
def test_risks_against_slow_quadrature(shape, alpha, gamma):
    P = MarginDistribution(shape, alpha, gamma)
    for s in (0.3, 0.11):
        raw = slow.raw_integrals(P, slow.cells(s), int(1500 * s), 1)
        exact = raw / raw[0].sum()
        assert P.bayes_risk() == pytest.approx((1 - exact[1:].sum()) / 2, abs=1e-4)
        for n in (300, 10**7):
            risk = slow.expected_risk(exact, n, s, 2)
            assert core.expected_excess_risk(P, n, s) == pytest.approx(risk, rel=0.005, abs=1e-6)


def test_the_curve_passes_through_its_points_and_stays_level_beyond():
    P = MarginDistribution(Spline([(0.5, 0.4), (-0.5, 0.2), (0, -0.3)]))
    assert P.eta([(-1, 0.2), (-0.5, 0.2), (0, -0.3), (0.5, 0.4), (0.9, 0.4)]) == pytest.approx(0.5)
    assert eval(f"core.{P.boundary!r}") == P.boundary


def test_two_points_make_a_line():
    line, spline = (
        MarginDistribution(shape, 0.5, 2)
        for shape in (core.Line(), Spline(((-1, -0.26), (1, 0.48))))
    )
    assert spline.sample(300)[0] == pytest.approx(line.sample(300)[0])
    assert spline.bayes_risk() == pytest.approx(line.bayes_risk(), abs=1e-6)


def test_distance_and_exponents():
    P = MarginDistribution(Spline(), 1.5, 0.5)
    X = P.sample(300)[0]
    assert P.distance(X) == pytest.approx(slow.distance(P.boundary, X), abs=3e-4)
    for kind in ("margin", "margin_noise", "noise"):
        profile = core.margin_profile(P, kind)
        assert profile.measured == pytest.approx(profile.declared, rel=0.01)


def test_a_steep_curve_is_drawn_whole():
    assert not np.isnan(MarginDistribution(STEEP).outline()).any()


@pytest.mark.parametrize(
    ("points", "words"),
    [
        ([(0, 0)], "2 to 200 pairs"),
        (3, "2 to 200 pairs"),
        ([(0, 0), (0, 0.5)], "one height at each x1"),
        ([(0, 0), (1, 1.2)], r"points\[1\]\[1\] must be a number in \[-1, 1\]"),
        ([(0, 0), (1, np.nan)], "must be a number"),
        ([(0, 0), 1], "two numbers"),
        ([(-1, 1), (1, 1)], "must cross the square"),
        ([(-1, 0), (0.5, -1)], "from x1 = 0.5 to 1 it runs along the edge x2 = -1"),
    ],
)
def test_refusals(points, words):
    with pytest.raises(core.InputError, match=words):
        Spline(points)
