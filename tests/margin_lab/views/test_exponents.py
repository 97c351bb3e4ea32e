"""The exponents' view: its masses against samples, and each claim of its sentence."""

import itertools
from urllib.parse import quote

import numpy as np
import pytest

import core
from margin_lab.model import presets
from margin_lab.views.margins.exponents import EXPONENTS
from margin_lab.views.margins.exponents_text import _share
from tests.core.plot.pixels import colour_at, rgb
from tests.margin_lab.views.test_near_far import open_link, trace

CRITICAL, HARMLESS = "-0.55,0.62,0.35,1,4", "0.55,-0.6,0.35,0.6,4"
WITH_CRITICAL_POINT = "0.5 + x2/2 * min(1, hypot(x1 + 0.5, x2 - 0.6)/0.3)^4"


def shown(query):
    report, sentence, figures = open_link(f"/margins?view=exponents&{query}")
    return report, sentence.replace("\u00a0", " ").replace("\u2060", ""), figures


def typed(eta):
    return f"boundary=formula&eta={quote(eta)}&density=2%2Bx1"


def legend(figure):
    return [one.name for one in figure.data if one.showlegend]


@pytest.mark.parametrize(
    "query",
    [
        f"noise={CRITICAL}&t=0.4",
        "boundary=circle&alpha=0.5&gamma=2&d=3&t=0.1&epsilon=0.05",
        f"boundary=checker&gamma=0&noise={HARMLESS}&epsilon=0.6",
        f"{typed(WITH_CRITICAL_POINT)}&t=0.3",
    ],
)
def test_the_markers_are_the_masses_of_the_sets_on_the_map(query):
    report, _, (on_map, chart) = shown(query)
    X, _ = report.P.sample(20_000, seed=1)
    distance, signal = report.P.distance(X), np.abs(2 * report.P.eta(X) - 1)
    in_band, is_noisy = distance < report.t, signal < report.epsilon
    markers = np.array([(*one.x, *one.y) for one in chart.data if one.mode == "markers"])
    assert markers[:, 0].tolist() == [report.t, report.t, report.epsilon]
    expected = in_band.mean(), np.mean(signal * in_band), is_noisy.mean()
    assert markers[:, 1] == pytest.approx(expected, rel=0.02, abs=0.006)

    # Away from the band's hatching, the set is plain green.
    colours = colour_at(on_map, X[:, 0], X[:, 1])
    is_outside = distance > report.t + 0.01
    is_green = (colours == rgb("#8fd19a")).all(axis=1)
    assert np.mean(is_green[is_outside] != is_noisy[is_outside]) < 0.005
    without_band = core.plot.margin_sets(report.P, t=1e-9, epsilon=report.epsilon)
    is_hatched = (colours != colour_at(without_band, X[:, 0], X[:, 1])).any(axis=1)
    assert not is_hatched[is_outside].any()
    assert np.mean(is_hatched[in_band & (distance > 0.8 * report.t)]) > 0.25


def test_critical_noise_adds_a_patch_outside_the_band():
    centre = np.transpose([presets.CRITICAL.center])
    for noise, has_patch in (("none", False), (CRITICAL, True)):
        _, _, (on_map, _) = shown(f"noise={noise}")
        assert (colour_at(on_map, *centre) == rgb("#8fd19a")).all() == has_patch


@pytest.mark.parametrize("boundary", ["line", "circle", "checker"])
def test_each_point_of_a_track_lies_on_the_edge_of_its_set(boundary):
    P = shown(f"boundary={boundary}")[0].P
    tracks = core.plot.margin_sets(P, t=0.1, epsilon=0.1).layout.meta["tracks"]
    band, level = np.array(tracks["t"]), np.array(tracks["epsilon"])
    assert P.distance(band[:, :2]) == pytest.approx(band[:, 2], abs=0.005)
    assert np.abs(2 * P.eta(level[:, :2]) - 1) == pytest.approx(level[:, 2], abs=0.001)


@pytest.mark.parametrize(("alpha", "gamma"), [(1, 1), (0.2, 4), (4, 0.5), (0.5, 0)])
def test_the_sentence_says_whether_q_is_alpha_over_gamma(alpha, gamma):
    for noise in (HARMLESS, CRITICAL):
        report, sentence, (_, chart) = shown(f"alpha={alpha}&gamma={gamma}&noise={noise}")
        measured_alpha, measured_beta, measured_q, _ = report.exponents["measured"]
        assert (measured_alpha, measured_beta) == pytest.approx((alpha, alpha + gamma), rel=0.01)
        assert f"β = α + γ = {alpha} + {gamma} = {alpha + gamma}" in sentence
        is_lower = measured_q < 0.9 * (alpha / gamma if gamma else np.inf)
        assert ("is below α/γ" in sentence) == is_lower != ("q = α/γ" in sentence)
        assert ("lower control fails" in sentence) == (noise == CRITICAL)
        assert ("Massart" in sentence) == np.isinf(measured_q) == ("Massart" in legend(chart)[2])
        assert legend(chart)[1].endswith(f"β ≈ {measured_beta:.2f}, declared {alpha + gamma}")


def test_the_drawn_curves_have_the_slopes_in_their_legend():
    _, _, (_, chart) = shown("alpha=1.5&gamma=0.5&t=0.1&epsilon=0.1")
    for name, exponent in zip(legend(chart), (1.5, 2, 3), strict=True):
        line = trace(chart, name)
        slope = np.polyfit(np.log(line.x), np.log(line.y), deg=1)[0]
        assert slope == pytest.approx(exponent, rel=0.01)
        assert name.endswith(f"declared {exponent}")


@pytest.mark.parametrize(("noise", "gap"), [("none", 0.7), (HARMLESS, 0.28)])
def test_under_massarts_condition_no_mass_lies_below_the_gap(noise, gap):
    report, sentence, _ = shown(f"gamma=0&contrast=0.7&noise={noise}")
    assert f"never falls below {gap}." in sentence
    assert ((report.masses["noise"] > 0) == (report.masses["level"] > gap)).all()
    # The chart of one profile, which scripts can draw, shows the gap too.
    line = trace(core.plot.tail_profile(core.margin_profile(report.P, "noise")), "computed")
    assert np.interp([gap, 0.75], line.x, line.y) == pytest.approx([0, 1], abs=0.01)


@pytest.mark.parametrize(
    "noise",
    [
        "-0.55,0.62,0.35,1,16_-0.5,0.62,0.35,1,16",
        "-0.55,0.62,0.35,1,16_-0.54,0.62,1,1,16_-0.55,0.61,1,1,16",
        "_".join(f"-0.55{k},0.62,1,1,16" for k in range(6)),
        "0,0.12,1,1,16",
    ],
)
def test_a_measured_q_is_the_declared_one_or_the_page_says_why_not(noise):
    report, sentence, _ = shown(f"noise={noise}")
    agrees = report.exponents.loc[2, "measured"] == pytest.approx(report.P.q, rel=0.1)
    assert agrees == (len(report.P.noise) < 6)
    assert agrees != ("not yet converged" in sentence)
    assert agrees != ("act as one" in EXPONENTS.details(report))


def test_under_critical_noise_lower_control_is_said_to_fail():
    noises = f"noise={CRITICAL}", "noise=0,0.11,0.35,1,4", typed(WITH_CRITICAL_POINT)
    for noise, profile in itertools.product(noises, ("tails", "control")):
        report, sentence, _ = shown(f"{noise}&profile={profile}")
        assert "lower control fails" in sentence.lower()
        assert "e-1" not in sentence + EXPONENTS.details(report)


def test_a_typed_eta_gets_measured_exponents_with_their_scales():
    _, sentence, (_, chart) = shown(typed("0.5 + x2^3/2"))
    assert "**β ≈ 4.00** matches α + γ" in sentence
    assert "**q ≈ 0.33** matches α/γ" in sentence
    assert "no guarantee" in sentence
    assert "0.0078 to 0.12" in sentence
    assert not any("declared" in name for name in legend(chart))
    report, sentence, (_, chart) = shown(f"{typed('0.5 + x2^3/2')}&profile=control")
    assert report.on_grid.gamma == pytest.approx(3, rel=0.03)
    assert f"**γ ≈ {report.on_grid.gamma:.2f}**" in sentence


@pytest.mark.parametrize("eta", ["0.5 + sign(x2)*exp(-0.1/(abs(x2) + 1e-9))/2", "0.7"])
def test_no_exponent_is_printed_where_none_can_be_measured(eta):
    _, sentence, (_, chart) = shown(typed(eta))
    assert "**no β**" in sentence
    assert legend(chart)[1] == "weighted mass: no β found"


def test_at_gamma_zero_the_control_lines_are_plain_numbers():
    assert "stays at **0.7**," in shown("profile=control&gamma=0&contrast=0.7")[1]
    noisy = shown(f"profile=control&gamma=0&contrast=0.5&noise={HARMLESS}")[1]
    assert "between **0.2** and **0.5**," in noisy


@pytest.mark.parametrize(("mass", "text"), [(0.25, "25%"), (0.998, "over 99%"), (1.0, "100%")])
def test_only_the_whole_mass_is_called_all_of_the_points(mass, text):
    assert _share(mass) == text
