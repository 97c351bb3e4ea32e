"""Which row is the header, and what the columns are called."""

from collections import Counter
from collections.abc import Mapping

from ._numbers import NO_LABEL, is_number
from ._words import folded, listed
from .errors import TableError


def find_header(head: Mapping[int, list[str]], label: str | None) -> int:
    """The number of the header among the first rows, which are given by their numbers.

    It is the first of the fullest rows down to where the numbers start. A row that holds the
    label's name comes first, and a row without numbers next.
    """
    filled = {
        row: [cell for cell in cells if cell.lower() not in NO_LABEL] for row, cells in head.items()
    }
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

    numbers = [cell for cell in filled[header] if is_number(cell)]
    like_data = len(numbers) == len(head[header]) or not all(map(str.isdigit, numbers))
    if like_data and not ranks[header][0]:
        raise TableError(
            "no_header",
            f"Row {header} holds numbers where the columns' names should be: "
            f"{listed(head[header])}.",
            "Pass header_row=0 if the table has no header, or the number of the header's row.",
            row=header,
        )
    return header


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
