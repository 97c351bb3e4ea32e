"""Which row is the header, what lies around it, and what the columns are called."""

from collections import Counter
from collections.abc import Mapping, Sequence

from ._numbers import NO_LABEL, NO_NUMBER, is_number
from ._words import folded, listed
from .errors import TableError

Rows = Sequence[list[str]]


def find_header(head: Mapping[int, list[str]], label: str | None) -> int:
    """The number of the header among the first rows, which are given by their numbers.

    It is the first of the fullest rows down to where the numbers start. A row that holds the
    label's name comes first, and a row without numbers next.
    """
    filled = {row: _filled(cells) for row, cells in head.items()}
    sizes = Counter(len(cells) for cells in filled.values() if len(cells) > 1)
    usual = max(sizes, key=lambda size: (sizes[size], size), default=1)
    ranks = {}
    for row, cells in filled.items():
        wide = len(cells) > 1 and 2 * len(cells) >= usual
        named = label is not None and folded(label) in map(folded, cells)
        numeric = any(map(is_number, cells))
        ranks[row] = (wide and named, wide and not numeric, min(len(cells), usual))
        if numeric and len(cells) >= usual:
            break
    header = max(ranks, key=ranks.__getitem__)
    below = [cells for row, cells in head.items() if row > header]
    if _like_data(head[header], below, named=ranks[header][0]):
        raise TableError(
            "no_header",
            f"Row {header} holds data where the columns' names should be: {listed(head[header])}.",
            "Pass header_row=0 if the table has no header, or the number of the header's row.",
            row=header,
        )
    return header


def _filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell.lower() not in NO_LABEL]


def _column(rows: Rows, place: int) -> list[str]:
    return [cells[place] for cells in rows if place < len(cells)]


def _like_data(cells: list[str], below: Rows, named: bool) -> bool:
    """Names do not come again in their own columns. Numbers that are names rise, as years do."""
    others = [row for row in below if folded("\0".join(row)) != folded("\0".join(cells))]
    numbers = [cell for cell in cells if is_number(cell)]
    again = [
        cell in _column(others, place)
        for place, cell in enumerate(cells)
        if cell.lower() not in NO_LABEL and not is_number(cell)
    ]
    if again and sum(again) >= len(again) * (1 if named else 0.5 if numbers else 0.75):
        return True
    if named or not numbers:
        return False
    if not again or not all(number.isdigit() and len(number) < 20 for number in numbers):
        return True
    return len(numbers) >= len(again) and numbers != sorted(set(numbers), key=int)


def are_units(cells: list[str], below: Rows) -> bool:
    """Whether a row has words over columns of numbers, and nothing that a row of data has."""
    found = False
    for place, cell in enumerate(cells):
        if cell.lower() not in NO_NUMBER:
            column = [one for one in _column(below, place) if one.lower() not in NO_NUMBER]
            if is_number(cell) or cell in column:
                return False
            found = found or (len(column) > 1 and all(map(is_number, column)))
    return found


def have_row_names(headers: list[str], below: Rows, separator: str) -> bool:
    """Whether each row starts with a name of its own that has no header, as R writes them."""
    named = max((place for place, header in enumerate(headers, 1) if header), default=0)
    if (padding := len(headers) - named) and not any(any(cells[-padding:]) for cells in below):
        headers, below = headers[:named], [cells[:-padding] for cells in below]
    names = _column(below, 0)
    if any(len(cells) != len(headers) + 1 for cells in below) or len(set(names)) < len(names):
        return False
    counted = names == [str(row + 1) for row in range(len(names))]
    split_decimals = separator == "," and all(map(str.isdigit, names + _column(below, 1)))
    return len(below) > 1 and any(_column(below, len(headers))) and (counted or not split_decimals)


def column_names(headers: list[str]) -> list[str]:
    """A distinct name for each column. Blank and repeated headers are told apart by position."""
    counts = Counter(headers)
    names = []
    for position, header in enumerate(headers, 1):
        name = header
        if not header or counts[header] > 1:
            name = f"{header} (column {position})" if header else f"column {position}"
            while name in counts:
                name += "′"
        names.append(name)
    return names
