"""What is around every page: its title, style, menu and notices."""

import gc
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.errors import StreamlitPageNotFoundError

from core.classifiers.tree.pruned import warm_up

from . import jobs, session
from .control_types import Control
from .topics import TOPICS
from .view import Topic


@cache
def _style(name: str) -> str:
    return f"<style>{Path(__file__).with_name(name).read_text(encoding='utf-8')}</style>"


@contextmanager
def page(topic: Topic, extra: Iterable[Control] = ()) -> Iterator[session.Session]:
    """Read the link, draw the menu, and give the body of the page the user's session."""
    title = f"{topic.title} · Margin Lab" if topic.slug else "Margin Lab"
    st.set_page_config(title, "🎯", layout="wide")
    session.read_address(topic, extra)
    user = session.current()
    presenting = bool(topic.views) and user.settings["present"] == "1"
    st.html(_style("style.css") + (_style("presenter.css") if presenting else ""))
    if not presenting:
        with st.container(key="menu", horizontal=True, wrap=False, gap="xxsmall"):
            for other in TOPICS:
                link_to(other)
    notices = st.empty()
    if user.notices:
        notices.warning("\n\n".join(user.notices))
    yield user
    _warm_up()


def link_to(topic: Topic, label: str | None = None) -> None:
    try:
        st.page_link(topic.path, label=label or topic.title)
    except StreamlitPageNotFoundError:  # This page's file was run alone, without the others.
        st.caption(label or topic.title)


@contextmanager
def refusals() -> Iterator[None]:
    """Show a refusal of the settings as its message. `core` words these for users."""
    try:
        yield
    except ValueError as refusal:
        st.warning(str(refusal))


@cache
def _warm_up() -> None:
    """Once the first picture is on its way, load the tree kernels and start a worker."""

    def load() -> None:
        warm_up()
        jobs.pool()
        gc.freeze()  # Or each full collection walks every imported module, and stalls the class.

    threading.Thread(target=load, name="warm-up", daemon=True).start()
