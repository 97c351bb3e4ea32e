"""Each refusal names its cause and column, and the way on that it offers works."""

import io
import pickle

import pytest

import core
from core.data.errors import TableError
from core.data.read import read_table
from core.data.table import parse_table

GOOD = "x,y\n1,a\n2,b\n"
REFUSALS = [
    (GOOD + ",a\n", "missing", "x", {"missing": "drop"}, [1, 2]),
    (GOOD + "3,N/A\n", "missing", "y", {"missing": "drop"}, [1, 2]),
    (GOOD + "#DIV/0!,a\n", "missing", "x", {"missing": "drop"}, [1, 2]),
    ("x,z,y\n1,0,\n2,1,\n", "empty", "y", {"label": "z", "features": ["x"]}, [1, 2]),
    (GOOD + "-inf,a\n", "infinite", "x", {"missing": "drop"}, [1, 2]),
    (GOOD + "1e999,a\n", "infinite", "x", {"missing": "drop"}, [1, 2]),
    ("x,t,y\n1,u,a\n2,v,b\n", "text", "t", {"features": ["x"]}, [1, 2]),
    ("x,t,y\n1,31.01.2024,a\n2,01.02.2024,b\n", "date", "t", {"features": ["x"]}, [1, 2]),
    ("x,t,y\n1,,a\n2,,b\n", "empty", "t", {"features": "x"}, [1, 2]),
    ("x,x,y\n1,3,a\n2,4,b\n", "repeated_name", "x", {"features": ["x (column 2)"]}, [3, 4]),
    (",x,y\n0,1,a\n1,2,b\n", "unnamed", "column 1", {"features": ["x"]}, [1, 2]),
    (GOOD + "X,Y\n3,a\n", "repeated_header", None, {"bad_rows": "drop"}, [1, 2, 3]),
    ("x;z;y\n1;0,5;a\n2;3;b\nSmith, 2020\n", "ragged", None, {"bad_rows": "drop"}, [1, 2]),
    (GOOD + "3\n", "ragged", None, {"bad_rows": "drop"}, [1, 2]),
    ("x,y\n0,5,a\n1,a\n2,b\n", "ragged", None, {"bad_rows": "drop"}, [1, 2]),
    (GOOD + "3,c\n", "many_classes", "y", {"positive": "C"}, [1, 2, 3]),
    ("x,z,y\n1,0,7\n2,1,7.0\n", "one_class", "y", {"label": "z"}, [1, 2]),
    ("x,y\n999,a\n1.022,b\n", "decimal", "x", {"decimal": ","}, [999, 1022]),
    ("x,z,y\n1,5%,a\n2,0.07,b\n", "units", "z", {"features": ["x"]}, [1, 2]),
    ("x,z,y\n1,$5,a\n2,€7,b\n", "units", "z", {"features": ["x"]}, [1, 2]),
    ("x,y\n1,3\n2,5\n3,8\n", "many_classes", "y", {"at_least": 5}, [1, 2, 3]),
    ("x,y\n1,a\n2,?\n", "missing", "y", {"spelling": "exact"}, [1, 2]),
    ("x,y\nu,a\nv,b\n", "text", "x", {"text": "encode"}, [1, 0]),
    ("x;y\n1,234;a\n2;b\n", "decimal", "x", {"decimal": ","}, [1.234, 2]),
    ('x,y\n"1,234",a\n2,b\n', "decimal", "x", {"decimal": "."}, [1234, 2]),
    ("x;y\n1.234;a\n2;b\n", "decimal", "x", {"decimal": ","}, [1234, 2]),
    ("x;z;y\n1;0,5;a\n2;0.5;b\n", "decimal", "z", {"features": ["x"]}, [1, 2]),
    ("1.5,a\n2,b\n", "no_header", None, {"header_row": 0, "label": "column 2"}, [1.5, 2]),
    ("A\nB\nC\nx  y\n1  a\n2  b\n", "separator", None, {"separator": " "}, [1, 2]),
    ("x\ty\n150\ta\n25.000\tb\n", "decimal", "x", {"decimal": ","}, [150, 25000]),
    ("x,y\n150,a\n25.000,b\n", "decimal", "x", {"decimal": "."}, [150, 25]),
    ("x,y\n5 kg,a\n500 g,b\n", "text", "x", {"column_types": {"x": "number"}}, [5, 500]),
    ("x,z\n1,a\n2,b\n", "unknown_column", "y", {"label": "z"}, [1, 2]),
]


@pytest.mark.parametrize(("text", "cause", "column", "way_on", "values"), REFUSALS)
def test_a_refusal_offers_a_way_on_that_works(text, cause, column, way_on, values):
    with pytest.raises(TableError) as caught:
        read_table(io.StringIO(text), "y")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.cause, error.column) == (cause, column)
    assert column is None or column in error.problem.lower()
    assert f"{next(iter(way_on))}=" in error.remedy
    assert "=" not in error.problem
    X, y = read_table(io.StringIO(text), **{"label": "y", **way_on})
    assert X.iloc[:, 0].tolist() == values
    assert y.nunique() == 2


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_an_encoding_is_never_guessed(encoding):
    data = "größe,y\n1,a\n2,b\n".encode(encoding)
    with pytest.raises(TableError, match="encoding="):
        read_table(io.BytesIO(data), "y")
    assert list(read_table(io.BytesIO(data), "y", encoding=encoding)[0]) == ["größe"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (" \n,,\n", "empty"),
        ("x,y\n", "empty"),
        ('x,y\n1,a\n2,"b\n3,a\n', "quotes"),
        ('x,y\n1,"a\n2,b\n3,"a\n', "quotes"),
        ("x,y\n1,\ud800\n", "encoding"),
        ("x,y\n1,\0\n", "encoding"),
        pytest.param("x," * 50_001, "too_wide", id="wide"),
        ("x,y,y\n1,a,a\n2,b,b\n", "repeated_name"),
    ],
)
def test_broken_files(text, cause):
    with pytest.raises(TableError) as caught:
        read_table(io.StringIO(text), "y")
    assert caught.value.cause == cause


def test_dropped_rows_are_reported_by_their_number_in_the_file():
    table = parse_table(io.StringIO("Title\nx,y\n1,a\n\n2\nx,y\n3,b\n"), bad_rows="drop")
    assert (table.body.rows.tolist(), table.body.bad_rows.tolist()) == ([3, 7], [5, 6])


def test_one_class_against_the_rest():
    _, y = read_table(io.StringIO("x,y\n1,0\n2,1.0\n3,2\n4,1\n"), "y", positive=1.0)
    assert y.tolist() == ["not 1", "1", "not 1", "1"]


@pytest.mark.parametrize(
    "options",
    [
        {"encoding": "klingon"},
        {"separator": "::"},
        {"decimal": ";"},
        {"header_row": -1},
        {"header_row": 9},
        {"header_row": [1, 9]},
        {"skip_rows": 2},
        {"skip_rows": [0]},
        {"column_types": ["x"]},
        {"column_types": {"x": "float"}},
        {"column_types": {"z": "number"}},
        {"column_types": {"x": "label"}},
        {"bad_rows": "keep"},
        {"missing": "guess"},
        {"text": "drop"},
        {"max_words": 0},
        {"spelling": "any"},
        {"at_least": 1},
        {"units_row": "yes"},
        {"sheet": "Data"},
        {"label": 1},
        {"label": None},
        {"features": []},
        {"features": ["x", "X"]},
        {"features": ["y"]},
        {"positive": "c"},
    ],
)
def test_bad_arguments_are_named(options):
    with pytest.raises(core.InputError, match=next(iter(options))):
        read_table(io.BytesIO(GOOD.encode()), **{"label": "y", **options})
