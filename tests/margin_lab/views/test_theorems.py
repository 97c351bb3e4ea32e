"""The theorems page: each claim over its controls' ranges."""

import numpy as np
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


@pytest.mark.parametrize(("noise", "gap"), [("none", 0.7), (HARMLESS, 0.7 * 0.4)])
def test_the_chart_of_q_shows_the_gap_at_gamma_zero(noise, gap):
    query = f"profile=noise&gamma=0&contrast=0.7&noise={noise}"
    report, sentence, (figure,) = open_link(f"/theorems?view=exponents&{query}")
    line = trace(figure, "computed")
    signal = np.abs(2 * report.P.eta(report.P.sample(50_000, seed=1)[0]) - 1)
    for level in (0.1, 0.25, 0.5, 0.65, 0.75, 0.95):
        assert np.interp(level, line.x, line.y) == pytest.approx(np.mean(signal < level), abs=0.01)
    assert gap == pytest.approx(numbers_in(sentence)[2], abs=0.005)
    assert "Massart" in sentence


@pytest.mark.parametrize(
    "noise",
    [
        "-0.55,0.62,0.35,1,16_-0.5,0.62,0.35,1,16",
        "-0.55,0.62,0.35,1,16_-0.54,0.62,1,1,16_-0.55,0.61,1,1,16",
        "_".join(f"-0.55{k},0.62,1,1,16" for k in range(6)),
        "0,0.12,1,1,16",
    ],
)
def test_a_measured_q_is_the_declared_one_or_the_sentence_says_why_not(noise):
    report, sentence, _ = open_link(f"/theorems?view=exponents&profile=noise&noise={noise}")
    agrees = report.measured == pytest.approx(report.declared, rel=0.1)
    assert agrees != ("act as one" in sentence)
    assert agrees == (len(report.P.noise) < 6)


def test_a_typed_eta_gets_measured_exponents_with_their_scales():
    for profile, expected in (("margin_noise", 2), ("control", 1)):
        address = f"/theorems?view=exponents&boundary=formula&eta=0.5%2Bx2/2&profile={profile}"
        report, sentence, (figure,) = open_link(address)
        assert report.measured == pytest.approx(expected, rel=0.05)
        assert f"≈ {report.measured:.2f}**" in sentence
        assert "no guarantee" in sentence
        assert figure.data[-1].name.endswith(f"= {report.measured:.2f}")


def test_no_exponent_is_printed_or_drawn_where_the_slopes_disagree():
    eta = "0.5%2Bsign(x2)*exp(-0.1/(abs(x2)%2B1e-9))/2"
    address = f"/theorems?view=exponents&boundary=formula&eta={eta}&profile=margin_noise"
    report, sentence, (figure,) = open_link(address)
    assert report.measured is None
    assert "**No β" in sentence
    assert [one.name for one in figure.data] == ["measured"]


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


def test_the_sentence_and_the_legend_give_the_same_declared_exponent():
    _, sentence, (figure,) = open_link("/theorems?view=exponents&profile=noise&alpha=0.5&gamma=4")
    assert "**q = 0.125**" in sentence
    assert figure.data[-1].name.endswith("q = 0.125")


def test_at_gamma_zero_the_control_lines_are_plain_numbers():
    assert "stays at **0.7**," in open_link("/theorems?view=control&gamma=0&contrast=0.7")[1]
    noisy = open_link(f"/theorems?view=control&gamma=0&contrast=0.5&noise={HARMLESS}")[1]
    assert "between **0.2** and **0.5**," in noisy
