"""What was read, and everything that was left out."""

import math

import streamlit as st

from core.data.table import Table

from ..words import as_code, count
from .choices import Source, Upload
from .inputs import separator_name
from .pipeline import Fit
from .views import some_names

_ROWS, _COLUMNS = 8, 40
# The grid's own download button would write cells that a spreadsheet takes for formulas.
_NO_TOOLBAR = '<style>.st-key-preview [data-testid="stElementToolbar"] { display: none; }</style>'


def account(table: Table, fit: Fit) -> str:
    """Where every row and column of the table went."""
    held = int(fit.result.is_test.sum())
    used = {*fit.result.features, fit.y.name}
    unused = [column.name for column in table.columns if column.name not in used]
    left_out = [
        count(number, *nouns)
        for number, nouns in (
            (len(table.dropped_rows), ("ragged or repeated row",)),
            (len(table) - len(fit.y), ("incomplete row",)),
        )
        if number
    ]
    if unused:
        left_out.append(f"{count(len(unused), 'column')} ({some_names(unused)})")
    return f"The rules learn from {len(fit.y) - held:,} rows, and {held:,} are held out." + (
        f" **Left out:** {'; '.join(left_out)}." if left_out else ""
    )


def show(source: Source, table: Table) -> None:
    st.subheader("What was read")
    size = f"{count(len(table), 'row')} and {count(len(table.columns), 'column')}"
    if isinstance(source, Upload):
        header = f"the header in row {table.header_row}" if table.header_row else "no header"
        about = (
            f"{as_code(source.name)} has {size}, with {header}. "
            f"The separator is a {separator_name(table.separator)}."
        )
        if table.titles:
            about += f" Skipped above the header: {some_names(table.titles)}."
        if len(table.dropped_rows):
            about += f" Rows dropped: {some_names(list(map(str, table.dropped_rows)), 8)}."
    else:
        about = f"{source.description} There are {size}. Source: {source.credit}"
    if len(table.columns) > _COLUMNS:
        about += f" The first {_COLUMNS - 1} columns and the last are shown."
    st.markdown(about)
    head = table.preview(_ROWS)
    names = list(dict.fromkeys([*head.columns[: _COLUMNS - 1], head.columns[-1]]))
    with st.container(key="preview"):
        st.html(_NO_TOOLBAR)
        st.dataframe(head[names].map(_cell).rename_axis(None))


def _cell(value: float | str) -> str:
    if isinstance(value, str):
        return value
    return "(missing)" if math.isnan(value) else f"{value:.15g}"
