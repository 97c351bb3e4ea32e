"""Checked fields of frozen dataclasses."""

import math

from .. import _checks


def keep_number(
    owner: object, name: str, low: float, high: float = math.inf, ends: str = "[]"
) -> None:
    """Check a field and store it as a float, so that a float32 cannot lower later precision."""
    object.__setattr__(owner, name, _checks.number(name, getattr(owner, name), low, high, ends))
