import numpy as np
import pandas as pd
import pytest

from core.analysis.held_out import held_out
from core.data.bundled import BUNDLED_DATA

RNG = np.random.default_rng(0)
X = pd.DataFrame({"age": RNG.uniform(20, 80, 400), "income": RNG.normal(3e4, 5e3, 400)})
y = np.where((X["age"] > 60) ^ (RNG.random(400) < 0.05), "yes", "no")


def test_results_are_in_the_datas_names_and_units():
    result = held_out(X, y)
    assert (result.classes, result.variables) == (("no", "yes"), ("age",))
    assert result.nodes["threshold"][0] == pytest.approx(60, abs=1)
    assert result.nodes["label"][1:].tolist() == ["no", "yes"]
    assert result.pruning.query("selected")["leaves"].tolist() == [2]
    assert result.is_test[y == "yes"].mean() == pytest.approx(0.25, abs=0.005)
    errors = result.errors.set_index("method")
    assert errors.loc["majority", "errors"] == np.sum(y[result.is_test] == "yes")
    assert errors.loc["tree", "high"] < errors.loc["majority", "low"]


def test_cells_and_errors_can_be_redone_from_the_edges():
    result = held_out(X, y, s=0.3)
    edges, test = list(result.histogram.edges.values()), result.is_test
    signs = np.where(y == "yes", 1, -1)
    votes = np.histogramdd(X[~test].to_numpy(), edges, weights=signs[~test])[0]
    for cell in result.histogram.cells.itertuples():
        assert votes[cell.cell] == cell.positives - cell.negatives
    places = tuple(np.digitize(X[name][test], e[1:-1]) for name, e in zip(X, edges, strict=True))
    assert result.errors["errors"][1] == np.sum((votes[places] >= 0) != (signs[test] > 0))


def test_the_ends_of_an_interval_solve_wilsons_equation():
    for row in held_out(X, y).errors.itertuples():
        for end in (row.low, row.high):
            z = abs(row.error - end) / np.sqrt(end * (1 - end) / row.rows)
            assert z == pytest.approx(1.959964)


def test_held_out_rows_have_no_say_in_the_fit():
    first = held_out(X, y, seed=5)
    moved = X.copy()
    moved[first.is_test] *= 1000
    second = held_out(moved, y, seed=5)
    pd.testing.assert_frame_equal(first.pruning, second.pruning)
    np.testing.assert_equal(first.histogram.edges, second.histogram.edges)


def test_many_features_need_a_choice_for_the_histogram():
    data = BUNDLED_DATA["wine"]
    assert held_out(*data.load()).errors["method"].tolist() == ["majority", "tree"]
    assert held_out(*data.load(), histogram_features=data.plane).histogram.features == data.plane


@pytest.mark.parametrize("scale", [0, 1, 1e150, 5e-324])
def test_tiny_tables_constant_columns_and_extreme_values(scale):
    result = held_out([[-scale, 7], [-scale, 7], [scale, 7], [scale, 7]], [0, 0, 1, 1], s=1)
    assert result.errors["errors"][:2].tolist() == [1, 0 if scale else 1]
    assert result.histogram.edges["x2"].tolist() == [7, 7]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"X": X * 1e300}, "'age' of X must hold numbers within"),
        ({"X": X.assign(income=np.nan)}, "'income'.*got nan"),
        ({"X": X.assign(income="high")}, "table of numbers"),
        ({"X": np.zeros((400, 1001))}, "p from 1 to 1000"),
        ({"y": y[1:]}, "shape"),
        ({"y": np.zeros(400)}, "two classes; got 1"),
        ({"y": np.arange(400) == 0}, "2 rows of each class"),
        ({"s": 0}, "s must"),
        ({"test_share": 1}, "test_share must"),
        ({"histogram_features": ["height"]}, "histogram_features must"),
    ],
)
def test_refusals(changes, message):
    with pytest.raises(ValueError, match=message):
        held_out(**{"X": X, "y": y, **changes})
