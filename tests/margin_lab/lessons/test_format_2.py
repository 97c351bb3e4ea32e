"""Lesson format 2: its frames, its LaTeX, its exercises, and a teacher's mistakes in it."""

import pickle
import random
import re
from html.parser import HTMLParser

import numpy as np
import pytest

import core
from margin_lab.frames import lesson_check, pages, standalone, variants
from margin_lab.frames.lesson_keys import LessonKey, part_of
from margin_lab.frames.lesson_pictures import LinkedView
from margin_lab.lessons import latex, lesson, library, prose, quantities
from margin_lab.views import catalogue
from tests.paths import ROOT

KEPT, FORMAT_1 = (
    (ROOT / "tests" / "lessons" / f"format_{format}.toml").read_text(encoding="utf-8")
    for format in (2, 1)
)


def read(text):
    return lesson.read("own", text.encode())


def brief(link, rest=""):
    """A lesson with no question."""
    return read(f'format = 2\ntitle = "T"\nbefore = "{link}"\ntext = "Text"\n{rest}')


def exercise(link, keys):
    defaults = {"question": "'Q'", "solution": "'S'", "uses_lab": "true", "tolerance": "0.01"}
    lines = (f"{key} = {value}" for key, value in (defaults | keys).items())
    own = brief(link, "[[exercise]]\n" + "\n".join(lines))
    return own, own.exercises[0]


def words(html):
    return re.sub("<.*?>", "", html)


def cells(contrast, n=300, seed=0):
    P = core.MarginDistribution(core.Circle(), contrast=contrast)
    return core.cell_report(P, core.HistogramRule(0.25).fit(*P.sample(n, seed)))


def test_format_2_opens_whole():
    own = read(KEPT)
    frame = LessonKey(own).content()
    risk = f"{cells(0.9).excess_risk:.3g}"
    assert words(frame["text"]).startswith(f"From 300 points the excess risk is {risk}, or ")
    assert f"costs $1.[BS] writes it as R(f)−R*={risk}, where R*=∫min" in words(frame["text"])
    assert '<math display="block"' in frame["text"]
    assert re.findall(r'data-picture="(\d)"', frame["explanation"]) == ["2", "3"]
    assert [chart["picture"] for chart in frame["after"]] == [1, 2, 3]
    assert (frame["choices"][frame["answer"]], own.chapter) == ("It rises", "Week 3")
    assert set(re.findall('data-term="(.*?)"', str(frame))) <= set(frame["terms"])
    assert "Blaschzyk" in frame["terms"]["[BS]"]
    assert words(frame["source_html"]) == "Source: [BS], section 2, and our notes"
    (statement,) = frame["statements"]
    assert statement["title"] == "The split of the risk"
    assert f"+{cells(0.3).estimation:.3g}, as in [GM].Source" in words(statement["html"])
    assert frame["exercises"] == ["Halve the bound", "Exercise 2"]
    assert set(frame["live"]["before"]["shown"]) == {"n", "seed"}
    assert set(frame["live"]["after"]["shown"]) == {"contrast", "circle_radius", "noise"}


def test_a_lesson_needs_no_question():
    frame = LessonKey(brief("/rates")).content()
    assert frame["text"] == "<p>Text</p>"
    assert not {"question", "choices", "after"} & frame.keys()


def test_numbers_follow_the_controls_of_their_own_scene():
    key = part_of(read(KEPT), {"part": "after", "contrast": "0.55"}, draft=None)
    frame = key.content()
    assert pickle.loads(pickle.dumps(key)) == key
    moved, kept = (f"{cells(contrast).estimation:.3g}" for contrast in (0.55, 0.9))
    assert words(frame["html"]).startswith(
        f"At the contrast 0.55 it is {moved}, and it was {kept}."
    )
    assert moved in frame["statements"][0]["html"]
    assert [view.link.settings["contrast"] for view in key.views("after")] == [0.55, 0.55]

    frame = part_of(read(KEPT), {"part": "before", "n": "1234", "seed": "5"}, draft=0).content()
    risk = cells(0.9, n=1234, seed=5).excess_risk
    assert words(frame["html"]).startswith(f"From 1,234 points the excess risk is {risk:.3g},")


@pytest.mark.parametrize(
    "query", [{"gamma": "2"}, {"contrast": "7"}, {"a.contrast": "1"}, {"part": "2"}, {"part": ""}]
)
def test_only_what_a_lesson_shows_can_be_moved(query):
    with pytest.raises(core.InputError, match="Reload"):
        part_of(read(KEPT), {"part": "after"} | query, draft=None)


def test_a_number_may_lose_its_value_under_a_student_s_hand():
    own = read('format = 2\ntitle = "T"\nbefore = "/proof?view=variance&show=r"\n'
               'text = "{before.worst_ratio}"')  # fmt: skip
    assert (
        part_of(own, {"part": "before", "r": "1"}, None).content()["html"] == "<p>not defined</p>"
    )


@pytest.mark.parametrize("name", ["08-pruning", "12-floor", "04-gamma"])
def test_the_legend_names_before_only_if_a_curve_has_changed(name):
    old = (ROOT / "tests" / "lessons" / "format_1_course" / f"{name}.toml").read_text("utf-8")
    chart = LessonKey(read(old.replace("format = 1", "format = 2"))).content()["after"][-1]
    has_before = any(str(trace.get("name")).startswith("Before") for trace in chart["data"])
    assert has_before == (name == "04-gamma")


def test_a_marker_that_moves_along_an_unchanged_curve_keeps_its_before():
    own = read(FORMAT_1.replace("format = 1", "format = 2").replace("0.3&n=300", "0.9&n=300&s=0.1"))
    traces = LessonKey(own).content()["after"][-1]["data"]
    (before,) = (trace for trace in traces if str(trace.get("name")).startswith("Before"))
    assert [*before["x"], *before["y"]] == pytest.approx([0.25, cells(0.9).excess_risk])


VIEWS = [
    f"/{topic.slug}?view={view.key}"
    for topic in catalogue.TOPICS
    for view in topic.views
    if quantities.results(view, 2).keys() != quantities.results(view, 1).keys()
    if view.key != "exact"  # The test of the simulated slopes covers it.
]


@pytest.mark.parametrize("address", VIEWS)
def test_every_promised_number_can_be_read(address):
    view = LinkedView.at(address)
    assert not quantities.results(view.link.view, 2).keys() & (
        quantities.settings(view.link).keys() - {"leaves"}
    )
    values = [view.number(name, format=2) for name in quantities.results(view.link.view, 2)]
    assert all(value is None or prose.written(value) for value in values)
    assert sum(value is None for value in values) <= 1


def test_a_simulated_slope_is_that_of_the_lab_s_first_rows():
    view = LinkedView.at("/curves?simulate=1000")
    rows = core.simulated_learning_curve(view.report.P, [100, 1000], rule="tree", seed=0).run()
    first, last = rows["excess_risk"]
    assert view.number("tree_slope", format=2) == pytest.approx(np.log10(first / last), abs=0.05)
    assert all(view.number(name, 2) > 0 for name in quantities.results(view.link.view, 2)
               if name.startswith(("svm", "tree", "histogram")))  # fmt: skip


@pytest.mark.parametrize(
    "formula",
    [
        r"\text{<img src=x onerror=f()>}",
        r"\text{&lt;b&gt; &#x3C;b&#x3E;}",
        r"\verb!</math><script>f()</script>!",
        r'\color{red" onclick="f()}{x}',
        r'\hspace{1em"><b>}',
        r"\unicode{x3C}b\unicode{x3E}",
        r"\fbox{<i>}<b>",
        r"\href{javascript:f()}{x}",
        r"\style{position:fixed}{x}",
        r"\def\a{\a\a}\a",
        "{" * 480 + "x" + "}" * 480,
    ],
)
def test_a_teacher_s_latex_gives_only_mathml(formula):
    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert tag.startswith("m")
            assert not [name for name, _ in attributes if re.match("on|href|style|class", name)]

    try:
        html = latex.mathml(formula)
    except core.InputError:
        assert not formula.startswith(r"\text")
    else:
        Reader().feed(html)


def test_ordinary_latex_keeps_its_characters():
    text = r"$a<b$, $\|f\|$, $\left|x\right|$, $\frac{before.n}{2}$, ${before.n%}$"
    text += r" and **$\mathbb{E}$**"
    html = prose.html(text, lambda scene, name: 0.25, format=2)
    assert words(html) == "a&lt;b, ‖f‖, |x|, 0.252, 25.0% and 𝔼"


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("to {after.contrast}", "to {afer.contrast}", 14, "afer.contrast"),
        ("to {after.contrast}", "to {after.contrast", 14, "incomplete"),
        ("[[estimation]]", "[[estimation", 14, "not a whole term"),
        ("[[estimation]]", "estimation]]", 14, "not a whole term"),
        ("'''$R(f) - R^* =", '"""$\\beta$"""#', 27, "loses its first letter"),
        ("'''$R(f) - R^* =", '"""$\\tau$"""#', 27, "loses its first letter"),
        ("'''$R(f) - R^* =", '"""$\\gamma$"""#', 27, "'''"),
        ("\\eta, 1", "\\etta, 1", 12, "not a command"),
        ("$e$", "$\\frac{e$", 14, "cannot be read"),
        ("$e$", "$5% e$", 14, "hides"),
        ("$e$", "$e", 14, "no partner"),
        ("$e$", "\\beta", 14, "on each side"),
        ("{picture.3}", "{picture.4}", 21, "3 pictures"),
        ("show=n,seed", "show=n,r", 5, "does nothing"),
        ("show=n,seed", "a.n=20", 5, "one setting"),
        ('"/histogram?boundary=circle&contrast=0.9', '"/curves?simulate=1e9" #', 5, "simulate"),
        ('"/histogram?boundary=circle&contrast=0.9', '"/curves?simulate=1e3&show=d" #', 5, "again"),
        ('"It falls"', "'$x$'", 15, "plain text"),
        ('answer = "It rises"', "", 55, "without `answer`"),
        ('title = "The split', 'titel = "The split', 26, "Did you mean `title`"),
        ("vary.d = [2, 3, 5]", "vary.d = [2, 2.5]", 35, "whole number"),
        ("vary.d = [2, 3, 5]", "vary.s = [0.1, 0.2]", 35, "no slider"),
        ("step = 0.5", "step = 1e-9", 33, "2 to 1,000 values"),
        (" and d = {exercise.d}", "", 38, "`d` varies"),
        ('"2^inverse"', '"2^invers"', 37, "Did you mean inverse"),
        ('"2^inverse"', '"2^^inverse"', 37, "cannot be defined"),
        ('answer = "factor"', 'answer = "alpha"', 42, "must name a result"),
        ("by what factor", "{exercise.factor}", 38, "its own answer"),
        ("tolerance = 0.001", "tolerance = 0", 54, "positive"),
        ("{exercise.wrong_cells}", "{after.n}", 55, "must be `exercise`"),
        ("format = 2", "format = 1", None, "needs `format = 2`"),
    ],
)
def test_a_mistake_names_its_line_and_cause(old, new, line, cause):
    assert old in KEPT
    with pytest.raises(core.InputError, match=rf"^line {line or ''}") as refusal:
        read(KEPT.replace(old, new))
    assert cause in str(refusal.value)


@pytest.mark.parametrize("slip", ["{afer.contrast}", "[[risk", "\\beta"])
def test_format_1_still_opens_with_a_slip_that_is_now_reported(slip):
    own = read(FORMAT_1.replace("It falls like", f"{slip} It falls like"))
    (warning,) = own.warnings
    assert warning.startswith("line 9: ")
    assert slip.replace("\\b", "\b") in LessonKey(own).content()["text"]


def test_a_damaged_file_is_read_or_refused_and_never_crashes():
    rng, refusals = random.Random(0), []
    junk = ["", "[", '"', "\n", "=", "{", "$", "\\", "[x]\n", "true", "nan", "inf", "[]", "{}", "-"]
    for _ in range(400):
        at = rng.randrange(len(KEPT))
        try:
            read(KEPT[:at] + rng.choice(junk) + KEPT[at + rng.randrange(12) :])
        except core.InputError as refusal:
            refusals.append(str(refusal))
    assert len(refusals) > 200
    assert all(refusal.startswith("line ") for refusal in refusals)


def test_variants_have_the_paper_s_answers_and_repeat_only_when_they_must():
    own = read(KEPT)
    drawn = variants.draw(own, own.exercises[0], count=300, seed=1)
    for variant in drawn:
        alpha, gamma, d = variant.settings.values()
        beta, kappa = alpha + gamma, (1 + gamma) * (alpha + gamma)
        exponent = beta * kappa / (beta * (kappa + gamma**2) + d * kappa)
        assert variant.answer == pytest.approx(2 ** (1 / exponent))
        assert variant.tolerance == pytest.approx(0.02 * variant.answer)
        assert abs(float(variant.written_answer) - variant.answer) < variant.tolerance / 10
        assert f"={alpha:g}, γ = {gamma:g} and d = {d}," in words(variant.question)
        assert f"which is {variant.written_answer}." in words(variant.solution)
        guesses = np.array([alpha, gamma, d, 2 ** (9 / 4)])  # The last is at the link itself.
        assert (abs(guesses - variant.answer) > variant.tolerance).all()
    settings = [tuple(variant.settings.values()) for variant in drawn]
    different = len(set(settings))
    assert 150 < different == len(set(settings[:different])) < 6 * 11 * 3
    assert variants.draw(own, own.exercises[0], count=5, seed=1) == drawn[:5]
    assert variants.draw(own, own.exercises[0], count=5, seed=2) != drawn[:5]


def test_each_kind_of_trivial_variant_is_drawn_again():
    # For d = 2, …, 9: the link's own, 0, ½, 1, d itself, undefined, infinite, and a good one.
    answers = (
        "7*(d==2) + 0.505*(d==4) + (d==5) + 6*(d==6) + 0/(d-7) + (d==8)/(d-8+(d!=8)*99) + 3*(d==9)"
    )
    keys = {"vary.d": "{ from = 2, to = 9 }", "define.x": f"'{answers}'", "answer": "'x'"}
    drawn = variants.draw(*exercise("/rates", keys), count=4, seed=0)
    assert [variant.settings for variant in drawn] == [{"d": 9}] * 4


def test_a_result_is_written_closely_enough_to_be_right():
    keys = {"vary.d": "[3, 4]", "answer": "'histogram_guarantee'", "tolerance": "1e-6"}
    for variant in variants.draw(*exercise("/rates", keys), count=2, seed=0):
        assert float(variant.written_answer) == pytest.approx(variant.answer, abs=1e-6)


def test_an_export_keeps_its_budget_though_the_ends_of_a_slider_were_cached(monkeypatch):
    slider, spent = catalogue.CONTROLS["alpha"], []
    monkeypatch.setattr(standalone.time, "process_time", lambda: sum(spent))

    def frame_at(position):
        spent.append(position[0] not in (slider.low, slider.high))
        return {}

    made = standalone.frames_along([slider], {"alpha": 1.0}, {}, frame_at, room=1e6, seconds=10)
    assert 5 <= len(made["frames"]) == len(made["sliders"][0]["values"])
    assert sum(spent) <= 10


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """One good lesson, and broken ones of every kind."""
    files = {
        "good.toml": KEPT,
        "slip.toml": FORMAT_1.replace("{after.contrast}", "{afer.contrast}"),
        "typo.toml": KEPT.replace("to {after.contrast}", "to {afer.contrast}"),
        "saved.toml.txt": KEPT,
        "nested.toml": "format = 2\nx = " + "[" * 5000 + "]" * 5000,
        "dotted.toml": "a." * 40_000 + "a = 1",
        "digits.toml": "format = " + "9" * 5000,
        "trivial.toml": KEPT.replace('"2%"', '"95%"'),
        "valueless.toml": 'format = 2\ntitle = "T"\nbefore = "/proof?view=variance&r=1"\n'
        'text = "{before.worst_ratio}"',
        "good.toml~": "",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    monkeypatch.setenv(library.FOLDER_VARIABLE, str(tmp_path))
    return tmp_path


def test_mistakes_reach_the_log_once_and_no_student(folder, caplog):
    heads = [pages.request("lessons", {"lesson": key}).head for key in ("good", "slip", "typo")]
    assert [head["notices"] for head in heads] == [[], [], []]
    assert heads[2]["link"] == "lesson=typo"
    assert [key for key, _ in heads[0]["lessons"][-4:]] == ["good", "slip", "trivial", "valueless"]
    assert b"afer" not in pages.request("lessons", {"lesson": "typo"}).frame_key.build()
    for name in ("slip.toml", "typo.toml", "saved.toml.txt", "nested.toml", "dotted.toml"):
        assert caplog.text.count(name) == 1

    (folder / "typo.toml").write_text(KEPT, encoding="utf-8")
    assert pages.request("lessons", {"lesson": "typo"}).frame_key.lesson.format == 2


def test_the_command_lists_every_mistake(folder, capsys):
    assert lesson_check.main([str(folder)]) == 1
    *lines, total = capsys.readouterr().out.splitlines()
    assert total == "8 of 9 files have a mistake."
    causes = [
        "too long",
        "dots",
        "is fine",
        "nested",
        ".txt",
        "afer",
        "no good",
        "afer",
        "no value",
    ]
    assert all(cause in line for cause, line in zip(causes, lines, strict=True))
    for path in folder.iterdir():
        if path.name != "good.toml":
            path.unlink()
    assert lesson_check.main([str(folder)]) == 0


def test_a_lesson_that_we_add_later_does_not_displace_a_teacher_s(
    folder, tmp_path_factory, monkeypatch
):
    ours = tmp_path_factory.mktemp("course")
    (ours / "13-slip.toml").write_text(KEPT, encoding="utf-8")
    monkeypatch.setattr(library, "_COURSE", ours)
    assert [one.format for one in library.current().lessons if one.key == "slip"] == [1]
