"""From rows of cells, of any lengths, to a rectangular body under a header."""

import sys
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import pandas as pd

from .._arrays import Bools, Ints
from ._header import find_header, has_row_names, is_units_row, named_width
from ._text import HEAD_ROWS, MAX_COLUMNS, Records, too_wide
from ._wording import listed, quoted
from .errors import Cause, TableError

_CELLS_PER_BATCH = 50_000
"""Cells are packed into Arrow arrays this many at a time, since Python's strings are far larger."""


@dataclass(frozen=True)
class Limits:
    """The most that will be read. ``unpacked`` is the bytes inside a workbook."""

    rows: int = sys.maxsize
    columns: int = MAX_COLUMNS
    cells: int = sys.maxsize
    unpacked: int = 400_000_000


@dataclass(frozen=True, eq=False)
class Body:
    """A table's cells as text. Rows are numbered as in a spreadsheet.

    Attributes
    ----------
    titles : the text of each row above the header.
    header_row, headers : the header's row, or 0 if there is none, and its cell for each column.
    units : the row of units under the header, which is empty if there is none.
    has_row_names : whether the first column holds R's row names, which have no header.
    cells : the cells of data, row after row, with one for each header.
    rows, dropped_rows : the numbers of the rows in ``cells``, and of those that were left out.
    """

    titles: tuple[str, ...]
    header_row: int
    headers: list[str]
    units: list[str]
    has_row_names: bool
    cells: pd.Series
    rows: Ints
    dropped_rows: Ints


def read_body(
    records: Records,
    *,
    separator: str,
    header_row: int | None,
    units_row: bool | None,
    label: str | None,
    drop_bad_rows: bool,
    limits: Limits,
) -> Body:
    """Find the header among the first records, and collect the rows that fit it.

    ``separator`` is empty for a workbook. Ragged rows and copies of the header are refused, unless
    ``drop_bad_rows``. The other arguments are those of `parse_table`.
    """
    first_rows = _read_first_rows(records, limits)
    if header_row is None:
        header_row = find_header(first_rows, label)
    elif header_row and header_row not in first_rows:
        problem = f"Row {header_row} is empty, or too far down to be the header."
        remedy = f"Pass header_row= one of {listed([0, *first_rows])}."
        raise TableError("no_header", problem, remedy)

    above = [cells for row, cells in first_rows.items() if row < header_row]
    titles = tuple(" ".join(cell for cell in cells if cell) for cells in above)
    first_records = [(row, cells) for row, cells in first_rows.items() if row > header_row]
    below = [cells for _, cells in first_records]
    headers = first_rows[header_row] if header_row else [""] * len(below[0])
    if units_row is None:
        units_row = bool(header_row and below) and is_units_row(below[0], below[1:])
    units: list[str] = []
    if units_row and first_records:
        _, units = first_records.pop(0)

    is_workbook = not separator
    row_names = not is_workbook and has_row_names(headers, below, separator)
    if row_names:
        headers = ["", *headers]
    pad_to = 0
    if is_workbook:  # A sheet's rows end at their last filled cell, so none counts as too short.
        pad_to = max(map(len, first_rows.values()))
        headers = headers + [""] * (pad_to - len(headers))

    cells, lengths, rows = _flatten(chain(first_records, records), pad_to, limits)
    width, kept = _check_rows(cells, lengths, rows, headers, drop_bad_rows)
    if not kept.any():
        problem = "The table has a header, but no rows that fit it."
        raise TableError("empty", problem, "Choose another file, or check header_row=.")
    return Body(
        titles=titles,
        header_row=header_row,
        headers=headers[:width],
        units=units,
        has_row_names=row_names,
        cells=_trimmed(cells, lengths, width, kept),
        rows=rows[kept],
        dropped_rows=rows[~kept],
    )


def _read_first_rows(records: Records, limits: Limits) -> dict[int, list[str]]:
    """Take up to `HEAD_ROWS` records, by their numbers, with single spaces inside each cell."""
    first_rows = {}
    for row, cells in islice(records, HEAD_ROWS):
        if len(cells) > limits.columns:
            raise too_wide(limits.columns)
        first_rows[row] = [" ".join(cell.split()) for cell in cells]
    if not first_rows:
        raise TableError("empty", "The table is empty.", "Choose a file with a header and rows.")
    return first_rows


def _flatten(records: Records, pad_to: int, limits: Limits) -> tuple[pd.Series, Ints, Ints]:
    """All cells in one series, and each row's length and number. Short rows get blank cells."""

    def packed(cells: list[str]) -> pd.Series:
        return pd.Series(cells, dtype="str").str.strip()

    batches = []
    batch: list[str] = []
    lengths = []
    rows = []
    cell_count = 0
    for row, cells in records:
        cells += [""] * (pad_to - len(cells))
        batch += cells
        lengths.append(len(cells))
        rows.append(row)
        cell_count += len(cells)
        if cell_count > limits.cells:
            raise _too_large(f"{limits.cells:,} cells")
        if len(rows) > limits.rows:
            raise _too_large(f"{limits.rows:,} rows")
        if len(batch) > _CELLS_PER_BATCH:
            batches.append(packed(batch))
            batch = []
    all_cells = pd.concat([*batches, packed(batch)], ignore_index=True)
    return all_cells, np.array(lengths, np.int64), np.array(rows, np.int64)


def _check_rows(
    cells: pd.Series, lengths: Ints, rows: Ints, headers: list[str], drop_bad_rows: bool
) -> tuple[int, Bools]:
    """The table's width without blank trailing columns, and which rows to keep.

    The first three arguments are the result of `_flatten`.
    """
    starts = np.cumsum(lengths) - lengths
    filled_cells = np.flatnonzero((cells != "").to_numpy())
    last_filled = filled_cells[np.searchsorted(filled_cells, starts + lengths) - 1]
    used_lengths = last_filled + 1 - starts  # Each row's length without its trailing blanks.
    within_header = used_lengths[used_lengths <= len(headers)]
    width = int(within_header.max(initial=max(named_width(headers), 1)))

    is_ragged = (lengths < width) | (used_lengths > width)
    repeats_header = ~is_ragged
    for index, header in enumerate(headers[:width]):  # Each column narrows down the candidates.
        if repeats_header.any():
            column = pd.Series(cells.array.take(starts[repeats_header] + index))
            matches = column.str.lstrip("\ufeff").str.lower() == header.lower()
            repeats_header[repeats_header] = matches

    if is_ragged.any() and not drop_bad_rows:
        length = int(lengths[is_ragged.argmax()])
        if length < width:
            fault = f"stops before column {quoted(headers[length] or length + 1)}"
        else:
            fault = f"goes on past the last column, {quoted(headers[width - 1] or width)}"
        fault += f": it has {length} cell(s), and the header has {width}"
        raise _bad_rows("ragged", rows[is_ragged], fault)
    if repeats_header.any() and not drop_bad_rows:
        fault = f"repeats the header: {listed(headers[:width])}"
        raise _bad_rows("repeated_header", rows[repeats_header], fault)
    return width, ~(is_ragged | repeats_header)


def _trimmed(cells: pd.Series, lengths: Ints, width: int, kept: Bools) -> pd.Series:
    """The first ``width`` cells of each row that is ``kept``."""
    taken = width * kept
    if len(cells) == taken.sum():
        return cells
    # Each row is a run of cells to take, and then a run to skip.
    run_lengths = np.column_stack([taken, lengths - taken]).ravel()
    is_taken = np.tile([True, False], len(kept)).repeat(run_lengths)
    return pd.Series(cells.array[is_taken])


def _too_large(limit: str) -> TableError:
    problem = f"The table is over the limit of {limit}."
    return TableError("too_large", problem, "Save a random sample of its rows.")


def _bad_rows(cause: Cause, rows: Ints, fault: str) -> TableError:
    """The error for these rows, which describes the first one's ``fault``."""
    return TableError(
        cause,
        f"Row {rows[0]} {fault} ({len(rows):,} such row(s) in all).",
        "Pass bad_rows='drop' to leave such rows out, or check separator= and header_row=.",
        row=int(rows[0]),
    )
