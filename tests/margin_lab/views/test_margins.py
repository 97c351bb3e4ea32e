"""The margins page: its sentence and its presets."""

import re

import numpy as np
import pytest

import core
from margin_lab.model import presets
from margin_lab.model.view import call
from margin_lab.views import catalogue, margins


def shown(query="", **values):
    _, link = catalogue.follow(f"/margins?{query}")
    report = call(link.view.compute, link.settings | values)
    return link.view.sentence(report), report


@pytest.mark.parametrize(
    "values",
    [{"boundary": "wave", "gamma": 0.5, "noise": (presets.CRITICAL,)}]
    + [preset.values for preset in presets.TYPED],
)
def test_bayes_risk_is_the_error_of_the_bayes_rule(values):
    sentence, report = shown(**values)
    X, y = report.P.sample(200_000, seed=1)
    error = np.mean(np.where(report.P.eta(X) > 0.5, 1, -1) != y)
    assert float(re.search(r"\*\*(.*)%", sentence)[1]) == pytest.approx(100 * error, abs=0.3)


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("noise=-0.55,0.62,0.35,1,4", "lower control fails"),
        ("noise=-0.55,0.62,0.35,0.95,4", "lower control holds"),
        ("gamma=0", "jumps"),
        ("gamma=0&contrast=1", "**no** new point"),
        ("gamma=1&contrast=1&alpha=4&width=0.05", "**almost no** new point"),
        ("noise=-0.55,0.62,0.35,0,4", "coin toss"),
        ("boundary=formula&gamma=0", "coin toss"),
    ],
)
def test_the_sentence_fits_the_distribution(query, words):
    assert words in shown(query)[0]


@pytest.mark.parametrize("preset", [one for one in margins.ETA.presets if one.values["noise"]])
def test_a_preset_cuts_through_its_noise(preset):
    noisy = shown("cut=0.99", **preset.values)[1].cross_section["eta"]
    calm = shown(**{**preset.values, "noise": ()})[1].cross_section["eta"]
    assert (noisy - calm).abs().max() > 0.2


def test_figure_1b_has_harmless_noise_below_and_critical_noise_above():
    _, report = shown("boundary=circle", **margins.ETA.presets[-1].values)
    x2, eta = report.cross_section["x2"], report.cross_section["eta"]
    far = report.P.distance(np.column_stack([np.full(len(x2), report.cut), x2])) > 0.2
    assert eta[far & (x2 > 0)].min() == pytest.approx(0.5, abs=1e-6)
    assert eta[far & (x2 < 0)].max() == pytest.approx(0.5 - 0.45 * 0.4)
    assert [eta.iloc[0], eta.iloc[-1]] == pytest.approx([0.05, 0.95])


def test_the_typed_presets_are_the_examples():
    assert [one.name for one in presets.TYPED] == ["Logistic", "Two Gaussians", "Two moons"]
    assert isinstance(shown(**presets.TYPED[2].values)[1].P, core.CustomDistribution)
