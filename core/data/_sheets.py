"""From an .xlsx workbook to rows of cells, written as its sheet shows them but in full."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any
from zipfile import ZipFile

from ._text import HEAD_ROWS, Records
from ._words import folded, listed, quoted
from .errors import TableError

_SHEET_ROWS = 2**20
_MOST_SHEETS = 50
"""Only this many are searched for the table. Any sheet can be asked for by name."""


@contextmanager
def _damage_refused() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # They concern styles and extensions.
            yield
    except (TableError, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        problem = "The file is a damaged workbook, or an archive of another kind."
        raise TableError("workbook", problem, "Save the table as .xlsx or CSV.") from error


def open_sheet(
    content: bytes, sheet: str | None, label: str | None, decimal: str, most_bytes: int
) -> tuple[tuple[str, ...], str, Records]:
    """The names of the sheets, the one that is read, and its rows.

    By default that is the first visible sheet that holds the label's name, or else a table.
    """
    from openpyxl import load_workbook

    with _damage_refused():
        size = sum(part.file_size for part in ZipFile(io.BytesIO(content)).infolist())
        if size > most_bytes:
            problem = (
                f"The workbook unpacks to {size / 1e6:,.1f} MB, "
                f"and the limit is {most_bytes / 1e6:,g} MB."
            )
            raise TableError("too_large", problem, "Save the sheet as CSV.")
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
        sheets = {one.title: one for one in book.worksheets}

        def rank(name: str) -> tuple[bool, bool, int]:
            head = [cells for _, cells in islice(_rows(sheets[name], ".", most_bytes), HEAD_ROWS)]
            named = label is not None and any(folded(label) in map(folded, row) for row in head)
            wide = sum(sum(map(bool, row)) > 1 for row in head)
            return sheets[name].sheet_state == "visible", named, min(wide, 10)

        sheet = max(islice(sheets, _MOST_SHEETS), key=rank) if sheet is None else sheet
    if sheet not in sheets:
        problem = f"No sheet is called {quoted(sheet)}."
        raise TableError("sheet", problem, f"Pass sheet= one of {listed([*sheets])}.")
    return tuple(sheets), sheet, _rows(sheets[sheet], decimal, most_bytes)


def _rows(sheet: Any, decimal: str, most_places: int) -> Records:
    sheet.reset_dimensions()  # The size that a sheet declares is often wrong.
    rows = enumerate(islice(sheet.iter_rows(), _SHEET_ROWS), 1)
    while True:
        with _damage_refused():
            batch = list(islice(rows, HEAD_ROWS))
            texts = [(row, [_written(cell, decimal) for cell in cells]) for row, cells in batch]
        if (most_places := most_places - 4 * sum(len(cells) for _, cells in batch)) < 0:
            problem = "The sheet has too many cells, counting the blank ones between the others."
            raise TableError("too_large", problem, "Copy the table to a new sheet.")
        if not batch:
            return
        yield from (record for record in texts if "".join(record[1]).strip())


def _written(cell: Any, decimal: str) -> str:
    value = cell.value
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, bool):
        return str(value).upper()
    if not isinstance(value, int | float):
        return str(value).removesuffix(" 00:00:00")
    percent = "%" in cell.number_format and "%" in re.sub(r'".*?"|\\.', "", cell.number_format)
    digits = f"{100 * value:.15g}" if percent else repr(value)
    padding = "0" * (digits[-4:-3] == "." and "e" not in digits)  # 1.0220 is never a thousand.
    return digits.replace(".", decimal) + padding + "%" * percent
