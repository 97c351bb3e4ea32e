"""The race views tell the truth about whatever rows have arrived."""

import re

import numpy as np
import pandas as pd
import pytest

import core
from margin_lab.model.view import call
from margin_lab.views import catalogue
from margin_lab.views.curves.race import RACE
from margin_lab.views.curves.regions import REGIONS

FAST = ("histogram", "tv_histogram", "partitioning")


def settings(**changes):
    return catalogue.DEFAULTS | {"race_n": 125, "repeats": 2, "n": 50} | changes


def made_up(risks, ns=(100, 400)):
    rows = [
        (method, n, repeat, risk * (100 / n) ** 0.5)
        for method, values in risks.items()
        for n in ns
        for repeat, risk in enumerate(values)
    ]
    rows = pd.DataFrame(rows, columns=["method", "n", "repeat", "excess_risk"])
    return call(RACE.compute, settings(methods=tuple(risks), race_n=max(ns)), rows=rows)


@pytest.mark.parametrize("view", [RACE, REGIONS], ids=lambda view: view.key)
@pytest.mark.parametrize(
    "changes",
    [
        {"methods": ("histogram", "neighbours"), "d": 3},
        {
            "methods": FAST[1:2],
            "gamma": 0.0,
            "contrast": 1.0,
            "line_slope": 0.0,
            "line_offset": 0.0,
        },
        {"methods": ("histogram", "kernel"), "boundary": "formula"},
    ],
    ids=["two methods", "risks of 0", "typed"],
)
def test_any_rows_so_far_can_be_shown(view, changes):
    values = settings(**changes)
    chunks = list(call(view.study, values))
    for done in {1, 2, len(chunks)}:
        result = call(view.compute, values, rows=pd.concat(chunks[:done], ignore_index=True))
        for chart in view.plots:
            assert chart(result).layout.title.text
        assert not re.search(r"\b(nan|inf)\b", view.sentence(result) + view.details(result))


def test_a_lead_is_only_claimed_when_the_samples_agree():
    clear = made_up({"histogram": [0.40, 0.42, 0.41], "tree": [0.10, 0.12, 0.11]})
    sentence = RACE.sentence(clear)
    assert "**0.055** over 3 samples: **Pruned tree**. Histogram rule is next" in sentence
    assert clear.slopes["slope"].tolist() == pytest.approx([0.5, 0.5])
    close = made_up({"histogram": [0.1, 0.4, 0.2], "tree": [0.3, 0.1, 0.2]})
    assert "samples are too few" in RACE.sentence(close)
    level = made_up({"histogram": [0.1, 0.4, 0.2], "tree": [0.101, 0.399, 0.201]})
    assert "Pruned tree is level with it" in RACE.sentence(level)


def test_guarantees_are_drawn_only_where_they_apply():
    result = made_up({"tree": [0.1, 0.2], "svm": [0.1, 0.2]})
    (ticks,) = (one for one in RACE.plots[1](result).data if one.name.startswith("guarantee"))
    assert (list(ticks.x), list(ticks.y)) == ([core.rate_exponents(1, 1, 2)["svm"]], [1])
    assert "does not apply: the Bayes rule is not a tree" in RACE.details(result)


def test_tuning_and_stops_are_stated():
    result = made_up({"histogram": [0.1, 0.2], "svm": [0.1, 0.2]}, ns=(100, 2000))
    assert "stop early: Gaussian SVM at n = 1,000" in RACE.sentence(result)
    assert core.METHODS["svm"].tuning in RACE.details(result)


@pytest.mark.parametrize("view", [RACE, REGIONS], ids=lambda view: view.key)
def test_settings_that_cannot_run_say_why(view):
    assert "No method is chosen" in call(view.unavailable, settings(methods=()))
    too_far = settings(methods=("svm",), n=2000, race_n=2000)
    assert "beyond n = 1,000" in call(view.unavailable, too_far)
    assert not call(view.unavailable, too_far | {"methods": ("svm", "tree")})
    typed = settings(boundary="formula", methods=("histogram",))
    assert "Histogram rule is left out: it takes s from α and γ" in call(view.unavailable, typed)


def test_each_map_carries_its_own_true_risk():
    values = settings(methods=FAST)
    result = call(REGIONS.compute, values, rows=call(REGIONS.study, values).run())
    titles = [note.text for chart in REGIONS.plots for note in chart(result).layout.annotations]
    for key, title in zip(FAST, titles[1:], strict=True):
        fitted = core.METHODS[key].factory(result.P, 50).fit(result.X, result.y)
        name, risk = title.split("<br>")
        assert core.METHODS[key].name in name
        assert float(risk) == pytest.approx(core.excess_risk(result.P, fitted).value, rel=5e-3)


def test_it_opens_with_the_histogram_the_svm_and_one_plug_in_rule():
    histogram, svm, third = (core.METHODS[key] for key in catalogue.DEFAULTS["methods"])
    assert (histogram.key, svm.key) == ("histogram", "svm")
    assert "plug-in" in third.name
    assert all(one.reaches(catalogue.DEFAULTS["race_n"]) for one in (histogram, svm, third))


def test_a_typed_eta_has_no_guarantee_and_says_which_method_is_left_out():
    values = settings(boundary="formula", methods=("histogram", "tree"))
    result = call(RACE.compute, values, rows=call(RACE.study, values).run())
    assert "Histogram rule is left out" in RACE.sentence(result)
    assert not any(one.name.startswith("guarantee") for one in RACE.plots[1](result).data)


def test_tiny_estimated_risks_are_measured_and_never_called_0():
    values = settings(gamma=0.0, alpha=4.0, methods=("kernel",), race_n=1000, repeats=3, n=1000)
    result = call(RACE.compute, values, rows=call(RACE.study, values).run())
    assert (result.rows["excess_risk"] > 0).all()
    (slope,) = result.slopes.itertuples()
    assert slope.n_max == 1000
    assert 0.5 < slope.slope < 2.5
    regions = call(REGIONS.compute, values, rows=call(REGIONS.study, values).run())
    assert "is about **" in REGIONS.sentence(regions)


def test_a_risk_that_the_test_points_miss_is_not_called_0():
    rows = made_up({"svm": [0.0, 0.0]}).rows.assign(std_error=3e-4)
    sentence = RACE.sentence(call(RACE.compute, settings(methods=("svm",)), rows=rows))
    assert "**under about 0.0004**" in sentence
    assert "mean of 0" not in sentence


def test_estimates_within_their_errors_are_not_ranked():
    def sentence(std_error):
        rows = pd.DataFrame(
            {"name": ["A", "B"], "excess_risk": [0.1, 0.11], "std_error": std_error}
        )
        return REGIONS.sentence(call(REGIONS.compute, settings(), rows=rows.assign(labels=None)))

    assert "A. The estimates are too rough to tell it from B. Another" in sentence(0.01)
    assert "A. The highest is about **0.11**: B" in sentence(0.001)


def test_a_steep_slope_keeps_both_ends_of_its_interval_on_the_chart():
    rows = [
        ("svm", n, repeat, factor * (30 / n) ** (2.6 + 0.1 * repeat))
        for n in (30, 60, 120)
        for repeat, factor in enumerate((0.1, 0.12, 0.09, 0.11))
    ]
    rows = pd.DataFrame(rows, columns=["method", "n", "repeat", "excess_risk"])
    (fit,) = core.race_slopes(rows).itertuples()
    left, right = core.plot.race_slopes(rows).layout.xaxis.range
    assert left < fit.low < fit.slope < fit.high < right


@pytest.mark.parametrize(
    ("risk", "error", "title"),
    [
        (0.0318, 0, "0.0318"),
        (0, 0, "0"),
        (0.005581, 3e-5, "0.00558 ± 0.00003"),
        (4.54e-11, 0, "4.54×10<sup>−11</sup>"),
        (1.234e-6, 2e-8, "(1.23 ± 0.02)×10<sup>−6</sup>"),
    ],
)
def test_a_map_s_title_gives_its_risk_down_to_its_standard_error(risk, error, title):
    row = {"method": "svm", "excess_risk": risk, "std_error": error, "labels": np.ones((2, 2))}
    figure = core.plot.decision_regions(core.MarginDistribution(), pd.DataFrame([row]))
    assert figure.layout.annotations[0].text.endswith("<br>" + title)
