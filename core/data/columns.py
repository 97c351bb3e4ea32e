"""What each column of a parsed table holds: numbers, words, ticks, dates, or something doubtful."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from .._arrays import Bools, Ints
from ._header import column_names
from ._numbers import MISSING_LABELS, SUFFIX, Numbers
from ._rows import Body
from ._wording import quoted

Kind = Literal["number", "text", "ticks", "date", "decimal", "units", "empty"]

FEW_VALUES = 10
"""A column with at most this many distinct values is taken to hold categories."""

_CELLS_PER_STRAY_WORD = 10
"""A column of numbers may have any text in one of this many cells."""

_MAX_WORDS_FOR_GAPS = 3
"""It may have so many different words, such as "unknown", in up to half of its cells."""

_FLAG = re.compile(r"[bcdefnprsuz]{1,3}|[*†]+|[(\[].*")
"""Statistical offices' marks, such as p for provisional. Not g, k or m, which scale a number."""

_MULTIPLIERS = ("k", "K", "m", "M", "mn", "bn", "B")

_MAX_TICKS = 30
_ROWS_SEARCHED_FOR_LISTS = 1000
"""Cells such as Bus;Bike are ticks if so many rows combine at most `_MAX_TICKS` items."""

_MAX_UNIT_LENGTH = 12
"""Longer text in a header's second row describes its column, and is no unit."""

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
    kind : "number", "text", "ticks", "date" or "empty". Or "decimal" for numbers with a doubtful
        mark, and "units" for numbers in several units.
    unit : the symbol or word that its numbers carry, or else its entry in the row of units.
    distinct, sampled : the number of different values among so many cells that are not missing.
    numbers, words : how many of its cells are numbers, and how many are other text.
    suffixes : each unit or flag that came off its numbers, with its count.
    reason, row : unless the kind is "number", a sentence on why not, and the first row at fault.
    is_set : whether the user has chosen the kind.
    """

    name: str
    header: str
    place: int
    kind: Kind
    unit: str
    distinct: int
    sampled: int
    numbers: int
    words: int
    suffixes: tuple[tuple[str, int], ...]
    reason: str = ""
    row: int | None = None
    is_set: bool = False


def list_mark(cells: Iterable[str]) -> str:
    """The mark between the items of cells such as Bus;Bike, or "" if no cell has one."""
    text = "".join(cells)
    return next((mark for mark in ";|," if mark in text), "")


def _are_lists(cells: pd.Series) -> bool:
    """Whether the cells combine a few items, of which at least one also stands alone."""
    distinct = set(cells[:_ROWS_SEARCHED_FOR_LISTS].tolist()) - {""}
    if not (mark := list_mark(distinct)):
        return False
    items = {item.strip() for cell in distinct for item in cell.split(mark)}
    return len(items) < min(len(distinct), _MAX_TICKS + 1) and not items.isdisjoint(distinct)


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
    suffixed = numbers.suffixed[:, index]
    filled, words = int(np.count_nonzero(~missing)), int(np.count_nonzero(text))

    def cells() -> pd.Series:
        return pd.Series(body.cells.array[index :: len(body.headers)])

    suffixes: Counter[str] = Counter()
    if suffixed.any():
        suffixes.update(cells()[suffixed].str.extract(f"({SUFFIX})")[0].str.strip().dropna())
    # One suffix on most of the numbers is their unit, even if it could be a flag.
    has_one_unit = len(suffixes) == 1 and 2 * suffixes.total() > filled - words
    symbols = [symbol for symbol, mask in numbers.units.items() if mask[:, index].any()]
    units = [*symbols, *(one for one in suffixes if has_one_unit or not _FLAG.fullmatch(one))]
    stated = body.units[index].strip("[]()-") if index < len(body.units) else ""
    is_unit = len(stated) <= _MAX_UNIT_LENGTH and not f" {name}".endswith(f" {stated}")
    column = Column(
        name=name,
        header=body.headers[index],
        place=index,
        kind="number",
        unit=units[0] if len(units) == 1 else stated if is_unit and not words else "",
        distinct=distinct,
        sampled=sampled,
        numbers=filled - words,
        words=words,
        suffixes=tuple(suffixes.most_common()),
    )

    def faulty(kind: Kind, faults: Bools, explanation: str) -> Column:
        first = int(faults.argmax())
        row = int(body.rows[first])
        cell = body.cells.iloc[first * len(body.headers) + index]
        reason = f"Column {quoted(name)} has {quoted(cell)} in row {row}{explanation}."
        return replace(column, kind=kind, reason=reason, row=row)

    if not filled:
        return replace(column, kind="empty", reason=f"Column {quoted(name)} is empty.")
    if distinct <= 1 and missing.any() and (cells() == "").any():
        marks = set(cells().str.lower().unique()).difference(MISSING_LABELS)
        if len(marks) == 1 and (words or marks <= {"1", "1.0"}):
            return replace(column, kind="ticks")
    are_codes = suffixes and not has_one_unit and distinct <= FEW_VALUES  # Such as 1st and 2nd.
    if are_codes or (words and not _are_gaps(cells()[text], filled, distinct)):
        not_numbers = text if words else suffixed
        if _DATE_OR_TIME.match(cells()[int(not_numbers.argmax())]):
            return faulty("date", not_numbers, ": a date or time, not a number")
        kind: Kind = "ticks" if _are_lists(cells()) else "text"
        return faulty(kind, not_numbers, ": text, not a number")
    if (ambiguous := numbers.ambiguous[:, index]).any():
        doubt = ", and it is unclear whether the decimal mark is a point or a comma"
        return faulty("decimal", ambiguous, doubt)
    if units:
        has_unit = numbers.units[units[0]][:, index] if symbols else cells().str.endswith(units[0])
        lacks_unit = ~np.asarray(has_unit) & (np.abs(numbers.values[:, index]) > 0)
        # A bare number among prices is a price. Among percentages it could be a fraction.
        is_implied = (symbols or has_one_unit) and units[0] not in ("%", *_MULTIPLIERS)
        if len(units) > 1 or (lacks_unit.any() and not is_implied):
            return faulty("units", lacks_unit, f", beside numbers in {units[0]}")
    return column


def _are_gaps(text: pd.Series, filled: int, distinct: int) -> bool:
    """Whether a column's ``text`` cells stand for missing values among what are plainly numbers."""
    if distinct <= FEW_VALUES or 2 * len(text) > filled:
        return False
    # Many cells such as <5 say something that a gap would lose, so the user must ask for that.
    are_plain_words = text.nunique() <= _MAX_WORDS_FOR_GAPS and not text.str.contains(r"\d").any()
    return are_plain_words or _CELLS_PER_STRAY_WORD * len(text) <= filled
