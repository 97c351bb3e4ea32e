"""The numbers and tables of a view's report, as Export and Code give them."""

from dataclasses import fields
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd


def _parts(report: Any) -> dict[str, Any]:
    return {field.name: getattr(report, field.name) for field in fields(report)}


def tables(report: Any) -> dict[str, pd.DataFrame]:
    """Its DataFrames, without columns that hold whole pictures."""
    found = {name: one for name, one in _parts(report).items() if isinstance(one, pd.DataFrame)}
    return {
        name: one[[column for column in one if not _holds_arrays(one[column])]]
        for name, one in found.items()
    }


def _holds_arrays(column: pd.Series) -> bool:
    return column.dtype == object and any(isinstance(cell, np.ndarray) for cell in column)


def numbers(report: Any) -> dict[str, Any]:
    return {name: one for name, one in _parts(report).items() if isinstance(one, Real | np.bool_)}


def as_one_table(report: Any) -> pd.DataFrame:
    """Its numbers and then its tables, under each other. The column ``table`` tells them apart."""
    single = numbers(report)
    listed = {"numbers": pd.DataFrame([single])} if single else {}
    parts = {name: one.astype(object) for name, one in (listed | tables(report)).items()}
    return pd.concat(parts, names=["table", None]).reset_index("table").reset_index(drop=True)


def sample(report: Any) -> pd.DataFrame:
    """The sample of a report that has one: x1, x2, … and y."""
    names = [f"x{place + 1}" for place in range(report.X.shape[1])]
    return pd.DataFrame(report.X, columns=names).assign(y=report.y)
