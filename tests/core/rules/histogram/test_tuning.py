"""The best s against dense scans of s, which know nothing of how it is sought."""

import numpy as np
import pytest

import core
from core import Checker, Circle, Line, MarginDistribution, NoiseRegion, Spline
from tests.core import slow

TOLERANCE = 1.03


def assert_no_side_is_much_better(P, n, scanned, ns=None):
    """Scan random sides within a factor of 2 of the best s, and a quarter as many coarse ones."""
    row = core.exact_learning_curve(P, ns or [n]).set_index("n").loc[n]
    rng = np.random.default_rng(n)
    near = np.exp(rng.uniform(np.log(row.s / 2), np.log(min(2 * row.s, 1)), scanned))
    sides = np.append(near, 2 / rng.uniform(2, 12, scanned // 4))
    assert row.excess_risk <= TOLERANCE * core.risk_against_s(P, n, sides)["excess_risk"].min()
    assert row.excess_risk == pytest.approx(core.expected_excess_risk(P, n, row.s), rel=5e-3)


@pytest.mark.parametrize("seed", range(12))
def test_random_members_of_the_family(seed):
    P = slow.random_distribution(seed, regions=seed % 5 // 4, d=(2, 3, 2, 5, 10)[seed % 5])
    power = int(np.random.default_rng(seed).integers(2, min(2 * P.d + 2, 10)))
    assert_no_side_is_much_better(P, 10**power, 120, ns=[10 ** (power - 1), 10**power])


@pytest.mark.parametrize(
    ("P", "n"),
    [
        (MarginDistribution(Line(1, 0.01), 2, 1), 10**8),  # Corners of cells can meet it.
        (MarginDistribution(Line(0.01, 0.3)), 10**6),  # It stays near an edge for long.
        (MarginDistribution(Circle(0.2), 0.3, 0), 10**4),  # Its tangents carry the risk.
        (MarginDistribution(Checker(), 2, 2, d=3), 10**9),
    ],
)
def test_boundaries_that_some_grids_line_up_with(P, n):
    assert_no_side_is_much_better(P, n, 160)


@pytest.mark.parametrize(
    ("eta", "d", "n"),
    [
        ("0.5 + 0.4*tanh(4*(x2 - x1 - 0.1))", 2, 10**5),
        ("where(x1^2 + x2^2 < 0.3, 0.8, 0.3)", 3, 10**5),
        ("0.5 + 0.3*(x1 - 0.137)*(x2 + 0.071)", 2, 10**6),
    ],
)
def test_typed_etas(eta, d, n):
    assert_no_side_is_much_better(core.CustomDistribution.from_formula(eta, d=d), n, 80)


def test_a_typed_step_gets_the_side_that_fits_it():
    P = core.CustomDistribution.from_formula("where(x2 > 0.1234, 0.9, 0.1)")
    assert core.exact_learning_curve(P, [10**5])["excess_risk"][0] < 1e-6


def test_the_checker_against_every_side_that_puts_an_edge_between_its_two_fits():
    P, n, cells = MarginDistribution(Checker()), 10**9, np.arange(2, 130)
    sides = (1.13 + 0.93) / (cells + np.round(cells * 0.93 / 1.13))
    least = core.risk_against_s(P, n, [0.01823, *sides])["excess_risk"].min()
    assert core.exact_learning_curve(P, [n])["excess_risk"][0] <= TOLERANCE * least


def test_a_fit_beyond_grids_whose_cut_off_cells_cost_much():
    P = slow.random_distribution(159, d=4)  # A checker with an arm at x₁ = 0.5.
    least = core.risk_against_s(P, 10**9, 1.5 / np.arange(2, 30))["excess_risk"].min()
    assert core.exact_learning_curve(P, [10**8, 10**9])["excess_risk"][1] <= TOLERANCE * least


def test_a_long_steep_boundary_whose_drafts_sample_badly():
    zigzag = Spline(tuple((round(k * 2 / 11 - 1, 2), 0.95 * (-1) ** k) for k in range(12)))
    P = MarginDistribution(zigzag, 0.2, 0, noise=(NoiseRegion((0.2, 0.35), 0.5, 1, 16),))
    _, s, risk = core.exact_learning_curve(P, [10**8, 10**9]).iloc[-1]
    scan = core.risk_against_s(P, 10**9, s * np.array([0.55, 0.75, 1.3, 1.8]))
    assert risk <= TOLERANCE * scan["excess_risk"].min()


@pytest.mark.parametrize(("d", "n"), [(2, 10), (2, 100), (5, 50), (10, 1000), (10, 10**6)])
def test_a_side_above_one_is_named_just_where_it_is_better(d, n):
    P = MarginDistribution(d=d)
    scan = core.risk_against_s(P, n, np.linspace(1, 2, 151))["excess_risk"]
    if found := core.better_side_above_one(P, n):
        side, risk = found
        assert 1 < side <= 2
        assert risk == pytest.approx(core.expected_excess_risk(P, n, side), rel=1e-3)
        assert risk < min(scan[0], TOLERANCE * scan.min())
    else:
        assert scan[0] < TOLERANCE * scan.min()
