"""The choices that the page makes where the user has made none, each with a note."""

import io
from collections.abc import Iterator
from itertools import islice
from typing import Any

import pandas as pd

import core
from core.data import Limits, Note, Selection, Table, labels, listed, parse_table, why_left_out

from ..model import limits
from .sources import READING, Choices

LIMITS = Limits(limits.MAX_N, 10 * limits.MAX_P, 2 * limits.MAX_TABLE_VALUES, unpacked=40_000_000)
"""A table may have more columns and cells than a fit takes, since columns can be left out."""

_MOST_WORDS = 50
_FEW_NUMBERS = 5
"""A numeric label with more values than this is cut, and one with fewer is taken as classes."""


def read(content: bytes, choices: Choices) -> Table:
    """Parse the file. It may have no header, and a few bad rows: more suggest a misreading."""
    if len(content) > limits.MAX_UPLOAD_MB * 2**20:
        raise core.InputError(f"The file is over the limit of {limits.MAX_UPLOAD_MB} MB.")
    given: dict[str, Any] = {"bad_rows": "drop"}
    given |= {name: choices[name] for name in READING if name in choices}
    try:
        table = parse_table(io.BytesIO(content), **given, limits=LIMITS)
    except core.TableError as error:
        if error.cause != "no_header" or "header_row" in choices:
            raise
        return read(content, {**choices, "header_row": 0})
    if "bad_rows" not in choices and len(table.body.dropped_rows) > max(3, len(table) / 20):
        del table
        return read(content, {**choices, "bad_rows": "raise"})
    return table


def reading_notes(table: Table) -> Iterator[Note]:
    body = table.body
    if not body.header_row:
        first = int(body.rows[0])
        text = "There is no header, so the columns are numbered."
        yield Note(text, f"Row {first} is the header", {"header_row": first})
    if body.titles:
        text = f"Skipped above the header in row {body.header_row}: {listed(body.titles, 3)}."
        yield Note(text, "There is no header", {"header_row": 0})
    if body.units:
        text = f"The row under the header is taken as units: {listed([*filter(None, body.units)])}."
        yield Note(text, "It is data", {"units_row": False})
    if rows := body.dropped_rows.tolist():
        text = f"Left out, since they are ragged or repeat the header: row(s) {listed(rows)}."
        yield Note(text, "Show the fault", {"bad_rows": "raise"})


def label(table: Table, choices: Choices) -> tuple[dict[str, Any], pd.Series]:
    """The arguments that make two classes, and the rows of each label in the file."""
    column = next((one for one in table.columns if one.name == choices.get("label")), None)
    column = column or labels.likely_label(table)
    spelling = choices.get("spelling")
    found = labels.read_labels(table, column, spelling)
    if spelling is None:  # Where it changes no class, the file's own spelling is kept.
        exact = labels.read_labels(table, column, "exact")
        if (exact.nunique(), exact.count()) == (found.nunique(), found.count()):
            spelling, found = "exact", exact
    rows = labels.whole(found.dropna()).value_counts().sort_index()
    settled = {"label": column.name, "spelling": spelling}
    if len(rows) > 2:
        numeric = rows.index.dtype.kind in "if"
        if choices.get("positive") in rows.index.tolist():
            settled["positive"] = choices["positive"]
        elif numeric and "at_least" in choices:
            settled["at_least"] = choices["at_least"]
        elif numeric and len(rows) > _FEW_NUMBERS:
            below = rows.cumsum().to_numpy()[:-1]
            settled["at_least"] = rows.index.tolist()[1 + abs(2 * below - rows.sum()).argmin()]
        else:
            settled["positive"] = rows.index.tolist()[rows.argmax()]
    return settled, rows


def features(table: Table, target: str, choices: Choices) -> tuple[dict[str, Any], list[Note]]:
    """The chosen columns or the usable ones, and as many of their words as the limits allow."""
    allowed = min(limits.MAX_P, limits.MAX_TABLE_VALUES // len(table))
    others = {column.name: column for column in table.columns if column.name != target}
    chosen = [others[name] for name in choices.get("features", ()) if name in others]
    usable = (column for column in others.values() if not why_left_out(table, column))
    columns, notes = list(islice(chosen or usable, allowed + 1)), []
    if len(columns) > allowed:
        columns.pop()
        text = (
            f"Only the first {allowed:,} columns are used. The limits are {limits.MAX_P:,} "
            f"features, and {limits.MAX_TABLE_VALUES:,} for rows × features."
        )
        notes.append(Note(text))
    words = [labels.read_words(table, one, None).nunique() for one in columns if one.kind == "text"]
    room = allowed - len(columns) + len(words)
    fitting = (k for k in range(_MOST_WORDS, 0, -1) if _features_of(words, k) <= room)
    return {"features": tuple(one.name for one in columns), "max_words": next(fitting)}, notes


def _features_of(words: list[int], most: int) -> int:
    return sum(min(number, most) if number > 2 else 1 for number in words)


def giveaways(chosen: Selection, fit: core.HeldOut) -> Iterator[Note]:
    """The columns from which alone a tiny tree all but reads off the label."""
    rarer = min((fit.y > 0).sum(), (fit.y < 0).sum())
    found = []
    for name, made in chosen.sources.items() if rarer >= 10 else ():
        small = core.PrunedTree(0, max_depth=2 if len(made) == 1 else 12)
        if small.fit(fit.X[made].to_numpy(), fit.y).path_.errors[-1] <= rarer / 100:
            found.append(name)
    if found:
        rest = tuple(name for name in chosen.sources if name not in found)
        text = (
            f"The label can be read off one column alone: {listed(found)}. "
            "If that is only known once the label is, it should be left out."
        )
        yield Note(text, "Leave out" * bool(rest), {"features": rest})
