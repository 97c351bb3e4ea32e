"""A column of a table as classes."""

import numpy as np
import pandas as pd

from ._numbers import NO_LABEL, is_number
from ._words import folded, listed, quoted
from .errors import TableError
from .table import Table

Label = str | float


def table_classes(table: Table, label: str) -> pd.DataFrame:
    """The classes of a column in sort order: ``label``, its commonest ``spelling``, and ``rows``.

    Any value of ``label`` can be passed as ``positive=``.
    """
    (place,) = table._places([label], "label")
    pairs = pd.DataFrame({"label": read_labels(table, place), "spelling": table._text(place)})
    counts = pairs.value_counts().rename("rows").reset_index()
    classes = counts.groupby("label", as_index=False).agg({"spelling": "first", "rows": "sum"})
    return classes.assign(label=_whole(classes["label"]))


def read_labels(table: Table, place: int) -> pd.Series:
    """Numbers by their value, words in lower case, and NaN where the label is missing."""
    column = table.columns[place]
    values = table._values[:, place]
    codes, spellings = pd.factorize(table._text(place))
    words = np.array([folded(spelling) for spelling in spellings.tolist()], dtype=object)
    absent = pd.Series(words).isin(NO_LABEL).to_numpy()[codes]
    if column.numeric and (np.isfinite(values) | absent).all():
        return pd.Series(values, name=column.name)
    return pd.Series(words[codes], dtype="str", name=column.name).mask(absent)


def two_classes(labels: pd.Series, positive: Label | None) -> pd.Series:
    """Check that there are two classes, after setting ``positive`` against all the others."""
    labels = _whole(labels)
    name, classes = str(labels.name), sorted(labels.unique().tolist())
    if len(classes) == 1:
        problem = f"Column {quoted(name)} has only one class, {quoted(classes[0])}."
        raise TableError("one_class", problem, "Pass as label= a column with two classes.", name)
    if positive is not None:
        chosen = _class_called(positive, classes, name)
        if len(classes) > 2:
            named = np.where(labels == chosen, str(chosen), f"not {chosen}")
            return pd.Series(named, dtype="str", name=name)
    if len(classes) > 2:
        raise TableError(
            "many_classes",
            f"Column {quoted(name)} has {len(classes):,} classes, not two: {listed(classes)}.",
            f"Pass positive={quoted(classes[0])}, say, to set one class against the rest, "
            "or pass another column as label=.",
            name,
        )
    return labels


def _whole(labels: pd.Series) -> pd.Series:
    whole = labels.dtype.kind == "f" and ((labels % 1 == 0) & (labels.abs() < 2**53)).all()
    return labels.astype(np.int64) if whole else labels


def _class_called(positive: Label, classes: list[Label], name: str) -> Label:
    word = folded(str(positive))
    wanted: Label = word
    if not isinstance(classes[0], str) and is_number(word):
        wanted = pd.to_numeric(word.replace(",", "."), errors="coerce")
    if wanted not in classes:
        problem = f"Column {quoted(name)} has no class {quoted(positive)}."
        raise TableError(
            "unknown_class", problem, f"Pass positive= one of {listed(classes)}.", name
        )
    return classes[classes.index(wanted)]
