"""Helpers that declare and check the fields of frozen dataclasses."""

import math
from dataclasses import field
from typing import Any

from .. import _checks


def slider(default: Any, *, low: float, high: float) -> Any:
    """Return a dataclass field with a default, and the range that its slider should offer."""
    return field(default=default, metadata={"slider": (low, high)})


def store_number(
    owner: object, name: str, *, low: float, high: float = math.inf, ends: str = "[]"
) -> None:
    """Check that the field ``name`` lies from ``low`` to ``high``, and store it as a Python float.

    ``ends`` is "[]", "(]", "[)" or "()", as an interval is written. The conversion keeps a float32
    from lowering the precision of later arithmetic.
    """
    object.__setattr__(owner, name, _checks.number(name, getattr(owner, name), low, high, ends))
