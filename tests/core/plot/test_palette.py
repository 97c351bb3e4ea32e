"""The colours as they look with each of the three common deficiencies of colour vision."""

import numpy as np
import pytest
from colorspacious import cspace_convert, deltaE
from scipy.spatial.distance import pdist

import core
from core.plot import style

COLOURS = [rule.colour for rule in core.RULES.values()]
PAGES = ["#ffffff", "#11161e"]
LEAST_DISTANCE = 12
"""In CAM02-UCS, where about 1 is just noticeable."""
LEAST_CONTRAST = 3
"""WCAG's ratio for the parts of a graphic."""

every_vision = pytest.mark.parametrize(
    "deficiency", [None, "protanomaly", "deuteranomaly", "tritanomaly"]
)


def seen(colours, deficiency=None):
    """As sRGB. At full severity, Machado's model of an anomaly is that of the missing cone."""
    rgb = np.array([list(bytes.fromhex(colour[1:])) for colour in colours]) / 255
    if deficiency is None:
        return rgb
    space = {"name": "sRGB1+CVD", "cvd_type": deficiency, "severity": 100}
    return cspace_convert(rgb, space, "sRGB1").clip(0, 1)


@every_vision
@pytest.mark.parametrize(
    "colours",
    [COLOURS, [style.POSITIVE, style.NEGATIVE], [style.POSITIVE_FILL, style.NEGATIVE_FILL]],
    ids=["methods", "classes", "areas"],
)
def test_every_two_colours_differ(colours, deficiency):
    uniform = cspace_convert(seen(colours, deficiency), "sRGB1", "CAM02-UCS")
    assert pdist(uniform).min() > LEAST_DISTANCE


@every_vision
def test_every_method_stands_out_on_both_pages(deficiency):
    lines, pages = (
        cspace_convert(seen(colours, deficiency), "sRGB1", "XYZ1")[:, 1] + 0.05
        for colours in (COLOURS, PAGES)
    )
    ratios = lines[:, None] / pages
    assert np.maximum(ratios, 1 / ratios).min() > LEAST_CONTRAST


def test_blue_and_orange_are_left_to_the_classes():
    for colour in seen([style.POSITIVE, style.NEGATIVE]):
        assert deltaE(seen(COLOURS), colour).min() > LEAST_DISTANCE


def test_the_named_colours_are_among_those_that_are_tested():
    assert {style.TEAL, style.VIOLET, style.GREEN, style.PINK, style.GOLD} <= set(COLOURS)
