"""The check of a table that a summary or a chart is given."""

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
