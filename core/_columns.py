"""The checks of a table that a summary or a chart is given."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from ._errors import InputError


def check_columns(name: str, table: Any, needed: Sequence[str]) -> None:
    """Refuse anything but a DataFrame with these columns."""
    if not isinstance(table, pd.DataFrame) or not set(needed) <= set(table):
        got = list(table) if isinstance(table, pd.DataFrame) else type(table).__name__
        remedy = " Call its run() first." if got == "Study" else ""
        raise InputError(
            f"{name} must be a DataFrame with the columns {list(needed)}; got {got}.{remedy}"
        )


def check_distinct(name: str, table: pd.DataFrame, keys: Sequence[str], remedy: str) -> None:
    """Refuse a table in which two rows agree on all of ``keys``, as in two tables joined."""
    repeated = table.duplicated(list(keys))
    if repeated.any():
        first_repeat = ", ".join(f"{key} = {table.loc[repeated, key].iloc[0]}" for key in keys)
        raise InputError(f"{name} has more than one row for {first_repeat}. {remedy}")
