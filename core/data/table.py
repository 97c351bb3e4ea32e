"""A parsed table, before any column has been chosen as the label."""

import re
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd

from .. import _checks
from .._arrays import Floats, Ints
from ._header import column_names
from ._numbers import Numbers, read_numbers
from ._rows import Rectangle, split_rows
from ._text import SEPARATORS, Source, find_separator, read_text
from ._words import folded, listed, quoted
from .errors import TableError

_DATE_OR_TIME = re.compile(
    r"\d{1,4}[-/. ]+(\d{1,2}|[^\W\d]{3,9})[-/. ]+\d{1,4}|[^\W\d]{3,9} \d{1,2}, \d{4}|\d\d?:\d\d"
)


@dataclass(frozen=True)
class Column:
    """What a column holds.

    ``name`` is unique in the table; ``header`` is what the file says, and may be blank or
    repeated. Unless ``kind`` is "number", ``reason`` says why the column cannot be a feature,
    and ``row`` is the first row at fault. The kind "decimal" is numbers with a doubtful mark.
    """

    name: str
    header: str
    kind: Literal["number", "text", "date", "decimal", "empty"]
    missing: int
    infinite: int
    reason: str = ""
    row: int | None = None

    @property
    def numeric(self) -> bool:
        """Whether the column can be a feature, once rows with gaps are left out."""
        return self.kind == "number"


@dataclass(frozen=True, eq=False)
class Table:
    """The result of `parse_table`. Rows are numbered as a spreadsheet numbers them."""

    columns: tuple[Column, ...]
    separator: str
    header_row: int
    titles: tuple[str, ...]
    """The text of the rows above the header."""
    rows: Ints = field(repr=False)
    dropped_rows: Ints
    _cells: pd.Series = field(repr=False)
    _values: Floats = field(repr=False)

    def __len__(self) -> int:
        return len(self.rows)

    def preview(self, rows: int = 10) -> pd.DataFrame:
        """The first rows as they were understood: numbers as floats, other columns as text."""
        count = min(_checks.integer("rows", rows, 1), len(self))
        text = self._cells.iloc[: count * len(self.columns)].to_numpy().reshape(count, -1)
        shown = {
            column.name: (self._values if column.numeric else text)[:count, place]
            for place, column in enumerate(self.columns)
        }
        return pd.DataFrame(shown, index=pd.Index(self.rows[:count], name="row"))

    def _text(self, place: int) -> pd.Series:
        return self._cells.iloc[place :: len(self.columns)].reset_index(drop=True)

    def _places(self, names: list[str], argument: str) -> list[int]:
        """Where the named columns are. Case and spacing count only to tell columns apart."""
        exact = {column.name: place for place, column in enumerate(self.columns)}
        loose: dict[str, list[str]] = {}
        for column in self.columns:
            for spelling in {folded(column.name), folded(column.header)}:
                loose.setdefault(spelling, []).append(column.name)
        places = []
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
            places.append(exact[matches[0]])
        return places


def parse_table(
    path_or_buffer: Source,
    *,
    encoding: str = "utf-8",
    separator: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
    bad_rows: str = "raise",
    label: str | None = None,
) -> Table:
    """Parse a delimited text file, and say what each column holds.

    The separator, the decimal mark and the header's row (from 1; 0 for no header) are found
    unless given. A ``label``, if one is known, helps to tell the header from a title.
    ``bad_rows="drop"`` leaves out ragged rows and copies of the header.

    >>> import io
    >>> table = parse_table(io.StringIO("Trial 7;\\ndose;cured\\n0,5;no\\n2;yes"))
    >>> table.titles, [(column.name, column.kind) for column in table.columns]
    (('Trial 7',), [('dose', 'number'), ('cured', 'text')])
    """
    _checks.one_of("separator", separator, (None, *SEPARATORS, " "))
    _checks.one_of("decimal", decimal, (None, ".", ","))
    _checks.one_of("bad_rows", bad_rows, ("raise", "drop"))
    if header_row is not None:
        header_row = _checks.integer("header_row", header_row, 0)
    for name, value in (("encoding", encoding), ("label", "" if label is None else label)):
        if not isinstance(value, str):
            raise ValueError(f"{name} must be a name, given as a string; got {value!r}.")

    text = read_text(path_or_buffer, encoding)
    separator = separator or find_separator(text)
    body = split_rows(text, separator, header_row, label, drop=bad_rows == "drop")
    numbers = read_numbers(body.cells, len(body.headers), separator, decimal)
    columns = tuple(
        _describe(name, place, body, numbers)
        for place, name in enumerate(column_names(body.headers))
    )
    return Table(
        columns,
        separator,
        body.header_row,
        body.titles,
        body.rows,
        body.dropped_rows,
        body.cells,
        numbers.values,
    )


def _describe(name: str, place: int, body: Rectangle, numbers: Numbers) -> Column:
    header = body.headers[place]
    counts = int(numbers.missing[:, place].sum()), int(np.isinf(numbers.values[:, place]).sum())
    if counts[0] == len(body.rows):
        return Column(name, header, "empty", *counts, f"Column {quoted(name)} is empty.")
    text, unsure = numbers.text[:, place], numbers.unsure[:, place]
    if not (text.any() or unsure.any()):
        return Column(name, header, "number", *counts)

    first = int((text if text.any() else unsure).argmax())
    cell, row = body.cells.iloc[first * len(body.headers) + place], int(body.rows[first])
    found = f"Column {quoted(name)} has {quoted(cell)} in row {row}"
    if not text.any():
        doubt = "it is unclear whether the decimal mark is a point or a comma"
        return Column(name, header, "decimal", *counts, f"{found}, and {doubt}.", row)
    if _DATE_OR_TIME.match(cell):
        return Column(name, header, "date", *counts, f"{found}: a date or time, not a number.", row)
    return Column(name, header, "text", *counts, f"{found}: text, not a number.", row)
