"""Every claim in our lessons, and that each agrees with its lab."""

import re

import numpy as np
import pytest

import core
from margin_lab.frames.lesson_keys import LessonKey
from margin_lab.frames.lesson_pictures import LinkedView
from margin_lab.lessons import glossary, library, prose, quantities
from margin_lab.model import words
from margin_lab.views import catalogue
from tests.margin_lab.views.every import frame_key_of

LESSONS = {lesson.key: lesson for lesson in library.current().lessons}


def report(address):
    """A study is run whole."""
    return LinkedView.at(address).report


def scenes(key):
    return report(LESSONS[key].before[-1]), report(LESSONS[key].after[-1])


def check_answer(key, before, after):
    """The choices run from less to more. A change of under 1% counts as none."""
    assert LESSONS[key].answer == (after > 0.99 * before) + int(after > 1.01 * before)


def test_the_course_loads_whole_and_keeps_its_released_addresses():
    assert not library.current().problems
    released = "bayes cell_size alpha gamma critical near_far guarantee pruning irrelevant"
    assert list(LESSONS) == [*released.split(), "fast_rates", "plug_in", "floor"]


@pytest.mark.parametrize("key", LESSONS)
def test_what_a_lesson_quotes_of_a_result_is_what_its_lab_says(key):
    lesson = LESSONS[key]
    computed = {address: report(address) for address in (*lesson.before, *lesson.after)}
    frame = LessonKey(lesson).frame()
    assert 1 <= len(frame["before"]) <= 2
    assert 1 <= len(frame["after"]) <= 3
    assert not re.search(r"[{}]|\[\[|\bnan\b", frame["text"] + frame["explanation"])
    _, link = catalogue.follow(f"/{frame['lab']}")
    assert frame_key_of(f"/{frame['lab']}") == frame_key_of(lesson.after[-1])
    said = link.view.sentence(computed[lesson.after[-1]])
    for plot in link.view.plots:  # A number may also be written on a chart.
        traces = core.plot.style.parts(plot(computed[lesson.after[-1]]))["data"]
        said += str([trace["text"] for trace in traces if trace.get("mode") == "text"])
    for found in prose.NUMBER.finditer(lesson.explanation):
        if found["scene"] == "after" and found["name"] in ("excess_risk", "histogram_guarantee"):
            value = quantities.value(found["name"], link, computed[lesson.after[-1]])
            assert words.figure(value) in said or f"{value:.3f}" in said
            assert words.figure(value) in frame["explanation"]
    if key == "irrelevant":  # Here, since its study is too long to run twice.
        costs = computed[lesson.after[-1]]
        check_answer(key, costs.histogram_growth, costs.tree_growth)
        assert 1.05 < costs.tree_growth < costs.tree_last_growth < costs.histogram_growth / 2
        assert (costs.trends["low"] > 0).all()
        assert link.settings["bridge_n"] == len(computed[lesson.before[-1]].y)


def test_more_points_leave_the_bayes_risk():
    a, b = scenes("bayes")
    assert len(b.y) > len(a.y)
    check_answer("bayes", *(np.minimum(e := one.P.eta(b.X), 1 - e).mean() for one in (a, b)))


def test_small_cells_trade_approximation_for_estimation():
    a, b = scenes("cell_size")
    check_answer("cell_size", a.excess_risk, b.excess_risk)
    assert (a.X == b.X).all()
    assert b.approximation < a.approximation
    assert b.estimation > a.estimation
    assert b.curve["s"].min() < b.best_s < b.curve["s"].max()


@pytest.mark.parametrize("key", ["alpha", "gamma"])
def test_the_sample_and_the_mean_fall_together(key):
    a, b = scenes(key)
    check_answer(key, a.excess_risk, b.excess_risk)
    check_answer(key, *(core.expected_excess_risk(one.P, len(one.y), one.s) for one in (a, b)))


def test_alpha_moves_the_points_and_leaves_eta():
    a, b = scenes("alpha")
    assert (a.P.eta(a.X) == b.P.eta(a.X)).all()
    assert (a.P.distance(a.X) < 0.1).mean() > 0.25 > 0.02 > (b.P.distance(b.X) < 0.1).mean()


def test_gamma_raises_the_bayes_risk_and_cheapens_the_boundary():
    a, b = scenes("gamma")
    assert np.abs(2 * a.P.eta(a.X) - 1).min() > 0.8
    assert a.P.bayes_risk() == pytest.approx(0.05)  # Massart's condition leaves labels noisy.
    assert b.P.bayes_risk() > a.P.bayes_risk()
    assert b.approximation < a.approximation / 10


def test_only_the_deeper_patch_touches_a_half():
    a, b = scenes("critical")
    shallow, deep = (
        report(links[0]).P for links in (LESSONS["critical"].before, LESSONS["critical"].after)
    )
    centre = [deep.noise[0].center]
    assert shallow.eta(centre)[0] > deep.eta(centre)[0] == 0.5
    assert (a.histogram_guarantee, b.histogram_guarantee) == pytest.approx((4 / 9, 3 / 8))
    check_answer("critical", a.histogram_guarantee, b.histogram_guarantee)


def test_far_cells_are_many_and_soon_right():
    a, b = scenes("near_far")
    assert a.far_cells > 2 * a.near_cells
    assert a.far_share > 0.5
    assert b.far_share < 0.02
    assert LESSONS["near_far"].choices[LESSONS["near_far"].answer] == "Nearly all on near cells"


def test_the_true_exponent_passes_the_guarantee():
    a, b = scenes("guarantee")
    assert a.histogram_guarantee == pytest.approx(b.histogram_guarantee)
    check_answer("guarantee", a.histogram_guarantee, b.histogram_slope)


def test_pruning_raises_the_training_error_and_lowers_the_risk():
    a, b = scenes("pruning")
    assert a.tree.score(a.X, a.y) == 1 > b.tree.score(b.X, b.y)
    check_answer("pruning", *(core.excess_risk(one.P, one.tree).value for one in (a, b)))


def test_an_empty_margin_crosses_a_half():
    a, b = scenes("fast_rates")
    assert a.histogram_slope < 0.45
    assert b.histogram_guarantee > 0.55
    assert b.P.q == b.P.alpha / b.P.gamma
    check_answer("fast_rates", 0.5, b.histogram_slope)


def test_plug_in_rules_win_with_a_wider_window_and_a_worse_guarantee():
    a, b = scenes("plug_in")
    assert b.plug_in_guarantee < a.histogram_guarantee
    assert b.window_widening > 2
    for rival in (b.curve("neighbours"), b.curve("window")):
        last = b.curve("histogram").iloc[-1], rival.iloc[-1]
        assert [one["n"] for one in last] == [10**9] * 2
        check_answer("plug_in", *(1 / one["excess_risk"] for one in last))


@pytest.mark.parametrize("shape", [core.Line, core.Wave, core.Circle, core.Corner, core.Checker])
def test_the_histogram_wins_just_where_a_grid_can_follow_the_boundary(shape):
    P = core.MarginDistribution(shape())
    histogram, *rivals = (
        core.exact_learning_curve(P, [10**6], rule=rule)["excess_risk"].item()
        for rule in ("histogram", "neighbours", "window")
    )
    assert [histogram < rival for rival in rivals] == [P.boundary.is_tree] * 2


def test_the_glossary_has_the_subject_s_own_words():
    for term in (
        "Tsybakov's noise condition", "Massart's condition", "fast rates", "minimax rates", "x₁",
        "x₂", "approximation", "estimation", "cross-validation", "critical noise", "s.e.",
    ):  # fmt: skip
        assert glossary.TERMS[term.casefold()].meaning
    assert glossary.TERMS["γ"].name in catalogue.CONTROLS["gamma"].label
    assert glossary.TERMS["α"].name in catalogue.CONTROLS["alpha"].label
    assert glossary.TERMS["r"].name in catalogue.CONTROLS["r"].label
    assert glossary.TERMS["how far near reaches"].symbol == "r"  # Teachers' lessons may use it.


def test_no_word_of_the_glossary_means_two_entries():
    for entry in (entry for entries in glossary.SECTIONS.values() for entry in entries):
        names = (entry.name, *entry.also, *filter(None, entry.symbol.split(", ")))
        assert {glossary.TERMS[name.casefold()].name for name in names} == {entry.name}


def test_a_hundred_times_the_points_lower_the_floor_tenfold():
    a, b = scenes("floor")
    assert b.n == 100 * a.n
    assert b.floor_exponent == 0.5 > b.histogram_guarantee
    assert a.floor / b.floor == pytest.approx(10, rel=0.2)
    assert LESSONS["floor"].choices[LESSONS["floor"].answer] == "About 10-fold"
