"""The SVM on label counts, against scikit-learn's SVC on the same rounded points."""

import numpy as np
import pytest
from sklearn.svm import SVC

from core import Circle, InputError, MarginDistribution, Wave
from core.rules.grid_sample import GridSample
from core.rules.svm.count_fit import fit_counts

LINE, WAVE = MarginDistribution(), MarginDistribution(Wave())
SEPARABLE = MarginDistribution(Circle(), gamma=0, contrast=1)
POINTS = np.random.default_rng(0).uniform(-1, 1, size=(500, 2))


def rows(sample):
    """X, y and the count of each cell and label that occurs."""
    counts = np.array([sample.negatives, sample.positives])
    is_positive, i, j = np.nonzero(counts)
    X = np.column_stack([sample.centres[i], sample.centres[j]])
    return X, 2 * is_positive - 1, counts[is_positive, i, j]


def svc_values(sample, width, C):
    """SVC's decision function at `POINTS`. A small sample gets a row for each of its points."""
    X, y, counts = rows(sample)
    machine = SVC(C=C, gamma=1 / (2 * width**2), tol=1e-6)
    if sample.n <= 5000:
        machine.fit(X.repeat(counts, axis=0), y.repeat(counts))
    else:
        machine.fit(X, y, sample_weight=counts)
    return machine.decision_function(POINTS)


@pytest.mark.parametrize(
    ("P", "n", "cells", "width", "C"),
    [
        pytest.param(LINE, 100, 32, 0.5, 100, id="few points"),
        pytest.param(LINE, 2000, 32, 8, 10, id="wide"),
        pytest.param(WAVE, 3000, 32, 0.25, 1, id="narrow"),
        pytest.param(WAVE, 3000, 16, 0.05, 1, id="narrower than a cell"),
        pytest.param(WAVE, 10**9, 24, 0.3, 1e-5, id="a billion points"),
        pytest.param(MarginDistribution(alpha=3), 3000, 32, 0.5, 1, id="uneven density"),
        pytest.param(SEPARABLE, 3000, 64, 0.5, 1000, id="few support vectors"),
        pytest.param(SEPARABLE, 1000, 256, 0.5, 1000, id="a sparse grid"),
    ],
)
def test_the_decision_function_is_that_of_svc(draw, P, n, cells, width, C):
    sample = draw(P, n, cells)
    expected = svc_values(sample, width, C)
    scale = np.sqrt(np.mean(expected**2))

    tight = fit_counts(sample, width, C, tolerance=1e-5).decision_function(POINTS)
    assert np.abs(tight - expected).max() < 2e-3 * scale

    usual = fit_counts(sample, width, C)
    assert usual.converged
    assert np.sqrt(np.mean((usual.decision_function(POINTS) - expected) ** 2)) < 0.01 * scale


def test_the_centres_need_not_be_evenly_spaced(draw):
    sample = draw(WAVE, 3000, cells=32).coarsened(shifted=True)
    fitted = fit_counts(sample, width=0.4, C=1, tolerance=1e-5)
    assert fitted.decision_function(POINTS) == pytest.approx(svc_values(sample, 0.4, 1), abs=2e-3)


@pytest.mark.parametrize(("n", "width", "C"), [(100, 5.7, 1e10), (10**6, 0.25, 1e6)])
def test_at_the_greatest_cost_no_nearby_fit_has_a_lower_objective(draw, n, width, C):
    """SVC does not converge here, but any f gives an upper bound on the least objective."""
    sample = draw(LINE, n, cells=32)
    X, y, counts = rows(sample)
    gram = np.exp(-(np.subtract.outer(sample.centres, sample.centres) ** 2) / (2 * width**2))

    def objective(fitted):
        squared_norm = np.vdot(fitted.coefficients, gram @ fitted.coefficients @ gram)
        return squared_norm / 2 + C * counts @ np.maximum(0, 1 - y * fitted.decision_function(X))

    fitted = fit_counts(sample, width, C)
    assert fitted.converged
    assert objective(fitted) < objective(fit_counts(sample, width, C / 100))


def test_the_grid_of_values_and_the_labels_follow_the_decision_function(draw):
    fitted = fit_counts(draw(WAVE, 1000, cells=32), width=0.5, C=1)
    x = np.linspace(-1, 1, 7)
    X = np.column_stack([np.repeat(x, 7), np.tile(x, 7)])
    values = fitted.decision_function(X)
    assert fitted.on_grid(x).ravel() == pytest.approx(values)
    assert (fitted.predict(X) == np.sign(values)).all()


@pytest.mark.parametrize("label", [-1, 1])
def test_one_class_gives_that_class(label):
    counts = {label: np.ones((2, 2), int), -label: np.zeros((2, 2), int)}
    sample = GridSample(positives=counts[1], negatives=counts[-1], centres=np.array([-0.5, 0.5]))
    assert (fit_counts(sample, width=1, C=1).predict(POINTS) == label).all()


def test_bad_input_is_refused(draw):
    sample = draw(LINE, 100, cells=8)
    with pytest.raises(InputError, match="width"):
        fit_counts(sample, width=0, C=1)
    with pytest.raises(InputError, match="C must"):
        fit_counts(sample, width=1, C=np.nan)
    with pytest.raises(InputError, match="shape"):
        fit_counts(sample, width=1, C=1).predict([[0, 0, 0]])
