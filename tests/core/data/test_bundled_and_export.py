import csv
import io

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

from core import read_table
from core.data.bundled import BUNDLED_DATA
from core.data.export import to_csv


@pytest.mark.parametrize("key", BUNDLED_DATA)
def test_bundled_data_are_scikit_learns(key):
    record, source = BUNDLED_DATA[key], getattr(datasets, f"load_{key}")()
    X, y = read_table(io.BytesIO(record.csv()), record.label, positive=record.positive)
    np.testing.assert_array_equal(X, source.data)
    positive = source.target_names[source.target] == record.positive
    np.testing.assert_array_equal(y == str(record.positive), positive)


def cells(frame):
    """Quoted cells come back as text, and bare ones as floats."""
    text = io.StringIO(to_csv(frame).decode("utf-8-sig"), newline="")
    return list(csv.reader(text, quoting=csv.QUOTE_NONNUMERIC))


@pytest.mark.parametrize("dtype", ["str", object, "category"])
@pytest.mark.parametrize("text", ["=1+1", "+1+1", "-1-A1", "@SUM(A1)", "\tA1", "  =1", "＝1"])
def test_formulas_stay_text(text, dtype):
    frame = pd.DataFrame({text: pd.Series([text], dtype=dtype)})
    assert cells(frame) == [["'" + text], ["'" + text]]
    assert frame.iloc[0, 0] == text


@pytest.mark.parametrize("mark", ";\t\r\n")
def test_no_formula_starts_where_another_separator_would_split(mark):
    assert cells(pd.DataFrame({"a": [f"b{mark}=1"]}))[1] == [f"b{mark}'=1"]


def test_numbers_stay_numbers_and_plain_text_is_untouched():
    frame = pd.DataFrame({"γ": [-0.1 / 3, np.nan], "n": [-2, 3], "mixed": [-1.5, 'a-b, "c"']})
    assert cells(frame) == [["γ", "n", "mixed"], [-0.1 / 3, -2, -1.5], ["", 3, 'a-b, "c"']]


def test_a_class_that_is_a_signed_number_is_no_formula():
    assert cells(pd.DataFrame({"says": ["-1", "+1", "-2.5e3"]}))[1:] == [["-1"], ["+1"], ["-2.5e3"]]
