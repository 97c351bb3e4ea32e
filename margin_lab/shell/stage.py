"""Mounts the browser's script, which draws controls and charts, in a Streamlit page."""

from collections.abc import Mapping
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


def show_frame(frame: Mapping[str, Any], *, file_stem: str, key: str) -> str | None:
    """Mount the script for a frame that is already computed, such as that of an uploaded table.

    ``file_stem`` starts the names of its saved pictures, and ``key`` is its Streamlit key. Returns
    the value of the part of a chart that the user has just tapped, if any.
    """
    return _mount(key, mode="static", frame=drawing.to_json(frame).decode(), name=file_stem)


def _mount(key: str, **options: Any) -> str | None:
    """Start the script with these options. Returns the value that was just tapped, if any."""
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
    return component(key=key, data=defaults | options, on_tapped_change=lambda: None).tapped
