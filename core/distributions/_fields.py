"""Checked fields of frozen dataclasses."""

import math
from dataclasses import field
from typing import Any

from .. import _checks


def slider(default: Any, low: float, high: float) -> Any:
    """A field with a default, and the range that a slider for it should offer."""
    return field(default=default, metadata={"slider": (low, high)})


def keep_number(
    owner: object, name: str, low: float, high: float = math.inf, ends: str = "[]"
) -> None:
    """Check a field and store it as a float, so that a float32 cannot lower later precision."""
    object.__setattr__(owner, name, _checks.number(name, getattr(owner, name), low, high, ends))
