"""The one error that reading a table raises."""

from typing import Literal

from .._errors import InputError

Cause = Literal[
    "format", "encoding", "workbook", "sheet", "too_large", "too_wide", "empty", "separator",
    "quotes", "no_header", "ragged", "repeated_header", "repeated_name", "unnamed",
    "unknown_column", "no_features", "label_as_feature", "text", "date", "decimal", "units",
    "missing", "infinite", "one_class", "many_classes", "unknown_class",
]  # fmt: skip


class TableError(InputError):
    """A table that `read_table` cannot read as asked.

    Parameters
    ----------
    cause : a word for the kind of fault, such as "missing" or "decimal".
    problem : what is wrong, without mention of any argument.
    remedy : which argument would let the table be read.
    column, row : where it is, if in one place. Rows are counted as a spreadsheet counts them.
    """

    def __init__(
        self,
        cause: Cause,
        problem: str,
        remedy: str,
        column: str | None = None,
        row: int | None = None,
    ) -> None:
        super().__init__(cause, problem, remedy, column, row)
        self.cause = cause
        self.problem = problem
        self.remedy = remedy
        self.column = column
        self.row = row

    def __str__(self) -> str:
        return f"{self.problem} {self.remedy}"
