"""Puts the stage's script into a Streamlit page."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import streamlit as st

from ..model.view import Topic
from ..stage import documents, drawing, specs
from .page import page

_LOADER = Path(__file__).with_name("loader.js").read_text(encoding="utf-8")


def mount(key: str, **options: Any) -> str | None:
    """Start the script with these options. Gives the value of a spot that was just tapped."""
    component = st.components.v2.component(
        "margin_lab_stage", html='<div class="ml-place"></div>', js=_LOADER, isolate_styles=False
    )
    base = st.get_option("server.baseUrlPath").strip("/")
    data = {"mode": "lab", "root": f"/{base}/" if base else "/", "assets": documents.asset_names()}
    return component(key=key, data=data | options, on_tapped_change=lambda: None).tapped


def show_views(topic: Topic, lead: bool = False) -> None:
    """A topic's views. With ``lead``, the page has a title of its own above them."""
    mount(f"stage_{topic.slug}", spec=specs.page_spec(topic), lead=lead)


def show(topic: Topic) -> None:
    """A whole page that holds only its views."""
    with page(topic):
        show_views(topic)


def show_frame(frame: Mapping[str, Any], name: str, key: str) -> str | None:
    """Draw a frame that the page has made. ``name`` starts the names of its saved pictures."""
    return mount(key, mode="still", frame=drawing.to_json(frame).decode(), name=name)
