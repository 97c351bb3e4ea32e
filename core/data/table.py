"""A parsed table, before any column has been chosen as the label."""

import os
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import pandas as pd

from .. import _checks
from .._arrays import Floats
from .._errors import InputError
from ._numbers import read_numbers
from ._rows import Body, Limits, read_body
from ._sheets import open_sheet
from ._text import SEPARATORS, decode, find_separator, text_records
from ._wording import listed, normalised, quoted
from .columns import Column, describe_columns
from .errors import TableError

Source = str | os.PathLike[str] | IO[bytes] | IO[str]

_ZIP_SIGNATURE = b"PK\x03\x04"
"""An .xlsx workbook is a zip archive, and so starts with these bytes."""


@dataclass(frozen=True, eq=False)
class Table:
    """The result of `parse_table`.

    Attributes
    ----------
    columns : what each column holds.
    separator : the mark between cells, or "" for a workbook.
    sheets, sheet : the names of a workbook's sheets, and of the one that was read.
    body : the header and the cells, as text.
    values : the cells as numbers, with shape (rows, columns), and NaN for any other cell.
    """

    columns: tuple[Column, ...]
    separator: str
    sheets: tuple[str, ...]
    sheet: str | None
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


def parse_table(
    path_or_buffer: Source,
    *,
    encoding: str = "utf-8",
    separator: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
    units_row: bool | None = None,
    bad_rows: str = "raise",
    sheet: str | None = None,
    label: str | None = None,
    limits: Limits | None = None,
) -> Table:
    """Parse a file as `read_table` does, and say what each column holds.

    A ``label``, if one is known, helps to find the sheet and the header. ``limits`` bounds the
    size of the table. The other arguments are those of `read_table`.

    Examples
    --------
    >>> import io
    >>> table = parse_table(io.StringIO("Trial 7;\\ndose;cured\\n0,5;no\\n2;yes"))
    >>> table.body.titles, [(column.name, column.kind) for column in table.columns]
    (('Trial 7',), [('dose', 'number'), ('cured', 'text')])
    """
    _checks.one_of("separator", separator, (None, *SEPARATORS, " "))
    _checks.one_of("decimal", decimal, (None, ".", ","))
    _checks.one_of("units_row", units_row, (None, False, True))
    _checks.one_of("bad_rows", bad_rows, ("raise", "drop"))
    if header_row is not None:
        header_row = _checks.integer("header_row", header_row, low=0)
    check_name("encoding", encoding)
    if label is not None:
        check_name("label", label)
    if sheet is not None:
        check_name("sheet", sheet)
    limits = limits or Limits()

    content = _read_content(path_or_buffer)
    sheets: tuple[str, ...] = ()
    if isinstance(content, bytes) and content.startswith(_ZIP_SIGNATURE):
        sheets, sheet, records = open_sheet(
            content, sheet=sheet, label=label, decimal=decimal or ".", max_bytes=limits.unpacked
        )
        separator = ""
    elif sheet is not None:
        raise TableError("sheet", "Only a workbook has sheets.", "Leave out sheet=.")
    else:
        content = decode(content, encoding)
        separator = separator or find_separator(content)
        records = text_records(content, separator)
    del content  # A large file can then be freed while its rows are read.

    body = read_body(
        records,
        separator=separator,
        header_row=header_row,
        units_row=units_row,
        label=label,
        drop_bad_rows=bad_rows == "drop",
        limits=limits,
    )
    numbers = read_numbers(body.cells, len(body.headers), separator, decimal)
    return Table(
        columns=describe_columns(body, numbers),
        separator=separator,
        sheets=sheets,
        sheet=sheet,
        body=body,
        values=numbers.values,
    )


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
