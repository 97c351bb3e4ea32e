"""Lesson files as teachers write them."""

import json
import os
import random
from html.parser import HTMLParser

import pytest

import core
from margin_lab.frames import pages
from margin_lab.frames.lesson_keys import LessonKey
from margin_lab.lessons import lesson, library
from margin_lab.model import markup
from tests.paths import ROOT

KEPT = (ROOT / "tests" / "lessons" / "format_1.toml").read_text(encoding="utf-8")


def read(text, encoding="utf-8"):
    return lesson.read("own", text.encode(encoding))


def test_format_1_opens_whole():
    frame = LessonKey(read(KEPT)).frame()
    P = core.MarginDistribution(core.Circle())
    risk = core.excess_risk(P, core.HistogramRule(0.25).fit(*P.sample(300, 0))).value
    assert frame["text"] == (
        '<p>From 300 points the <button class="ml-term" data-term="excess risk">excess risk'
        f"</button> is <b>{risk:.3g}</b>, or {risk:.1%}.</p><p>It falls like n<sup>−b</sup>, for "
        'some <button class="ml-term" data-term="exponent">power</button> b.</p>'
    )
    assert "contrast to 0.3." in frame["question"]
    assert (frame["choices"][frame["answer"]], frame["source"]) == ("It rises", "Week 3")
    assert set(frame["terms"]) == {"excess risk", "exponent", "estimation"}
    assert "contrast=0.3" in frame["lab"]


def test_before_and_after_share_their_axes():
    text = KEPT.replace('after = ["http', 'after = "/histogram?n=100000" #')
    *maps, curves = LessonKey(read(text)).frame()["after"]
    assert [one["layout"]["title"]["text"][3:9] for one in maps] == ["Before", "After:"]
    low, high = curves["layout"]["yaxis"]["range"]
    means = [one["y"] for one in curves["data"] if one["name"] == "mean over samples"]
    assert len(means) == 2
    assert all(10**low < min(one) < max(one) < 10**high for one in means)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("title =", "Title=").replace("format = 1", 'FORMAT = "1"'),
        lambda text: "\n\n" + text.replace('answer = "It rises"', 'answer = " it RISES "'),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(saved):

    assert read(saved(KEPT)) == read(KEPT)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("format = 1\n", "format = 3\n", 2, "needs a later Margin Lab"),
        ("format = 1\n", "\n", 15, "Add `format = 1`"),
        ('"Noise on a circle"', "“Noise”", 3, "straight quotes"),
        ('"Noise on a circle"', '""', 3, "must be some text"),
        ("contrast=0.9", "contrast=9", 4, "from 0.1 to 1"),
        ('"/histogram?boundary=circle&contrast=0.9', '"/histograms?contrast=0.9', 4, "no page"),
        ("[[exponent|", "[[exponnent|", 9, "Did you mean `exponent`"),
        ("{after.estimation}", "{after.leaves}", 14, "It has `excess_risk`"),
        ("question =", "qestion =", 11, "Did you mean `question`"),
        ('["It falls", "It rises"]', '["It rises"]', 12, "2 to 6"),
        ('answer = "It rises"', "answer = 2", 13, "word for word"),
        ('b.\n"""', "b.", 14, "not TOML"),
    ],
)
def test_a_bad_file_names_its_line_and_cause(old, new, line, cause):
    assert old in KEPT
    with pytest.raises(core.InputError, match=rf"^line {line}\b") as refusal:
        read(KEPT.replace(old, new))
    assert cause in str(refusal.value)


def test_other_encodings_and_huge_files_are_refused():
    with pytest.raises(core.InputError, match=r"line 3: .*UTF-8"):
        read(KEPT.replace("−", "-").replace("Noise", "Bruit é"), "cp1252")
    with pytest.raises(core.InputError, match="100 kB"):
        read(KEPT + "#" * 100_000)


def test_a_damaged_file_is_read_or_refused_and_never_crashes():
    rng, refused = random.Random(0), 0
    for _ in range(300):
        at = rng.randrange(len(KEPT))
        junk = rng.choice(["", "[", '"', "\n", "=", "{", "\0", "[x]\n", "true", "http://["])
        try:
            read(KEPT[:at] + junk + KEPT[at + rng.randrange(12) :])
        except core.InputError as refusal:
            refused += str(refusal).startswith("line ")
    assert 150 < refused < 300


def test_a_teacher_s_text_stays_text():
    hostile = "<img src=x onerror=f()> [a](javascript:f()) $x$ # _a_ 2*3*4 {1, 2} &amp;"
    text = KEPT.replace("It goes from", hostile + " ^(<i>) [[risk|<b>]] [[risk|a' b=c]]")
    seen = []

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert tag in ("p", "button", "sup")
            assert {name for name, _ in attributes} <= {"class", "data-term"}

        handle_data = seen.append

    Reader().feed(LessonKey(read(text)).frame()["explanation"])
    assert hostile in "".join(seen)


def test_a_folder_adds_its_lessons_and_one_bad_file_spoils_no_other(tmp_path, monkeypatch):
    monkeypatch.setenv(library.FOLDER_VARIABLE, str(tmp_path))
    ours = len(library.current().lessons)
    files = {"10 Last one.TOML": KEPT, "2-first.toml": KEPT, "bayes.toml": KEPT, "notes.txt": ""}
    for name, text in (files | {"<b>.toml": "title ="}).items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    first = pages.request("lessons", {"lesson": "First"})
    assert [key for key, _ in first.head["lessons"][ours:]] == ["first", "last-one"]
    assert not first.head["notices"]
    broken, twice = library.current().problems
    assert "<code>&lt;b&gt;.toml</code>, line 1" in markup.html(broken)
    assert "already called" in twice
    assert str(tmp_path) not in json.dumps(first.head)

    (tmp_path / "2-first.toml").write_text(KEPT.replace("Week 3", "Week 4"), encoding="utf-8")
    os.utime(tmp_path / "2-first.toml", (1, 1))
    edited = pages.request("lessons", {"lesson": "first"})
    assert edited.frame_key.lesson.source == "Week 4"
    assert edited.head != first.head


def test_a_long_study_is_refused_before_anyone_opens_it():
    long = KEPT.replace(
        'before = "/histogram?', 'before = "/variables?view=figure3&figure3_size=full&'
    )
    long = long.replace("{before.", "{after.")
    with pytest.raises(core.InputError, match=r"line 4: .*too long for a lesson"):
        read(long)
