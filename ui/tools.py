"""What a view can be taken away as: a link, a picture, numbers or code."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd
import segno
import streamlit as st

from core.data.export import to_csv

from . import links, widgets
from .controls import Settings
from .script import script
from .topics import TOPICS
from .view import Topic, View


def popover(label: str, draw: Callable[[], object]) -> None:
    """A menu that costs nothing while it is closed."""
    menu: Any = st.popover(
        label, key=f"menu_{label.lower()}", size="small", on_change="rerun", type="tertiary"
    )
    if menu.open:
        with menu:
            draw()


def toolbar(topic: Topic, view: View, settings: Settings, table: pd.DataFrame | None) -> None:
    name = f"{topic.slug or 'home'}-{view.key}"
    popover("Share", lambda: _share(topic, view, settings))
    popover("Present", lambda: _present(topic, view, settings))
    popover("Export", lambda: export(name, len(view.charts), table))
    popover("Code", lambda: st.code(script(view, settings), language="python"))


def _root() -> str:
    """The address of the home page as this browser sees it, behind any proxy or base path."""
    url = (st.context.url or "http://localhost:8501").rstrip("/")
    head, _, last = url.rpartition("/")
    base = st.get_option("server.baseUrlPath").strip("/")
    is_page = last in {topic.slug for topic in TOPICS} and not head.endswith("/")
    return head if is_page and head.endswith(base) else url


def _share(topic: Topic, view: View, settings: Settings) -> None:
    link = links.address(_root(), topic, links.query(view, settings))
    code = segno.make(link, error="l").png_data_uri(scale=6, border=3)
    st.image(code, width=380, alt="The link as a QR code")
    st.code(link, language=None, wrap_lines=True, width=380)


def _present(topic: Topic, view: View, settings: Settings) -> None:
    offered = links.with_shape((*view.controls, *view.hidden_controls), settings)
    widgets.draw(replace(links.SHOW, options={c.name: c.label for c in offered}), settings, None)
    if len(view.charts) > 1:
        widgets.draw(links.PICTURE, settings, None)
    link = links.address(_root(), topic, links.query(view, {**settings, "present": "1"}))
    st.link_button("Open presenter mode", link, type="primary")
    st.caption("Or put it in a slide or a course page:")
    frame = f'<iframe src="{link}&embed=true" width="1280" height="720"></iframe>'
    st.code(frame, language="html", wrap_lines=True, width=380)


@cache
def _export_script() -> str:
    return f"<script>{Path(__file__).with_name('export.js').read_text(encoding='utf-8')}</script>"


def export(name: str, charts: int, table: pd.DataFrame | None) -> None:
    """Buttons that save each chart on the page, and the numbers behind them."""
    if table is None:
        st.caption("There is no chart to save yet.")
        return
    titles = ("Chart",) if charts == 1 else ("First chart", "Second chart")
    rows = "".join(
        f'<div class="export">{title}'
        + "".join(
            f'<button data-chart="{number}" data-format="{kind}" data-name="{name}-{number}">'
            f"{kind.upper()}</button>"
            for kind in ("svg", "png")
        )
        + "</div>"
        for number, title in enumerate(titles, 1)
    )
    st.html(rows + _export_script(), unsafe_allow_javascript=True)
    st.download_button(
        "Numbers as CSV", to_csv(table), f"{name}.csv", "text/csv", on_click="ignore"
    )
