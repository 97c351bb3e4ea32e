"""Steps and sweeps that several views share."""

import numpy as np

import core
from core._arrays import Floats, Ints

from ..model import limits
from ..model.view import Result, Values


def draw_sample(P: core.MarginDistribution, n: int, seed: int) -> Values:
    X, y = P.sample(n, seed=seed)
    return locals()


def fit_histogram(X: Floats, y: Ints, s: float) -> Values:
    rule = core.HistogramRule(s=s).fit(X, y)
    return locals()


def growing_n(result: Result) -> list[int]:
    return np.geomspace(10, limits.MAX_SWEEP_N, 24).round().astype(int).tolist()


def slice_note(result: Result) -> str:
    """For a map of a learned rule, which is a slice where d > 2."""
    if result.d == 2:
        return ""
    return " The map is the slice where the other coordinates are 0."
