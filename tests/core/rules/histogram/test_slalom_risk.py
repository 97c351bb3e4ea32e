"""The histogram's risk on the slalom family, against sums over every cell and scans of s."""

import itertools

import numpy as np
import pytest

import core
from core import Slalom
from core.rules.histogram.slalom_risk import histogram_risk
from core.theory.majority import chance_of_negative


def risk_cell_by_cell(P, n, s):
    """From the costs of every cell's box. With γ = 0, |2η − 1| is the contrast everywhere."""
    edges = np.arange(-1, 1 - 1e-9, s)
    lower = np.array(list(itertools.product(edges, repeat=P.d)))
    positive, negative = P.box_costs(lower, lower + s)
    cost = positive + negative
    minus = chance_of_negative(
        n, cost / P.contrast, P.contrast * (positive - negative) / np.maximum(cost, 1e-300)
    )
    return positive @ minus + negative @ (1 - minus)


@pytest.mark.parametrize(("K", "d"), [(7, 2), (3, 3)])
@pytest.mark.parametrize("s", [0.23, 0.5, 0.77, 1, 1.6])
def test_the_histogram_at_sides_that_cut_islands(K, d, s):
    patterns = list(itertools.product((1, -1), repeat=K ** (d - 1)))
    members = [Slalom(K, signs, 0.4, 0, d=d) for signs in patterns]
    risks = [histogram_risk(P, 60, s, average=False) for P in members]
    assert risks[37] == pytest.approx(risk_cell_by_cell(members[37], 60, s), rel=1e-4)
    assert histogram_risk(members[0], 60, s, average=True) == pytest.approx(np.mean(risks), 3e-3)


@pytest.mark.parametrize("seed", range(8))
def test_no_side_beats_the_histograms_by_three_percent(seed):
    rng = np.random.default_rng(seed)
    n, alpha, gamma = int(10 ** rng.uniform(1, 9)), rng.choice([0.2, 1, 3]), rng.choice([0, 0.3, 2])
    P = core.hardest_slalom(n, alpha, gamma, d=(2, 2, 3, 4)[seed % 4])
    sides = np.exp(rng.uniform(np.log(P.rho), np.log(2), 60))
    in_the_channel = (1 + rng.uniform(-4, 4, 60) * P.rho) / np.ceil(1 / sides)
    least = min(histogram_risk(P, n, s, average=True) for s in (*sides, *in_the_channel))
    assert core.slalom_risks(P, [n], average=True)["histogram"][0] <= 1.03 * least


def test_with_three_islands_in_ten_dimensions_the_best_edge_is_at_a_shore():
    P, n = Slalom(3, alpha=0.2, gamma=3, d=10), 10**6
    least = min(histogram_risk(P, n, s, average=True) for s in np.linspace(1.5, 1.8, 37))
    assert core.slalom_risks(P, [n], average=True)["histogram"][0] <= 1.03 * least


def test_among_crowded_islands_the_histogram_risk_is_that_of_guessing_their_signs():
    for n in (10**power for power in range(4, 10)):
        P = core.hardest_slalom(n, alpha=0.2, gamma=0)
        row = core.slalom_risks(P, [n], average=True).iloc[0]
        assert row.histogram == pytest.approx(P.island_mass * P.theta / 2, rel=2e-3)
