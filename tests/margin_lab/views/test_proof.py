"""The steps of the proof of [BS]: each step's claim, reached by another road."""

import itertools
import json

import numpy as np
import pytest

from margin_lab.model.view import call
from margin_lab.views.catalogue import follow
from tests.margin_lab.views.test_near_far import numbers_in, open_link, trace


def test_the_proof_opens_on_one_setting_that_shows_each_idea():
    topic, _ = follow("/proof")
    assert topic.numbered
    split, variance, in_r, in_s = (open_link(f"/proof?view={view.key}")[0] for view in topic.views)
    assert split.excess_risk == variance.excess_risk == in_r.excess_risk
    assert split.near_risk > split.far_risk > 0
    assert variance.sample_ratio <= variance.worst_ratio <= variance.limit
    assert in_r.s < in_r.balanced_r < 1
    assert in_r.least_total < 1
    assert in_s.balance.allowed[0] < in_s.balanced_s < in_s.balance.allowed[1]
    assert "**−0.444**" in open_link("/proof?view=balance_s")[1]


@pytest.mark.parametrize("step", ["balance_r", "balance_s"])
def test_the_guide_is_labelled_and_never_called_the_bound(step):
    for constants, said, unsaid in (("one", "guide", "bound"), ("real", "bound", "guide")):
        _, sentence, figures = open_link(f"/proof?view={step}&constants={constants}")
        labels = [[one.layout.title.text, *(part.name for part in one.data)] for one in figures]
        for words in (sentence, json.dumps(labels).replace("boundary", "")):
            assert said in words
            assert unsaid not in words


@pytest.mark.parametrize(("alpha", "gamma"), [(1, 1), (0.2, 4), (4, 0.3)])
def test_the_drawn_terms_of_the_guide_cross_where_the_sentence_says(alpha, gamma):
    query = f"alpha={alpha}&gamma={gamma}&n=20000&s=0.1"
    for step, chart, rising, falling in (
        ("balance_r", 1, "near term", "far term"),
        ("balance_s", 0, "approx.", "estimation"),
    ):
        _, sentence, figures = open_link(f"/proof?view={step}&{query}")
        up, down = (trace(figures[chart], name) for name in (rising, falling))
        assert (np.diff(up.y) > 0).all()
        assert (np.diff(down.y) < 0).all()
        crossing = np.exp(np.interp(0, np.log(up.y / down.y), np.log(up.x)))
        assert numbers_in(sentence.partition("balance at")[2])[0] == pytest.approx(
            crossing, rel=0.005
        )
        assert trace(figures[chart], "balanced").x[0] == pytest.approx(crossing)


@pytest.mark.parametrize("constants", ["one", "real"])
@pytest.mark.parametrize(
    "query",
    [
        "s=1",
        "s=1&n=200000&gamma=4&alpha=0.2&r=0.01",
        "s=1&n=200000&gamma=0.05&alpha=4&r=1",
        "s=0.02&n=4&gamma=4&alpha=4&d=10",
        "s=0.5&n=200000&gamma=0.05&alpha=0.2&contrast=1&width=0.05",
    ],
)
def test_what_a_balancing_step_describes_is_on_its_chart(query, constants):
    for step, chart in (("balance_r", 1), ("balance_s", 0)):
        report, _, figures = open_link(f"/proof?view={step}&constants={constants}&{query}")
        figure, balance = figures[chart], report.balance
        across, up = figure.layout.xaxis.range, figure.layout.yaxis.range
        assert across[0] < np.log10(balance.balanced) < across[1]
        names = ("near term", "far term") if step == "balance_r" else ("approx.", "estimation")
        for line in (trace(figure, name) for name in (*names, "their sum")):
            height = np.interp(np.log10(balance.balanced), np.log10(line.x), np.log10(line.y))
            assert up[0] < height < up[1]
        if step == "balance_r":
            assert all(up[0] < np.log10(one) < up[1] for one in (report.near_term, report.far_term))
        has_range = any(one.name.startswith("allowed") for one in figure.data)
        assert has_range == (balance.allowed[0] <= balance.allowed[1])


def test_the_last_step_quotes_the_slopes_that_it_draws():
    for alpha, gamma, d in itertools.product((0.2, 1, 2, 4), (0, 1, 4), (2, 10)):
        _, sentence, (_, chart) = open_link(
            f"/proof?view=balance_s&alpha={alpha}&gamma={gamma}&d={d}"
        )
        lines = (trace(chart, name) for name in ("with the split", "without it"))
        rate, unsplit = (-np.polyfit(np.log(one.x), np.log(one.y), 1)[0] for one in lines)
        assert f"**−{rate:.3f}**" in sentence
        assert ("fast rate" in sentence) == (rate > 0.5 + 1e-9)
        assert ("gains nothing" if gamma == 0 else f"gives −{unsplit:.3f}") in sentence


def test_the_steps_that_need_lower_control_say_so():
    topic, link = follow("/proof?noise=-0.55,0.62,0.35,1,4")
    assert topic.views[0].unavailable is None
    assert all("lower control" in call(view.unavailable, link.settings) for view in topic.views[1:])
