"""The pile, its three marks, the map and the sentence say what is so."""

import math
import re

import numpy as np
import pytest

import core
from margin_lab.model import controls
from margin_lab.views import many_samples
from tests.margin_lab.views.every import frame_key_of, report_of

VIEW = "/histogram?view=samples"


@pytest.mark.parametrize("query", ["n=500", "seed=7&n=50&s=0.4&d=3", "boundary=formula&seed=1"])
def test_this_sample_is_the_other_view_s(query):
    assert report_of(f"{VIEW}&{query}").excess_risk == report_of(f"/histogram?{query}").excess_risk


@pytest.mark.parametrize("size", ["n=500", "n=100000&n_times=10&s=0.05"])
def test_a_new_sample_moves_its_mark_and_leaves_the_pile(size):
    first, second = (report_of(f"{VIEW}&{size}&seed={seed}") for seed in (0, 1))
    assert first.risks.equals(second.risks)
    assert first.excess_risk != second.excess_risk


def test_the_quantile_rises_with_tau_and_leaves_its_share_of_fresh_samples_beyond():
    reports = [report_of(f"{VIEW}&n=300&tau={tau}") for tau in controls.TAU.grid]
    assert (np.diff([report.quantile for report in reports]) >= 0).all()
    fresh = core.sample_risks(reports[0].P, n=300, s=0.25, repeats=60_000, seed=9)
    for tau, report in zip(controls.TAU.grid, reports, strict=True):
        tail = 2 * math.exp(-tau)
        assert 0 <= 1 - tail - report.share_of_samples < min(0.01, tail)
        assert ("larger simulation" in many_samples.details(report)) == (1000 * tail < 10)
        if tau <= 8:  # Further out, the fresh samples are too few.
            assert np.mean(fresh > report.quantile) == pytest.approx(tail, rel=0.5)


@pytest.mark.parametrize(
    "query",
    [
        "tau=10",
        "n=4&s=1",
        "d=10",
        "n=200000&n_times=5000",
        "line_slope=0&line_offset=0&gamma=0&contrast=1&n=2000",
        "line_slope=0&line_offset=0&gamma=0&contrast=1&n=300",
    ],
)
def test_the_bars_hold_every_sample_and_the_axis_every_mark(query):
    report = report_of(f"{VIEW}&{query}")
    figure = many_samples.pile_of_risks(report)
    bars, *marks = figure.data
    start, end, _ = report.bars.to_numpy().T
    assert bars.y.tolist() == np.histogram(report.risks, np.append(start, end[-1]))[0].tolist()
    assert bars.y.sum() == 1000
    places = [mark.x[0] for mark in marks]
    assert places == [report.mean_risk, report.quantile, report.excess_risk]
    assert figure.layout.xaxis.range[0] < min(places) <= max(places) < figure.layout.xaxis.range[1]


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("n=500", "**not proved** here: condition (10) fails"),
        ("n=200000&n_times=5000&s=0.9", "**not proved** here: condition (9) fails"),
        ("n=200000&n_times=5000&s=0.25", "**proves** that this quantile is at most 0."),
        ("gamma=0.05", "but no risk exceeds 1 anyway"),
        ("gamma=0", "does not apply"),
        ("noise=-0.55,0.62,0.35,1,4", "critical noise breaks lower control"),
        ("boundary=formula", "a typed η declares none"),
        ("line_slope=0&line_offset=0&gamma=0&contrast=1&n=2000", "an excess risk of **0**."),
    ],
)
def test_what_the_sentence_says_of_the_bound(query, words):
    report = report_of(f"{VIEW}&{query}")
    sentence = many_samples.describe(report)
    assert words in sentence
    assert len(sentence.split()) <= 44
    if report.bound is not None:
        s = frame_key_of(f"{VIEW}&{query}").settings[0]["s"]
        assert ("proves" in sentence) == (report.smallest_s <= s <= report.largest_s)
        assert report.quantile < report.bound


def test_a_draft_has_the_same_charts_and_no_verdict():
    draft, full = (frame_key_of(VIEW, draft).frame() for draft in (0, None))
    assert repr(draft["charts"]) == repr(full["charts"])
    assert not re.search("prove[sd]", draft["sentence"])
