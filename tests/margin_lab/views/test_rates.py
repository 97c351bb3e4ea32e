"""The ranking and the map of winners: their sentences, bars and legends."""

import itertools
import re

import numpy as np
import pytest

import core
from core.theory.assumptions import ASSUMPTIONS
from core.theory.rates import RATES, Family, Rate
from margin_lab.model import controls, presets
from margin_lab.model.view import call
from margin_lab.views import rates
from margin_lab.views.catalogue import DEFAULTS
from margin_lab.views.rates.ranking import PUBLISHED
from margin_lab.views.rates.winners import COMPARISONS

CRITICAL = (presets.CRITICAL,)
SETTINGS = [
    {"alpha": alpha, "gamma": gamma, "noise": noise, "d": 2 + 8 * (alpha > 3)}
    for alpha, gamma, noise in itertools.product(
        (0.2, 1.0, 4.0), (0.0, 0.5, 1.0, 4.0), ((), CRITICAL)
    )
]


def shown(view, **values):
    report = call(view.compute, DEFAULTS | values)
    return report, view.sentence(report), core.plot.style.parts(view.plots[0](report))


def preset(name):
    return next(one.values for one in COMPARISONS if one.name.startswith(name))


def test_critical_noise_takes_the_guarantee_away_and_the_rest_is_explained():
    assert "**0.444**" in shown(rates.RANKING, noise=(presets.HARMLESS,))[1]
    report, sentence, _ = shown(rates.RANKING, noise=CRITICAL)
    for words in ("0.444 is lost", "**0.375**", "β = 2", "to 0.5"):
        assert words in sentence
    assert "minimax plug-in rate, 0.333" in rates.RANKING.details(report)
    # With β = γ(q + 1), as in [BS], the two rates are one.
    matched = core.rate_exponents(alpha=0.5, gamma=1, d=2)["histogram_no_control"]
    assert matched == pytest.approx(core.rate_exponents(1, 1, 2, q=0.5)["plug_in_minimax"])


@pytest.mark.parametrize("values", SETTINGS)
def test_only_rates_that_apply_have_bars_and_derived_ones_stand_apart(values):
    report, sentence, chart = shown(rates.RANKING, **values)
    applying = report.table[report.table["applies"]]
    assert sorted(chart["data"][0]["x"]) == sorted(applying["exponent"])
    limits = [one["x"][0] for one in chart["data"] if one.get("name") == "floor"]
    assert limits == [report.floor] * (not values["noise"])
    words = " ".join(chart["data"][-2]["text"])
    published, derived = words.split("<b>Derived here</b>")
    lowered = bool(values["noise"]) and values["alpha"] > 0.5 * values["gamma"]
    assert ("no lower control" in derived) == lowered == ("keeps β" in sentence)
    assert "Ideal" not in published
    assert "floor" not in words
    assert f"**{report.histogram_guarantee:.3f}**" in sentence


@pytest.mark.parametrize("boundary", ["line", "checker"])
def test_every_guarantee_past_the_floor_names_what_more_it_assumes(boundary):
    for alpha, gamma, d in itertools.product((0.2, 1.0, 4.0), (0.0, 0.5, 1.0, 4.0), (2, 3, 10)):
        report, sentence, _ = shown(rates.RANKING, alpha=alpha, gamma=gamma, d=d, boundary=boundary)
        floor = (alpha + gamma) / (alpha + 2 * gamma + d - 1)
        passing = report.table.query(f"applies and exponent > {floor + 1e-9}")
        for row in passing.itertuples():
            restriction = RATES[row.key].restriction
            assert restriction
            assert restriction in row.assumptions
            assert restriction in sentence
        assert ("two coordinates" in sentence) == (d > 2)
        assert ("is a tree" in sentence) == (boundary == "checker")


def test_the_floor_is_no_curve_among_the_guarantees():
    report, _, _ = shown(rates.RANKING, d=10)
    shaded, *curves = rates.RANKING.plots[1](report).data
    assert [one.name for one in curves if "floor" in one.name.lower()] == []
    assert shaded.fill == "toself"
    assert shaded.y[np.flatnonzero(shaded.x == 1)[0]] == pytest.approx(2 / 12)


@pytest.mark.parametrize(
    ("values", "name", "is_tree"),
    [
        ({"boundary": "checker"}, "checker", True),
        ({"boundary": "corner"}, "corner", True),
        ({"line_slope": 0.0}, "line", True),
        ({"boundary": "spline"}, "curve", False),
    ],
)
def test_the_map_of_winners_names_its_boundary_and_what_the_tree_assumes(values, name, is_tree):
    _, sentence, chart = shown(rates.WINNERS, **values)
    assert f"On the {name}," in sentence
    assert chart["layout"]["title"]["text"].endswith(f"on the {name}")
    assert ("the Bayes rule is a tree" in sentence) == is_tree


@pytest.mark.parametrize(
    ("name", "alpha", "own", "rival", "exponent"),
    [
        ("vs SVM", 1, 4 / 9, "svm", 2 / 5),
        ("vs plug-in", 1, 4 / 9, "plug_in", 1 / 3),
        ("vs dense plug-in", 0.4, 1.4 / 3.9, "plug_in", 1.4 / 4),
        ("vs uniform tree", 1, 4 / 9, "tree", 1 / 2),
        ("vs adaptive tree", 1, 4 / 9, "tree", 2 / 5),
        ("vs minimax", 1, 4 / 9, "plug_in", 2 / 5),
        ("No lower control", 1, 3 / 8, "plug_in", 1 / 3),
    ],
)
def test_comparisons_of_section_4(name, alpha, own, rival, exponent):
    report, sentence, _ = shown(rates.WINNERS, alpha=alpha, **preset(name))
    assert report.here.loc[0, ["histogram", rival]].tolist() == pytest.approx([own, exponent])
    assert report.lead == pytest.approx(abs(own - exponent))
    assert ("**Histogram** leads" in sentence) == (own > exponent)
    assert report.lower_control == (name != "No lower control") == ("derived" not in sentence)


def test_a_preset_changes_the_distribution_only_if_its_name_says_so():
    for one in COMPARISONS:
        changed = {control.name for control in controls.DISTRIBUTION} & set(one.values)
        assert changed == ({"noise"} if "noise" in one.name else set())


def test_the_histogram_beats_the_dense_plug_in_rule_just_where_the_paper_says():
    both = shown(rates.WINNERS, **preset("vs dense"))[0].table.dropna(subset="plug_in")
    expected = both["alpha"] < both["gamma"] / (1 + both["gamma"]) - 1e-9
    assert expected.any()
    assert ((both["winner"] == "histogram") == expected).all()


def test_a_missing_rival_is_no_win_and_the_map_opens_on_the_contest():
    _, _, chart = shown(rates.WINNERS, **preset("vs uniform tree"))
    areas = {one["name"]: one for one in chart["data"] if one["type"] == "heatmap"}
    assert set(areas) == {"Tree", "no comparison"}
    assert np.isfinite(areas["Tree"]["z"]).mean() > 0.1


@pytest.mark.parametrize("chosen", [PUBLISHED, ("histogram", "plug_in_dense"), ()])
def test_the_colour_under_the_star_is_the_legends_and_the_sentences(chosen):
    for values in SETTINGS:
        _, sentence, chart = shown(rates.WINNERS, rates=chosen, **values)
        legend = {
            one["name"]: one["marker"]["color"] for one in chart["data"] if one["type"] == "bar"
        }
        assert len(set(legend.values())) == len(legend)
        under = []
        for area in (one for one in chart["data"] if one["type"] == "heatmap"):
            assert {colour for _, colour in area["colorscale"]} == {legend[area["name"]]}
            row = np.searchsorted(area["y"], values["gamma"]) - 1
            column = np.searchsorted(area["x"], values["alpha"]) - 1
            under += [area["name"].split(" (")[0]] * int(np.isfinite(area["z"][row, column]))
        assert under == [re.search(r"\*\*(.+?)\*\*", sentence)[1].replace("tie", "a tie")]


@pytest.mark.parametrize(
    ("gamma", "level"), [(1.0, "Plug-in and Tree"), (0.0, "Histogram and SVM")]
)
def test_a_tie_names_only_those_who_share_first_place(gamma, level):
    assert f", {level} **tie** for first" in shown(rates.WINNERS, gamma=gamma)[1]


def test_three_that_tie_are_listed_with_a_comma():
    sentence = shown(rates.WINNERS, rates=("svm", "plug_in_minimax", "adaptive_tree"))[1]
    assert re.search(r"d = 2, [\w-]+, [\w-]+ and [\w-]+ \*\*tie\*\*", sentence)


def test_a_new_family_keeps_its_own_name(monkeypatch):
    assert {key for rate in RATES.values() for key in rate.needs} <= set(ASSUMPTIONS)
    rate = Rate("deep", "Deep net", Family("net", "Network"), "0.9", "", "", lambda _: 0.9, ())
    monkeypatch.setitem(RATES, "deep", rate)
    report, sentence, chart = shown(rates.WINNERS, rates=("histogram", "deep"))
    assert "**Network** leads" in sentence
    assert [one["name"] for one in chart["data"] if one["type"] == "bar"] == ["Network"]
    assert "Network" in [one.name for one in core.plot.best_guarantees(report.here).data]
