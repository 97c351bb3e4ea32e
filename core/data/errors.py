"""The one error that reading a table raises."""

from typing import Literal

Cause = Literal[
    "encoding",
    "empty",
    "separator",
    "quotes",
    "no_header",
    "too_wide",
    "ragged",
    "repeated_header",
    "repeated_name",
    "unnamed",
    "unknown_column",
    "no_features",
    "label_as_feature",
    "text",
    "date",
    "decimal",
    "missing",
    "infinite",
    "one_class",
    "many_classes",
    "unknown_class",
]


class TableError(ValueError):
    """A table that cannot be read as asked.

    ``problem`` says what is wrong without mentioning any argument, and ``remedy`` says which
    argument gets past it. A page can show the first, and pick a control from ``cause``.
    ``column`` and ``row`` locate the problem, with rows counted as a spreadsheet counts them.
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
        self.cause, self.problem, self.remedy = cause, problem, remedy
        self.column, self.row = column, row

    def __str__(self) -> str:
        return f"{self.problem} {self.remedy}"
