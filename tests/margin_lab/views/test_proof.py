"""The steps of the proof of [BS]: each step's claim, reached by another road."""

import itertools
import json
import math

import numpy as np
import pytest

from margin_lab.model.view import call
from margin_lab.views.catalogue import follow
from tests.margin_lab.views.test_near_far import numbers_in, open_link, simulated, trace

CRITICAL, HARMLESS = "-0.55,0.62,0.35,1,4", "0.55,-0.6,0.35,0.6,4"
REAL_BALANCE_R = "/proof?view=balance_r&constants=real"
BOUND = "/proof?view=balance_s&constants=real&side_chart=schedule"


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
        ("balance_s", 0, "approximation", "estimation"),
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
        names = (
            ("near term", "far term") if step == "balance_r" else ("approximation", "estimation")
        )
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


@pytest.mark.parametrize(
    "query",
    [
        "n=2000",
        "n=200000&gamma=0&contrast=1",
        "n=4&s=0.5&r=0.01&gamma=4&alpha=4",
        "s=0.05&r=0.01&gamma=4&alpha=0.2&boundary=circle",
        f"s=0.1&r=0.3&gamma=0.5&boundary=checker&d=3&noise={HARMLESS}",
    ],
)
def test_the_variance_chart_is_never_empty_and_keeps_the_lemma(query):
    _, _, (_, figure) = open_link(f"/proof?view=variance&{query}")
    limit, worst = (trace(figure, name).y for name in ("the lemma's limit", "worst far cell"))
    drawn = np.isfinite(worst)
    assert drawn.sum() > 5
    assert (worst[drawn] <= 1.01 * limit[drawn]).all()
    for sample in (one.y for one in figure.data if one.name == "this sample"):
        assert not (sample > 1.0001 * worst).any()


def test_the_samples_variance_is_the_chance_of_disagreeing_on_far_cells():
    report, sentence, _ = open_link("/proof?view=variance&s=0.1&r=0.15&n=500&tau=3")
    wrong, cost, _, far = simulated(report)
    assert numbers_in(sentence)[2] == pytest.approx(1 / cost[wrong & far].mean(), rel=0.02)
    assert "tau" not in {one.name for one in follow("/proof?view=variance")[1].view.link_controls}
    assert "no cell is far" in open_link("/proof?view=variance&s=1&r=1")[1]


@pytest.mark.parametrize(("gamma", "alpha"), [(0, 0.5), (0, 4), (1, 1), (4, 0.2)])
def test_the_drawn_sum_has_all_three_terms_and_lies_above_the_true_risk(gamma, alpha):
    for n, s in itertools.product((4, 200_000), (0.1, 0.9)):
        address = f"{REAL_BALANCE_R}&n={n}&s={s}&gamma={gamma}&alpha={alpha}"
        report, sentence, (_, figure) = open_link(address)
        terms = [trace(figure, name).y for name in ("approximation", "near term", "far term")]
        total = trace(figure, "their sum")
        assert total.y == pytest.approx(sum(terms))
        assert total.y.min() > report.excess_risk
        allowed = total.y[(total.x >= s) & (total.x <= report.largest_r)]
        assert 0.6 * allowed.min() < report.least_total <= allowed.min() * (1 + 1e-6)
        assert ("says nothing" in sentence) == (report.least_total >= 1)
        assert any(one.name == "balanced" for one in figure.data) == (gamma > 0)
        low, high = 10 ** np.array(figure.layout.yaxis.range)
        assert low < report.excess_risk < report.least_total < high


def test_near_plus_far_says_when_no_r_is_allowed():
    report, sentence, _ = open_link(f"{REAL_BALANCE_R}&s=1&boundary=circle&circle_radius=0.15")
    assert report.largest_r < 1
    assert "no r will do" in sentence


@pytest.mark.parametrize(
    "query",
    [
        "tau=1",
        "d=4",
        "d=10",
        "gamma=0.05&alpha=4&tau=10",
        "gamma=4&alpha=0.2&d=10",
        "boundary=circle&circle_radius=0.15",
    ],
)
def test_the_first_useful_n_is_marked_and_the_true_risk_runs_under_the_proved_bound(query):
    report, sentence, (sides, figure) = open_link(f"{BOUND}&{query}")
    details = follow(BOUND)[1].view.details(report)
    (mark,) = figure.layout.annotations
    proved, true = trace(figure, "proved bound"), trace(figure, "true mean risk")
    assert mark.x == pytest.approx(math.log10(proved.x[proved.y < 1].min()), abs=1e-5)
    assert figure.layout.xaxis.range[0] < mark.x < figure.layout.xaxis.range[1]
    table = report.true_risks
    assert ((table["least_bound"] < 1) == (table["n"] >= report.first_useful_n)).all()
    drawn = np.isfinite(true.y)
    assert (true.y[drawn] < table["least_bound"][drawn]).all()
    assert true.x[drawn].max() > report.first_useful_n
    assert ("only up to" in details) == np.isnan(table["excess_risk"].iloc[-1])
    for below in (one for one in figure.data if one.name == "true, lower still"):
        marked = table.set_index("n").loc[below.x]
        assert (marked["excess_risk"] < below.y).all()
        assert (below.y < marked["least_bound"]).all()
    assert report.risk_at_first_useful_n == true.y[true.x == report.first_useful_n][0]
    (quantile,) = (one for one in figure.data if str(one.name).endswith("% quantile"))
    assert float(quantile.name.partition("%")[0]) / 100 == pytest.approx(
        table["level"][0], abs=0.01
    )
    assert not (quantile.y >= table["least_bound"]).any()
    assert report.quantile_at_first_useful_n == quantile.y[true.x == report.first_useful_n][0]
    best = trace(sides, "best allowed s")
    assert f"s ≈ {best.y[best.x == report.first_useful_n][0]:.2g}." in details
    late = proved.x >= report.first_scheduled_n
    slopes = -np.diff(np.log(proved.y[late])) / np.diff(np.log(proved.x[late]))
    assert slopes == pytest.approx(report.rate)
    assert f"{report.rate:.3f}" in sentence


def test_a_bound_that_is_never_proved_is_in_no_legend():
    _, sentence, figures = open_link(f"{BOUND}&d=10&gamma=0.05&alpha=4")
    assert sentence.startswith("No n")
    names = {one.name for figure in figures for one in figure.data}
    assert not names & {"proved bound", "true mean risk", "allowed s", "best allowed s"}


def test_theorems_decline_without_their_assumptions():
    for query, reason in ((f"noise={CRITICAL}", "lower control"), ("gamma=0", "γ = 0")):
        _, link = follow(f"{BOUND}&{query}")
        assert reason in call(link.view.unavailable, link.settings)


@pytest.mark.parametrize(
    "query",
    ["n=200000&s=0.9&gamma=0&alpha=0.5", "n=4&s=0.1&gamma=4&alpha=4", "constants=one&s=1"],
)
def test_every_term_in_the_legend_is_on_the_chart(query):
    _, _, (_, figure) = open_link(f"{REAL_BALANCE_R}&{query}")
    low, high = 10.0 ** np.array(figure.layout.yaxis.range)
    for name in ("approximation", "near term", "far term", "their sum"):
        assert any(low < height < high for height in trace(figure, name).y)


@pytest.mark.parametrize("constants", ["one", "real"])
def test_the_chart_of_s_against_n_passes_through_the_balanced_s_and_marks_the_setting(constants):
    address = f"/proof?view=balance_s&side_chart=schedule&constants={constants}&n=5000&s=0.3"
    report, _, (figure, _) = open_link(address)
    line, mark = trace(figure, "balanced s<sub>n</sub>"), trace(figure, "this n and s")
    on_line = np.exp(np.interp(np.log(5000), np.log(line.x), np.log(line.y)))
    assert on_line == pytest.approx(report.balanced_s)
    assert (*mark.x, *mark.y) == (5000, 0.3)
