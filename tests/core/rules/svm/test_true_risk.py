"""The SVM's true risk, against closed forms and against `excess_risk`."""

import numpy as np
import pytest

from core import (
    Checker,
    Circle,
    CustomDistribution,
    Line,
    MarginDistribution,
    NoiseRegion,
    Slalom,
    Wave,
    excess_risk,
)
from core.rules.svm.count_fit import fit_counts
from core.rules.svm.expansion import KernelExpansion
from core.rules.svm.true_risk import true_risk


def threshold_rule(at, axis):
    """Two opposite kernels, whose sum is positive exactly where that coordinate exceeds ``at``."""
    coefficients = np.outer([0, 1, 0], [-1.0, 0, 1])
    return KernelExpansion(
        centres=at + np.array([-0.3, 0, 0.3]),
        width=0.5,
        coefficients=coefficients if axis == 1 else coefficients.T,
        offset=0.0,
    )


@pytest.mark.parametrize(
    ("alpha", "gamma", "shift"),
    [(1, 1, 0.1), (1, 1, 5e-4), (1, 0, 2e-4), (0.3, 0, 1e-3), (3, 1, 0.02), (1, 4, 0.05)],
)
def test_a_thin_layer_of_errors_has_its_closed_form(alpha, gamma, shift):
    P = MarginDistribution(Line(0, 0), alpha=alpha, gamma=gamma)
    beta = alpha + gamma
    expected = P.contrast / P.width**gamma * alpha / 2 * shift**beta / beta
    assert true_risk(P, threshold_rule(shift, axis=1)) == pytest.approx(expected, rel=0.015)


@pytest.mark.parametrize("axis", [0, 1])
def test_so_it_has_under_a_typed_eta(axis):
    P = CustomDistribution.from_formula(f"0.5 + 0.4*x{axis + 1}")
    shift = 1e-3
    expected = 0.8 * shift**2 / 4
    assert true_risk(P, threshold_rule(shift, axis)) == pytest.approx(expected, rel=0.015)


@pytest.mark.parametrize(
    "P",
    [
        MarginDistribution(Wave(), noise=(NoiseRegion(center=(0, 0.5), radius=0.4, depth=1),)),
        MarginDistribution(Checker(), gamma=0),
        MarginDistribution(Circle(), alpha=0.5),
        CustomDistribution.from_formula("0.5 + 0.4*sin(5*x1*x2 - 1)", density="1.2 + x1"),
        Slalom(4),
    ],
    ids=["noise", "checker", "circle", "typed", "slalom"],
)
def test_its_mean_agrees_with_the_estimates_from_predictions(draw, P):
    fits = [fit_counts(draw(P, 3000, 32, seed), width=0.15, C=1) for seed in range(6)]
    risks = [true_risk(P, fitted, seed) for seed, fitted in enumerate(fits)]
    estimates = [excess_risk(P, fitted, seed=seed) for seed, fitted in enumerate(fits)]
    # Without a lattice, as for the slalom, both sides are estimates with about this error.
    error = np.linalg.norm([estimate.std_error for estimate in estimates]) / len(fits)
    assert np.mean(risks) == pytest.approx(np.mean(estimates), rel=0.02, abs=4 * error)


def test_a_signal_that_the_lattice_misses_is_still_counted():
    P = CustomDistribution.from_formula("0.5 + 0.5*exp(-((x1 - 0.3)^2 + (x2 + 0.4)^2) / 0.0002)")
    always_wrong = threshold_rule(0.9, axis=1)
    mean = np.mean([true_risk(P, always_wrong, seed) for seed in range(8)])
    assert mean == pytest.approx(sum(P.totals), rel=0.1)
