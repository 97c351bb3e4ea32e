"""From text to a rectangle of cells under a header."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import pandas as pd

from .._arrays import Bools, Ints
from ._header import find_header
from ._text import HEAD_ROWS
from ._words import listed, quoted
from .errors import Cause, TableError

MAX_COLUMNS = 50_000
_BATCH_ROWS = 500


@dataclass(frozen=True, eq=False)
class Rectangle:
    """``cells`` lists the rows numbered ``rows`` one after the other, a cell for each header."""

    titles: tuple[str, ...]
    header_row: int
    headers: list[str]
    cells: pd.Series
    rows: Ints
    dropped_rows: Ints


def split_rows(
    text: str, separator: str, header_row: int | None, label: str | None, drop: bool
) -> Rectangle:
    """Split ``text``. Ragged rows and copies of the header are refused, unless ``drop``."""
    # The csv module allows spaces before an opening quote, but not after a closing one.
    text = re.sub(f'" +(?=[{separator.strip(" ")}\r\n]|$)', '"', text)
    stream = io.StringIO(text, newline="")
    lenient = _records(stream, separator, 0, strict=False)
    head = dict(islice(_filled_rows(lenient), HEAD_ROWS))
    if not head:
        raise TableError("empty", "The file is empty.", "Choose a file with a header and rows.")
    if max(map(len, head.values())) > MAX_COLUMNS:
        problem = f"The table has more than {MAX_COLUMNS:,} columns."
        raise TableError("too_wide", problem, "Save it with fewer, or check separator=.")
    if header_row is None:
        header_row = find_header(head, label)
    elif header_row and header_row not in head:
        problem = f"Row {header_row} is empty, or too far down to be the header."
        raise TableError("no_header", problem, f"Pass header_row= one of {listed([0, *head])}.")
    headers = head[header_row] if header_row else [""] * len(head[min(head)])
    titles = tuple(" ".join(filter(None, head[row])) for row in head if row < header_row)

    stream.seek(0)
    list(islice(_records(stream, separator, 0, strict=False), header_row))
    cells, lengths = _flatten(_records(stream, separator, header_row, strict=True))
    width, kept, dropped = _sound_rows(cells, lengths, headers, header_row, drop)
    if not len(kept):
        problem = "The table has a header, but no rows that fit it."
        raise TableError("empty", problem, "Choose another file, or check header_row=.")
    places = (np.cumsum(lengths) - lengths)[kept, None] + np.arange(width)
    body = pd.Series(cells.array.take(places.ravel()))
    first = header_row + 1
    return Rectangle(titles, header_row, headers[:width], body, kept + first, dropped + first)


def _records(stream: io.StringIO, separator: str, above: int, strict: bool) -> Iterator[list[str]]:
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        yield from reader
    except csv.Error as error:
        raise TableError(
            "quotes",
            f"A quotation mark at or above line {above + reader.line_num} does not enclose a "
            f"whole cell, or a cell is too long ({error}).",
            "Correct it in the file, or check separator=.",
        ) from None


def _filled_rows(records: Iterator[list[str]]) -> Iterator[tuple[int, list[str]]]:
    for row, record in enumerate(records, 1):
        if any(map(str.strip, record)):
            yield row, [" ".join(cell.split()) for cell in record]


def _flatten(records: Iterator[list[str]]) -> tuple[pd.Series, Ints]:
    """All cells and each row's length. Batches keep few Python strings alive at a time."""
    cells, lengths = [pd.Series([], dtype="str")], [np.empty(0, np.int64)]
    while batch := list(islice(records, _BATCH_ROWS)):
        cells.append(pd.Series(list(chain.from_iterable(batch)), dtype="str"))
        lengths.append(np.fromiter(map(len, batch), np.int64))
    return pd.concat(cells, ignore_index=True).str.strip(), np.concatenate(lengths)


def _sound_rows(
    cells: pd.Series, lengths: Ints, headers: list[str], header_row: int, drop: bool
) -> tuple[int, Ints, Ints]:
    """The table's width without padding, the rows to keep, and the rows to drop."""
    starts = np.cumsum(lengths) - lengths
    filled = np.flatnonzero((cells != "").to_numpy())
    last = np.append(-1, filled)[np.searchsorted(filled, starts + lengths)]
    reach = np.maximum(last + 1 - starts, 0)
    named = max((place for place, header in enumerate(headers, 1) if header), default=1)
    width = int(reach[reach <= len(headers)].max(initial=named))

    ragged = (reach > 0) & ((lengths < width) | (reach > width))
    sound = (reach > 0) & ~ragged
    copies = _copies_of_header(cells, starts, sound, headers[:width])
    if ragged.any() and not drop:
        row = int(ragged.argmax())
        where = (
            f"stops before column {quoted(headers[lengths[row]] or int(lengths[row]) + 1)}"
            if lengths[row] < width
            else f"goes on past the last column, {quoted(headers[width - 1] or width)}"
        )
        what = f"{where}: it has {lengths[row]} cell(s), and the header has {width}"
        raise _bad_rows("ragged", ragged, header_row, what)
    if copies.any() and not drop:
        what = f"repeats the header: {listed(headers[:width])}"
        raise _bad_rows("repeated_header", copies, header_row, what)
    return width, np.flatnonzero(sound & ~copies), np.flatnonzero(ragged | copies)


def _copies_of_header(cells: pd.Series, starts: Ints, sound: Bools, headers: list[str]) -> Bools:
    rows = np.flatnonzero(sound)
    for place, header in enumerate(headers):
        if not len(rows):
            break
        column = pd.Series(cells.array.take(starts[rows] + place))
        rows = rows[(column.str.lstrip("\ufeff").str.lower() == header.lower()).to_numpy()]
    copies = np.zeros_like(sound)
    copies[rows] = True
    return copies


def _bad_rows(cause: Cause, bad: Bools, header_row: int, what: str) -> TableError:
    row = header_row + 1 + int(bad.argmax())
    return TableError(
        cause,
        f"Row {row} {what} ({bad.sum():,} such row(s) in all).",
        "Pass bad_rows='drop' to leave such rows out, or check separator= and header_row=.",
        row=row,
    )
