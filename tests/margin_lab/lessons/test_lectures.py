"""Lecture format 1, its file, and the answers of the lecture that we ship."""

import json
import re
import tomllib
from fractions import Fraction
from pathlib import Path
from urllib.parse import quote, urlencode, urlsplit

import numpy as np
import pytest

import core
from margin_lab.frames import export_command, lecture_file, lecture_steps
from margin_lab.frames.lecture_file import LectureFile
from margin_lab.lessons import lecture
from margin_lab.model.controls import distribution
from margin_lab.views import catalogue

ROOT = Path(__file__).parents[3]
HOST = "lab.test:8501"
SHIPPED = lecture.read("lecture=fast_rates")


def followed(fragment):
    return [lecture_steps.follow(step, HOST) for step in lecture.read(fragment).steps]


def of_links(*addresses):
    return "&".join(f"step={quote(address, safe='')}" for address in addresses)


def test_a_stored_lecture_keeps_its_meaning():
    """If a new default fails this, steps that leave the value out must be given the old one."""
    frozen = tomllib.loads((ROOT / "tests/lectures/format_1.toml").read_text(encoding="utf-8"))
    fragment = urlsplit(frozen["link"]).fragment
    read = lecture.read(fragment)
    assert (read.title, read.notices) == (frozen["title"], ())
    for one, meant in zip(followed(fragment), frozen["steps"], strict=True):
        step, target = one.step, one.target
        assert not step.notices
        assert [step.title, step.question] == [meant["title"], meant["question"]]
        assert list(step.choices) == meant["choices"]
        right_choice = None if step.answer is None else step.choices[step.answer]
        assert right_choice == meant.get("right_choice")
        assert target.hides_answer == meant["hides_answer"]
        page, query = catalogue.split(meant["shows"])  # This follows a view that has moved.
        assert target.page == page
        assert catalogue.split(f"/{page}?{target.query}")[1].items() >= query.items()


def test_a_step_that_was_opened_no_longer_depends_on_defaults(monkeypatch):
    (before,) = followed(of_links("/histogram?n=200"))
    control = catalogue.KNOWN["gamma"]
    monkeypatch.setitem(vars(control), "default", control.default + 1)
    bare, completed = followed(of_links("/histogram?n=200", before.step.link))
    assert completed == before
    assert bare.target.frame_key != before.target.frame_key


@pytest.mark.parametrize(
    "address",
    ["/trees?n=200", "trees?n=200", "/lab/stage/trees/?n=200", f"http://{HOST}/trees?n=200"],
)
def test_each_way_to_write_a_step_leads_to_the_same_frame(address):
    plain, other = followed(of_links("/stage/trees?n=200", address))
    assert other.target == plain.target


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("https://elsewhere.invalid/trees", "only lead to this lab"),
        ("//elsewhere.invalid/", "only lead to this lab"),
        ("javascript:alert(1)//trees", "only lead to this lab"),
        ("//[", "only lead to this lab"),
        ("", "empty"),
        ("/stage/lecture", "no page 'lecture'"),
        ("/your_data", "no page 'your_data'"),
        ("/<b>*x*", "no page '&lt;b&gt;*x*'"),
        ("/trees?view=later", "no view 'later'"),
        ("/lessons?lesson=theirs", "no lesson 'theirs'"),
    ],
)
def test_a_step_that_cannot_be_read_is_reported_in_its_place(address, cause):
    first, bad, last = followed(of_links("/margins", address, "/trees"))
    assert (first.target.page, bad.target, last.target.page) == ("margins", None, "trees")
    assert bad.step.link == address
    assert cause in bad.describe()["notices"]


def test_fields_that_cannot_be_used_are_kept_and_reported():
    read = lecture.read(
        "format=2&lecture=none&step=/trees?n=200&gamma=2&title=a&title=b&choice=x&answer=B&at=9"
    )
    assert read.unused == (("format", "2"), ("lecture", "none"))
    assert len(read.notices) == 2
    (step,) = read.steps
    assert (step.title, step.choices, step.answer) == ("a", ("x",), None)
    assert step.unused == (("gamma", "2"), ("title", "b"), ("answer", "B"))
    assert ["%26" in notice for notice in step.notices] == [True, False, False]


def test_a_lecture_past_the_limits_is_refused():
    assert len(lecture.read("step=/&" * lecture.MAX_STEPS).steps) == lecture.MAX_STEPS
    for fragment in ("step=/&" * (lecture.MAX_STEPS + 1), "x" * (lecture.MAX_LINK_LENGTH + 1)):
        with pytest.raises(core.InputError, match="Split it in two"):
            lecture.read(fragment)


def steps_in(file):
    options = re.search(r'id="options">(.*?)</script>', file.decode())[1]
    return json.loads(options)["lecture"]["steps"]


def test_a_file_thins_its_sliders_to_keep_its_size(monkeypatch):
    one_step = LectureFile.of(lecture.read(of_links("/rates?show=none")), HOST).build()
    monkeypatch.setattr(lecture_file, "MAX_BYTES", len(one_step) + 300_000)
    addresses = ["/rates?show=gamma,alpha,d,boundary", "/rates?boundary=formula", "/rates?show=d"]
    file = LectureFile.of(lecture.read(of_links(*addresses)), HOST).build()
    assert len(file) <= lecture_file.MAX_BYTES
    first, unavailable, last = steps_in(file)
    assert len(first["options"]["sliders"]) == 2
    assert all(2 < len(one["values"]) < one["of"] for one in first["options"]["sliders"])
    assert unavailable["target"] is None
    assert "typed η declares none" in unavailable["notices"]
    assert [slider["name"] for slider in last["options"]["sliders"]] == ["d"]


def test_a_file_that_is_out_of_time_still_has_every_picture(monkeypatch):
    monkeypatch.setattr(lecture_file, "BUDGET_SECONDS", 0)
    read = lecture.read(of_links("/variables?view=bridge", "/rates"))
    for step in steps_in(LectureFile.of(read, HOST).build()):
        assert (len(step["options"]["frames"]), step["options"]["sliders"]) == (1, [])


def test_the_command_saves_a_lecture_unless_it_has_a_mistake(tmp_path, capsys):
    output = tmp_path / "lecture.html"
    fragment = urlencode({"step": "/rates?show=none", "title": "</script>"})
    with pytest.raises(SystemExit):
        export_command.main([f"/stage/lecture#{fragment}&step=/no", "--output", str(output)])
    assert "Step 2" in capsys.readouterr().err
    export_command.main([f"http://{HOST}/stage/lecture#{fragment}", "--output", str(output)])
    assert steps_in(output.read_bytes())[0]["step"]["title"] == "</script>"


def test_the_links_in_the_guide_open_as_written():
    guide = (ROOT / "docs/lectures.md").read_text(encoding="utf-8")
    fragments = re.findall(r"/stage/lecture#([^\s`\"<]+)[\s`\"]", guide.replace("\n&", "&"))
    assert len(fragments) > 2
    for fragment in fragments:
        assert not lecture.read(fragment).notices
        assert all(one.target and not one.step.notices for one in followed(fragment))
    assert f"{lecture.MAX_STEPS} steps" in guide
    assert f"{lecture_file.MAX_BYTES // 10**6} MB" in guide


def test_our_lecture_opens_whole():
    """The answers of its lessons are checked with the course, and the others below."""
    assert (SHIPPED.name, SHIPPED.title) == ("fast_rates", "Margin conditions and fast rates")
    assert all(one.target and not one.step.notices for one in followed("lecture=fast_rates"))
    assert sum(step.answer is not None for step in SHIPPED.steps) == 6


def asked(title):
    """The distribution and the settings of one of our steps, its choices and the right one."""
    (step,) = (step for step in SHIPPED.steps if step.title == title)
    settings = catalogue.follow(step.link)[1].settings
    return distribution(settings), settings, step.choices, step.choices[step.answer]


def test_the_best_side():
    P, settings, choices, right = asked("A vote in every cell")
    risks = {side: core.expected_excess_risk(P, settings["n"], float(side)) for side in choices}
    assert min(risks, key=risks.get) == right


def test_the_quantile_of_fitted_rules():
    P, settings, _, right = asked("The risk is random")
    n, s = settings["n"], settings["s"]
    rules = (core.HistogramRule(s=s).fit(*P.sample(n, seed=seed)) for seed in range(200))
    risks = [core.excess_risk(P, rule).value for rule in rules]
    assert np.quantile(risks, 0.9) / np.mean(risks) == pytest.approx(float(right), abs=0.1)
    assert 1 - 2 * np.exp(-settings["tau"]) == pytest.approx(0.9, abs=0.001)


def test_the_noise_exponent():
    P, _, _, right = asked("Tsybakov's condition")
    assert (P.alpha, P.gamma) == (3, 2)
    assert core.margin_profile(P, "noise").measured == pytest.approx(Fraction(right), abs=0.02)


def test_critical_noise_lowers_q_alone():
    P, settings, _, right = asked("Noise far from the boundary")
    assert P.eta([P.noise[0].center])[0] == 0.5
    plain = distribution(settings | {"noise": ()})
    lowered = [
        symbol
        for symbol, kind in {"α": "margin", "β": "margin_noise", "q": "noise"}.items()
        if core.margin_profile(P, kind).measured < core.margin_profile(plain, kind).measured - 0.02
    ]
    assert lowered == [right]


def histogram_guarantee(P):
    return core.guarantees(P).query("applies and method == 'histogram'")["exponent"].max()


def test_the_guarantee_is_a_fast_rate():
    P, _, _, right = asked("A fast rate")
    assert (P.alpha, P.gamma, P.d) == (3, 1, 2)
    assert 0.55 < histogram_guarantee(P) < 0.95
    assert right == "Between 1/√n and 1/n"


def test_the_true_risk_falls_faster_than_the_bound():
    P, _, _, right = asked("The true learning curves")
    first, last = core.exact_learning_curve(P, [10**6, 10**9])["excess_risk"]
    assert np.log10(first / last) / 3 > histogram_guarantee(P) + 0.02
    assert right == "Faster than its bound"
