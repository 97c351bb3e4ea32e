"""A file's first and last rows as they were read, with each row's role and each column's type."""

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import chain, islice

import numpy as np

from core.data import COLUMN_TYPES, Table

from .sources import Choices

_ROWS_UNDER_HEADER = 7
_CELL_LENGTH = 60
_MAX_CELLS = 50_000
_TYPE_OF_KIND = {"number": "number", "date": "number", "text": "words", "ticks": "ticks"}


@dataclass
class PreviewRow:
    """``role`` is "header", "data", "skipped" or "ragged"."""

    number: int
    role: str
    cells: list[str]


@dataclass
class Preview:
    """What the browser's script draws. ``skipped`` may name rows that are not shown."""

    rows: list[PreviewRow]
    skipped: list[int]
    columns: list[dict[str, str]] = field(default_factory=list)
    types: tuple[str, ...] = COLUMN_TYPES


def kept_rows(first_rows: dict[int, list[str]]) -> dict[int, list[str]]:
    """As many of the first rows as a preview may need. Of a very wide table, that is fewer."""
    width = max(map(len, first_rows.values()), default=1)
    return dict(islice(first_rows.items(), _MAX_CELLS // width))


def of_rows(first_rows: dict[int, list[str]], choices: Choices) -> Preview:
    """The preview of a file that could not be parsed, with the rows as the user marked them."""
    skipped = list(choices.get("skip_rows", ()))
    roles = dict.fromkeys(skipped, "skipped") | dict.fromkeys(
        choices.get("header_row", ()), "header"
    )
    return Preview(rows=_rows(first_rows, roles), skipped=skipped)


def of_table(first_rows: dict[int, list[str]], table: Table) -> Preview:
    """The preview of a parsed table, whose columns have no types yet."""
    body = table.body
    skipped = sorted(chain(*body.skipped.values()))
    roles = dict.fromkeys(body.bad_rows.tolist(), "ragged") | dict.fromkeys(skipped, "skipped")
    roles |= dict.fromkeys(body.header_rows, "header")
    last_shown = body.rows[:_ROWS_UNDER_HEADER][-1]
    shown = {row: cells for row, cells in first_rows.items() if row <= last_shown}
    if body.has_row_names:
        shown |= {row: ["", *shown[row]] for row in body.header_rows if row in shown}
    return Preview(rows=_rows(shown | body.last_rows, roles), skipped=skipped)


def _rows(rows: dict[int, list[str]], roles: dict[int, str]) -> list[PreviewRow]:
    return [
        PreviewRow(row, roles.get(row, "data"), [cell[:_CELL_LENGTH] for cell in cells])
        for row, cells in rows.items()
    ]


def add_columns(preview: Preview, table: Table, label: str, features: Collection[str]) -> None:
    """Give each column its type, and show the cells of a numeric feature by their values."""
    rows = [row for row in preview.rows if row.role == "data"]
    values = table.values[np.searchsorted(table.body.rows, [row.number for row in rows])]
    for row in rows:  # A sheet's row ends at its last filled cell.
        row.cells += [""] * (len(table.columns) - len(row.cells))
    for column in table.columns:
        is_feature = column.name in features
        chosen = _TYPE_OF_KIND.get(column.kind, "") if is_feature else "left out"
        preview.columns.append(
            {"name": column.name, "type": "label" if column.name == label else chosen}
        )
        if is_feature and column.kind == "number":
            for row, value in zip(rows, values[:, column.place].tolist(), strict=True):
                row.cells[column.place] = f"{value:.15g}" if np.isfinite(value) else "(gap)"
