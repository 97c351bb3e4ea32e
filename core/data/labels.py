"""A column of a table as classes, and which column that is likely to be."""

import re

import numpy as np
import pandas as pd

from ._numbers import NO_LABEL, SIGNS, is_number
from ._words import folded, listed, quoted
from .errors import TableError
from .table import Column, Table

Label = str | float

ANSWERS = frozenset(("yes", "no", "true", "false"))
_LABELS = frozenset(("class", "label", "target", "y", "outcome", "result", "response"))
_OUTCOMES = re.compile(
    r"\b(class|label|target|outcome|result|species|variety|diagnosis|quality|status|disease|churn"
    r"|surviv\w*|died|death|pass(ed)?|default|fraud|spam|approved|admit\w*|attrition|exited)\b"
)


def likely_label(table: Table) -> Column:
    """The column that scores best on having two classes or few, and on its name and place."""
    filled = [one for one in table.columns if one.kind not in ("empty", "date")] or table.columns

    def score(column: Column) -> float:
        name = re.sub(r"[\W_]+", " ", re.sub("(?<=[a-z])(?=[A-Z])", " ", column.name)).lower()
        few = 2 <= column.distinct <= min(30, max(column.sampled // 2, 2))
        named = 4 * bool(_OUTCOMES.search(name)) or 4 * (name in _LABELS)
        place = 1.5 * (column is filled[-1]) + (column is filled[0])
        return few * (2 + named + (name in _LABELS) / 2) + 2 * (column.distinct == 2) + place

    return max(reversed(filled), key=score)


def read_words(table: Table, column: Column, spelling: str | None) -> pd.Series:
    """A column's words, in lower case unless they are read exactly, and NaN where missing.

    By default case is kept where it alone tells the words apart, as in AA, Aa and aa. And NA is a
    word among other codes in capitals, as in EU, NA and APAC, unless it is far the rarest.
    """
    codes, written = pd.factorize(table.text(column))
    exact = np.array([" ".join(word.split()) for word in written.tolist()], dtype=object)
    loose = np.array([folded(word) for word in exact], dtype=object)
    absent = exact == "" if spelling == "exact" else pd.Series(loose).isin(NO_LABEL).to_numpy()
    if spelling is None and not ANSWERS & (classes := set(loose[~absent])):
        if len(classes) == 1 and np.sum(~absent) > 1:
            spelling = "exact"
        if classes and all(re.fullmatch("[A-Z]{2,5}", word) for word in exact[~absent]):
            rows = np.bincount(codes)
            absent = absent & ~((exact == "NA") & (2 * rows >= rows[~absent].min()))
    words = pd.Series(exact if spelling == "exact" else loose, dtype="str").mask(absent)
    return pd.Series(words.array.take(codes), name=column.name)


def read_labels(table: Table, column: Column, spelling: str | None = None) -> pd.Series:
    """Numbers by their value, and anything else as `read_words`."""
    words, values = read_words(table, column, spelling), table.values[:, column.place]
    named = column.unit in tuple(SIGNS) and column.distinct <= 10  # "5%" and "10%" stay so.
    if column.kind == "number" and not named and (np.isfinite(values) | words.isna()).all():
        return pd.Series(values, name=column.name)
    return words


def spellings(table: Table, column: Column, labels: pd.Series) -> pd.DataFrame:
    """The ``rows`` with each ``label`` and ``spelling`` of it, commonest first."""
    pairs = pd.DataFrame({"label": labels, "spelling": table.text(column)})
    return pairs.value_counts(dropna=False).rename("rows").reset_index()


def whole(labels: pd.Series) -> pd.Series:
    """Labels that are all whole numbers, as integers."""
    are_whole = labels.dtype.kind == "f" and ((labels % 1 == 0) & (labels.abs() < 2**53)).all()
    return labels.astype(np.int64) if are_whole else labels


def two_classes(labels: pd.Series, positive: Label | None, at_least: float | None) -> pd.Series:
    """Check that there are two classes, after a cut, or after setting one against the rest."""
    labels = whole(labels)
    name, classes = str(labels.name), sorted(labels.unique().tolist())
    if len(classes) == 1:
        problem = f"Column {quoted(name)} has only one class, {quoted(classes[0])}."
        raise TableError("one_class", problem, "Pass as label= a column with two classes.", name)
    if at_least is not None:
        if isinstance(classes[0], str) or not classes[0] < at_least <= classes[-1]:
            problem = (
                f"Column {quoted(name)} runs from {quoted(classes[0])} to {quoted(classes[-1])}, "
                f"so a cut at {at_least:.15g} does not divide it."
            )
            raise TableError("one_class", problem, "Pass at_least= a number between them.", name)
        below, above = (f"{name} {sign} {at_least:.15g}" for sign in "<≥")
        return _named(labels >= at_least, above, below)
    if positive is not None:
        chosen = _class_called(positive, classes, name)
        if len(classes) > 2:
            rest, taken = f"not {chosen}", {folded(str(one)) for one in classes}
            while folded(rest) in taken:
                rest += " (all the rest)"
            return _named(labels == chosen, str(chosen), rest)
    if len(classes) > 2:
        cut = "" if isinstance(classes[0], str) else "at_least= to cut it, "
        raise TableError(
            "many_classes",
            f"Column {quoted(name)} has {len(classes):,} classes, not two: {listed(classes)}.",
            f"Pass positive={quoted(classes[0])}, say, to set one class against the rest, "
            f"{cut}or pass another column as label=.",
            name,
        )
    return labels


def _named(is_first: pd.Series, first: str, second: str) -> pd.Series:
    names = pd.array([second, first], dtype="str").take(is_first.to_numpy(int))
    return pd.Series(names, index=is_first.index, name=is_first.name)


def _class_called(positive: Label, classes: list[Label], name: str) -> Label:
    word = folded(str(positive))
    wanted: Label = word
    if not isinstance(classes[0], str) and is_number(word):
        wanted = pd.to_numeric(word.replace(",", "."), errors="coerce")
    for candidate in (positive, wanted):
        if candidate in classes:
            return classes[classes.index(candidate)]
    problem = f"Column {quoted(name)} has no class {quoted(positive)} among the rows that are used."
    raise TableError("unknown_class", problem, f"Pass positive= one of {listed(classes)}.", name)
