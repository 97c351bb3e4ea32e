"""Every prediction and claim in our lessons. A claim beside a slider is tested along it."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import core
from margin_lab.views import catalogue
from tests.margin_lab.lessons.course import LESSONS, after, along, report, right_choice, scenes


def check_answer(key, earlier, later):
    """The choices run from less to more. A change of under 1% counts as none."""
    assert LESSONS[key].answer == (later > 0.99 * earlier) + int(later > 1.01 * earlier)


def rises(values):
    return all(a < b for a, b in pairwise(values))


def falls(values):
    return all(a > b for a, b in pairwise(values))


def bars(ranking):
    """The guarantees that apply, by the names on their bars."""
    return ranking.table[ranking.table["applies"]].set_index("name")["exponent"]


def test_more_points_leave_the_bayes_risk():
    a, b = scenes("bayes")
    assert len(b.y) > len(a.y)
    check_answer("bayes", *(np.minimum(e := one.P.eta(b.X), 1 - e).mean() for one in (a, b)))
    assert after("bayes", n=4).bayes_risk == b.bayes_risk
    assert falls(one.bayes_risk for one in along("bayes", "contrast", every=3))


def test_small_cells_trade_approximation_for_estimation():
    a, b = scenes("cell_size")
    check_answer("cell_size", a.excess_risk, b.excess_risk)
    assert (a.X == b.X).all()
    assert b.approximation < a.approximation
    assert b.estimation > a.estimation
    assert b.curve["s"].min() < b.best_s < b.curve["s"].max()
    sides = catalogue.CONTROLS["s"].grid
    assert b.best_s == min(sides, key=lambda s: core.expected_excess_risk(b.P, len(b.y), s))


@pytest.mark.parametrize("key", ["alpha", "gamma"])
def test_the_sample_and_the_mean_fall_together(key):
    a, b = scenes(key)
    check_answer(key, a.excess_risk, b.excess_risk)
    check_answer(key, *(core.expected_excess_risk(one.P, len(one.y), one.s) for one in (a, b)))


def test_alpha_moves_the_points_and_leaves_eta():
    a, b = scenes("alpha")
    assert (a.P.eta(a.X) == b.P.eta(a.X)).all()
    assert (a.P.distance(a.X) < 0.1).mean() > 0.25 > 0.02 > (b.P.distance(b.X) < 0.1).mean()
    reports = along("alpha", "alpha", every=19)
    assert falls((one.P.distance(one.X) < 0.1).mean() for one in reports)
    assert all(one.approximation > 0 for one in reports)
    assert not falls(after("alpha", alpha=alpha).excess_risk for alpha in (3.0, 3.5))
    assert falls(
        core.expected_excess_risk(replace(b.P, alpha=alpha), len(b.y), b.s)
        for alpha in catalogue.CONTROLS["alpha"].grid
    )


def test_gamma_raises_the_bayes_risk_and_cheapens_the_boundary():
    a, b = scenes("gamma")
    assert np.abs(2 * a.P.eta(a.X) - 1).min() > 0.8
    assert a.P.bayes_risk() == pytest.approx(0.05)  # Massart's condition leaves labels noisy.
    assert b.P.bayes_risk() > a.P.bayes_risk()
    assert b.approximation < a.approximation / 10
    reports = along("gamma", "gamma", every=8)
    assert rises(one.P.bayes_risk() for one in reports)
    assert falls([*(one.approximation for one in reports), 0])


def test_gamma_raises_beta_and_lowers_q_and_alpha_raises_both():
    def slopes(one):
        masses = core.margin_masses(one.P, [0.001, 0.002])
        return np.log2(masses.iloc[1] / masses.iloc[0])[["margin", "margin_noise", "noise"]]

    a, b = scenes("exponents")
    for one in (a, b):
        assert list(slopes(one)) == pytest.approx([one.P.alpha, one.P.beta, one.P.q], rel=0.02)
    assert slopes(b)["margin_noise"] > slopes(a)["margin_noise"]
    assert slopes(b)["noise"] < slopes(a)["noise"]
    assert right_choice("exponents") == "β rises and q falls"
    for one in (*along("exponents", "gamma", every=40), *along("exponents", "alpha", every=76)):
        alpha, gamma = one.P.alpha, one.P.gamma
        expected = [alpha, alpha + gamma, alpha / gamma if gamma else math.inf]
        assert list(one.exponents["measured"][:3]) == pytest.approx(expected, rel=0.02)


def test_far_cells_are_many_and_soon_right():
    a, b = scenes("near_far")
    assert a.far_cells > 2 * a.near_cells
    assert a.far_share > 0.5
    assert b.far_share < 0.02
    assert right_choice("near_far") == "Nearly all on near cells"
    assert after("near_far", r=0.01, n=200_000).far_risk == 0
    assert rises(after("near_far", r=r).near_cells for r in (0.05, 0.1, 0.2))


def test_halving_r_quadruples_a_factor_that_no_far_cell_passes():
    a, b = scenes("variance")
    assert b.split.far.sum() > a.split.far.sum()
    assert b.limit == pytest.approx(4 * a.limit)
    assert right_choice("variance") == "It grows fourfold"
    for one in along("variance", "gamma", every=20):
        ratios = one.ratios
        assert list(ratios["limit"] * ratios["r"] ** one.P.gamma) == pytest.approx(
            [one.limit * one.r**one.P.gamma] * len(ratios)
        )
        assert not (ratios["worst_ratio"] > ratios["limit"] * (1 + 1e-9)).any()


def test_the_mean_risk_on_the_far_cells_falls_at_least_like_one_over_n():
    a, _ = scenes("variance")
    far_risks = []
    for n in (1000, 4000, 16_000):
        rules = (core.HistogramRule(a.s).fit(*a.P.sample(n, seed=seed)) for seed in range(3))
        far_risks.append(sum(core.split_risks(a.P, one, [a.r])["far"].item() for one in rules))
    assert all(later <= earlier / 4 for earlier, later in pairwise(far_risks))


def test_twenty_times_rarer_exceptions_raise_the_quantile_less_than_twofold():
    a, b = scenes("probability")
    assert len(a.risks) == 1000
    assert a.share_of_samples == 0.9
    assert (1 - a.share_of_samples) / (1 - b.share_of_samples) == pytest.approx(20)
    others = core.sample_risks(a.P, a.n, s=0.25, repeats=5000, seed=1)
    quantiles = np.quantile(others, [a.share_of_samples, b.share_of_samples])
    assert [a.quantile, b.quantile] == pytest.approx(quantiles, rel=0.1)
    assert a.quantile < b.quantile < 2 * a.quantile
    assert right_choice("probability") == "It rises, but less than twofold"


@pytest.mark.parametrize("tau", [1.0, 6.0, 10.0])
def test_the_bound_is_first_below_one_at_the_n_that_is_quoted(tau):
    one = after("probability", tau=tau)
    theorem = core.HistogramBound(core.margin_constants(one.P), tau)

    def is_proved_below_one(n):
        sides = np.geomspace(0.01, 1, num=400)
        return any(all(theorem.conditions(n, s)) and theorem.bound(n, s) < 1 for s in sides)

    assert is_proved_below_one(1.2 * one.first_useful_n)
    assert not is_proved_below_one(one.first_useful_n / 1.2)
    assert one.bound > 1000 * one.quantile  # The constants cost far more than τ does.


def test_the_true_exponent_passes_the_guarantee():
    a, b = scenes("guarantee")
    assert a.histogram_guarantee == pytest.approx(b.histogram_guarantee)
    check_answer("guarantee", a.histogram_guarantee, b.histogram_slope)
    assert bars(a)["Histogram"] == a.histogram_guarantee
    for one in along("guarantee", "gamma", every=80):
        risks = one.curve("histogram").set_index("n")["excess_risk"]
        assert one.histogram_slope == pytest.approx(math.log10(risks[10**6] / risks[10**9]) / 3)
    steep = after("guarantee", gamma=4.0)
    assert 0.95 < steep.histogram_slope / steep.histogram_guarantee < 1


def test_an_empty_margin_crosses_a_half():
    a, b = scenes("fast_rates")
    assert a.histogram_slope < 0.45
    assert b.histogram_guarantee > 0.55
    assert b.P.q == b.P.alpha / b.P.gamma
    check_answer("fast_rates", 0.5, b.histogram_slope)


def test_the_histogram_s_exponent_is_that_of_13_and_grows_with_alpha_towards_one():
    alphas = [0.2, 1, 4, 1e6]
    for gamma, d in ((0, 2), (1, 2), (4, 10)):
        exponents = [core.rate_exponents(alpha, gamma, d)["histogram"] for alpha in alphas]
        stated = [(a + gamma) / (a + 2 * gamma + d - gamma / (1 + gamma)) for a in alphas]
        assert exponents == pytest.approx(stated)
        assert rises(exponents)
        assert exponents[-1] == pytest.approx(1, abs=1e-4)


def test_only_the_deeper_patch_touches_a_half():
    a, b = scenes("critical")
    shallow, deep = (
        report(links[0]).P for links in (LESSONS["critical"].before, LESSONS["critical"].after)
    )
    centre = [deep.noise[0].center]
    assert shallow.eta(centre)[0] > deep.eta(centre)[0] == 0.5
    assert (a.histogram_guarantee, b.histogram_guarantee) == pytest.approx((4 / 9, 3 / 8))
    check_answer("critical", a.histogram_guarantee, b.histogram_guarantee)
    assert [name for name in bars(b).index if "Histogram" in name] == [
        "Histogram, no lower control"
    ]
    for depth in (0, 0.3, 0.99):
        patch = report(f"/rates?noise=-0.55,0.62,0.35,{depth},4")
        assert patch.histogram_guarantee == a.histogram_guarantee


def test_the_bars_between_the_plug_in_s_and_the_histogram_s_are_the_ones_explained():
    a, b = scenes("plug_in")
    drawn = bars(a)
    assert drawn["Plug-in"] == b.plug_in_guarantee
    between = drawn[(drawn > drawn["Plug-in"]) & (drawn < drawn["Histogram"])]
    assert list(between) == pytest.approx([drawn["Gaussian SVM"]] * len(between))
    assert {"Plug-in, minimax", "Histogram, no lower control"} <= set(between.index)


def test_plug_in_rules_win_with_a_wider_window_and_a_worse_guarantee():
    a, b = scenes("plug_in")
    assert b.plug_in_guarantee < a.histogram_guarantee
    for rival in (b.curve("neighbours"), b.curve("window")):
        last = b.curve("histogram").iloc[-1], rival.iloc[-1]
        assert [one["n"] for one in last] == [10**9] * 2
        check_answer("plug_in", *(1 / one["excess_risk"] for one in last))
    for one in (b, *along("plug_in", "alpha", every=76)):
        assert one.window_widening > 2
        last = one.curves[one.curves["n"] == 10**9].set_index("rule")["excess_risk"]
        assert last["histogram"] > 3 * max(last["neighbours"], last["window"])


@pytest.mark.parametrize("shape", [core.Line, core.Wave, core.Circle, core.Corner, core.Checker])
def test_the_histogram_wins_just_where_a_grid_can_follow_the_boundary(shape):
    P = core.MarginDistribution(shape())
    histogram, *rivals = (
        core.exact_learning_curve(P, [10**6], rule=rule)["excess_risk"].item()
        for rule in ("histogram", "neighbours", "window")
    )
    assert [histogram < rival for rival in rivals] == [P.boundary.is_tree] * 2


def test_the_svm_has_a_far_lower_risk_and_never_a_better_guarantee():
    _, b = scenes("svm")
    svm = b.curve("svm").set_index("n")
    assert list(svm.index) == [100, 1000, 10_000]
    shares = [
        (row.excess_risk + 3 * row.std_error) / histogram
        for row, histogram in zip(
            svm.itertuples(), b.curve("histogram")["excess_risk"], strict=False
        )
    ]
    assert max(shares) < 1 / 3
    assert shares[-1] < 1 / 10
    assert right_choice("svm") == "It is less than a tenth as large"
    for gamma in catalogue.CONTROLS["gamma"].grid[::4]:
        drawn = bars(report(LESSONS["svm"].before[-1], gamma=gamma))
        assert drawn["Gaussian SVM"] <= drawn["Histogram"] + 1e-12


def test_a_hundred_times_the_points_lower_the_floor_tenfold():
    a, b = scenes("floor")
    assert b.n == 100 * a.n
    assert b.floor_exponent == 0.5 > b.histogram_guarantee
    assert a.floor / b.floor == pytest.approx(10, rel=0.2)
    assert right_choice("floor") == "About 10-fold"
    assert b.floor_slope == pytest.approx(b.floor_exponent, abs=0.01)
    for n in catalogue.CONTROLS["n"].grid:
        if n >= 100:
            one = after("floor", n=n)
            assert 0.999 < one.histogram_on_average / one.floor < 1.2
    large = b.curves[b.curves["n"] >= 100]
    assert (large["histogram"] / large["floor"]).between(0.999, 1.2).all()


def test_pruning_raises_the_training_error_and_lowers_the_risk():
    a, b = scenes("pruning")
    assert a.tree.score(a.X, a.y) == 1 > b.tree.score(b.X, b.y)
    check_answer("pruning", *(core.excess_risk(one.P, one.tree).value for one in (a, b)))
    sequence = b.sequence.sort_values("leaves").set_index("leaves")
    assert falls(sequence["training_error"])
    assert sequence["true_risk"].idxmin() == b.best_leaves > 1
    assert sequence["cv_error"].idxmin() == b.leaves


def test_a_hundred_times_the_variables_raise_the_penalty_by_half():
    a, b = scenes("oracle")
    assert (a.design.d, b.design.d) == (10, 1000)
    first, second = (one.steps[one.steps["selected"]].iloc[0] for one in (a, b))
    assert first["leaves"] == second["leaves"] == 3
    assert first["penalty_term"] == pytest.approx(3 * (math.log(2 * 500) + math.log(10)) / 500)
    assert second["penalty_term"] == pytest.approx(1.5 * first["penalty_term"])
    assert right_choice("oracle") == "It grows by half"
    counts = report(LESSONS["oracle"].after[0]).log_counts
    assert list(counts["log_classes"]) == pytest.approx(np.log(2) + 2 * np.log(counts["p"]))


def test_irrelevant_variables_cost_the_histogram_more_than_the_tree():
    a, costs = scenes("irrelevant")
    check_answer("irrelevant", costs.histogram_growth, costs.tree_growth)
    assert 1.05 < costs.tree_growth < costs.tree_last_growth < costs.histogram_growth / 2
    assert (costs.trends["low"] > 0).all()
    assert f"bridge_n={len(a.y)}&" in LESSONS["irrelevant"].after[-1]
