"""The exact learning curve: its slopes, and the search for the best s."""

import numpy as np
import pandas as pd
import pytest

import core
from core import Checker, Circle, Corner, Line, MarginDistribution, NoiseRegion, Wave
from core._grid import Grid, plane_cells
from core.rules.histogram.cell_table import CellTable
from core.rules.histogram.expected_risk import expected_risks
from tests.core import slow

SLIDER = np.arange(2, 101) / 100
REGION = NoiseRegion((0.3, -0.2), 0.5, 0.8, 4)


@pytest.mark.parametrize("d", [2, 3])
@pytest.mark.parametrize(("alpha", "gamma"), [(1, 1), (0.4, 1), (2, 1), (1, 0.5), (2, 2)])
def test_the_slope_on_a_slanted_line(alpha, gamma, d):
    P = MarginDistribution(Line(0.37, 0.11), alpha, gamma, width=1, d=d)
    limit = (alpha + gamma) / (alpha + 2 * gamma + d - 1)
    slopes = core.local_slopes(core.exact_learning_curve(P, [10**7, 10**10]))
    assert slopes[0] == pytest.approx(limit, abs=0.02)
    assert core.family_slope(P) == pytest.approx(limit)


@pytest.mark.parametrize(
    ("alpha", "noise", "low", "high"),
    [
        (1, (), 0.50, 0.50),
        (0.4, (), 0.41, 0.41),
        (2, (), 0.60, 0.61),
        (1, (NoiseRegion((-0.45, 0.55), 0.45, 1, 16),), 0.40, 0.42),
    ],
)
def test_local_slopes_to_two_decimals(alpha, noise, low, high):
    P = MarginDistribution(Line(0.37, 0.11), alpha, 1, width=1, noise=noise)
    slopes = core.local_slopes(core.exact_learning_curve(P, [10**7, 10**8, 10**9]))
    assert low <= slopes.round(2).min() <= slopes.round(2).max() <= high


@pytest.mark.parametrize(
    ("P", "ns"),
    [
        (MarginDistribution(), [100, 10**4, 10**7]),
        (MarginDistribution(Line(1, 0.11)), [10**6, 10**7]),  # in step with the grid
        (MarginDistribution(Wave(), d=3), [10**3, 10**7]),
        (MarginDistribution(Checker(), gamma=0.5), [10**3, 10**6]),
        (MarginDistribution(Circle(0.158), 1.91, 0, 0.44), [10**6]),  # well-aligned coarse grids
        (MarginDistribution(Corner((-0.8, -0.8)), 4, 0.3, 1), [100, 10**4]),  # +1 is nearly right
        (MarginDistribution(Circle(1.14), 0.2, 3, 0.7, 0.9), [100, 10**5]),
    ],
)
def test_the_best_s_against_every_whole_number_of_cells(P, ns):
    scan = core.exact_learning_curve(P, ns, among=2 / np.arange(2, 101))["excess_risk"]
    for row, least in zip(core.exact_learning_curve(P, ns).itertuples(), scan, strict=True):
        assert row.excess_risk <= 1.005 * least
        assert row.excess_risk == pytest.approx(core.expected_excess_risk(P, row.n, row.s), 1e-3)


def test_a_fixed_side_and_the_theorems_schedule_keep_the_order_of_ns():
    P, ns = MarginDistribution(), [10**9, 100, 10**9]
    schedule = core.HistogramBound(core.margin_constants(P), tau=2).schedule
    for s, sides in ((0.3, [0.3] * 3), ("theorem", [schedule(1e9), 1, schedule(1e9)])):
        curve = core.exact_learning_curve(P, np.array(ns), s, tau=2)
        risks = [core.expected_excess_risk(P, *pair) for pair in zip(ns, sides, strict=True)]
        assert curve.to_dict("list") == {"n": ns, "s": sides, "excess_risk": risks}


def test_sides_that_fit_a_boundary_along_the_axes():
    flat = core.exact_learning_curve(MarginDistribution(Line(0, 0.11)), [10**4, 10**9])
    assert flat["excess_risk"].tolist() == [0, 0]
    assert (1.11 / flat["s"]).round(9).tolist() == [2, 2]
    for boundary, n, s, risk in ((Checker(), 10**4, 0.23, 0.00153), (Corner(), 500, 0.82, 0.00107)):
        P = MarginDistribution(boundary)
        assert core.expected_excess_risk(P, n, s) == pytest.approx(risk, rel=0.01)
        assert core.exact_learning_curve(P, [n])["excess_risk"][0] < risk


@pytest.mark.parametrize("seed", range(10))
def test_no_s_on_the_slider_beats_the_best(seed):
    P = slow.random_distribution(seed, regions=seed % 4 // 3, d=(2, 2, 3, 10)[seed % 4])
    ns = (10 ** np.random.default_rng(seed).uniform(0.5, 9, 3)).astype(int)
    scan = core.exact_learning_curve(P, ns, among=SLIDER)["excess_risk"]
    for row, least in zip(core.exact_learning_curve(P, ns).itertuples(), scan, strict=True):
        assert row.excess_risk <= 1.001 * least
        assert row.excess_risk == pytest.approx(core.expected_excess_risk(P, row.n, row.s), 5e-3)


@pytest.mark.parametrize(
    "P",
    [
        MarginDistribution(Line(-1.3, 0.2), 0.3, 0.2),
        MarginDistribution(Line(0.05, 0.3), 4, 4, d=3),
        MarginDistribution(Circle(), 0.4, 2, noise=(REGION,)),
        MarginDistribution(core.Spline(), 2, 0),
    ],
)
@pytest.mark.parametrize("sides", [SLIDER, SLIDER[3::5]], ids=["hundredths", "twentieths"])
def test_grids_that_share_their_integrals_against_each_cell_integrated(P, sides):
    for row in core.risk_against_s(P, 20_000, sides).iloc[1::9].itertuples():
        grid = Grid(row.s)
        table = CellTable(np.ones(grid.count**2), *P.integrals(plane_cells(grid)), False)
        assert row.approximation == pytest.approx(table.approximation, rel=0.005)
        exact = expected_risks(P.d, 20_000, [grid], [table])[0]
        assert row.excess_risk == pytest.approx(exact, rel=0.005)


def test_a_side_that_fits_both_arms_is_found_however_small():
    P = MarginDistribution(Checker((-1 + 311 * 0.003, -1 + 437 * 0.003)), 0.3, 0)
    row = core.exact_learning_curve(P, [10**9]).iloc[0]
    assert (row["s"], row["excess_risk"]) == (pytest.approx(0.003), 0)


def test_slopes_are_given_as_far_as_the_risk_is_right():
    P = MarginDistribution(Line(), 4, 4, width=1.5)
    curve = core.exact_learning_curve(P, [10**9, 10**13])
    n, s, risk = curve.iloc[1]
    assert 0 < risk < 1e-8
    assert risk == pytest.approx(slow.expected_risk(slow.cell_integrals(P, s), n, s, 2), rel=0.01)
    assert core.local_slopes(curve)[0] == pytest.approx(8 / 13, abs=0.05)
    made_up = pd.DataFrame({"n": [1, 10, 100, 1000], "excess_risk": [1e-9, 1e-11, 0, np.nan]})
    assert core.local_slopes(made_up) == pytest.approx([2, np.nan, np.nan], nan_ok=True)


@pytest.fixture(scope="module")
def typed():
    """The family's line with γ = 1, typed out."""
    return core.CustomDistribution.from_formula(
        "0.5 + 0.45*max(-1, min(1, 2*(x2 - 0.37*x1 - 0.11)))"
    )


def test_a_typed_eta_has_the_curves_of_the_family_member_that_it_spells(typed):
    P, sides, ns = MarginDistribution(), [0.7, 0.13, 0.031, 0.007], [100, 10**5, 10**8]
    for s in sides[1::2]:
        ours, theirs = (core.approximation_error(one, s) for one in (typed, P))
        assert ours == pytest.approx(theirs, rel=0.005)
    for call, arguments in (
        (core.risk_against_s, (10**7, sides)),
        (core.exact_learning_curve, (ns,)),
    ):
        ours, theirs = (call(one, *arguments)["excess_risk"].to_numpy() for one in (typed, P))
        assert ours == pytest.approx(theirs, rel=0.005)


def test_a_typed_etas_curve_ends_where_cells_are_too_many(typed):
    curve = core.exact_learning_curve(typed, [10**13, 100, 10**12])
    assert curve["excess_risk"].isna().tolist() == [True, False, True]
    assert ["near 0.0039" in why for why in curve["why_not"]] == [True, False, True]
    with pytest.raises(core.InputError, match=r"at least 0\.0039"):
        core.expected_excess_risk(typed, 100, 0.001)
    with pytest.raises(core.InputError, match="needs declared exponents"):
        core.exact_learning_curve(typed, [100], "theorem")


def test_the_best_among_given_sides():
    P, sides = MarginDistribution(Wave()), [0.9, 0.3, 0.04]
    for row in core.exact_learning_curve(P, [10, 10**4, 10**7], among=sides).itertuples():
        risk, s = min((core.expected_excess_risk(P, row.n, s), s) for s in sides)
        assert (row.s, row.excess_risk) == (s, pytest.approx(risk, rel=0.002))


def test_the_plug_in_rules_curves_are_their_risks_at_the_k_or_h_named():
    P = MarginDistribution()
    for rule, column, risk in (
        ("neighbours", "k", core.neighbour_risk),
        ("window", "h", core.window_risk),
    ):
        (row,) = core.exact_learning_curve(P, [5000], rule=rule, metric="chebyshev").itertuples()
        tuned = int(row.k) if column == "k" else row.h
        assert row.excess_risk == pytest.approx(risk(P, 5000, tuned, "chebyshev"), rel=0.01)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"rule": "svm"}, "rule must be one of"),
        ({"metric": "city"}, "metric must be one of"),
        ({"rule": "window", "s": 0.1}, "has none"),
        ({"among": []}, "among must be a list"),
        ({"among": [0.1], "s": 0.2}, "Leave one out"),
    ],
)
def test_arguments_that_do_not_go_together(arguments, message):
    with pytest.raises(core.InputError, match=message):
        core.exact_learning_curve(MarginDistribution(), [10], **arguments)


@pytest.mark.parametrize(
    ("P", "level", "s"),
    [
        (MarginDistribution(), 0.01, "best"),
        (MarginDistribution(alpha=0.5, gamma=0), 0.02, "best"),
        (MarginDistribution(Line(0, 0), gamma=0), 1e-6, "best"),
        (MarginDistribution(Circle(), d=3), 0.01, 0.2),
    ],
)
def test_the_points_needed_are_enough_and_fewer_are_not(P, level, s):
    needed = core.points_needed(P, level, s)
    fewer = min(needed.n - 1, int(0.99 * needed.n))
    assert needed.reached
    assert core.expected_excess_risk(P, needed.n, needed.s) <= 1.002 * level
    assert core.exact_learning_curve(P, [fewer], s)["excess_risk"][0] > level


def test_the_points_needed_by_simulation():
    P = MarginDistribution()
    needed = core.points_needed(P, 0.03)
    rules = (core.HistogramRule(needed.s).fit(*P.sample(needed.n, seed)) for seed in range(200))
    risks = np.array([core.excess_risk(P, rule).value for rule in rules])
    assert risks.mean() == pytest.approx(0.03, abs=3.5 * risks.std() / np.sqrt(len(risks)))


def test_levels_reached_at_once_or_never():
    assert core.points_needed(MarginDistribution(Corner((-0.8, -0.8)), gamma=4), 0.01).n == 1
    never = core.points_needed(MarginDistribution(alpha=0.2, gamma=0), 0.01)
    assert (never.n, never.reached) == (10**9, False)
    assert never.excess_risk > 0.01
    with pytest.raises(core.InputError, match="excess_risk must be a number"):
        core.points_needed(MarginDistribution(), 0)
