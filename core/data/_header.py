"""Guess which row is the header, what lies around it, and what the columns are called."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from ._numbers import MISSING_LABELS, MISSING_NUMBERS, is_number
from ._wording import listed, normalised
from .errors import TableError

Rows = Sequence[list[str]]

_MAX_INTEGER_DIGITS = 19
"""A longer run of digits is not taken for a column's name."""

_YEAR = re.compile(r"(19|20)\d\d")
_STARTS_AS_NUMBER = re.compile(r"[-+<>≤≥~= ]*\.?\d(?!/[^\W\d])")
"""This fits a measurement such as <0.5 or 79 kg, but not the unit 1/s."""

_ROWS_PER_CATEGORY = 5
"""Words are taken for categories if they recur this often on average."""


def find_header(first_rows: Mapping[int, list[str]], label: str | None) -> int:
    """The number of the header row, given the first rows by their numbers.

    The candidates are the rows down to the first full row that holds a number. A row with the
    ``label``'s name is preferred, then a row without numbers, then the fullest, then the earliest.
    Raises `TableError` if the best candidate looks like data.
    """
    filled = {
        row: [cell for cell in cells if cell.lower() not in MISSING_LABELS]
        for row, cells in first_rows.items()
    }
    widths = Counter(len(cells) for cells in filled.values() if len(cells) > 1)
    usual_width = max(widths, key=lambda width: (widths[width], width), default=1)
    preferences = {}
    for row, cells in filled.items():
        wide_enough = len(cells) > 1 and 2 * len(cells) >= usual_width  # A title is not.
        has_label = label is not None and normalised(label) in map(normalised, cells)
        has_numbers = any(map(is_number, cells))
        preferences[row] = (
            wide_enough and has_label,
            wide_enough and not has_numbers,
            min(len(cells), usual_width),
        )
        if has_numbers and len(cells) >= usual_width:
            break

    header_row = max(preferences, key=lambda row: preferences[row])
    header = first_rows[header_row]
    has_label, _, _ = preferences[header_row]
    below = [cells for row, cells in first_rows.items() if row > header_row]
    if _looks_like_data(header, below, has_label):
        raise TableError(
            "no_header",
            f"Row {header_row} holds data where the columns' names should be: {listed(header)}.",
            "Pass header_row=0 if the table has no header, or the number of the header's row.",
            row=header_row,
        )
    return header_row


def _column(rows: Rows, index: int) -> list[str]:
    """The cells at this index, from the rows that are long enough."""
    return [cells[index] for cells in rows if index < len(cells)]


def _looks_like_data(cells: list[str], below: Rows, has_label: bool) -> bool:
    """Whether a candidate for the header is more likely a row of data.

    Names do not recur in their own columns. Numbers that serve as names are integers, and if they
    are at least half of the row they rise, or are years.
    """
    whole_row = normalised("\0".join(cells))
    other_rows = [row for row in below if normalised("\0".join(row)) != whole_row]
    numbers = [cell for cell in cells if is_number(cell)]
    word_recurs = [
        cell in _column(other_rows, index)
        for index, cell in enumerate(cells)
        if cell.lower() not in MISSING_LABELS and not is_number(cell)
    ]
    # The more the row otherwise looks like a header, the more of its words must recur.
    if has_label:
        recurring_share = 1.0
    elif numbers:
        recurring_share = 0.5
    else:
        recurring_share = 0.75
    if word_recurs and sum(word_recurs) >= recurring_share * len(word_recurs):
        return True
    if has_label or not numbers:
        return False
    are_integers = all(one.isdigit() and len(one) <= _MAX_INTEGER_DIGITS for one in numbers)
    if not word_recurs or not are_integers:
        return True
    if len(set(numbers)) == len(numbers) and all(map(_YEAR.fullmatch, numbers)):
        return False
    return len(numbers) >= len(word_recurs) and numbers != sorted(set(numbers), key=int)


def continues_header(cells: list[str], header: list[str], below: Rows) -> bool:
    """Whether a row under the ``header`` holds units or further names, and not data.

    It has no number, and no word that recurs unless as a column's only word, which is a tick. It
    has a word over numbers, or words that are strange to two columns of categories. One such
    column is enough under a header with blanks, which merged cells leave.
    """
    evidence = int("" in header[1 : len(cells)])
    for index, cell in enumerate(cells):
        if cell.lower() in MISSING_NUMBERS:
            continue
        column = [one for one in _column(below, index) if one.lower() not in MISSING_NUMBERS]
        words = set(column)
        is_tick = words == {cell} and len(column) < len(below)
        if is_number(cell) or _STARTS_AS_NUMBER.match(cell) or (cell in words and not is_tick):
            return False
        # The next row may be a part of the header too.
        if len(column) > 1 and all(map(is_number, column[len(column) > _ROWS_PER_CATEGORY :])):
            evidence += 2
        elif not is_tick and len(column) >= _ROWS_PER_CATEGORY * len(words) > 0:
            evidence += 1
    return evidence >= 2


def merged_header(rows: Rows) -> list[str]:
    """One header from several rows. A lower row adds only to names that are blank or shared.

    A name spans the blanks to its right, as a merged cell does.
    """
    width = max(map(len, rows))
    headers, *lower_rows = [row + [""] * (width - len(row)) for row in rows]
    for lower in lower_rows:
        spanned = headers.copy()
        for index in range(1, width):
            spanned[index] = spanned[index] or spanned[index - 1]
        counts = Counter(name for name, part in zip(spanned, lower, strict=True) if part)
        headers = [
            f"{group} {part}".strip() if part and (not name or counts[group] > 1) else name
            for name, group, part in zip(headers, spanned, lower, strict=True)
        ]
    return headers


def named_width(headers: list[str]) -> int:
    """The number of columns up to the last header that is not blank."""
    return max((position for position, header in enumerate(headers, start=1) if header), default=0)


def has_row_names(headers: list[str], below: Rows, separator: str) -> bool:
    """Whether each row starts with a name of its own that has no header, as R writes them."""
    padding = len(headers) - named_width(headers)
    if padding and not any(any(cells[-padding:]) for cells in below):
        headers = headers[:-padding]
        below = [cells[:-padding] for cells in below]
    names = _column(below, index=0)
    one_cell_more = all(len(cells) == len(headers) + 1 for cells in below)
    if not one_cell_more or len(set(names)) < len(names) or len(below) <= 1:
        return False
    if not any(_column(below, index=len(headers))):  # The extra cell is a trailing separator.
        return False
    names_count_rows = names == [str(row + 1) for row in range(len(names))]
    # An unquoted decimal comma in the first column also gives every row one more cell.
    may_be_decimals = separator == "," and all(map(str.isdigit, names + _column(below, index=1)))
    return names_count_rows or not may_be_decimals


def column_names(headers: list[str]) -> list[str]:
    """A distinct name for each column. Blank and repeated headers are told apart by position."""
    counts = Counter(headers)
    names = []
    for position, header in enumerate(headers, start=1):
        name = header
        if not header or counts[header] > 1:
            name = f"{header} (column {position})" if header else f"column {position}"
            while name in counts:
                name += "′"
        names.append(name)
    return names
