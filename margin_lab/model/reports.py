"""The numbers and tables of a view's report, as Export and Code give them."""

from dataclasses import fields
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd


def tables(report: Any) -> dict[str, pd.DataFrame]:
    """The report's DataFrames by name, without columns whose cells are arrays, such as images."""
    return {
        name: table[[column for column in table if not _holds_arrays(table[column])]]
        for name, table in _fields(report).items()
        if isinstance(table, pd.DataFrame)
    }


def numbers(report: Any) -> dict[str, Any]:
    """The report's single numbers and truth values, by name."""
    values = _fields(report)
    return {name: value for name, value in values.items() if isinstance(value, Real | np.bool_)}


def as_one_table(report: Any) -> pd.DataFrame:
    """Its numbers and then its tables, under each other. The column ``table`` tells them apart."""
    scalars = numbers(report)
    parts = {"numbers": pd.DataFrame([scalars])} if scalars else {}
    parts |= tables(report)
    # As objects, whole numbers stay whole in a column that other parts leave empty.
    as_objects = {name: part.astype(object) for name, part in parts.items()}
    return pd.concat(as_objects, names=["table", None]).reset_index("table").reset_index(drop=True)


def sample(report: Any) -> pd.DataFrame:
    """The sample of a report that has one, in the columns x1, x2, … and y."""
    names = [f"x{axis + 1}" for axis in range(report.X.shape[1])]
    return pd.DataFrame(report.X, columns=names).assign(y=report.y)


def _fields(report: Any) -> dict[str, Any]:
    return {field.name: getattr(report, field.name) for field in fields(report)}


def _holds_arrays(column: pd.Series) -> bool:
    return column.dtype == object and any(isinstance(cell, np.ndarray) for cell in column)
