"""Reading and checking the tables that plots are given."""

import reprlib

import pandas as pd

from .. import _checks
from .._arrays import Floats
from .._columns import check_distinct
from .._errors import InputError
from ..studies.study import Study


def rows_of(study: Study | pd.DataFrame) -> pd.DataFrame:
    """The rows of a study, which is run if that is still to be done."""
    return study.run() if isinstance(study, Study) else study


def numeric_columns(table: pd.DataFrame, *names: str) -> Floats:
    """These columns of a table that is not empty, as an array of shape (columns, rows)."""
    present = table.columns.tolist() if isinstance(table, pd.DataFrame) else []
    if not {*names} <= {*present} or not len(table):
        raise InputError(
            f"table must have at least one row and the columns {', '.join(names)}; got "
            f"{present or reprlib.repr(table)}."
        )
    values = table.to_numpy()[:, [present.index(name) for name in names]].T
    return _checks.numbers(f"The columns {', '.join(names)}", values)


def single_curve(table: pd.DataFrame, x_column: str) -> pd.DataFrame:
    """The table without repeated points. Two different risks at one x are refused."""
    if "distribution" in table and table["distribution"].nunique() > 1:
        raise InputError("One curve would join different distributions. Give a dict of tables.")
    if table[x_column].is_unique:
        return table
    table = table.drop_duplicates([x_column, "excess_risk"])
    remedy = "Give each curve a table of its own. For the rows of a race, take race_means(rows)."
    check_distinct("table", table, [x_column], remedy)
    return table
