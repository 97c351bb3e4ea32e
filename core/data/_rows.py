"""From rows of cells to a rectangle under a header."""

import sys
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import pandas as pd

from .._arrays import Bools, Ints
from ._header import are_units, find_header, have_row_names
from ._text import HEAD_ROWS, MAX_COLUMNS, Records, too_wide
from ._words import listed, quoted
from .errors import Cause, TableError

_BATCH_CELLS = 50_000


@dataclass(frozen=True)
class Limits:
    """The most that will be read. ``unpacked`` is the bytes inside a workbook."""

    rows: int = sys.maxsize
    columns: int = MAX_COLUMNS
    cells: int = sys.maxsize
    unpacked: int = 400_000_000


@dataclass(frozen=True, eq=False)
class Rectangle:
    """``cells`` lists the rows numbered ``rows`` one after the other, a cell for each header.

    ``titles`` are the rows above the header, and ``units`` is the row of units under it, if any.
    """

    titles: tuple[str, ...]
    header_row: int
    headers: list[str]
    units: list[str]
    has_row_names: bool
    cells: pd.Series
    rows: Ints
    dropped_rows: Ints


def rectangle(
    records: Records,
    separator: str,
    header_row: int | None,
    units_row: bool | None,
    label: str | None,
    drop: bool,
    limits: Limits,
) -> Rectangle:
    """Ragged rows and copies of the header are refused, unless ``drop``."""
    head = {}
    for row, cells in islice(records, HEAD_ROWS):
        if len(cells) > limits.columns:
            raise too_wide(limits.columns)
        head[row] = [" ".join(cell.split()) for cell in cells]
    if not head:
        raise TableError("empty", "The table is empty.", "Choose a file with a header and rows.")
    if header_row is None:
        header_row = find_header(head, label)
    elif header_row and header_row not in head:
        problem = f"Row {header_row} is empty, or too far down to be the header."
        raise TableError("no_header", problem, f"Pass header_row= one of {listed([0, *head])}.")
    titles = tuple(" ".join(filter(None, head[row])) for row in head if row < header_row)
    top = [(row, cells) for row, cells in head.items() if row > header_row]
    below = [cells for _, cells in top]
    headers = head[header_row] if header_row else [""] * len(below[0])
    if units_row is None:
        units_row = bool(header_row and below) and are_units(below[0], below[1:])
    units = top.pop(0)[1] if units_row and top else []
    if not separator:  # A sheet's rows end at their last filled cell, so none is ragged.
        headers = headers + [""] * (max(map(len, head.values())) - len(headers))
    elif row_names := have_row_names(headers, below, separator):
        headers = ["", *headers]

    cells, lengths, rows = _flatten(chain(top, records), 0 if separator else len(headers), limits)
    width, kept = _sound_rows(cells, lengths, rows, headers, drop)
    if not kept.any():
        problem = "The table has a header, but no rows that fit it."
        raise TableError("empty", problem, "Choose another file, or check header_row=.")
    if len(cells) != width * kept.sum():
        spans = np.column_stack([width * kept, lengths - width * kept]).ravel()
        cells = pd.Series(cells.array[np.tile([True, False], len(kept)).repeat(spans)])
    named = bool(separator) and row_names
    return Rectangle(
        titles, header_row, headers[:width], units, named, cells, rows[kept], rows[~kept]
    )


def _flatten(records: Records, padded: int, limits: Limits) -> tuple[pd.Series, Ints, Ints]:
    """All cells, and each row's length and number. Few Python strings are alive at a time."""
    batches, batch, lengths, rows, total = [], [], [], [], 0
    for row, cells in records:
        cells += [""] * (padded - len(cells))
        batch += cells
        lengths.append(len(cells))
        rows.append(row)
        if (total := total + len(cells)) > limits.cells or len(rows) > limits.rows:
            what = f"{limits.cells:,} cells" if total > limits.cells else f"{limits.rows:,} rows"
            problem = f"The table is over the limit of {what}."
            raise TableError("too_large", problem, "Save a random sample of its rows.")
        if len(batch) > _BATCH_CELLS:
            batches.append(pd.Series(batch, dtype="str").str.strip())
            batch = []
    flat = pd.concat([*batches, pd.Series(batch, dtype="str").str.strip()], ignore_index=True)
    return flat, np.array(lengths, np.int64), np.array(rows, np.int64)


def _sound_rows(
    cells: pd.Series, lengths: Ints, rows: Ints, headers: list[str], drop: bool
) -> tuple[int, Bools]:
    """The table's width without padding, and the rows to keep."""
    starts = np.cumsum(lengths) - lengths
    filled = np.flatnonzero((cells != "").to_numpy())
    reach = filled[np.searchsorted(filled, starts + lengths) - 1] + 1 - starts
    named = max((place for place, header in enumerate(headers, 1) if header), default=1)
    width = int(reach[reach <= len(headers)].max(initial=named))

    ragged = (lengths < width) | (reach > width)
    copies = ~ragged
    for place, header in enumerate(headers[:width]):
        if copies.any():
            column = pd.Series(cells.array.take(starts[copies] + place))
            copies[copies] = column.str.lstrip("\ufeff").str.lower() == header.lower()
    if ragged.any() and not drop:
        length = int(lengths[ragged.argmax()])
        where = (
            f"stops before column {quoted(headers[length] or length + 1)}"
            if length < width
            else f"goes on past the last column, {quoted(headers[width - 1] or width)}"
        )
        what = f"{where}: it has {length} cell(s), and the header has {width}"
        raise _bad_rows("ragged", rows[ragged], what)
    if copies.any() and not drop:
        what = f"repeats the header: {listed(headers[:width])}"
        raise _bad_rows("repeated_header", rows[copies], what)
    return width, ~(ragged | copies)


def _bad_rows(cause: Cause, rows: Ints, what: str) -> TableError:
    return TableError(
        cause,
        f"Row {rows[0]} {what} ({len(rows):,} such row(s) in all).",
        "Pass bad_rows='drop' to leave such rows out, or check separator= and header_row=.",
        row=int(rows[0]),
    )
