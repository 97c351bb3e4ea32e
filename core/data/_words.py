"""Users' words: how they are compared, and how messages quote them."""

import unicodedata
from collections.abc import Sequence

_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
"""From the full-width forms of East Asian keyboards to ASCII."""


def folded(text: str) -> str:
    """The form that all spellings of a word share, whatever their case, width and spacing."""
    return unicodedata.normalize("NFC", " ".join(text.split()).translate(_NARROW).casefold())


def quoted(value: object) -> str:
    """The value as a message shows it, cut short if it is long."""
    return repr(value[:57] + "…" if isinstance(value, str) and len(value) > 60 else value)


def listed(values: Sequence[object], most: int = 8) -> str:
    """The first few values, and how many more there are."""
    shown = ", ".join(map(quoted, values[:most]))
    return shown if len(values) <= most else f"{shown} and {len(values) - most} more"
