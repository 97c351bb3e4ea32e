"""Puts a result on the page: charts, the sentence, the formula."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from core.plot.style import Figure, blank

from .view import Result, View

HEIGHT = 490
_CONFIG = {"displayModeBar": False, "doubleClick": False, "showAxisDragHandles": False}


def charts(figures: Sequence[Figure], about: str, height: int = HEIGHT) -> None:
    """Charts side by side, or stacked on a phone. ``about`` is for screen readers."""
    places = st.columns(len(figures), gap="small") if len(figures) > 1 else [st.container()]
    for number, (place, figure) in enumerate(zip(places, figures, strict=True), 1):
        figure.layout.height = height  # Or the browser draws it at another height first.
        place.plotly_chart(figure, height=height, config=_CONFIG, key=f"chart_{number}", alt=about)


def awaited(about: str, height: int) -> None:
    """Keep a study's place. The browser loads Plotly now, and not when the first rows come."""
    charts([blank("The picture builds up here as the fits finish.")], about, height)


def takeaway(sentence: str) -> None:
    st.container(key="takeaway").markdown(sentence)


def formula(view: View) -> None:
    st.container(key="formula").markdown(view.formula)


def explanation(view: View, result: Result) -> None:
    takeaway(view.takeaway(result))
    formula(view)
    if view.details:
        details: Any = st.expander(view.details_title, key="details", on_change="rerun")
        if details.open:
            details.markdown(view.details(result))
