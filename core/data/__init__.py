"""The table reader. `read_table` is its public call; the dashboard takes it in steps."""

from . import labels
from ._rows import Limits
from ._words import listed
from .bundled import BUNDLED_DATA, BundledData
from .export import to_csv
from .features import why_left_out
from .notes import Note
from .select import Selection, select_columns
from .table import Table, parse_table

__all__ = [
    "BUNDLED_DATA", "BundledData", "Limits", "Note", "Selection", "Table", "labels", "listed",
    "parse_table", "select_columns", "to_csv", "why_left_out",
]  # fmt: skip
