"""Exact risks (Lemma A.1 of [BS]) against slow quadrature and simulation."""

import itertools

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline

import core
from core import Checker, Circle, Corner, Line, MarginDistribution, NoiseRegion, Wave
from core._grid import Grid, plane_cells
from core.integrals.accuracy import SUM_ACCURACY
from core.rules.histogram.cell_table import CellTable
from core.rules.histogram.expected_risk import expected_risks
from core.rules.histogram.partitioning import PartitioningRule
from tests.core import slow

OVERLAPPING = (NoiseRegion((0.1, 0.15), 0.5, 1, 1), NoiseRegion((0.3, 0), 0.4, 0.8, 16))


def close_to(values):
    return pytest.approx(values, rel=0.005, abs=1e-6)


@pytest.mark.parametrize(
    ("P", "s"),
    [
        *(
            (slow.random_distribution(seed, regions=seed % 3 // 2, d=d), s)
            for seed, (d, s) in enumerate(
                itertools.product((2, 3, 10), (0.9, 0.5, 0.3, 0.23, 0.13))
            )
        ),
        (MarginDistribution(Line(0, 0.5), 0.2, 0), 0.25),  # on a grid line
        (MarginDistribution(Line(1, 0), 0.3, 0.1), 0.25),  # through corners
        (MarginDistribution(Circle(0.5), 0.2, 0.2), 0.25),  # tangent to grid lines
        (MarginDistribution(Wave(0.5, 4), 0.5, 0.5), 0.25),
        (MarginDistribution(Corner((0.252, -0.001)), 0.3, 0), 0.25),
        (MarginDistribution(Checker((0.249, 0.5)), 0.5, 1, d=4), 0.3),
        (MarginDistribution(Line(), 0.5, 0.3, noise=OVERLAPPING), 0.3),
        (MarginDistribution(Line(), 1, 0, 1, d=3), 0.021),
    ],
)
def test_risks_against_slow_quadrature(P, s):
    integrals = slow.cell_integrals(P, s)
    assert P.bayes_risk() == pytest.approx((1 - integrals[1:].sum()) / 2, abs=1e-4)
    assert core.approximation_error(P, s) == close_to(integrals[1:].min(axis=0).sum())
    for n in (50, 3000, 10**6, 10**9):
        exact = slow.expected_risk(integrals, n, s, P.d)
        assert core.expected_excess_risk(P, n, s) == close_to(exact)


@pytest.mark.parametrize(
    ("P", "box"),
    [
        (MarginDistribution(Wave(0.58, 2.4), 0.2, 0.14), (0.4, 0.45, 0.05, 0.1)),
        (MarginDistribution(Wave(0.75, 2.9), 0.2, 1.2), (-0.9, 0.9, 0.137, 0.139)),
        (MarginDistribution(Circle(0.6), 0.3, 0), (0.599, 0.6005, -1, 1)),
        (MarginDistribution(Corner(), 0.2, 1), (-0.2301, -0.229, -0.5, 0.7)),
        (MarginDistribution(Checker(), 4, 4), (-1, 1, -0.5, -0.499)),
        (MarginDistribution(Corner((0.8, 0.8)), noise=OVERLAPPING), (0.08, 0.13, 0.12, 0.18)),
        (MarginDistribution(Line(3, 0.9), noise=OVERLAPPING), (0.67, 0.72, -0.1, 0.1)),
    ],
)
def test_one_box_thin_or_on_the_rim_of_a_region(P, box):
    exact = slow.raw_integrals(P, np.array(box)[:, None], 60 if P.noise else 20_000, 60)[1:]
    total = slow.raw_integrals(MarginDistribution(P.boundary, P.alpha), slow.cells(2), 2000, 1)[0]
    costs = P.box_costs(np.array([box[::2]]), np.array([box[1::2]]))
    assert np.array(costs) == close_to(exact / total)


@pytest.mark.parametrize(
    ("P", "s"),
    [
        (MarginDistribution(Line(-0.84, 0.302), 0.32, 0, 0.95, d=3), 0.0443),
        (MarginDistribution(Line(3, -0.25), 0.69, 4, 0.61, 0.05, d=3), 0.0087),
        (MarginDistribution(Line(2.8, 0.8), 1, 4, 0.96, 0.33), 0.01),
        (MarginDistribution(Line(1, -0.3), 4, 4, 1, 0.05, d=3), 0.01),
        (MarginDistribution(Line(), 1, 0), 0.004),
        (MarginDistribution(Wave(0.9, 4), 1, 3.71, 0.1, 0.78), 0.012),
        (MarginDistribution(Circle(0.88), 3.16, 3.21, 0.88, 1.38), 0.01),
        (MarginDistribution(Checker(), 0.5, 0.5, noise=OVERLAPPING), 0.011),
    ],
)
def test_a_short_table_stands_for_every_cell_of_a_fine_grid(P, s):
    integrals = P.integrals(plane_cells(Grid(s)), SUM_ACCURACY)
    table = CellTable(np.ones(integrals.shape[1]), *integrals, is_draft=False)
    assert core.approximation_error(P, s) == close_to(table.approximation)
    for n in (700, 6500, 500_000, 6 * 10**7, 4 * 10**8):
        exact = expected_risks(P.d, n, [Grid(s)], [table])[0]
        assert core.expected_excess_risk(P, n, s) == close_to(exact)


def test_a_short_table_tells_deep_noise_from_deeper():
    six = tuple(NoiseRegion((0.36 * k - 0.9, 0.35 * (-1) ** k), 1, 1, 16) for k in range(6))
    P, grid = MarginDistribution(Wave(0.9, 4), 0.2, 0, noise=six), Grid(2 / 186)
    table = CellTable(
        np.ones(186**2), *P.integrals(plane_cells(grid), SUM_ACCURACY), is_draft=False
    )
    exact = expected_risks(2, 10**9, [grid], [table])[0]
    assert core.expected_excess_risk(P, 10**9, grid.s) == pytest.approx(exact, rel=0.005)


@pytest.mark.parametrize(
    ("P", "n", "s"),
    [
        (MarginDistribution(Line(), 0.4, 0.5), 50, 0.3),
        (MarginDistribution(Line(), 2, 1, d=5), 600, 0.7),
    ],
)
def test_the_expected_risk_is_the_mean_over_samples(P, n, s):
    rules = (core.HistogramRule(s).fit(*P.sample(n, seed)) for seed in range(120))
    risks = np.array([core.excess_risk(P, rule).value for rule in rules])
    error = risks.std() / np.sqrt(len(risks))
    assert error < 0.025 * risks.mean()
    assert core.expected_excess_risk(P, n, s) == pytest.approx(risks.mean(), abs=3.5 * error)


@pytest.mark.parametrize("shape", slow.SHAPES, ids=slow.name)
@pytest.mark.parametrize("rule", [core.HistogramRule(0.3), core.PrunedTree(penalty=0)], ids=str)
def test_a_fitted_rules_risk_against_a_test_sample(shape, rule):
    P = MarginDistribution(shape, 0.6, 0.5, d=3, noise=OVERLAPPING)
    rule.fit(*P.sample(600))
    X = P.sample(60_000, seed=1)[0]
    signal = 2 * P.eta(X) - 1
    loss = np.abs(signal) * (rule.predict(X) * signal < 0)
    exact, estimate = core.excess_risk(P, rule), core.excess_risk(P, make_pipeline(rule))
    assert exact.std_error == 0 < estimate.std_error < 0.002
    assert exact.value == pytest.approx(loss.mean(), abs=4 * loss.std() / np.sqrt(len(X)))
    assert exact.value == pytest.approx(estimate.value, abs=5 * estimate.std_error)


def test_the_report_cell_by_cell():
    P = MarginDistribution(Circle(), noise=OVERLAPPING[:1])
    X, y = P.sample(200)
    report = core.cell_report(P, core.HistogramRule(0.3).fit(X, y))
    _, positive, negative = slow.cell_integrals(P, 0.3)
    plus, minus = (np.histogram2d(*X[y == k].T, report.edges)[0].ravel() for k in (1, -1))
    cost, other = np.where(plus >= minus, [negative, positive], [positive, negative])
    assert np.array_equal(report.table[["positives", "negatives"]].T, [plus, minus])
    assert report.table["cost"].to_numpy() == close_to(cost)
    assert np.array_equal(report.table["wrong"], cost > other)
    assert report.estimation == close_to(np.maximum(cost - other, 0).sum())
    assert f"7 × 7 cells, {np.sum(cost > other)} wrong" in repr(report)


@pytest.mark.parametrize(
    "box", [(0.130033, 0.817, -1, -0.07), (-0.246, 0.13 - 1e-9, -0.07 - 1e-11, -0.06986)]
)
def test_a_box_that_nearly_touches_a_corner_where_the_density_is_unbounded(box):
    P = MarginDistribution(Checker(), 0.2, 0, 0.6)
    exact = slow.raw_integrals(P, np.array(box)[:, None], 20_000, 1)
    total = slow.raw_integrals(P, slow.cells(2), 2000, 1)[0]
    assert P.integrals(core.Rectangles(*np.array(box)[:, None]), SUM_ACCURACY) == close_to(
        exact / total
    )


@pytest.mark.parametrize("miss", [3e-5, 5e-4, 0.01])
def test_a_sliver_beside_a_corner_counts_in_full(miss):
    P = MarginDistribution(Corner((0.1, 0.3)), gamma=0, contrast=1)
    box = np.array([[0.1 - miss], [1], [0.3 + 2 * miss], [1]])
    wrong = P.integrals(core.Rectangles(*box), SUM_ACCURACY)[2, 0]
    assert wrong == pytest.approx(miss * (0.7 - 2 * miss) / 4, rel=0.002)


def test_the_partitioning_rules_risk_where_every_axis_matters():
    P = core.Slalom(K=3, signs=(1, -1, -1, -1), alpha=0.3, gamma=0, d=3)
    X, y = P.sample(3000)
    rule = PartitioningRule().fit(X, y)
    same_cells = core.HistogramRule(rule.s_).fit(X, y)
    assert core.excess_risk(P, rule) == core.excess_risk(P, same_cells)
