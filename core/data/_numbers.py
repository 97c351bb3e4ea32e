"""Which cells are numbers, and what they are worth. All cells are handled at once."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._arrays import Bools, Floats
from ._words import folded

_FAILED_FORMULAS = ("#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!")
NO_LABEL = ("", "na", "n/a", "<na>", "nan", "null", "?", *_FAILED_FORMULAS)
NO_NUMBER = (*NO_LABEL, "none", "-", "–", "—", ".")
"""What people write for a missing value. "none" and "-" can be the names of classes."""

SIGNS = "%$€£¥₹"
_SPACES = " \u00a0\u202f\u2009"
_GAPS = _SPACES + "'’"
_BATCH = 250_000


def _grammar(decimal: str, group: str) -> str:
    whole = f"[0-9]+|[1-9][0-9]{{0,2}}(?:[{group}{_GAPS}][0-9]{{3}})+"
    digits = f"(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+"
    return f"[-+−]?(?:(?:{digits})(?:[eE][-+]?[0-9]+)?|[iI][nN][fF](?:inity|INITY)?)"


_WITH_POINT = _grammar(".", ",")
_WITH_COMMA = _grammar(",", ".")
_SIGN = f"[{_SPACES}]*[{SIGNS}][{_SPACES}]*"
_UNSIGNING = (
    (rf"^\(([^-+−]*[{SIGNS}.,].*)\)$", r"-\1"),  # An accountant's minus.
    (r"^([0-9][0-9.,]*)-$", r"-\1"),
    (rf"^([-+−]?){_SIGN}(.*[0-9])$|^(.*[0-9]){_SIGN}$", r"\1\2\3"),
)


def is_number(cell: str) -> bool:
    """Whether one cell is a number under either decimal mark, with or without a sign."""
    if len(cell) > 400:
        return False
    cell = cell if cell.isascii() else folded(cell)
    for pattern, bare in _UNSIGNING:
        cell = re.sub(pattern, bare, cell)
    return bool(re.fullmatch(f"{_WITH_POINT}|{_WITH_COMMA}", cell))


@dataclass(frozen=True, eq=False)
class Numbers:
    """Arrays of the table's shape. ``values`` is NaN wherever one of the first masks is set."""

    values: Floats
    missing: Bools
    text: Bools
    unsure: Bools
    """Numbers whose decimal mark is in doubt, or is not the one that was asked for."""
    signs: dict[str, Bools]
    """The numbers that came with each percent or currency sign."""


def read_numbers(cells: pd.Series, width: int, separator: str, decimal: str | None) -> Numbers:
    """Read ``cells``, which list the table row after row."""

    def grid(mask: pd.Series) -> Bools:
        return mask.to_numpy(bool).reshape(-1, width)

    def having(mark: str) -> Bools:
        return grid(cells.str.contains(mark, regex=False))

    signs = {}
    if cells.str.contains("[０-９]").any():
        for wide in "０１２３４５６７８９．，－＋％":
            cells = cells.str.replace(wide, folded(wide), regex=False)
    if cells.str.contains(f"[{SIGNS}(]|[0-9]-$").any():
        signs = {sign: found for sign in SIGNS if (found := having(sign)).any()}
        for pattern, bare in _UNSIGNING:
            cells = cells.str.replace(pattern, bare, regex=True)
    point, comma = grid(cells.str.fullmatch(_WITH_POINT)), grid(cells.str.fullmatch(_WITH_COMMA))
    has_comma, has_point = having(","), having(".")
    for sign in signs.keys() & set("$£"):  # $1,000 is a thousand.
        comma = comma & ~(signs[sign] & point & has_comma)
    text = ~(point | comma)
    missing = text.copy()
    missing[text] = cells[text.ravel()].str.lower().isin(NO_NUMBER)
    text &= ~missing

    plain = point & ~(has_point | has_comma)
    values = np.full(point.shape, np.nan)
    _convert(cells, point, ".", ",", values)
    if decimal is None:
        use_point, use_comma = _marks(point, comma, text)
        if separator != ";" and not use_comma.any():
            # A point is a decimal one, unless whole numbers stop short of 1000, and 1.022 follows.
            top = np.max(values, axis=0, where=plain, initial=0)
            least = np.min(values, axis=0, where=point & has_point & (values > 0), initial=np.inf)
            thousands = (top >= 100) & (top < 1000) & (top > 10 * least)
            use_point = use_point | ~(has_comma.any(axis=0) | thousands)
    else:
        use_point, use_comma = np.full(width, decimal == "."), np.full(width, decimal == ",")
    as_point = plain | (point & use_point)
    as_comma = comma & use_comma & ~as_point
    values[~as_point] = np.nan
    _convert(cells, as_comma, ",", ".", values)
    signs = {sign: found & ~text for sign, found in signs.items()}
    return Numbers(values, missing, text, (point | comma) & ~(as_point | as_comma), signs)


def _marks(point: Bools, comma: Bools, text: Bools) -> tuple[Bools, Bools]:
    """The columns with decimal points, and those with decimal commas.

    A cell such as 0,5 has one reading and settles its column. A column with no such cell
    follows the other columns of numbers, if they agree.
    """
    points, commas, words = np.array([m.any(0) for m in (point & ~comma, comma & ~point, text)])
    any_points, any_commas = (points & ~words).any(), (commas & ~words).any()
    return (
        ~commas & (points | (any_points and not any_commas)),
        ~points & (commas | (any_commas and not any_points)),
    )


def _convert(cells: pd.Series, chosen: Bools, decimal: str, group: str, values: Floats) -> None:
    """Write the chosen cells' worth into ``values``, a batch at a time."""
    flat, wanted = values.reshape(-1), chosen.ravel()
    for start in range(0, len(cells), _BATCH):
        rows = slice(start, start + _BATCH)
        batch = pd.Series(cells.array[rows][wanted[rows]])
        if batch.str.contains(f"[{group}{_GAPS}−]").any():
            batch = batch.str.replace(f"[{group}{_GAPS}]", "", regex=True).str.replace("−", "-")
        if decimal != ".":
            batch = batch.str.replace(decimal, ".")
        flat[rows][wanted[rows]] = batch.astype("float64[pyarrow]").to_numpy(float)
