import math
import re

import numpy as np
import pandas as pd
import pytest

import core
from core.rules.tree import optimal as optimal_tree
from margin_lab.model.controls import distribution
from margin_lab.model.reports import as_one_table
from margin_lab.model.view import call
from margin_lab.views.catalogue import DEFAULTS
from margin_lab.views.variables import TOPIC, figure3

VIEWS = {view.key: view for view in TOPIC.views}
needs_solver = pytest.mark.skipif(
    not optimal_tree.optimal_tree_available(), reason="needs pycontree"
)


def show(key, rows=None, **settings):
    view, settings = VIEWS[key], DEFAULTS | settings
    result = call(view.compute, settings, rows=rows)
    sentence = view.sentence(result)
    assert not re.search(r"\bnan\b", sentence + (view.details(result) if view.details else ""))
    return result, sentence, [chart(result) for chart in view.plots]


def study(key, **settings):
    return call(VIEWS[key].study, DEFAULTS | settings)


def trace(chart, name):
    return next(one for one in chart.data if one.name == name)


@pytest.mark.parametrize("design", "1234")
def test_the_stated_risk_is_the_error_rate_on_fresh_points(design):
    result, sentence, _ = show("designs", design=design, p=5, design_n=200)
    X, y = result.design.sample(100_000, seed=99)
    stated = float(re.search(r"risk is (?:about )?\*\*([\d.]+)", sentence)[1])
    assert stated == pytest.approx((result.tree.predict(X) != y).mean(), abs=0.012)
    assert ("Monte Carlo" in sentence) == (design == "4")


def test_an_overgrown_tree_has_every_split_and_variable_accounted_for():
    result, sentence, (bars, _) = show("designs", selection="linear", per_leaf=0.0001)
    columns = [column for column in result.tree.nodes_.column if column >= 0]
    assert f"**{len(set(columns) - {0, 1})} of 98 irrelevant ones**" in sentence
    assert sum(trace(bars, "carries signal").x) == sum(column < 2 for column in columns)
    assert sum(trace(bars, "irrelevant").x) == sum(column >= 2 for column in columns)


def test_a_bare_root_is_called_one():
    _, sentence, _ = show("designs", selection="linear", per_leaf=0.2)
    assert "bare root" in sentence
    assert "**0.400**" in sentence  # Always +1 is wrong with chance ¼·0.7 + ¾·0.3.


@pytest.mark.parametrize("selection", ["cv", "linear", "margin", "vapnik", "minimum"])
@pytest.mark.parametrize("seed", range(2))
def test_the_oracle_marks_the_selected_tree_and_the_truly_best(selection, seed):
    settings = {"design": "3", "p": 10, "design_n": 50, "selection": selection, "seed": seed}
    result, sentence, (curves, _) = show("oracle", **settings)
    tree = show("designs", **settings)[0].tree
    steps = [tree.at_step(step) for step in range(len(tree.path_))]
    risks = [core.excess_risk(result.design, one).value for one in steps]
    assert list(trace(curves, "selected").x) == [tree.n_leaves_]
    assert trace(curves, "best").y[0] == pytest.approx(min(risks))
    assert ("does better" in sentence) == (risks[tree.step_] <= min(risks) + 1e-12)


def test_the_penalties_follow_their_formulas():
    _, sentence, (_, against_p) = show("penalties", leaves=4, design_n=100, p=30, c_p=2.0)
    assert f"**{4 * (math.log(200) + 2 * math.log(30)) / 100:.3g}**" in sentence
    assert f"**{math.sqrt(4 * math.log(100) / 100) + 0.04:.3g}**" in sentence
    assert f"**{math.log(200 * 1000**2) / math.log(200 * 3**2):.3g}**" in sentence
    margin = trace(against_p, "margin")
    assert np.diff(margin.y) / np.diff(np.log(margin.x)) == pytest.approx(2 * 4 / 100)
    assert "none of these penalties depends on p" in show("penalties", c_p=0.0)[1]


def test_every_small_class_is_drawn_and_the_log_count_has_the_stated_slope():
    _, sentence, (drawn, logs) = show("counting", leaves=3, count_p=2)
    assert "2 shapes × 4 lists of variables make **8 classes**" in sentence
    assert len(trace(drawn, "leaf").x) == 8 * 3
    labels = trace(drawn, "split").text
    assert len(set(zip(labels[::2], labels[1::2], strict=True))) == 4
    classes = trace(logs, "classes")
    assert classes.y == pytest.approx(np.log(2 * classes.x**2))


def made_up_rows(power, fourth_slope):
    """Penalties of exactly this form, give or take a little. Three in eight are bare roots."""
    rows = pd.MultiIndex.from_product(
        [range(8), (1, 2, 3, 4), (50, 100, 200), (30, 1000)],
        names=["repetition", "design", "n", "p"],
    ).to_frame(index=False)
    slope = np.where(rows["design"] == 4, fourth_slope, 1)
    perturbation = 1 + 0.01 * (-1) ** rows["repetition"]
    penalty = (1 + slope * np.log(rows["p"])) / rows["n"] ** power * perturbation
    return rows.assign(noise=1.0, penalty=penalty, leaves=2, root=rows["repetition"] < 3)


def test_figure3_names_a_departure_only_where_the_rows_show_it():
    _, departing, _ = show("figure3", made_up_rows(0.5, 0))
    for claim in ("9 of 12", "n^{0.50}", "slower fall", "38%", "nearly flat"):
        assert claim in departing
    _, agreeing, _ = show("figure3", made_up_rows(0.9, 1))
    assert "12 of 12" in agreeing
    assert "slower" not in agreeing
    assert "flat" not in agreeing
    assert "too often 0" in show("figure3", made_up_rows(1, 1).assign(penalty=0.0))[1]


def test_figure3_exports_its_slopes_and_says_that_it_differs_from_the_paper():
    result, _, _ = show("figure3", made_up_rows(0.5, 0))
    exported = as_one_table(result).query("table == 'lines' and design == 1 and n == 100")
    assert exported["slope"].tolist() == pytest.approx([1 / 10])
    assert "design 4 we disagree with [GM]" in VIEWS["figure3"].details(result)
    assert set(core.SphereDesign(4).eta(np.random.default_rng(0).normal(size=(99, 4)))) == {0, 1}


def test_no_tab_or_control_needs_an_equation_number():
    for view in TOPIC.views:
        own = (*view.controls, *view.more_controls)
        options = [words for one in own for words in getattr(one, "options", {}).values()]
        for words in (view.title, *options, *(one.label for one in own)):
            assert not re.search(r"\(\d[.\d]*\)|pen_V", words)


def test_the_band_of_exponents_is_what_the_penalty_can_give():
    extremes = core.MarginPenalty(1, 0), core.MarginPenalty(0, 1)
    exponents = [math.log(one(1, 50, 30) / one(1, 200, 30), 4) for one in extremes]
    assert exponents == pytest.approx(figure3.PENALTY_EXPONENTS)


@pytest.mark.parametrize("finished", [1, 2, 7, 24, 100])
def test_figure3_claims_nothing_from_its_first_rows(finished):
    _, sentence, charts = show("figure3", made_up_rows(0.5, 0)[:finished])
    assert "too few" in sentence
    for chart in charts:
        assert chart.layout.title.text


def test_the_bridge_reports_its_rows_at_every_stage():
    settings = {"bridge_n": 200, "bridge_d": 30, "bridge_repeats": 5}
    rows = study("bridge", **settings).run()
    for finished in (1, 4, 5, 6, len(rows) - 1):
        assert "too few" in show("bridge", rows[:finished], **settings)[1]
    result, sentence, (risks, penalties) = show("bridge", rows, **settings)
    exact = core.exact_learning_curve(distribution(DEFAULTS), [200])["excess_risk"][0]
    widest = rows[rows["d"] == 30]
    assert f"from **{exact:.2g} to" in sentence
    assert f"is at **{widest['excess_risk'].mean():.2g}**" in sentence
    assert f"{widest['noise_splits'].sum() / (widest['leaves'] - 1).sum():.0%}" in sentence
    first = rows.query("method == 'tree' and d == 2")["excess_risk"].mean()
    assert result.tree_last_growth == pytest.approx(widest["excess_risk"].mean() / first)
    assert show("bridge", rows[:1], **settings)[0].histogram_growth is None
    assert list(risks.data[0]["x"]) == [2, 3, 5, 10]
    assert penalties.data[0]["y"][-1] == pytest.approx(widest["penalty"].mean())
    rising, flat = np.log(rows["d"]), rows.assign(penalty=0.1, excess_risk=0.1)
    assert "Its penalty clearly rises" in show("bridge", flat.assign(penalty=rising))[1]
    assert "Its risk clearly rises" in show("bridge", flat.assign(excess_risk=rising))[1]
    assert "both clearly" in show("bridge", flat.assign(excess_risk=rising, penalty=rising))[1]
    _, level, _ = show("bridge", flat.assign(leaves=1.0, noise_splits=0.0))
    assert "no clear rise in its risk or its penalty" in level
    assert "bare root" in level


@needs_solver
@pytest.mark.parametrize("depth", [1, 2, 3])
def test_the_greedy_view_agrees_with_the_study(depth):
    result, sentence, maps = show("greedy", depth=depth, boundary="checker")
    greedy, optimal = core.greedy_optimal_study(result.P, 200, [depth]).run().itertuples()
    assert f"**{greedy.errors} of 200**" in sentence
    assert ("only" in sentence) == (optimal.errors < greedy.errors)
    assert ("greedy tree has the lower" in sentence) == (greedy.excess_risk < optimal.excess_risk)
    assert f"Optimal: {optimal.errors} of 200" in maps[1].layout.title.text


def test_a_missing_or_slow_solver_becomes_advice(monkeypatch):
    def too_slow(*arguments):
        raise TimeoutError

    monkeypatch.setattr(core.OptimalTree, "fit", too_slow)
    with pytest.raises(core.InputError, match="Lower n"):
        show("greedy", seed=12345)
    monkeypatch.setattr(optimal_tree, "optimal_tree_available", lambda: False)
    assert "pip install" in call(VIEWS["greedy"].unavailable, DEFAULTS)
