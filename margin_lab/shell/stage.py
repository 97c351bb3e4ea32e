"""Mounts the browser's script, which draws controls and charts, in a Streamlit page."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from ..frames import documents, drawing, pages


def draw(page_name: str, *, has_own_title: bool = False) -> None:
    """Mount the script for a page whose frames it fetches from the server."""
    page = pages.find(page_name)
    _mount(f"stage_{page.topic.slug}", **page.options(), lead=has_own_title)


def draw_glossary_search() -> None:
    """Mount the box that searches the glossary, which the page draws by itself."""
    _mount("glossary_search", kind="glossary")


def show_static(page: Mapping[str, Any], *, key: str, on_event: Callable[[str], None]) -> None:
    """Mount the script for a page that is already computed, such as that of an uploaded table.

    ``key`` is its Streamlit key. ``on_event`` gets what the script sends, before the next run.
    """

    def on_change() -> None:
        if event := st.session_state.get(key, {}).get("event"):
            on_event(event)

    _mount(key, on_change, mode="static", page=drawing.to_json(page).decode())


def _mount(key: str, on_change: Callable[[], None] = lambda: None, **options: Any) -> None:
    """Start the script with these options."""
    component = st.components.v2.component(
        "margin_lab_stage",
        html='<div class="ml-place"></div>',
        js=documents.loader_script(),
        isolate_styles=False,
    )
    base_path = st.get_option("server.baseUrlPath").strip("/")
    defaults = {
        "mode": "lab",
        "root": f"/{base_path}/" if base_path else "/",
        "assets": documents.asset_names(),
    }
    component(key=key, data=defaults | options, on_event_change=on_change)
