"""One user's table, choices and results. They live in the session, and in no shared cache."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import streamlit as st

from core.data.bundled import BUNDLED_DATA

from .choices import Choices, Source, Upload, first_choices

_FIRST = next(iter(BUNDLED_DATA.values()))
_Made = TypeVar("_Made")


@dataclass(eq=False)
class Workspace:
    source: Source = _FIRST
    choices: Choices = field(default_factory=lambda: first_choices(_FIRST))
    upload: Upload | None = None
    view: str = "cells"
    _made: dict[str, tuple[Hashable, Any]] = field(default_factory=dict, repr=False)

    def open(self, source: Source) -> None:
        """Start afresh: no choice about one table, least of all to drop rows, carries over."""
        self.source, self.choices, self._made = source, first_choices(source), {}

    def receive(self, upload: Upload | None) -> None:
        """Open a new file, or forget the last one."""
        if upload or self.source is self.upload:
            self.open(upload or _FIRST)
        self.upload = upload

    def choose(self, **changes: Any) -> None:
        self.choices = replace(self.choices, **changes)

    def choose_label(self, label: str) -> None:
        features = tuple(name for name in self.choices.features if name != label)
        self.choose(label=label, features=features, positive=None)

    def once(self, stage: str, key: Hashable, make: Callable[[], _Made]) -> _Made:
        """The result of ``make``, or its refusal, kept until the stage's key changes."""
        if stage not in self._made or self._made[stage][0] != key:
            try:
                self._made[stage] = key, make()
            except ValueError as refusal:
                self._made[stage] = key, refusal
        made = self._made[stage][1]
        if isinstance(made, ValueError):
            raise made.with_traceback(None)
        return made


def current() -> Workspace:
    if "own_data" not in st.session_state:
        st.session_state["own_data"] = Workspace()
    return st.session_state["own_data"]
