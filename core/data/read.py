"""The public way to read a table."""

import warnings
from collections.abc import Iterable, Mapping

import pandas as pd

from .._errors import InputError
from ._wording import listed, normalised
from .labels import Label
from .notes import lost_classes
from .select import select_columns
from .table import Source, check_name, parse_table


def read_table(
    path_or_buffer: Source,
    label: str | None = None,
    features: Iterable[str] | None = None,
    *,
    positive: Label | None = None,
    missing: str = "raise",
    encoding: str = "utf-8",
    separator: str | None = None,
    decimal: str | None = None,
    header_row: int | Iterable[int] | None = None,
    skip_rows: Iterable[int] | None = None,
    column_types: Mapping[str, str] | None = None,
    bad_rows: str = "raise",
    text: str = "raise",
    max_words: int = 50,
    at_least: float | None = None,
    spelling: str | None = None,
    units_row: bool | None = None,
    sheet: str | None = None,
) -> tuple[pd.DataFrame, pd.Series]:
    """Read float features X and labels y of two classes from delimited text or an .xlsx workbook.

    Parameters
    ----------
    path_or_buffer : a path, or an open file.
    label : the name of the column of classes. Words come back in lower case, numbers by value.
    features : the names of the columns to use. By default, all the others but identifiers.
    positive : one of many classes, to set against the rest.
    missing : what to do with missing and infinite values. "raise" refuses them, and "drop" leaves
        their rows out. "fill" puts in the feature's median over all rows. "keep" leaves NaN, for
        `held_out` to fill from the training rows alone. Both leave out rows with no label.
    encoding : that of a text file. It is never guessed.
    separator, decimal : the marks between cells and before decimals. By default they are found.
        The separator " " stands for any run of blanks and tabs.
    header_row : the header's first row, from 1, or a list of exactly its rows, or 0 for no header.
        By default it is found. Rows above it are left out.
    skip_rows : the numbers of the rows to leave out. By default, a row of totals at the end.
    column_types : by a column's name, "number", "words", "ticks", "label" or "left out". "number"
        takes units and flags off, and makes gaps of other text. "ticks" reads a blank as 0, and
        gives each item of cells such as "Bus;Bike" a feature. Other columns' types are found.
    bad_rows : "raise" refuses ragged rows and copies of the header, and "drop" leaves them out.
    text : "raise" refuses words among the features. "encode" makes features of 0 and 1 of them,
        such as "sex is female". It leaves out dates and text that seldom repeats, unless
        ``features`` or ``column_types`` names them.
    max_words : how many of a column's words, commonest first, get a feature.
    at_least : a number at which to cut a numeric label into two classes.
    spelling : "exact" makes a class of every label that is not blank, as it is written. "loose"
        ignores case, and takes NA, ? and the like as missing. So does the default, except where
        only case tells the classes apart, or NA stands among other codes in capitals.
    units_row : whether a row of units lies under the header. By default it is found.
    sheet : the name of a workbook's sheet. By default, the first that has the label.

    Returns
    -------
    X : the features. ``X.attrs["notes"]`` lists, in sentences, the sheet that was read, every
        row and column that was left out, and what was encoded or filled. ``X.attrs["units"]`` has
        the units that the features' numbers carried, or their entries in a row of units.
    y : the labels.

    Raises
    ------
    TableError : if the table cannot be read as asked.

    Examples
    --------
    >>> import io
    >>> X, y = read_table(io.StringIO("dose;Cured\\n0,5;No\\n2;YES\\n3;yes"), label="cured")
    >>> X["dose"].tolist(), y.tolist()
    ([0.5, 2.0, 3.0], ['no', 'yes', 'yes'])
    """
    label = _label_name(label, column_types)
    table = parse_table(
        path_or_buffer,
        encoding=encoding,
        separator=separator,
        decimal=decimal,
        header_row=header_row,
        skip_rows=skip_rows,
        units_row=units_row,
        bad_rows=bad_rows,
        sheet=sheet,
        label=label,
    )
    selection = select_columns(
        table,
        label,
        features,
        column_types=column_types,
        positive=positive,
        at_least=at_least,
        spelling=spelling,
        text=text,
        max_words=max_words,
        missing=missing,
    )
    if lost := lost_classes(selection.classes):
        message = f"missing='drop' removes every row of {listed(lost)}. Pass missing='fill'."
        warnings.warn(message, stacklevel=2)
    selection.X.attrs["notes"] = tuple(note.text for note in selection.notes)
    return selection.X, selection.y


def _label_name(label: str | None, column_types: Mapping[str, str] | None) -> str:
    """The one column that ``label`` or ``column_types`` makes the label."""
    if not isinstance(column_types, Mapping | None):
        raise InputError(f"column_types must be a dict from names to types; got {column_types!r}.")
    names = [name for name, chosen in (column_types or {}).items() if chosen == "label"]
    names += [] if label is None else [label]
    for name in names:
        check_name("label", name)
    if len(set(map(normalised, names))) != 1:
        raise InputError(f"Name one column as the label, in label= or column_types=; got {names}.")
    return names[0]
