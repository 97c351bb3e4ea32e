"""What a class does most, in Firefox and in WebKit, which is the engine of an iPhone's browsers."""

import base64
import io
import re
from urllib.parse import parse_qsl

import numpy as np
import pytest
from PIL import Image
from selenium.webdriver import Keys

from harness import firefox, webkit
from harness.browser import PHONE, PROJECTOR
from tests.margin_lab.web.driving import sentence_of
from tests.margin_lab.web.test_phone_layout import COMPARISONS, MEASURE, ON_ITS_SIDE, faults
from tests.margin_lab.web.test_voting import asking

GAMMA = "input[type=range][name=gamma]"
PAGE_WIDTH = "document.documentElement.scrollWidth"


@pytest.fixture(scope="module", params=[firefox, webkit], ids=["firefox", "webkit"])
def launched(request, unavailable):
    if reason := request.param.missing():
        unavailable(reason)
    with request.param.launch() as opened:
        yield opened


@pytest.fixture
def tab(launched):
    """An empty tab as wide as a phone, whose pages must throw no error."""
    launched.open("about:blank")
    launched.resize(**PHONE)
    launched.take_errors()  # Those of downloads that were cut off when the last page was left.
    yield launched
    launched.value("(sessionStorage.clear(), true)")
    assert launched.take_errors() == []


def link_other_than(tab, old=""):
    """The link of the full frame on screen, once it has changed."""
    link = "document.querySelector('.ml[data-state=ready]').dataset.link"
    return tab.value(f"{link} !== {old!r} && {link}")


def text_of(tab, selector, containing=""):
    """The text of an element, once it is visible and has these words."""
    node = f"document.querySelector({selector!r})"
    is_there = f"{node}.checkVisibility() && {node}.textContent.includes({containing!r})"
    return " ".join(tab.value(f"{is_there} && {node}.textContent").split())


def style_of(tab, selector, name):
    node = f"document.querySelector({selector!r})"
    return tab.value(f"getComputedStyle({node}).getPropertyValue({name!r})")


@pytest.mark.parametrize("path", ["stage/histogram", "histogram"])
def test_the_picture_follows_a_held_slider_and_the_keyboard(tab, server_url, path):
    tab.resize(**PROJECTOR)
    tab.open(f"{server_url}/{path}?gamma=0.5")
    first = link_other_than(tab)
    tab.hold(GAMMA, move_by=30)
    gamma = tab.value(f"(({{ value }}) => value > 2.1 && value)(document.querySelector({GAMMA!r}))")
    tab.value(f"document.querySelector('.ml').dataset.link.includes('gamma={gamma}&')")
    held = link_other_than(tab, first)
    tab.release()
    tab.press(Keys.ARROW_RIGHT)
    last = link_other_than(tab, held)

    assert float(dict(parse_qsl(last))["gamma"]) == pytest.approx(float(gamma) + 0.05)
    assert text_of(tab, ".ml-sentence") == sentence_of(f"/histogram?{last}")
    assert tab.value("document.querySelectorAll('.js-plotly-plot').length") == 2


def test_a_noise_region_follows_the_mouse(tab, server_url):
    tab.open(f"{server_url}/stage/margins?noise=-0.5,0.5,0.35,0.6,4&show=noise")
    first = link_other_than(tab)
    assert style_of(tab, ".ml-handle", "-webkit-user-select") == "none"
    tab.hold("[data-handle=noise-1]", move_by=60)
    tab.release()
    x, y, *_ = map(float, dict(parse_qsl(link_other_than(tab, first)))["noise"].split(","))
    assert x > -0.4
    assert y == pytest.approx(0.5, abs=0.02)


def run_race(tab, server_url, query):
    seed = 9 if isinstance(tab, firefox.FirefoxTab) else 10  # The server keeps a study's results.
    tab.open(f"{server_url}/stage/curves?view=race&seed={seed}&{query}")
    link_other_than(tab)
    tab.click(".ml-study .ml-primary")
    assert tab.value("document.querySelectorAll('.scatterlayer .trace').length")


def test_a_study_streams_to_its_end(tab, server_url):
    run_race(tab, server_url, "methods=histogram&race_n=125&repeats=2")
    assert text_of(tab, "[data-study=finished] .ml-note") == "Finished."


def test_a_long_study_is_drawn_while_it_runs_and_stops_on_stop(tab, server_url):
    run_race(tab, server_url, "methods=tree&race_n=16000&repeats=20")
    tab.click(".ml-study button", "Stop")
    assert "100%" not in text_of(tab, "[data-study=stopped] .ml-note", "The picture has")


def test_a_vote_is_counted_and_outlasts_a_reload(tab, server_url):
    with asking(server_url) as address:
        tab.open(address)
        tab.click(".ml-phone-choices button")
        assert text_of(tab, "[role=status]", "for A is counted")
        tab.reload()
        assert text_of(tab, "[role=status]", "for A is counted")


def test_a_lesson_is_answered_and_its_exercise_solved(tab, server_url):
    tab.open(f"{server_url}/lessons?lesson=bayes")
    text_of(tab, "[data-state=ready] .ml-question")
    tab.click(".ml-question button", "It stays the same")
    assert text_of(tab, ".ml-verdict") == "✓ Right. The answer: It stays the same"
    for has_help in (".ml-term", "button.ml-label"):
        assert style_of(tab, has_help, "text-decoration-style") == "dotted"
    question = text_of(tab, ".ml-exercise .ml-prose")
    contrast, gamma = map(float, re.findall(r"= (\d(?:\.\d+)?)", question))
    tab.click(".ml-exercise input")
    tab.press(f"{(1 - contrast / (gamma + 1)) / 2:.4f}{Keys.ENTER}")
    assert text_of(tab, ".ml-mark") == "✓ Right."


def test_a_lecture_goes_on_by_its_button_and_by_a_clicker(tab, server_url):
    steps = "step=%2Fmargins&step=%2Fhistogram%3Fn%3D200&question=Finer%3F"
    tab.open(f"{server_url}/stage/lecture#{steps}")
    first = link_other_than(tab)
    tab.click(".ml-forward")
    link_other_than(tab, first)
    assert text_of(tab, ".ml-forward") == "Reveal"
    assert tab.value(PAGE_WIDTH) <= PHONE["width"]
    tab.press(Keys.PAGE_DOWN)
    assert text_of(tab, ".ml-sentence") == sentence_of("/histogram?n=200")


def test_back_and_reload_keep_the_settings_of_a_page_that_the_menu_left(tab, server_url):
    tab.open(f"{server_url}/margins?gamma=2")
    link = link_other_than(tab)
    tab.click("[data-testid=stPopoverButton]", "Learn")
    tab.click("[data-testid=stPopoverBody] a", "Glossary")
    title, search = (
        tab.value(f"document.querySelector({selector!r}).getBoundingClientRect()")
        for selector in ("[data-testid=stHeading] h1", ".ml-search")
    )
    assert title["bottom"] <= search["top"]
    tab.value("(history.back(), true)")
    assert link_other_than(tab) == link
    tab.reload()
    assert link_other_than(tab) == link


@pytest.mark.parametrize(
    "path", ["", "stage/proof?view=balance_s", f"trees?{COMPARISONS['trees']}"]
)
def test_the_picture_its_numbers_and_a_slider_are_in_view_together(tab, server_url, path):
    tab.open(f"{server_url}/{path}")
    link_other_than(tab)
    for size in (PHONE, ON_ITS_SIDE):
        tab.resize(**size)
        assert not faults(tab.value(f"({MEASURE})()"), size)


@pytest.mark.parametrize(
    ("path", "text"), [("histogram", ".ml-formula"), ("lessons?lesson=guarantee", ".ml-prose")]
)
def test_a_wide_formula_scrolls_and_the_page_does_not(tab, server_url, path, text):
    tab.open(f"{server_url}/stage/{path}")
    text_of(tab, f"[data-state=ready] {text} math")
    right_end = tab.value(f"""((math) => {{
        math.firstChild.insertAdjacentHTML("beforeend", "<mo>+</mo><mn>1</mn>".repeat(50));
        for (const node of [math, math.closest("p")]) node.scrollLeft = 9999;
        return math.firstChild.lastChild.getBoundingClientRect().right;
    }})(document.querySelector("{text} math"))""")
    assert right_end <= PHONE["width"]
    assert tab.value(PAGE_WIDTH) <= PHONE["width"]


def saved_by(tab, label):
    """The file that a button of the open dialog saves. It is read in place of the download."""
    tab.value("""(window.saved = null, HTMLAnchorElement.prototype.click = function () {
        const reader = new FileReader();
        reader.onload = () => { window.saved = reader.result.split(",").at(-1) };
        fetch(this.href).then((file) => file.blob()).then((blob) => reader.readAsDataURL(blob));
    }, true)""")
    tab.click("dialog button", label)
    return base64.b64decode(tab.value("saved"))


def test_export_saves_the_map_and_a_file_that_opens(tab, server_url, tmp_path):
    tab.open(f"{server_url}/stage/margins")
    link_other_than(tab)
    tab.click(".ml-tool", "Export")
    pixels = np.asarray(Image.open(io.BytesIO(saved_by(tab, "PNG"))), dtype=int)
    is_blue = pixels[..., 2] > pixels[..., 0] + 50
    assert is_blue.mean() > 0.2  # The colours of η are an image within the image.

    file = tmp_path / "margins.html"
    file.write_bytes(saved_by(tab, "Save as HTML"))
    tab.open(file.as_uri())
    assert text_of(tab, "[data-state=ready] .ml-sentence") == sentence_of("/margins")
    tab.click(GAMMA)
    gamma = text_of(tab, "output")
    assert gamma != "1"
    assert text_of(tab, "[data-state=ready] .ml-sentence") == sentence_of(f"/margins?gamma={gamma}")


def test_uncaught_errors_are_collected(tab, server_url):
    tab.open(f"{server_url}/vote")
    tab.value("""new Promise((resolve) => {
        addEventListener("unhandledrejection", () => setTimeout(resolve, 0, true));
        const script = document.createElement("script");
        script.text = "Promise.reject(new Error('rejected')); throw new Error('thrown')";
        document.head.append(script);
    })""")
    assert sorted(tab.take_errors()) == ["Error: rejected", "Error: thrown"]


def test_webkit_reaches_the_server_by_its_address_and_by_no_name(server_url, unavailable):
    if reason := webkit.missing():
        unavailable(reason)
    with webkit.launch() as tab:
        tab.open(f"{server_url}/_stcore/health")
        outcomes = [
            tab.value(f"fetch({url!r}, {{ mode: 'no-cors' }}).then(() => 'reached', String)")
            for url in (server_url, server_url.replace("127.0.0.1", "localhost"))
        ]
    assert outcomes == ["reached", "TypeError: Load failed"]
