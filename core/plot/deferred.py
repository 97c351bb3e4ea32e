"""Figures that cost nothing until Plotly is asked about them.

Building a go.Figure takes longer than the mathematics of most charts, and a server only needs the
plain dicts. So a figure holds its dicts, and is built and validated when it is first used.
"""

from typing import Any

import plotly.graph_objects as go

Parts = dict[str, Any]
"""A figure as Plotly's JavaScript takes it: a list under "data" and a dict under "layout"."""


class DeferredFigure(go.Figure):
    """A go.Figure whose constructor runs when one of its attributes is first missed."""

    def __getattr__(self, name: str) -> Any:
        waiting = self.__dict__.pop("_waiting_parts", None)
        if waiting is None:
            raise AttributeError(f"'Figure' object has no attribute {name!r}")
        super().__init__(waiting)
        return getattr(self, name)


def from_dict(given: Parts) -> go.Figure:
    """The figure of these dicts, which it shares until it is first used."""
    figure = DeferredFigure.__new__(DeferredFigure)
    figure._waiting_parts = given
    return figure


def parts(figure: go.Figure) -> Parts:
    """A figure's plain dicts, with NumPy arrays left in. They may be shared: change only copies."""
    return vars(figure).get("_waiting_parts") or {
        "data": [trace.to_plotly_json() for trace in figure.data],
        "layout": figure.layout.to_plotly_json(),
    }
