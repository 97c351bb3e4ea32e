"""The numbers that a lesson may quote. Their names are part of the lesson format, and must stay.

They are attributes of the linked view's report, so a lesson quotes just what the view shows.
"""

import math
from dataclasses import fields
from typing import Any, get_type_hints

from ..model.control_types import GridNumber, Number
from ..model.links import Link

_QUOTABLE = (
    "bayes_risk", "excess_risk", "approximation", "estimation", "cell_count", "wrong_cells",
    "empty_cells", "best_s", "points_needed", "far_share", "leaves", "training_error",
    "histogram_guarantee", "plug_in_guarantee", "histogram_slope", "neighbours_slope",
    "window_slope", "window_widening", "floor", "floor_exponent", "histogram_growth", "tree_growth",
    "tree_last_growth",
)  # fmt: skip
"""A report that has one of these, as a field or a property, must keep it under that name."""


def offered(link: Link) -> list[str]:
    """The names of the numbers at this link: those of its view's report, and its sliders."""
    report_type = get_type_hints(link.view.compute)["return"]
    field_names = {field.name for field in fields(report_type)}
    in_report = [name for name in _QUOTABLE if name in field_names or hasattr(report_type, name)]
    controls = link.view.used_controls(link.settings)
    sliders = [control.name for control in controls if isinstance(control, Number | GridNumber)]
    return list(dict.fromkeys(in_report + sliders))


def value(name: str, link: Link, report: Any) -> float | None:
    """One of the numbers `offered`, or None if it has no value at these settings."""
    is_in_report = name in _QUOTABLE and hasattr(report, name)
    number = getattr(report, name) if is_in_report else link.settings[name]
    return None if number is None or math.isnan(number) else number
