"""Frames, comparisons and exported files, without a browser."""

import base64
import gzip
import io
import itertools
import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

import core
from margin_lab.frames import documents, export_command, pages, standalone
from margin_lab.model import markup
from margin_lab.model.instructions import without_instructions
from margin_lab.workers import study_rows
from tests.margin_lab.views.every import ADDRESSES, frame_key_of, report_of
from tests.margin_lab.views.test_every_view import run_script

QUICK = {name: one for name, one in ADDRESSES.items() if not frame_key_of(one).is_study}


def test_settings_that_a_view_does_not_read_leave_its_key_alone():
    same = ["gamma=2", "gamma=2.0&r=0.9&circle_radius=0.3&penalty=0.1", "Gamma=2&show=s&draft=9"]
    frame_keys = {
        pages.request("histogram", dict(p.split("=") for p in q.split("&"))).frame_key for q in same
    }
    assert len(frame_keys) == 1
    assert pages.request("histogram", {"gamma": "2", "s": "0.3"}).frame_key not in frame_keys


def test_deciding_whether_a_frame_is_slow_integrates_nothing(monkeypatch):
    monkeypatch.setattr(core.CustomDistribution, "from_formula", None)
    monkeypatch.setattr(core.MarginDistribution, "integrals", None)
    shaped = [one for one in ADDRESSES.values() if "P" in frame_key_of(one).view.inputs]
    assert all(frame_key_of(f"{one}&boundary=formula").slow for one in shaped)
    assert {frame_key_of(f"{one}&gamma=1.2345", 0).slow for one in ADDRESSES.values()} == {
        True,
        False,
    }


@pytest.mark.parametrize("address", QUICK.values(), ids=QUICK)
def test_any_view_can_be_compared(address):
    view = frame_key_of(address).view
    slider = next(one for one in view.controls if hasattr(one, "grid"))
    moved = (slider.name, next(one for one in slider.grid if one != slider.default))
    name, other = ("gamma", "0.7") if "P" in view.inputs else moved
    frame = json.loads(frame_key_of(f"{address}&a.{name}={other}", 0).build())
    assert len(view.plots) <= len(frame["charts"]) <= 2 * len(view.plots)
    for chart in frame["charts"]:
        figure = go.Figure(chart["data"], chart["layout"])
        names = [figure.layout.title.text, *(trace.name or "" for trace in figure.data)]
        assert any(re.match("(<b>)?[AB]: ", one) for one in names)


def test_a_comparison_names_what_differs_and_gives_the_ratio():
    harmless, critical = "0.5,-0.6,0.6,0.6,4", "0.5,-0.6,0.6,1,4"
    frame = frame_key_of(f"/histogram?noise={critical}&a.noise={harmless}").frame()
    risks = []
    for depth in (0.6, 1):
        P = core.MarginDistribution(noise=(core.NoiseRegion((0.5, -0.6), 0.6, depth),))
        risks.append(core.excess_risk(P, core.HistogramRule(0.25).fit(*P.sample(500, 0))).value)
    titles = [chart["layout"]["title"]["text"] for chart in frame["charts"][:2]]
    assert titles == ["<b>A: depth = 0.6</b>", "<b>B: depth = 1</b>"]
    assert f"A's is <strong>{risks[0] / risks[1]:.3g} times</strong> B's" in frame["sentence"]


def test_compared_curves_share_an_axis_that_holds_both():
    curves = [
        core.exact_learning_curve(core.MarginDistribution(alpha=alpha), [100, 10**6], s=0.1)
        for alpha in (0.3, 3)
    ]
    (figure,) = core.plot.compare(*map(core.plot.curve, curves), names=("<i>a</i>", "b"))
    low, high = figure.layout.yaxis.range
    for curve in curves:
        assert any(np.array_equal(trace.y, curve["excess_risk"]) for trace in figure.data)
        assert curve["excess_risk"].between(10**low, 10**high).all()
    assert "&lt;i&gt;a&lt;/i&gt;" in [trace.name for trace in figure.data]


def test_a_typed_formula_stays_text_in_a_comparison_and_in_code():
    query = {"boundary": "formula", "eta": "0.5+x1*x2*0.25", "a.eta": "0.5+x1**2*x2*0.25"}
    sentence = pages.request("histogram", query).frame_key.frame()["sentence"]
    assert "η = 0.5+x1**2*x2*0.25" in sentence
    names, _ = run_script(pages.download("histogram", "code", query).build().decode())
    assert names["kept"].P.eta([[0.5, 1]]) == pytest.approx([0.5625])
    assert names["report"].P.eta([[0.5, 1]]) == pytest.approx([0.625])
    with pytest.raises(core.InputError, match="character"):
        pages.download("histogram", "code", query | {"eta": "'); import os #"}).build()


def test_the_csv_of_a_comparison_holds_both():
    content = pages.download("trees", "numbers", {"penalty": "0.003", "a.penalty": "cv"}).build()
    table = pd.read_csv(io.BytesIO(content)).query("table == 'sequence' and selected == True")
    drawn = [report_of(f"/trees?penalty={one}").tree.n_leaves_ for one in ("cv", "0.003")]
    assert drawn[0] != drawn[1]
    assert table[["setting", "leaves"]].to_numpy().tolist() == [["A", drawn[0]], ["B", drawn[1]]]


def exported(tmp_path, link):
    file = tmp_path / "view.html"
    assert export_command.main([link, "--output", str(file), "--overwrite"]) == 0
    text = file.read_text(encoding="utf-8")
    options = json.loads(re.search('id="options">(.*?)</script>', text)[1])
    unpacked = [json.loads(gzip.decompress(base64.b64decode(one))) for one in options["frames"]]
    return file.stat().st_size, options["sliders"], unpacked


def test_a_file_holds_the_frame_of_each_pair_of_values(tmp_path, monkeypatch):
    monkeypatch.setattr(standalone, "BUDGET_SECONDS", 0.15)
    _, (first, second), held = exported(tmp_path, "http://host/lab/rates?gamma=0.33&show=gamma,d")
    assert (first["name"], first["of"], second["name"]) == ("gamma", 82, "d")
    assert {"0", "0.33", "4"} <= set(first["values"])
    assert len(first["values"]) < first["of"]
    pairs = [(gamma, d) for gamma in first["values"] for d in second["values"]]
    for (gamma, d), frame in zip(pairs, held, strict=True):
        assert frame == json.loads(frame_key_of(f"/rates?gamma={gamma}&d={d}").build())


def test_a_file_is_thinned_to_its_limit(tmp_path, monkeypatch):
    assert standalone.MAX_BYTES[1] <= 10_000_000
    limit = len(documents.file_page("", {})) + 400_000
    monkeypatch.setattr(standalone, "MAX_BYTES", {1: limit})
    size, (slider,), _ = exported(tmp_path, "/margins?show=gamma")
    assert size <= limit
    assert 3 <= len(slider["values"]) < slider["of"] == 81


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("/histogram?show=s,n,gamma", "up to two sliders"),
        ("/histogram?show=penalty", "has the sliders"),
        ("/histogram?gamma=9", "from 0 to 4."),
        ("/histogram?gamma=we Using you", "must be a number"),
        ("/rates/?show=n", "has the sliders"),
        ("/nowhere", "The pages are"),
        ("/rates?boundary=formula", "typed η"),
    ],
)
def test_the_command_refuses_what_it_cannot_export(link, cause, tmp_path, capsys):
    with pytest.raises(SystemExit, match=r"^1$"):
        export_command.main([link, "--output", str(tmp_path / "view.html")])
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_the_command_keeps_a_file_that_exists(tmp_path):
    (file := tmp_path / "view.html").write_text("mine")
    with pytest.raises(SystemExit):
        export_command.main(["/rates", "--output", str(file)])
    assert file.read_text() == "mine"


def test_text_cannot_end_a_file_s_script():
    page = documents.file_page("</title>", {"title": "</script><!--"}).decode()
    assert json.loads(re.search('id="options">(.*?)</script>', page)[1])["title"] == "</script><!--"
    assert "<title>&lt;/title&gt; · Margin Lab</title>" in page


@pytest.mark.parametrize(
    ("link", "statement", "instruction"),
    [
        ("/histogram?pin=1&show=none", "is the same so far.", "Move a control"),
        ("/proof?view=balance_s&constants=real&show=gamma", "nothing to balance", "Raise γ"),
    ],
)
def test_a_file_keeps_statements_and_drops_instructions(
    link, statement, instruction, tmp_path, monkeypatch
):
    monkeypatch.setattr(standalone, "BUDGET_SECONDS", 0.001)  # Only the slider's ends.
    assert instruction in str(frame_key_of(f"{link}&gamma=0").frame())
    held = str(exported(tmp_path, link)[2])
    assert statement in held
    assert instruction not in held


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("No cell is far. Lower r or s.", "No cell is far."),
        ("It is **0.5**. Raise γ to 0.5, or **n**. It holds.", "It is **0.5**. It holds."),
        ("It fails. Under More settings, remove it. Tap one.", "It fails."),
        ("It holds. Lower control fails.", "It holds. Lower control fails."),
        ("Pruning picks it. Tapering helps.", "Pruning picks it. Tapering helps."),
    ],
)
def test_an_instruction_is_a_whole_sentence(text, left):
    assert without_instructions(text) == left
    assert without_instructions(markup.html(text)) == markup.html(left)


def test_the_caption_and_code_of_a_stopped_study_hold_only_what_was_done():
    query = {"view": "race", "race_n": "125", "repeats": "4", "methods": "tree"}
    wanted = pages.download("curves", "code", query | {"chunks": "5"})
    study = wanted.frame_key.study()
    rows = pd.concat(list(study)[:5], ignore_index=True)
    names, _ = run_script(wanted.build().decode())
    assert names["rows"]["excess_risk"].tolist() == rows["excess_risk"].tolist()
    caption = wanted.frame_key.frame(rows)["settings"]
    assert caption[0] == f"Unfinished study: {100 * 5 // len(study)}% done"

    whole = pages.download("curves", "code", query | {"chunks": str(len(study))})
    assert whole.build() == pages.download("curves", "code", query).build()
    assert "Unfinished" not in str(whole.frame_key.frame(study.run())["settings"])
    with pytest.raises(core.InputError, match="chunks must be a whole number"):
        pages.download("curves", "numbers", query | {"chunks": "-1"})


def test_rows_can_be_cut_at_any_chunk_however_they_were_batched(monkeypatch):
    chunks = [pd.DataFrame({"k": [k] * length}) for k, length in enumerate((2, 1, 3, 1))]
    for seconds in (-1, 60):  # A batch for each chunk, and one for all.
        monkeypatch.setattr(study_rows, "_BATCH_SECONDS", seconds)
        study_rows.start(lambda: core.Study(lambda: chunks, len(chunks)), 0)
        batches = [batch for _, batch in iter(study_rows.next_batch, (0, b""))]
        for count in range(1, 5):
            cut = study_rows.call_with_rows(lambda table: table["k"].tolist(), batches, count)
            assert cut == pd.concat(chunks[:count])["k"].tolist()


STUDIES = {name: one for name, one in ADDRESSES.items() if frame_key_of(one).view.repeats}


@pytest.mark.parametrize("address", STUDIES.values(), ids=STUDIES)
def test_a_stopped_study_counts_the_samples_that_it_drew(address):
    frame_key = frame_key_of(address)
    rows = pd.concat(itertools.islice(frame_key.study(), 6), ignore_index=True)
    fits = (
        rows.dropna(subset="leaves") if frame_key.view_key == "bridge" else rows
    )  # Not the exact risks.
    point = [name for name in ("method", "design", "n", "p", "d") if name in rows]
    drawn = fits.groupby(point).size().max()
    caption = replace(frame_key, chunks=6).frame(rows)["settings"]
    (claim,) = [one for one in caption if one.startswith(frame_key.view.repeats.control.short)]
    assert claim.endswith(f" planned, at most {drawn} drawn")
