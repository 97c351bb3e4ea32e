"""Notes that tell the user what the reader did without being asked, and how to undo it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from .._arrays import Bools, Ints
from ._numbers import MISSING_NUMBERS
from ._wording import listed, quoted, row_list
from .columns import FEW_VALUES, Column
from .features import why_left_out
from .table import Table

_LARGE_LOSS = 0.25
"""Losing a larger share of the rows is a warning."""

_MANY_BAD_ROWS = 0.05
"""A larger share of ragged rows suggests that the file was misread."""


@dataclass(frozen=True)
class Note:
    """One thing that the reader did.

    Attributes
    ----------
    text : a sentence of plain text.
    undo : the name of an alternative, as a button shows it, or "" if there is none.
    changes : the arguments of `read_table` that give the alternative. A value of None stands for
        the dashboard's own choice.
    is_warning : whether it may change the result much, as the loss of a class or many rows does.
    """

    text: str
    undo: str = ""
    changes: Mapping[str, Any] = field(default_factory=dict)
    is_warning: bool = False


def lost_classes(classes: pd.DataFrame) -> list[str]:
    """The spellings of the classes that have no row left, given `Selection.classes`."""
    return classes["spelling"][classes["used"] == 0].tolist()


def row_notes(table: Table, used_rows: int) -> Iterator[Note]:
    """Notes on a large loss of rows, on the sheet, and on each row that was not read as data."""
    body = table.body
    all_rows = len(table) + len(body.bad_rows)
    if all_rows - used_rows > _LARGE_LOSS * all_rows:
        text = f"{all_rows - used_rows:,} of the {all_rows:,} rows are left out."
        yield Note(text, is_warning=True)
    if table.file.sheet is not None:
        yield Note(f"The sheet {quoted(table.file.sheet)} was read.")
    if table.file.separator == " ":
        yield Note("Any run of blanks and tabs separates two cells.")
    if len(body.header_rows) > 1:
        yield Note(
            f"Read as more of the header, and not as data: {row_list(body.header_rows[1:])}."
        )
    for reason, rows in body.skipped.items():
        if rows:
            yield Note(f"Left out ({reason}): {row_list(rows)}.")
    if len(body.bad_rows):
        text = f"Left out (ragged, or the header again): {row_list(body.bad_rows)}."
        yield Note(text, is_warning=len(body.bad_rows) > _MANY_BAD_ROWS * all_rows)
    if hidden := body.rows[np.isin(body.rows, table.file.hidden_rows)].tolist():
        text = f"Hidden in the sheet, and read like the others: {row_list(hidden)}."
        skipped = sorted(chain(hidden, *body.skipped.values()))
        yield Note(text, undo="Skip them", changes={"skip_rows": skipped}, is_warning=True)


def label_notes(
    spellings: pd.DataFrame, classes: pd.DataFrame, spelling: str | None, unlabelled_rows: Ints
) -> Iterator[Note]:
    """Notes on rows without a label, on merged spellings, and on classes that were lost.

    ``spellings`` is the result of `count_spellings`, ``classes`` is `Selection.classes`, and
    ``spelling`` is the argument of `read_table`.
    """
    read_exactly = {"spelling": "exact"}
    if len(unlabelled_rows):
        text = f"{len(unlabelled_rows):,} row(s) have no label, and are left out"
        where = row_list(unlabelled_rows)
        if markers := list(filter(None, spellings["spelling"][spellings["label"].isna()])):
            text = f"{text} for {listed(markers)}: {where}."
            yield Note(text, undo="Make it a class", changes=read_exactly, is_warning=True)
        else:
            yield Note(f"{text}: {where}.")

    if spellings["label"].dtype.kind != "f" and spelling != "exact":
        labelled = spellings.dropna()
        merged = labelled[labelled["label"].duplicated(keep=False)]
        if len(merged):
            words = listed(merged.sort_values("label", kind="stable")["spelling"].tolist())
            text = f"Labels that differ only in case or spacing are one class: {words}."
            yield Note(text, undo="Keep them apart", changes=read_exactly, is_warning=True)

    if lost := lost_classes(classes):
        text = f"Dropping rows with gaps removes every row of {listed(lost)}."
        yield Note(text, undo="Fill the gaps", changes={"missing": None}, is_warning=True)


def column_notes(
    table: Table, label: Column, sources: dict[str, list[str]], unwanted: set[str], max_words: int
) -> Iterator[Note]:
    """Notes on the columns that were left out or changed.

    ``sources`` is as in `Selection`, and ``unwanted`` names the columns that the user left out.
    """
    left_out = defaultdict(list)
    encoded = defaultdict(list)
    for column in table.columns:
        if column.name not in sources and column is not label:
            reason = "" if column.name in unwanted else why_left_out(table, column)
            left_out[reason or "not chosen"].append(column.name)
        elif column.kind == "number" and (column is not label or column.distinct > FEW_VALUES):
            yield from _number_notes(table, column)
        elif column is label and column.kind == "ticks" and column.distinct <= 1:
            yield Note(f"A blank in the label {quoted(label.name)} is the class without the tick.")
        elif column is not label:
            is_cut = len(sources[column.name]) == max_words and column.distinct > max(max_words, 2)
            encoded["many_words" if is_cut else column.kind].append(column.name)

    for reason, names in left_out.items():
        is_most = reason not in ("not chosen", "empty") and 2 * len(names) > len(table.columns)
        yield Note(f"Left out ({reason}): {listed(names, len(names))}.", is_warning=is_most)
    encodings = {
        "text": "Words became features of 0 and 1",
        "many_words": f"Only the commonest {max_words} word(s) became features of 0 and 1",
        "ticks": "Each tick became 1, and a blank 0",
        "date": "Dates became years with a fraction",
    }
    for kind, names in encoded.items():
        yield Note(f"{encodings[kind]}: {listed(names, len(names))}.")


def _number_notes(table: Table, column: Column) -> Iterator[Note]:
    """Notes on what was done to read a column as numbers."""
    name = quoted(column.name)
    if column.suffixes:
        suffixes, counts = zip(*column.suffixes, strict=True)
        yield Note(f"{listed(suffixes)} came off {sum(counts):,} number(s) in {name}, unconverted.")
    if column.words:
        cells = table.text(column)[np.isnan(table.values[:, column.place])]
        words = cells[~cells.str.lower().isin(MISSING_NUMBERS)].unique().tolist()
        text = f"{column.words:,} cell(s) of text among the numbers in {name} count as gaps"
        yield Note(f"{text}: {listed(words)}.", is_warning=column.words > column.numbers)


def missing_value_notes(
    gaps: dict[Column, Bools], has_label: Bools, rows: Ints, missing: str
) -> Iterator[Note]:
    """A note on the labelled ``rows`` that lack a feature. ``gaps`` marks them in each column."""
    affected = [column for column, is_gap in gaps.items() if is_gap[has_label].any()]
    if not affected:
        return
    rows = rows[np.any([gaps[column] for column in affected], axis=0) & has_label]
    found = f"{len(rows):,} row(s) have gaps, in {listed([column.name for column in affected])}."
    if missing == "drop":
        text = f"{found} They are left out: {row_list(rows)}."
        yield Note(text, undo="Fill the gaps", changes={"missing": None})
    else:
        known_rows = "the training rows" if missing == "keep" else "all rows"
        text = f"{found} Each gap gets its feature's median over {known_rows}."
        yield Note(text, undo="Drop those rows", changes={"missing": "drop"})
