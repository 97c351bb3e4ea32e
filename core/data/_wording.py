"""How users' text is compared, and how messages quote it."""

import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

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


def row_list(rows: ArrayLike) -> str:
    """All of some increasing row numbers, as in "row 3" or "rows 3, 7–9"."""
    numbers = np.asarray(rows)
    breaks = np.flatnonzero(np.diff(numbers) != 1)
    runs = zip(numbers[np.r_[0, breaks + 1]], numbers[np.r_[breaks, -1]], strict=True)
    text = ", ".join(f"{first}–{last}" if last > first else str(first) for first, last in runs)
    return f"{'rows' if len(numbers) > 1 else 'row'} {text}"
