"""Theorems 3.5 and 3.6 and section 4 of [BS], written out again from the paper."""

import itertools
import math

import numpy as np
import pytest
from scipy.optimize import minimize_scalar

import core
from core import Corner, HistogramBound, MarginConstants, MarginDistribution, NoiseRegion
from tests.core import slow


@pytest.fixture(params=range(8))
def bound(request):
    rng = np.random.default_rng(request.param)
    alpha, gamma, d = rng.uniform(0.2, 4), rng.uniform(0.1, 4), int(rng.integers(2, 7))
    return HistogramBound(MarginConstants(alpha, gamma, d, *rng.uniform(0.3, 6, 6)), tau=2.5)


def minimise(f):
    found = minimize_scalar(lambda t: math.log(f(math.exp(t))), bracket=(-2, 0), tol=1e-10)
    return math.exp(found.x), math.exp(found.fun)


def proof_constants(k):
    """θ, V, c₁ and c₄. V is the least of the right side of (36), at an excess risk of 1."""
    c2 = minimise(lambda t: 1 / t + k.c_me**k.alpha * (k.c_lc * t) ** (k.alpha / k.gamma))[1]
    c1, c4 = max(k.c_lc, 2**k.gamma), 2 * max(12 * k.boundary_measure, 1)
    return k.alpha / (k.alpha + k.gamma), max(1, c2), c1, c4


def test_the_terms_of_44(bound):
    k, tau, n, s, r = bound.constants, bound.tau, 1e7, 0.3, 0.45
    theta, V, c1, c4 = proof_constants(k)
    near = 4 * (8 * V * (c4 * r * s**-k.d + tau) / n) ** (1 / (2 - theta))
    far = 32 * c1 * (8 ** (k.d + 1) * s**-k.d + tau) / (r**k.gamma * n)
    terms = bound.approximation(s), bound.near(n, s, r), bound.far(n, s, r)
    assert terms == pytest.approx((6 * (k.c_mne * s) ** (k.alpha + k.gamma), near, far))


def test_25_minimises_over_r_and_11_and_12_follow(bound):
    k, n, s = bound.constants, 1e14, 0.2
    theta, V, c1, c4 = proof_constants(k)
    load, c5, c6 = bound.tau / (s**k.d * n), 16 * V * c4, 64 * 8 ** (k.d + 1) * c1
    r, least = minimise(lambda r: 4 * (c5 * r * load) ** (1 / (2 - theta)) + c6 * load / r**k.gamma)
    assert bound.balanced_r(n, s) == pytest.approx(r, rel=1e-5)
    x = k.gamma * (2 - theta)  # The proof's last step rounds 1 + x up to 2·max(x, 1).
    estimation = least * 2 * max(x, 1) / (1 + x)
    assert bound.bound(n, s) - bound.approximation(s) == pytest.approx(estimation, rel=1e-5)
    c12 = 128 * 8 ** (k.d + 1) * c1 * max(x, 1) * bound.c_r**-k.gamma
    assert bound.c_bound == pytest.approx(c12)


def test_conditions_9_and_10(bound):
    k, tau, c, seen = bound.constants, bound.tau, bound.c_r, set()
    e = (1 + k.gamma) * (k.alpha + k.gamma) + k.gamma**2
    for n, s in itertools.product(10.0 ** np.arange(1, 280, 3), np.geomspace(1e-9, 1, 12)):
        nine = s <= c ** (e / (e + k.d * k.gamma)) * (tau / n) ** (k.gamma / (e + k.d * k.gamma))
        ten = s**k.d * n >= tau * (c / min(k.delta_star / 3, 1)) ** (e / k.gamma)
        assert bound.conditions(n, s) == (nine, ten)
        seen.add((nine, ten))
    assert seen >= {(True, True), (True, False), (False, True)}


def test_the_schedule_minimises_11_and_gives_the_rate_13(bound):
    k, ns = bound.constants, (1e10, 1e20)
    sides, risks = zip(*(minimise(lambda s, n=n: bound.bound(n, s)) for n in ns), strict=True)
    assert [bound.schedule(n) for n in ns] == pytest.approx(sides, rel=1e-5)
    rate = (k.alpha + k.gamma) / (k.alpha + 2 * k.gamma + k.d - k.gamma / (1 + k.gamma))
    assert math.log10(risks[0] / risks[1]) / 10 == pytest.approx(rate)
    assert core.rate_exponents(k.alpha, k.gamma, k.d)["histogram"] == pytest.approx(rate)


@pytest.mark.parametrize("level", [1e-3, 1, 1e300])
def test_the_first_useful_n_is_the_first(bound, level):
    """A scan of s finds a proved bound below the level just after that n, and none just before."""

    def useful(n):
        sides = np.geomspace(min(bound.best_side(first) / 3, 0.1), 1, 1500)
        return any(all(bound.conditions(n, s)) and bound.bound(n, s) < level for s in sides)

    first = bound.first_useful_n(level)
    assert bound.least_bound(first) < level
    assert useful(first * 1.1)
    assert not useful(first / 1.001)


def test_the_theorem_says_something_long_before_s_n_is_allowed():
    bound = HistogramBound(core.margin_constants(MarginDistribution()))
    assert bound.conditions(1e8, 0.2) == (True, True)
    assert bound.least_bound(1e8) <= bound.bound(1e8, 0.2) == pytest.approx(0.456, rel=0.01)
    assert bound.first_useful_n() == pytest.approx(3.6e7, rel=0.02)
    assert bound.first_scheduled_n() == pytest.approx(7.3e8, rel=0.02)


def test_s_n_meets_the_conditions_from_the_first_scheduled_n(bound):
    first = bound.first_scheduled_n()
    for factor in (1e-3, 0.99, 1.01, 1e3):
        n = first * factor
        assert all(bound.conditions(n, bound.schedule(n))) == (factor > 1)


def test_true_risks_at_sizes_beyond_the_usual_limit():
    """Irrelevant coordinates only thin out the cells, so a smaller n at d = 2 has the same risk.

    With far more points than that to a cell, only the approximation error is left.
    """
    plane, cube = (MarginDistribution(d=d) for d in (2, 10))
    table = core.risks_under_bound(cube, [1e16, 1e60, 1e200])
    early, late, beyond = table.itertuples()
    s = min(early.s_n, 1)
    thinned = core.expected_excess_risk(plane, round(early.n * (s / 2) ** 8), s)
    assert early.excess_risk_at_s_n == pytest.approx(thinned, rel=0.01)
    assert math.isnan(early.excess_risk)
    assert late.excess_risk == pytest.approx(core.approximation_error(plane, late.best_s), rel=0.01)
    assert np.isnan([beyond.excess_risk, beyond.excess_risk_at_s_n]).all()


def test_the_bound_is_above_the_exact_risk_wherever_it_is_proved():
    proved = informative = 0
    for seed in range(15):
        rng = np.random.default_rng(seed)
        alpha, gamma = rng.uniform(0.2, 2), rng.uniform(0.5, 3)
        P = MarginDistribution(slow.SHAPES[seed % 5], alpha, gamma, d=2 + seed % 2)
        bound = HistogramBound(core.margin_constants(P), tau=1 + seed % 3)
        for n, s in itertools.product((10**9, 10**12, 10**15), (0.3, 0.11, 0.03)):
            if all(bound.conditions(n, s)):
                r = bound.balanced_r(n, s)
                terms = bound.approximation(s) + bound.near(n, s, r) + bound.far(n, s, r)
                assert core.expected_excess_risk(P, n, s) <= terms <= bound.bound(n, s)
                proved, informative = proved + 1, informative + (bound.bound(n, s) < 0.5)
    assert proved >= 50
    assert informative >= 25


def test_at_gamma_zero_every_quantity_is_its_limit():
    at, near = (HistogramBound(MarginConstants(1, g, 2, 1, 1, 2, 1, 2, 1)) for g in (0, 1e-9))
    ours, limit = (
        (b.V, b.c_bound, b.bound(1e8, 0.1), b.schedule(1e8), b.far(1e8, 0.1, 0.2))
        for b in (at, near)
    )
    assert ours == pytest.approx(limit, rel=1e-6)
    assert at.conditions(1e8, 0.1) == near.conditions(1e8, 0.1) == (False, True)
    assert at.first_useful_n() == math.inf


def test_the_balance_in_r_adds_all_three_terms_and_finds_the_least_allowed_sum(bound):
    n, s = 1e9, 0.05
    found = bound.balance_r(n, s)

    def total(r):
        return bound.approximation(s) + bound.near(n, s, r) + bound.far(n, s, r)

    assert found.table["total"].tolist() == pytest.approx([total(r) for r in found.table["r"]])
    allowed = np.geomspace(s, min(bound.constants.delta_star / 3, 1), 500)
    assert found.least == pytest.approx(min(map(total, allowed)), rel=1e-4)
    assert not found.is_guide


def test_no_r_is_allowed_if_cells_are_wider_than_the_largest_r():
    tight = HistogramBound(MarginConstants(1, 1, 2, 1, 1, 2, 1, 2, delta_star=0.3))
    assert tight.balance_r(1000, 0.11).least == math.inf
    assert tight.balance_r(1000, 0.09).least < math.inf


@pytest.fixture
def guide(bound):
    return core.HistogramGuide(bound.constants.alpha, bound.constants.gamma, bound.constants.d, 2.5)


@pytest.mark.parametrize("n", [1e3, 1e12, 1e40])
def test_the_allowed_sides_are_those_that_meet_9_and_10(bound, guide, n):
    for theorem in (bound, guide):
        low, high = theorem.balance_s(n).allowed
        for s in np.geomspace(1e-9, 2, 60):
            assert all(theorem.conditions(n, s)) == (low <= s <= high)


@pytest.mark.parametrize("n", [1e12, 1e100, 1e300])
def test_the_balance_in_s_finds_the_least_allowed_sum_at_any_sample_size(bound, guide, n):
    for theorem in (bound, guide, core.HistogramGuide(alpha=guide.alpha, gamma=0, d=guide.d)):
        found = theorem.balance_s(n)
        low, high = found.allowed
        if low > high:
            assert found.least == math.inf
            continue
        sides = np.clip(found.balanced * np.geomspace(0.1, 10, 2001), low, high)
        scanned = min(theorem.approximation(s) + theorem.estimation(n, s) for s in sides)
        assert found.least == pytest.approx(scanned, rel=1e-4, abs=0)


def test_the_guide_has_the_theorems_exponents(bound, guide):
    def ratios(n, s, r):
        calls = {"approximation": (s,), "near": (n, s, r), "far": (n, s, r), "schedule": (n,)}
        calls |= {"balanced_r": (n, s), "estimation": (n, s)}
        return [getattr(bound, name)(*at) / getattr(guide, name)(*at) for name, at in calls.items()]

    assert ratios(1e9, 1e-3, 0.3) == pytest.approx(ratios(1e14, 2e-4, 0.07), rel=1e-4)


def test_the_guide_balances_equal_terms_and_reaches_the_rate_13(guide):
    n, s = 1e8, guide.schedule(1e8)
    r = guide.balanced_r(n, s)
    terms = [guide.near(n, s, r), guide.far(n, s, r), guide.estimation(n, s)]
    assert terms == pytest.approx([guide.approximation(s)] * 3)
    table, beta = guide.against_n([2.5, 25]), guide.alpha + guide.gamma
    slopes = -np.diff(np.log10(table[["guide", "unsplit", "root_n"]]), axis=0)[0]
    unsplit = beta + guide.gamma + guide.d
    gain = guide.gamma / (1 + guide.gamma)
    assert slopes == pytest.approx([beta / (unsplit - gain), beta / unsplit, 0.5])
    assert "bound" not in table


@pytest.mark.parametrize("wrong", [{"alpha": 0}, {"gamma": -1}, {"d": 1.5}, {"tau": 0.5}])
def test_the_guide_refuses_what_the_theorem_does(wrong):
    with pytest.raises(core.InputError, match=next(iter(wrong))):
        core.HistogramGuide(**{"alpha": 1, "gamma": 1} | wrong)


def test_just_the_assumptions_that_no_setting_breaks_hold_by_construction():
    regions = (), (NoiseRegion((0.5, 0.5)),), (NoiseRegion((0.5, 0.5)),) * 2
    settings = itertools.product((core.Line(), Corner()), (0.2, 1, 4), (0, 1, 4), regions)
    tables = [
        core.check_assumptions(MarginDistribution(*one[:3], noise=one[3])) for one in settings
    ]
    held = np.array([table["holds"] for table in tables])
    assert (held.all(axis=0) == tables[0]["by_construction"]).all()
    assert held.any(axis=0).all()


@pytest.mark.parametrize(("alpha", "gamma", "d"), [(1, 1, 2), (0.2, 0.5, 3), (3, 0.3, 10)])
def test_the_comparisons_of_section_4(alpha, gamma, d):
    def denominators(alpha):
        rates = core.rate_exponents(alpha, gamma, d)
        return {key: (alpha + gamma) / rate for key, rate in rates.items()}

    ours, uniform, gain = denominators(alpha), denominators(1), gamma / (1 + gamma)
    assert ours["svm"] - ours["histogram"] == pytest.approx(gain)
    assert ours["plug_in"] - ours["histogram"] == pytest.approx(gain * (2 + gamma))  # (17)
    assert ours["plug_in_dense"] - ours["histogram"] == pytest.approx(gain - alpha)
    assert uniform["histogram"] == pytest.approx(1 + 2 * gamma + d - gain)  # (18)
    assert uniform["histogram"] - uniform["adaptive_tree_uniform"] == pytest.approx(
        1 - gain
    )  # (19)
    assert ours["adaptive_tree"] - ours["histogram"] == pytest.approx(gain)  # (20)
    assert uniform["plug_in_minimax"] - uniform["histogram"] == pytest.approx(gain)  # (21)
    assert ours["histogram_no_control"] == pytest.approx(ours["plug_in_minimax"])  # (22)


def test_without_lower_control_the_rate_balances_the_inequality_after_22():
    P = MarginDistribution(noise=(NoiseRegion((-0.45, 0.55), flatness=16),))
    theta = P.q / (P.q + 1)
    early, late = (
        minimise(lambda s, n=n: s**P.beta + (s**P.d * n) ** (-1 / (2 - theta)))[1]
        for n in (1e5, 1e6)
    )
    found = core.guarantees(P).set_index("key").loc["histogram_no_control", "exponent"]
    assert found == pytest.approx(math.log10(early / late))
    assert found == pytest.approx(0.346, abs=5e-4)


HOELDER = ["plug_in", "plug_in_dense", "plug_in_minimax", "adaptive_tree", "adaptive_tree_uniform"]


@pytest.mark.parametrize(
    ("P", "reasons"),
    [
        (MarginDistribution(), {"penalized_tree": "not a tree"}),
        (MarginDistribution(Corner(), gamma=0), dict.fromkeys(HOELDER, "jumps")),
        (MarginDistribution(Corner(), gamma=2), dict.fromkeys(HOELDER, "γ ≤ 1")),
        (
            MarginDistribution(Corner(), alpha=2),
            {"plug_in_dense": "falls to 0", "adaptive_tree_uniform": "uniform"},
        ),
        (
            MarginDistribution(Corner(), alpha=0.5),
            {"plug_in_minimax": "unbounded", "adaptive_tree_uniform": "uniform"},
        ),
        (
            MarginDistribution(Corner(), noise=(NoiseRegion((0.5, 0.5)),)),
            dict.fromkeys(["histogram", "svm", "adaptive_tree_uniform"], "lower control"),
        ),
    ],
)
def test_guarantees_say_why_they_do_not_apply(P, reasons):
    table = core.guarantees(P).set_index("key")
    assert set(table.index[~table["applies"]]) == set(reasons)
    assert all(reason in table.loc[key, "why_not"] for key, reason in reasons.items())
    assert table["applies"].is_monotonic_decreasing
    assert table.loc[table["applies"], "exponent"].round(9).is_monotonic_decreasing


def test_a_balance_prints_its_finding_and_says_when_it_is_no_bound():
    # With α = γ = 1 and d = 2, the guide's r is (s²·n)^(−1/5).
    guide = core.HistogramGuide(alpha=1, gamma=1).balance_r(n=3200, s=0.1)
    assert repr(guide) == (
        "<Balance of the guide (no bound): balanced r=0.5, allowed from 0.1 to 1, "
        f"least total {guide.least:.3g}>"
    )
    jump = core.HistogramBound(core.margin_constants(core.MarginDistribution(gamma=0)))
    assert repr(jump.balance_s(n=1000)).startswith("<Balance of the bound: balanced s=")
    assert repr(jump.balance_s(n=1000)).endswith("no s is allowed>")


def test_the_guide_takes_a_whole_float_for_its_dimension():
    assert core.HistogramGuide(1, 1, d=2.9999999999999996) == core.HistogramGuide(1, 1, d=3)


def test_a_published_rate_that_ties_with_a_derived_one_counts_in_either_order():
    P, keys = MarginDistribution(), ["adaptive_tree_uniform", "staircase_tree"]
    exponents = core.rate_exponents(alpha=1, gamma=1, d=2)
    assert exponents[keys[0]] == pytest.approx(exponents[keys[1]])
    for order in (keys, keys[::-1]):
        assert core.guarantee_grid(P, [1], [1], order)["derived"].tolist() == [""]
