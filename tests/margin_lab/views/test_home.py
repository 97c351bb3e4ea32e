"""The home page shows its claim, and words every case truthfully."""

import re

import numpy as np
import pytest

import core
from margin_lab.views import histogram, home
from tests.margin_lab.views.every import frame_key_of, report_of
from tests.margin_lab.views.test_histogram import bold_numbers, simulated_excess


def test_the_sentence_by_simulation_and_in_one_unit():
    report = report_of("/")
    sentence = home.describe(report)
    excess, points = bold_numbers(sentence)
    assert excess == pytest.approx(100 * simulated_excess(report), abs=0.1)
    risks = [
        core.risk_against_s(report.P, int(k * points), np.arange(2, 101) / 100)
        for k in (0.95, 1.05)
    ]
    assert risks[0]["excess_risk"].min() > 0.01 > risks[1]["excess_risk"].min()
    assert not re.search(r"\b0\.\d+(?![\d%])", sentence)
    assert f"{points:,.0f} points" in home.learning_curve(report).layout.annotations[0].text


def test_some_problems_take_a_hundred_points_and_others_a_million():
    assert report_of("/?alpha=4").points_needed < 200
    assert report_of("/?gamma=0&alpha=0.55").points_needed > 10**6


def test_s_follows_n_so_that_more_points_do_better():
    reports = [report_of(f"/?n={n}") for n in (500, 20_000, 200_000)]
    assert (np.diff([(one.s, one.excess_risk) for one in reports], axis=0) < 0).all()
    for one in reports:
        on_curve = one.curve.set_index("n").loc[one.n]
        assert on_curve["s"] == one.s


def test_a_link_that_gives_s_keeps_it():
    assert (report_of("/?s=0.2").s, report_of("/?s=0.2").side_choice) == (0.2, "fixed")
    assert set(report_of("/?s=0.2").curve["s"]) == {0.2}
    assert report_of("/?s=0.2&side=best").s == report_of("/").s != 0.2


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("boundary=corner&corner_x1=-0.8&corner_x2=-0.8&gamma=4", "**a single point** is already"),
        ("gamma=0&alpha=0.2&n=200000", "even **1,000,000,000 points** are too few"),
        ("gamma=0&alpha=0.2&n=200000", "finer than the map's would do better: s = 0.02"),
        ("s=1", "**No number of points**"),
    ],
)
def test_the_other_cases(query, words):
    report = report_of(f"/?{query}")
    assert words in home.describe(report) + home.details(report)
    assert len(home.describe(report).split()) <= 40


@pytest.mark.parametrize(
    "query", ["", "alpha=0.3", "alpha=4", "gamma=0.2", "gamma=4", "d=4", "s=0.2"]
)
def test_a_draft_s_points_are_enough_and_its_curve_is_near_the_true_one(query):
    (draft,), full = frame_key_of(f"/?{query}", 0).reports(), report_of(f"/?{query}")
    assert 1 <= draft.search_stopped_at_n / full.points_needed < 10
    assert f"at most {draft.search_stopped_at_n:,} points" in home.describe(draft)
    assert not home.learning_curve(draft).layout.annotations
    ratio = (draft.curve.set_index("n") / full.curve.set_index("n"))["excess_risk"].dropna()
    assert len(ratio) >= 4
    assert ratio.between(0.995, 1.6).all()


@pytest.mark.parametrize("query", ["alpha=4&gamma=4", "alpha=4&gamma=2", "gamma=0.3&d=4"])
def test_a_draft_s_points_are_enough_where_the_curve_starts_flat(query):
    (draft,) = frame_key_of(f"/?{query}", 0).reports()
    assert (
        core.risk_against_s(draft.P, draft.search_stopped_at_n, home.DRAFT_SIDES)[
            "excess_risk"
        ].min()
        <= 0.01
    )


def test_a_draft_that_cannot_tell_says_no_number():
    (draft,) = frame_key_of("/?gamma=0&alpha=0.5", 0).reports()
    assert "still being counted" in home.describe(draft)
    assert not home.learning_curve(draft).layout.annotations


@pytest.mark.parametrize(("page", "view"), [("/", home), ("/histogram", histogram)])
@pytest.mark.parametrize(
    ("query", "limited"),
    [("d=10", True), ("d=2", False), ("line_slope=0&line_offset=0&gamma=0", False)],
)
def test_a_best_s_that_is_1_only_by_the_papers_limit_says_so(page, view, query, limited):
    report = report_of(f"{page}?n=500&{query}")
    named = re.search(r"stops there: s = ([\d.]+) would do better", view.details(report))
    assert bool(named) == limited
    if named:
        at_one, above = (core.expected_excess_risk(report.P, 500, s) for s in (1, float(named[1])))
        assert above < at_one


def test_the_band_holds_the_middle_nine_tenths_of_samples():
    report = report_of("/?n=2000")
    row = report.curve.set_index("n").loc[2000]
    risks = core.sample_risks(report.P, 2000, row["s"], repeats=4000, seed=1)
    assert np.mean(risks < 0.99 * row["risk_q05"]) < 0.07 < np.mean(risks < 1.2 * row["risk_q05"])
    assert np.mean(risks > row["risk_q95"]) == pytest.approx(0.05, abs=0.02)
    band = home.learning_curve(report).data[0]
    assert band.y[band.x == 2000].tolist() == row[["risk_q05", "risk_q95"]].tolist()
