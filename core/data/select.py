"""From a table to features and two classes, with an account of what was done."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .. import _checks
from .._arrays import Bools, Floats
from .._errors import InputError
from .._gaps import filled
from ._words import listed, quoted
from .errors import TableError
from .features import encode, why_left_out
from .labels import Label, read_labels, spellings, two_classes, whole
from .notes import Note
from .table import Column, Table


@dataclass(frozen=True, eq=False)
class Selection:
    """``sources`` gives the features that each chosen column became.

    ``classes`` has a row for each ``label`` in the file: its commonest ``spelling``, its rows
    ``read`` and ``used``, and the class of y that it ``counts_as``.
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
    positive: Label | None = None,
    at_least: float | None = None,
    spelling: str | None = None,
    text: str = "raise",
    max_words: int = 50,
    missing: str = "raise",
) -> Selection:
    """The arguments are `read_table`'s."""
    _checks.one_of("missing", missing, ("raise", "drop", "fill", "keep"))
    _checks.one_of("text", text, ("raise", "encode"))
    _checks.one_of("spelling", spelling, (None, "exact", "loose"))
    max_words = _checks.integer("max_words", max_words, 1)
    if at_least is not None:
        at_least = _checks.number("at_least", at_least)
        if positive is not None:
            raise InputError("Pass positive= or at_least=, not both.")
    if not isinstance(label, str):
        raise InputError(f"label must be a name, given as a string; got {label!r}.")
    (target,) = table.find([label], "label")
    columns = _feature_columns(table, target, features, text)
    encoded = {column: encode(table, column, text, max_words) for column in columns}
    labels = read_labels(table, target, spelling)
    gaps = {column: ~np.isfinite(next(iter(one.values()))) for column, one in encoded.items()}
    used = _rows_to_use(table, gaps | {target: labels.isna().to_numpy()}, target, missing)
    y = two_classes(labels[used], positive, at_least)

    sources, taken = _feature_names(encoded), [v for one in encoded.values() for v in one.values()]
    values: Floats = np.column_stack(taken)[used]
    values[np.isinf(values)] = np.nan
    names = [name for made in sources.values() for name in made]
    X = pd.DataFrame(
        filled(values, values) if missing == "fill" else values, None, names, copy=False
    )

    X.attrs["units"] = {one.name: one.unit for one in columns if one.unit and one.name in X}

    written = spellings(table, target, labels)
    classes = written.groupby("label").agg(spelling=("spelling", "first"), read=("rows", "sum"))
    classes["used"] = labels[used].value_counts().reindex(classes.index, fill_value=0)
    classes["counts_as"] = y.astype(object).groupby(labels[used]).first()
    classes = classes.reset_index().assign(label=lambda rows: whole(rows["label"]))
    notes = [
        *_label_notes(written, classes, spelling),
        *_column_notes(table, target, sources, max_words),
        *_gap_notes({column.name: one for column, one in gaps.items()}, labels.notna(), missing),
    ]
    return Selection(X, y.reset_index(drop=True), sources, classes, notes)


def _feature_columns(
    table: Table, target: Column, features: Iterable[str] | None, text: str
) -> list[Column]:
    others = [column for column in table.columns if column is not target]
    if features is not None:
        several = isinstance(features, Iterable) and not isinstance(features, str)
        names = [str(name) for name in features] if several else [str(features)]
        columns = table.find(names, "features")
        if len(set(columns)) < len(columns):
            raise InputError(f"features must name each column once; got {listed(names)}.")
    elif text == "encode":
        columns = [column for column in others if not why_left_out(table, column)]
    else:
        columns = [one for one in others if one.header or one.kind != "empty"]
        columns = [one for one in columns if one.place or not table.body.has_row_names]
        for column in columns:
            _require_own_name(table, column)
    if target in columns:
        problem = f"Column {quoted(target.name)} is the label, so it cannot be a feature too."
        raise TableError("label_as_feature", problem, "Leave it out of features=.", target.name)
    if not columns:
        problem = f"No column beside the label {quoted(target.name)} is a feature."
        raise TableError("no_features", problem, "Name one in features=, or check separator=.")
    return columns


def _require_own_name(table: Table, column: Column) -> None:
    if not column.header and table.body.header_row:
        problem = f"{column.name.capitalize()} has no name, and may only number the rows."
        remedy = f"Pass features= without it, or with it as {quoted(column.name)}."
        raise TableError("unnamed", problem, remedy, column.name)
    if column.header and column.name != column.header:
        twins = [other.name for other in table.columns if other.header == column.header]
        problem = f"The name {quoted(column.header)} is repeated in the header."
        remedy = f"Pass features=, where those columns are called {listed(twins)}."
        raise TableError("repeated_name", problem, remedy, column.header)


def _rows_to_use(table: Table, gaps: dict[Column, Bools], target: Column, missing: str) -> Bools:
    if gaps[target].all():
        problem = f"Column {quoted(target.name)} is empty."
        raise TableError("empty", problem, "Pass another column as label=.", target.name)
    if missing in ("fill", "keep"):
        return ~gaps[target]
    for column, where in gaps.items():
        if missing == "raise" and where.any():
            first = int(where.argmax())
            row, infinite = int(table.body.rows[first]), np.isinf(table.values[first, column.place])
            other = "missing='fill' to fill the gaps, or features= without that column."
            raise TableError(
                "infinite" if infinite else "missing",
                f"Column {quoted(column.name)} has {'an infinite' if infinite else 'a missing'} "
                f"value, {quoted(table.text(column)[first])}, in row {row} "
                f"({where.sum():,} of its {len(table):,} values cannot be used).",
                "Pass missing='drop' to leave such rows out, "
                + ("or spelling='exact' if that is a class." if column is target else other),
                column.name,
                row,
            )
    if not (complete := ~np.any(list(gaps.values()), axis=0)).any():
        worst = max(gaps, key=lambda column: gaps[column].sum()).name
        problem = f"Every row has a missing value, most often in column {quoted(worst)}."
        raise TableError("missing", problem, "Pass missing='fill', or features= without it.", worst)
    return complete


def _feature_names(encoded: dict[Column, dict[str, Floats]]) -> dict[str, list[str]]:
    """A made-up name such as "sex is female" gives way to a column that is called so."""
    taken, names = {column.name for column in encoded}, defaultdict(list)
    for column, features in encoded.items():
        for name in features:
            while name != column.name and name in taken:
                name += "′"
            taken.add(name)
            names[column.name].append(name)
    return dict(names)


def _label_notes(written: pd.DataFrame, classes: pd.DataFrame, mode: str | None) -> Iterator[Note]:
    absent = written[written["label"].isna()]
    if len(absent):
        marks = [mark for mark in absent["spelling"] if mark]
        said = f"{absent['rows'].sum():,} row(s) have no label, and are left out"
        if marks:
            yield Note(f"{said}: {listed(marks)}.", "Make it a class", {"spelling": "exact"}, True)
        else:
            yield Note(f"{said}.")
    if written["label"].dtype.kind != "f":
        merged = written.dropna()[lambda rows: rows["label"].duplicated(keep=False)]
        if len(merged) and mode != "exact":
            words = listed(merged.sort_values("label", kind="stable")["spelling"].tolist())
            text = f"Labels that differ only in case or spacing are one class: {words}."
            yield Note(text, "Keep them apart", {"spelling": "exact"}, True)
    if lost := classes["spelling"][classes["used"] == 0].tolist():
        text = f"Dropping rows with gaps removes every row of {listed(lost)}."
        yield Note(text, "Fill the gaps", {"missing": None}, True)


def _column_notes(
    table: Table, target: Column, sources: dict[str, list[str]], max_words: int
) -> Iterator[Note]:
    left_out, kinds = defaultdict(list), defaultdict[str, list[str]](list)
    for column in table.columns:
        if column.name in sources:
            many = column.kind == "text" and column.distinct > max(max_words, 2)
            kinds["many" if many else column.kind].append(column.name)
        elif column is not target and (column.header or column.kind != "empty"):
            left_out[why_left_out(table, column) or "not chosen"].append(column.name)
    for why, names in left_out.items():
        undo = "" if why in ("empty", "mixed units") else "Use"
        yield Note(f"Left out ({why}): {listed(names)}.", undo, {"features": (*sources, *names)})
    for kind, said in {
        "text": "Words became features of 0 and 1",
        "many": f"Only the commonest {max_words} word(s) became features of 0 and 1",
        "date": "Dates became years with a fraction",
        "stray": "A few cells of text among the numbers count as gaps",
    }.items():
        if names := kinds[kind]:
            rest = tuple(name for name in sources if name not in names)
            yield Note(f"{said}: {listed(names)}.", "Leave out" * bool(rest), {"features": rest})


def _gap_notes(gaps: dict[str, Bools], labelled: pd.Series, missing: str) -> Iterator[Note]:
    if names := [name for name, where in gaps.items() if where[labelled].any()]:
        rows = np.sum(np.any([gaps[name] for name in names], axis=0) & labelled)
        said = f"{rows:,} row(s) have gaps, in {listed(names)}."
        if missing == "drop":
            yield Note(f"{said} They are left out.", "Fill the gaps", {"missing": None})
        else:
            rest = "the training rows" if missing == "keep" else "all rows"
            text = f"{said} Each gap gets its feature's median over {rest}."
            yield Note(text, "Drop those rows", {"missing": "drop"})
