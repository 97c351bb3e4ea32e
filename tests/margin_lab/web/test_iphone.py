"""What Safari on an iPhone needs, and neither Chromium nor WebKitGTK would show to be missing."""

import re

import pytest
from playwright.sync_api import expect

from harness.browser import open_chart, visitor
from tests.margin_lab.web.driving import checked_visitor, go_by_menu, press, sentence_of
from tests.margin_lab.web.test_phone_layout import ON_ITS_SIDE
from tests.paths import ROOT

_AS_IN_SAFARI_17 = """for (const [owner, names] of [
    [Iterator.prototype, "drop every filter find flatMap forEach map reduce some take toArray"],
    [Set.prototype, "difference intersection isDisjointFrom isSubsetOf isSupersetOf union"],
    [Element.prototype, "checkVisibility requestFullscreen setHTMLUnsafe"],
    [ReadableStream.prototype, "values"],
    [AbortSignal, "any"],
    [Map, "groupBy"],
    [Object, "groupBy"],
    [Promise, "try withResolvers"],
    [URL, "parse"],
    [window, "Iterator requestIdleCallback scheduler"],
]) for (const name of names.split(" ")) delete owner[name];
delete ReadableStream.prototype[Symbol.asyncIterator];"""
"""Removes commonly used functions that came later, according to MDN's browser-compat-data."""
_AS_IN_SAFARI_16 = """{ delete RegExp.prototype.unicodeSets;
const build = (Native, [source, flags]) => {
    if (flags?.includes("v")) throw new SyntaxError("Invalid flags");
    return new Native(source, flags);
};
const apply = (Native, _, parts) => build(Native, parts);
RegExp = new Proxy(RegExp, { construct: build, apply }) }"""
_SMALL_FIELDS = """[...document.querySelectorAll("input[type=text], select, textarea")]
    .filter((field) => parseFloat(getComputedStyle(field).fontSize) < 16)
    .map((field) => field.outerHTML)"""


def test_the_lab_starts_and_runs_a_study_without_later_functions(page, server_url):
    page.add_init_script(_AS_IN_SAFARI_17)
    page.goto(f"{server_url}/curves?view=race&methods=histogram&race_n=125&repeats=2&seed=17")
    press(page, "Run")
    page.locator("[data-study=finished]").wait_for()
    go_by_menu(page, "Learn", "Glossary")


@pytest.mark.parametrize(
    ("path", "offered"), [("histogram?gamma=2", "histogram?gamma=2"), ("glossary", "home")]
)
def test_a_browser_too_old_for_the_lab_is_led_to_the_stage(browser, server_url, path, offered):
    with visitor(browser, phone=True) as page:
        page.add_init_script(_AS_IN_SAFARI_17 + _AS_IN_SAFARI_16)
        with page.expect_response(f"{server_url}/stage/{path}"):
            page.goto(f"{server_url}/{path}")
        link = page.get_by_role("link", name="open the stage")
        expect(link).to_have_attribute("href", f"{server_url}/stage/{offered}")
        link.tap()
        expected = sentence_of(f"/{offered.removeprefix('home')}")
        expect(page.locator("[data-state=ready] .ml-sentence")).to_have_text(expected)


def test_nothing_is_zoomed_enlarged_or_corrected_unasked(browser, server_url):
    with checked_visitor(browser, phone=True, viewport=ON_ITS_SIDE) as page:
        open_chart(page, f"{server_url}/stage/margins?boundary=formula&show=boundary,seed")
        press(page, "Share")
        assert page.evaluate(_SMALL_FIELDS) == []
        assert page.evaluate("getComputedStyle(document.body).webkitTextSizeAdjust") == "100%"
        assert page.locator("textarea[name=eta]").evaluate("box => box.autocorrect") is False
        page.goto(f"{server_url}/vote")
        assert page.get_by_role("textbox").evaluate("box => box.autocorrect") is False


@pytest.mark.parametrize(
    ("suffix", "mistake"),
    [
        pytest.param("js", r"[↔-↙▶◀](?!\\uFE0E)", id="a symbol that is drawn as an emoji"),
        pytest.param("css", r"text-decoration: \w+ ", id="a shorthand of Safari 26.2"),
        pytest.param("css", r'\{ content: [^;]+ / "', id="a text alternative with no fallback"),
    ],
)
def test_the_sources_avoid(suffix, mistake):
    files = (ROOT / "margin_lab").rglob(f"*.{suffix}")
    assert [file for file in files if re.search(mistake, file.read_text(encoding="utf-8"))] == []
