"""What a class does most, in Firefox: sliders, handles, a study and a vote."""

from urllib.parse import parse_qsl

import pytest

from harness import firefox
from tests.margin_lab.web.driving import sentence_of
from tests.margin_lab.web.test_voting import asking

GAMMA = "input[type=range][name=gamma]"


@pytest.fixture(scope="module")
def tab(unavailable):
    if firefox.find_firefox() is None:
        unavailable(firefox.MISSING)
    with firefox.firefox() as opened:
        yield opened
        assert opened.errors == []


def link_other_than(tab, old=""):
    """The link of the full frame on screen, once it has changed."""
    link = "document.querySelector('.ml[data-state=ready]').dataset.link"
    return tab.value(f"{link} !== {old!r} && {link}")


@pytest.mark.parametrize("path", ["stage/histogram", "histogram"])
def test_the_picture_follows_a_held_slider_and_the_keyboard(tab, server_url, path):
    tab.open(f"{server_url}/{path}?gamma=0.5")
    first = link_other_than(tab)
    tab.hold(GAMMA, move_by=30)
    gamma = tab.value(f"document.querySelector({GAMMA!r}).value")
    tab.value(f"document.querySelector('.ml').dataset.link.includes('gamma={gamma}&')")
    held = link_other_than(tab, first)
    tab.release()
    tab.press(firefox.ARROW_RIGHT)
    last = link_other_than(tab, held)

    assert float(dict(parse_qsl(last))["gamma"]) == pytest.approx(float(gamma) + 0.05)
    assert float(gamma) > 2
    shown = tab.value("document.querySelector('.ml-sentence').textContent")
    assert " ".join(shown.split()) == sentence_of(f"/histogram?{last}")
    assert tab.value("document.querySelectorAll('.js-plotly-plot').length") == 2


def test_a_noise_region_follows_the_mouse(tab, server_url):
    tab.open(f"{server_url}/margins?noise=-0.5,0.5,0.35,0.6,4")
    first = link_other_than(tab)
    tab.hold("[data-handle=noise-1]", move_by=60)
    tab.release()
    x, y, *_ = map(float, dict(parse_qsl(link_other_than(tab, first)))["noise"].split(","))
    assert x > -0.4
    assert y == pytest.approx(0.5, abs=0.02)


def test_a_study_streams_to_its_end(tab, server_url):
    tab.open(f"{server_url}/stage/curves?view=race&methods=histogram&race_n=125&repeats=2&seed=9")
    link_other_than(tab)
    tab.hold(".ml-study .ml-primary")
    tab.release()
    assert tab.value("!!document.querySelector('[data-study=finished]')")
    assert tab.value("document.querySelectorAll('.scatterlayer .trace').length")


def test_a_vote_is_counted_and_outlasts_a_reload(tab, server_url):
    is_counted = "document.querySelector('[role=status]').textContent.includes('for A is counted')"
    with asking(server_url) as address:
        tab.open(address)
        tab.hold(".ml-phone-choices button")
        tab.release()
        assert tab.value(is_counted)
        tab.open(address)
        assert tab.value(is_counted)
