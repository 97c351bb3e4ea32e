"""One user's file, choices and result. They live in the session, and in no shared cache."""

import json
import threading
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.data import BUNDLED_DATA

from ..workers import tables
from . import upload_cleanup
from .sources import Choices, Source, Upload
from .views import VIEWS
from .work import Outcome, process_table

_INITIAL = {"data": next(iter(BUNDLED_DATA)), "view": next(iter(VIEWS))}

_OF_THE_LABEL = ("positive", "at_least", "spelling")
_CLEARED_BY = {"positive": ("at_least",), "at_least": ("positive",)}


@dataclass(eq=False)
class Workspace:
    """The state of the page in one session.

    ``data`` is a bundled set's key, or None for the user's file, which may be missing. With
    ``expects_file``, a missing one was lost, and not removed. The address never names the file,
    since a proxy may log the address. A new ``uploader_key`` empties the uploader.
    ``last_event`` tells the browser's script which of its events have arrived.

    The choices are kept with their source's key, and a result with both. So a run of the page that
    a newer one has overtaken can finish, and still cannot put one table's results under another.
    """

    data: str | None = _INITIAL["data"]
    expects_file: bool = False
    upload: Upload | None = None
    view: str = _INITIAL["view"]
    last_event: int = 0
    uploader_key: str = field(default_factory=lambda: uuid4().hex)
    _file_id: str = ""
    _upload_dropped: threading.Event = field(default_factory=threading.Event)
    _has_read_address: bool = False
    _choices: dict[str, Choices] = field(default_factory=dict)
    _last: tuple[str, Choices, Outcome] | None = None  # With its source's key and choices.
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def source(self) -> Source | None:
        return BUNDLED_DATA[self.data] if self.data else self.upload

    def open(self, data: str | None) -> None:
        """Open the bundled set with this key, or with None the user's file."""
        self.data = data
        self.expects_file = self.upload is not None

    def receive(self, file: UploadedFile | None) -> None:
        """Open the uploader's file, if it is a new one."""
        if file and file.file_id != self._file_id:
            self.forget_upload()
            self.upload = Upload(file.name, file.getvalue())
            self._file_id = file.file_id
            self._upload_dropped = upload_cleanup.watch(
                file.file_id, widget_key=self.uploader_key, on_session_end=self.forget_upload
            )
            self.open(None)

    def forget_upload(self) -> None:
        """Drop the file and all that came of it. No other table takes its place."""
        self._upload_dropped.set()
        self._choices = {
            key: choices for key, choices in self._choices.items() if key in BUNDLED_DATA
        }
        self.upload = None
        self.expects_file = False
        self._last = None

    def remove_upload(self) -> None:
        self.forget_upload()
        self.uploader_key = uuid4().hex

    def choices(self, source: Source) -> Choices:
        return self._choices.get(source.key, {})

    def handle(self, events: str) -> None:
        """Take up the script's new events. In JSON, each has a number, a source and changes."""
        for number, key, changes in json.loads(events):
            if number > self.last_event:
                self.last_event = number
                self._change(key, changes)

    def _change(self, key: str, changes: Choices) -> None:
        if changes.get("view") in VIEWS:
            self.view = changes["view"]
        elif "data" in changes:
            self.open(changes["data"] if changes["data"] in BUNDLED_DATA else None)
        elif "remove" in changes:
            self.remove_upload()
        elif self.source and self.source.key == key:
            self.choose(key, changes)

    def choose(self, key: str, changes: Choices) -> None:
        """Change the choices about the source with this key. None restores a default.

        ``column_types`` adds to the earlier ones. A change of ``sheet``, even to None, starts anew.
        """
        old = {} if "sheet" in changes else self._choices.get(key, {})
        cleared = ["branch", *(name for one in changes for name in _CLEARED_BY.get(one, ()))]
        if new_types := changes.get("column_types"):
            types = old.get("column_types", {})
            if "label" in new_types.values():
                types = {name: chosen for name, chosen in types.items() if chosen != "label"}
                cleared += _OF_THE_LABEL
            changes = {**changes, "column_types": types | new_types}
        merged: dict[str, Any] = {**old, **dict.fromkeys(cleared), **changes}
        self._choices[key] = {name: value for name, value in merged.items() if value is not None}

    def has_outcome(self, source: Source) -> bool:
        return self._last is not None and self._last[0] == source.key

    def outcome(self, source: Source, choices: Choices, view: str) -> Outcome:
        """Wait for the result. A user has one table in the queue at a time, and only the latest."""
        with self._lock:
            last = self._last
            is_current = last and last[:2] == (source.key, choices)
            if last and is_current and (view in last[2].views or last[2].refusal):
                return last[2]
            st.session_state.get("own_data")  # Streamlit ends an overtaken run at this read.
            with_curve = "curve" in VIEWS[view].inputs
            if isinstance(source, Upload):
                outcome = tables.run(process_table, source, choices, with_curve)
            else:
                outcome = _bundled_outcome(source.key, choices, with_curve)
            if source is self.source:
                self._last = source.key, choices, outcome
            return outcome

    def read_address(self) -> None:
        """Take up the address of a link, a reload or Back. Any other run's may be out of date."""
        context = get_script_run_ctx()
        is_first_run = not self._has_read_address
        self._has_read_address = True
        if is_first_run or (context and context.is_history_navigation):
            query = st.query_params.to_dict()
            if query.get("file"):
                self.data = None
                self.expects_file = True
            elif query.get("data") in (*BUNDLED_DATA, "none"):
                self.data = query["data"] if query["data"] in BUNDLED_DATA else None
            if query.get("view") in VIEWS:
                self.view = query["view"]

    def write_address(self) -> None:
        """Put the open table and view in the address bar."""
        is_own = self.expects_file and not self.data
        address = {"file": "yours"} if is_own else {"data": self.data or "none"}
        address["view"] = self.view
        # Spelling out what a bare address means anyway would add a Back press that does nothing.
        if st.query_params or address != _INITIAL:
            st.query_params.from_dict(address)


@st.cache_resource(max_entries=40, show_spinner=False)
def _bundled_outcome(key: str, choices: Choices, with_curve: bool) -> Outcome:
    return tables.run(process_table, BUNDLED_DATA[key], choices, with_curve)


def current_workspace() -> Workspace:
    if "own_data" not in st.session_state:
        upload_cleanup.map_large_blocks()
        st.session_state["own_data"] = Workspace()
    return st.session_state["own_data"]
