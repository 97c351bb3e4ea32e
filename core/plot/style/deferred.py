"""Plotly figures that are constructed lazily.

Constructing a go.Figure takes longer than the mathematics of most charts, and a server needs only
the plain dicts. So a figure holds its dicts, and is constructed and validated on first use.
"""

from typing import Any, TypeAlias

import plotly.graph_objects as go

Figure: TypeAlias = go.Figure

FigureDict = dict[str, Any]
"""A figure as Plotly's JavaScript takes it: a list under "data" and a dict under "layout"."""


class DeferredFigure(go.Figure):
    """A go.Figure whose constructor runs when the look-up of an attribute first fails."""

    def __getattr__(self, name: str) -> Any:
        pending = self.__dict__.pop("_pending_dict", None)
        if pending is None:
            raise AttributeError(f"'Figure' object has no attribute {name!r}")
        super().__init__(pending)
        return getattr(self, name)


def from_dict(figure_dict: FigureDict) -> Figure:
    """The figure with this "data" and "layout". It does not copy them until it is first used."""
    figure = DeferredFigure.__new__(DeferredFigure)
    figure._pending_dict = figure_dict
    return figure


def parts(figure: Figure) -> FigureDict:
    """A figure's "data" and "layout", with NumPy arrays left in, and without constructing it.

    Other figures may share these dicts, so change only copies.
    """
    return vars(figure).get("_pending_dict") or {
        "data": [trace.to_plotly_json() for trace in figure.data],
        "layout": figure.layout.to_plotly_json(),
    }
