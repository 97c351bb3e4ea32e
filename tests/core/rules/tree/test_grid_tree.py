"""The tree on label counts, against `PrunedTree` and against direct integration."""

import numpy as np
import pytest

from core import Circle, GridSample, Line, MarginDistribution, PrunedTree, Rectangles, excess_risk
from core.distributions.counts import cell_centres, label_counts
from core.rules.tree.grid_tree import fit_grid_tree
from core.rules.tree.simulation import rounding_error, tune

P = MarginDistribution(Circle())


def draw(n, cells, seed):
    positives, negatives = label_counts(P, n, cells, seed)
    return GridSample(positives=positives, negatives=negatives, centres=cell_centres(cells))


def leaves(tree):
    nodes = tree.nodes_
    table = np.column_stack([*nodes.bounds(axes=2), nodes.positives, nodes.negatives])
    return sorted(table[nodes.is_leaf].round(12).tolist())


@pytest.mark.parametrize("leaf_price", [0, 0.7, 3.3])
@pytest.mark.parametrize(("n", "cells"), [(1, 4), (30, 64), (400, 7), (5000, 40)])
def test_it_is_the_pruned_tree_of_the_separate_rounded_points(n, cells, leaf_price):
    for seed in range(3):
        sample = draw(n, cells, seed)
        X, y, weight = sample.weighted_rows()
        expected = PrunedTree(leaf_price / n).fit(X.repeat(weight, axis=0), y.repeat(weight))
        assert leaves(fit_grid_tree(sample, leaf_price / n)) == leaves(expected)


@pytest.mark.parametrize("n", [10**9, 10**15])
def test_it_is_the_weighted_pruned_tree_of_a_huge_sample(n):
    sample = draw(n, cells=48, seed=0)
    X, y, weight = sample.weighted_rows()
    expected = PrunedTree(1e-5).fit(X, y, sample_weight=weight)
    assert leaves(fit_grid_tree(sample, 1e-5)) == leaves(expected)


@pytest.mark.parametrize("shifted", [False, True])
def test_a_coarsened_sample_keeps_every_point_within_half_a_fine_cell(shifted):
    fine = draw(500, cells=10, seed=0)
    coarse = fine.coarsened(shifted=shifted)
    X, y, weight = fine.weighted_rows()
    distances = np.abs(X[:, :, None] - coarse.centres)
    assert distances.min(axis=2).max() == pytest.approx(0.1)
    expected = np.zeros_like(coarse.positives)
    np.add.at(expected, tuple(distances.argmin(axis=2)[y > 0].T), weight[y > 0])
    assert np.array_equal(coarse.positives, expected)
    assert (coarse.n, len(coarse.centres)) == (500, 5 + shifted)


def test_no_penalty_of_a_dense_scan_is_much_better_on_new_samples():
    n = 10**4
    tuning = tune(P, n, lambda index, cells: draw(n, cells, seed=index))
    samples = [draw(n, tuning.cells, seed) for seed in range(100, 116)]

    def mean_risk(penalty):
        return np.mean([excess_risk(P, fit_grid_tree(sample, penalty)) for sample in samples])

    least = min(map(mean_risk, np.geomspace(1, 30, 12) / n))
    assert mean_risk(tuning.parameters["penalty"]) < 1.1 * least


@pytest.mark.parametrize("gamma", [0, 1])
def test_the_rounding_error_is_the_risk_of_the_best_labelling_of_the_cells(gamma):
    slanted = MarginDistribution(gamma=gamma)
    edges = np.linspace(-1, 1, 257)
    least_risk = slanted.integrals(Rectangles.grid(edges, edges))[1:].min(axis=0).sum()
    assert rounding_error(slanted, 256) == pytest.approx(least_risk, rel=0.05)


def test_the_rounding_error_does_not_vanish_where_the_grid_fits_the_boundary():
    # Within a distance t of this line, |2η − 1| dP_X sums to 0.45·t² on each side. The nearest
    # line of a grid at a random position is at a distance that is uniform up to half a cell.
    half_cell = 1 / 128
    expected = 0.45 * half_cell**2 / 3
    flat = MarginDistribution(Line(slope=0, offset=0))
    assert rounding_error(flat, 128) == pytest.approx(expected, rel=0.15)
