"""From a table to features and two classes, with an account of what was done."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .. import _checks
from .._arrays import Bools, Floats
from .._errors import InputError
from .._imputation import impute_medians
from ._wording import listed, quoted
from .columns import Column
from .errors import TableError
from .features import IDENTIFIERS, encode, why_left_out
from .labels import Label, as_integers_if_whole, count_spellings, read_labels, two_classes
from .notes import Note, column_notes, label_notes, missing_value_notes, row_notes
from .table import Table, check_name


@dataclass(frozen=True, eq=False)
class Selection:
    """The result of `select_columns`.

    Attributes
    ----------
    X, y : the features and the two classes.
    sources : by the name of each chosen column, the features that it became.
    classes : a row for each ``label`` in the file, with its commonest ``spelling``, its rows
        ``read`` and ``used``, and the class of y that it ``counts_as``.
    notes : what was left out, encoded or filled.
    """

    X: pd.DataFrame
    y: pd.Series
    sources: dict[str, list[str]]
    classes: pd.DataFrame
    notes: list[Note]


def select_columns(
    table: Table,
    label: str,
    features: Iterable[str] | None = None,
    *,
    column_types: Mapping[str, str] | None = None,
    positive: Label | None = None,
    at_least: float | None = None,
    spelling: str | None = None,
    text: str = "raise",
    max_words: int = 50,
    missing: str = "raise",
) -> Selection:
    """Take features and two classes from a parsed table. The arguments are as in `read_table`."""
    _checks.one_of("missing", missing, ("raise", "drop", "fill", "keep"))
    _checks.one_of("text", text, ("raise", "encode"))
    _checks.one_of("spelling", spelling, (None, "exact", "loose"))
    max_words = _checks.integer("max_words", max_words, low=1)
    if at_least is not None:
        at_least = _checks.number("at_least", at_least)
        if positive is not None:
            raise InputError("Pass positive= or at_least=, not both.")
    check_name("label", label)

    column_types = column_types or {}
    table = table.with_types(column_types)
    left_out = [str(name) for name, chosen in column_types.items() if chosen == "left out"]
    unwanted = {column.name for column in table.find(left_out, argument="column_types")}
    (label_column,) = table.find([label], argument="label")
    columns = _feature_columns(table, label_column, features, unwanted, text)
    encoded = {column: encode(table, column, text, max_words) for column in columns}
    labels = read_labels(table, label_column, spelling)
    # All the features of one column are missing in the same rows, so the first stands for them.
    gaps = {column: ~np.isfinite(next(iter(encoded[column].values()))) for column in columns}
    has_label = labels.notna().to_numpy()
    all_gaps = gaps | {label_column: ~has_label}
    used = _rows_to_use(table, all_gaps, label_column, missing)
    y = two_classes(labels[used], positive, at_least)

    sources = _feature_names(encoded)
    names = [name for column in columns for name in sources[column.name]]
    all_rows = [feature for column in columns for feature in encoded[column].values()]
    values: Floats = np.column_stack(all_rows)[used]
    values[np.isinf(values)] = np.nan
    if missing == "fill":
        values = impute_medians(values, values)
    X = pd.DataFrame(values, columns=names, copy=False)
    X.attrs["units"] = {one.name: one.unit for one in columns if one.unit and one.kind == "number"}

    spellings = count_spellings(table, label_column, labels)
    classes = _class_table(spellings, labels[used], y)
    notes = [
        *row_notes(table, used_rows=len(y)),
        *label_notes(spellings, classes, spelling, table.body.rows[~has_label]),
        *column_notes(table, label_column, sources, unwanted, max_words),
        *missing_value_notes(gaps, has_label, table.body.rows, missing),
    ]
    return Selection(X=X, y=y.reset_index(drop=True), sources=sources, classes=classes, notes=notes)


def _class_table(spellings: pd.DataFrame, used_labels: pd.Series, y: pd.Series) -> pd.DataFrame:
    """`Selection.classes`, from all rows' spellings, and the used rows' labels and classes."""
    classes = spellings.groupby("label").agg(spelling=("spelling", "first"), read=("rows", "sum"))
    classes["used"] = used_labels.value_counts().reindex(classes.index, fill_value=0)
    classes["counts_as"] = y.astype(object).groupby(used_labels).first()
    classes = classes.reset_index()
    return classes.assign(label=as_integers_if_whole(classes["label"]))


def _feature_columns(
    table: Table,
    label_column: Column,
    features: Iterable[str] | None,
    unwanted: set[str],
    text: str,
) -> list[Column]:
    """The columns that ``features`` names, or by default all that can be, less the ``unwanted``."""
    others = [one for one in table.columns if one is not label_column and one.name not in unwanted]
    if features is not None:
        is_list = isinstance(features, Iterable) and not isinstance(features, str)
        names = [str(name) for name in features] if is_list else [str(features)]
        columns = table.find(names, argument="features")
        if len(set(columns)) < len(columns):
            raise InputError(f"features must name each column once; got {listed(names)}.")
        columns = [column for column in columns if column.name not in unwanted]
    elif text == "encode":
        columns = [column for column in others if not why_left_out(table, column)]
    else:
        columns = [column for column in others if column.header or column.kind != "empty"]
        columns = [column for column in columns if why_left_out(table, column) not in IDENTIFIERS]
        for column in columns:
            if not column.is_set:
                _require_own_name(table, column)

    label = label_column.name
    if label_column in columns:
        problem = f"Column {quoted(label)} is the label, so it cannot be a feature too."
        raise TableError("label_as_feature", problem, "Leave it out of features=.", column=label)
    if not columns:
        problem = f"No column beside the label {quoted(label)} is a feature."
        raise TableError("no_features", problem, "Name one in features=, or check separator=.")
    return columns


def _require_own_name(table: Table, column: Column) -> None:
    """Refuse a column whose header is blank or repeated."""
    if not column.header and table.body.header_rows:
        problem = f"{column.name.capitalize()} has no name, and may only number the rows."
        remedy = f"Pass features= without it, or with it as {quoted(column.name)}."
        raise TableError("unnamed", problem, remedy, column=column.name)
    if column.header and column.name != column.header:
        namesakes = [other.name for other in table.columns if other.header == column.header]
        problem = f"The name {quoted(column.header)} is repeated in the header."
        remedy = f"Pass features=, where those columns are called {listed(namesakes)}."
        raise TableError("repeated_name", problem, remedy, column=column.header)


def _rows_to_use(
    table: Table, gaps: dict[Column, Bools], label_column: Column, missing: str
) -> Bools:
    """The rows that remain under the policy ``missing``. ``gaps`` marks each column's gaps."""
    if gaps[label_column].all():
        problem = f"Column {quoted(label_column.name)} is empty."
        raise TableError(
            "empty", problem, "Pass another column as label=.", column=label_column.name
        )
    if missing in ("fill", "keep"):
        return ~gaps[label_column]
    if missing == "raise":
        for column, is_gap in gaps.items():
            if is_gap.any():
                raise _missing_value_error(table, column, is_gap, is_label=column is label_column)
    is_complete = ~np.any(list(gaps.values()), axis=0)
    if not is_complete.any():
        worst = max(gaps, key=lambda column: gaps[column].sum()).name
        problem = f"Every row has a missing value, most often in column {quoted(worst)}."
        raise TableError(
            "missing", problem, "Pass missing='fill', or features= without it.", column=worst
        )
    return is_complete


def _missing_value_error(table: Table, column: Column, is_gap: Bools, is_label: bool) -> TableError:
    """The error that names a column's first missing or infinite value."""
    first = int(is_gap.argmax())
    row = int(table.body.rows[first])
    is_infinite = np.isinf(table.values[first, column.place])
    problem = (
        f"Column {quoted(column.name)} has {'an infinite' if is_infinite else 'a missing'} "
        f"value, {quoted(table.text(column)[first])}, in row {row} "
        f"({is_gap.sum():,} of its {len(table):,} values cannot be used)."
    )
    remedy = "Pass missing='drop' to leave such rows out, "
    if is_label:
        remedy += "or spelling='exact' if that is a class."
    else:
        remedy += "missing='fill' to fill the gaps, or features= without that column."
    return TableError(
        "infinite" if is_infinite else "missing", problem, remedy, column=column.name, row=row
    )


def _feature_names(encoded: dict[Column, dict[str, Floats]]) -> dict[str, list[str]]:
    """By the name of each column, distinct names for its features.

    A generated name such as "sex is female" gets a prime if another column is already called so.
    """
    taken = {column.name for column in encoded}
    names = defaultdict(list)
    for column, features in encoded.items():
        for name in features:
            while name != column.name and name in taken:
                name += "′"
            taken.add(name)
            names[column.name].append(name)
    return dict(names)
