"""Short descriptions of distributions, for ``print``.

``repr`` stays complete, since code is written from it and races label their rows by it.
"""

from dataclasses import fields, is_dataclass
from typing import Any

_MAX_ITEMS, _MAX_CHARACTERS = 4, 70
"""A longer tuple or text is cut short."""


def abbreviate(value: Any) -> str:
    """Return ``value`` as in code, with floats to 6 digits, and long tuples and texts cut short.

    >>> abbreviate((1 / 3, 2.0, 3, 4, 5))
    '(0.333333, 2, 3, … 5 in all)'
    """
    if is_dataclass(value) and not isinstance(value, type):
        return f"{type(value).__name__}({', '.join(field_arguments(value))})"
    if isinstance(value, float):
        return f"{value:g}"
    if isinstance(value, tuple):
        if len(value) > _MAX_ITEMS:
            first = ", ".join(map(abbreviate, value[: _MAX_ITEMS - 1]))
            return f"({first}, … {len(value):,} in all)"
        return f"({', '.join(map(abbreviate, value))}{',' if len(value) == 1 else ''})"
    if isinstance(value, str) and len(value) > _MAX_CHARACTERS:
        return repr(value[: _MAX_CHARACTERS - 1] + "…")
    return repr(value)


def field_arguments(instance: Any) -> list[str]:
    """Return "name=value" for the fields of a dataclass, but not for empty tuples."""
    values = {field.name: getattr(instance, field.name) for field in fields(instance) if field.repr}
    return [
        f"{name}={abbreviate(value)}"
        for name, value in values.items()
        if not (isinstance(value, tuple) and not value)
    ]
