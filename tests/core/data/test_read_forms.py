"""One table, saved in the many ways that people and spreadsheets save it."""

import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import read_table
from core.data import parse_table, select_columns

PLAIN = "dose,weight,cured\n0.5,71.25,yes\n-1.75,80.5,no\n2.125,1200.5,yes\n"
SEMICOLONS = PLAIN.replace(",", ";").replace(".", ",")
FORMS = {
    "plain": PLAIN,
    "tabs": PLAIN.replace(",", "\t"),
    "bars": PLAIN.replace(",", "|"),
    "decimal commas": SEMICOLONS,
    "semicolons and points": PLAIN.replace(",", ";"),
    "byte-order mark": "\ufeff" + PLAIN,
    "windows": PLAIN.replace("\n", "\r\n"),
    "old mac": PLAIN.replace("\n", "\r"),
    "spaces": PLAIN.replace(",", " , "),
    "spaces round quotes": PLAIN.replace("yes", ' "yes" ').replace("0.5,7", '"0.5" ,7'),
    "empty rows": "\n" + PLAIN.replace("\n", "\n\n,,\n  \n"),
    "blanks": PLAIN.replace(",", " \t  ").replace("\n", " \n  "),
    "two header rows": PLAIN.replace("cured\n", "cured\nDose given,Weight,Was it cured?\n"),
    "totals": PLAIN + "Total,1352.25,2\n",
    "units in cells": PLAIN.replace(",yes", " kg,yes").replace(",no", "kg,no"),
    "title": "Trial 7\n" + PLAIN,
    "title with a comma": "Cured, or not\n\n" + PLAIN,
    "title with quotes": '"Best" trial\n' + PLAIN,
    "padded titles": "Trial 7,,\nYear,2024,\n,,\n" + PLAIN,
    "title over decimal commas": "Trial 7, Oslo, 2024\n" + SEMICOLONS,
    "excel's hint": "sep=;\n" + SEMICOLONS,
    "trailing separators": PLAIN.replace("\n", ",,\n"),
    "empty first column": "".join("," + line for line in PLAIN.splitlines(keepends=True)),
    "spellings": PLAIN.replace("yes", "YES", 1).replace("no", "No"),
    "thousands": PLAIN.replace("1200.5", '"1,200.5"'),
    "european thousands": SEMICOLONS.replace("1200", "1.200"),
    "spaced thousands": SEMICOLONS.replace("1200", "1\u202f200"),
    "signs and exponents": PLAIN.replace("-", "−").replace("\n0.5", "\n+5E-1"),
    "trailing minus": PLAIN.replace("-1.75", "1.75-"),
    "accounts": PLAIN.replace("-1.75", "($1.75)").replace("\n0.5", "\n$0.50"),
    "euros": SEMICOLONS.replace(";yes", " €;yes").replace(";no", "\u00a0€;no"),
    "full width": PLAIN.replace("0.5,7", "０．５,7").replace("no", "ｎｏ"),
    "units": PLAIN.replace("cured\n", "cured\n[mg],(kg),-\n"),
    "row names": 'dose,weight,cured\n"a",0.5,71.25,yes\n"b",-1.75,80.5,no\n"c",2.125,1200.5,yes',
    "no last line end": PLAIN.strip(),
}


def read(text, label="y", **options):
    return read_table(io.BytesIO(text.encode()), label, **options)


def assert_is_the_table(X, y):
    expected = pd.DataFrame({"dose": [0.5, -1.75, 2.125], "weight": [71.25, 80.5, 1200.5]})
    pd.testing.assert_frame_equal(X, expected, check_exact=True)
    assert (y.name, y.tolist()) == ("cured", ["yes", "no", "yes"])


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_table(form):
    assert_is_the_table(*read(FORMS[form], " CURED"))


@pytest.mark.parametrize("form", FORMS)
def test_parsing_needs_no_label(form):
    chosen = select_columns(parse_table(io.StringIO(FORMS[form])), "cured")
    assert_is_the_table(chosen.X, chosen.y)


def test_paths_and_open_files(tmp_path):
    path = tmp_path / "trial.csv"
    path.write_text("\ufeff" + PLAIN, encoding="utf-8")
    with path.open("rb") as binary, path.open(encoding="utf-8") as text:
        for source in (path, str(path), binary, text):
            assert_is_the_table(*read_table(source, label="cured"))


def test_columns_say_what_they_hold():
    text = 'Survey,,,,\n\na,b,c,d,e\n1,2024-01-31,x,,"1,234"\nNA,2024-02-01,2,,5\ninf,,3,,6\n'
    table = parse_table(io.StringIO(text))
    body = table.body
    assert (body.header_rows, body.rows.tolist()) == ((3,), [4, 5, 6])
    assert [c.kind for c in table.columns] == ["number", "date", "text", "empty", "decimal"]
    assert [c.distinct for c in table.columns] == [2, 2, 3, 0, 3]
    assert "'x' in row 4" in table.columns[2].reason


def test_numeric_labels_go_by_value():
    _, y = read("x,y\n1,1\n2,1.0\n3,-1\n4,+1\n")
    assert (y.dtype, y.tolist()) == (np.int64, [1, 1, -1, 1])


def test_classes_are_listed_with_their_commonest_spelling():
    table = parse_table(io.StringIO("x,y\n1,YES\n2,Yes\n3,Yes\n4,None\n5,\n"))
    chosen = select_columns(table, "y", missing="drop")
    assert chosen.classes[["spelling", "read"]].to_numpy().tolist() == [["None", 1], ["Yes", 3]]
    assert "'Yes', 'YES'" in chosen.notes[1].text


def test_headers_may_be_numbers_or_hold_commas():
    assert list(read("0,1,y\n5,6,a\n7,8,b\n")[0]) == ["0", "1"]
    X, _ = read("mass, kg;y\n1,5;a\n2,5;b\n")
    assert X.to_dict("list") == {"mass, kg": [1.5, 2.5]}


def test_the_label_tells_a_title_from_a_header_of_the_same_width():
    assert list(read("Trial, Oslo\nx,y\n1,a\n2,b\n")[0]) == ["x"]


def test_another_column_decides_a_doubtful_mark():
    assert read("a;b;y\n1,234;0,5;u\n2;1;v\n")[0]["a"][0] == 1.234
    assert read("a;b;y\n1,234;0.5;u\n2;1;v\n")[0]["a"][0] == 1234


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(
    st.lists(st.tuples(*[st.floats(allow_nan=False, allow_infinity=False)] * 2), max_size=15),
    st.sampled_from([(",", "."), ("\t", "."), (";", ","), ("\t", ",")]),
)
def test_what_pandas_writes_is_read_back_exactly(rows, marks):
    frame = pd.DataFrame([*rows, (0.5, 1), (2, 3)], columns=["a", "b"], dtype=float)
    text = frame.assign(y=frame.index % 2).to_csv(index=False, sep=marks[0], decimal=marks[1])
    pd.testing.assert_frame_equal(read(text)[0], frame, check_exact=True)
