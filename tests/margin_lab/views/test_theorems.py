"""The theorems page: each claim over its controls' ranges."""

import itertools
import math

import numpy as np
import pytest

import core
from margin_lab.model.view import call
from margin_lab.views.catalogue import follow
from tests.margin_lab.views.every import frame_key_of
from tests.margin_lab.views.test_near_far import numbers_in, open_link, simulated, trace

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
    _, _, (_, figure) = open_link(f"/theorems?view=variance&{query}")
    limit, worst = (trace(figure, name).y for name in ("the lemma's limit", "worst far cell"))
    drawn = np.isfinite(worst)
    assert drawn.sum() > 5
    assert (worst[drawn] <= 1.01 * limit[drawn]).all()
    for sample in (one.y for one in figure.data if one.name == "this sample"):
        assert not (sample > 1.0001 * worst).any()


def test_the_samples_variance_is_the_chance_of_disagreeing_on_far_cells():
    report, sentence, _ = open_link("/theorems?view=variance&s=0.1&r=0.15&n=500&tau=3")
    wrong, cost, _, far = simulated(report)
    assert numbers_in(sentence)[2] == pytest.approx(1 / cost[wrong & far].mean(), rel=0.02)
    assert "tau" not in {
        one.name for one in follow("/theorems?view=variance")[1].view.link_controls
    }
    assert "no cell is far" in open_link("/theorems?view=variance&s=1&r=1")[1]


@pytest.mark.parametrize(("gamma", "alpha"), [(0, 0.5), (0, 4), (1, 1), (4, 0.2)])
def test_the_drawn_sum_has_all_three_terms_and_lies_above_the_true_risk(gamma, alpha):
    for n, s in itertools.product((4, 200_000), (0.1, 0.9)):
        address = f"/theorems?view=balance&n={n}&s={s}&gamma={gamma}&alpha={alpha}"
        report, sentence, (figure, _) = open_link(address)
        terms = [trace(figure, name).y for name in ("approx.", "near term", "far term")]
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
    report, sentence, _ = open_link("/theorems?view=balance&s=1&boundary=circle&circle_radius=0.15")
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
    report, sentence, (figure, sides) = open_link(f"/theorems?view=bound&{query}")
    (mark,) = figure.layout.annotations
    proved, true = trace(figure, "proved bound"), trace(figure, "true mean risk")
    assert mark.x == pytest.approx(math.log10(proved.x[proved.y < 1].min()), abs=1e-5)
    assert figure.layout.xaxis.range[0] < mark.x < figure.layout.xaxis.range[1]
    table = report.curve
    assert ((table["least_bound"] < 1) == (table["n"] >= report.first_useful_n)).all()
    drawn = np.isfinite(true.y)
    assert (true.y[drawn] < table["least_bound"][drawn]).all()
    assert true.x[drawn].max() > report.first_useful_n
    assert ("only up to" in sentence) == np.isnan(table["excess_risk"].iloc[-1])
    for below in (one for one in figure.data if one.name == "true, lower still"):
        marked = table.set_index("n").loc[below.x]
        assert (marked["excess_risk"] < below.y).all()
        assert (below.y < marked["least_bound"]).all()
    assert report.risk_at_first_useful_n == true.y[true.x == report.first_useful_n][0]
    best = trace(sides, "best allowed s")
    assert f"s ≈ {best.y[best.x == report.first_useful_n][0]:.2g}." in sentence
    late = proved.x >= report.first_scheduled_n
    slopes = -np.diff(np.log(proved.y[late])) / np.diff(np.log(proved.x[late]))
    assert slopes == pytest.approx(report.rate)
    assert f"{report.rate:.3f}" in sentence


def test_a_bound_that_is_never_proved_is_in_no_legend():
    _, sentence, figures = open_link("/theorems?view=bound&d=10&gamma=0.05&alpha=4")
    assert sentence.startswith("No n")
    names = {one.name for figure in figures for one in figure.data}
    assert not names & {"proved bound", "true mean risk", "allowed s", "best allowed s"}


def test_theorems_decline_without_their_assumptions():
    for query, reason in ((f"noise={CRITICAL}", "lower control"), ("gamma=0", "γ = 0")):
        _, link = follow(f"/theorems?view=bound&{query}")
        assert reason in call(link.view.unavailable, link.settings)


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


@pytest.mark.parametrize(
    "query",
    ["n=200000&s=0.9&gamma=0&alpha=0.5", "n=4&s=0.1&gamma=4&alpha=4", "bound_constants=one&s=1"],
)
def test_every_term_in_the_legend_is_on_the_chart(query):
    _, _, (figure, _) = open_link(f"/theorems?view=balance&{query}")
    low, high = 10.0 ** np.array(figure.layout.yaxis.range)
    for name in ("approx.", "near term", "far term", "their sum"):
        assert any(low < height < high for height in trace(figure, name).y)


def test_at_gamma_zero_the_control_lines_are_plain_numbers():
    assert "stays at **0.7**," in open_link("/theorems?view=control&gamma=0&contrast=0.7")[1]
    noisy = open_link(f"/theorems?view=control&gamma=0&contrast=0.5&noise={HARMLESS}")[1]
    assert "between **0.2** and **0.5**," in noisy
