"""Homework: its answers against closed forms, and its XML as Moodle would read it."""

import re
from html import unescape
from xml.etree import ElementTree

import pytest

from core import InputError
from margin_lab.frames import export_command
from margin_lab.frames.frame_key import FrameKey
from margin_lab.frames.homework import assignment, moodle, sheets
from margin_lab.frames.homework.assignment import Assignment
from margin_lab.lessons import lesson, library
from margin_lab.views import catalogue

LESSON = r"""
format = 2
title = "Rates"
before = "/rates"
text = "Some rates."

[[exercise]]
title = 'TITLE'
vary.alpha = { from = 0.5, to = 3, step = 0.25 }
vary.d = [2, 3, 5]
define.result = "FORMULA"
question = '''Let α = {exercise.alpha} and d = {exercise.d}. QUESTION'''
answer = "result"
tolerance = "2%"
solution = '''It is {exercise.answer}.'''

[[exercise]]
link = "/histogram?n=200&boundary=circle"
uses_lab = true
vary.seed = { from = 1, to = 50 }
question = "What is the [[excess risk]] in [BS]?"
answer = "excess_risk"
tolerance = 0.0001
solution = "It is {exercise.answer}."
"""


def source(title="Powers", formula="d^(-alpha)", question="What is it?"):
    return LESSON.replace("TITLE", title).replace("FORMULA", formula).replace("QUESTION", question)


def homework(text=None, **query):
    lessons = [lesson.read("rates", (text or source()).encode())]
    return Assignment.read(lessons, {"students": "6", "exercises": "rates.1", "seed": "7"} | query)


def questions(chosen, kind="numerical"):
    return ElementTree.fromstring(moodle.quiz(chosen, chosen.draw())).findall(f"*[@type='{kind}']")


def settings_in(text):
    return [tuple(map(float, one)) for one in re.findall(r"α = ([\d.]+) and d = (\d)", text)]


@pytest.mark.parametrize("scale", [1, -1, 1e-15, -3e12])
def test_moodle_and_the_key_accept_just_the_right_answers(scale):
    chosen = homework(source(formula=f"{scale} * d^(-alpha)"))
    drawn = chosen.draw()
    on_sheets = settings_in(sheets.sheets(chosen, drawn).decode())
    assert len(set(on_sheets)) == 6
    ranges = re.findall(r"<td>([^<]+) to ([^<]+)</td>", sheets.key(chosen, drawn).decode())
    for (alpha, d), question, ends in zip(on_sheets, questions(chosen), ranges, strict=True):
        truth = scale * d**-alpha
        assert settings_in(question.findtext("questiontext/text")) == [(alpha, d)]
        answer, tolerance = question.findtext("answer/text"), question.findtext("answer/tolerance")
        assert re.fullmatch(r"-?[\d.]+(e[-+]\d+)? [\d.]+(e[-+]\d+)?", f"{answer} {tolerance}")
        assert float(answer) / truth == pytest.approx(1, rel=1e-12)
        assert float(tolerance) / abs(truth) == pytest.approx(0.02)
        low, high = (float(end.replace("−", "-").replace(",", "")) for end in ends)
        for margin in (truth - low, high - truth):
            assert 0.0198 < margin / abs(truth) < 0.02 + 1e-12


def test_an_answer_that_moodle_cannot_tell_from_0_is_refused():
    with pytest.raises(InputError, match="Moodle cannot mark"):
        questions(homework(source(formula="1e-30 * d^(-alpha)")))


def test_a_title_stays_one_name():
    title = "n<100 & <b>1/2</b> ]]> //" + "long " * 5 + "/"
    chosen = homework(source(title=title), exercises="rates", students="10")
    paths = [one.findtext("category/text") for one in questions(chosen, "category")]
    parts = [[one.replace("\0", "/") for one in p.replace("//", "\0").split("/")] for p in paths]
    parent = ["$course$", "top", f"Margin Lab homework {chosen.label}"]
    first = "1 Rates · " + title.replace("<", "＜")
    assert parts == [[*parent, first], [*parent, "2 Rates · Exercise 2"]]
    names = [one.findtext("name/text") for one in questions(chosen)]
    assert names == sorted(set(names))
    assert len(names) == 20
    assert "<b>1/2" not in sheets.sheets(chosen, chosen.draw()).decode()


def test_only_formulas_are_tex_and_a_teacher_s_text_stays_text():
    prose = r"<img src=x> & ]]> \(a\) \$\$b\$\$ f(n) { "
    formulas = r"$a<b, g(n), {exercise.alpha%}$ $$\left\{ \frac{1}{2} \right.$$"
    chosen = homework(source(question=f"{prose} {formulas}\n\n**Then** }}"))
    (question, *_) = questions(chosen)
    text = question.findtext("questiontext/text")
    assert set(re.findall(r"</?(\w+)", text)) == {"p", "b", "span"}
    assert prose.replace(r"\$", "$") in unescape(re.sub("<[^>]*>", "", text))
    assert "(n)" not in text
    assert not re.search(r"\{[^}]*<[^}]*\}", text)  # Moodle would escape that tag.
    ((alpha, _),) = settings_in(text)
    assert re.findall(r"\\\(.*?\\\)|\\\[.*?\\\]|\$\$", unescape(text)) == [
        rf"\(a<b, g(n), {{{{\text{{{100 * alpha:.1f}}}\%}}}}\)",
        r"\[\left\{ \frac{1}{2} \right.\]",
    ]


def test_a_question_about_the_lab_leads_to_its_answer():
    (in_words,) = questions(homework(exercises="rates.2", students="1"))
    text = in_words.findtext("questiontext/text")
    assert "<a " not in text
    assert "<button" not in text
    assert all(one in text for one in ("“Histogram”", "n = 200", "ircle", "Blaschzyk"))
    address = "https://example.edu/lab"
    (linked,) = questions(homework(exercises="rates.2", students="1", lab_address=address))
    (href,) = re.findall(r'href="(.*?)"', linked.findtext("questiontext/text"))
    assert href.startswith(f"{address}/histogram?")
    topic, link = catalogue.follow(unescape(href))
    assert f"seed = {link.settings['seed']}" in text
    report = FrameKey.of(topic, link).reports()[-1]
    assert float(linked.findtext("answer/text")) == pytest.approx(report.excess_risk)


def test_the_seed_is_secret_and_repeats_a_set():
    first, second = homework(seed=""), homework(seed="")
    assert first.label != second.label
    assert max(first.seed, second.seed) > 10**12
    drawn = first.draw()
    for_students = sheets.sheets(first, drawn).decode()
    assert "It is" not in for_students
    assert str(first.seed) not in for_students
    assert not any(str(first.seed) in "".join(one.itertext()) for one in questions(first))
    (seed,) = re.findall(r"seed <b>(\d+)", sheets.key(first, drawn).decode())
    larger = homework(seed=seed, students="8", exercises="rates.2,rates.1")
    (exercise,) = first.exercises
    assert larger.draw()[exercise][:6] == drawn[exercise]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        *(({"students": one}, "from 1 to 500") for one in ("", "0", "501", "2.5", "9" * 5000)),
        *(({"seed": one}, "at most 20 digits") for one in ("-1", "abc", "²", "1" * 21)),
        ({"exercises": ""}, "at least one"),
        ({"exercises": "rates.3"}, "Choose from rates.1, rates.2"),
        *(
            ({"lab_address": one}, "home page")
            for one in ("example.edu", "javascript:1", 'http://a/"', "https://a.edu/lessons")
        ),
        *(
            ({"lab_address": f"http://{one}:8501"}, "student's device")
            for one in ("localhost", "127.0.0.1", "[::1]")
        ),
    ],
)
def test_a_bad_request_is_refused_before_any_work(query, cause):
    with pytest.raises(InputError, match=cause):
        homework(**query)


def test_homework_that_would_take_too_long_is_refused_early(monkeypatch):
    """Each variant moves a false clock by a second."""
    computed, distinct = [], assignment.variants.distinct

    def counted(*arguments, seed):
        for variant in distinct(*arguments, seed=seed):
            computed.append(variant)
            yield variant

    monkeypatch.setattr(assignment.variants, "distinct", counted)
    monkeypatch.setattr(assignment.time, "process_time", lambda: len(computed))
    with pytest.raises(InputError, match="more than the 20 s"):
        homework(students="30").draw(seconds=20)
    assert len(computed) < 10
    (drawn,) = homework(students="500").draw(seconds=40).values()  # Repeats cost nothing.
    assert len(drawn) == 500
    assert f"found {len(set(settings_in(str(drawn))))} good" in assignment.repeats(drawn)


def test_every_exercise_of_the_course_goes_into_moodle(tmp_path):
    file = tmp_path / "quiz.xml"
    export_command.main(["/lessons", "--homework", "2", "--seed", "1", "--output", str(file)])
    count = sum(len(one.exercises) for one in library.current().lessons)
    kinds = [one.get("type") for one in ElementTree.parse(file).getroot()]
    assert kinds == ["category", "numerical", "numerical"] * count
    assert not re.search("<math|<button", file.read_text(encoding="utf-8"))


def test_the_command_writes_the_key_apart_and_replaces_nothing_unasked(tmp_path, capsys):
    sheet, key = tmp_path / "week.html", tmp_path / "week-key.html"
    command = ["/lessons?lesson=alpha", "--homework", "3", "--output", str(sheet)]
    export_command.main(command)
    seed = capsys.readouterr().out.split()[-1]
    first = sheet.read_bytes(), key.read_bytes()
    sheet.unlink()
    with pytest.raises(SystemExit):
        export_command.main(command)
    assert "week-key.html exists" in capsys.readouterr().err
    export_command.main([*command, "--seed", seed, "--overwrite"])
    assert (sheet.read_bytes(), key.read_bytes()) == first


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("/lessons --output quiz.xml", "add --homework"),
        ("/lessons --seed 1 --output quiz.html", "add --homework"),
        ("/lessons --homework 3 --output quiz.pdf", "must end in .xml"),
        ("/rates --homework 3 --output quiz.xml", "must be /lessons"),
    ],
)
def test_the_command_explains_a_mistake(arguments, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit):
        export_command.main(arguments.split())
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
