"""From a table to features and two classes."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from .. import _checks
from .._arrays import Bools
from ._text import Source
from ._words import listed, quoted
from .errors import TableError
from .labels import Label, read_labels, two_classes
from .table import Column, Table, parse_table


def read_table(
    path_or_buffer: Source,
    label: str,
    features: Iterable[str] | None = None,
    *,
    positive: Label | None = None,
    missing: str = "raise",
    encoding: str = "utf-8",
    separator: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
    bad_rows: str = "raise",
) -> tuple[pd.DataFrame, pd.Series]:
    """Read features X and labels y from a delimited file: `parse_table`, then `select_columns`.

    >>> import io
    >>> X, y = read_table(io.StringIO("dose;Cured\\n0,5;No\\n2;YES\\n3;yes"), label="cured")
    >>> X["dose"].tolist(), y.tolist()
    ([0.5, 2.0, 3.0], ['no', 'yes', 'yes'])
    """
    table = parse_table(
        path_or_buffer,
        encoding=encoding,
        separator=separator,
        decimal=decimal,
        header_row=header_row,
        bad_rows=bad_rows,
        label=label,
    )
    return select_columns(table, label, features, positive=positive, missing=missing)


def select_columns(
    table: Table,
    label: str,
    features: Iterable[str] | None = None,
    *,
    positive: Label | None = None,
    missing: str = "raise",
) -> tuple[pd.DataFrame, pd.Series]:
    """Finite float features (by default all other columns), and labels of two classes.

    Labels that are words come back in lower case, and numbers by their value. ``positive`` sets
    one of many classes against "not" that class. ``missing="drop"`` leaves out the rows that have
    a missing or infinite value in a chosen column.
    """
    _checks.one_of("missing", missing, ("raise", "drop"))
    if not isinstance(label, str):
        raise ValueError(f"label must be a name, given as a string; got {label!r}.")
    (target,) = table._places([label], "label")
    places = _feature_places(table, target, features)
    for place in places:
        _require_numbers(table.columns[place])

    values, labels = table._values[:, places], read_labels(table, target)
    names = [table.columns[place].name for place in places]
    gaps = np.column_stack([~np.isfinite(values), labels.isna()])
    complete = ~gaps.any(axis=1)
    if labels.isna().all():
        problem = f"Column {quoted(labels.name)} is empty."
        raise TableError("empty", problem, "Pass another column as label=.", str(labels.name))
    if missing == "raise" and not complete.all():
        first = int(gaps.any(axis=0).argmax())
        raise _gap(table, [*places, target][first], gaps[:, first], first < len(places))
    if not complete.any():
        worst = [*names, str(labels.name)][gaps.sum(axis=0).argmax()]
        problem = f"Every row has a missing value, most often in column {quoted(worst)}."
        raise TableError("empty", problem, "Pass label= and features= without it.", worst)
    y = two_classes(labels[complete].reset_index(drop=True), positive)
    return pd.DataFrame(values[complete], columns=names), y


def _feature_places(table: Table, target: int, features: Iterable[str] | None) -> list[int]:
    label = table.columns[target].name
    if features is None:
        places = [
            place
            for place, column in enumerate(table.columns)
            if place != target and (column.header or column.kind != "empty")
        ]
        for place in places:
            _require_own_name(table, table.columns[place])
    else:
        several = isinstance(features, Iterable) and not isinstance(features, str)
        names = list(features) if several else [str(features)]
        places = table._places([str(name) for name in names], "features")
        if len(set(places)) < len(places):
            raise ValueError(f"features must name each column once; got {listed(names)}.")
    if target in places:
        problem = f"Column {quoted(label)} is the label, so it cannot be a feature too."
        raise TableError("label_as_feature", problem, "Leave it out of features=.", label)
    if not places:
        problem = f"There is no feature beside the label {quoted(label)}."
        raise TableError("no_features", problem, "Name one in features=, or check separator=.")
    return places


def _require_own_name(table: Table, column: Column) -> None:
    if not column.header and table.header_row:
        problem = f"{column.name.capitalize()} has no name, and may only number the rows."
        remedy = f"Pass features= without it, or with it as {quoted(column.name)}."
        raise TableError("unnamed", problem, remedy, column.name)
    if column.header and column.name != column.header:
        twins = [other.name for other in table.columns if other.header == column.header]
        problem = f"The name {quoted(column.header)} is repeated in the header."
        remedy = f"Pass features=, where those columns are called {listed(twins)}."
        raise TableError("repeated_name", problem, remedy, column.header)


def _require_numbers(column: Column) -> None:
    if column.kind == "number":
        return
    remedy = "Pass features= without that column."
    if column.kind == "decimal":
        remedy = "Pass decimal='.' or decimal=',', or features= without that column."
    raise TableError(column.kind, column.reason, remedy, column.name, column.row)


def _gap(table: Table, place: int, gaps: Bools, is_feature: bool) -> TableError:
    name, first = table.columns[place].name, int(gaps.argmax())
    row, infinite = int(table.rows[first]), np.isinf(table._values[first, place])
    return TableError(
        "infinite" if infinite else "missing",
        f"Column {quoted(name)} has {'an infinite' if infinite else 'a missing'} value in row "
        f"{row} ({gaps.sum():,} of its {len(table):,} values cannot be used).",
        "Pass missing='drop' to leave such rows out"
        + (", or features= without that column." if is_feature else "."),
        name,
        row,
    )
