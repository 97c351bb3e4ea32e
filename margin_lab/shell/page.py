"""What is around every page: its title, style and menu."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st
from streamlit.errors import StreamlitPageNotFoundError

from core import InputError

from ..model.view import Topic
from ..model.words import as_code
from ..views.catalogue import HOME, MENU

_STYLE = f"<style>{Path(__file__).with_name('style.css').read_text(encoding='utf-8')}</style>"


@contextmanager
def page(topic: Topic) -> Iterator[None]:
    """Draw the menu. An InputError in the body is shown as its message: `core` words them so."""
    title = f"{topic.title} · Margin Lab" if topic.slug else "Margin Lab"
    st.set_page_config(title, "🎯", layout="wide")
    st.html(_STYLE)
    _menu(topic)
    try:
        yield
    except InputError as refusal:
        st.warning(as_code(refusal, longest=600))


def _menu(here: Topic) -> None:
    with st.container(key="menu", horizontal=True, vertical_alignment="center", gap="xsmall"):
        link_to(HOME, "Margin Lab", disabled=here is HOME)
        for group, topics in MENU.items():
            label = f"**{group}**" if here in topics else group
            # A key for each page, so that the menu is shut when another page opens.
            with st.popover(label, type="tertiary", key=f"menu_{group}_{here.slug}"):
                for topic in topics:
                    link_to(topic, f"**{topic.title}**  \n{topic.blurb}", disabled=topic is here)


def link_to(topic: Topic, label: str, disabled: bool = False) -> None:
    try:
        st.page_link(topic.path, label=label, disabled=disabled)
    except StreamlitPageNotFoundError:  # This page's file was run alone, without the others.
        st.caption(label)
