"""How users' text is compared, and how messages quote it."""

import unicodedata
from collections.abc import Sequence

_FULL_WIDTH_TO_ASCII = {
    code: code - ord("！") + ord("!") for code in range(ord("！"), ord("～") + 1)
}
"""A table for `str.translate`, from the full-width forms of East Asian keyboards."""

_MAX_QUOTED_LENGTH = 60
_SHORTENED_LENGTH = 57


def normalised(text: str) -> str:
    """The form that all spellings of a word share, whatever their case, width and spacing."""
    single_spaced = " ".join(text.split())
    return unicodedata.normalize("NFC", single_spaced.translate(_FULL_WIDTH_TO_ASCII).casefold())


def quoted(value: object) -> str:
    """The value as a message shows it, cut short if it is long."""
    if isinstance(value, str) and len(value) > _MAX_QUOTED_LENGTH:
        value = value[:_SHORTENED_LENGTH] + "…"
    return repr(value)


def listed(values: Sequence[object], most: int = 8) -> str:
    """The first ``most`` values, quoted, and how many more there are."""
    shown = ", ".join(map(quoted, values[:most]))
    return shown if len(values) <= most else f"{shown} and {len(values) - most} more"
