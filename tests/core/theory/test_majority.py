"""The probability of a negative vote, against the trinomial law and a slow sum."""

import itertools

import numpy as np
import pytest
from scipy.stats import binom, multinomial

from core import Line, MarginDistribution, expected_excess_risk
from core.theory.majority import SMALLEST_RISK, chance_of_negative, error_is_negligible
from tests.core import slow


@pytest.mark.parametrize("n", [1, 2, 15, 16, 17, 50, 51])
def test_the_vote_against_every_outcome_of_the_trinomial(n):
    positives, negatives = np.triu_indices(n + 1, 1)
    outcomes = np.column_stack([positives, negatives, n - positives - negatives])[
        positives + negatives <= n
    ]
    for mass, mean_label in itertools.product((0.001, 0.25, 0.4, 0.9, 1), (-1, -0.3, 0, 0.01, 0.4)):
        law = [mass * (1 + mean_label) / 2, mass * (1 - mean_label) / 2, 1 - mass]
        exact = multinomial.pmf(outcomes, n, law).sum()
        for chance in (chance_of_negative, slow.chance_of_negative):
            found = chance(n, np.array([mass], dtype=float), np.array([mean_label], dtype=float))
            assert found[0] == pytest.approx(exact, rel=0.002, abs=1e-8)


@pytest.mark.parametrize("n", [100, 10**4, 10**9])
def test_the_vote_at_large_n_is_accurate_in_both_tails(n):
    points, z = np.array(list(itertools.product(np.geomspace(0.01, n / 2, 30), range(-4, 5)))).T
    mass, mean_label = points / n, np.clip(z / np.sqrt(points), -0.95, 0.95)
    ours, exact = (
        chance_of_negative(n, mass, mean_label),
        slow.chance_of_negative(n, mass, mean_label),
    )
    assert ours == pytest.approx(exact, rel=0.005, abs=1e-7)
    assert 1 - ours == pytest.approx(1 - exact, rel=0.005, abs=1e-7)


def test_a_vote_whose_error_is_called_negligible_errs_less_often_than_the_smallest_risk():
    n = 120
    positives, negatives = np.triu_indices(n + 1, 0)  # The outcomes in which +1 does not lead.
    outcomes = np.column_stack([positives, negatives, n - positives - negatives])
    outcomes = outcomes[positives + negatives <= n]
    negligible = 0
    for mass, mean_label in itertools.product((0.25, 0.5, 0.9), np.linspace(0.5, 1, 11)):
        if error_is_negligible(np.array(n * mass), np.array(mean_label)):
            law = [mass * (1 + mean_label) / 2, mass * (1 - mean_label) / 2, 1 - mass]
            assert multinomial.pmf(outcomes, n, law).sum() < SMALLEST_RISK
            negligible += 1
    assert 0 < negligible < 33


@pytest.mark.parametrize("n", [40, 101, 10**6])
def test_a_rare_wrong_vote_keeps_its_relative_accuracy_in_nearly_pure_cells(n):
    m = np.arange(min(n, 200) + 1)
    for points, signal in itertools.product(
        (8, 15.9, 16.1, 20, 23.5, 27, 33), (0.6, 0.8, 0.9, 0.95, 0.99, 1)
    ):
        count_law = binom.pmf(m, n, points / n)
        minority_leads = count_law @ binom.sf(m // 2, m, (1 - signal) / 2)
        minority_ties_or_leads = count_law @ binom.sf((m - 1) // 2, m, (1 - signal) / 2)
        if_plus, if_minus = chance_of_negative(
            n, np.full(2, points / n), np.array([signal, -signal], dtype=float)
        )
        tolerance = {"rel": 1e-3, "abs": SMALLEST_RISK / 100}
        assert 1 - if_minus == pytest.approx(minority_ties_or_leads, **tolerance)
        if signal < 1:  # At 1 there is no minority.
            assert if_plus == pytest.approx(minority_leads, **tolerance)


@pytest.mark.parametrize("n", [50, 60, 80])
def test_without_noise_a_grid_that_fits_the_boundary_errs_only_in_empty_cells(n):
    P = MarginDistribution(Line(slope=0, offset=0), gamma=0, contrast=1)
    # Each of the four cells has the mass 1/4, and the two of class −1 are wrong when empty.
    assert expected_excess_risk(P, n, s=1) == pytest.approx(0.5 * 0.75**n, rel=1e-3, abs=0)
