"""A parsed table, before any column has been chosen as the label."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from .. import _checks
from .._arrays import Floats
from .._errors import InputError
from ._numbers import read_numbers
from ._rows import Body, Limits, read_body, read_first_rows
from ._sheets import open_sheet
from ._text import SEPARATORS, Records, decode, find_separator, refuse_other_formats, text_records
from ._wording import listed, normalised, quoted
from .columns import Column, describe_columns
from .errors import TableError

COLUMN_TYPES = ("number", "words", "ticks", "label", "left out")

Source = str | os.PathLike[str] | IO[bytes] | IO[str]

_ZIP_SIGNATURE = b"PK\x03\x04"
"""An .xlsx workbook is a zip archive, and so starts with these bytes."""

_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True, eq=False)
class OpenFile:
    """A file as rows of cells, before any row has been taken for the header. It is parsed once.

    Attributes
    ----------
    first_rows, records : the first rows by their numbers, and an iterator over the others.
    separator : the mark between cells, " " for any run of blanks and tabs, or "" for a workbook.
    decimal : the decimal mark, if the user gave one.
    sheets, sheet, hidden_rows : a workbook's sheets, the one that is open, and the rows it hides.
    """

    first_rows: dict[int, list[str]] = field(repr=False)
    records: Records
    separator: str
    decimal: str | None
    sheets: tuple[str, ...]
    sheet: str | None
    hidden_rows: list[int] = field(repr=False)
    limits: Limits


@dataclass(frozen=True, eq=False)
class Table:
    """The result of `parse_table`.

    Attributes
    ----------
    columns : what each column holds.
    file : the file that it was read from.
    body : the header and the cells, as text.
    values : the cells as numbers, with shape (rows, columns), and NaN for any other cell.
    """

    columns: tuple[Column, ...]
    file: OpenFile
    body: Body = field(repr=False)
    values: Floats = field(repr=False)

    def __len__(self) -> int:
        return len(self.values)

    def text(self, column: Column) -> pd.Series:
        """A column's cells as they were written."""
        return pd.Series(self.body.cells.array[column.place :: len(self.columns)], name=column.name)

    def find(self, names: list[str], argument: str) -> list[Column]:
        """The columns with these names. Case and spacing count only to tell columns apart.

        ``argument`` is the parameter that gave the names, for the message of a `TableError`.
        """
        exact = {column.name: column for column in self.columns}
        loose = defaultdict(list)
        for column in self.columns:
            for spelling in {normalised(column.name), normalised(column.header)}:
                loose[spelling].append(column.name)
        found = []
        for name in names:
            matches = [name] if name in exact else loose[normalised(name)]
            if len(matches) > 1:
                problem = f"The name {quoted(name)} is repeated in the header."
                remedy = f"In {argument}=, call the column one of {listed(matches)}."
                raise TableError("repeated_name", problem, remedy, column=name)
            if not matches:
                problem = f"No column is called {quoted(name)}; there are {listed([*exact])}."
                remedy = f"Use those names in {argument}=, or check header_row= and separator=."
                raise TableError("unknown_column", problem, remedy, column=name)
            found.append(exact[matches[0]])
        return found

    def with_types(self, column_types: Mapping[str, str]) -> "Table":
        """The table with the kinds that `read_table`'s ``column_types`` asks for."""
        columns = list(self.columns)
        named = self.find([*map(str, column_types)], argument="column_types")
        for column, chosen in zip(named, column_types.values(), strict=True):
            _checks.one_of(f"column_types[{column.name!r}]", chosen, COLUMN_TYPES)
            kinds: dict[str, Any] = {"number": "number", "words": "text", "ticks": "ticks"}
            unread = column.numbers - int(np.sum(~np.isnan(self.values[:, column.place])))
            if column.kind == "date" or (unread and self.file.decimal is None):
                kinds["number"] = "date" if column.kind == "date" else "decimal"
            if chosen in kinds:
                columns[column.place] = replace(
                    column, kind=kinds[chosen], words=column.words + unread, is_set=True
                )
        return replace(self, columns=tuple(columns))


def open_file(
    path_or_buffer: Source,
    *,
    encoding: str = "utf-8",
    separator: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    label: str | None = None,
    limits: Limits | None = None,
) -> OpenFile:
    """Read a file's first rows. ``limits`` bounds its size, and the rest is as in `read_table`."""
    _checks.one_of("separator", separator, (None, *SEPARATORS, " "))
    _checks.one_of("decimal", decimal, (None, ".", ","))
    check_name("encoding", encoding)
    if sheet is not None:
        check_name("sheet", sheet)
    limits = limits or Limits()

    content = _read_content(path_or_buffer)
    sheets: tuple[str, ...] = ()
    hidden_rows: list[int] = []
    if isinstance(content, bytes) and content.startswith(_XLS_SIGNATURE):
        problem = "The file is an .xls workbook, or has a password, and is not read."
        raise TableError("format", problem, "Save it as .xlsx, with no password.")
    if isinstance(content, bytes) and content.startswith(_ZIP_SIGNATURE):
        sheets, sheet, records, hidden_rows = open_sheet(
            content, sheet=sheet, label=label, decimal=decimal or ".", max_bytes=limits.unpacked
        )
        separator = ""
    elif sheet is not None:
        raise TableError("sheet", "Only a workbook has sheets.", "Leave out sheet=.")
    else:
        content = decode(content, encoding)
        refuse_other_formats(content)
        separator = separator or find_separator(content)
        records = text_records(content, separator)
    del content  # A large file can then be freed while its rows are read.
    return OpenFile(
        first_rows=read_first_rows(records, limits),
        records=records,
        separator=separator,
        decimal=decimal,
        sheets=sheets,
        sheet=sheet,
        hidden_rows=hidden_rows,
        limits=limits,
    )


def parse_table(
    file: OpenFile | Source,
    *,
    header_row: int | Iterable[int] | None = None,
    skip_rows: Iterable[int] | None = None,
    units_row: bool | None = None,
    bad_rows: str = "raise",
    label: str | None = None,
    **opening: Any,
) -> Table:
    """Parse a file as `read_table` does, and say what each column holds.

    A ``label``, if one is known, helps to find the sheet and the header. ``opening`` goes to
    `open_file`, unless the file is open already.

    Examples
    --------
    >>> import io
    >>> table = parse_table(io.StringIO("Trial 7;\\ndose;cured\\n0,5;no\\n2;yes"))
    >>> table.body.header_rows, [(column.name, column.kind) for column in table.columns]
    ((2,), [('dose', 'number'), ('cured', 'text')])
    """
    _checks.one_of("units_row", units_row, (None, False, True))
    _checks.one_of("bad_rows", bad_rows, ("raise", "drop"))
    if isinstance(header_row, Iterable):
        header_row = _row_numbers("header_row", header_row)
    elif header_row is not None:
        header_row = _checks.integer("header_row", header_row, low=0)
    if not isinstance(file, OpenFile):
        file = open_file(file, label=label, **opening)
    body = read_body(
        file.first_rows,
        file.records,
        separator=file.separator,
        header_row=header_row,
        skip_rows=None if skip_rows is None else _row_numbers("skip_rows", skip_rows),
        units_row=units_row,
        label=label,
        drop_bad_rows=bad_rows == "drop",
        limits=file.limits,
    )
    file.first_rows.clear()  # In a wide table, they take much memory.
    numbers = read_numbers(body.cells, len(body.headers), file.separator, file.decimal)
    return Table(describe_columns(body, numbers), file=file, body=body, values=numbers.values)


def _row_numbers(argument: str, rows: object) -> list[int]:
    if not isinstance(rows, Iterable) or isinstance(rows, str):
        raise InputError(f"{argument} must list the numbers of rows, such as [2, 3]; got {rows!r}.")
    return sorted({_checks.integer(f"Each row in {argument}", row, low=1) for row in rows})


def check_name(argument: str, value: object) -> None:
    """Refuse a value that is not a string."""
    if not isinstance(value, str):
        raise InputError(f"{argument} must be a name, given as a string; got {value!r}.")


def _read_content(source: Source) -> bytes | str:
    if isinstance(source, str | os.PathLike):
        return Path(source).read_bytes()
    if hasattr(source, "read"):
        return source.read()
    raise InputError(f"path_or_buffer must be a path or an open file; got {type(source).__name__}.")
