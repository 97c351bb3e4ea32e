"""The page's layout: a view or a question, an account of the table, and the controls beside it."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

import core
from core.data import Note

from ..model.view import Topic
from ..model.words import as_code, count
from ..shell.stage import show_frame
from ..workers.tables import Unavailable
from . import inputs, workspace
from .inputs import Inputs
from .sources import READING, Source, Upload
from .views import VIEWS
from .work import Outcome, Shown

_STYLE = f"<style>{Path(__file__).with_name('style.css').read_text(encoding='utf-8')}</style>"
_NO_TABLE = "No table is open. Upload a file, or choose a data set."
_LOST = (
    "Upload your file again to go on, or choose a data set. "
    "A file is kept only while its page stays open and connected."
)
_LAYOUT = ("separator", "header_row")
_QUESTIONS = {
    "encoding": ("encoding",),
    "decimal": ("decimal",),
    "missing": ("missing",),
    **dict.fromkeys(("ragged", "repeated_header"), ("bad_rows", *_LAYOUT)),
    **dict.fromkeys(("separator", "quotes", "too_wide", "no_header"), _LAYOUT),
    **dict.fromkeys(("workbook", "too_large"), ()),
}
"""The controls that get past each cause of a refusal. For any other, they are the columns'."""


def show(topic: Topic) -> None:
    space = workspace.current()
    space.follow_address()
    st.html(_STYLE)
    main, side = st.container(key="own_data_page").columns([3.1, 1])
    with side.container(gap="xsmall"):
        inputs.source(space)
    space.write_address()
    head = main.container(horizontal=True, vertical_alignment="center")
    head.title(topic.title, width="content")
    with head:
        _tabs(space)
    if (source := space.source) is None:
        main.info(_LOST if space.expects_file else _NO_TABLE)
        return
    if not space.has_shown(source):  # Or another table's results would stay up during the wait.
        main, side = main.empty(), side.empty()
    choices = space.choices(source)
    try:
        with head.container(width="content"), st.spinner("Reading and fitting…"):
            outcome = space.outcome(source, choices)
    except Unavailable as failure:
        with main.container():
            _say(str(failure), "refusal")
            st.button("Try again")
        return
    widgets = Inputs(space, source.key, choices, outcome, "side")
    with main.container(gap="xsmall"):
        _body(replace(widgets, place="main"), source)
    with side.container(gap="xsmall"):
        _controls(widgets, source)


def _tabs(space: workspace.Workspace) -> None:
    binding = inputs.bound("view", space.view, lambda key: setattr(space, "view", key))
    look: dict[str, Any] = {"required": True, "label_visibility": "collapsed", "wrap": True}
    st.segmented_control("view", VIEWS, format_func=lambda key: VIEWS[key].title, **look, **binding)


def _say(text: str, look: str = "note") -> None:
    st.html(f'<p class="own-{look}">{escape(text)}</p>', width="content")


def _notes(widgets: Inputs, notes: Sequence[Note], look: str) -> None:
    for number, note in enumerate(notes):
        with st.container(horizontal=True, vertical_alignment="center", key=f"own_{look}_{number}"):
            _say(note.text, look)
            if note.undo:
                replace(widgets, place=look).undo(note, number)


def _table(table: pd.DataFrame, index: bool) -> None:
    with pd.option_context("display.max_colwidth", 200):
        st.html(f'<div class="own-table">{table.to_html(index=index, border=0)}</div>')


def _body(widgets: Inputs, source: Source) -> None:
    outcome, view = widgets.outcome, widgets.space.view
    with st.container(key="own_warnings", gap="xsmall"):
        _notes(widgets, outcome.warnings, "warning")
    with st.container(key="own_question" if outcome.refusal else "own_result"):
        if outcome.refusal:
            _question(widgets, outcome.refusal)
        else:
            tapped = show_frame(
                outcome.views[view].frame, file_stem=f"your_data-{view}", key="own_frame"
            )
            if tapped is not None and tapped != widgets.choices.get("branch", ""):
                widgets.space.choose(source.key, {"branch": tapped})
                st.rerun()
    if outcome.preview is not None:
        st.subheader("What was read")
        st.markdown(_about(source, outcome))
        if outcome.classes is not None:
            _table(outcome.classes, index=False)
        _notes(widgets, outcome.notes, "note")
        _table(outcome.preview, index=True)


def _question(widgets: Inputs, refusal: core.InputError) -> None:
    known = refusal if isinstance(refusal, core.TableError) else None
    _say(known.problem if known else str(refusal), "refusal")
    others = ("label", "classes", "features") if widgets.outcome.columns else _LAYOUT
    with st.container(width=480):
        widgets.draw(*_QUESTIONS.get(known.cause if known else "", others))
        features = widgets.outcome.settled.get("features", ())
        if known and known.column in features and len(features) > 1:
            rest = tuple(name for name in features if name != known.column)
            widgets.undo(Note("", "Leave that column out", {"features": rest}), 0)
    hopeless = known and _QUESTIONS.get(known.cause) == ()
    st.caption(known.remedy if known and hopeless else "Or correct the file, and upload it again.")


def _about(source: Source, outcome: Outcome) -> str:
    size = f"{count(outcome.rows, 'row')} and {count(len(outcome.columns), 'column')}"
    label = f" The label is {as_code(outcome.settled['label'])}." if outcome.settled else ""
    if not isinstance(source, Upload):
        return f"{source.description} There are {size}.{label} Source: {source.credit}"
    row = outcome.settled.get("header_row")
    header = f", under the header in row {row}" if row else ""
    sheet = f", sheet {as_code(outcome.settled['sheet'])}," if outcome.settled.get("sheet") else ""
    return f"{as_code(source.name)}{sheet} has {size}{header}.{label}"


def _controls(widgets: Inputs, source: Source) -> None:
    view = widgets.space.view
    widgets.draw("sheet", "label", "classes")
    if view in ("cells", "errors"):
        widgets.draw("histogram_features", "s")
    with st.container(horizontal=True, gap="xsmall"):
        if shown := widgets.outcome.views.get(view):
            widgets.draw("seed")
            _tools(shown, f"your_data-{view}")
    with st.expander("More settings", type="compact"):
        widgets.draw("features")
        if isinstance(source, Upload):
            reading = READING[3:-1] if widgets.outcome.sheets else READING[1:]
            widgets.draw("missing", "spelling", *reading)


def _tools(shown: Shown, name: str) -> None:
    st.download_button("CSV", lambda: shown.csv, f"{name}.csv", "text/csv", on_click="ignore")
    with st.popover("Code"):
        st.code(shown.script, language="python", height=420)
