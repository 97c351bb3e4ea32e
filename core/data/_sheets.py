"""From an .xlsx workbook to rows of text cells, as its sheet shows them but with all digits."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any
from zipfile import ZipFile

from ._text import HEAD_ROWS, Records
from ._wording import listed, normalised, quoted
from .errors import TableError

_MAX_SHEET_ROWS = 2**20
"""Excel's own limit."""

_MAX_SEARCHED_SHEETS = 50
"""Only this many are searched for the table. Any sheet can be asked for by name."""

_ROWS_OF_A_TABLE = 10
"""A sheet with this many rows of several cells is as likely to be the table as any longer one."""

_BYTES_PER_CELL = 4
"""What each cell counts against the limit on bytes. Blank cells take no room in the file, so
without this a small file could fill the memory."""

_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row\b(?=[^<>]* hidden="(?:1|true)")[^<>]* r="(\d{1,7})"')


@contextmanager
def _refusing_damage() -> Iterator[None]:
    """Turn any failure of openpyxl into a `TableError`."""
    try:
        with warnings.catch_warnings(action="ignore"):  # They concern styles and extensions.
            yield
    except (TableError, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        problem = "The file is a damaged workbook, or an archive of another kind."
        raise TableError("workbook", problem, "Save the table as .xlsx or CSV.") from error


def open_sheet(
    content: bytes, *, sheet: str | None, label: str | None, decimal: str, max_bytes: int
) -> tuple[tuple[str, ...], str, Records, list[int]]:
    """A workbook's sheets by name, the one that is read, its rows, and the hidden rows' numbers.

    Without ``sheet``, a visible sheet is preferred, then one that holds the ``label``'s name, then
    one that holds a table. Numbers are written with the mark ``decimal``. The workbook may unpack
    to ``max_bytes``.
    """
    from openpyxl import load_workbook  # Slow to import, and only workbooks need it.

    with _refusing_damage():
        size = sum(part.file_size for part in ZipFile(io.BytesIO(content)).infolist())
        if size > max_bytes:
            problem = (
                f"The workbook unpacks to {size / 1e6:,.1f} MB, "
                f"and the limit is {max_bytes / 1e6:,g} MB."
            )
            raise TableError("too_large", problem, "Save the sheet as CSV.")
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
        sheets = {worksheet.title: worksheet for worksheet in book.worksheets}
        if sheet is None:
            candidates = islice(sheets, _MAX_SEARCHED_SHEETS)
            sheet = max(candidates, key=lambda name: _preference(sheets[name], label, max_bytes))
    if sheet not in sheets:
        problem = f"No sheet is called {quoted(sheet)}."
        raise TableError("sheet", problem, f"Pass sheet= one of {listed([*sheets])}.")
    chosen = sheets[sheet]
    return tuple(sheets), sheet, _records(chosen, decimal, max_bytes), _hidden_rows(chosen)


def _hidden_rows(sheet: Any) -> list[int]:
    """Found in the sheet's XML, since openpyxl's read-only mode passes on no row's attributes."""
    rows: list[int] = []
    unfinished_tag = b""
    with _refusing_damage(), sheet._get_source() as xml:
        while chunk := xml.read(2**20):
            tags, _, unfinished_tag = (unfinished_tag + chunk).rpartition(b">")
            rows += map(int, _HIDDEN_ROW.findall(tags))
    return rows


def _preference(sheet: Any, label: str | None, max_bytes: int) -> tuple[bool, bool, int]:
    """A key that is greatest for the sheet that most likely holds the table."""
    records = _records(sheet, decimal=".", max_bytes=max_bytes)
    first_rows = [cells for _, cells in islice(records, HEAD_ROWS)]
    has_label = label is not None and any(
        normalised(label) in map(normalised, cells) for cells in first_rows
    )
    table_rows = sum(sum(map(bool, cells)) > 1 for cells in first_rows)
    return sheet.sheet_state == "visible", has_label, min(table_rows, _ROWS_OF_A_TABLE)


def _records(sheet: Any, decimal: str, max_bytes: int) -> Records:
    """The sheet's rows that are not blank, read lazily in batches."""
    sheet.reset_dimensions()  # The size that a sheet declares is often wrong.
    rows = enumerate(islice(sheet.iter_rows(), _MAX_SHEET_ROWS), start=1)
    cell_count = 0
    while True:
        with _refusing_damage():
            batch = [
                (row, [_cell_text(cell, decimal) for cell in cells])
                for row, cells in islice(rows, HEAD_ROWS)
            ]
        cell_count += sum(len(cells) for _, cells in batch)
        if _BYTES_PER_CELL * cell_count > max_bytes:
            problem = "The sheet has too many cells, counting the blank ones between the others."
            raise TableError("too_large", problem, "Copy the table to a new sheet.")
        if not batch:
            return
        yield from ((row, cells) for row, cells in batch if "".join(cells).strip())


def _cell_text(cell: Any, decimal: str) -> str:
    """An openpyxl cell as the text that `read_numbers` will read back to the value shown."""
    value = cell.value
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, bool):
        return str(value).upper()
    if not isinstance(value, int | float):  # A date or a time.
        return str(value).removesuffix(" 00:00:00")
    # A percent sign that the format quotes or escapes is a literal, and does not scale the value.
    number_format = cell.number_format
    is_percent = "%" in number_format and "%" in re.sub(r'".*?"|\\.', "", number_format)
    text = f"{100 * value:.15g}" if is_percent else repr(value)
    has_three_decimals = text[-4:-3] == "." and "e" not in text
    if has_three_decimals:
        text += "0"  # 1.022 could be taken for a thousand and 22, but 1.0220 cannot.
    return text.replace(".", decimal) + ("%" if is_percent else "")
