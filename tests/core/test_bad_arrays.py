"""What NumPy or scikit-learn would refuse in their own way is refused as an InputError."""

import numpy as np
import pytest

import core
from core.rules.svm.estimator import GaussianSVM

P = core.MarginDistribution()
X, y = P.sample(40)
BAD_X = {
    "text": [["a", "b"]] * 40,
    "ragged": [[1], [1, 0]] * 20,
    "gaps": X * np.nan,
    "one column": X[:, 0],
    "no rows": X[:0],
}
BAD_Y = {"short": y[:5], "real": X[:, 0], "gaps": y * np.nan, "ragged": [[1], [1, 0]] * 20}
TAKE_A_SAMPLE = {
    "histogram": core.HistogramRule().fit,
    "tree": core.PrunedTree().fit,
    "svm": GaussianSVM().fit,
    "held_out": core.held_out,
    "plot.eta": lambda X, y: core.plot.eta(P, X, y),
}


@pytest.mark.parametrize("name", TAKE_A_SAMPLE)
def test_a_bad_sample_is_refused(name):
    for sample in [*((bad, y) for bad in BAD_X.values()), *((X, bad) for bad in BAD_Y.values())]:
        with pytest.raises(core.InputError):
            TAKE_A_SAMPLE[name](*sample)


@pytest.mark.parametrize("name", BAD_X)
def test_bad_points_are_refused(name):
    for call in (P.eta, core.QuadrantDesign(2).eta, core.HistogramRule().fit(X, y).predict):
        with pytest.raises(core.InputError):
            call(BAD_X[name])


@pytest.mark.parametrize("features", ["x1", [["x1"]], object(), ["x1", "x1"]])
def test_bad_histogram_features_are_refused(features):
    with pytest.raises(core.InputError, match="histogram_features must"):
        core.held_out(X, y, histogram_features=features)
