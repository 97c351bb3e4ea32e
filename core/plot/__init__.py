"""Results in, Plotly figures out. The names listed here are public, and submodules are private."""

from .style import Figure
from .truth import cross_section, eta

__all__ = ["Figure", "cross_section", "eta"]
