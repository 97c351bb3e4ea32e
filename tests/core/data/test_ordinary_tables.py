"""Words, gaps, labels and headers as real tables have them. `tables/` has a file a fault."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import core
from core.data import labels, parse_table, select_columns, to_csv

TABLES = Path(__file__).with_name("tables")


def read(frame, label="y", **options):
    text = pd.DataFrame(frame).to_csv(index=False)
    return core.read_table(io.StringIO(text), label, **{"text": "encode"} | options)


def test_no_header():
    for label in ("column 3", "no"):
        with pytest.raises(core.TableError, match="header_row=0"):
            core.read_table(TABLES / "no_header.csv", label)
    X, _ = core.read_table(TABLES / "no_header.csv", "column 3", header_row=0, missing="fill")
    assert X["column 1"].tolist() == list(range(20, 60))


@pytest.mark.parametrize(
    "rows",
    [
        ["red,small,yes", "red,big,no", "blue,small,yes", "blue,big,no"],
        ["39,clerk,7,low", "50,cook,8,high", "38,clerk,9,low"],
        ["Ann,31,12", "Bob,40,15", "Cy,22,19"],
    ],
)
def test_other_first_rows_that_are_data(rows):
    with pytest.raises(core.TableError, match="Row 1 holds data"):
        parse_table(io.StringIO("\n".join(rows)))


def test_words():
    X, y = core.read_table(TABLES / "words.csv", "y", text="encode")
    written = pd.read_csv(TABLES / "words.csv")
    assert X["member"].tolist() == (written["member"] * 1.0).tolist()
    fit = core.held_out(X, y)
    assert (fit.variables, fit.tree.n_leaves_) == (("shift is day",), 2)
    assert fit.errors["errors"].iloc[-1] == 0


def test_label_first():
    assert labels.likely_label(parse_table(TABLES / "label_first.csv")).name == "passed"


@pytest.mark.parametrize(
    ("header", "distinct", "label"),
    [
        ("PassengerId,Survived,Pclass,Sex,Embarked", (60, 2, 3, 2, 3), "Survived"),
        ("species,island,mass,sex", (3, 3, 60, 2), "species"),
        ("age,default,loan,y", (60, 2, 2, 2), "y"),
        ("acid,quality,is_red", (60, 6, 2), "quality"),
        ("x,y,kind", (60, 60, 3), "kind"),
        ("a,b,c,d", (2, 60, 2, 2), "d"),
    ],
)
def test_the_likely_label(header, distinct, label):
    rows = [",".join(str(row % count) for count in distinct) for row in range(60)]
    assert labels.likely_label(parse_table(io.StringIO("\n".join([header, *rows])))).name == label


def test_row_number():
    X, _ = core.read_table(TABLES / "row_number.csv", "kind", text="encode")
    assert (list(X), X.attrs["notes"]) == (["width"], ("Left out (row numbers): 'Id'.",))
    assert list(core.read_table(TABLES / "row_number.csv", "kind", ["Id", "width"])[0]) == [
        "Id",
        "width",
    ]


@pytest.mark.parametrize("padding", ["", "\t", "\t\t"])
def test_row_names(padding):
    text = (TABLES / "row_names.tsv").read_text().replace("\n", padding + "\n")
    X, y = core.read_table(io.StringIO(text), "y")
    assert (X.to_dict("list"), len(y)) == ({"a": [k + 0.5 for k in range(40)]}, 40)


def test_units_row():
    X, _ = core.read_table(TABLES / "units_row.csv", "y")
    assert (X.shape, X.attrs["units"]) == ((40, 2), {"a": "cm", "b": "kg"})


def test_a_first_row_with_words_for_numbers_is_not_units():
    with pytest.raises(core.TableError, match="'lost' in row 2"):
        core.read_table(io.StringIO("x,y\nlost,a\n1,a\n2,b\n"), "y")


def test_percent():
    X, _ = core.read_table(TABLES / "percent.csv", "y")
    assert X.to_numpy().tolist() == [[k, 1000.5 + 37 * k] for k in range(40)]
    assert X.attrs["units"] == {"share": "%", "price": "$"}
    assert read({"x": ["$1,000", "$20"], "y": ["a", "b"]})[0]["x"].tolist() == [1000, 20]


@pytest.mark.parametrize("missing", ["raise", "drop", "fill"])
@pytest.mark.parametrize(
    ("name", "label", "one"), [("class_na", "region", "NA"), ("class_case", "genotype", "Aa")]
)
def test_three_classes_of_fifteen(name, label, one, missing):
    table = parse_table(TABLES / f"{name}.csv")
    chosen = select_columns(table, label, positive=one, missing=missing)
    assert chosen.classes["used"].tolist() == [15] * 3
    assert np.flatnonzero(~chosen.y.str.startswith("not")).tolist() == list(range(15, 30))


@pytest.mark.parametrize("classes", [("YES", "NO"), ("GOOD", "BAD"), ("M", "F")])
def test_na_beside_two_classes_is_a_gap(classes):
    assert len(read({"x": range(21), "y": [*classes * 10, "NA"]}, missing="drop")[1]) == 20


def test_class_gaps():
    path = TABLES / "class_gaps.csv"
    with pytest.warns(UserWarning, match="every row of 'placebo'"):
        core.read_table(path, "arm", missing="drop")
    X, y = core.read_table(path, "arm", positive="placebo", missing="fill")
    assert X["dose"][y == "placebo"].tolist() == [29.5] * 15


def test_thousands():
    with pytest.raises(core.TableError, match=r"'1\.022' in row 16"):
        core.read_table(TABLES / "thousands.csv", "y")
    X, _ = core.read_table(TABLES / "thousands.csv", "y", decimal=",")
    assert X["rent"].tolist() == [700 + 23 * k for k in range(40)]


@pytest.mark.parametrize("cells", [["1.022", "2.345"], ["1.022", "3"], ["250", "180.125"]])
def test_three_decimals_are_no_thousands(cells):
    assert read({"x": cells, "y": ["a", "b"]})[0]["x"].tolist() == [*map(float, cells)]


def test_threshold():
    fit = core.held_out(*core.read_table(TABLES / "threshold.csv", "y"))
    assert "x ≤ 1.3\n" in core.plot.held_out_tree(fit).layout.meta["spots"][0]["text"]
    assert fit.classes[int(fit.tree.predict([[1.3]])[0] > 0)] == "a"


def test_signs():
    fit = core.held_out(*core.read_table(TABLES / "signs.csv", "y"))
    assert pd.read_csv(io.BytesIO(to_csv(fit.nodes.astype(str))))["label"].tolist()[1:] == [-1, 1]


def test_balanced():
    fit = core.held_out(*core.read_table(TABLES / "balanced.csv", "y"), stratify=True)
    assert fit.pruning["cv_error"].tolist() == [0.5]


def test_encoding_agrees_with_pandas_and_leaves_out_what_is_no_feature():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "customerID": rng.permutation(9000)[:60],
            "name": [f"Ann {k}" for k in range(60)],
            "seen": "2024-03-01",
            "ship": "Ark",
            "port": rng.choice(["C", "Q", "S"], 60),
            "sex": rng.choice(["Male", "female", "male"], 60),
            "smokes": rng.choice(["no", "yes"], 60),
            "paid": rng.permutation(60),
            "y": rng.integers(2, size=60),
        }
    )
    X, _ = read(frame)
    expected = pd.get_dummies(frame[["port", "sex", "smokes"]], prefix_sep=" is ", dtype=float)
    assert list(X) == [*expected.columns[:3], "sex is female", "smokes is yes", "paid"]
    pd.testing.assert_frame_equal(X.drop(columns="paid"), expected[X.columns[:-1]])
    assert all(repr(name) in " ".join(X.attrs["notes"]) for name in frame.columns[:7])
    commonest = frame["port"].mode()[0]
    assert list(read(frame, features=["port"], max_words=1)[0]) == [f"port is {commonest}"]


def test_gaps_are_filled_or_kept_and_rows_without_a_label_are_counted():
    frame = {"x": [1, None, 4, np.inf, 99], "w": ["u", "v", "v", None, "u"], "y": [*"abab", None]}
    X, y = read(frame, missing="fill")
    assert X.to_dict("list") == {"x": [1, 2.5, 4, 2.5], "w is u": [1, 0, 0, 0]}
    assert (len(y), X.attrs["notes"][0]) == (4, "1 row(s) have no label, and are left out: row 6.")
    assert read(frame, missing="keep")[0].isna().sum().tolist() == [2, 1]


def test_a_stray_word_among_numbers_is_a_gap_with_a_note():
    X, _ = read({"x": [*range(20), "lost"], "y": [*"ab" * 10, "a"]}, missing="keep")
    assert X["x"].isna().tolist() == [False] * 20 + [True]
    assert "text among the numbers" in X.attrs["notes"][0]


@pytest.mark.parametrize(
    "dates",
    [["2023-01-01", "2024-07-02"], ["1 Jan 2023", "2 Jul 2024"], ["01/01/2023", "2024-07-02"]],
)
def test_dates_that_are_asked_for_become_years(dates):
    frame = {"on": dates, "y": ["a", "b"]}
    if "/" in dates[0]:
        with pytest.raises(core.TableError, match="not all of one form"):
            read(frame, features=["on"])
    else:
        assert read(frame, features=["on"])[0]["on (year)"].tolist() == [2023, 2024.5]


def test_day_and_month_are_never_guessed():
    with pytest.raises(core.TableError, match="day first or month first"):
        read({"on": ["01/02/2024", "03/04/2024"], "y": ["a", "b"]}, features=["on"])
    X, _ = read({"on": ["01/02/2023", "13/01/2023"], "y": ["a", "b"]}, features=["on"])
    assert (365 * (X["on (year)"] - 2023)).round(6).tolist() == [31, 12]


def test_a_numeric_label_can_be_cut():
    _, y = read({"x": [5, 6, 7], "quality": [3, 7, 8]}, "quality", at_least=7)
    assert y.tolist() == ["quality < 7", "quality ≥ 7", "quality ≥ 7"]
    assert sorted(set(y))[1] == "quality ≥ 7"


def test_the_rest_never_takes_the_name_of_a_class():
    classes = ["satisfied", "Not satisfied", "neutral"]
    _, y = read({"x": [5, 6, 7], "y": classes}, positive="satisfied")
    assert y.tolist() == ["satisfied", *["not satisfied (all the rest)"] * 2]


def test_a_made_up_name_never_hides_a_column():
    X, _ = read({"a": ["b", "c"], "a is b": [5, 6], "y": [0, 1]})
    assert X.to_dict("list") == {"a is b′": [1, 0], "a is b": [5, 6]}
