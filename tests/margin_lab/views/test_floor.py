"""The floor's sentence, taps and curves, over the controls' ranges."""

import numpy as np
import pytest

import core
from margin_lab.model.view import call
from margin_lab.model.words import figure
from margin_lab.views.catalogue import follow
from margin_lab.views.rates.floor import FLOOR


def shown(query):
    _, link = follow("/rates?view=floor&" + query)
    report = call(link.view.compute, link.settings)
    return report, link.view.sentence(report), link.view.plots[0](report)


@pytest.mark.parametrize(
    ("n", "alpha", "gamma", "d"),
    [(4, 4, 4, 10), (500, 1, 1, 2), (2000, 1, 0, 2), (200_000, 0.2, 2, 3), (300, 2, 0.5, 5)],
)
def test_no_rule_is_under_the_floor_and_the_claim_needs_gamma_above_one(n, alpha, gamma, d):
    report, sentence, _ = shown(f"n={n}&alpha={alpha}&gamma={gamma}&d={d}")
    assert f"**{figure(core.minimax_floor(n, alpha, gamma, d))}**" in sentence
    for rule in ("histogram", "window"):
        assert (report.curves[rule] >= 0.998 * report.curves["floor"]).all()
    assert report.floor_exponent > report.histogram_guarantee
    assert len(sentence.split()) <= 40
    assert ("reaches that exponent" in FLOOR.details(report)) == (gamma > 1)
    assert ("logarithm" in FLOOR.details(report)) == (gamma == 1)


def test_a_tap_flips_the_island_under_it_and_a_second_tap_restores_it():
    report, _, chart = shown("flips=1")
    assert len(chart.layout.meta["spots"]) == report.islands
    for place, spot in enumerate(chart.layout.meta["spots"]):
        centre = [[np.mean(spot["box"][:2]), 0]]
        after, _, again = shown("flips=" + spot["value"])
        assert after.member.eta(centre) == pytest.approx(1 - report.member.eta(centre))
        assert np.sum(after.signs["sign"] != report.signs["sign"]) == 1
        assert again.layout.meta["spots"][place]["value"] == "1"
        assert after.floor == report.floor


def test_the_map_colours_each_island_by_its_eta():
    report, _, chart = shown("n=20000&flips=2,3")
    for name, positive in (("island of +1", True), ("island of −1", False)):
        trace = next(one for one in chart.data if one.name == name)
        centres = np.column_stack(
            [np.reshape(v, (-1, 6))[:, :4].mean(1) for v in (trace.x, trace.y)]
        )
        assert ((report.member.eta(centres) > 0.5) == positive).all()


def test_one_member_may_lie_under_the_floor_and_the_sentence_says_why():
    assert "only the average" in shown("gamma=2&flips=2")[1]
    assert "only the average" not in shown("gamma=2&flips=1,3")[1]


@pytest.mark.parametrize(
    ("alpha", "gamma", "d", "early"), [(4, 4, 10, True), (4, 4, 2, True), (1, 1, 2, False)]
)
def test_a_floor_that_is_flatter_than_its_exponent_says_so(alpha, gamma, d, early):
    report, _, _ = shown(f"alpha={alpha}&gamma={gamma}&d={d}")
    first, last = (core.minimax_floor(n, alpha, gamma, d) for n in (10**6, 10**9))
    slope = np.log(first / last) / np.log(1000)
    assert (f"slope is only {slope:.2f}" in FLOOR.details(report)) == early


@pytest.mark.parametrize(
    ("query", "stalls"),
    [("gamma=0&alpha=0.2", True), ("gamma=0", True), ("gamma=0&alpha=2", False), ("", False)],
)
def test_a_window_that_does_not_learn_is_explained(query, stalls):
    report, _, _ = shown(query)
    curves = report.curves.set_index("n")
    assert (curves["window"][10**9] > 0.8 * curves["window"][10**6]) == stalls
    assert ("too few points on the shores" in FLOOR.details(report)) == stalls
    assert ("no point at all" in FLOOR.details(report)) == stalls
    above = (curves["window"] - curves["floor"]).tolist()
    assert above == pytest.approx(curves["window_shores"].tolist(), abs=1e-12)
    assert curves["histogram"].is_monotonic_decreasing


@pytest.mark.parametrize("n", [10, 2000])
def test_a_side_beyond_the_papers_range_is_pointed_out(n):
    report, _, _ = shown(f"n={n}")
    assert (report.histogram_s > 1) == ("stops at s = 1" in FLOOR.details(report)) == (n == 10)
