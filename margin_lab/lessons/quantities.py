"""The numbers that a lesson may quote. Their names are part of the lesson format, and never go.

They are fields of the linked view's report, so a lesson says just what its lab says.
"""

import math
from dataclasses import fields
from typing import Any, get_type_hints

from ..model.control_types import Ladder, Number
from ..model.links import Link

_FIELDS = (
    "bayes_risk", "excess_risk", "approximation", "estimation", "cell_count", "wrong_cells",
    "empty_cells", "best_s", "points_needed", "far_share", "leaves", "training_error",
    "histogram_guarantee", "plug_in_guarantee", "histogram_slope", "neighbours_slope",
    "window_slope", "window_widening", "floor", "floor_exponent", "histogram_growth", "tree_growth",
    "tree_last_growth",
)  # fmt: skip
"""A report that has one of these fields must keep it under that name."""


def offered(link: Link) -> list[str]:
    """The numbers that this link has: its view's, and its sliders' values."""
    held = {one.name for one in fields(get_type_hints(link.view.compute)["return"])}
    sliders = [
        one.name for one in link.view.read(link.settings) if isinstance(one, Number | Ladder)
    ]
    return list(dict.fromkeys([*(name for name in _FIELDS if name in held), *sliders]))


def value(name: str, link: Link, report: Any) -> float | None:
    """One of the numbers `offered`; None if it has no value at these settings."""
    found = (
        getattr(report, name) if name in _FIELDS and hasattr(report, name) else link.settings[name]
    )
    return None if found is None or math.isnan(found) else found
