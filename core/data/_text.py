"""From delimited text to rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from .._errors import InputError
from .errors import TableError

Records = Iterator[tuple[int, list[str]]]
"""Pairs of a row's number, from 1, and its cells. Blank rows are left out."""

SEPARATORS = ("\t", ";", "|", ",")
"""The comma comes last: where another mark is as regular, the commas are decimal ones."""

HEAD_ROWS = 60
"""The separator and the header are looked for in this many rows that are not blank."""

MAX_COLUMNS = 50_000

_CHUNK_LENGTH = 500_000
"""Searches that need not see the whole text look at this many characters at a time."""

_MAX_TITLE_BYTES = 200

_LEADING_COMMENTS = r"(?:\s*[%#].*\n)*+\s*"
_OTHER_FORMATS = {
    ("ARFF", "scipy.io.arff.loadarff"): r"(?i:@relation)\s",
    # A label and then index:value, unless that is a time such as 9:30 at the end of a line.
    ("libsvm", "sklearn.datasets.load_svmlight_file"): (
        r"(?:[-+\d.,]+ *\r?\n)*+[-+\d.,]+[ \t]+(?:qid|\d+):(?![0-5]\d\s*\n)[-+\d.eE]+\s"
    ),
}
"""By a format's name and a function that reads it, a pattern for how its files start."""


def decode(content: bytes | str, encoding: str) -> str:
    """The content as text, without a byte-order mark. Anything that is not text is refused."""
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


def refuse_other_formats(text: str) -> None:
    """Refuse the formats that would pass for delimited text, and be misread."""
    for (name, reader), pattern in _OTHER_FORMATS.items():
        if re.match(_LEADING_COMMENTS + pattern, text[:_CHUNK_LENGTH]):
            problem = f"The file is in the {name} format, which is not read."
            raise TableError("format", problem, f"Load it with {reader}, and save it as CSV.")


def find_separator(text: str) -> str:
    """The mark that the most lines contain equally often, so that titles and notes do not count.

    It is " ", for any run of blanks and tabs, if that is more regular than tabs, or no mark is.
    """
    start = text.lstrip(" ,;|\t\r\n")[:_CHUNK_LENGTH]
    without_quoted_cells = re.sub(r'"[^"]*"', "x", start)
    all_lines = re.split(r"[\r\n]+", without_quoted_cells)
    lines = [line for line in all_lines if line.strip(" ,;|\t")][:HEAD_ROWS]
    if not lines:
        raise TableError("empty", "The file is empty.", "Choose a file with a header and rows.")

    def agreeing_lines(mark: str, among: list[str] = lines) -> int:
        counts = (len(line.split()) - 1 if mark == " " else line.count(mark) for line in among)
        return max(Counter(filter(None, counts)).values(), default=0)

    separator = max(SEPARATORS, key=agreeing_lines)
    if 2 * agreeing_lines(separator) < len(lines) < 2 * agreeing_lines(" "):
        return " "
    with_tabs = [line for line in lines if "\t" in line]
    if separator == "\t" and len(with_tabs) == agreeing_lines(" ", with_tabs) > agreeing_lines(
        "\t"
    ):
        return " "
    if not agreeing_lines(separator):
        raise TableError(
            "separator",
            "No commas, semicolons, tabs, bars or blanks divide the rows evenly into columns.",
            "A table needs a label and a feature. Pass separator=' ' if blanks divide them.",
        )
    return separator


def text_records(text: str, separator: str) -> Records:
    """The rows of the text, read lazily. Only a title above the table may misuse quotes."""
    if separator == " ":
        text = text.replace("\t", " ")
    # The csv module builds each row whole, so an enormous one is refused before it gets there.
    for start in range(0, len(text), _CHUNK_LENGTH):
        chunk = text[start : start + _CHUNK_LENGTH]
        if chunk.count(separator) > MAX_COLUMNS and not re.search("[\r\n]", chunk):
            raise too_wide()
    # The csv module allows spaces before an opening quote, but not after a closing one.
    spaces_after_quote = f'" +(?=[{separator.strip(" ")}\r\n]|$)'
    data = re.sub(spaces_after_quote, '"', text).encode()
    del text  # Only one copy of a large file is kept while its rows are read.
    lines = io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)

    row = 0
    table_has_begun = False
    while True:  # The reader goes on from the next line after an error in a title.
        try:
            for cells in reader:
                row += 1
                if cells and "".join(cells).strip():
                    table_has_begun = table_has_begun or len(cells) > 1
                    yield row, cells
            return
        except csv.Error as error:
            if table_has_begun or reader.line_num > HEAD_ROWS:
                raise TableError(
                    "quotes",
                    f"A quotation mark at or above line {reader.line_num} does not enclose a "
                    f"whole cell, or a cell is too long ({error}).",
                    "Correct it in the file, or check separator=.",
                ) from None
            row = reader.line_num
            lines_so_far = data.split(b"\n", maxsplit=row)[:row]
            title = lines_so_far[-1][:_MAX_TITLE_BYTES].decode(errors="replace")
            yield row, [title]


def too_wide(max_columns: int = MAX_COLUMNS) -> TableError:
    """The error for a table with too many columns."""
    problem = f"The table has more than {max_columns:,} columns."
    return TableError("too_wide", problem, "Save it with fewer, or check separator=.")
