"""The theorems page: each claim over its controls' ranges."""

import pytest

import core
from margin_lab.views.catalogue import follow
from tests.margin_lab.views.every import frame_key_of
from tests.margin_lab.views.test_near_far import numbers_in, open_link, trace

CRITICAL, HARMLESS = "-0.55,0.62,0.35,1,4", "0.55,-0.6,0.35,0.6,4"


def test_failures_are_marked_where_they_are():
    _, sentence, (figure, _) = open_link(f"/theorems?noise={CRITICAL}_{HARMLESS}")
    mark = trace(figure, "fails here")
    assert (*mark.x, *mark.y) == (-0.55, 0.62)
    assert "fails where the map is marked" in sentence


def test_every_assumption_on_offer_can_be_broken_or_says_that_it_cannot():
    marked = follow("/theorems")[1].view.controls[0]
    settings = "gamma=0&alpha=0.2", f"gamma=4&alpha=4&noise={CRITICAL}"
    for key, label in marked.options.items():
        seen = [open_link(f"/theorems?assumption={key}&{one}") for one in settings]
        built_in = all("holds by construction" in sentence for _, sentence, _ in seen)
        assert built_in != any("**fails" in sentence for _, sentence, _ in seen)
        assert built_in == ("always holds" in label)
        for _, sentence, (figure, listed) in seen:
            has_mark = any(one.name.startswith("fails") for one in figure.data)
            assert has_mark == ("where the map is marked" in sentence)
            assert len(trace(listed, "holds by construction").text) == 6


def test_validation_quotes_the_risk_of_the_rule_that_it_picks():
    report, sentence, _ = open_link("/theorems?view=validation&n=200&seed=2")
    rule = core.TrainValidateHistogram().fit(report.X, report.y)
    risk = core.excess_risk(core.MarginDistribution(), rule).value
    assert numbers_in(sentence)[:2] == pytest.approx([rule.s_, risk], rel=0.005)
    assert report.best_excess_risk <= report.picked_excess_risk


def test_validation_takes_a_typed_eta_and_agrees_with_the_same_member_of_the_family():
    address = "/theorems?view=validation&n=200&boundary=formula&eta=0.5%2Bx2/2"
    assert "unavailable" not in frame_key_of(address).frame()
    report, _, _ = open_link(address)
    same = core.MarginDistribution(core.Line(0, 0), contrast=1, width=1)
    rule = core.TrainValidateHistogram().fit(report.X, report.y)
    assert report.picked_excess_risk == pytest.approx(core.excess_risk(same, rule).value, abs=1e-4)
