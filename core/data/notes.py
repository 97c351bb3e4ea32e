"""Notes that tell the user what the reader did without being asked, and how to undo it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from .._arrays import Bools
from ._wording import listed
from .columns import Column
from .features import why_left_out
from .table import Table


@dataclass(frozen=True)
class Note:
    """One thing that the reader did.

    Attributes
    ----------
    text : a sentence of plain text.
    undo : the name of an alternative, as a button shows it, or "" if there is none.
    changes : the arguments of `read_table` that give the alternative. A value of None stands for
        the dashboard's own choice.
    affects_a_class : whether a whole class may have been lost or merged.
    """

    text: str
    undo: str = ""
    changes: Mapping[str, Any] = field(default_factory=dict)
    affects_a_class: bool = False


def lost_classes(classes: pd.DataFrame) -> list[str]:
    """The spellings of the classes that have no row left, given `Selection.classes`."""
    return classes["spelling"][classes["used"] == 0].tolist()


def label_notes(
    spellings: pd.DataFrame, classes: pd.DataFrame, spelling: str | None
) -> Iterator[Note]:
    """Notes on rows without a label, on merged spellings, and on classes that were lost.

    ``spellings`` is the result of `count_spellings`, ``classes`` is `Selection.classes`, and
    ``spelling`` is the argument of `read_table`.
    """
    read_exactly = {"spelling": "exact"}
    unlabelled = spellings[spellings["label"].isna()]
    if len(unlabelled):
        text = f"{unlabelled['rows'].sum():,} row(s) have no label, and are left out"
        if markers := [marker for marker in unlabelled["spelling"] if marker]:
            text = f"{text}: {listed(markers)}."
            yield Note(text, undo="Make it a class", changes=read_exactly, affects_a_class=True)
        else:
            yield Note(f"{text}.")

    if spellings["label"].dtype.kind != "f" and spelling != "exact":
        labelled = spellings.dropna()
        merged = labelled[labelled["label"].duplicated(keep=False)]
        if len(merged):
            words = listed(merged.sort_values("label", kind="stable")["spelling"].tolist())
            text = f"Labels that differ only in case or spacing are one class: {words}."
            yield Note(text, undo="Keep them apart", changes=read_exactly, affects_a_class=True)

    if lost := lost_classes(classes):
        text = f"Dropping rows with gaps removes every row of {listed(lost)}."
        yield Note(text, undo="Fill the gaps", changes={"missing": None}, affects_a_class=True)


def column_notes(
    table: Table, label_column: Column, sources: dict[str, list[str]], max_words: int
) -> Iterator[Note]:
    """Notes on the columns that were left out or encoded. ``sources`` is as in `Selection`."""
    left_out_by_reason = defaultdict(list)
    used_by_kind: defaultdict[str, list[str]] = defaultdict(list)
    for column in table.columns:
        if column.name in sources:
            has_many_words = column.kind == "text" and column.distinct > max(max_words, 2)
            used_by_kind["many_words" if has_many_words else column.kind].append(column.name)
        elif column is not label_column and (column.header or column.kind != "empty"):
            left_out_by_reason[why_left_out(table, column) or "not chosen"].append(column.name)

    for reason, names in left_out_by_reason.items():
        yield Note(
            f"Left out ({reason}): {listed(names)}.",
            undo="" if reason in ("empty", "mixed units") else "Use",
            changes={"features": (*sources, *names)},
        )
    encodings = {
        "text": "Words became features of 0 and 1",
        "many_words": f"Only the commonest {max_words} word(s) became features of 0 and 1",
        "date": "Dates became years with a fraction",
        "stray": "A few cells of text among the numbers count as gaps",
    }
    for kind, encoding in encodings.items():
        if names := used_by_kind[kind]:
            others = tuple(name for name in sources if name not in names)
            yield Note(
                f"{encoding}: {listed(names)}.",
                undo="Leave out" if others else "",
                changes={"features": others},
            )


def missing_value_notes(
    gaps: dict[Column, Bools], has_label: pd.Series, missing: str
) -> Iterator[Note]:
    """A note on the labelled rows that lack a feature. ``gaps`` marks those rows in each column."""
    affected = [column for column, is_gap in gaps.items() if is_gap[has_label].any()]
    if not affected:
        return
    row_count = np.sum(np.any([gaps[column] for column in affected], axis=0) & has_label)
    found = f"{row_count:,} row(s) have gaps, in {listed([column.name for column in affected])}."
    if missing == "drop":
        yield Note(f"{found} They are left out.", undo="Fill the gaps", changes={"missing": None})
    else:
        known_rows = "the training rows" if missing == "keep" else "all rows"
        text = f"{found} Each gap gets its feature's median over {known_rows}."
        yield Note(text, undo="Drop those rows", changes={"missing": "drop"})
