"""A column of a table as features: which columns are fit for it, and their numbers."""

import re
import warnings

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from .._arrays import Floats
from ._words import quoted
from .errors import TableError
from .labels import read_words, spellings
from .table import Column, Table

_ID = re.compile(r"(^|[\W_])(?i:id|uuid)$|[a-z0-9]I[dD]$|^(?i:id)[\W_]|^Unnamed: 0$")
_COUNTER = re.compile(r"(?i)(^|[\W_])(no|nr|num|number|index|row|rownames|obs|code|key)\.?$|^#$")


def why_left_out(table: Table, column: Column) -> str:
    """Why a column is no feature unless it is asked for, or "" if it is one."""
    if column.kind in ("empty", "date", "units"):
        return {"empty": "empty", "date": "dates or times", "units": "mixed units"}[column.kind]
    unique = column.distinct == column.sampled >= 5
    unnamed = not column.header and table.body.header_row > 0
    if column.kind == "text":
        many = unique or column.distinct > max(column.sampled / 2, 10)
        if many:
            return "text that seldom repeats, as names do"
        if column.distinct > 10 and _ID.search(column.name):
            return "identifiers"
        if column.distinct > 1:
            return ""
        varies = table.text(column).nunique() > 1 and read_words(table, column, None).nunique() > 1
        return "" if varies else "one word throughout"
    values = table.values[:, column.place]
    if column.kind == "decimal" or (np.abs(np.modf(values)[0]) > 0).any():
        return ""
    counts = column.place == 0 and len(table.columns) > 2 and len(table) >= 20
    if (unnamed and unique) or (counts and (values == np.arange(1, len(table) + 1)).all()):
        return "row numbers"
    if _ID.search(column.name) and (unique or column.distinct > 10):
        return "identifiers"
    mostly_unique = column.distinct >= max(0.9 * column.sampled, 10)
    return "row numbers" if mostly_unique and _COUNTER.search(column.name) else ""


def encode(table: Table, column: Column, text: str, max_words: int) -> dict[str, Floats]:
    """A column's features by name, with NaN for a gap."""
    if column.kind == "number" or (text == "encode" and column.kind == "stray"):
        return {column.name: table.values[:, column.place]}
    if text == "encode" and column.kind == "text":
        return _indicators(table, column, max_words)
    if text == "encode" and column.kind == "date":
        return {f"{column.name} (year)": _years(table, column)}
    remedy = {
        "decimal": "decimal='.' or decimal=',', or ",
        "text": "text='encode' to make features of words, or ",
        "stray": "text='encode' to take such cells for gaps, or ",
    }.get(column.kind, "")
    raise TableError(
        "text" if column.kind == "stray" else column.kind,
        column.reason,
        f"Pass {remedy}features= without that column.",
        column.name,
        column.row,
    )


def _indicators(table: Table, column: Column, max_words: int) -> dict[str, Floats]:
    """0 or 1 for each of the commonest words. Of two words, one says it all."""
    words = read_words(table, column, None)
    commonest = words.value_counts().sort_index().nlargest(max_words).index
    chosen = dict.fromkeys(sorted(commonest), "")
    if words.nunique() == 2:
        both = sorted(words.dropna().unique())
        chosen = {both[both in (["no", "yes"], ["false", "true"])]: ""}
    written = spellings(table, column, words).drop_duplicates("label").set_index("label")
    gaps = np.where(words.isna(), np.nan, 0)
    if list(chosen) == ["true"] and words.nunique() == 2:
        return {column.name: gaps + (words == "true").to_numpy()}
    return {
        f"{column.name} is {written['spelling'][word]}": gaps + (words == word).to_numpy()
        for word in chosen
    }


def _years(table: Table, column: Column) -> Floats:
    """Dates as years with a fraction. Day and month are never guessed."""
    written = table.text(column).mask(read_words(table, column, "loose").isna())
    first, readings = written.dropna().iloc[0], []
    with warnings.catch_warnings(action="ignore"):
        forms = {guess_datetime_format(first, dayfirst=early) for early in (False, True)}
    for form in {"ISO8601"} if re.match(r"\d{4}[-/.]", first) else forms - {None}:
        dates = pd.to_datetime(written, format=form, errors="coerce", utc=True).dt
        day = dates.day_of_year - 1 + (dates.hour + dates.minute / 60 + dates.second / 3600) / 24
        years = (dates.year + day / (365 + dates.is_leap_year)).to_numpy(float)
        if (np.isnan(years) == written.isna()).all():
            readings.append(years)
    if not readings or not np.array_equal(readings[0], readings[-1], equal_nan=True):
        why = "could be read day first or month first" if readings else "are not all of one form"
        problem = f"The dates in column {quoted(column.name)}, such as {quoted(first)}, {why}."
        remedy = "Write them as 2024-01-31, or pass features= without that column."
        raise TableError("date", problem, remedy, column.name)
    return readings[0]
