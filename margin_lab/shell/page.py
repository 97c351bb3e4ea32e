"""What surrounds every page: its title, its style sheet and the menu."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import streamlit as st
from streamlit.errors import StreamlitPageNotFoundError

from core import InputError

from ..model.view import Topic
from ..model.words import as_code
from ..views.catalogue import HOME, MENU

LinkTargets = Mapping[Topic, st.Page | str]
"""What a link to each topic points at: a registered page, or the path of a script."""

_PACKAGE = Path(__file__).parents[1]
_SHEETS = (_PACKAGE / "shell" / "style.css", _PACKAGE / "web" / "styles" / "glossary.css")
_STYLE = f"<style>{''.join(sheet.read_text(encoding='utf-8') for sheet in _SHEETS)}</style>"
_MENU_KEYBOARD = (_PACKAGE / "web" / "menu_keyboard.js").read_text(encoding="utf-8")


@contextmanager
def page(topic: Topic, targets: LinkTargets) -> Iterator[None]:
    """Draw the menu above the body. An InputError in the body is shown as its message."""
    title = f"{topic.title} · Margin Lab" if topic.slug else "Margin Lab"
    st.set_page_config(page_title=title, page_icon="🎯", layout="wide")
    st.html(_STYLE)
    _menu(topic, targets)
    try:
        yield
    except InputError as error:
        st.warning(as_code(error, longest=600))


def _menu(current: Topic, targets: LinkTargets) -> None:
    with st.container(key="menu", horizontal=True, vertical_alignment="center", gap="xsmall"):
        link_to(targets[HOME], "Margin Lab", disabled=current is HOME)
        for group, topics in MENU.items():
            heading = f"**{group}**" if current in topics else group
            # A key for each page, so that the menu is shut when another page opens.
            with st.popover(heading, type="tertiary", key=f"menu_{group}_{current.slug}"):
                for topic in topics:
                    label = f"**{topic.title}**  \n{topic.blurb}"
                    link_to(targets[topic], label, disabled=topic is current)
        st.components.v2.component("margin_lab_menu", js=_MENU_KEYBOARD)(key="menu_keyboard")


def link_to(
    target: st.Page | str,
    label: str,
    *,
    query: dict[str, str] | None = None,
    disabled: bool = False,
) -> None:
    """Draw a link to a page. A script that is run alone knows no others, and gets plain text."""
    try:
        st.page_link(target, label=label, query_params=query, disabled=disabled)
    except StreamlitPageNotFoundError:
        st.caption(label)
