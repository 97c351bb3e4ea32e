"""One user's settings. They live here and not in widgets, so they outlast a change of page."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from . import links
from .control_types import Control
from .controls import Settings
from .jobs import Job
from .view import Topic, View


@dataclass
class Session:
    settings: dict[str, Any] = field(default_factory=lambda: dict(links.STARTING_VALUES))
    views: dict[str, str] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    job: Job | None = None
    slug: str = ""
    drawn: set[str] = field(default_factory=set)
    """The keys of the widgets that the page with this slug has drawn."""
    query: dict[str, str] = field(default_factory=dict)
    """The address bar's query, as last read or written."""
    touched: bool = False
    """Whether a control started this run. The query that came with it may then be out of date."""

    def view(self, topic: Topic) -> View:
        chosen = self.views.get(topic.slug)
        return next((view for view in topic.views if view.key == chosen), topic.views[0])


def current() -> Session:
    if "session" not in st.session_state:
        st.session_state["session"] = Session()
    return st.session_state["session"]


def change(values: Settings) -> None:
    """Callback: apply a user's change."""
    session = current()
    session.settings |= values
    session.touched, session.notices = True, []


def choose_view(topic: Topic, key: str) -> None:
    current().views[topic.slug] = key
    change({})


def read_address(topic: Topic, extra: Iterable[Control]) -> None:
    """Follow the address bar if the user opened a link, or went back or forward."""
    session, query = current(), st.query_params.to_dict()
    if topic.slug != session.slug:
        session.slug, session.drawn = topic.slug, set()
    if query and query != session.query and not session.touched:
        link = links.read(topic, query, extra)
        session.settings |= {"present": "0"} | link.values
        session.notices = link.notices
        if link.view:
            session.views[topic.slug] = link.view
    session.query, session.touched = query, False


def write_address(query: dict[str, str]) -> None:
    """Keep the address bar a full link to what is on screen."""
    session = current()
    session.touched = False
    if query != session.query:
        session.query = query
        st.query_params.from_dict(query)
