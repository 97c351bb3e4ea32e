"""Results in, Plotly figures out. The names listed here are public, and submodules are private."""

from .style import Figure

__all__ = ["Figure"]
