"""The page's layout: a view or a question, an account of the table, and the controls beside it."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape
from pathlib import Path

import pandas as pd
import streamlit as st

import core
from core.data import Note

from ..model.view import Topic
from ..model.words import as_code, count
from ..shell.stage import show_frame
from ..workers.tables import Unavailable
from .inputs import Inputs, binding, draw_source_widgets
from .sources import Source, Upload
from .views import VIEWS
from .work import Outcome, ViewOutput
from .workspace import Workspace, current_workspace

_STYLE = f"<style>{Path(__file__).with_name('style.css').read_text(encoding='utf-8')}</style>"
_NO_TABLE = "No table is open. Upload a file, or choose a data set."
_FILE_LOST = (
    "Upload your file again to go on, or choose a data set. "
    "A file is kept only while its page stays open and connected."
)
_CSV_WIDGETS = ("encoding", "separator", "decimal", "header_row", "units_row", "bad_rows")
_WORKBOOK_WIDGETS = ("decimal", "header_row", "units_row")
_LAYOUT_WIDGETS = ("separator", "header_row")
_COLUMN_WIDGETS = ("label", "classes", "features")
_WIDGETS_BY_CAUSE = {
    "encoding": ("encoding",),
    "decimal": ("decimal",),
    "missing": ("missing",),
    **dict.fromkeys(("ragged", "repeated_header"), ("bad_rows", *_LAYOUT_WIDGETS)),
    **dict.fromkeys(("separator", "quotes", "too_wide", "no_header"), _LAYOUT_WIDGETS),
    **dict.fromkeys(("workbook", "too_large"), ()),
}
"""The widgets with which a user can get past each cause of a TableError."""


def show(topic: Topic) -> None:
    """Draw the page. It waits for a worker whenever the table or a choice has changed."""
    workspace = current_workspace()
    workspace.read_address()
    st.html(_STYLE)
    main, side = st.container(key="own_data_page").columns([3.1, 1])
    with side.container(gap="xsmall"):
        draw_source_widgets(workspace)
    workspace.write_address()
    header = main.container(horizontal=True, vertical_alignment="center")
    header.title(topic.title, width="content")
    with header:
        _draw_tabs(workspace)
    source = workspace.source
    if source is None:
        main.info(_FILE_LOST if workspace.expects_file else _NO_TABLE)
        return
    if not workspace.has_outcome(source):  # Or another table's results would stay up meanwhile.
        main, side = main.empty(), side.empty()
    choices = workspace.choices(source)
    try:
        with header.container(width="content"), st.spinner("Reading and fitting…"):
            outcome = workspace.outcome(source, choices)
    except Unavailable as error:
        with main.container():
            _draw_text(str(error), kind="refusal")
            st.button("Try again")
        return
    inputs = Inputs(
        workspace=workspace, source_key=source.key, choices=choices, outcome=outcome, area="side"
    )
    with main.container(gap="xsmall"):
        _draw_body(replace(inputs, area="main"), source)
    with side.container(gap="xsmall"):
        _draw_controls(inputs, source)


def _draw_tabs(workspace: Workspace) -> None:
    st.segmented_control(
        "view",
        VIEWS,
        format_func=lambda key: VIEWS[key].title,
        required=True,
        label_visibility="collapsed",
        wrap=True,
        **binding("view", workspace.view, store=lambda key: setattr(workspace, "view", key)),
    )


def _draw_text(text: str, *, kind: str) -> None:
    """Plain text, styled as a note, a warning or a refusal."""
    st.html(f'<p class="own-{kind}">{escape(text)}</p>', width="content")


def _draw_notes(inputs: Inputs, notes: Sequence[Note], *, kind: str) -> None:
    for index, note in enumerate(notes):
        with st.container(horizontal=True, vertical_alignment="center", key=f"own_{kind}_{index}"):
            _draw_text(note.text, kind=kind)
            if note.undo:
                replace(inputs, area=kind).draw_undo(note, index)


def _draw_table(table: pd.DataFrame, *, index: bool) -> None:
    with pd.option_context("display.max_colwidth", 200):
        st.html(f'<div class="own-table">{table.to_html(index=index, border=0)}</div>')


def _draw_body(inputs: Inputs, source: Source) -> None:
    """The warnings, the picture or a question in its place, and an account of what was read."""
    outcome = inputs.outcome
    view = inputs.workspace.view
    with st.container(key="own_warnings", gap="xsmall"):
        _draw_notes(inputs, outcome.warnings, kind="warning")
    with st.container(key="own_question" if outcome.refusal else "own_result"):
        if outcome.refusal:
            _draw_question(inputs, outcome.refusal)
        else:
            frame = outcome.views[view].frame
            tapped = show_frame(frame, file_stem=f"your_data-{view}", key="own_frame")
            if tapped is not None and tapped != inputs.choices.get("branch", ""):
                inputs.workspace.choose(source.key, {"branch": tapped})
                st.rerun()
    if outcome.preview is not None:
        st.subheader("What was read")
        st.markdown(_description(source, outcome))
        if outcome.classes is not None:
            _draw_table(outcome.classes, index=False)
        _draw_notes(inputs, outcome.notes, kind="note")
        _draw_table(outcome.preview, index=True)


def _draw_question(inputs: Inputs, refusal: core.InputError) -> None:
    """Why the table was refused, with the widgets that can get past that."""
    table_error = refusal if isinstance(refusal, core.TableError) else None
    _draw_text(table_error.problem if table_error else str(refusal), kind="refusal")
    fallback = _COLUMN_WIDGETS if inputs.outcome.columns else _LAYOUT_WIDGETS
    widgets = _WIDGETS_BY_CAUSE.get(table_error.cause, fallback) if table_error else fallback
    with st.container(width=480):
        inputs.draw(*widgets)
        features = inputs.outcome.used_choices.get("features", ())
        if table_error and table_error.column in features and len(features) > 1:
            rest = tuple(name for name in features if name != table_error.column)
            leave_out = Note("", undo="Leave that column out", changes={"features": rest})
            inputs.draw_undo(leave_out, index=0)
    if table_error and not widgets:
        st.caption(table_error.remedy)
    else:
        st.caption("Or correct the file, and upload it again.")


def _description(source: Source, outcome: Outcome) -> str:
    """The table's name, size and label, as Markdown."""
    used = outcome.used_choices
    size = f"{count(outcome.rows, 'row')} and {count(len(outcome.columns), 'column')}"
    label = f" The label is {as_code(used['label'])}." if used else ""
    if not isinstance(source, Upload):
        return f"{source.description} There are {size}.{label} Source: {source.credit}"
    header = f", under the header in row {used['header_row']}" if used.get("header_row") else ""
    sheet = f", sheet {as_code(used['sheet'])}," if used.get("sheet") else ""
    return f"{as_code(source.name)}{sheet} has {size}{header}.{label}"


def _draw_controls(inputs: Inputs, source: Source) -> None:
    view = inputs.workspace.view
    inputs.draw("sheet", "label", "classes")
    if view in ("cells", "errors"):
        inputs.draw("histogram_features", "s")
    with st.container(horizontal=True, gap="xsmall"):
        if output := inputs.outcome.views.get(view):
            inputs.draw("seed")
            _draw_tools(output, file_stem=f"your_data-{view}")
    with st.expander("More settings", type="compact"):
        inputs.draw("features")
        if isinstance(source, Upload):
            inputs.draw("missing", "spelling")
            inputs.draw(*(_WORKBOOK_WIDGETS if inputs.outcome.sheets else _CSV_WIDGETS))


def _draw_tools(output: ViewOutput, *, file_stem: str) -> None:
    st.download_button(
        "CSV",
        data=lambda: output.csv,
        file_name=f"{file_stem}.csv",
        mime="text/csv",
        on_click="ignore",
    )
    with st.popover("Code"):
        st.code(output.script, language="python", height=420)
