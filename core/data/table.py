"""A parsed table, before any column has been chosen as the label."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Literal

import numpy as np
import pandas as pd

from .. import _checks
from .._arrays import Floats, Ints
from .._errors import InputError
from ._header import column_names
from ._numbers import Numbers, read_numbers
from ._rows import Limits, Rectangle, rectangle
from ._sheets import open_sheet
from ._text import SEPARATORS, decode, find_separator, text_records
from ._words import folded, listed, quoted
from .errors import TableError

Source = str | os.PathLike[str] | IO[bytes] | IO[str]

_DATE_OR_TIME = re.compile(
    r"\d{1,4}[-/. ]+(\d{1,2}|[^\W\d]{3,9})[-/. ]+\d{1,4}|[^\W\d]{3,9} \d{1,2}, \d{4}|\d\d?:\d\d"
)
_SAMPLED_CELLS = 300_000


@dataclass(frozen=True)
class Column:
    """What a column holds.

    ``name`` is unique in the table; ``header`` is what the file says, and may be blank or
    repeated. Unless ``kind`` is "number", ``reason`` says why not, and ``row`` is the first row at
    fault. "stray" is numbers with a few words among them, "decimal" numbers with a doubtful mark,
    and "units" numbers with unlike signs. ``distinct`` counts the different values among
    ``sampled`` cells that are not missing, which in a large table are evenly spaced.
    """

    name: str
    header: str
    place: int
    kind: Literal["number", "stray", "text", "date", "decimal", "units", "empty"]
    unit: str
    distinct: int
    sampled: int
    reason: str = ""
    row: int | None = None


@dataclass(frozen=True, eq=False)
class Table:
    """The result of `parse_table`. A workbook has ``sheets`` and no ``separator``."""

    columns: tuple[Column, ...]
    separator: str
    sheets: tuple[str, ...]
    sheet: str | None
    body: Rectangle = field(repr=False)
    values: Floats = field(repr=False)

    def __len__(self) -> int:
        return len(self.values)

    def text(self, column: Column) -> pd.Series:
        """A column's cells as they were written."""
        return pd.Series(self.body.cells.array[column.place :: len(self.columns)], name=column.name)

    def find(self, names: list[str], argument: str) -> list[Column]:
        """The named columns. Case and spacing count only to tell columns apart."""
        exact = {column.name: column for column in self.columns}
        loose: dict[str, list[str]] = {}
        for column in self.columns:
            for spelling in {folded(column.name), folded(column.header)}:
                loose.setdefault(spelling, []).append(column.name)
        found = []
        for name in names:
            matches = [name] if name in exact else loose.get(folded(name), [])
            if len(matches) > 1:
                problem = f"The name {quoted(name)} is repeated in the header."
                remedy = f"In {argument}=, call the column one of {listed(matches)}."
                raise TableError("repeated_name", problem, remedy, name)
            if not matches:
                problem = f"No column is called {quoted(name)}; there are {listed([*exact])}."
                remedy = f"Use those names in {argument}=, or check header_row= and separator=."
                raise TableError("unknown_column", problem, remedy, name)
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

    A ``label``, if one is known, helps to tell the header from a title.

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
        header_row = _checks.integer("header_row", header_row, 0)
    for name, value in (("encoding", encoding), ("label", label), ("sheet", sheet)):
        if not isinstance(value, str if name == "encoding" else str | None):
            raise InputError(f"{name} must be a name, given as a string; got {value!r}.")

    content, limits, sheets = _content(path_or_buffer), limits or Limits(), tuple[str, ...]()
    if isinstance(content, bytes) and content.startswith(b"PK\x03\x04"):
        sheets, sheet, records = open_sheet(content, sheet, label, decimal or ".", limits.unpacked)
        separator = ""
    elif sheet is not None:
        raise TableError("sheet", "Only a workbook has sheets.", "Leave out sheet=.")
    else:
        content = decode(content, encoding)
        separator = separator or find_separator(content)
        records = text_records(content, separator)
    del content
    body = rectangle(records, separator, header_row, units_row, label, bad_rows == "drop", limits)
    numbers = read_numbers(body.cells, len(body.headers), separator, decimal)
    counts = zip(column_names(body.headers), *_variety(body, numbers), strict=True)
    columns = tuple(_describe(body, numbers, place, *one) for place, one in enumerate(counts))
    return Table(columns, separator, sheets, sheet, body, numbers.values)


def _content(source: Source) -> bytes | str:
    if isinstance(source, str | os.PathLike):
        return Path(source).read_bytes()
    if hasattr(source, "read"):
        return source.read()
    raise InputError(f"path_or_buffer must be a path or an open file; got {type(source).__name__}.")


def _variety(body: Rectangle, numbers: Numbers) -> tuple[Ints, Ints]:
    """For each column, `Column`'s ``distinct`` and ``sampled``."""
    height, width = numbers.values.shape
    rows = np.linspace(0, height - 1, min(height, max(_SAMPLED_CELLS // width, 20))).astype(int)
    sample = pd.Series(body.cells.array.take((rows[:, None] * width + np.arange(width)).ravel()))
    codes = pd.factorize(sample.str.lower())[0].reshape(-1, width)
    codes = np.sort(np.where(numbers.missing[rows], -1, codes), axis=0)
    return (np.diff(codes, axis=0, prepend=-1) > 0).sum(axis=0), (codes >= 0).sum(axis=0)


def _describe(
    body: Rectangle, numbers: Numbers, place: int, name: str, distinct: int, sampled: int
) -> Column:
    missing, text, unsure = (m[:, place] for m in (numbers.missing, numbers.text, numbers.unsure))
    signs = {sign: m[:, place] for sign, m in numbers.signs.items() if m[:, place].any()}
    unit = next(iter(signs), "".join(body.units[place : place + 1]).strip("[]()-"))

    def column(kind: str, faults: object = None, why: str = "") -> Column:
        reason, row = f"Column {quoted(name)} is empty." * (kind == "empty"), None
        if why:
            first = int(np.argmax(faults))  # type: ignore[call-overload]
            cell, row = body.cells.iloc[first * len(body.headers) + place], int(body.rows[first])
            reason = f"Column {quoted(name)} has {quoted(cell)} in row {row}{why}."
        facts = unit, int(distinct), int(sampled), reason, row
        return Column(name, body.headers[place], place, kind, *facts)  # type: ignore[arg-type]

    if missing.all():
        return column("empty")
    if text.any() and (distinct <= 10 or 10 * text.sum() > (~missing).sum()):
        if _DATE_OR_TIME.match(body.cells.iloc[int(text.argmax()) * len(body.headers) + place]):
            return column("date", text, ": a date or time, not a number")
        return column("text", text, ": text, not a number")
    if unsure.any():
        doubt = ", and it is unclear whether the decimal mark is a point or a comma"
        return column("decimal", unsure, doubt)
    if signs:
        odd = ~signs[unit] & (np.abs(numbers.values[:, place]) > 0)
        if len(signs) > 1 or (unit == "%" and odd.any()):
            return column("units", odd, f", among numbers in {unit}")
    return column("stray", text, ": text, not a number") if text.any() else column("number")
