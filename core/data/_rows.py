"""From rows of cells, of any lengths, to a rectangular body under a header."""

import re
import sys
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import pandas as pd

from .._arrays import Bools, Ints
from ._header import continues_header, find_header, has_row_names, merged_header, named_width
from ._numbers import is_number
from ._text import HEAD_ROWS, MAX_COLUMNS, Records, too_wide
from ._wording import listed, quoted
from .errors import Cause, TableError

_CELLS_PER_BATCH = 50_000
"""Cells are packed into Arrow arrays this many at a time, since Python's strings are far larger."""

_LAST_ROWS = 3
"""So many rows at the end are searched for totals, and kept for a preview."""

_MAX_HEADER_ROWS = 4
"""The most that are guessed. Exports of surveys have up to three."""

_TOTAL = re.compile(r"(?i)(grand |column )?(totals?|totale|totaal|sum|summe|gesamt|mean|average):?")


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
    header_rows, headers : the header's rows, if there are any, and its text for each column.
    units : the second row of a header of two, which may hold units. Otherwise it is empty.
    has_row_names : whether the first column holds R's row names, which have no header.
    cells, rows : the cells of data, row after row with one for each header, and their rows.
    skipped : by the reason, the rows that were left out for what they are.
    bad_rows : the rows that were left out because they are ragged or repeat the header.
    last_rows : the cells of the last few rows, by number, whether or not they are data.
    """

    header_rows: tuple[int, ...]
    headers: list[str]
    units: list[str]
    has_row_names: bool
    cells: pd.Series
    rows: Ints
    skipped: dict[str, list[int]]
    bad_rows: Ints
    last_rows: dict[int, list[str]]


def read_body(
    first_rows: dict[int, list[str]],
    records: Records,
    *,
    separator: str,
    header_row: int | list[int] | None,
    skip_rows: list[int] | None,
    units_row: bool | None,
    label: str | None,
    drop_bad_rows: bool,
    limits: Limits,
) -> Body:
    """Find the header in ``first_rows``, and collect the rows that fit it, then from ``records``.

    ``separator`` is empty for a workbook. Ragged rows and copies of the header are refused, unless
    ``drop_bad_rows``. The other arguments are those of `parse_table`.
    """
    unwanted = set(skip_rows or ())
    while first_rows and unwanted.issuperset(list(first_rows)[-HEAD_ROWS // 2 :]):
        if not (more := read_first_rows(records, limits)):  # The header may lie under these.
            break
        first_rows |= more
    wanted = {row: cells for row, cells in first_rows.items() if row not in unwanted}
    if not wanted:
        raise TableError("empty", "The table is empty.", "Choose a file with a header and rows.")
    header_rows = _header_rows(wanted, header_row, units_row, label)
    titles = [row for row in first_rows if row < min(header_rows, default=0)]
    first_records = [item for item in first_rows.items() if item[0] not in (*titles, *header_rows)]
    below = [cells for row, cells in first_records if row in wanted]
    header_cells = [wanted[row] for row in header_rows]
    headers = merged_header(header_cells) if header_rows else [""] * len(below[0])
    units = header_cells[1] if len(header_rows) == 2 else []

    is_workbook = not separator
    row_names = not is_workbook and has_row_names(headers, below, separator)
    if row_names:
        headers, units = ["", *headers], ["", *units]
    pad_to = 0
    if is_workbook:  # A sheet's rows end at their last filled cell, so none counts as too short.
        pad_to = max(map(len, wanted.values()))
        headers = headers + [""] * (pad_to - len(headers))

    cells, lengths, rows = _flatten(chain(first_records, records), pad_to, limits)
    starts = np.cumsum(lengths) - lengths
    last_rows = {
        int(rows[index]): cells[starts[index] :][: min(lengths[index], limits.columns)].tolist()
        for index in range(len(rows))[-_LAST_ROWS:]
    }
    if skip_rows is None:
        skip_rows, reason = _totals(last_rows, cells, starts), "totals"
    else:
        skip_rows, reason = rows[np.isin(rows, skip_rows)].tolist(), "as asked"
    is_data = ~np.isin(rows, skip_rows)
    width, kept = _check_rows(cells, lengths, rows, is_data, headers, drop_bad_rows)
    if not kept.any():
        problem = "The table has a header, but no rows that fit it."
        raise TableError("empty", problem, "Choose another file, or check header_row=.")
    return Body(
        header_rows=header_rows,
        headers=headers[:width],
        units=units,
        has_row_names=row_names,
        cells=_trimmed(cells, lengths, width, kept),
        rows=rows[kept],
        skipped={"above the header": titles, reason: skip_rows},
        bad_rows=rows[is_data & ~kept],
        last_rows=last_rows,
    )


def read_first_rows(records: Records, limits: Limits) -> dict[int, list[str]]:
    """Take up to `HEAD_ROWS` records, by their numbers, with single spaces inside each cell."""
    first_rows = {}
    for row, cells in islice(records, HEAD_ROWS):
        if len(cells) > limits.columns:
            raise too_wide(limits.columns)
        first_rows[row] = [" ".join(cell.split()) for cell in cells]
    return first_rows


def _header_rows(
    first_rows: dict[int, list[str]],
    header_row: int | list[int] | None,
    units_row: bool | None,
    label: str | None,
) -> tuple[int, ...]:
    """The rows of a list, or else the given or found row and those that continue it."""
    if header_row is None:
        header_row = find_header(first_rows, label)
    rows = header_row if isinstance(header_row, list) else [header_row] if header_row else []
    for row in set(rows) - first_rows.keys():
        problem = f"Row {row} is empty, skipped, or too far down to be the header."
        raise TableError(
            "no_header", problem, f"Pass header_row= one of {listed([0, *first_rows])}."
        )
    if isinstance(header_row, list) or not rows or units_row is False:
        return tuple(rows)
    lower = [row for row in first_rows if row > header_row]
    if units_row:
        return (*rows, *lower[:1])
    for position, row in enumerate(lower[: _MAX_HEADER_ROWS - 1], start=1):
        below = [first_rows[other] for other in lower[position:]]
        if not continues_header(first_rows[row], first_rows[header_row], below):
            break
        rows.append(row)
    return tuple(rows)


def _totals(last_rows: dict[int, list[str]], cells: pd.Series, starts: Ints) -> list[int]:
    """Those of the last rows whose first word is one like Total, and is in no earlier row."""
    totals = []
    for row, row_cells in last_rows.items():
        word = next((cell for cell in row_cells if cell and not is_number(cell)), "")
        if _TOTAL.fullmatch(word):
            above = np.minimum(starts[:-_LAST_ROWS] + row_cells.index(word), len(cells) - 1)
            if not (cells.array.take(above) == word).any():
                totals.append(row)
    return totals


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
        if len(cells) < pad_to:
            cells = cells + [""] * (pad_to - len(cells))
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
    cells: pd.Series,
    lengths: Ints,
    rows: Ints,
    is_data: Bools,
    headers: list[str],
    drop_bad_rows: bool,
) -> tuple[int, Bools]:
    """The table's width without blank trailing columns, and which rows of data to keep.

    The first three arguments are the result of `_flatten`.
    """
    starts = np.cumsum(lengths) - lengths
    filled_cells = np.flatnonzero((cells != "").to_numpy())
    last_filled = filled_cells[np.searchsorted(filled_cells, starts + lengths) - 1]
    used_lengths = last_filled + 1 - starts  # Each row's length without its trailing blanks.
    within_header = used_lengths[is_data & (used_lengths <= len(headers))]
    width = int(within_header.max(initial=max(named_width(headers), 1)))

    is_ragged = is_data & ((lengths < width) | (used_lengths > width))
    repeats_header = is_data & ~is_ragged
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
    return width, is_data & ~(is_ragged | repeats_header)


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
        "Check header_row= and separator=, which is ' ' for any run of blanks and tabs. "
        "Or pass bad_rows='drop' to leave such rows out.",
        row=int(rows[0]),
    )
