"""The public way to read a table."""

import warnings
from collections.abc import Iterable

import pandas as pd

from ._wording import listed
from .labels import Label
from .notes import lost_classes
from .select import select_columns
from .table import Source, parse_table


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
    features : the names of the columns to use. By default, all the others.
    positive : one of many classes, to set against the rest.
    missing : what to do with missing and infinite values. "raise" refuses them, and "drop" leaves
        their rows out. "fill" puts in the feature's median over all rows. "keep" leaves NaN, for
        `held_out` to fill from the training rows alone. Both leave out rows with no label.
    encoding : that of a text file. It is never guessed.
    separator, decimal : the marks between cells and before decimals. By default they are found.
    header_row : the header's row, from 1, or 0 for no header. By default it is found.
    bad_rows : "raise" refuses ragged rows and copies of the header, and "drop" leaves them out.
    text : "raise" refuses words among the features. "encode" makes features of 0 and 1 of them,
        such as "sex is female". It leaves out names, identifiers, row numbers and dates, unless
        ``features`` names them.
    max_words : how many of a column's words, commonest first, get a feature.
    at_least : a number at which to cut a numeric label into two classes.
    spelling : "exact" makes a class of every label that is not blank, as it is written. "loose"
        ignores case, and takes NA, ? and the like as missing. So does the default, except where
        only case tells the classes apart, or NA stands among other codes in capitals.
    units_row : whether a row of units lies under the header. By default it is found.
    sheet : the name of a workbook's sheet. By default, the first that has the label.

    Returns
    -------
    X : the features. ``X.attrs["notes"]`` lists, in sentences, any columns and rows that were left
        out, encoded or filled. ``X.attrs["units"]`` has the features' percent and currency signs,
        or their entries in a row of units.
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
    table = parse_table(
        path_or_buffer,
        encoding=encoding,
        separator=separator,
        decimal=decimal,
        header_row=header_row,
        units_row=units_row,
        bad_rows=bad_rows,
        sheet=sheet,
        label=label,
    )
    selection = select_columns(
        table,
        label,
        features,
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
