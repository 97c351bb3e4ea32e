"""Tables on their way to a spreadsheet."""

import csv
import re
from numbers import Real

import pandas as pd

from .._errors import InputError

# A spreadsheet set to another separator starts a new cell after a semicolon, tab or line end.
_BEFORE_FORMULA = re.compile(r'^(?=\s*[-=+@＝＋－＠]|[\t\r])|(?<=[;\t\r\n])(?=[ "]*[-=+@＝＋－＠])')
_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?")


def to_csv(frame: pd.DataFrame) -> bytes:
    """The columns of ``frame`` as CSV, in UTF-8 with the byte-order mark that Excel needs.

    Text is quoted, and gets an apostrophe wherever a spreadsheet would take it for a formula.
    A number such as "-1" is none. Numbers are written bare and in full, and the index is left out.

    >>> print(to_csv(pd.DataFrame({"=A1": [-0.5], "y": ["@b"]})).decode("utf-8-sig"), end="")
    "'=A1","y"
    -0.5,"'@b"
    """
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"frame must be a DataFrame; got {type(frame).__name__}.")
    safe = frame.copy()
    for place, dtype in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            cells = frame.iloc[:, place].astype(object)
            safe.isetitem(place, cells.map(_inert, na_action="ignore"))
    safe.columns = [_inert(name) for name in frame.columns]
    text = safe.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    return text.encode("utf-8-sig")


def _inert(value: object) -> object:
    if isinstance(value, Real):
        return value
    text = str(value)
    return text if _NUMBER.fullmatch(text) else _BEFORE_FORMULA.sub("'", text)
