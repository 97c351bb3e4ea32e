"""Label counts on a grid are distributed as an ordinary sample that is rounded to it."""

import numpy as np
import pytest
from scipy import stats

import core
from core.distributions.counts import label_counts, label_probabilities


class Stripe(core.Distribution):
    """A user's distribution on the square, with no integrals."""

    d = 2

    def eta(self, X):
        return np.where(X[:, 0] > 0.3, 0.9, 0.3)

    def sample(self, n, seed=0):
        rng = np.random.default_rng(seed)
        X = rng.triangular(-1, (0.5, -0.2), 1, size=(n, 2))
        return X, np.where(rng.random(n) < self.eta(X), 1, -1)

    def bayes_risk(self):
        raise NotImplementedError


def tabulate(X, y, weight=None, *, cells):
    bins = (2, cells, cells)
    return np.histogramdd(np.c_[-y, X], bins=bins, range=[(-1, 1)] * 3, weights=weight)[0]


@pytest.mark.parametrize(
    "P",
    [
        core.MarginDistribution(noise=(core.NoiseRegion(center=(-0.5, 0.6)),)),
        core.MarginDistribution(core.Circle(), alpha=0.5, gamma=0, contrast=1),
        core.CustomDistribution.from_formula("sigmoid(6*(x2 - x1^2))", density="2 + x1"),
        core.Slalom(K=3, signs=(1, 1, -1), alpha=1.5),
        Stripe(),
    ],
    ids=lambda P: type(P).__name__,
)
def test_counts_are_distributed_as_rounded_points(P):
    X, y, weight = P.sample_counts(10**5, cells=7, seed=1)
    assert weight.sum() == 10**5
    assert weight.min() > 0
    assert np.allclose((X + 1) * 3.5 % 1, 0.5)
    table = np.stack([tabulate(X, y, weight, cells=7), tabulate(*P.sample(10**5, 2), cells=7)])
    table = table.reshape(2, -1)
    assert stats.chi2_contingency(table[:, table.any(axis=0)]).pvalue > 1e-3


@pytest.mark.parametrize("n", [10**6, 10**9, 10**15])
def test_huge_counts_have_the_multinomial_spread_and_no_impossible_label(n):
    P = core.MarginDistribution(core.Line(0, 0), gamma=0, contrast=1)
    counts = label_counts(P, n, cells=256, seed=0)
    assert counts.sum() == n
    assert not counts[0, :, :128].any()
    assert not counts[1, :, 128:].any()
    assert 1e-3 < stats.chisquare(counts.sum(axis=0).ravel()).pvalue < 1 - 1e-3


@pytest.mark.parametrize("n", [200, 400])
def test_single_draws_and_poisson_counts_give_a_binomial_class_size(n):
    P = core.MarginDistribution(core.Line(0, 0.5), gamma=0, contrast=1)
    rng = np.random.default_rng(0)
    sizes = np.array([label_counts(P, n, 18, rng).sum(axis=(1, 2)) for _ in range(2000)])
    assert (sizes.sum(axis=1) == n).all()
    assert sizes[:, 0].mean() == pytest.approx(n / 4, rel=0.01)
    assert sizes[:, 0].var() == pytest.approx(n * 3 / 16, rel=0.1)


def test_a_seed_repeats_and_equal_distributions_share_their_probabilities():
    P = core.MarginDistribution()
    first, again, other = (P.sample_counts(10**6, cells=4, seed=seed)[2] for seed in (3, 3, 4))
    assert first.tolist() == again.tolist() != other.tolist()
    assert label_probabilities(P, 4) is label_probabilities(core.MarginDistribution(), 4)


@pytest.mark.parametrize(
    ("P", "arguments", "message"),
    [
        (core.MarginDistribution(d=3), {"n": 10}, "d must be 2"),
        (core.Slalom(d=3), {"n": 10}, "d must be 2"),
        (core.QuadrantDesign(p=2), {"n": 1}, "points outside it"),
        (Stripe(), {"n": 10**9}, "no method integrals"),
        (core.Slalom(), {"n": 10**16}, "n must be"),
        (core.Slalom(), {"n": 10, "cells": 0}, "cells must be"),
        (core.Slalom(), {"n": 10, "seed": -1}, "seed must be"),
    ],
)
def test_refusals(P, arguments, message):
    with pytest.raises(core.InputError, match=message):
        P.sample_counts(**arguments)
