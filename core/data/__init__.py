"""Read a user's table, and fit rules to it with held-out rows.

`read_table` is the public call. The dashboard runs its steps separately:

1. `open_file` reads text (``_text``) or a workbook (``_sheets``) as rows of cells.
2. `parse_table` finds the header (``_header``), makes the rows rectangular (``_rows``), reads the
   numbers (``_numbers``), and describes each column (``columns``).
3. `select_columns` turns the chosen columns into features (``features``) and two classes
   (``labels``), and reports what it did (``notes``).

The thresholds by which the reader guesses are rules of thumb, and have no theory behind them.
"""

from . import labels
from ._rows import Limits
from ._wording import listed
from .bundled import BUNDLED_DATA, BundledData
from .export import to_csv
from .features import why_left_out
from .notes import Note
from .select import Selection, select_columns
from .table import COLUMN_TYPES, OpenFile, Table, open_file, parse_table

__all__ = [
    "BUNDLED_DATA",
    "COLUMN_TYPES",
    "BundledData",
    "Limits",
    "Note",
    "OpenFile",
    "Selection",
    "Table",
    "labels",
    "listed",
    "open_file",
    "parse_table",
    "select_columns",
    "to_csv",
    "why_left_out",
]
