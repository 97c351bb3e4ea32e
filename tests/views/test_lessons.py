"""Every claim in a lesson."""

import pytest

import core
from ui import links
from ui.lessons import course
from ui.lessons.course import LESSONS

ANSWERS = {
    "bayes": "It stays the same",
    "cell_size": "It rises",
    "alpha": "It falls",
    "gamma": "It falls",
    "critical": "It falls",
    "near_far": "Nearly all on near cells",
    "guarantee": "It is larger",
    "pruning": "It falls",
    "irrelevant": "The histogram's",
}


def results(lesson):
    return lesson.before.result, lesson.after.result


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.key)
def test_the_computed_answer_is_the_one_that_the_words_explain(lesson):
    assert lesson.choices[lesson.answer(*results(lesson))] == ANSWERS[lesson.key]
    assert "nan" not in lesson.setup(lesson.before.result) + lesson.explain(*results(lesson))
    for scene in (lesson.before, lesson.after):
        assert len(scene.figures()) == len(scene.charts)
        assert not links.read(
            scene.topic, links.query(scene.view, scene.settings | {"present": "0"})
        ).notices


def test_questions_state_the_change_that_is_made():
    def changed(lesson, name):
        return lesson.before.settings[name], lesson.after.settings[name]

    assert changed(course.BAYES, "n") == (200, 5000)
    assert changed(course.CELL_SIZE, "s") == (0.4, 0.1)
    assert changed(course.ALPHA, "alpha") == (0.5, 3)
    assert changed(course.GAMMA, "gamma") == (0, 2)
    assert changed(course.NEAR_FAR, "n")[1] == 20_000
    assert course.IRRELEVANT.before.settings["n"] == course.IRRELEVANT.after.settings["bridge_n"]


def test_small_cells_trade_approximation_for_estimation():
    a, b = results(course.CELL_SIZE)
    assert b.report.approximation < a.report.approximation
    assert b.report.estimation > a.report.estimation
    curve = b.curve
    assert curve["s"].min() < curve["s"][curve["excess_risk"].idxmin()] < curve["s"].max()


def test_alpha_moves_the_points_and_leaves_eta():
    a, b = results(course.ALPHA)
    assert (a.P.eta(a.X) == b.P.eta(a.X)).all()
    assert course._share_near(a) > 0.25 > 0.02 > course._share_near(b)


def test_gamma_raises_the_bayes_risk_and_cheapens_the_boundary():
    a, b = results(course.GAMMA)
    assert b.P.bayes_risk() > a.P.bayes_risk()
    assert b.report.approximation < a.report.approximation / 10


def test_only_the_deeper_patch_touches_a_half():
    a, b = results(course.CRITICAL)
    centre = [b.P.noise[0].center]
    assert a.P.eta(centre)[0] > b.P.eta(centre)[0] == 0.5
    assert course._exponent(a) == pytest.approx(4 / 9)
    assert course._exponent(b) == pytest.approx(3 / 8)


def test_far_cells_are_many_and_soon_right():
    a, b = results(course.NEAR_FAR)
    assert a.cells.far.sum() > 2 * a.cells.near.sum()
    assert course._on_far_cells(a) > 0.5
    assert course._on_far_cells(b) < 0.02


def test_pruning_raises_the_training_error():
    a, b = results(course.PRUNING)
    assert a.tree.score(a.X, a.y) == 1 > b.tree.score(b.X, b.y)
    assert core.excess_risk(b.P, b.tree).value < core.excess_risk(a.P, a.tree).value / 2


def test_the_tree_pays_little_for_irrelevant_variables():
    _, b = results(course.IRRELEVANT)
    assert 1 < course._growth(b, "tree", 100) < course._growth(b, "histogram", 10) / 3
