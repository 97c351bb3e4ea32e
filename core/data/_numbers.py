"""Which cells are numbers, and what they are worth. All cells are handled at once."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._arrays import Bools, Floats

_FAILED_FORMULAS = ("#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!")
NO_LABEL = ("", "na", "n/a", "<na>", "nan", "null", "?", *_FAILED_FORMULAS)
NO_NUMBER = (*NO_LABEL, "none", "-", "–", "—", ".")
"""What people write for a missing value. "none" and "-" can be the names of classes."""

_GAPS = " '’\u00a0\u202f\u2009"


def _grammar(decimal: str, group: str) -> str:
    whole = f"[0-9]+|[1-9][0-9]{{0,2}}(?:[{group}{_GAPS}][0-9]{{3}})+"
    digits = f"(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+"
    return f"[-+−]?(?:(?:{digits})(?:[eE][-+]?[0-9]+)?|[iI][nN][fF](?:inity|INITY)?)"


_WITH_POINT = _grammar(".", ",")
_WITH_COMMA = _grammar(",", ".")


def is_number(cell: str) -> bool:
    """Whether one cell is a number under either decimal mark."""
    return any(re.fullmatch(grammar, cell) for grammar in (_WITH_POINT, _WITH_COMMA))


@dataclass(frozen=True, eq=False)
class Numbers:
    """Arrays of the table's shape. ``values`` is NaN wherever one of the masks is set."""

    values: Floats
    missing: Bools
    text: Bools
    unsure: Bools
    """Numbers whose decimal mark is in doubt, or is not the one that was asked for."""


def read_numbers(cells: pd.Series, width: int, separator: str, decimal: str | None) -> Numbers:
    """Read ``cells``, which list the table row after row."""

    def grid(mask: pd.Series) -> Bools:
        return mask.to_numpy(bool).reshape(-1, width)

    point, comma = grid(cells.str.fullmatch(_WITH_POINT)), grid(cells.str.fullmatch(_WITH_COMMA))
    has_comma = grid(cells.str.contains(",", regex=False))
    has_point = grid(cells.str.contains(".", regex=False))
    text = ~(point | comma)
    missing = text.copy()
    missing[text] = cells[text.ravel()].str.lower().isin(NO_NUMBER)
    text &= ~missing

    if decimal is None:
        use_point, use_comma = _marks(point, comma, text)
        if separator != ";" and not use_comma.any():
            use_point = use_point | ~has_comma.any(axis=0)
    else:
        use_point, use_comma = np.full(width, decimal == "."), np.full(width, decimal == ",")
    as_point = point & (use_point | ~(has_point | has_comma))
    as_comma = comma & use_comma & ~as_point

    values = np.full(point.shape, np.nan)
    values[as_point] = _floats(cells[as_point.ravel()], ".", ",")
    values[as_comma] = _floats(cells[as_comma.ravel()], ",", ".")
    return Numbers(values, missing, text, (point | comma) & ~(as_point | as_comma))


def _marks(point: Bools, comma: Bools, text: Bools) -> tuple[Bools, Bools]:
    """The columns with decimal points, and those with decimal commas.

    A cell such as 0,5 has one reading and settles its column. A column with no such cell
    follows the other columns of numbers, if they agree.
    """
    points, commas, words = np.asarray(np.any([point & ~comma, comma & ~point, text], axis=1))
    any_points, any_commas = (points & ~words).any(), (commas & ~words).any()
    return (
        ~commas & (points | (any_points and not any_commas)),
        ~points & (commas | (any_commas and not any_points)),
    )


def _floats(cells: pd.Series, decimal: str, group: str) -> Floats:
    if cells.str.contains(f"[{group}{_GAPS}−]").any():
        cells = cells.str.replace(f"[{group}{_GAPS}]", "", regex=True).str.replace("−", "-")
    if decimal != ".":
        cells = cells.str.replace(decimal, ".")
    return cells.astype("float64[pyarrow]").to_numpy(float)
