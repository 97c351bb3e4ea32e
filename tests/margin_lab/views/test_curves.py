"""What the exact view says and draws. Each cause that it gives is checked by another road."""

import io
import itertools
import re
from dataclasses import replace
from urllib.parse import quote

import numpy as np
import pandas as pd
import pytest

import core
from margin_lab.frames import pages
from margin_lab.model.words import figure, power_of_ten
from margin_lab.views.curves import charts as curve_charts
from margin_lab.views.curves import rules as curve_rules
from margin_lab.views.curves import summary as curve_summary
from margin_lab.views.curves import text as curve_text
from tests.margin_lab.views.every import frame_key_of, report_of
from tests.margin_lab.views.test_every_view import run_script
from tests.margin_lab.views.test_histogram import bold_numbers

RULES = ["histogram", "neighbours", "window"]


def histogram_alone(query):
    (report,) = frame_key_of(f"/curves?{query}", 0).reports()
    return report, curve_text.describe(report)


def histogram_details(query):
    return curve_text.details(histogram_alone(query)[0])


def with_slopes(report, slopes):
    changed = {rule: report.summaries[rule]._replace(slope=slope) for rule, slope in slopes.items()}
    return replace(report, summaries=report.summaries | changed)


def names(figure):
    """The rules that a chart draws."""
    drawn = [trace for trace in figure.data if trace.name and trace.type == "scatter"]
    return [trace.name for trace in drawn if trace.name not in ("measured", "guaranteed")]


def slope_rows(report):
    """The words and numbers in each row of the chart of slopes, by the rule's name."""
    figure, rows = curve_charts.slope_chart(report), {}
    for label in figure.layout.annotations:
        numbers = [one.text[0] for one in figure.data if one.text and one.y[0] == label.y]
        name, *words = re.sub("</?b>|\N{EN SPACE}", "", ", ".join([label.text, *numbers])).split(
            ", "
        )
        rows[name] = words
    return rows


def with_rows(address, rows):
    return frame_key_of(address).reports(rows)[0]


def made_up_rows(*, at_a_million, relative_error=0.01, last_n=10**9):
    """Rows of `simulate` for the tree, whose risk falls like 1/√n."""
    n = np.array(curve_rules.SIZES)
    risk = np.where(n <= last_n, at_a_million * (n / 1e6) ** -0.5, np.nan)
    columns = {"method": "tree", "n": n, "excess_risk": risk, "std_error": relative_error * risk}
    why_not = np.where(n <= last_n, "", "The grid runs out.")
    return pd.DataFrame(columns).assign(repeats=12, penalty=1 / n, cells=64, why_not=why_not)


def test_the_slopes_are_those_of_the_family_and_the_plug_in_rules_win():
    report = report_of("/curves")
    sentence = curve_text.describe(report)
    histogram, _, window = (report.curve(rule)["excess_risk"].iloc[-1] for rule in RULES)
    assert 0.9 * histogram / window < report.risk_ratio < histogram / window
    assert sentence == (
        "Of the rules drawn, at n = 10⁹ the risk is lowest for **the window**. It is at least "
        f"**{report.risk_ratio:g} times** as large for the histogram, despite its better general "
        "guarantee."
    )
    details = curve_text.details(report)
    rows = slope_rows(report)
    assert rows["histogram"] == ["n = 10⁶ to 10⁹", "0.50", "0.444"]
    assert rows["neighbours"] == rows["window"] == ["n = 10⁶ to 10⁹", "0.60", "0.333"]
    assert rows["tree"] == ["not simulated"]
    assert "For dense data, as here, the plug-in guarantee is 0.500." in details
    assert "tends to 0.500 for the histogram, and to 0.600 for neighbours and the window" in details
    h, s = report.curve("window")["h"].iloc[-1], report.curve("histogram")["s"].iloc[-1]
    assert f"{2 * h / s:.2g} times as wide as the best cell and average over" in details
    assert core.window_risk(report.P, 10**9, h) < core.expected_excess_risk(report.P, 10**9, s)
    assert core.window_risk(report.P, 10**9, h) < core.approximation_error(report.P, 2 * h)
    assert names(curve_charts.risk_chart(report)) == ["histogram", "neighbours", "window"]


def test_each_curve_is_shown_as_it_is_ready():
    for draft, ready in enumerate((["histogram"], ["histogram", "neighbours"])):
        (report,) = frame_key_of("/curves", draft).reports()
        assert names(curve_charts.risk_chart(report)) == ready
        assert "Still computing" in curve_text.describe(report)
        assert "lowest" not in curve_text.describe(report)


def test_where_the_grid_fits_the_plug_in_rules_are_not_said_to_win():
    sentence = curve_text.describe(report_of("/curves?line_slope=0"))
    assert "s = 0.555 fits the boundary" in sentence
    assert "lowest" not in sentence


def test_a_tiny_risk_is_not_put_down_to_a_grid_that_fits():
    report, sentence = histogram_alone("alpha=4&gamma=4&width=1.5&boundary=circle")
    assert 0 < report.curve("histogram")["excess_risk"].iloc[-1] < 1e-8
    assert "fits" not in sentence
    assert bold_numbers(sentence) == [round(report.histogram_slope, 2)]


def test_alignment_is_claimed_only_where_the_grids_beside_it_are_worse():
    report, _ = histogram_alone("boundary=checker")
    s = report.curve("histogram")["s"].iloc[-1]
    beside = core.risk_against_s(report.P, 10**9, [0.96 * s, 1.04 * s])["excess_risk"]
    assert "lines up" in curve_text.details(report)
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
    assert "no guarantee" in slope_rows(report)["histogram"]
    assert names(curve_charts.risk_chart(report)) == ["histogram, s = 0.3"]
    assert "s" in dict(frame_key_of("/curves?schedule=fixed").values)
    assert "s" not in dict(frame_key_of("/curves").values)


def test_guarantees_are_given_only_where_they_hold():
    assert slope_rows(histogram_alone("noise=-0.55,0.62,0.35,1,4")[0])["histogram"][-1] == "0.375"
    assert slope_rows(histogram_alone("gamma=2")[0])["window"] == ["still computing"]
    assert slope_rows(histogram_alone("boundary=corner")[0])["tree"][-1] == "0.667"
    assert "γ ≤ 1" in histogram_details("gamma=2")
    assert "dense" not in histogram_details("alpha=2")


def test_a_typed_eta_has_slopes_and_no_guarantee():
    report, sentence = histogram_alone("boundary=formula")
    assert bold_numbers(sentence) == [pytest.approx(0.5, abs=0.03)]
    assert "no guarantee" in slope_rows(report)["histogram"]
    assert "no guarantee" in curve_text.details(report)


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
    assert slope_rows(report)["window"][0].endswith(f"to {power_of_ten(round(np.log10(last)))}")
    assert "why a curve ends early" in curve_text.describe(report)
    reason = report.curve("window")["why_not"].iloc[-1]
    assert reason[1:] in curve_text.details(report)
    ends = [
        10**one.x
        for one in curve_charts.risk_chart(report).layout.annotations
        if one.text == "ends"
    ]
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
    details = curve_text.details(report)
    assert "The slope for neighbours is below its guarantee" in details
    assert f"From n = 10² it averages {np.log10(first / last) / 7:.2f}." in details
    sentence = curve_text.describe(report)
    assert "a slope below its guarantee" in sentence


@pytest.mark.parametrize("slopes", list(itertools.product((0.4, 0.7), repeat=3)))
def test_just_the_rules_below_their_guarantees_are_named(slopes):
    # The guarantees are 0.444 for the histogram, and 0.5 for plug-in rules on these dense data.
    report = with_slopes(report_of("/curves"), dict(zip(RULES, slopes, strict=True)))
    named = "".join(re.findall(r"The slope for (.*?) is below", curve_text.details(report)))
    assert ("below its guarantee" in curve_text.describe(report)) == (0.4 in slopes)
    assert [rule in named for rule in RULES] == [slope == 0.4 for slope in slopes]


def test_a_gap_that_rounding_hides_is_shown_to_more_places():
    report = with_slopes(report_of("/curves"), {"window": 0.4981})
    assert "0.50" in slope_rows(report)["window"]
    assert "The slope for the window (0.4981) is below" in curve_text.details(report)


@pytest.mark.parametrize(
    ("risks", "finding"),
    [
        (
            (3e-4, 1e-4, 2e-4),
            "**neighbours**. It is at least **2.9 times** as large for the histogram,",
        ),
        (
            (1e-4, 2e-4, 3e-4),
            "**the histogram**. It is at least **2.9 times** as large for the window.",
        ),
        ((1e-4, 1.005e-4, 3e-4), "**the histogram and neighbours**, too close to call. It is at"),
        ((1e-4, 1.05e-4, 1.06e-4), "**the histogram**. It is larger for the window."),
        ((0, 1e-4, 2e-4), "**the histogram**. It is larger for the window."),
        ((0, 1e-13, 2e-13), "the risks are too close to tell apart."),
    ],
)
def test_a_winner_is_named_only_where_it_is_clearly_ahead(risks, finding):
    report = report_of("/curves")
    pairs = zip(RULES, risks, strict=True)
    tables = {rule: report.curve(rule).assign(excess_risk=risk) for rule, risk in pairs}
    ranking = curve_summary.rank(tables, 10**9)
    assert finding in curve_text.describe(replace(report, by_rule=tables, ranking=ranking))


@pytest.mark.parametrize(
    "query",
    ["", "?gamma=0", "?line_slope=0", "?boundary=circle&alpha=3&noise=-0.55,0.62,0.35,1,4"],
)
def test_the_sentence_has_at_most_forty_words(query):
    words = re.sub(
        r"\b([ns]) = ", r"\1=", curve_text.describe(report_of(f"/curves{query}"))
    ).split()
    assert len(words) <= 40


@pytest.mark.parametrize("boundary", ["corner", "checker"])
def test_the_plug_in_rules_are_not_said_to_win_where_the_histogram_does(boundary):
    report = report_of(f"/curves?boundary={boundary}")
    histogram, *others = (table["excess_risk"].iloc[-1] for table in report.by_rule.values())
    assert histogram < min(others)
    assert not re.search(r"lowest for \*\*(neighbours|the window)", curve_text.describe(report))
    assert f"the risk is {figure(histogram)} for the histogram" in curve_text.details(report)


def test_a_best_s_of_one_is_put_down_to_the_cap_only_where_a_larger_s_is_better():
    report, _ = histogram_alone("d=10")
    n, s = report.capped_n, report.uncapped_s
    assert "the best s is 1 only because [BS] stops there" in curve_text.details(report)
    assert report.curve("histogram").set_index("n").loc[n, "s"] == 1 < s
    risk = core.expected_excess_risk(report.P, n, s)
    assert report.uncapped_risk == pytest.approx(risk, rel=0.01)
    assert risk < core.expected_excess_risk(report.P, n, 1)
    for query in ("boundary=circle", "d=10&schedule=fixed&s=1"):
        assert "stops there" not in curve_text.details(histogram_alone(query)[0])


def typed(eta):
    return f"/curves?boundary=formula&eta={quote(eta)}"


def test_an_eta_of_one_half_is_refused_in_plain_words():
    assert "every rule has an excess risk of 0" in frame_key_of(typed("0.5")).frame()["refusal"]


@pytest.mark.parametrize("eta", ["0", "1", "0.6 + 0.1*x1", "where(x1 > 0, 0.5, 0.1)"])
def test_an_eta_that_never_crosses_one_half_is_said_to_have_no_boundary(eta):
    report = report_of(typed(eta))
    assert "no boundary to learn" in curve_text.describe(report)
    assert ("No risk is large enough" in curve_text.describe(report)) == (eta in ("0", "1"))
    assert names(curve_charts.risk_chart(report)) == RULES


@pytest.mark.parametrize(
    ("share_of_window", "relative_error", "leaders"),
    [
        (0.8, 0.01, "**the tree**."),
        (0.8, 0.15, "**the window and the tree**, too close to call."),
        (1.3, 0.05, "**the window**."),
    ],
)
def test_a_simulated_curve_leads_only_beyond_its_errors(share_of_window, relative_error, leaders):
    window = report_of("/curves").curve("window").set_index("n")["excess_risk"][10**6]
    rows = made_up_rows(
        at_a_million=share_of_window * window, relative_error=relative_error, last_n=10**6
    )
    report = with_rows("/curves", rows)
    sentence, details = curve_text.describe(report), curve_text.details(report)
    assert f"at n = 10⁶ the risk is lowest for {leaders}" in sentence
    assert "despite" not in sentence or "tree" not in leaders  # The tree has no guarantee here.
    assert len(sentence.replace("n = ", "n=").split()) <= 40
    assert "the tree has no point at n = 10⁷. The grid runs out." in details
    span, _, slope = slope_rows(report)["tree"]
    assert (span, slope[:6]) == ("n = 10³ to 10⁶", "0.50 ±")
    # Least squares through four points that are a power of ten apart.
    error = relative_error / np.log(10) / np.sqrt(5)
    assert 1.96 * error < report.summaries["tree"].margin < 2.3 * error
    first, last = report.curve("window")["excess_risk"][[1, 4]]
    assert f"{np.log10(first / last) / 3:.2f} for the window and {slope} for the tree" in details


def test_samples_without_an_error_do_not_prove_that_a_rule_is_the_best():
    report = with_rows("/curves", made_up_rows(at_a_million=0))
    assert "**the window and the tree**, too close to call" in curve_text.describe(report)


def test_the_two_kinds_of_band_hold_what_they_name_and_look_different():
    report = with_rows("/curves", made_up_rows(at_a_million=1e-4, relative_error=0.1))
    figure = curve_charts.risk_chart(report)
    of_samples, of_mean = figure.select_traces({"fill": "toself"})
    assert (of_samples.fillpattern.shape, of_mean.fillpattern.shape) == ("|", None)
    legend = {one.name: one.marker.pattern.shape for one in figure.select_traces({"type": "bar"})}
    assert legend == {"90% of samples": "|", "± 2 std. errors": ""}
    assert of_mean.y[of_mean.x == 1e6] == pytest.approx([0.8e-4, 1.2e-4])
    low, high = of_samples.y[of_samples.x == 1000]
    rule = core.HistogramRule(report.curve("histogram")["s"][1])
    fits = (rule.fit(*report.P.sample(1000, seed)) for seed in range(200))
    risks = pd.Series([core.excess_risk(report.P, fit).value for fit in fits])
    assert risks.between(0.99 * low, 1.01 * high).mean() == pytest.approx(0.9, abs=0.07)


@pytest.mark.parametrize("tau", [1, 3])
def test_the_bound_is_drawn_against_its_quantile_and_is_solid_only_where_proved(tau):
    report = report_of(f"/curves?schedule=theorem&tau={tau}")
    (
        *_,
        quantile,
        dotted,
        solid,
    ) = curve_charts.risk_chart(report).data
    theorem = core.HistogramBound(core.margin_constants(report.P), tau)
    table = theorem.against_n(curve_rules.SIZES)
    is_proved = table["condition_9"] & table["condition_10"]
    assert np.isfinite(solid.y).tolist() == is_proved.tolist()
    assert dotted.y[-1] == pytest.approx(table["bound"].iloc[-1])
    assert ("proves no bound" in curve_text.describe(report)) != is_proved.iloc[-1]
    risks = core.sample_risks(report.P, 100, min(table["s_n"][0], 1), seed=1)
    # Few labellings are possible, so the risk has atoms. Each risk is good to 0.5%.
    below, up_to = (np.mean(risks <= factor * quantile.y[0]) for factor in (0.99, 1.01))
    assert below - 0.05 < 1 - 2 * np.exp(-tau) < up_to + 0.05


def test_the_study_is_of_the_distribution_and_the_seed_alone():
    key = frame_key_of("/curves").study_key
    assert frame_key_of("/curves?schedule=fixed&s=0.3&point=tree_1e3").study_key == key
    for query in ("gamma=2", "line_slope=0", "noise=0,0.6,0.3,1,4", "d=3", "seed=1"):
        assert frame_key_of(f"/curves?{query}").study_key != key
    assert frame_key_of("/curves").takes_rows
    assert not frame_key_of("/curves?a.gamma=2").takes_rows


def test_every_exact_curve_is_in_a_draft_that_waits_for_no_sample(monkeypatch):
    monkeypatch.setattr(core, "learnt_boundary", None)
    frame_key = frame_key_of("/curves?point=window_1e5", draft=len(RULES) - 1)
    (report,) = frame_key.reports()
    assert list(report.by_rule) == RULES
    assert not frame_key.takes_rows
    assert "risk_q05" not in report.curves


def test_a_curve_that_has_ended_is_not_searched_again_and_stays_ended(monkeypatch):
    asked = []

    def fails_only_at_ten_thousand(P, ns, rule, seed):
        asked.append(ns[0])
        rows = made_up_rows(at_a_million=1e-4, last_n=10**3 if ns == [10**4] else 10**9)
        return core.Study(lambda: [rows[rows["n"] == ns[0]].assign(method=rule)], length=1)

    monkeypatch.setattr(core, "simulated_learning_curve", fails_only_at_ten_thousand)
    study = frame_key_of("/curves").study()
    chunks = list(study)
    assert (len(chunks), max(asked)) == (len(study), 10**4)
    done = len(study) // 2
    resumed = pd.concat([*chunks[:done], *study.after(done)])
    expected = curve_rules.simulated_tables(pd.concat(chunks))["tree"]
    pd.testing.assert_frame_equal(curve_rules.simulated_tables(resumed)["tree"], expected)


def test_in_more_dimensions_the_simulated_curves_say_why_they_are_missing():
    report = with_rows("/curves?d=3", frame_key_of("/curves?d=3").study().run())
    assert report.compared_n == 10**9
    assert slope_rows(report)["tree"] == ["no curve", "see Details"]
    assert "need d = 2" in curve_text.details(report)


def test_a_tap_on_each_point_leads_to_that_point():
    report = with_rows("/curves", made_up_rows(at_a_million=1e-4))
    spots = curve_charts.risk_chart(report).layout.meta["spots"]
    for row in report.curves.itertuples():
        x, y = np.log10([row.n, row.excess_risk])
        (spot,) = [
            one
            for one in spots
            if one["box"][0] < x < one["box"][1] and one["box"][2] < y < one["box"][3]
        ]
        tapped = frame_key_of(f"/curves?point={spot['value']}", draft=0).reports()[0].tapped
        assert (tapped.rule, tapped.n) == (row.rule, row.n)


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("point=tree_1e3", "not been simulated"),
        ("point=window_1e9&gamma=0", "no point here"),
        ("point=window_1e9&d=3", "at most 100,000"),
    ],
)
def test_a_point_without_a_map_says_why_and_leads_back(query, cause):
    figure = curve_charts.slopes_or_map(report_of(f"/curves?{query}"))
    assert cause in figure.layout.annotations[0].text.replace("<br>", " ")
    assert figure.layout.meta["spots"][0]["value"] == "none"


def test_the_files_hold_the_simulated_curves_only_as_far_as_the_picture_does():
    query = {"point": "tree_1e2"}
    assert not pages.download("curves", "numbers", query).needs_rows
    assert "simulate(" not in pages.download("curves", "code", query).build().decode()

    query |= {"chunks": "1"}
    rows = next(iter(frame_key_of("/curves").study()))
    names, _ = run_script(pages.download("curves", "code", query).build().decode())
    on_page = with_rows("/curves?point=tree_1e2", rows)
    assert names["report"].curves.equals(on_page.curves)
    fitted = core.simulated_fit(on_page.P, rows.iloc[0])
    labels = fitted.predict(on_page.tapped.learnt.points()[0].reshape(-1, 2))
    assert np.array_equal(names["report"].tapped.learnt.labels.ravel(), labels)
    numbers = pages.download("curves", "numbers", query)
    assert numbers.needs_rows
    table = pd.read_csv(io.BytesIO(numbers.build(rows))).query("table == 'curves'")
    assert table["std_error"].dropna().tolist() == pytest.approx(rows["std_error"].tolist())
    assert b'"sliders":[]' in pages.download("curves", "file", query).build(rows)
