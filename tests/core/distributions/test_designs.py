"""The four designs, against counted errors and numerical quadrature."""

import math

import numpy as np
import pytest
from scipy import integrate, stats

import core
from core.distributions.designs import (
    DESIGNS,
    OneShiftDesign,
    QuadrantDesign,
    SphereDesign,
    TwoShiftDesign,
)
from core.rules.risk import excess_risk
from core.rules.tree.pruned import PrunedTree

CASES = [
    QuadrantDesign(4, 0.2),
    QuadrantDesign(3, 0.9),
    OneShiftDesign(3, 0.5),
    TwoShiftDesign(4, 2),
    TwoShiftDesign(2, 0.5),
    SphereDesign(6),
]


@pytest.mark.parametrize("P", CASES, ids=str)
def test_risks_agree_with_counting_errors_on_a_large_sample(P):
    X, y = P.sample(300_000, seed=1)
    noise = 4 * 0.5 / math.sqrt(len(y))
    assert np.mean((P.eta(X) > 0.5) != (y > 0)) == pytest.approx(P.bayes_risk(), abs=noise)
    tree = PrunedTree(0).fit(*P.sample(150, seed=0))
    risk = excess_risk(P, tree)
    assert (risk.std_error > 0) == (P.number == 4)
    counted = np.mean(tree.predict(X) != y) - P.bayes_risk()
    assert risk.value == pytest.approx(counted, abs=noise + 4 * risk.std_error)
    points, weights = P.weighted_points(300_000, seed=1)
    wrong = tree.predict(points) * weights < 0
    assert np.abs(weights[wrong]).sum() == pytest.approx(counted, abs=2 * noise)


@pytest.mark.parametrize("variance", [0.05, 2])
@pytest.mark.parametrize(
    "box", [(-1, 2, 0, 0.7), (0, 1, 0, 1), (0.6, 3, 0.5, 1), (-2, 0, 0.2, 4), (1, 1.2, -3, 0.1)]
)
def test_design_3_costs_agree_with_quadrature(variance, box):
    left, right, bottom, top = box

    def signed_density(x2, x1):
        plus, minus = (math.exp(-((x1 - m) ** 2 + (x2 - m) ** 2) / 2 / variance) for m in (1, 0))
        return (plus - minus) / (4 * math.pi * variance)

    def line(x1):
        return min(max(1 - x1, bottom), top)

    above = integrate.dblquad(signed_density, left, right, line, top)[0]
    below = integrate.dblquad(signed_density, left, right, bottom, line)[0]
    P = TwoShiftDesign(2, variance)
    costs = P.box_costs(np.array([[left, bottom]], float), np.array([[right, top]], float))
    assert np.ravel(costs) == pytest.approx([above, -below], abs=1e-7)


@pytest.mark.parametrize("P", CASES[:-1], ids=str)
def test_the_costs_of_the_whole_space_give_the_bayes_risk(P):
    whole = np.full((1, 2), np.inf)
    assert np.sum(P.box_costs(-whole, whole)) == pytest.approx(1 - 2 * P.bayes_risk())


def test_design_4_has_the_papers_labels_and_copies():
    X, y = SphereDesign(5).sample(100_000, seed=0)
    assert np.mean(y > 0) == pytest.approx(stats.chi2(3).sf(2.5), abs=0.007)
    assert np.cov(X.T)[3] == pytest.approx([3**-0.5] * 3 + [1.2, 1], abs=0.02)


@pytest.mark.parametrize("design", DESIGNS.values())
def test_raising_p_only_adds_columns(design):
    (narrow, y), (wide, same) = design(5).sample(50, 3), design(1500).sample(50, 3)
    assert (wide[:, :5] == narrow).all()
    assert (y == same).all()
    assert len({design(5), design(5), design(6)}) == 2


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda: SphereDesign(2), "p"),
        (lambda: QuadrantDesign(flip=1.5), "flip"),
        (lambda: OneShiftDesign(variance=0), "variance"),
        (lambda: TwoShiftDesign().sample(0), "n"),
        (lambda: TwoShiftDesign(3).eta([[0, 0]]), "X"),
    ],
)
def test_bad_values_are_named(call, name):
    with pytest.raises(core.InputError, match=f"^{name} must .*; got"):
        call()
