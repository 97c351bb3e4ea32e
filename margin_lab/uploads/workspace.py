"""One user's file, choices and result. They live in the session, and in no shared cache."""

import threading
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.data import BUNDLED_DATA

from ..workers import tables
from . import upload_cleanup as release
from .sources import READING, Choices, Source, Upload
from .views import VIEWS
from .work import Outcome, work

_OPENING = {"data": next(iter(BUNDLED_DATA)), "view": next(iter(VIEWS))}

_BRIEF = ("branch", "emptied")
"""The choices that any other one ends."""

_OUTLAST = {"label": (*READING, "missing", "seed", "s"), "sheet": ()}
"""The choices that still mean something after one of these has changed."""


@dataclass(eq=False)
class Workspace:
    """``data`` is a bundled set's key, or None for the user's file, which may be missing.

    With ``expects_file`` a missing one was lost, and not removed. The address never names it,
    since a proxy may log the address.

    The choices are kept with their source's key, and a result with both. So a run of the page that
    a newer one has overtaken can finish, and still cannot put one table's results under another.
    """

    data: str | None = _OPENING["data"]
    expects_file: bool = False
    upload: Upload | None = None
    view: str = _OPENING["view"]
    uploader: str = field(default_factory=lambda: uuid4().hex)
    _file_id: str = ""
    _released: threading.Event = field(default_factory=threading.Event)
    _followed: bool = False
    _choices: dict[str, Choices] = field(default_factory=dict)
    _last: tuple[str, Choices, Outcome] | None = None
    _turn: threading.Lock = field(default_factory=threading.Lock)

    @property
    def source(self) -> Source | None:
        return BUNDLED_DATA[self.data] if self.data else self.upload

    def open(self, data: str | None) -> None:
        self.data, self.expects_file = data, self.upload is not None

    def receive(self, file: UploadedFile | None) -> None:
        """Open the uploader's file, if it is a new one."""
        if file and file.file_id != self._file_id:
            self.forget()
            self.upload, self._file_id = Upload(file.name, file.getvalue()), file.file_id
            self._released = release.watch(file.file_id, self.uploader, self.forget)
            self.open(None)

    def forget(self) -> None:
        """Drop the file and all that came of it. No other table takes its place."""
        self._released.set()
        self._choices = {key: one for key, one in self._choices.items() if key in BUNDLED_DATA}
        self.upload, self.expects_file, self._last = None, False, None

    def remove(self) -> None:
        self.forget()
        self.uploader = uuid4().hex

    def choices(self, source: Source) -> Choices:
        return self._choices.get(source.key, {})

    def choose(self, key: str, changes: Choices) -> None:
        """Change the choices about the source with this key. None hands one back to the page."""
        kept = {name: one for name, one in self._choices.get(key, {}).items() if name not in _BRIEF}
        for changed in _OUTLAST.keys() & changes.keys():
            kept = {name: one for name, one in kept.items() if name in _OUTLAST[changed]}
        merged: dict[str, Any] = {**kept, **changes}
        self._choices[key] = {name: one for name, one in merged.items() if one is not None}

    def has_shown(self, source: Source) -> bool:
        return self._last is not None and self._last[0] == source.key

    def outcome(self, source: Source, choices: Choices) -> Outcome:
        """Wait for the result. A user has one table in the queue at a time, and only the latest."""
        with self._turn:
            if (last := self._last) and last[:2] == (source.key, choices):
                return last[2]
            st.session_state.get("own_data")  # Streamlit ends an overtaken run at this read.
            if isinstance(source, Upload):
                outcome = tables.run(work, source, choices)
            else:
                outcome = _bundled_outcome(source.key, choices)
            if source is self.source:
                self._last = source.key, choices, outcome
            return outcome

    def follow_address(self) -> None:
        """Take up the address of a link, a reload or Back. Any other run's may be out of date."""
        context, is_new, self._followed = get_script_run_ctx(), not self._followed, True
        if is_new or (context and context.is_history_navigation):
            asked = st.query_params.to_dict()
            if asked.get("file"):
                self.data, self.expects_file = None, True
            elif asked.get("data") in (*BUNDLED_DATA, "none"):
                self.data = asked["data"] if asked["data"] in BUNDLED_DATA else None
            if asked.get("view") in VIEWS:
                self.view = asked["view"]

    def write_address(self) -> None:
        is_own = self.expects_file and not self.data
        address = {"file": "yours"} if is_own else {"data": self.data or "none"}
        address["view"] = self.view
        # Spelling out what a bare address means anyway would add a Back press that does nothing.
        if st.query_params or address != _OPENING:
            st.query_params.from_dict(address)


@st.cache_resource(max_entries=40, show_spinner=False)
def _bundled_outcome(key: str, choices: Choices) -> Outcome:
    return tables.run(work, BUNDLED_DATA[key], choices)


def current() -> Workspace:
    if "own_data" not in st.session_state:
        release.map_large_blocks()
        st.session_state["own_data"] = Workspace()
    return st.session_state["own_data"]
