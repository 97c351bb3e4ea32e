"""The numbers that a lesson may quote. Their names are part of the lesson format, and never go.

They are fields of the linked view's report, so a lesson says just what its lab says.
"""

import math
from dataclasses import fields
from typing import Any, get_type_hints

from ..model.control_types import Ladder, Number, Seed
from ..model.links import Link

_FROM_THE_REPORT = {
    name: name
    for name in (
        "bayes_risk", "excess_risk", "approximation", "estimation", "cell_count", "wrong_cells", "empty_cells",
        "best_s", "points_needed", "far_share", "leaves", "training_error",
    )
}  # fmt: skip
"""The name in a lesson, and that of the report's field."""


def offered(link: Link) -> list[str]:
    """The numbers that this link has: its view's, and its sliders' values."""
    held = {one.name for one in fields(get_type_hints(link.view.compute)["return"])}
    results = [name for name, field in _FROM_THE_REPORT.items() if field in held]
    sliders = (one for one in link.view.read(link.settings) if isinstance(one, Number | Ladder | Seed))
    return list(dict.fromkeys([*results, *(one.name for one in sliders)]))


def value(name: str, link: Link, report: Any) -> float | None:
    """One of the numbers `offered`; None if it has no value at these settings."""
    field = _FROM_THE_REPORT.get(name, "")
    found = getattr(report, field) if hasattr(report, field) else link.settings[name]
    return None if found is None or math.isnan(found) else found
