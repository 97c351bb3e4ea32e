"""The race views tell the truth about whatever rows have arrived."""

import re

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

import core
from core.studies.methods import METHODS
from ui import compute, topics
from ui.view import Result
from ui.views.race import RACE, REGIONS

FAST = ("histogram", "tv_histogram", "partitioning")


def settings(**changes):
    return topics.DEFAULTS | {"race_n": 125, "repeats": 2, "n": 50} | changes


def study(view, values):
    return view.study(**compute.arguments(view.study, compute.inputs(values)))["study"]


def made_up(risks, ns=(100, 400)):
    rows = [
        (method, n, repeat, risk * (100 / n) ** 0.5)
        for method, values in risks.items()
        for n in ns
        for repeat, risk in enumerate(values)
    ]
    rows = pd.DataFrame(rows, columns=["method", "n", "repeat", "excess_risk"])
    return compute.summarise(RACE, settings(methods=tuple(risks), race_n=max(ns)), rows)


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
    ],
    ids=["two methods", "risks of 0"],
)
def test_any_rows_so_far_can_be_shown(view, changes):
    values = settings(**changes)
    chunks = list(study(view, values))
    for done in {1, 2, len(chunks)}:
        result = compute.summarise(view, values, pd.concat(chunks[:done], ignore_index=True))
        for chart in view.charts:
            go.Figure(chart(result).to_dict())
        assert not re.search(r"\b(nan|inf)\b", view.takeaway(result) + view.details(result))
        assert all(map(pd.api.types.is_numeric_dtype, result.table.drop(columns="method").dtypes))


def test_a_lead_is_only_claimed_when_the_samples_agree():
    clear = made_up({"histogram": [0.40, 0.42, 0.41], "tree": [0.10, 0.12, 0.11]})
    assert "**0.055** over 3 samples: **Pruned tree**. Histogram rule is next" in RACE.takeaway(
        clear
    )
    assert clear.slopes["slope"].tolist() == pytest.approx([0.5, 0.5])
    close = made_up({"histogram": [0.1, 0.4, 0.2], "tree": [0.3, 0.1, 0.2]})
    assert "too close to call" in RACE.takeaway(close)


def test_guarantees_are_drawn_only_where_they_apply():
    result = made_up({"tree": [0.1, 0.2], "svm": [0.1, 0.2]})
    (ticks,) = (one for one in RACE.charts[1](result).data if one.name.startswith("guarantee"))
    assert (list(ticks.x), list(ticks.y)) == ([core.rate_exponents(1, 1, 2)["svm"]], [1])
    assert "does not apply: the Bayes rule is not a tree" in RACE.details(result)


def test_tuning_and_stops_are_stated():
    result = made_up({"histogram": [0.1, 0.2], "svm": [0.1, 0.2]}, ns=(100, 2000))
    assert "stop early: Gaussian SVM at n = 1,000" in RACE.takeaway(result)
    assert METHODS["svm"].tuning in RACE.details(result)


@pytest.mark.parametrize("view", [RACE, REGIONS], ids=lambda view: view.key)
def test_settings_that_cannot_run_say_why(view):
    assert "No method is chosen" in view.unavailable(Result(**settings(methods=())))
    too_far = settings(methods=("svm",), n=2000, race_n=2000)
    assert "beyond n = 1,000" in view.unavailable(Result(**too_far))
    assert not view.unavailable(Result(**too_far | {"methods": ("svm", "tree")}))


def test_each_map_carries_its_own_true_risk():
    values = settings(methods=FAST)
    result = compute.summarise(REGIONS, values, study(REGIONS, values).run())
    titles = [note.text for chart in REGIONS.charts for note in chart(result).layout.annotations]
    for key, title in zip(FAST, titles[1:], strict=True):
        fitted = METHODS[key].factory(result.P, 50).fit(result.X, result.y)
        name, risk = title.split("<br>")
        assert METHODS[key].name in name
        assert np.isclose(float(risk), core.excess_risk(result.P, fitted).value, rtol=5e-3)
