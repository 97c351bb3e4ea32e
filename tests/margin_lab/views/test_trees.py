"""The trees page: sentence, slider, table and charts all speak of one tree."""

import re
from dataclasses import replace

import numpy as np
import pytest

import core
from core.plot import style
from margin_lab.model.view import call
from margin_lab.model.words import figure, leaf_count
from margin_lab.views import catalogue, trees


def shown(query):
    _, link = catalogue.follow(f"/trees?{query}")
    report = call(link.view.compute, link.settings)
    return link.view.sentence(report), report


def bold_numbers(sentence):
    bold = " ".join(re.findall(r"\*\*(.+?)\*\*", sentence))
    return [float(number) for number in re.findall(r"\d+\.?\d*", bold.replace(",", ""))]


@pytest.mark.parametrize("view", ["leaves", "errors"])
@pytest.mark.parametrize("rest", ["", "&boundary=formula", "&d=3&criterion=misclassification"])
def test_the_sentence_and_the_table_are_of_the_tree_that_is_drawn(view, rest):
    sentence, report = shown(f"view={view}&penalty=0.003{rest}")
    tree = core.PrunedTree(0.003, criterion=report.tree.criterion).fit(report.X, report.y)
    X, _ = report.P.sample(200_000, seed=99)
    signal = 2 * report.P.eta(X) - 1
    simulated = np.mean(np.abs(signal) * (tree.predict(X) != np.sign(signal)))
    leaves, risk = bold_numbers(sentence)
    assert leaves == len(set(tree.apply(report.X)))
    assert risk == pytest.approx(simulated, rel=0.03)
    assert report.sequence.query("selected")["leaves"].tolist() == [leaves]
    assert ("slice" in sentence) == ("d=3" in rest)
    marker = style.parts(trees.error_curves(report))["layout"]["annotations"][0]
    assert 10 ** marker["x"] == pytest.approx(leaves)


@pytest.mark.parametrize("penalty", ["cv", "0", "0.003", "0.0031234", "1"])
@pytest.mark.parametrize("view", [trees.LEAVES, trees.ERRORS])
def test_slider_and_sentence_give_the_same_penalty(view, penalty):
    sentence, report = shown(f"view={view.key}&penalty={penalty}")
    stops = view.stops(report)
    printed, leaves = stops.labels[stops.place].split(" · ")
    assert f"penalty of {printed} " in sentence
    assert f"**{leaves}**" in sentence
    assert penalty in ("cv", printed)
    assert list(stops.values) == sorted(set(stops.values))


@pytest.mark.parametrize("query", ["n=4", "n=4&seed=3", "n=300", "n=5000&gamma=3"])
def test_each_stop_gives_the_tree_on_its_label(query):
    _, report = shown(query)
    stops = trees.LEAVES.stops(report)
    assert len(stops.values) == len(report.sequence)
    assert report.leaves == core.PrunedTree().fit(report.X, report.y).n_leaves_
    for value, label in zip(stops.values, stops.labels, strict=True):
        assert 0 <= value <= 1
        assert label.endswith(f" · {leaf_count(report.tree.with_penalty(value).n_leaves_)}")


def test_the_least_risk_and_the_choice_of_cross_validation_at_every_stop():
    _, report = shown("view=errors&n=100")
    each = [report.tree.at_step(step) for step in range(len(report.sequence))]
    risks = {tree.n_leaves_: core.excess_risk(report.P, tree).value for tree in each}
    best = min(risks, key=risks.get)
    for value in trees.ERRORS.stops(report).values:
        sentence, moved = shown(f"view=errors&n=100&penalty={value}")
        assert ("least of any" in sentence) == (moved.leaves == best)
        assert (f"{figure(risks[best])}, at {leaf_count(best)}" in sentence) == (
            moved.leaves != best
        )
        assert (f"picks {leaf_count(report.leaves)}" in sentence) == (moved.leaves != report.leaves)


def test_a_tree_is_not_beaten_by_a_risk_that_reads_the_same():
    _, report = shown("view=errors&penalty=0")
    close = replace(report, excess_risk=0.01952, best_excess_risk=0.01948)
    assert "the least in the sequence is slightly less" in trees.describe_errors(close)


def test_a_link_opens_a_branch_and_a_bad_one_is_set_aside():
    _, report = shown("penalty=0&branch=lr")
    ways = [
        one.get("value") for one in style.parts(trees.drawing(report))["layout"]["meta"]["spots"]
    ]
    assert ways[-2:] == ["L", ""]
    assert shown("branch=<b>")[1].branch == ""
