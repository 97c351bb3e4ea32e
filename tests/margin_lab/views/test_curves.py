"""What the exact view says and draws. Each cause that it gives is checked by another road."""

import itertools
import re
from dataclasses import replace
from urllib.parse import quote

import numpy as np
import pandas as pd
import pytest

import core
from margin_lab.model.words import figure, power_of_ten
from margin_lab.views import exact, exact_text
from tests.margin_lab.views.every import frame_key_of, report_of
from tests.margin_lab.views.test_histogram import bold_numbers

RULES = ["histogram", "neighbours", "window"]


def histogram_alone(query):
    (report,) = frame_key_of(f"/curves?{query}", 0).reports()
    return report, exact_text.describe(report)


def histogram_details(query):
    return exact_text.details(histogram_alone(query)[0])


def with_slopes(report, slopes):
    changed = {rule: report.summaries[rule]._replace(slope=slope) for rule, slope in slopes.items()}
    return replace(report, summaries=report.summaries | changed)


def names(figure):
    return [trace.name for trace in figure.data if trace.name]


def test_the_slopes_are_those_of_the_family_and_the_plug_in_rules_win():
    report = report_of("/curves")
    sentence = exact_text.describe(report)
    assert bold_numbers(sentence) == pytest.approx([0.5, 0.6, 0.6], abs=0.02)
    assert sentence.startswith("The plug-in rules win at n = 10⁹, despite the lower general")
    details = exact_text.details(report)
    assert "histogram 0.444, plug-in 0.333." in sentence
    assert "For dense data, as here, the plug-in guarantee is 0.500." in details
    assert "tends to 0.500 for the histogram, and to 0.600 for neighbours and the window" in details
    h, s = report.curve("window")["h"].iloc[-1], report.curve("histogram")["s"].iloc[-1]
    assert f"{2 * h / s:.2g} times as wide as the best cell and average over" in details
    assert core.window_risk(report.P, 10**9, h) < core.expected_excess_risk(report.P, 10**9, s)
    assert core.window_risk(report.P, 10**9, h) < core.approximation_error(report.P, 2 * h)
    assert names(exact.risk_chart(report)) == ["histogram", "neighbours", "window"]


def test_each_curve_is_shown_as_it_is_ready():
    for draft, ready in enumerate((["histogram"], ["histogram", "neighbours"])):
        (report,) = frame_key_of("/curves", draft).reports()
        assert names(exact.risk_chart(report)) == ready
        assert "Still computing" in exact_text.describe(report)
        assert " win " not in exact_text.describe(report)


def test_where_the_grid_fits_the_plug_in_rules_are_not_said_to_win():
    sentence = exact_text.describe(report_of("/curves?line_slope=0"))
    assert "s = 0.555 fits the boundary" in sentence
    assert " win " not in sentence


def test_a_tiny_risk_is_not_put_down_to_a_grid_that_fits():
    report, sentence = histogram_alone("alpha=4&gamma=4&width=1.5&boundary=circle")
    assert 0 < report.curve("histogram")["excess_risk"].iloc[-1] < 1e-8
    assert "fits" not in sentence
    assert bold_numbers(sentence) == [round(report.histogram_slope, 2)]


def test_alignment_is_claimed_only_where_the_grids_beside_it_are_worse():
    report, _ = histogram_alone("boundary=checker")
    s = report.curve("histogram")["s"].iloc[-1]
    beside = core.risk_against_s(report.P, 10**9, [0.96 * s, 1.04 * s])["excess_risk"]
    assert "lines up" in exact_text.details(report)
    assert beside.min() > 2 * report.curve("histogram")["excess_risk"].iloc[-1]
    assert "lines up" not in histogram_details("boundary=checker&d=10")
    assert "In 10 dimensions" in histogram_details("boundary=checker&d=10")
    assert "lines up" not in histogram_details("boundary=wave")


def test_a_fixed_s_is_shown_and_has_no_guarantee():
    report, sentence = histogram_alone("schedule=fixed&s=0.3")
    floor = report.curve("histogram")["excess_risk"].iloc[-1]
    assert (
        f"fixed at 0.3, no n takes the histogram below its approximation error, {floor:.3g}"
        in sentence
    )
    assert "histogram none" in sentence
    assert "histogram guarantee" not in names(exact.slope_chart(report))
    assert names(exact.risk_chart(report)) == ["histogram, s = 0.3"]
    assert "s" in dict(frame_key_of("/curves?schedule=fixed").values)
    assert "s" not in dict(frame_key_of("/curves").values)


def test_guarantees_are_given_only_where_they_hold():
    assert "histogram 0.375" in histogram_alone("noise=-0.55,0.62,0.35,1,4")[1]
    assert "plug-in none." in histogram_alone("gamma=2")[1]
    assert "γ ≤ 1" in histogram_details("gamma=2")
    assert "dense" not in histogram_details("alpha=2")


def test_a_typed_eta_has_slopes_and_no_guarantee():
    report, sentence = histogram_alone("boundary=formula")
    assert bold_numbers(sentence) == [pytest.approx(0.5, abs=0.03)]
    assert "no guarantee" in sentence
    assert names(exact.slope_chart(report)) == ["histogram"]


@pytest.mark.parametrize(
    ("query", "reason"),
    [("boundary=formula", "typed η"), ("gamma=0", "γ above 0"), ("noise=0,0.6,0.3,1,4", "lower")],
)
def test_the_theorem_s_side_says_what_it_needs(query, reason):
    assert reason in frame_key_of(f"/curves?schedule=theorem&{query}").frame()["unavailable"]


def test_a_curve_that_ends_says_so_in_the_chart_and_the_sentence():
    report = report_of("/curves?gamma=0")
    last = report.curve("window").dropna(subset="excess_risk")["n"].max()
    assert last == report.number("window", "last_n") < 10**9
    assert f"to {power_of_ten(round(np.log10(last)))})" in exact_text.describe(report)
    assert "The exact curve of the window ends" in exact_text.details(report)
    ends = [10**one.x for one in exact.risk_chart(report).layout.annotations if one.text == "ends"]
    assert pytest.approx(last) in ends


def test_any_table_is_drawn_with_guides_of_the_slopes_that_they_name():
    table = pd.DataFrame({"n": [10**6, 10, 1000], "excess_risk": [1e-6, 0.1, 1e-3]})
    *guides, drawn = core.plot.curve(table).data
    assert (list(drawn.x), list(drawn.y)) == ([10, 1000, 10**6], [0.1, 1e-3, 1e-6])
    slopes = [np.polyfit(np.log(one.x), np.log(one.y), 1)[0] for one in guides]
    assert slopes == pytest.approx([-0.5, -1])
    for bad in (table[["n"]], table.iloc[:0], [1], {}):
        with pytest.raises(core.InputError, match="columns n, excess_risk"):
            core.plot.curve(bad)


def test_a_slope_below_its_guarantee_is_named_with_the_slope_of_its_whole_curve():
    report = report_of("/curves?boundary=circle&alpha=3&noise=-0.55,0.62,0.35,1,4")
    assert report.neighbours_slope < report.plug_in_guarantee < report.window_slope
    first, *_, last = report.curve("neighbours")["excess_risk"]
    details = exact_text.details(report)
    assert "The slope for neighbours is below its guarantee" in details
    assert f"From n = 10² it averages {np.log10(first / last) / 7:.2f}." in details
    sentence = exact_text.describe(report)
    assert sentence.startswith("The plug-in rules win")
    assert "a slope below its guarantee" in sentence


@pytest.mark.parametrize("slopes", list(itertools.product((0.4, 0.7), repeat=3)))
def test_just_the_rules_below_their_guarantees_are_named(slopes):
    # The guarantees are 0.444 for the histogram, and 0.5 for plug-in rules on these dense data.
    report = with_slopes(report_of("/curves"), dict(zip(RULES, slopes, strict=True)))
    named = "".join(re.findall(r"The slopes? for (.*) below", exact_text.details(report)))
    assert ("below its guarantee" in exact_text.describe(report)) == (0.4 in slopes)
    assert [rule in named for rule in RULES] == [slope == 0.4 for slope in slopes]


def test_a_gap_that_rounding_hides_is_shown_to_more_places():
    report = with_slopes(report_of("/curves"), {"window": 0.4981})
    assert "**0.50** for the window" in exact_text.describe(report)
    assert "The slope for the window (0.4981) is below" in exact_text.details(report)


@pytest.mark.parametrize(
    ("risks", "finding"),
    [
        ((3e-4, 1e-4, 2e-4), "The plug-in rules win"),
        ((2e-4, 1e-4, 3e-4), "The risk at n = 10⁹ is lowest for neighbours"),
        ((1e-4, 2e-4, 3e-4), "The risk at n = 10⁹ is lowest for the histogram."),
        ((1e-4, 1.005e-4, 3e-4), "Slopes from"),
        ((0, 1e-13, 2e-13), "Slopes from"),
    ],
)
def test_a_winner_is_named_only_where_it_is_clearly_ahead(risks, finding):
    report = report_of("/curves")
    pairs = zip(RULES, risks, strict=True)
    tables = {rule: report.curve(rule).assign(excess_risk=risk) for rule, risk in pairs}
    assert exact_text.describe(replace(report, by_rule=tables)).startswith(finding)


@pytest.mark.parametrize(
    "query",
    ["", "?gamma=0", "?line_slope=0", "?boundary=circle&alpha=3&noise=-0.55,0.62,0.35,1,4"],
)
def test_the_sentence_has_at_most_forty_words(query):
    words = re.sub(
        r"\b([ns]) = ", r"\1=", exact_text.describe(report_of(f"/curves{query}"))
    ).split()
    assert len(words) <= 40


@pytest.mark.parametrize("boundary", ["corner", "checker"])
def test_the_plug_in_rules_are_not_said_to_win_where_the_histogram_does(boundary):
    report = report_of(f"/curves?boundary={boundary}")
    histogram, *others = (table["excess_risk"].iloc[-1] for table in report.by_rule.values())
    assert histogram < min(others)
    assert "rules win" not in exact_text.describe(report) + exact_text.details(report)
    assert f"the risk is {figure(histogram)} for the histogram" in exact_text.details(report)


def test_a_best_s_of_one_is_put_down_to_the_cap_only_where_a_larger_s_is_better():
    report, _ = histogram_alone("d=10")
    n, s = report.capped_n, report.uncapped_s
    assert "the best s is 1 only because [BS] stops there" in exact_text.details(report)
    assert report.curve("histogram").set_index("n").loc[n, "s"] == 1 < s
    risk = core.expected_excess_risk(report.P, n, s)
    assert report.uncapped_risk == pytest.approx(risk, rel=0.01)
    assert risk < core.expected_excess_risk(report.P, n, 1)
    for query in ("boundary=circle", "d=10&schedule=fixed&s=1"):
        assert "stops there" not in exact_text.details(histogram_alone(query)[0])


def typed(eta):
    return f"/curves?boundary=formula&eta={quote(eta)}"


def test_an_eta_of_one_half_is_refused_in_plain_words():
    assert "every rule has an excess risk of 0" in frame_key_of(typed("0.5")).frame()["refusal"]


@pytest.mark.parametrize("eta", ["0", "1", "0.6 + 0.1*x1", "where(x1 > 0, 0.5, 0.1)"])
def test_an_eta_that_never_crosses_one_half_is_said_to_have_no_boundary(eta):
    report = report_of(typed(eta))
    assert "no boundary to learn" in exact_text.describe(report)
    assert ("No risk is large enough" in exact_text.describe(report)) == (eta in ("0", "1"))
    assert names(exact.risk_chart(report)) == names(exact.slope_chart(report)) == RULES
