"""From a file to its text and its separator."""

import csv
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import IO

from .errors import TableError

Source = str | os.PathLike[str] | IO[bytes] | IO[str]

SEPARATORS = ("\t", ";", "|", ",")
"""The comma comes last: where another mark is as regular, the commas are decimal ones."""

HEAD_ROWS = 60
"""The separator and the header are looked for in this many rows that are not empty."""

_HEAD_CHARACTERS = 500_000
_WINDOWS = (10, 5, 3, 2, 1)


def read_text(source: Source, encoding: str) -> str:
    """The decoded contents, without a byte-order mark."""
    try:
        if isinstance(source, str | os.PathLike):
            content: bytes | str = Path(source).read_bytes()
        elif hasattr(source, "read"):
            content = source.read()
        else:
            raise ValueError(
                f"path_or_buffer must be a path or an open file; got {type(source).__name__}."
            )
        text = content if isinstance(content, str) else content.decode(encoding)
        text.encode()  # Refuses halves of surrogate pairs, which a text buffer can hold.
    except LookupError:
        raise ValueError(
            f"encoding must name a text encoding, such as 'utf-8'; got {encoding!r}."
        ) from None
    except UnicodeError as error:
        raise _not_text(encoding) from error
    if "\0" in text:
        raise _not_text(encoding)
    return text.lstrip("\ufeff")


def _not_text(encoding: str) -> TableError:
    return TableError(
        "encoding",
        f"The file is not {encoding} text.",
        "Pass encoding=, such as 'cp1252' or 'utf-16', or save the table as CSV in UTF-8.",
    )


def find_separator(text: str) -> str:
    """Ask ``csv.Sniffer`` for a regular run of lines, so that titles and notes do not count."""
    # Quoted cells are masked: the marks in them separate nothing, and the sniffer's own search
    # for quotes takes quadratic time.
    masked = re.sub(r'"[^"]*"|["\']', "x", text[:_HEAD_CHARACTERS])
    lines = [line for line in re.split(r"[\r\n]+", masked) if line.strip(" ,;|\t")][:HEAD_ROWS]
    if not lines:
        raise TableError("empty", "The file is empty.", "Choose a file with a header and rows.")
    sniffer = csv.Sniffer()
    sniffer.preferred = list(SEPARATORS)
    for size in _WINDOWS:
        for start in range(len(lines) - size + 1):
            with suppress(csv.Error):
                window = "\n".join(lines[start : start + size])
                return sniffer.sniff(window, "".join(SEPARATORS)).delimiter
    raise TableError(
        "separator",
        "No commas, semicolons, tabs or bars divide the rows into columns.",
        "A table needs a label and a feature. Pass separator=' ' if spaces divide them.",
    )
