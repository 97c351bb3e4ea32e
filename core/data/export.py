"""Write a table as CSV that is safe to open in a spreadsheet."""

import csv
import re
from numbers import Real

import pandas as pd

from .._errors import InputError

_BEFORE_FORMULA = re.compile(
    r"^(?=\s*[-=+@＝＋－＠]|[\t\r])"  # At the start of a cell.
    # A spreadsheet that expects another separator starts a cell after a semicolon, tab or line end.
    r'|(?<=[;\t\r\n])(?=[ "]*[-=+@＝＋－＠])'
)
_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?")


def to_csv(frame: pd.DataFrame) -> bytes:
    """The columns of ``frame`` as CSV, in UTF-8 with the byte-order mark that Excel needs.

    Text is quoted, and gets an apostrophe wherever a spreadsheet would take it for a formula.
    Text such as "-1" is a number, and gets none. Numbers are written unquoted and in full, and the
    index is left out.

    Examples
    --------
    >>> print(to_csv(pd.DataFrame({"=A1": [-0.5], "y": ["@b"]})).decode("utf-8-sig"), end="")
    "'=A1","y"
    -0.5,"'@b"
    """
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"frame must be a DataFrame; got {type(frame).__name__}.")
    safe = frame.copy()
    for position, dtype in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            cells = frame.iloc[:, position].astype(object)
            safe.isetitem(position, cells.map(_escape_formulas, na_action="ignore"))
    safe.columns = [_escape_formulas(name) for name in frame.columns]
    text = safe.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    return text.encode("utf-8-sig")


def _escape_formulas(value: object) -> object:
    """The value, with an apostrophe before anything that could start a formula."""
    if isinstance(value, Real):
        return value
    text = str(value)
    return text if _NUMBER.fullmatch(text) else _BEFORE_FORMULA.sub("'", text)
