"""The numbers in the sentences, reached by simulation or by hand."""

import re

import numpy as np
import pytest

import core
from ui import presets
from ui.compute import compute
from ui.topics import DEFAULTS
from ui.view import Result
from ui.views import assumptions, curves, histogram, margins, near_far, rates, theorems, trees


def say(view, **values):
    result = compute(view, DEFAULTS | values)
    return view.takeaway(result), result


def bold_numbers(sentence):
    bold = " ".join(re.findall(r"\*\*(.+?)\*\*", sentence))
    return [float(number) for number in re.findall(r"\d+\.?\d*", bold.replace(",", ""))]


def simulated_excess(P, rule):
    X, _ = P.sample(400_000, seed=99)
    signal = 2 * P.eta(X) - 1
    return np.mean(np.abs(signal) * (rule.predict(X) != np.sign(signal)))


def test_bayes_risk_is_the_error_of_the_bayes_rule():
    sentence, result = say(margins.ETA, boundary="wave", gamma=0.5, noise=(presets.CRITICAL,))
    X, y = result.P.sample(400_000, seed=1)
    error = np.mean(np.where(result.P.eta(X) > 0.5, 1, -1) != y)
    assert bold_numbers(sentence) == [pytest.approx(100 * error, abs=0.25)]
    assert "lower control fails" in sentence


@pytest.mark.parametrize("d", [2, 3])
def test_histogram_risk_and_empty_cells(d):
    sentence, result = say(histogram.CELLS, d=d, s=0.4, n=100, boundary="circle")
    assert bold_numbers(sentence) == [pytest.approx(simulated_excess(result.P, result.rule), 0.02)]
    in_slice = (np.abs(result.X[:, 2:]) < 0.2).all(axis=1)
    counts = np.histogram2d(*result.X[in_slice, :2].T, bins=5, range=[(-1, 1)] * 2)[0]
    assert f"{np.sum(counts == 0)} empty" in sentence
    assert ("slice" in sentence) == (d > 2)


def test_the_gap_below_half_a_side_is_reported_only_when_it_is_there():
    assert "in neither" in say(near_far.SPLIT, s=0.25, r=0.03)[0]
    assert "every cell is in at least one" in say(near_far.SPLIT, s=0.25, r=0.125)[0]
    assert "only r ≥ s/2 guarantees" in say(near_far.SPLIT, s=0.25, r=0.12)[0]


def test_tree_size_and_risk():
    sentence, result = say(trees.LEAVES, penalty=0.004)
    tree = core.PrunedTree(penalty=0.004).fit(result.X, result.y)
    leaves, risk = bold_numbers(sentence)
    assert leaves == len(set(tree.apply(result.X)))
    assert risk == pytest.approx(simulated_excess(result.P, tree), rel=0.03)


def test_the_truly_best_tree_is_the_best_of_the_sequence():
    sentence, result = say(trees.ERRORS, n=100)
    each = [result.tree.at_step(step) for step in range(len(result.table))]
    best = min(each, key=lambda tree: core.excess_risk(result.P, tree).value)
    assert bold_numbers(sentence)[0] == best.n_leaves_


def test_critical_noise_takes_the_guarantee_away():
    assert bold_numbers(say(rates.RANKING, noise=(presets.HARMLESS,))[0]) == [0.444]
    sentence, _ = say(rates.RANKING, noise=(presets.CRITICAL,))
    assert "0.444 is lost" in sentence
    assert bold_numbers(sentence) == [pytest.approx(2 * 1.5 / (2 * 2.5 + 2 * 1.5))]


@pytest.mark.parametrize(
    ("name", "histogram_exponent", "rival", "exponent"),
    [
        ("vs SVM", 4 / 9, "svm", 2 / 5),
        ("vs plug-in", 4 / 9, "plug_in", 1 / 3),
        ("vs dense plug-in", 1.4 / 3.9, "plug_in", 1.4 / 4),
        ("vs uniform tree", 4 / 9, "tree", 1 / 2),
        ("vs adaptive tree", 4 / 9, "tree", 2 / 5),
        ("vs minimax", 4 / 9, "plug_in", 2 / 5),
        ("no lower control", 2 / 5, "plug_in", 2 / 5),
    ],
)
def test_comparisons_of_section_4(name, histogram_exponent, rival, exponent):
    values = next(preset.values for preset in rates.COMPARISONS if preset.name == name)
    sentence, result = say(rates.WINNERS, **values)
    assert result.here["histogram"] == pytest.approx(histogram_exponent)
    assert result.here[rival] == pytest.approx(exponent)
    assert result.here["lead"] == pytest.approx(abs(histogram_exponent - exponent))
    assert ("**Histogram** leads" in sentence) == (histogram_exponent > exponent)


def test_the_histogram_beats_the_dense_plug_in_rule_just_where_the_paper_says():
    _, result = say(rates.WINNERS, rates=("histogram", "plug_in_dense"))
    both = result.table.dropna(subset="plug_in")
    expected = both["alpha"] < both["gamma"] / (1 + both["gamma"]) - 1e-9
    assert expected.any()
    assert ((both["winner"] == "histogram") == expected).all()


def test_failures_are_marked_where_they_are():
    _, result = say(assumptions.CHECKLIST, noise=(presets.CRITICAL, presets.HARMLESS))
    (mark,) = (t for t in assumptions.CHECKLIST.charts[0](result).data if t.name == "fails here")
    assert (*mark.x, *mark.y) == presets.CRITICAL.center


def test_the_bound_first_says_something_where_the_table_does():
    _, result = say(theorems.BOUND)
    table = result.table
    useful = table["condition_9"] & table["condition_10"] & (table["bound"] < 1)
    assert (useful == (table["n"] >= result.theorem.first_useful_n())).all()
    assert useful.any()
    assert not useful.all()


def test_theorems_decline_without_their_assumptions():
    critical = Result(P=core.MarginDistribution(noise=(presets.CRITICAL,)), gamma=1)
    assert "lower control" in theorems.BOUND.unavailable(critical)
    assert "γ = 0" in theorems.BOUND.unavailable(
        Result(P=core.MarginDistribution(gamma=0), gamma=0)
    )


def test_the_slope_is_that_of_the_family():
    sentence, _ = say(curves.EXACT, alpha=2.0)
    assert bold_numbers(sentence) == [pytest.approx(3 / 5, abs=0.01), 0.545]
    assert "kinder" in sentence
