"""The choices that the page makes where the user has made none, and the notes that report them."""

import io
from collections.abc import Iterator
from itertools import islice
from typing import Any

import pandas as pd

import core
from core.data import Limits, Note, Selection, Table, labels, listed, parse_table, why_left_out

from ..model import limits
from .sources import READING_OPTIONS, Choices

LIMITS = Limits(
    rows=limits.MAX_N,
    columns=10 * limits.MAX_P,
    cells=2 * limits.MAX_TABLE_VALUES,
    unpacked=40_000_000,
)
"""A table may have more columns and cells than a fit takes, since columns can be left out."""

_BAD_ROWS_ALLOWED = 3
_BAD_SHARE_ALLOWED = 0.05
"""More bad rows than both of these suggest that the file was misread, so the user is asked."""
_MAX_WORDS = 50
"""The most features that one column of text becomes."""
_MAX_NUMERIC_CLASSES = 5
"""A numeric label with more values than this is cut in two. Otherwise its values are classes."""

# A column leaks the label if a small tree on it alone makes at most this many errors for each row
# of the rarer class. With fewer such rows than the minimum, that could happen by chance.
_LEAK_ERROR_SHARE = 0.01
_LEAK_MIN_ROWS = 10


def read(content: bytes, choices: Choices) -> Table:
    """Parse the file. Unless the user has chosen, it may lack a header and have a few bad rows."""
    if len(content) > limits.MAX_UPLOAD_MB * 2**20:
        raise core.InputError(f"The file is over the limit of {limits.MAX_UPLOAD_MB} MB.")
    options: dict[str, Any] = {"bad_rows": "drop"}
    options |= {name: choices[name] for name in READING_OPTIONS if name in choices}
    try:
        table = parse_table(io.BytesIO(content), **options, limits=LIMITS)
    except core.TableError as error:
        if error.cause != "no_header" or "header_row" in choices:
            raise
        return read(content, {**choices, "header_row": 0})
    allowed = max(_BAD_ROWS_ALLOWED, _BAD_SHARE_ALLOWED * len(table))
    if "bad_rows" not in choices and len(table.body.dropped_rows) > allowed:
        del table  # So that two copies are never held at once.
        return read(content, {**choices, "bad_rows": "raise"})
    return table


def reading_notes(table: Table) -> Iterator[Note]:
    """What `read` assumed or left out, each with the choice that undoes it."""
    body = table.body
    if not body.header_row:
        first = int(body.rows[0])
        text = "There is no header, so the columns are numbered."
        yield Note(text, undo=f"Row {first} is the header", changes={"header_row": first})
    if body.titles:
        text = f"Skipped above the header in row {body.header_row}: {listed(body.titles, 3)}."
        yield Note(text, undo="There is no header", changes={"header_row": 0})
    if body.units:
        units = [unit for unit in body.units if unit]
        text = f"The row under the header is taken as units: {listed(units)}."
        yield Note(text, undo="It is data", changes={"units_row": False})
    if rows := body.dropped_rows.tolist():
        text = f"Left out, since they are ragged or repeat the header: row(s) {listed(rows)}."
        yield Note(text, undo="Show the fault", changes={"bad_rows": "raise"})


def label(table: Table, choices: Choices) -> tuple[dict[str, Any], pd.Series]:
    """The arguments of `select_columns` that make two classes, and each label's number of rows."""
    named = (column for column in table.columns if column.name == choices.get("label"))
    column = next(named, None) or labels.likely_label(table)
    spelling = choices.get("spelling")
    values = labels.read_labels(table, column, spelling)
    if spelling is None:  # Where it changes no class, the file's own spelling is kept.
        exact = labels.read_labels(table, column, "exact")
        if exact.nunique() == values.nunique() and exact.count() == values.count():
            spelling = "exact"
            values = exact
    row_counts = labels.as_integers_if_whole(values.dropna()).value_counts().sort_index()
    arguments = {"label": column.name, "spelling": spelling}
    if len(row_counts) > 2:
        arguments |= _two_classes(row_counts, choices)
    return arguments, row_counts


def _two_classes(row_counts: pd.Series, choices: Choices) -> dict[str, Any]:
    """How more than two labels become two classes: one against the rest, or a cut at a number.

    The default is the commonest label, or for many numbers the cut that best halves the rows.
    """
    values = row_counts.index.tolist()
    is_numeric = row_counts.index.dtype.kind in "if"
    if choices.get("positive") in values:
        return {"positive": choices["positive"]}
    if is_numeric and "at_least" in choices:
        return {"at_least": choices["at_least"]}
    if is_numeric and len(values) > _MAX_NUMERIC_CLASSES:
        rows_below_cut = row_counts.cumsum().to_numpy()[:-1]
        imbalance = abs(2 * rows_below_cut - row_counts.sum())
        return {"at_least": values[1 + imbalance.argmin()]}
    return {"positive": values[row_counts.argmax()]}


def features(table: Table, label_name: str, choices: Choices) -> tuple[dict[str, Any], list[Note]]:
    """The arguments of `select_columns` that pick the features, and a note if some do not fit.

    They name the chosen columns or else the usable ones, and as many words as the limits allow.
    """
    allowed = min(limits.MAX_P, limits.MAX_TABLE_VALUES // len(table))
    others = {column.name: column for column in table.columns if column.name != label_name}
    chosen = [others[name] for name in choices.get("features", ()) if name in others]
    usable = (column for column in others.values() if not why_left_out(table, column))
    columns = list(islice(chosen or usable, allowed + 1))
    notes = []
    if len(columns) > allowed:
        columns.pop()
        text = (
            f"Only the first {allowed:,} columns are used. The limits are {limits.MAX_P:,} "
            f"features, and {limits.MAX_TABLE_VALUES:,} for rows × features."
        )
        notes.append(Note(text))
    text_columns = [column for column in columns if column.kind == "text"]
    word_counts = [labels.read_words(table, column, None).nunique() for column in text_columns]
    room_for_words = allowed - len(columns) + len(text_columns)
    max_words = next(
        limit
        for limit in range(_MAX_WORDS, 0, -1)
        if _encoded_width(word_counts, limit) <= room_for_words
    )
    return {"features": tuple(column.name for column in columns), "max_words": max_words}, notes


def _encoded_width(word_counts: list[int], max_words: int) -> int:
    """How many features these columns of text become. One with two words needs only one."""
    return sum(min(count, max_words) if count > 2 else 1 for count in word_counts)


def leakage_notes(selection: Selection, fit: core.HeldOut) -> Iterator[Note]:
    """A note that names the columns from which alone the label can all but be read off, if any."""
    rarer_class_rows = min((fit.y > 0).sum(), (fit.y < 0).sum())
    if rarer_class_rows < _LEAK_MIN_ROWS:
        return
    leaking = []
    for name, feature_names in selection.sources.items():
        # A column of text has a feature for each word, so its tree needs more levels.
        tree = core.PrunedTree(penalty=0, max_depth=2 if len(feature_names) == 1 else 12)
        tree.fit(fit.X[feature_names].to_numpy(), fit.y)
        if tree.path_.errors[-1] <= _LEAK_ERROR_SHARE * rarer_class_rows:
            leaking.append(name)
    if leaking:
        rest = tuple(name for name in selection.sources if name not in leaking)
        text = (
            f"The label can be read off one column alone: {listed(leaking)}. "
            "If that is only known once the label is, it should be left out."
        )
        yield Note(text, undo="Leave out" if rest else "", changes={"features": rest})
