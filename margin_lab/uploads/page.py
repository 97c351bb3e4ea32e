"""The page: Streamlit's uploader, and all the rest as a record for the browser's script to draw."""

from pathlib import Path
from typing import Any

import streamlit as st

import core
from core.data import Note

from ..model import limits
from ..model.view import Topic
from ..model.words import count
from ..shell.stage import show_static
from ..workers.tables import Unavailable
from . import menus
from .sources import Source, Upload
from .views import VIEWS
from .work import Outcome
from .workspace import Workspace, current_workspace

_STYLE = f"<style>{Path(__file__).with_name('style.css').read_text(encoding='utf-8')}</style>"
_NO_TABLE = "No table is open. Upload a file, or choose a data set."
_FILE_LOST = (
    "Upload your file again to go on, or choose a data set. "
    "A file is kept only while its page stays open and connected."
)
_WHERE_KEPT = (
    f"Up to {limits.MAX_N:,} rows. While it arrives, the server may hold it in a temporary file on "
    "disk. Then it is kept in memory, for you alone, until about a minute after you leave."
)
_FAULTS_OF_THE_FILE = ("format", "workbook", "too_large")
"""The causes of a TableError that no choice on the page can get past."""


def show(topic: Topic) -> None:
    """Draw the page. It waits for a worker whenever the table or a choice has changed."""
    workspace = current_workspace()
    workspace.read_address()
    st.html(_STYLE)
    layout = st.container(key="own_data_page")
    with layout.container(key="own_uploader"):
        has_file = _draw_uploader(workspace)
    workspace.write_address()
    source, view = workspace.source, workspace.view
    page: dict[str, Any] = {
        "title": topic.title,
        "views": [(key, one.title) for key, one in VIEWS.items()],
        "view": view,
        "source": source.key if source else "",
        "link": f"{topic.slug}?data={workspace.data or 'none'}&view={view}",
        "last_event": workspace.last_event,
        "menus": [menus.source_menu(workspace.data, workspace.upload)],
        "buttons": [],
        "warnings": [],
        "message": _FILE_LOST if workspace.expects_file else _NO_TABLE,
    }
    if workspace.upload and not has_file:  # After a visit to another page, the uploader is empty.
        page["buttons"].append(Note("", undo="Remove your file", changes={"remove": True}))
    body = layout
    if source and not workspace.has_outcome(source):  # Or the last table's results would stay up.
        body = layout.empty()
        body.html('<p class="own-waiting" role="status">Reading and fitting…</p>')
    if source:
        try:
            _add_outcome(page, workspace, source)
        except Unavailable as error:
            page |= {"message": "", "warnings": [Note(str(error), undo="Try again")]}
    with body.container():
        show_static(page, key="own_frame", on_event=workspace.handle)


def _draw_uploader(workspace: Workspace) -> bool:
    """Draw the uploader, which stays alive while a table is read. Returns whether it has a file."""
    key = workspace.uploader_key
    file = st.file_uploader(
        "Your own CSV or .xlsx file",
        key=key,
        on_change=lambda: None if st.session_state.get(key) else workspace.forget_upload(),
        max_upload_size=limits.MAX_UPLOAD_MB,
        help=_WHERE_KEPT,
    )
    workspace.receive(file and st.session_state[key])  # ``file`` is a second copy of the bytes.
    return file is not None


def _add_outcome(page: dict[str, Any], workspace: Workspace, source: Source) -> None:
    """Wait for the table's result, and add it to the ``page``."""
    choices = workspace.choices(source)
    outcome = workspace.outcome(source, choices, page["view"])
    page["output"] = outcome.views.get(page["view"])
    page["message"] = _explanation(outcome.refusal) if outcome.refusal else ""
    page["warnings"] = [note for note in outcome.notes if note.is_warning]
    page["menus"] += menus.fitting_menus(outcome, choices, page["view"])
    if outcome.views:
        seed = choices.get("seed", 0) + 1
        page["buttons"].append(Note("", undo="New split", changes={"seed": seed}))
    if choices:
        page["buttons"].append(Note("", undo="Reset", changes={"sheet": None}))
    page["reading"] = {
        "description": _description(source, outcome),
        "label": outcome.used_choices.get("label"),
        "menus": [*menus.reading_menus(outcome, choices)] if isinstance(source, Upload) else [],
        "preview": outcome.preview,
        "notes": [note for note in outcome.notes if not note.is_warning],
        "classes": outcome.classes,
    }


def _explanation(refusal: core.InputError) -> str:
    """Why the table was refused, and what to do on the page."""
    if isinstance(refusal, core.TableError) and refusal.cause in _FAULTS_OF_THE_FILE:
        return str(refusal)
    problem = refusal.problem if isinstance(refusal, core.TableError) else refusal
    return f"{problem} Change how the table is read, below, or correct the file."


def _description(source: Source, outcome: Outcome) -> str:
    """The table's name and size."""
    if not outcome.rows or not outcome.preview:
        return ""
    size = f"{count(outcome.rows, 'row')} and {count(len(outcome.preview.columns), 'column')}"
    if isinstance(source, Upload):
        return f"{source.name} has {size}."
    return f"{source.description} There are {size}. Source: {source.credit}"
