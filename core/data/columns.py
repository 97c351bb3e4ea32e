"""What each column of a parsed table holds: numbers, text, dates, or something doubtful."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from .._arrays import Bools, Ints
from ._header import column_names
from ._numbers import Numbers
from ._rows import Body
from ._wording import quoted

Kind = Literal["number", "stray", "text", "date", "decimal", "units", "empty"]

FEW_VALUES = 10
"""A column with at most this many distinct values is taken to hold categories."""

_CELLS_PER_STRAY_WORD = 10
"""A column of numbers may have text in at most one of this many cells."""

_SAMPLED_CELLS = 300_000
_FEWEST_SAMPLED_ROWS = 20
"""Distinct values are counted in evenly spaced rows with about so many cells, to bound the time."""

_DATE_OR_TIME = re.compile(
    r"\d{1,4}[-/. ]+(\d{1,2}|[^\W\d]{3,9})[-/. ]+\d{1,4}"  # 2024-01-31, or 31 Jan 2024
    r"|[^\W\d]{3,9} \d{1,2}, \d{4}"  # January 31, 2024
    r"|\d\d?:\d\d"  # 9:30
)


@dataclass(frozen=True)
class Column:
    """What a column holds.

    Attributes
    ----------
    name : a name that is unique in the table.
    header : what the file says, which may be blank or repeated.
    place : the column's index, from 0.
    kind : "number", "text", "date" or "empty". Or "stray" for numbers with a few words among them,
        "decimal" for numbers with a doubtful mark, and "units" for numbers with mixed unit symbols.
    unit : its percent or currency symbol, or else its entry in the row of units.
    distinct, sampled : the number of different values among so many cells that are not missing.
    reason, row : unless the kind is "number", a sentence on why not, and the first row at fault.
    """

    name: str
    header: str
    place: int
    kind: Kind
    unit: str
    distinct: int
    sampled: int
    reason: str = ""
    row: int | None = None


def describe_columns(body: Body, numbers: Numbers) -> tuple[Column, ...]:
    """Describe each column, given the table's cells as text and as numbers."""
    distinct, sampled = _count_distinct(body, numbers)
    return tuple(
        _describe(body, numbers, index, name, int(distinct[index]), int(sampled[index]))
        for index, name in enumerate(column_names(body.headers))
    )


def _count_distinct(body: Body, numbers: Numbers) -> tuple[Ints, Ints]:
    """For each column, `Column`'s ``distinct`` and ``sampled``. Case is ignored."""
    height, width = numbers.values.shape
    row_count = min(height, max(_SAMPLED_CELLS // width, _FEWEST_SAMPLED_ROWS))
    rows = np.linspace(0, height - 1, row_count).astype(int)
    cell_indices = (rows[:, None] * width + np.arange(width)).ravel()
    codes, _ = pd.factorize(pd.Series(body.cells.array.take(cell_indices)).str.lower())
    missing_code = -1
    codes = np.sort(np.where(numbers.missing[rows], missing_code, codes.reshape(-1, width)), axis=0)
    is_new_value = np.diff(codes, axis=0, prepend=missing_code) > 0
    return is_new_value.sum(axis=0), (codes != missing_code).sum(axis=0)


def _describe(
    body: Body, numbers: Numbers, index: int, name: str, distinct: int, sampled: int
) -> Column:
    """Classify the column at ``index``, and name the first cell that is not a plain number."""
    missing = numbers.missing[:, index]
    text = numbers.text[:, index]
    ambiguous = numbers.ambiguous[:, index]
    symbols = [symbol for symbol, mask in numbers.units.items() if mask[:, index].any()]
    unit = ""
    if symbols:
        unit = symbols[0]
    elif index < len(body.units):
        unit = body.units[index].strip("[]()-")

    def column(kind: Kind, reason: str = "", row: int | None = None) -> Column:
        return Column(
            name=name,
            header=body.headers[index],
            place=index,
            kind=kind,
            unit=unit,
            distinct=distinct,
            sampled=sampled,
            reason=reason,
            row=row,
        )

    def first_cell(among: Bools) -> str:
        return body.cells.iloc[int(among.argmax()) * len(body.headers) + index]

    def faulty_column(kind: Kind, faults: Bools, explanation: str) -> Column:
        row = int(body.rows[faults.argmax()])
        found = f"Column {quoted(name)} has {quoted(first_cell(faults))} in row {row}"
        return column(kind, reason=f"{found}{explanation}.", row=row)

    if missing.all():
        return column("empty", reason=f"Column {quoted(name)} is empty.")
    has_text = text.any()
    if has_text and (
        distinct <= FEW_VALUES or _CELLS_PER_STRAY_WORD * text.sum() > (~missing).sum()
    ):
        if _DATE_OR_TIME.match(first_cell(text)):
            return faulty_column("date", text, ": a date or time, not a number")
        return faulty_column("text", text, ": text, not a number")
    if ambiguous.any():
        doubt = ", and it is unclear whether the decimal mark is a point or a comma"
        return faulty_column("decimal", ambiguous, doubt)
    if symbols:
        # A bare number among prices is a price. Among percentages it could be a fraction.
        lacks_unit = ~numbers.units[unit][:, index] & (np.abs(numbers.values[:, index]) > 0)
        if len(symbols) > 1 or (unit == "%" and lacks_unit.any()):
            return faulty_column("units", lacks_unit, f", among numbers in {unit}")
    if has_text:
        return faulty_column("stray", text, ": text, not a number")
    return column("number")
