"""Which cells are numbers, and their values. All the cells of a table are handled at once.

A cell is matched against two grammars, one with a decimal point and one with a decimal comma. A
cell such as 1,234 fits both, and is read as the rest of its column, or of the table, suggests.
"""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._arrays import Bools, Floats
from ._wording import normalised

_FORMULA_ERRORS = ("#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!")
MISSING_LABELS = ("", "na", "n/a", "<na>", "nan", "null", "?", *_FORMULA_ERRORS)
MISSING_NUMBERS = (*MISSING_LABELS, "none", "-", "–", "—", ".", "..", ":")
"""What people write for a missing value, in lower case. "none" and "-" can be names of classes."""

UNIT_SYMBOLS = "%$€£¥₹"
_SPACES = " \u00a0\u202f\u2009"
_DIGIT_GROUP_MARKS = _SPACES + "'’"
"""Marks that group thousands under either decimal mark."""

_FULL_WIDTH_CHARACTERS = "０１２３４５６７８９．，－＋％"

_MAX_NUMBER_LENGTH = 400
"""A longer cell is text. This bounds the time of the patterns."""

_CELLS_PER_BATCH = 250_000
"""This bounds the temporary strings."""


def _number_pattern(decimal_mark: str, thousands_mark: str) -> str:
    """A regular expression for a signed number or infinity, with optional groups and exponent."""
    grouped = f"[1-9][0-9]{{0,2}}(?:[{thousands_mark}{_DIGIT_GROUP_MARKS}][0-9]{{3}})+"
    mantissa = f"(?:[0-9]+|{grouped})(?:[{decimal_mark}][0-9]*)?|[{decimal_mark}][0-9]+"
    exponent = "[eE][-+]?[0-9]+"
    infinity = "[iI][nN][fF](?:inity|INITY)?"
    return f"[-+−]?(?:(?:{mantissa})(?:{exponent})?|{infinity})"


_WITH_DECIMAL_POINT = _number_pattern(decimal_mark=".", thousands_mark=",")
_WITH_DECIMAL_COMMA = _number_pattern(decimal_mark=",", thousands_mark=".")
_UNIT = f"[{_SPACES}]*[{UNIT_SYMBOLS}][{_SPACES}]*"
_TO_BARE_NUMBER = (
    (rf"^\(([^-+−]*[{UNIT_SYMBOLS}.,].*)\)$", r"-\1"),  # ($5) becomes -$5.
    (r"^([0-9][0-9.,]*)-$", r"-\1"),  # 5- becomes -5.
    (rf"^([-+−]?){_UNIT}(.*[0-9])$|^(.*[0-9]){_UNIT}$", r"\1\2\3"),  # -$5 becomes -5, and 5% is 5.
)
"""Pairs of a pattern and its replacement, to be applied in this order."""

_LETTER = "A-Za-zµμ°Ω"
SUFFIX = f"[{_SPACES}]*(?:[{_LETTER}][{_LETTER}/²³.]{{0,11}}[23]?|[*†]+|[(\\[][a-z]{{1,3}}[)\\]])$"
"""A unit or a flag after a number, as in 79 kg, 68.7 p and 12*."""


def is_number(cell: str) -> bool:
    """Whether one cell is a number under either decimal mark, with or without a unit symbol."""
    if len(cell) > _MAX_NUMBER_LENGTH:
        return False
    if not cell.isascii():
        cell = normalised(cell)
    for pattern, replacement in _TO_BARE_NUMBER:
        cell = re.sub(pattern, replacement, cell)
    return bool(re.fullmatch(f"{_WITH_DECIMAL_POINT}|{_WITH_DECIMAL_COMMA}", cell))


@dataclass(frozen=True, eq=False)
class Numbers:
    """A table read as numbers. Every array has the table's shape.

    Attributes
    ----------
    values : the numbers, with NaN where a cell has no value or its mark is unknown.
    missing : the cells that are blank, or hold one of `MISSING_NUMBERS`.
    text : the other cells that are not numbers.
    ambiguous : the numbers whose decimal mark is in doubt, or is not the one that was asked for.
    suffixed : the numbers that came with a `SUFFIX`.
    units : for each unit symbol that occurs, the numbers that came with it.
    """

    values: Floats
    missing: Bools
    text: Bools
    ambiguous: Bools
    suffixed: Bools
    units: dict[str, Bools]


def read_numbers(cells: pd.Series, width: int, separator: str, decimal: str | None) -> Numbers:
    """Read ``cells``, which list a table of ``width`` columns row after row.

    ``separator`` is the file's mark between cells. ``decimal`` is the decimal mark, or None to
    choose one for each column.
    """

    def as_table(mask: pd.Series) -> Bools:
        return mask.to_numpy(bool).reshape(-1, width)

    def containing(character: str) -> Bools:
        return as_table(cells.str.contains(character, regex=False))

    if cells.str.contains("[０-９]").any():
        for character in _FULL_WIDTH_CHARACTERS:
            cells = cells.str.replace(character, normalised(character), regex=False)
    units = {}
    if cells.str.contains(f"[{UNIT_SYMBOLS}(]|[0-9]-$").any():
        units = {symbol: mask for symbol in UNIT_SYMBOLS if (mask := containing(symbol)).any()}
        for pattern, replacement in _TO_BARE_NUMBER:
            cells = cells.str.replace(pattern, replacement, regex=True)

    fits_point = as_table(cells.str.fullmatch(_WITH_DECIMAL_POINT))
    fits_comma = as_table(cells.str.fullmatch(_WITH_DECIMAL_COMMA))
    suffixed = ~(fits_point | fits_comma)
    with_suffix = f"(?:{_WITH_DECIMAL_POINT}|{_WITH_DECIMAL_COMMA}){SUFFIX}"
    suffixed[suffixed] = cells[suffixed.ravel()].str.match(with_suffix)
    if not suffixed.any():
        suffixed = np.broadcast_to(False, suffixed.shape)  # This takes no memory.
    else:
        cells = cells.mask(suffixed.ravel(), cells.str.replace(SUFFIX, "", regex=True))
        fits_point = as_table(cells.str.fullmatch(_WITH_DECIMAL_POINT))
        fits_comma = as_table(cells.str.fullmatch(_WITH_DECIMAL_COMMA))
    has_point = containing(".")
    has_comma = containing(",")
    for symbol in units.keys() & set("$£"):  # $1,000 is a thousand.
        fits_comma = fits_comma & ~(units[symbol] & fits_point & has_comma)
    is_numeric = fits_point | fits_comma
    missing = ~is_numeric
    missing[~is_numeric] = cells[~is_numeric.ravel()].str.lower().isin(MISSING_NUMBERS)
    text = ~is_numeric & ~missing

    has_no_mark = fits_point & ~(has_point | has_comma)
    values = np.full(fits_point.shape, np.nan)
    _convert(cells, fits_point, decimal_mark=".", thousands_mark=",", out=values)
    ambiguous = np.zeros_like(text)
    if decimal is None:
        point_columns, comma_columns, ambiguous = _decimal_marks(fits_point, fits_comma, text)
        if separator != ";" and not comma_columns.any():
            # Nothing suggests decimal commas, so a point is a decimal one by default.
            doubtful = _point_may_group_thousands(values, has_no_mark, has_point, separator)
            point_columns = point_columns | ~(has_comma.any(axis=0) | doubtful)
    else:
        point_columns = np.full(width, decimal == ".")
        comma_columns = np.full(width, decimal == ",")

    read_with_point = has_no_mark | (fits_point & point_columns)
    read_with_comma = fits_comma & comma_columns & ~read_with_point
    values[~read_with_point] = np.nan
    ambiguous |= is_numeric & ~(read_with_point | read_with_comma)
    _convert(cells, read_with_comma, decimal_mark=",", thousands_mark=".", out=values)
    return Numbers(
        values=values,
        missing=missing,
        text=text,
        ambiguous=ambiguous,
        suffixed=suffixed,
        units={symbol: mask & ~text for symbol, mask in units.items()},
    )


def _decimal_marks(fits_point: Bools, fits_comma: Bools, text: Bools) -> tuple[Bools, Bools, Bools]:
    """The columns with decimal points, those with commas, and the cells with the rarer mark.

    A cell such as 0,5 has only one reading, and decides its column. A column with no such cell
    follows the other columns of numbers, if they agree.
    """
    only_point, only_comma = fits_point & ~fits_comma, fits_comma & ~fits_point
    needs_point, needs_comma = only_point.any(axis=0), only_comma.any(axis=0)
    mostly_numbers = text.sum(axis=0) < (fits_point | fits_comma).sum(axis=0)
    points = only_point.sum(axis=0)[mostly_numbers].sum()
    commas = only_comma.sum(axis=0)[mostly_numbers].sum()
    point_columns = ~needs_comma & (needs_point | (points > 0 and commas == 0))
    comma_columns = ~needs_point & (needs_comma | (commas > 0 and points == 0))
    return point_columns, comma_columns, only_comma if points >= commas else only_point


def _point_may_group_thousands(
    values: Floats, has_no_mark: Bools, has_point: Bools, separator: str
) -> Bools:
    """The columns whose whole numbers stop short of 1000, beside ones like 1.022 or 25.000.

    Between commas a decimal comma is unlikely, so the point must also give a far smaller or a
    whole number.
    """
    largest_whole = np.max(values, axis=0, where=has_no_mark, initial=0)
    doubtful = (largest_whole > 0) & (largest_whole < 1000) & has_point.any(axis=0)
    for column in np.flatnonzero(doubtful & (separator == ",")):
        pointed = np.abs(values[has_point[:, column], column])
        is_far_smaller = (
            largest_whole[column] >= 100 and (10 * pointed < largest_whole[column]).any()
        )
        doubtful[column] = is_far_smaller or (pointed == pointed.round()).any()
    return doubtful


def _convert(
    cells: pd.Series, chosen: Bools, *, decimal_mark: str, thousands_mark: str, out: Floats
) -> None:
    """Write the values of the ``chosen`` cells to ``out``. Both arrays have the table's shape."""
    flat_out = out.reshape(-1)
    flat_chosen = chosen.ravel()
    group_marks = thousands_mark + _DIGIT_GROUP_MARKS
    for start in range(0, len(cells), _CELLS_PER_BATCH):
        span = slice(start, start + _CELLS_PER_BATCH)
        batch = pd.Series(cells.array[span][flat_chosen[span]])
        if batch.str.contains(f"[{group_marks}−]").any():
            batch = batch.str.replace(f"[{group_marks}]", "", regex=True).str.replace("−", "-")
        if decimal_mark != ".":
            batch = batch.str.replace(decimal_mark, ".")
        flat_out[span][flat_chosen[span]] = batch.astype("float64[pyarrow]").to_numpy(float)
