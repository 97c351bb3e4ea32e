"""A user's own η, against closed forms and against the same member of the margin family."""

import pickle

import numpy as np
import pytest
from scipy import stats
from sklearn.tree import DecisionTreeClassifier

import core
from core import Circle, Corner, CustomDistribution, Line, MarginDistribution
from tests.core import slow

from_formula = CustomDistribution.from_formula
LINE, RING = "(x2 - 0.37*x1 - 0.11)", "(0.62 - hypot(x1, x2))"
EQUAL_PAIRS = {
    "ramp": (MarginDistribution(d=3), f"0.5 + 0.45*clip({LINE}/0.5, -1, 1)", "1"),
    "ring": (MarginDistribution(Circle(), 2, 0), f"0.5 + 0.45*sign{RING}", f"abs{RING}"),
    "level": (MarginDistribution(Line(0.01, 0.1), 1, 0), "0.05 + 0.9*(x2 > 0.01*x1 + 0.1)", "7"),
    "corner": (MarginDistribution(Corner(), 1, 0), "0.05 + 0.9*(x1 > -0.23 and x2 > -0.14)", "1"),
}


def close_to(values):
    return pytest.approx(values, rel=0.005, abs=1e-6)


@pytest.fixture(scope="module", params=EQUAL_PAIRS)
def equal_pair(request):
    P, eta, density = EQUAL_PAIRS[request.param]
    return P, from_formula(eta, density, P.d)


def test_cells_against_slow_quadrature(equal_pair):
    P, Q = equal_pair
    exact = slow.cell_integrals(P, 0.13, fineness=3)
    assert Q.integrals(core.Rectangles(*slow.cells(0.13))) == close_to(exact)
    assert Q.bayes_risk() == pytest.approx((1 - exact[1:].sum()) / 2, abs=1e-4)


@pytest.mark.parametrize("side", [0.02, 0.003, 1e-4])
def test_boxes_on_the_boundary_however_small(equal_pair, side):
    P, Q = equal_pair
    centres = slow.boundary_points(P.boundary, 1500)
    centres += np.random.default_rng(0).uniform(-side, side, centres.shape) / 2
    boxes = core.Rectangles.at(*centres.T).grown(side / 2)
    ours, exact = (one.integrals(boxes)[1:].min(axis=0).sum() for one in (Q, P))
    assert ours == pytest.approx(exact, rel=0.005)


def test_reports_agree_with_the_family(equal_pair):
    P, Q = equal_pair
    X, y = Q.sample(1000, seed=1)
    rule, tree = core.HistogramRule(0.11).fit(X, y), core.PrunedTree().fit(X, y)
    for report in (
        lambda one: core.cell_report(one, rule).table["cost"],
        lambda one: core.pruning_report(one, tree)[["excess_risk", "approximation"]],
        lambda one: core.split_risks(one, rule, [0.043, 0.213])[["excess_risk", "far_signal"]],
    ):
        assert report(Q).to_numpy() == close_to(report(P).to_numpy())


def test_distance_outline_and_split(equal_pair):
    P, Q = equal_pair
    X = Q.sample(500)[0]
    assert Q.distance(X) == pytest.approx(slow.distance(P.boundary, X), abs=1e-3)
    x1, x2 = Q.outline()
    assert np.nanmax(np.abs(P.boundary.g(x1, x2))) < 1e-9
    length = np.nansum(np.hypot(np.diff(x1), np.diff(x2)))
    assert length == pytest.approx(np.nansum(np.hypot(*np.diff(P.outline()))), rel=0.01)
    for s, r in ((0.25, 0.125), (0.1, 0.07), (0.3, 0.1)):
        ours = core.near_far_split(Q, s, r)
        below, above = (core.near_far_split(P, s, r + step) for step in (-1e-3, 1e-3))
        assert ((below.near <= ours.near) & (ours.near <= above.near)).all()
        assert ((above.far <= ours.far) & (ours.far <= below.far)).all()


@pytest.mark.parametrize("miss", [0, 1e-5, 4e-4, 0.01])
def test_a_cut_beside_a_jump_costs_its_sliver(miss):
    Q = from_formula("0.2 + 0.6*(x1 > 0.3)")
    tree = core.PrunedTree(0).fit([[0.2 + miss, 0], [0.4 + miss, 0]], [-1, 1])
    assert core.excess_risk(Q, tree).value == pytest.approx(0.3 * miss, rel=1e-6, abs=0)


def test_two_gaussians_follow_the_normal_law():
    Q = from_formula(**core.EXAMPLE_FORMULAS["two_gaussians"], d=3)
    rng = np.random.default_rng(0)
    label = rng.choice([-1, 1], 60_000)
    X = rng.normal(label[:, None] * [0.3, 0.2], 0.1**0.5)
    label, X = (part[(np.abs(X) < 1).all(axis=1)] for part in (label, X))
    ours, y = Q.sample(40_000)
    for direction in ([1, 0], [0, 1], [1, -1]):
        assert stats.ks_2samp(ours[y > 0, :2] @ direction, X[label > 0] @ direction).pvalue > 1e-3
    assert Q.bayes_risk() == pytest.approx(np.mean(label * (X @ [0.3, 0.2]) < 0), abs=0.005)


@pytest.mark.parametrize("density", ["x1^2 + x2^2 < 0.25", "exp(-2000*(x1^2 + x2^2))"])
def test_a_density_with_a_jump_or_a_spike_is_sampled_correctly(density):
    squared = np.square(from_formula("1", density).sample(20_000)[0]).sum(axis=1)
    law = stats.uniform(0, 0.25) if "<" in density else stats.expon(scale=1 / 2000)
    assert stats.kstest(squared, law.cdf).pvalue > 1e-3


@pytest.mark.parametrize("name", core.EXAMPLE_FORMULAS)
def test_exact_and_estimated_risks_agree_on_the_examples(name):
    Q = from_formula(**core.EXAMPLE_FORMULAS[name])
    tree = DecisionTreeClassifier(max_depth=4, random_state=0).fit(*Q.sample(500))
    X, weight = Q.weighted_points(2**16, seed=3)
    estimate = np.abs(weight)[tree.predict(X) * weight < 0].sum()
    risk = core.excess_risk(Q, tree)
    assert risk.exact
    assert risk.value == pytest.approx(estimate, rel=0.02)


def test_a_seed_keeps_its_points_as_n_eta_and_d_change():
    Q, other = from_formula("(1 + x1)/2", "2 + x2"), from_formula("x2 > 0.123", "2 + x2")
    X, y = Q.sample(900, seed=4)
    assert all(np.array_equal(a, b[:50]) for a, b in zip(Q.sample(50, 4), (X, y), strict=True))
    assert np.array_equal(other.sample(900, seed=4)[0], X)
    wide, same = Q.with_dimension(5).sample(900, seed=4)
    assert np.array_equal(wide[:, :2], X)
    assert np.array_equal(same, y)
    assert not np.array_equal(Q.sample(900, seed=5)[0], X)


def test_it_is_a_value():
    Q = from_formula("(1 + x1*x2)/2", " 1 + x1^2", d=4)
    for again in (eval(f"core.{Q!r}"), pickle.loads(pickle.dumps(Q))):
        assert {again} == {Q}
    assert Q.with_dimension(2) != Q
    with pytest.raises(AttributeError, match="Make a new one"):
        Q.d = 3


def test_functions_race_alike_on_any_number_of_workers():
    Q = CustomDistribution(lambda X: X[:, 0] > X[:, 1], lambda X: 2 + X[:, :1], d=3)
    one, two = (
        core.race(Q, ns=[60], repeats=2, methods=["tree"], n_jobs=jobs).run() for jobs in (1, 2)
    )
    assert sorted(one["excess_risk"]) == sorted(two["excess_risk"])
    assert one["excess_risk"].between(0.01, 0.4).all()


def test_one_class_and_a_band_where_eta_is_one_half():
    one = from_formula("0.7")
    assert one.bayes_risk() == pytest.approx(0.3)
    assert one.distance([[0, 0]]) == np.inf
    assert len(one.outline()[0]) == 0
    assert core.near_far_split(one, 0.5, 0.2).far.all()
    band = from_formula("0.5 + 0.3*(x2 > 0.2) - 0.3*(x2 < -0.1)")
    assert band.distance([[0, 0.5], [0, -0.5], [0, 0]]) == pytest.approx([0.6, 0.7, 0.2], abs=1e-3)


def test_a_pattern_in_step_with_the_mesh_is_not_missed():
    assert from_formula("cos(256*pi*x1)^2").bayes_risk() == close_to(0.5 - 1 / np.pi)


@pytest.mark.parametrize(
    ("eta", "density", "words"),
    [
        ("0.5 + x1*(x1 > 0)*(x2 + 1)", "1", "from 0 to 1 .* at x1 = 1, x2 = 1 it is 2.5"),
        ("sqrt(x2)", "1", "x2 = -1 it is undefined"),
        ("9^9^9^9", "1", "it is infinite"),
        ("1.0000001", "1", "it is 1.0000001"),
        ("0.5", "hypot(x1 - 0.5, x2) - 0.1", "never negative .* at x1 = 0.5, x2 = 0 it is -0.1"),
        ("0.5", "1/abs(x1)", "finite .* at x1 = 0, "),
        ("0.5", "0", "no mass"),
        ("0.5", "x1 == x2", "no mass"),
    ],
)
def test_impossible_values_are_refused_with_their_place(eta, density, words):
    with pytest.raises(core.InputError, match=words):
        from_formula(eta, density)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: CustomDistribution("x1"), "use CustomDistribution.from_formula"),
        (lambda: CustomDistribution(lambda X: X), "give n real numbers"),
        (lambda: from_formula("1", d=1), "d must be"),
        (lambda: core.margin_constants(from_formula("1")), "needs declared exponents"),
        (lambda: core.margin_profile(from_formula("1")), "needs declared exponents"),
        (lambda: core.near_far_split(core.QuadrantDesign(), 0.5, 0.5), "on the cube"),
    ],
)
def test_other_refusals(call, words):
    with pytest.raises(core.InputError, match=words):
        call()


def test_a_jump_along_the_diagonals_of_fine_cells_halves_each():
    assert core.approximation_error(from_formula("x2 > x1"), 0.008) == close_to(0.008 / 4)


@pytest.mark.parametrize(
    "function",
    [
        lambda X: np.where((X**2).sum(axis=1) < 0.8, 0.9, 0.1),
        lambda X: X[:, -1] > 0,
        lambda X: X[:, 2] > 0,
        lambda X: X @ [1, 2, 3] > 0,
    ],
)
def test_a_function_of_further_columns_is_refused(function):
    with pytest.raises(core.InputError, match=r"eta depends on .*subclass core.Distribution"):
        CustomDistribution(function, d=3)
    with pytest.raises(core.InputError, match="density depends on columns"):
        CustomDistribution(lambda X: 0.5, function, d=3)


@pytest.mark.parametrize(
    "function", [lambda X: X @ [1, 2] > 0, lambda X: X[:, :2].sum(axis=1) > 0, lambda X: 1]
)
def test_a_function_of_two_columns_is_accepted_in_any_dimension(function):
    X, y = CustomDistribution(function, d=5).sample(50)
    assert np.all((y > 0) == function(X[:, :2]))
