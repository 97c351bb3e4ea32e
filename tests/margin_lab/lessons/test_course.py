"""What each of our lessons has, and the glossary. Claims and exercises have their own files."""

import re

import pytest

import core
from margin_lab.frames.lesson_keys import LessonKey, SceneKey
from margin_lab.lessons import glossary, library, prose, quantities, scenes
from margin_lab.model import words
from margin_lab.model.control_types import GridNumber, Number
from margin_lab.views import catalogue
from tests.margin_lab.lessons.course import LESSONS, report
from tests.margin_lab.views.every import frame_key_of


def leftovers(html):
    """Markup and missing numbers in the visible text. A formula's tag holds its TeX."""
    return re.findall(r"[{}$]|\[\[|\bnan\b|undefined", re.sub(r"<[^>]*>", "", html))


def test_the_course_loads_whole_and_keeps_its_released_addresses():
    assert not library.current().problems
    released = (
        "bayes cell_size alpha gamma critical near_far guarantee pruning irrelevant fast_rates "
        "plug_in floor exponents variance probability svm oracle"
    )
    assert LESSONS.keys() == set(released.split())


def test_each_chapter_s_lessons_stand_together():
    chapters = [lesson.chapter for lesson in LESSONS.values()]
    assert all(chapters)
    assert chapters == sorted(chapters, key=chapters.index)


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_a_lesson_has_every_part(lesson):
    assert lesson.question
    assert lesson.exercises
    assert any(map(scenes.live_controls, lesson.scenes.values()))
    assert lesson.statements
    for statement in lesson.statements:
        assert re.search(r"\[BS\]|\[GM\]|Derived here", statement.source)


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_a_phone_shows_one_picture_before_the_choices_and_places_each_after(lesson):
    assert "{picture." not in lesson.text
    assert len(lesson.text.split()) <= 70
    pictures = sum(len(scenes.follow(address).plot_indices) for address in lesson.after)
    assert lesson.explanation.count("{picture.") == pictures


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_what_a_lesson_quotes_of_a_result_is_what_its_lab_says(lesson):
    frame = LessonKey(lesson).content()
    assert 1 <= len(frame["before"]) <= 2
    assert 1 <= len(frame["after"]) <= 3
    statements = [statement["html"] for statement in frame["statements"]]
    assert not leftovers("".join([frame["text"], frame["explanation"], *statements]))
    _, link = catalogue.follow(f"/{frame['lab']}")
    assert frame_key_of(f"/{frame['lab']}") == frame_key_of(
        re.sub(r"simulate=\w+", "", lesson.after[-1])
    )
    computed = report(lesson.after[-1])
    said = link.view.sentence(computed)
    for plot in link.view.plots:  # A number may also be written on a chart.
        traces = core.plot.style.parts(plot(computed))["data"]
        said += str([trace["text"] for trace in traces if trace.get("mode") == "text"])
    for found in prose.NUMBER.finditer(lesson.explanation):
        if found["scene"] == "after" and found["name"] in ("excess_risk", "histogram_guarantee"):
            value = quantities.value(found["name"], link, computed)
            assert words.figure(value) in said or f"{value:.3f}" in said
            assert words.figure(value) in frame["explanation"]


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_every_number_has_a_value_at_both_ends_of_every_slider(lesson):
    for scene, addresses in lesson.scenes.items():
        for name, control in scenes.live_controls(addresses).items():
            if isinstance(control, Number | GridNumber):
                for end in (control.grid[0], control.grid[-1]):
                    frame = SceneKey(lesson, scene, moved=((name, end),)).content()
                    assert not leftovers(frame["html"]), (name, end)


def test_the_glossary_has_the_subject_s_own_words():
    for term in (
        "Tsybakov's noise condition", "Massart's condition", "fast rates", "minimax rates", "x₁",
        "x₂", "approximation", "estimation", "cross-validation", "critical noise", "s.e.",
        "oracle inequality", "variance bound", "upper control",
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
