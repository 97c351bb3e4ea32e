"""A column of a table as classes, and which column that is likely to be."""

import re

import numpy as np
import pandas as pd

from ._numbers import MISSING_LABELS, UNIT_SYMBOLS, is_number
from ._wording import listed, normalised, quoted
from .columns import FEW_VALUES, Column
from .errors import TableError
from .table import Table

Label = str | float

ANSWERS = frozenset(("yes", "no", "true", "false"))

_LABEL_NAMES = frozenset(("class", "label", "target", "y", "outcome", "result", "response"))
"""Whole names that say that a column is the label."""

_OUTCOME_WORDS = re.compile(
    r"\b(class|label|target|outcome|result|species|variety|diagnosis|quality|status|disease|churn"
    r"|surviv\w*|died|death|pass(ed)?|default|fraud|spam|approved|admit\w*|attrition|exited)\b"
)
"""Words that suggest it, anywhere in a name."""

_MAX_LIKELY_CLASSES = 30

_CAPITAL_CODE = re.compile("[A-Z]{2,5}")

_LARGEST_EXACT_INTEGER = 2**53


def likely_label(table: Table) -> Column:
    """The column that is most likely the label, by its number of classes, name and position.

    The points below are rules of thumb. Of equal columns, the last one wins.
    """
    usable = [column for column in table.columns if column.kind not in ("empty", "date")]
    mostly_filled = [one for one in usable if 2 * (one.numbers + one.words) > len(table)]
    candidates = mostly_filled or usable or table.columns

    def score(column: Column) -> float:
        name = _as_words(column.name)
        points = 0.0
        if 2 <= column.distinct <= min(_MAX_LIKELY_CLASSES, max(column.sampled // 2, 2)):
            points += 2
            if name in _LABEL_NAMES:
                points += 4.5
            elif _OUTCOME_WORDS.search(name):
                points += 4
        if column.distinct == 2:
            points += 2
        if column is candidates[-1]:
            points += 1.5
        if column is candidates[0]:
            points += 1
        return points

    return max(reversed(candidates), key=score)


def _as_words(name: str) -> str:
    """A name such as "hasDied" or "has_died" as "has died"."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", name)
    return re.sub(r"[\W_]+", " ", spaced).lower()


def read_words(table: Table, column: Column, spelling: str | None) -> pd.Series:
    """A column's words, in lower case unless they are read exactly, and NaN where missing.

    ``spelling`` is as in `read_table`. By default, case is kept where it alone tells the words
    apart, as in AA, Aa and aa. And NA is a word among other codes in capitals, as in EU, NA and
    APAC, if it has at least half the rows of the rarest.
    """
    # The arrays below have one item for each distinct cell, and codes maps the rows to them.
    codes, distinct_cells = pd.factorize(table.text(column))
    exact = np.array([" ".join(cell.split()) for cell in distinct_cells.tolist()], dtype=object)
    loose = np.array([normalised(word) for word in exact], dtype=object)
    keep_case = spelling == "exact"
    is_missing = exact == "" if keep_case else pd.Series(loose).isin(MISSING_LABELS).to_numpy()

    loose_words = set(loose[~is_missing]) if spelling is None else set()
    if loose_words and not loose_words & ANSWERS:
        keep_case = len(loose_words) == 1 and np.sum(~is_missing) > 1
        if all(_CAPITAL_CODE.fullmatch(word) for word in exact[~is_missing]):
            row_counts = np.bincount(codes)
            is_common = 2 * row_counts >= row_counts[~is_missing].min()
            is_missing = is_missing & ~((exact == "NA") & is_common)
    words = pd.Series(exact if keep_case else loose, dtype="str").mask(is_missing)
    return pd.Series(words.array.take(codes), name=column.name)


def read_labels(table: Table, column: Column, spelling: str | None = None) -> pd.Series:
    """A column of numbers by their values, and any other column as `read_words` gives it."""
    words = read_words(table, column, spelling)
    values = table.values[:, column.place]
    if column.kind == "ticks" and column.distinct <= 1:  # A blank is the other class.
        tick = words.dropna().iloc[0] if words.count() else ""
        return words.mask(table.text(column) == "", "0" if tick == "1" else f"not {tick}")
    # A few classes such as "5%" and "10 mg" are names, and keep their unit.
    has_unit = column.unit in tuple(UNIT_SYMBOLS) or bool(column.suffixes)
    has_many = column.distinct > FEW_VALUES
    if column.kind != "number" or (has_unit and not has_many):
        return words
    # Among a few numbers, a word such as "none" is a class. Among many, it is a gap.
    words_are_gaps = has_many and spelling != "exact" and not np.isinf(values).any()
    if words_are_gaps or (np.isfinite(values) | words.isna()).all():
        return pd.Series(values, name=column.name)
    return words


def count_spellings(table: Table, column: Column, labels: pd.Series) -> pd.DataFrame:
    """The number of ``rows`` with each ``label`` and each ``spelling`` of it, commonest first."""
    pairs = pd.DataFrame({"label": labels, "spelling": table.text(column)})
    return pairs.value_counts(dropna=False).rename("rows").reset_index()


def as_integers_if_whole(labels: pd.Series) -> pd.Series:
    """The labels as integers if they are all whole numbers, and otherwise unchanged."""
    if labels.dtype.kind != "f":
        return labels
    is_integer = (labels % 1 == 0) & (labels.abs() < _LARGEST_EXACT_INTEGER)
    return labels.astype(np.int64) if is_integer.all() else labels


def two_classes(labels: pd.Series, positive: Label | None, at_least: float | None) -> pd.Series:
    """The labels as two classes, or else `TableError`.

    ``at_least`` cuts numeric labels in two, and ``positive`` sets one class against the rest.
    """
    labels = as_integers_if_whole(labels)
    name = str(labels.name)
    classes = sorted(labels.unique().tolist())
    if len(classes) == 1:
        problem = f"Column {quoted(name)} has only one class, {quoted(classes[0])}."
        remedy = "Pass as label= a column with two classes."
        raise TableError("one_class", problem, remedy, column=name)
    are_words = isinstance(classes[0], str)

    if at_least is not None:
        if are_words or not classes[0] < at_least <= classes[-1]:
            problem = (
                f"Column {quoted(name)} runs from {quoted(classes[0])} to {quoted(classes[-1])}, "
                f"so a cut at {at_least:.15g} does not divide it."
            )
            remedy = "Pass at_least= a number between them."
            raise TableError("one_class", problem, remedy, column=name)
        cut = f"{at_least:.15g}"
        return _named(labels >= at_least, if_true=f"{name} ≥ {cut}", if_false=f"{name} < {cut}")

    if positive is not None:
        chosen = _find_class(positive, classes, name)
        if len(classes) > 2:
            taken = {normalised(str(one)) for one in classes}
            rest = f"not {chosen}"
            while normalised(rest) in taken:
                rest += " (all the rest)"
            return _named(labels == chosen, if_true=str(chosen), if_false=rest)

    if len(classes) > 2:
        cut_remedy = "" if are_words else "at_least= to cut it, "
        raise TableError(
            "many_classes",
            f"Column {quoted(name)} has {len(classes):,} classes, not two: {listed(classes)}.",
            f"Pass positive={quoted(classes[0])}, say, to set one class against the rest, "
            f"{cut_remedy}or pass another column as label=.",
            column=name,
        )
    return labels


def _named(condition: pd.Series, *, if_true: str, if_false: str) -> pd.Series:
    """A boolean series as two names."""
    names = pd.array([if_false, if_true], dtype="str").take(condition.to_numpy(int))
    return pd.Series(names, index=condition.index, name=condition.name)


def _find_class(wanted: Label, classes: list[Label], column_name: str) -> Label:
    """The class that equals ``wanted``, as it is given or else as the reader would read it."""
    word = normalised(str(wanted))
    as_read: Label = word
    if not isinstance(classes[0], str) and is_number(word):
        as_read = pd.to_numeric(word.replace(",", "."), errors="coerce")
    for candidate in (wanted, as_read):
        if candidate in classes:
            return classes[classes.index(candidate)]
    problem = (
        f"Column {quoted(column_name)} has no class {quoted(wanted)} among the rows that are used."
    )
    remedy = f"Pass positive= one of {listed(classes)}."
    raise TableError("unknown_class", problem, remedy, column=column_name)
