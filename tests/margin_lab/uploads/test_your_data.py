"""The page for a user's own data: what it chooses, asks and says, and what it keeps apart."""

import io
import json
import re
import threading
from html import unescape
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.uploaded_file_manager import UploadedFileRec
from streamlit.testing.v1 import AppTest

import core
from core.data import BUNDLED_DATA, Limits
from core.plot import style
from margin_lab.frames.drawing import to_json
from margin_lab.model import limits
from margin_lab.uploads import default_choices, upload_cleanup, workspace
from margin_lab.uploads.sources import Upload
from margin_lab.uploads.views import VIEWS
from margin_lab.uploads.work import Outcome, process_table
from margin_lab.workers import tables
from tests.core.data.test_workbooks import ROWS, workbook
from tests.core.plot.pixels import shows
from tests.paths import ROOT

PAGE = str(ROOT / "pages" / "your_data.py")
TABLES = ROOT / "tests" / "core" / "data" / "tables"
LAYOUTS = TABLES.with_name("layouts")
HOSTILE = ["<b>x</b>", "![a](x.png)", "$x$", "%{y}", "=1+1", ":red[x]", 'it\'s "q" `t`']


def csv(header="a,b,y", row="{i},{j},{y}", extra="", encoding="utf-8"):
    rows = [row.format(i=i, j=i * 7 % 10, y="Yes" if i % 13 > 6 else "No") for i in range(40)]
    return "\n".join([header, *rows, extra]).encode(encoding)


def opened(**query):
    app = AppTest.from_file(PAGE, default_timeout=60)
    app.query_params.update(query)
    return app.run()


def uploaded(content, app=None, name="data.csv"):
    app = app or opened(data="none")
    app.file_uploader[0].set_value((name, content, "text/csv")).run()
    assert not app.exception
    return app


def shown(app):
    """The record that the browser's script draws."""
    assert not app.exception
    components = app.get("bidi_component")
    (component,) = (one for one in components if one.proto.component_name == "margin_lab_stage")
    return json.loads(json.loads(component.proto.json)["page"])


def send(app, **changes):
    """Do as the browser's script does when the user makes a choice."""
    page = shown(app)
    event = [page["last_event"] + 1, page["source"], changes]
    app.session_state["own_data"].handle(json.dumps([event]))
    return app.run()


def press(app, words):
    page = shown(app)
    notes = [*page["buttons"], *page["warnings"], *page["reading"]["notes"]]
    return send(app, **next(note["changes"] for note in notes if note["undo"] == words))


def menus(app):
    page = shown(app)
    return {menu["name"]: menu for menu in [*page["menus"], *page["reading"]["menus"]]}


def text(app):
    page = shown(app)
    reading = page.get("reading", {"notes": [], "classes": [], "description": ""})
    notes = [note["text"] for note in [*page["warnings"], *reading["notes"]]]
    classes = [" ".join(row) for row in reading["classes"]]
    return " ".join([page["message"], reading["description"], *notes, *classes])


def is_fitted(app):
    return not app.warning and bool(shown(app).get("output"))


def processed(content, with_curve=False, **choices):
    if isinstance(content, pd.DataFrame):
        content = content.to_csv(index=False).encode()
    return process_table(Upload("it's.csv", content), choices, with_curve)


def test_opens_with_a_picture_and_keeps_each_sets_class():
    app = opened(data="iris")
    for key in VIEWS:
        assert is_fitted(send(app, view=key))
    assert menus(app)["positive"]["value"] == "versicolor"
    assert "virginica 50 50 not versicolor" in text(app)
    assert (app.query_params["data"], app.query_params["view"]) in [
        ("iris", key),
        (["iris"], [key]),
    ]


QUESTIONS = {
    "encoding": (csv("é,b,y", encoding="cp1252"), "utf-8", {"encoding": "cp1252"}),
    "decimal": ((TABLES / "thousands.csv").read_bytes(), "'1.022'", {"decimal": ","}),
    "list": (
        csv(row="{i}.5,{j},{y}", extra='1,"4,5",No'),
        "'4,5'",
        {"column_types": {"b": "words"}},
    ),
}


@pytest.mark.parametrize(("content", "problem", "answer"), QUESTIONS.values(), ids=QUESTIONS)
def test_each_question_can_be_answered_on_the_page(content, problem, answer):
    app = uploaded(content)
    assert problem in text(app)
    assert not is_fitted(app)
    assert answer.keys() <= {*menus(app), "column_types"}
    assert is_fitted(send(app, **answer))


def test_an_empty_sheet_keeps_the_sheet_menu():
    app = send(uploaded(workbook(Data=ROWS + ROWS[1:], Blank=[]).read()), sheet="Blank")
    assert ("is empty" in text(app), menus(app)["sheet"]["value"]) == (True, "Blank")
    assert is_fitted(send(app, sheet="Data"))


def test_a_sheets_short_row_is_previewed_with_its_gap():
    rows = [["y", "x"], ["a", 1], ["b"], ["a", 3], ["b", 4]]
    assert processed(workbook(Data=rows).read()).preview.rows[2].cells == ["b", "(gap)"]


DEFAULT_CHOICES = {
    "gaps": (csv(extra="1,,No"), "No 23 23", "Drop those rows", "No 23 22"),
    "no label": (csv(extra="1,1,?"), "1 row(s) have no label", "Make it a class", "? 1 1"),
    "case": (csv(extra="1,1,NO"), "are one class: 'No', 'NO'", "Keep them apart", "NO 1 1"),
    "leakage": (csv(row="{i},{y},{y}"), "one column alone: 'b'", "Leave out", "(not chosen): 'b'"),
    "rare": ((LAYOUTS / "rare_class.csv").read_bytes(), "7.3%", "Weight the classes equally", ""),
    "dates": (csv(row="{i},2020-01-1{j},{y}"), "times): 'b'", {"column_types": {"b": "number"}},
              "became years"),
    "identifier": (csv("Id,b,y"), "(identifiers): 'Id'", {"column_types": {"Id": "number"}}, ""),
    "units": (csv("a,b,y\ncm,kg,"), "not as data: row 2", {"header_row": [1]}, "has 41 rows"),
    "totals": (csv(extra="Sum,9,No"), "(totals): row 42", {"skip_rows": []}, "has 41 rows"),
    "no header": (csv("0.5,1.5,No"), "has 41 rows", {"header_row": [1]}, "has 40 rows"),
}  # fmt: skip


@pytest.mark.parametrize(
    ("content", "said", "undo", "then"), DEFAULT_CHOICES.values(), ids=DEFAULT_CHOICES
)
def test_the_page_fits_at_once_says_what_it_did_and_can_undo_it(content, said, undo, then):
    app = uploaded(content)
    assert is_fitted(app)
    assert said in text(app)
    assert then in text(press(app, undo) if isinstance(undo, str) else send(app, **undo))
    assert said not in text(app)
    assert said in text(press(app, "Reset"))


def test_the_preview_shows_each_rows_role_and_each_columns_type():
    content = b"Title\n" + csv("Id,b,c,y\n,kg,,", "{i},0{j},w{j},{y}", extra="1,2\nTotal,,,9")
    preview = processed(content).preview
    roles = {row.number: row.role for row in preview.rows if row.role != "data"}
    assert roles == {1: "skipped", 2: "header", 3: "header", 44: "ragged", 45: "skipped"}
    assert [column["type"] for column in preview.columns] == [
        "left out",
        "number",
        "words",
        "label",
    ]
    assert preview.rows[4].cells == ["1", "7", "w7", "No"]
    refused = processed(content, header_row=[45], skip_rows=[3])
    assert refused.refusal
    assert refused.preview.rows[2].role == "skipped"


def test_a_new_label_takes_the_place_of_the_old_one():
    app = send(uploaded(csv()), column_types={"y": "label"})
    send(app, column_types={"b": "label"})
    types = [column["type"] for column in shown(app)["reading"]["preview"]["columns"]]
    assert types == ["number", "label", "words"]
    assert is_fitted(send(app, header_row=[]))  # The columns now have other names.


@pytest.mark.parametrize("extra", ["1,1,\n" * 45, "1,2\n" * 9])
def test_a_large_loss_is_a_warning(extra):
    content = csv(extra=extra) + b"1,1,No"
    assert processed(content, column_types={"y": "label"}).notes[0].is_warning


@pytest.mark.parametrize(
    ("low", "high", "said"),
    [(0.01, 0.05, "still falling"), (-0.01, 0.05, "no clear fall"), (-0.05, -0.01, "rises")],
)
def test_the_sentence_on_more_rows_follows_the_interval(low, high, said):
    falls = pd.DataFrame({"method": ["histogram", "tree"], "low": [0, low], "high": [0, high]})
    report = SimpleNamespace(falls=falls, errors=pd.DataFrame({"rows": [10, 20, 40]}))
    tree, histogram = VIEWS["more_rows"].sentence(report).split("The histogram")
    assert tree.startswith("From 20 to 40")
    assert (said in tree, " 5 points" in tree, "did not change" in histogram) == (True,) * 3


@pytest.mark.parametrize("path", sorted(TABLES.iterdir()), ids=lambda path: path.stem)
def test_every_faulty_table_fits_with_all_its_rows_or_asks(path):
    outcome = processed(path.read_bytes())
    if path.stem == "thousands":
        assert outcome.refusal.cause == "decimal"
    else:
        expected = ["15"] * 3 if path.stem.startswith("class_") else ["20"] * 2
        assert (outcome.refusal, [used for _, _, used, _ in outcome.classes[1:]]) == (
            None,
            expected,
        )


def test_a_class_that_dropping_removes_is_named():
    outcome = processed((TABLES / "class_gaps.csv").read_bytes(), missing="drop")
    assert "every row of 'placebo'" in outcome.notes[1].text
    assert outcome.classes[-1] == ["placebo", "15", "0", "(no rows left)"]


def test_a_numeric_label_is_cut_where_the_user_says():
    app = uploaded(csv("a,b,quality", "{i},{i},{j}"))
    assert "4 4 4 quality < 5 5 4 4 quality ≥ 5" in text(app)
    assert "6 4 4 quality < 7 7 4 4 quality ≥ 7" in text(send(app, at_least=7))
    assert "2 4 4 not 3 3 4 4 3" in text(send(app, positive=3))


@pytest.mark.parametrize(
    "content",
    [b"", b"a,y\n", b'a,y\n"1"x,2\n', b"a,y\n1,p\n2,q\n2,q\n", b"a,y\n1,\n2,\n", b"a,\n1,"],
)
def test_unusable_files_get_a_message(content):
    assert isinstance(processed(content).refusal, core.InputError)


def test_limits(monkeypatch):
    assert "20 MB" in str(processed(bytes(20 * 2**20 + 1)).refusal)
    assert "200,000 rows" in str(processed(b"a,y\n" + b"1,p\n" * 10**6).refusal)
    assert "10,000 columns" in str(processed(b"a," * 10_001).refusal)
    monkeypatch.setattr(limits, "MAX_TABLE_VALUES", 4 * 40)
    assert len(processed(csv(row="{i},w{j},{y}")).features) == 4
    outcome = processed(csv("a,b,c,d,e,y", "{i},{j},1,1,1,{y}"))
    assert (len(outcome.features), "first 4 columns" in outcome.notes[0].text) == (4, True)
    monkeypatch.setattr(default_choices, "LIMITS", Limits(cells=119))
    assert "119 cells" in str(processed(csv()).refusal)


def test_a_new_file_starts_afresh_and_sessions_share_nothing():
    first = uploaded(csv("secret,b,y", extra="1,,No"))
    press(first, "Drop those rows")
    assert "secret" not in text(uploaded(csv("c,d,z")))
    assert "They are left out" in text(first.run())
    assert "median" in text(uploaded(csv("e,f,g", extra="1,,No"), first))
    assert "secret" not in text(first)


def test_a_lost_or_removed_file_is_never_replaced_by_another_table():
    app = opened(file="mine.csv")
    assert "Upload your file again" in text(app)
    assert not is_fitted(app)
    assert is_fitted(uploaded(csv(), app, "mine.csv"))
    app.file_uploader[0].clear().run()
    assert "No table is open" in text(app)
    assert app.session_state["own_data"].upload is None


def test_a_run_that_was_overtaken_cannot_pass_its_result_off_as_the_new_files(monkeypatch):
    started, overtaken = threading.Event(), threading.Event()

    def slowly(function, source, choices, with_curve):
        started.set()
        overtaken.wait(30)
        return Outcome(rows=len(source.content), views={"tree": None})

    monkeypatch.setattr(tables, "run", slowly)
    old, new = Upload("same.csv", b"old"), Upload("same.csv", b"newer")
    session = workspace.Workspace(data=None, expects_file=True, upload=old)
    thread = threading.Thread(target=session.outcome, args=(old, {}, "tree"))
    thread.start()
    started.wait(30)
    session.upload = new
    session.choose(old.key, {"label": "from a widget of the old file"})
    overtaken.set()
    thread.join()
    assert (session.choices(new), session.outcome(new, {}, "tree").rows) == ({}, 5)
    assert session.outcome(new, {}, "tree") is session.outcome(new, {}, "tree")


@pytest.mark.parametrize("name", HOSTILE)
def test_names_stay_text(name):
    frame = pd.DataFrame({name: np.arange(40.0), "b": 1.0, "c": [name, "z"] * 20})
    frame["y"] = np.where(frame[name] > 19, name, "other")
    for output in processed(frame, histogram_features=("b", "c is z", name)).views.values():
        assert name not in unescape(re.sub("<code>.*?</code>", "", output.frame["sentence"]))
        for chart in output.frame["charts"]:
            go.Figure({"data": chart["data"], "layout": chart["layout"]})
            drawn = to_json([chart["data"], chart["layout"] | {"meta": None}]).decode()
            assert not re.search(r"<b>x|\$x\$|%\{y\}", drawn)
        exported = pd.read_csv(io.StringIO(output.csv), header=None, dtype=str)
        assert not exported.stack().str.startswith("=").any()


@pytest.mark.parametrize("bundled", [False, True])
def test_each_views_code_prints_its_sentences_numbers_and_its_csv(
    bundled, tmp_path, monkeypatch, capsys
):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.random((120, len(HOSTILE))), columns=HOSTILE).mask(lambda X: X > 0.98)
    X = X.assign(word=rng.choice(HOSTILE[:3], 120), y=(3 * X["$x$"]).round())
    upload = Upload("it's.csv", b"Title\n" + X.to_csv(index=False).encode() + b"1,2\n")
    monkeypatch.chdir(tmp_path)
    Path(upload.name).write_bytes(upload.content)
    source = BUNDLED_DATA["wine"] if bundled else upload
    choices = {"seed": 3, "branch": "R"}
    if not bundled:
        choices |= {"skip_rows": [5], "column_types": {"word": "ticks"}, "class_weight": "balanced"}
    for output in process_table(source, choices).views.values():
        exec(output.script, {"__name__": "__main__"})
        printed = dict(re.findall(r"^(\w+) = ([\d.]+)$", capsys.readouterr().out, re.M))
        values = np.array([*printed.values()], dtype=float)
        words = re.sub(
            r"<code>.*?</code>( and \d+ more)?|with 1 to|<.*?>", "", output.frame["sentence"]
        )
        for number, percent in re.findall(r"(\d+(?:\.\d+)?)(%?)", words):
            near = np.abs(values - float(number) / (100 if percent else 1)) <= 5e-4
            assert near.any(), (number, words)
        exported = pd.read_csv(io.StringIO(output.csv))
        assert exported.loc[0, list(printed)].tolist() == pytest.approx(values)
        assert exported["table"].nunique() > 1


@pytest.mark.parametrize("rule", ["tree", "histogram"])
def test_the_maps_are_the_right_way_up(rule):
    X = pd.DataFrame(np.random.default_rng(0).uniform((10, 500), (30, 900), (500, 2)))
    y = np.where((X[0] > 25) & (X[1] < 700), "in", "out")
    plane = core.held_out_plane(core.held_out(X, y, s=0.5), rule)
    bare = core.plot.held_out_map(type(plane)(**vars(plane) | {"rows": plane.rows & False}))
    assert plane.features == ("0", "1") or rule == "tree"
    for point in [(27, 560), (27, 840), (12, 560), (12, 840)]:
        colour = style.NEGATIVE_FILL if point == (27, 560) else style.POSITIVE_FILL
        assert shows(bare, *(point[int(name)] for name in plane.features), colour)


@pytest.mark.parametrize("values", [[5.0] * 4, [1e-300, 2e-300] * 2, [1e15, 1e15 + 1] * 2])
def test_the_smallest_tables_have_every_view(values):
    views = processed(pd.DataFrame({"a": values, "y": ["p", "q"] * 2}), with_curve=True).views
    assert list(views) == list(VIEWS)
    assert not any("nan" in output.frame["sentence"] for output in views.values())


def test_a_file_is_dropped_once_its_user_is_gone_and_not_before(monkeypatch):
    files, dropped = MemoryUploadedFileManager(""), threading.Event()
    files.add_file("session", UploadedFileRec("id", "a.csv", "text/csv", b"a,y"))
    answers = iter([True, True])
    server = SimpleNamespace(is_active_session=lambda session: next(answers, False))
    context = SimpleNamespace(session_id="session", uploaded_file_mgr=files, session_state={"w": 1})
    monkeypatch.setattr(upload_cleanup, "runtime", Mock(get_instance=lambda: server))
    monkeypatch.setattr(upload_cleanup, "get_script_run_ctx", lambda: context)
    monkeypatch.setattr(upload_cleanup, "st", Mock(get_option=lambda name: 0))
    monkeypatch.setattr(upload_cleanup, "_POLL_SECONDS", 0.01)
    before = set(threading.enumerate())
    upload_cleanup.watch("id", widget_key="w", on_session_end=dropped.set)
    for thread in set(threading.enumerate()) - before:
        thread.join(30)
    assert (dropped.is_set(), list(answers)) == (True, [])
    assert (context.session_state, files.get_files("session", ["id"])) == ({}, [])


def test_the_code_of_the_curve_gives_the_pages_numbers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("it's.csv").write_bytes(csv())
    output = processed(csv(), with_curve=True, seed=2).views["more_rows"]
    exec(output.script, names := {"__name__": "__main__"})
    exported = pd.read_csv(io.StringIO(output.csv))["error"].dropna()
    assert exported.tolist() == pytest.approx(names["report"].errors["error"].tolist())
