"""The choices that the page makes where the user has made none, and the notes that report them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

import core
from core.data import (
    Limits,
    Note,
    OpenFile,
    Selection,
    Table,
    labels,
    listed,
    parse_table,
    why_left_out,
)

from ..model import limits
from ..model.words import percent
from .sources import Choices

LIMITS = Limits(
    rows=limits.MAX_N,
    columns=10 * limits.MAX_P,
    cells=2 * limits.MAX_TABLE_VALUES,
    unpacked=40_000_000,
)
"""A table may have more columns and cells than a fit takes, since columns can be left out."""

_MAX_WORDS = 50
"""The most features that one column of text becomes."""
_MAX_NUMERIC_CLASSES = 5
"""A numeric label with more values than this is cut in two. Otherwise its values are classes."""

# A column leaks the label if a small tree on it alone makes at most this many errors for each row
# of the rarer class. With fewer such rows than the minimum, that could happen by chance.
_LEAK_ERROR_SHARE = 0.01
_LEAK_MIN_ROWS = 10

_RARE_SHARE = 0.25
"""A class with a smaller share of the rows is rare."""


def parse(file: OpenFile, choices: Choices) -> Table:
    """Parse the file. It may have ragged rows, and unless the user has marked one, no header."""
    marks = {name: choices.get(name) for name in ("header_row", "skip_rows")}
    try:
        return parse_table(file, **marks, bad_rows="drop")
    except core.TableError as error:
        if error.cause != "no_header" or "header_row" in choices:
            raise
        return parse(file, {**choices, "header_row": []})


def label(table: Table, types: Choices, choices: Choices) -> tuple[dict[str, Any], pd.Series]:
    """The arguments of `select_columns` that make two classes, and each label's number of rows.

    Unless ``types`` names the label, it is guessed, but never as a column that the user has set.
    """
    named = [column for column in table.columns if types.get(column.name) == "label"]
    column = named[0] if named else labels.likely_label(table)
    if not named and column.name in types:
        if not (unset := tuple(other for other in table.columns if other.name not in types)):
            raise core.InputError("No column is the label.")
        column = labels.likely_label(replace(table, columns=unset))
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


def features(table: Table, label_name: str, types: Choices) -> tuple[dict[str, Any], list[Note]]:
    """The arguments of `select_columns` that pick the features, and a note if some do not fit.

    They name as many usable columns and words as the limits allow, the user's own choices first.
    """
    allowed = min(limits.MAX_P, limits.MAX_TABLE_VALUES // len(table))
    columns = [
        column
        for column in table.columns
        if column.name != label_name
        and types.get(column.name) != "left out"
        and not why_left_out(table, column)
    ]
    notes = []
    if len(columns) > allowed:
        columns = sorted(columns, key=lambda column: not column.is_set)[:allowed]
        text = (
            f"Only the first {allowed:,} columns are used. The limits are {limits.MAX_P:,} "
            f"features, and {limits.MAX_TABLE_VALUES:,} for rows × features."
        )
        notes.append(Note(text, is_warning=True))
    word_counts = [
        labels.read_words(table, column, None).nunique() if column.kind == "text" else _MAX_WORDS
        for column in columns
        if column.kind == "text" or (column.kind == "ticks" and column.distinct > 1)
    ]
    room_for_words = allowed - len(columns) + len(word_counts)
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
        text = (
            f"The label can be read off one column alone: {listed(leaking)}. "
            "If that is only known once the label is, it should be left out."
        )
        undo = "Leave out" if len(leaking) < len(selection.sources) else ""
        changes = {"column_types": dict.fromkeys(leaking, "left out")}
        yield Note(text, undo=undo, changes=changes, is_warning=True)


def rare_class_notes(fit: core.HeldOut) -> Iterator[Note]:
    """A note on why the tree is a single leaf, if one class is rare."""
    share = (fit.y[~fit.is_test] > 0).mean()
    common, rare = fit.classes if share < 0.5 else fit.classes[::-1]
    share = min(share, 1 - share)
    if fit.tree.n_leaves_ == 1 and share < _RARE_SHARE and fit.tree.class_weight is None:
        text = (
            f"The tree is one leaf. Only {percent(share)} of the training rows are "
            f"{listed([rare])}, and no larger tree beat always saying {listed([common])} in "
            "cross-validation."
        )
        changes = {"class_weight": "balanced"}
        yield Note(text, undo="Weight the classes equally", changes=changes, is_warning=True)
