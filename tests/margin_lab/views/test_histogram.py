"""The histogram page's sentence and curve, reached by simulation or by hand."""

import re

import numpy as np
import pytest

import core
from margin_lab.views import histogram
from tests.margin_lab.views.every import frame_key_of, report_of


def bold_numbers(sentence):
    bold = " ".join(re.findall(r"\*\*(.+?)\*\*", sentence))
    return [float(number) for number in re.findall(r"\d+\.?\d*", bold.replace(",", ""))]


def simulated_excess(report):
    rule = core.HistogramRule(report.s).fit(report.X, report.y)
    X, _ = report.P.sample(200_000, seed=99)
    signal = 2 * report.P.eta(X) - 1
    return np.mean(np.abs(signal) * (rule.predict(X) != np.sign(signal)))


def mean_curve(report):
    (trace,) = (t for t in histogram.risk_curve(report).data if t.name == "mean over samples")
    return dict(zip(trace.x, trace.y, strict=True))


@pytest.mark.parametrize("d", [2, 3])
def test_the_risk_and_the_empty_cells(d):
    report = report_of(f"/histogram?d={d}&s=0.4&n=100&boundary=circle")
    sentence = histogram.describe(report)
    assert bold_numbers(sentence)[0] == pytest.approx(simulated_excess(report), 0.02)
    in_slice = (np.abs(report.X[:, 2:]) < 0.2).all(axis=1)
    counts = np.histogram2d(*report.X[in_slice, :2].T, bins=5, range=[(-1, 1)] * 2)[0]
    assert f"{np.sum(counts == 0)} empty" in sentence
    assert ("slice" in histogram.details(report)) == (d > 2)


def test_the_corner_s_fitting_side_is_marked_and_named():
    report = report_of("/histogram?boundary=corner")
    assert "is **0.82**, with a mean excess risk of 0.00107" in histogram.describe(report)
    (label,) = histogram.risk_curve(report).layout.annotations
    assert (label.text, 10**label.x) == ("best s drawn = 0.82", pytest.approx(0.82))


def test_no_position_of_the_slider_beats_the_one_named():
    report = report_of("/histogram?n=5000&gamma=0.4&d=3")
    risks = {s: core.expected_excess_risk(report.P, 5000, s) for s in histogram.controls.S.grid}
    assert mean_curve(report) == pytest.approx(risks, rel=0.002)
    assert report.best_s == min(risks, key=risks.get)


def test_the_curve_stays_as_s_moves_and_a_draft_lies_on_it():
    first, second = (f"/histogram?boundary=wave&s={s}" for s in (0.25, 0.613))
    curve = mean_curve(report_of(first))
    assert mean_curve(report_of(second)) == curve
    (draft,), (other,) = (frame_key_of(address, 0).reports() for address in (first, second))
    assert mean_curve(draft) == mean_curve(other)
    assert mean_curve(draft) == pytest.approx({s: curve[s] for s in draft.curve["s"]}, rel=0.005)
    assert draft.excess_risk == report_of(first).excess_risk
    assert len(bold_numbers(histogram.describe(draft))) == 1
    assert not histogram.risk_curve(draft).layout.annotations


def test_a_grid_that_fits_has_no_risk_to_quote():
    report = report_of("/histogram?line_slope=0&line_offset=0&gamma=0&n=2000")
    assert "is **1**, with a mean excess risk too small to measure" in histogram.describe(report)
    assert len(histogram.describe(report).split()) <= 40


def test_only_the_frames_of_a_small_sample_are_light():
    assert not frame_key_of("/histogram", 0).slow
    assert not frame_key_of("/histogram").slow
    assert frame_key_of("/histogram?n=200000", 0).slow
