"""The SVM's simulated curve: its values, its tuning, and where it ends."""

from functools import partial

import numpy as np
import pytest
from sklearn.svm import SVC

from core import (
    Circle,
    CustomDistribution,
    Line,
    MarginDistribution,
    Wave,
    excess_risk,
    simulated_fit,
    simulated_learning_curve,
)
from core.rules.svm import search
from core.rules.svm.count_fit import fit_counts
from core.rules.svm.true_risk import true_risk

LINE = MarginDistribution(Line(slope=0.37, offset=0.11))
WAVE = MarginDistribution(Wave(amplitude=0.35, frequency=1))

REFERENCE = [
    # P, n, width, C, mean excess risk
    (LINE, 10**3, 4, 3, 8.41e-4),
    (LINE, 10**4, 1, 30, 2.56e-4),
    (LINE, 10**5, 0.35, 1000, 5.52e-5),
    (LINE, 10**6, 0.18, 10, 1.57e-5),
    (WAVE, 10**3, 1, 1000, 2.31e-3),
    (WAVE, 10**4, 0.18, 0.3, 7.12e-4),
    (WAVE, 10**5, 0.18, 10, 1.99e-4),
    (WAVE, 10**6, 0.125, 10, 3.93e-5),
]
"""From simulated_curves.json, the reference values of a separate prototype. It used a primal
interior-point method on 128 × 128 cells, and a coarse grid of tunings. It asks for a factor of 1.5.
"""


def row_at(P, n):
    return simulated_learning_curve(P, ns=[n], rule="svm").run().iloc[0]


def mean_risk(P, samples, width, C):
    return np.mean([true_risk(P, fit_counts(sample, width, C)) for sample in samples])


@pytest.mark.parametrize(("P", "n", "width", "C", "value"), REFERENCE)
def test_each_reference_tuning_has_the_reference_risk(draw, P, n, width, C, value):
    samples = [draw(P, n, cells=128 if n > 10**4 else 64, seed=seed) for seed in range(16)]
    assert 1 / 1.5 < mean_risk(P, samples, width, C) / value < 1.5


@pytest.mark.parametrize(
    ("P", "n", "value"), [(*REFERENCE[k][:2], REFERENCE[k][-1]) for k in (0, 2, 3, 5, 7)]
)
def test_the_rows_agree_with_the_reference(P, n, value):
    row = row_at(P, n)
    assert 1 / 1.5 < row["excess_risk"] / value < 1.5
    assert 0 < row["std_error"] < 0.15 * value


def test_on_the_line_the_linear_limit_can_win_and_is_no_edge():
    """The reference's grid of tunings missed this minimum, and has a higher risk here."""
    row = row_at(LINE, 10**4)
    assert row["width"] > 4
    assert row["excess_risk"] < REFERENCE[1][-1] - 2 * row["std_error"]


def test_a_row_agrees_with_svc_on_points_that_are_not_rounded():
    row = row_at(WAVE, 300)
    machine = SVC(C=row["C"], gamma=1 / (2 * row["width"] ** 2))
    risks = [
        excess_risk(WAVE, machine.fit(*WAVE.sample(300, seed)), points=2**11, seed=seed)
        for seed in range(40)
    ]
    error = np.hypot(row["std_error"], np.std(risks) / np.sqrt(len(risks)))
    assert row["excess_risk"] == pytest.approx(np.mean(risks), abs=3 * error)
    assert simulated_fit(WAVE, row).predict([[0, 0.8], [0, -0.8]]).tolist() == [1, -1]


def test_no_pair_of_a_dense_scan_is_much_better(draw):
    P, n = MarginDistribution(Wave(amplitude=0.5, frequency=2)), 10**4
    tuning = search.best_tuning(P, n, lambda index, cells: draw(P, n, cells, seed=index))
    samples = [draw(P, n, cells=64, seed=seed) for seed in range(100, 104)]
    risk = partial(mean_risk, P, samples)
    least = min(risk(2 ** (-j / 2), 10.0**k) for j in range(8) for k in range(-1, 6, 2))
    assert risk(**tuning.parameters) < 1.25 * least


def test_on_the_circle_the_quadratic_limit_is_no_edge():
    row = row_at(MarginDistribution(Circle()), 10**5)
    assert not row["why_not"]
    assert row["width"] > 2


def test_the_curve_ends_where_rounding_outweighs_the_noise():
    row = row_at(MarginDistribution(gamma=0, contrast=1), 10**5)
    assert np.isnan(row["excess_risk"])
    assert "more errors than the noise" in row["why_not"]


@pytest.mark.parametrize(
    ("risk", "words"),
    [
        (lambda width, C: width + abs(np.log10(C)), "narrowest"),
        (lambda width, C: (1 + np.log2(width) ** 2) / C**0.1, "largest"),
        (lambda width, C: (1 + np.log2(width) ** 2) * (1 + np.log10(C / 100) ** 2), ""),
    ],
)
def test_the_search_finds_a_known_minimum_or_names_its_edge(monkeypatch, draw, risk, words):
    class Fit:
        converged = True

        def __init__(self, sample, width, C, tolerance):
            self.risk = risk(width, C)

    monkeypatch.setattr(search, "fit_counts", Fit)
    monkeypatch.setattr(search, "true_risk", lambda P, fitted, seed: fitted.risk)
    tuning = search.best_tuning(LINE, 1000, lambda index, cells: draw(LINE, 1000, cells))
    assert words in tuning.why_not
    assert tuning.parameters == ({} if words else {"width": 1, "C": 100})


@pytest.mark.parametrize(("eta", "n"), [("0.7 + 0.1*x1", 10**6), ("1", 1)])
def test_a_constant_bayes_rule_is_learnt_exactly(eta, n):
    assert row_at(CustomDistribution.from_formula(eta), n)["excess_risk"] == 0
