"""A column of a table as features: whether it is fit to be one, and its values as numbers."""

import re
import warnings
from collections import defaultdict

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from .._arrays import Floats
from ._wording import normalised, quoted
from .columns import FEW_VALUES, Column, list_mark
from .errors import TableError
from .labels import count_spellings, read_words
from .table import Table

_IDENTIFIER_NAME = re.compile(
    r"(^|[\W_])(?i:id|uuid)$"  # id, patient_id
    r"|[a-z0-9]I[dD]$"  # patientId
    r"|^(?i:id)[\W_]"  # id_patient
    r"|^Unnamed: 0$"  # An index that pandas has written and read again.
)
_COUNTER_NAME = re.compile(
    r"(?i)(^|[\W_])(no|nr|num|number|index|row|rownames|obs|code|key)\.?$"
    r"|^(#|respondent|participant|subject)$"
)

_FEWEST_UNIQUE_VALUES = 5
"""Fewer values than this may all differ by chance."""

_FEWEST_COUNTED_ROWS = 20
"""In a shorter table, a first column of 1, 2, 3, … may well be a measurement."""

_MOSTLY_UNIQUE_SHARE = 0.9

_UNUSABLE_KINDS = {"empty": "empty", "date": "dates or times", "units": "mixed units"}

IDENTIFIERS = ("identifiers", "row numbers")
"""The reasons for which a column is left out even where words are refused."""

_NOT_TICKED = ("", "0", "0.0", "no", "false", "unchecked", "not selected", "off", "-")


def why_left_out(table: Table, column: Column) -> str:
    """Why a column is no feature unless it is asked for by name, or "" if it is a feature."""
    if column.is_set or column.kind == "ticks":
        return ""
    if column.place == 0 and table.body.has_row_names:
        return "identifiers"
    if column.kind in _UNUSABLE_KINDS:
        return _UNUSABLE_KINDS[column.kind]
    all_unique = column.distinct == column.sampled >= _FEWEST_UNIQUE_VALUES
    if column.kind == "text":
        return _why_text_is_left_out(table, column, all_unique)
    return _why_numbers_are_left_out(table, column, all_unique)


def _why_text_is_left_out(table: Table, column: Column, all_unique: bool) -> str:
    is_named_so = _IDENTIFIER_NAME.search(column.name)
    if (all_unique and not column.numbers) or (column.distinct > FEW_VALUES and is_named_so):
        return "identifiers"
    if all_unique or column.distinct > max(column.sampled / 2, FEW_VALUES):
        return "numbers mixed with text" if column.numbers else "text that seldom repeats"
    if column.distinct > 1:
        return ""
    # That count ignores case and may come from a sample, so look at every cell.
    varies = table.text(column).nunique() > 1 and read_words(table, column, None).nunique() > 1
    return "" if varies else "one word throughout"


def _why_numbers_are_left_out(table: Table, column: Column, all_unique: bool) -> str:
    values = table.values[:, column.place]
    fractional_parts, _ = np.modf(values)
    if column.kind == "decimal" or (np.abs(fractional_parts) > 0).any():
        return ""
    lacks_header = not column.header and bool(table.body.header_rows)
    may_count_rows = (
        column.place == 0 and len(table.columns) > 2 and len(table) >= _FEWEST_COUNTED_ROWS
    )
    counts_rows = may_count_rows and (values == np.arange(1, len(table) + 1)).all()
    if (lacks_header and all_unique) or counts_rows:
        return "row numbers"
    if _IDENTIFIER_NAME.search(column.name) and (all_unique or column.distinct > FEW_VALUES):
        return "identifiers"
    mostly_unique = column.distinct >= max(_MOSTLY_UNIQUE_SHARE * column.sampled, FEW_VALUES)
    return "row numbers" if mostly_unique and _COUNTER_NAME.search(column.name) else ""


def encode(table: Table, column: Column, text: str, max_words: int) -> dict[str, Floats]:
    """The features that a column becomes, by name, with NaN for a missing value.

    ``text`` and ``max_words`` are as in `read_table`. Raises `TableError` if the column cannot be
    used under them.
    """
    is_allowed = text == "encode" or column.is_set
    if column.kind == "number":
        return {column.name: table.values[:, column.place]}
    if column.kind == "ticks" and (is_allowed or not column.reason):
        return _ticks(table, column, max_words)
    if column.kind == "text" and is_allowed:
        return _indicators(table, column, max_words)
    if column.kind == "date" and is_allowed:
        return {f"{column.name} (year)": _years(table, column)}
    is_text = column.kind in ("text", "ticks")
    other_remedy = "text='encode' to make features of words, " if is_text else ""
    if column.kind == "decimal":
        other_remedy = "decimal='.' or decimal=',', "
    raise TableError(
        "text" if column.kind == "ticks" else column.kind,
        column.reason,
        f"Pass {other_remedy}column_types= to say what it holds, or features= without that column.",
        column=column.name,
        row=column.row,
    )


def _ticks(table: Table, column: Column, max_words: int) -> dict[str, Floats]:
    """A feature that is 1 for a tick and 0 for a blank, or one for each item of cells like a;b."""
    codes, distinct = pd.factorize(table.text(column))
    cells = distinct.tolist()
    is_gap = read_words(table, column, None).isna() & (table.text(column) != "")
    nan_where_missing = np.where(is_gap, np.nan, 0)
    mark = list_mark(cells)
    if not mark or column.distinct <= 1:
        is_ticked = np.array([normalised(cell) not in _NOT_TICKED for cell in cells])
        if not is_ticked.any() and (word := max(cells)):  # Such as a column of No or nothing.
            return {f"{column.name} is {word}": nan_where_missing + (distinct != "")[codes]}
        return {column.name: nan_where_missing + is_ticked[codes]}
    spellings: dict[str, str] = {}
    cells_with_item = defaultdict(list)
    for code, cell in enumerate(cells):
        for item in filter(None, map(str.strip, cell.split(mark))):
            cells_with_item[spellings.setdefault(normalised(item), item)].append(code)
    row_counts = np.bincount(codes, weights=~is_gap)
    counts = pd.Series({item: row_counts[held].sum() for item, held in cells_with_item.items()})
    return {
        f"{column.name} has {item}": nan_where_missing + np.isin(codes, cells_with_item[item])
        for item in sorted(counts[counts > 0].nlargest(max_words).index)
    } or {column.name: nan_where_missing}


def _indicators(table: Table, column: Column, max_words: int) -> dict[str, Floats]:
    """One-hot features for the commonest words. A column of two words needs only one."""
    words = read_words(table, column, spelling=None)
    if words.isna().all():
        return {column.name: np.full(len(words), np.nan)}
    nan_where_missing = np.where(words.isna(), np.nan, 0)

    def indicator(word: str) -> Floats:
        return nan_where_missing + (words == word).to_numpy()

    if words.nunique() == 2:
        first, second = sorted(words.dropna().unique())
        is_answer = (first, second) in (("no", "yes"), ("false", "true"))
        chosen = [second if is_answer else first]
        if chosen == ["true"]:
            return {column.name: indicator("true")}
    else:
        chosen = sorted(words.value_counts().sort_index().nlargest(max_words).index)
    spellings = count_spellings(table, column, words)
    usual_spelling = spellings.drop_duplicates("label").set_index("label")["spelling"]
    return {f"{column.name} is {usual_spelling[word]}": indicator(word) for word in chosen}


def _years(table: Table, column: Column) -> Floats:
    """Dates as years with a fraction. Dates that fit both orders of day and month are refused."""
    is_missing = read_words(table, column, spelling="loose").isna()
    written = table.text(column).mask(is_missing)
    example = written.dropna().iloc[0]
    if re.match(r"\d{4}[-/.]", example):
        formats = {"ISO8601"}
    else:
        with warnings.catch_warnings(action="ignore"):  # pandas warns if an order does not fit.
            formats = {guess_datetime_format(example, dayfirst=first) for first in (False, True)}

    readings = []
    for date_format in formats - {None}:
        dates = pd.to_datetime(written, format=date_format, errors="coerce", utc=True).dt
        hours = dates.hour + dates.minute / 60 + dates.second / 3600
        days = dates.day_of_year - 1 + hours / 24
        years = (dates.year + days / (365 + dates.is_leap_year)).to_numpy(float)
        if (np.isnan(years) == written.isna()).all():  # The format fits every date.
            readings.append(years)
    if not readings or not np.array_equal(readings[0], readings[-1], equal_nan=True):
        why = "could be read day first or month first" if readings else "are not all of one form"
        problem = f"The dates in column {quoted(column.name)}, such as {quoted(example)}, {why}."
        remedy = "Write them as 2024-01-31, or pass features= without that column."
        raise TableError("date", problem, remedy, column=column.name)
    return readings[0]
