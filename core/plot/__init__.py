"""Results in, Plotly figures out. The names listed here are public, and submodules are private."""

from .histogram import cells
from .races import race, race_slopes
from .region_maps import decision_regions
from .rules import rule
from .split import risk_on_parts, split_map
from .style import Figure
from .truth import cross_section, eta

__all__ = [
    "Figure",
    "cells",
    "cross_section",
    "decision_regions",
    "eta",
    "race",
    "race_slopes",
    "risk_on_parts",
    "rule",
    "split_map",
]
