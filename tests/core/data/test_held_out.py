import io
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import core
from core import held_out, held_out_plane, read_table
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
    wine = read_table(io.BytesIO(BUNDLED_DATA["wine"].csv()), "cultivar", positive="class_1")
    assert held_out(*wine).errors["method"].tolist() == ["majority", "tree"]
    assert held_out(*wine, histogram_features=["hue"]).histogram.features == ("hue",)
    assert held_out(X[["income", "age"]], y, histogram_features=1).histogram.features == ("age",)


def test_gaps_are_filled_from_the_training_rows_alone():
    test, gaps = held_out(X, y).is_test, np.arange(400) % 7 == 0
    holed = X.assign(income=np.where(test, 1e9, X["income"]), flag=(X["age"] > 30) * 1.0)
    holed.loc[gaps, ["income", "flag"]] = np.nan
    seen = held_out(holed, y, missing="fill").X
    assert set(seen["income"][gaps]) == {X["income"][~test & ~gaps].median()}
    assert set(seen["flag"][gaps]) == {1}
    assert holed["income"].isna().sum() == gaps.sum()


@pytest.mark.parametrize("each", [3, 7, 20, 31])
def test_stratified_folds_give_a_single_leaf_on_even_classes_one_half(each):
    result = held_out(np.zeros((2 * each, 1)), ["a", "b"] * each, stratify=True)
    assert result.pruning["cv_error"].tolist() == [0.5]


@pytest.mark.parametrize(("low", "step"), [("0.1", "0.1"), ("2019.3", "0.07"), ("-7.7", "1.1")])
def test_a_value_on_an_edge_is_in_the_cell_after_it(low, step):
    edges = [float(Fraction(low) + k * Fraction(step)) for k in range(11)]
    values = np.repeat(edges, 12)[:, None]
    labels = np.repeat([*[0, 1] * 5, 1], 12)
    histogram = held_out(values, labels, s=0.2).histogram
    assert histogram.edges["x1"].tolist() == edges
    assert (histogram.predict(values) == 2 * labels - 1).all()


@pytest.mark.parametrize("rule", ["tree", "histogram"])
@pytest.mark.parametrize("d", [1, 2, 4])
def test_a_planes_boxes_hold_its_rows_and_say_what_the_rule_says(rule, d):
    points = np.random.default_rng(d).uniform(10, 30, (600, d))
    fit = held_out(points, ((points - 20) ** 2).mean(axis=1) < 30, s=0.6)
    plane = held_out_plane(fit, rule)
    rows = fit.X[plane.rows]
    across, up = (rows[name].to_numpy() for name in (plane.features * 2)[:2])
    predicts_positive = getattr(fit, rule).predict(rows.to_numpy()) > 0
    for box in plane.boxes.itertuples():
        inside = (box.left <= across) & (across <= box.right) & (box.bottom <= up) & (up <= box.top)
        assert inside.sum() == box.negatives + box.positives
        assert (predicts_positive[inside] == box.label).all()
    assert plane.boxes[["negatives", "positives"]].to_numpy().sum() == len(rows)
    assert bool(plane.others) == (d > 2)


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
        ({"missing": "drop"}, "missing must"),
        ({"histogram_features": 11}, "histogram_features must"),
        ({"s": 0}, "s must"),
        ({"test_share": 1}, "test_share must"),
        ({"histogram_features": ["height"]}, "histogram_features must"),
    ],
)
def test_refusals(changes, message):
    with pytest.raises(core.InputError, match=message):
        held_out(**{"X": X, "y": y, **changes})


def test_the_result_prints_its_errors_and_the_top_of_its_tree_in_the_users_words():
    file = io.BytesIO(BUNDLED_DATA["digits"].csv())
    pixels, digits = read_table(file, label="digit", at_least=5)
    fit = held_out(pixels, digits, histogram_features=3)
    lines = repr(fit).splitlines()
    assert len(lines) < 20 < fit.tree.n_leaves_
    assert lines[0] == "HeldOut: digit ≥ 5 against digit < 5, from 64 features"
    is_wrong = fit.tree.predict(pixels.to_numpy()) != np.where(digits == "digit ≥ 5", 1, -1)
    assert lines[4].split()[:2] == ["tree", f"{is_wrong[fit.is_test].mean():.1%}"]
    assert lines[6].split()[:2] == [pixels.columns[fit.tree.nodes_.column[0]], "<="]
    for rule in ("tree", "histogram"):
        plane = core.held_out_plane(fit, rule)
        rows = plane.boxes[["negatives", "positives"]].to_numpy().sum()
        assert repr(plane).startswith(
            f"<HeldOutPlane of the {rule} over {' and '.join(plane.features)}: "
            f"{len(plane.boxes)} boxes, {rows:,} training rows, in a slice along "
        )


def test_long_names_and_control_characters_do_not_stretch_the_printed_result():
    table = pd.DataFrame({"a\n" * 500: np.arange(20)})
    fit = held_out(table, ["\x1b[2J"] * 10 + ["b" * 500] * 10)
    for text in (repr(fit), repr(core.held_out_plane(fit))):
        assert len(text.splitlines()) < 10
        assert all(line.isprintable() and len(line) < 150 for line in text.splitlines())
