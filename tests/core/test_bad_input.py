"""Refusals name the parameter, its range and the value. The sliders' corners all work."""

import itertools
import math
import re
from functools import partial

import numpy as np
import pytest

import core
from core import Checker, Circle, Corner, Line, MarginDistribution, NoiseRegion, Wave
from core.theory.bounds import MarginConstants

P = MarginDistribution()
X, Y = P.sample(30)
RULE = core.HistogramRule().fit(X, Y)
BOUND = core.HistogramBound(MarginConstants(1, 1, 2, 1, 1, 1, 1, 2, 1))
region = partial(NoiseRegion, (0, 0))

NUMBERS = [
    *((MarginDistribution, name, 0) for name in ("alpha", "contrast", "width")),
    (MarginDistribution, "gamma", -1),
    (MarginDistribution, "contrast", 1.1),
    (MarginDistribution, "d", 1),
    (Line, "slope", 1000),
    (Line, "offset", 2),
    (Wave, "amplitude", 2),
    (Wave, "frequency", 0),
    (Circle, "radius", 1.5),
    (region, "radius", 0),
    (region, "depth", 1.1),
    (region, "flatness", 0.5),
    (P.sample, "n", 2.5),
    (partial(P.sample, 5), "seed", -1),
    (lambda s: core.HistogramRule(s).fit(X, Y), "s", 0),
    (partial(core.approximation_error, P), "s", 3),
    (partial(core.expected_excess_risk, P, s=0.1), "n", 0),
    (partial(core.exact_learning_curve, P, [10]), "s", -1),
    (partial(core.exact_learning_curve, P, [10]), "tau", 0),
    (partial(core.near_far_split, P, 0.1), "r", 0),
    (partial(core.excess_risk, P, RULE), "points", 1),
    (partial(core.rate_exponents, gamma=1, d=2), "alpha", 0),
    (partial(core.HistogramBound, BOUND.constants), "tau", 0.5),
    (BOUND.approximation, "s", -1),
    (BOUND.schedule, "n", 0),
    (BOUND.variance_factor, "r", 0),
    (BOUND.first_useful_n, "level", 0),
    (partial(BOUND.near, 10, 0.1), "r", -1),
    (partial(BOUND.far, s=0.1, r=0.1), "n", 0),
    (partial(BOUND.bound, 10), "s", 0),
]


@pytest.mark.parametrize(("call", "name", "impossible"), NUMBERS)
def test_bad_numbers(call, name, impossible):
    for value in (impossible, math.nan, math.inf, -math.inf, None, "1", True, [1], 1j):
        allowed = r"(a number in [\[(].+[\])]|an integer .*\d|one of .+)"
        message = f"^{name} must be {allowed}; got {re.escape(repr(value))}"
        with pytest.raises(core.InputError, match=message):
            call(**{name: value})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: MarginDistribution(Line), "boundary must .* got <class"),
        (lambda: MarginDistribution(noise=region()), "noise must be a tuple .* got NoiseRegion"),
        (lambda: Corner((1, 0)), r"at\[0\] must .*\(-1, 1\); got 1"),
        (lambda: Checker(0.3), "at must be two numbers .* got 0.3"),
        (lambda: NoiseRegion((0, math.nan)), r"center\[1\] must .* got nan"),
        (lambda: P.eta([0, 0]), r"X must have shape \(n, 2\).* got shape \(2,\)"),
        (lambda: P.eta(np.empty((0, 2))), r"X must .* got shape \(0, 2\)"),
        (lambda: P.eta([[0, math.inf]]), "X must be finite; got inf"),
        (lambda: P.eta([["a", "b"]]), "X must be an array of numbers .* got .*'a'"),
        (lambda: P.distance([[0, 1], [0]]), "X must be an array of numbers"),
        (lambda: P.distance([[0, 1.5]]), "X must lie in the cube .* got 1.5"),
        (lambda: P.sample(10**10), "n = 10000000000.* limit"),
        (lambda: core.near_far_split(P, 1e-6, 0.1), "s = 1e-06 .* limit"),
        (lambda: core.cell_report(P, core.HistogramRule(1e-6).fit(X, Y)), "s = 1e-06 .* limit"),
        (lambda: core.cell_report(P, core.PrunedTree()), "rule must .* got PrunedTree"),
        (lambda: core.split_risks(P, RULE, []), r"radii must .* got \[\]"),
        (lambda: core.risk_against_s(P, 10, 0.1), "sides must .* got 0.1"),
        (lambda: core.exact_learning_curve(P, 100), "ns must .* got 100"),
        (lambda: core.local_slopes([1, 2]), r"curve must .* got \[1, 2\]"),
        (lambda: core.local_slopes(core.exact_learning_curve(P, [9, 9])), "n must differ"),
        (lambda: core.margin_profile(P, "q"), "kind must be one of .* got 'q'"),
        (lambda: core.HistogramBound(P), "constants must .* got MarginDistribution"),
        (lambda: core.excess_risk(P, "tree"), "classifier must .* got 'tree'"),
        (lambda: core.excess_risk(P, core.HistogramRule()), "not fitted"),
        (lambda: core.excess_risk(MarginDistribution(d=3), RULE), "d = 3 columns; got 2"),
        (lambda: core.HistogramRule(outside="wrap").fit(X, Y), "outside must .* got 'wrap'"),
        (lambda: core.HistogramRule().fit(X * math.nan, Y), "X contains NaN"),
        (lambda: core.HistogramRule().fit(X[:0], Y[:0]), "0 sample"),
        (lambda: core.HistogramRule().fit(X, Y[1:]), r"\[30, 29\]"),
        (lambda: core.HistogramRule().fit(X, np.arange(30) % 3), "two classes; got 3"),
        (lambda: RULE.predict([[0, 2]]), "X must lie in the cube .* got 2"),
        (
            lambda: core.HistogramBound(
                core.margin_constants(MarginDistribution(noise=[region()]))
            ),
            "needs lower control",
        ),
    ],
)
def test_other_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    ("call", "rest"),
    [
        (core.approximation_error, [0.1]),
        (core.expected_excess_risk, [10, 0.1]),
        (core.exact_learning_curve, [[10]]),
        (core.near_far_split, [0.1, 0.1]),
        (core.excess_risk, [RULE]),
        (core.cell_report, [RULE]),
        (core.margin_constants, []),
        (core.margin_masses, [[0.1]]),
        (core.margin_profile, []),
        (core.control_profile, []),
        (core.check_assumptions, []),
        (core.guarantees, []),
    ],
)
def test_a_boundary_is_not_a_distribution(call, rest):
    with pytest.raises(core.InputError, match=r"P must be .* got Line"):
        call(Line(), *rest)


EXTREME_SHAPES = [
    Line(3, -0.9),
    Wave(0.9, 0.5),
    Circle(0.15),
    Corner((0.8, 0.8)),
    Checker((-0.8, 0)),
]
EXTREME_NOISE = [(), (region(1, 0.99, 16),), (region(0.1, 1, 1), NoiseRegion((1, 1), 1, 1, 16))]


@pytest.mark.parametrize(
    ("case", "corner"), list(enumerate(itertools.product((0.2, 4), (0, 4), (0.1, 1), (0.05, 1.5))))
)
def test_corners_of_the_sliders_give_sound_numbers(case, corner):
    d = (2, 10)[case // 3 % 2]
    P = MarginDistribution(EXTREME_SHAPES[case % 5], *corner, d, EXTREME_NOISE[case % 3])
    assert 0 <= P.bayes_risk() <= 0.5
    most = 1 - 2 * P.bayes_risk() + 1e-4
    rule = core.HistogramRule(0.3).fit(*P.sample(20))
    tables = [core.risk_against_s(P, n, [0.02, 1]).drop(columns="s") for n in (1, 10**9)]
    tables.append(core.split_risks(P, rule, [0.01, 1])[["excess_risk", "near", "far", "neither"]])
    tables.append(core.exact_learning_curve(P, [10**9], 0.99)["excess_risk"])
    assert all(((table >= 0) & (table <= most)).all(axis=None) for table in tables)
    assert (core.margin_profile(P, "noise").table["log10_mass"] < 0.01).all()
    assert core.control_profile(P).notna().all(axis=None)
    assert (core.guarantees(P)["exponent"] >= 0).all()
    if P.has_lower_control:
        bound = core.HistogramBound(core.margin_constants(P))
        assert bound.first_useful_n() > 1


def test_the_bound_never_overflows_at_the_corners():
    corners = itertools.product((0.2, 4), (0, 0.01, 4), (2, 10), (1e-3, 1e3), (1, 1e6))
    for alpha, gamma, d, c, c_lc in corners:
        bound = core.HistogramBound(MarginConstants(alpha, gamma, d, c, c, c_lc, c, 2**d, 0.5), 10)
        assert bound.first_useful_n() >= 1
        for n, s in itertools.product((1, 1e9, 1e300), (1e-40, 0.02, 1)):
            values = bound.bound(n, s), bound.near(n, s, 0.01), bound.far(n, s, 0.01)
            assert all(value >= 0 for value in (*values, bound.schedule(n), bound.balanced_r(n, s)))


@pytest.mark.parametrize("s", [1e-5, 1e-9])
def test_cells_too_small_to_hold_a_point_say_plus_one(s):
    P = MarginDistribution(Line(0.37, 0), gamma=0, contrast=0.8, d=10)
    assert core.expected_excess_risk(P, 1000, s) == pytest.approx(0.4, rel=0.005)
