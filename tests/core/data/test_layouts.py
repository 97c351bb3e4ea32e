"""Layouts of public reports and exports, and the choices that correct a reading.

`layouts/` has a made-up file for each kind. pandas, told the layout, gives the right values.
"""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import core
from core.data import labels, parse_table

LAYOUTS = Path(__file__).with_name("layouts")
LATE = "Are you often late?"


def read(source, label="y", **options):
    source = io.StringIO(source) if "\n" in source else LAYOUTS / source
    return core.read_table(source, label, **{"text": "encode", "missing": "keep"} | options)


def notes(X):
    return " ".join(X.attrs["notes"])


@pytest.mark.parametrize(
    ("name", "label", "rows", "feature"),
    [
        ("ticked_one_header.csv", "late", 60, "bus"),
        ("ticked_or_blank.csv", LATE, 60, "How do you travel? Tick all. Bus"),
        ("several_ticks_in_a_cell.csv", LATE, 80, "How do you travel? Tick all. has Bus"),
        ("unknown_cells.csv", "tier", 80, "income"),
    ],
)
def test_two_leaves_on_the_column_that_decides(name, label, rows, feature):
    X, y = read(name, label)
    fit = core.held_out(X, y, missing="fill")
    assert (len(X), fit.variables, fit.tree.n_leaves_) == (rows, (feature,), 2)


def test_a_blank_is_no_tick_whatever_is_done_with_gaps():
    ticks = pd.read_csv(LAYOUTS / "ticked_one_header.csv")[["bus", "bike", "foot"]].notna() * 1.0
    for missing in ("raise", "drop", "fill"):
        X, _ = read("ticked_one_header.csv", "late", features=list(ticks), missing=missing)
        pd.testing.assert_frame_equal(X, ticks)
    X, y = read("a,b,c,y\n1,x,No,on\n,NA,,\n1,,,\n")
    assert X.fillna(-1).to_dict("list") == {"a": [1, 0, 1], "b": [1, -1, 0], "c is No": [1, 0, 0]}
    assert (y.tolist(), "blank in the label" in notes(X)) == (["on", "not on", "not on"], True)


def test_each_item_of_a_list_is_a_tick():
    lists = pd.read_csv(LAYOUTS / "several_ticks_in_a_cell.csv").iloc[:, 1]
    X, _ = read("several_ticks_in_a_cell.csv", LATE, features=[lists.name])
    assert np.array_equal(X, lists.str.get_dummies(";"))


@pytest.mark.parametrize(
    ("name", "label", "layout", "said"),
    [
        ("three_header_rows.csv", "Q3", {"skiprows": [1, 2]}, "rows 2–3"),
        ("totals_row.csv", "passed", {"nrows": 40}, "(totals): row 42"),
        ("falling_years.csv", "2020", {}, "'region'"),
        ("sorted_id.csv", "y", {}, "'Id'"),
        ("unknown_cells.csv", "tier", {"na_values": ["unknown", "not given"]}, "12 cell(s)"),
        ("aligned.data", "pot", {"sep": r"\s+"}, "run of blanks"),
    ],
)
def test_the_numbers_are_those_of_pandas_told_the_layout(name, label, layout, said):
    table = pd.read_csv(LAYOUTS / name, **layout).drop(columns=[label, "Id"], errors="ignore")
    expected = table.select_dtypes("number").astype(float)
    X, _ = read(name, label, at_least=45 if label == "2020" else None)
    pd.testing.assert_frame_equal(X[[name for name in X if " is " not in name]], expected)
    assert said in notes(X)


def test_identifiers_are_left_out_by_default():
    for name, label, kept in [
        ("sorted_id.csv", "y", "noise"),
        ("totals_row.csv", "passed", "hours"),
    ]:
        assert list(core.read_table(LAYOUTS / name, label)[0]) == [kept]


def test_double_tabs():
    X, y = read("double_tabs.txt", "column 3", header_row=0)
    assert np.array_equal(X.assign(y=y), np.loadtxt(LAYOUTS / "double_tabs.txt"))


def test_blank_cells_between_tabs_stay_cells():
    X, _ = read("My big trial\na\tb\ty\n1\t\tp\n2\t5\tq\n3\t6\tq\n")
    assert X["b"].fillna(-1).tolist() == [-1, 5, 6]


def test_flags_and_units_come_off():
    cells = pd.read_csv(LAYOUTS / "flagged_numbers.tsv", sep="\t")["2021 "]
    X, _ = read("flagged_numbers.tsv", "2020", at_least=45)
    np.testing.assert_array_equal(X["2021"], pd.to_numeric(cells.str.strip(" :ep")))
    assert f"came off {cells.str.contains('[ep]').sum()} number(s) in '2021'" in notes(X)

    table = pd.read_csv(LAYOUTS / "units_in_cells.csv", na_values="<5")
    X, _ = read("units_in_cells.csv", "class")
    assert (list(X), X.attrs["units"]) == (["weight"], {"weight": "kg"})
    X, _ = read("units_in_cells.csv", "class", column_types={"marker": "number"})
    assert X["weight"].tolist() == [float(cell[:-3]) for cell in table["weight"]]
    np.testing.assert_array_equal(X["marker"], table["marker"])
    assert f"{table['marker'].isna().sum()} cell(s) of text" in notes(X)


@pytest.mark.parametrize("odd", ["500 g", "2k", "3 M"])
def test_numbers_in_several_units_are_not_mixed_unasked(odd):
    for unit in ("", " kg"):
        rows = "".join(f"{k}{unit},{k % 7},{k % 2}\n" for k in range(30, 50))
        X, _ = read(f"x,z,y\n{rows}{odd},1,0\n")
        assert X.attrs["notes"] == ("Left out (mixed units): 'x'.",)


def test_a_comma_among_decimal_points_is_named_and_can_be_settled():
    with pytest.raises(core.TableError, match="'codes' has '4,5' in row 8"):
        read("list_or_decimal.csv")
    number = {"column_types": {"codes": "number"}}
    assert read("list_or_decimal.csv", **number)[0]["codes"][6] == 4.5
    assert np.isnan(read("list_or_decimal.csv", decimal=".", **number)[0]["codes"][6])
    X, _ = read("list_or_decimal.csv", column_types={"codes": "ticks"})
    assert X.loc[6, ["codes has 4", "codes has 5", "codes has 39"]].tolist() == [1, 1, 0]


def test_a_mostly_empty_column_is_not_the_label():
    assert labels.likely_label(parse_table(LAYOUTS / "blank_notes.csv")).name == "grade"
    X, _ = read("blank_notes.csv", "notes", positive="late")
    assert X.attrs["notes"][0] == "53 of the 80 rows are left out."


@pytest.mark.parametrize(("name", "said"), [("pots.arff", "ARFF"), ("pots.libsvm", "libsvm")])
@pytest.mark.parametrize("separator", [None, " "])
def test_other_formats_are_refused_by_name(name, said, separator):
    with pytest.raises(core.TableError, match=said):
        read(name, separator=separator)


def test_a_first_row_of_odd_measurements_is_data():
    X, y = read("a,b,y\n<0.5,n.d.,case\n" + "".join(f"{k}.5,{k},control\n" for k in range(20)))
    assert (len(X), y[0]) == (21, "case")


def test_total_as_a_category_is_data():
    assert len(read("sex,x,y\n" + "Male,1,a\nFemale,2,b\nTotal,3,a\n" * 2)[0]) == 6


def test_the_notes_name_every_row_and_column_that_is_left_out():
    rows = [f"{k},{'' if k % 4 else k % 3},{k // 4 % 2}" for k in range(40)]
    text = "\n".join(["Title", "x,z,y", *rows[:20], "1,2", "x,z,y", "5,1,", *rows[20:], "Sum,1,2"])
    X, _ = read(text, bad_rows="drop", missing="drop")
    named = set()
    for note in X.attrs["notes"]:
        for run in filter(None, note.partition(": row")[2].strip("s .").split(", ")):
            first, _, last = run.partition("–")
            named |= set(range(int(first), int(last or first) + 1))
    lines = text.split("\n")
    used = {lines.index(rows[int(x)]) + 1 for x in X["x"]}
    assert named == set(range(1, len(lines) + 1)) - used - {2}

    names = [f"c{k}" for k in range(12)]
    X, _ = read(
        ",".join([*names, "x", "y\n"]) + "".join(f"{'1,' * 12}{k},{k}\n" for k in (0, 1)),
        features=["x"],
    )
    assert all(repr(name) in notes(X) for name in names)


def test_the_users_marks_replace_every_guess():
    text = "9,9,9,9\nn,code,seen,y\ncm,,,\n1,10,yes,a\n7,7,7,7\n2,20,,b\n3,10,no,a\nTotal,20,x,b\n"
    types = {"n": "number", "code": "words", "seen": "ticks", "y": "label"}
    marks = {"header_row": [2, 3], "skip_rows": [5], "missing": "keep"}
    X, y = core.read_table(io.StringIO(text), column_types=types, **marks)
    expected = {"n": [1, 2, 3, -1], "code is 10": [1, 0, 1, 0], "seen": [1, 0, 0, 1]}
    assert (X.fillna(-1).to_dict("list"), y.tolist()) == (expected, [*"abab"])
    assert "(as asked): row 5" in notes(X)
    X, _ = core.read_table(io.StringIO(text), column_types=types | {"N": "left out"}, **marks)
    assert "n" not in X
    assert len(read("three_header_rows.csv", "Q3", header_row=[1], positive="yes")[0]) == 62


def test_equal_class_weights_find_the_rare_class():
    X, y = read("rare_class.csv", "faulty")
    assert core.held_out(X, y).tree.n_leaves_ == 1
    fit = core.held_out(X, y, class_weight="balanced")
    assert fit.variables == ("alarm",)
    false_alarms = ((X["alarm"] == 1) & (y == "no"))[fit.is_test].sum()
    assert fit.errors["false_positives"].iloc[-1] == false_alarms
    cells = fit.histogram.cells
    assert cells["positives"].sum() == pytest.approx(cells["negatives"].sum())


def test_totals_in_any_column_and_more_than_once():
    X, _ = read("x,y,name\n1,a,p\n2,b,q\n3,a,r\n6,3,Total\n12,,Total\n", features=["x"])
    assert X["x"].tolist() == [1, 2, 3]


def test_a_bare_number_does_not_take_the_multiplier_of_the_others():
    with pytest.raises(core.TableError, match="'500' in row 4, beside numbers in k"):
        read("x,y\n2k,a\n3k,b\n500,a\n", features=["x"])


def test_the_header_may_lie_under_any_number_of_skipped_rows():
    X, _ = read("note,\n" * 130 + "x,y\n1,a\n2,b\n", skip_rows=range(1, 131))
    assert X.attrs["notes"] == ("Left out (above the header): rows 1–130.",)
