"""Puts the stage's script into a Streamlit page."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import streamlit as st

from ..frames import documents, drawing
from ..frames import pages as frames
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


def draw(name: str, lead: bool = False) -> None:
    """What the script draws of a page. With ``lead``, the page has its own title above that."""
    found = frames.find(name)
    mount(f"stage_{found.topic.slug}", **found.options(), lead=lead)


def show(name: str) -> None:
    """A whole page that the script draws."""
    with page(frames.find(name).topic):
        draw(name)


def show_frame(frame: Mapping[str, Any], name: str, key: str) -> str | None:
    """Draw a frame that the page has made. ``name`` starts the names of its saved pictures."""
    return mount(key, mode="still", frame=drawing.to_json(frame).decode(), name=name)
