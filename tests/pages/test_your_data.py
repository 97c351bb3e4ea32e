"""The page for a user's own data: remedies, limits, names and privacy."""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from streamlit.testing.v1 import AppTest

import core
from core.data.bundled import BUNDLED_DATA
from core.data.export import to_csv
from core.plot import own_data, raster
from ui import limits
from ui.own_data import pipeline, planes
from ui.own_data.choices import Upload
from ui.own_data.remedies import as_markdown
from ui.own_data.script import script
from ui.own_data.views import VIEWS
from ui.own_data.workspace import Workspace

PAGE = str(Path(__file__).parents[2] / "pages" / "your_data.py")
HOSTILE = ["<b>x</b>", "![a](x.png)", "$x$", "%{y}", "=1+1", ":red[x]", 'it\'s "q" `t`']


def csv(header="a,b,y", row="{i},{j},{y}", extra="", encoding="utf-8"):
    rows = [row.format(i=i, j=i * 7 % 10, y="Yes" if i > 19 else "No") for i in range(40)]
    return "\n".join([header, *rows, extra]).encode(encoding)


def uploaded(content, app=None, name="data.csv"):
    if app is None:
        app = AppTest.from_file(PAGE, default_timeout=60)
        app.session_state["own_data"] = opened(b"")[0]  # Saves fitting the bundled data first.
        app.run()
    app.file_uploader[0].set_value((name, content, "text/csv")).run()
    assert not app.exception
    return app


def widget(widgets, label):
    return next(one for one in widgets if one.label.startswith(label))


def text(app):
    return "\n".join(one.value for one in (*app.markdown, *app.warning))


def is_fitted(app):
    return not app.exception and not app.warning and len(app.get("plotly_chart")) == 1


def opened(content, **choices):
    space = Workspace()
    space.receive(Upload("it's.csv", content))
    space.choose(**choices)
    return space, pipeline.run(space)


def from_frame(X, y, **choices):
    return opened(X.assign(label=y).to_csv(index=False).encode(), label="label", **choices)


def test_opens_with_a_picture_and_has_every_view():
    app = AppTest.from_file(PAGE, default_timeout=60).run()
    for key in VIEWS:
        app.session_state["own_data"].view = key
        assert is_fitted(app.run())
        assert "η and the true risk are unknown here" in text(app)
    assert is_fitted(widget(app.selectbox, "data set").select("Iris flowers").run())


REMEDIES = {
    "encoding": (csv("é,b,y", encoding="cp1252"), "utf-8", "encoding", "Western (Windows-1252)"),
    "separator": (csv("a b y", "{i} {j} {y}"), "No commas", "separator", "space"),
    "decimal": (csv("a;y", "1{i},250;{y}"), "` a `", "decimal mark", "comma (0,5)"),
    "header": (csv("0.5,1.5,No"), "holds numbers", "header row", "no header"),
    "classes": (csv(extra="1,1,Maybe"), "3 classes", "one class against", "Yes"),
    "one class": (csv("a,y,k", "{i},{y},1").replace(b"Yes", b"1").replace(b"No", b"0"),
                  "only one class", "label column", "y"),
    "missing": (csv(extra="1,,No"), "` b `", "Drop incomplete", "1 incomplete row"),
    "infinite": (csv(extra="1,inf,No"), "infinite", "Drop incomplete", "1 incomplete row"),
    "ragged": (csv(extra="1,2"), "Row 42", "Drop ragged", "1 ragged or repeated row"),
    "header again": (csv(extra="a,b,y"), "repeats", "Drop ragged", "Rows dropped: ` 42 `"),
    "text": (csv(row="{i},w{i},{y}"), "` b `", "Leave out ` b `", "1 column (` b `)"),
    "dates": (csv("a,d,t,y", "{i},2020-01-1{j},w,{y}"), "a date", "Leave out all", "2 columns"),
    "unnamed": (csv(",b,y"), "no name", "Leave out", "1 column (` column 1 `)"),
    "twins": (csv("a,a,y"), "repeated", "Keep such", "learn from 30 rows"),
}  # fmt: skip


@pytest.mark.parametrize(("content", "problem", "label", "then"), REMEDIES.values(), ids=REMEDIES)
def test_each_problem_has_a_remedy_on_the_page(content, problem, label, then):
    app = uploaded(content)
    assert problem in app.warning[0].value
    remedy = widget([*app.selectbox, *app.checkbox, *app.button], label)
    remedy.set_value(then if remedy.type == "selectbox" else True).run()
    assert is_fitted(app)
    assert remedy.type == "selectbox" or then in text(app)


@pytest.mark.parametrize("content", [b"", b"a,y\n", b'a,y\n"1"x,2\n', b"a,y\n1,p\n2,q\n2,q\n"])
def test_hopeless_files_get_a_message(content):
    assert uploaded(content).warning


def test_limits(monkeypatch):
    monkeypatch.setattr(limits, "MAX_TABLE_VALUES", 79)
    app = uploaded(csv())
    assert "40 rows allow 1" in app.warning[0].value
    assert is_fitted(widget(app.button, "Use the first").click().run())
    monkeypatch.undo()
    wide = pd.DataFrame(np.ones((2, limits.MAX_P + 1))).add_prefix("x")
    assert from_frame(wide, ["p", "q"])[1].refusal.allowed == limits.MAX_P
    assert "has 200,001 rows" in str(opened(b"a,y\n" + b"1,p\n" * (limits.MAX_N + 1))[1].refusal)
    monkeypatch.setattr(pipeline, "parse_table", None)
    assert "limit is 200,000 rows" in str(opened(b"a,y\n" + b"1,p\n" * 10**6)[1].refusal)
    assert "20 MB" in str(opened(bytes(20 * 2**20 + 1))[1].refusal)


def test_a_new_file_starts_afresh_and_sessions_share_nothing():
    first = uploaded(csv("secret,b,y", extra="1,,No"))
    assert is_fitted(widget(first.checkbox, "Drop incomplete").check().run())
    second = AppTest.from_file(PAGE, default_timeout=60).run()
    assert second.session_state["own_data"].upload is None
    assert is_fitted(uploaded(csv("c,d,z"), second))
    assert "secret" not in str([one.options for one in second.selectbox])
    assert "secret" in widget(first.run().selectbox, "label column").options
    assert "missing value" in uploaded(csv("e,f,g", extra="1,,No"), first).warning[0].value


def test_each_stage_runs_once_for_each_choice():
    space, before = opened(csv())
    assert pipeline.run(space).fit is before.fit
    space.choose(seed=1)
    after = pipeline.run(space)
    assert after.table is before.table
    assert after.fit is not before.fit


def outside_code(markdown):
    return re.sub(r"(`+) .*? \1(?!`)", "", markdown)


@pytest.mark.parametrize("name", HOSTILE)
def test_names_stay_text(name):
    X = pd.DataFrame({name: np.arange(40.0), "b": 1.0, "c": 2.0})
    y = np.where(X[name] > 19, name, "other")
    fit = from_frame(X, y, histogram_features=("b", "c", name))[1].fit
    for view in VIEWS.values():
        shown = view.show(fit)
        assert name not in outside_code(shown.sentence)
        assert not re.search(r"<b>x|\$x\$|%\{y\}", go.Figure(shown.chart.to_dict()).to_json())
        exported = pd.read_csv(io.BytesIO(to_csv(shown.table())), header=None, dtype=str)
        assert not exported.stack().str.startswith("=").any()
    problem = as_markdown(from_frame(X.assign(**{name: name}), y)[1].refusal.problem)
    assert outside_code(problem) == "Column  has  in row 2: text, not a number."
    assert problem.count(name) == 2


@pytest.mark.parametrize("source", [*BUNDLED_DATA, "upload"])
def test_the_code_reproduces_the_errors(source, tmp_path, monkeypatch):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.random((90, len(HOSTILE))), columns=HOSTILE).mask(lambda X: X > 0.99)
    space, _ = from_frame(X, rng.integers(3, size=90), positive=0, missing="drop", s=0.5, seed=3)
    monkeypatch.chdir(tmp_path)
    Path(space.source.name).write_bytes(space.source.content)
    if source != "upload":
        space.open(BUNDLED_DATA[source])
    progress, made = pipeline.run(space), {}
    exec(script(space.source, space.choices, progress.table), made)
    pd.testing.assert_frame_equal(made["table"], progress.fit.result.errors)


@pytest.mark.parametrize("features", [1, 2, 4])
def test_the_maps_show_what_the_rules_say(features):
    X, y = core.MarginDistribution(core.Circle(), d=4).sample(600, seed=0)
    X = pd.DataFrame(X[:, :features] * 50 + 7).add_prefix("x")
    fit = from_frame(X, y, histogram_features=tuple(X), s=0.5)[1].fit
    train = fit.X[~fit.result.is_test]
    rules = {planes.cell_plane: fit.result.histogram, planes.leaf_plane: fit.result.tree}
    for draw, rule in rules.items():
        plane = draw(fit)
        left, right, bottom, top = plane.extent
        shares = (plane.points - (left, bottom)) / (right - left, top - bottom)
        across, up = (shares * raster.SIZE).astype(int).T
        rows = train.set_index(plane.names[0], drop=False).loc[plane.points[:, 0]]
        under = plane.pixels[up, across]
        agrees = (under == own_data.NEGATIVE) == (rule.predict(rows.to_numpy()) < 0)
        assert agrees[under != own_data.EDGE].mean() > 0.99


@pytest.mark.parametrize("values", [[5.0] * 4, [1e-300, 2e-300] * 2, [1e15, 1e15 + 1] * 2])
def test_the_smallest_tables_have_every_view(values):
    fit = from_frame(pd.DataFrame({"a": values}), ["p", "q"] * 2)[1].fit
    for view in VIEWS.values():
        shown = view.show(fit)
        assert "nan" not in shown.sentence
        assert len(shown.table())
