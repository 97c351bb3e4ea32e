"""From delimited text to rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from operator import itemgetter

from .._errors import InputError
from .errors import TableError

Records = Iterator[tuple[int, list[str]]]
"""The rows that are not blank, each after its number."""

SEPARATORS = ("\t", ";", "|", ",")
"""The comma comes last: where another mark is as regular, the commas are decimal ones."""

HEAD_ROWS = 60
"""The separator and the header are looked for in this many rows that are not blank."""

MAX_COLUMNS = 50_000
_STRETCH = 500_000


def decode(content: bytes | str, encoding: str) -> str:
    """The text, without a byte-order mark."""
    not_text = TableError(
        "encoding",
        f"The file is neither {encoding} text nor an .xlsx workbook.",
        "Pass encoding=, such as 'cp1252' or 'utf-16', or save the table as CSV in UTF-8.",
    )
    try:
        text = content if isinstance(content, str) else content.decode(encoding)
        text.encode()  # Refuses halves of surrogate pairs, which a text buffer can hold.
    except LookupError:
        raise InputError(
            f"encoding must name a text encoding, such as 'utf-8'; got {encoding!r}."
        ) from None
    except UnicodeError as error:
        raise not_text from error
    if "\0" in text:
        raise not_text
    return text.lstrip("\ufeff")


def find_separator(text: str) -> str:
    """The mark that the most lines have equally often, so that titles and notes do not count."""
    masked = re.sub(r'"[^"]*"', "x", text.lstrip(" ,;|\t\r\n")[:_STRETCH])
    lines = [line for line in re.split(r"[\r\n]+", masked) if line.strip(" ,;|\t")][:HEAD_ROWS]
    if not lines:
        raise TableError("empty", "The file is empty.", "Choose a file with a header and rows.")

    def regularity(mark: str) -> int:
        return max(Counter(line.count(mark) for line in lines if mark in line).values(), default=0)

    if not regularity(separator := max(SEPARATORS, key=regularity)):
        raise TableError(
            "separator",
            "No commas, semicolons, tabs or bars divide the rows into columns.",
            "A table needs a label and a feature. Pass separator=' ' if spaces divide them.",
        )
    return separator


def text_records(text: str, separator: str) -> Records:
    """The rows of the text. Only a title may misuse quotation marks."""
    for start in range(0, len(text), _STRETCH):  # The csv module would build any row whole.
        stretch = text[start : start + _STRETCH]
        if stretch.count(separator) > MAX_COLUMNS and not re.search("[\r\n]", stretch):
            raise too_wide()
    # The csv module allows spaces before an opening quote, but not after a closing one.
    data = re.sub(f'" +(?=[{separator.strip(" ")}\r\n]|$)', '"', text).encode()
    del text
    lines = io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    row, started = 0, False
    while True:
        try:
            for row, cells in filter(itemgetter(1), enumerate(reader, row + 1)):  # noqa: B020
                if "".join(cells).strip():
                    started = started or len(cells) > 1
                    yield row, cells
            return
        except csv.Error as error:
            if started or reader.line_num > HEAD_ROWS:
                raise TableError(
                    "quotes",
                    f"A quotation mark at or above line {reader.line_num} does not enclose a "
                    f"whole cell, or a cell is too long ({error}).",
                    "Correct it in the file, or check separator=.",
                ) from None
            row = reader.line_num
            yield row, [data.split(b"\n", row)[:row][-1][:200].decode(errors="replace")]


def too_wide(most: int = MAX_COLUMNS) -> TableError:
    problem = f"The table has more than {most:,} columns."
    return TableError("too_wide", problem, "Save it with fewer, or check separator=.")
