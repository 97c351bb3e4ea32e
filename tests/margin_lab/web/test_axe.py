"""axe-core's rules for WCAG 2.1 AA on every page, in the light and in the dark theme."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from harness.browser import PHONE, PROJECTOR, wait_until_idle, wait_until_ready
from margin_lab.views import catalogue
from tests.margin_lab.web.driving import checked_visitor, press
from tests.paths import ROOT

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
TOPICS = {topic.slug or "home": topic for topic in catalogue.TOPICS if topic.views}
LECTURE = urlencode(
    [
        ("step", "/margins"),
        ("question", "Which?"),
        ("choice", "This"),
        ("choice", "That"),
        ("answer", "A"),
    ]
)

_VIOLATIONS = """async () => {
    const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"];
    const { violations } = await axe.run({ runOnly, resultTypes: ["violations"] });
    return violations.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html.slice(0, 200)} ${node.failureSummary}`));
}"""
# Streamlit changes its theme a moment after the system does, and some colours fade.
_HAS_THEME = """(isDark) => {
    const { color } = getComputedStyle(document.querySelector(".stApp, .ml"));
    const isFading = document.getAnimations().some((one) => one instanceof CSSTransition);
    return parseInt(color.match(/\\d+/)) > 128 === isDark && !isFading;
}"""


@pytest.fixture(scope="module")
def tab(browser, unavailable):
    """One visitor for all tests, so that the script is downloaded once."""
    if not AXE.exists():
        unavailable("axe-core is not installed. Run: npm ci --ignore-scripts")
    with checked_visitor(browser) as page:
        yield page


def check(page):
    """The page is left in the other theme, in which the next check starts."""
    if not page.evaluate("'axe' in window"):
        page.add_script_tag(path=AXE)
    page.evaluate("document.querySelectorAll('.ml details').forEach((one) => one.open = true)")
    starts_dark = page.evaluate("matchMedia('(prefers-color-scheme: dark)').matches")
    violations = []
    for is_dark in (starts_dark, not starts_dark):
        theme = "dark" if is_dark else "light"
        page.emulate_media(color_scheme=theme)
        page.wait_for_function(_HAS_THEME, arg=is_dark, polling=20)
        violations += [f"{theme}: {one}" for one in page.evaluate(_VIOLATIONS)]
    assert not violations, "\n".join([page.url, *violations])


def visit(page, url):
    page.goto(url)
    wait_until_ready(page)


def check_dialog(page, opener):
    page.get_by_role("button", name=opener).first.press("Enter")
    expect(page.get_by_role("dialog")).to_be_visible()
    check(page)
    page.keyboard.press("Escape")


@pytest.mark.parametrize("topic", TOPICS.values(), ids=TOPICS)
def test_every_view(tab, server_url, topic):
    visit(tab, f"{server_url}/{topic.slug}")
    for view in topic.views:
        if len(topic.views) > 1:
            tab.locator(f"[data-view={view.key}]").click()
            wait_until_ready(tab)
        check(tab)
        for description in tab.locator(".ml-chart .ml-unseen").all():
            expect(description).not_to_be_empty()


def test_the_dialogs_and_the_menu(tab, server_url):
    visit(tab, f"{server_url}/histogram?pin=1&a.s=0.5&mistake=1")
    for opener in ("Share", "Present", "Export", "Code", "Data table"):
        check_dialog(tab, opener)
    tab.get_by_test_id("stPopoverButton").first.click()
    expect(tab.get_by_test_id("stPopoverBody")).to_be_visible()
    check(tab)


@pytest.mark.parametrize("link", ["trees?answers=hide", "proof"])
def test_the_stage(tab, server_url, link):
    visit(tab, f"{server_url}/stage/{link}")
    check(tab)


def test_a_view_on_a_phone(tab, server_url):
    tab.set_viewport_size(PHONE)
    try:
        visit(tab, f"{server_url}/rates")
        check(tab)
    finally:
        tab.set_viewport_size(PROJECTOR)


def test_a_lesson_before_and_after_its_answer(tab, server_url):
    visit(tab, f"{server_url}/lessons?lesson=gamma")
    check(tab)
    tab.locator(".ml-lettered").first.click()
    wait_until_ready(tab)
    check(tab)


def test_a_lecture_and_its_vote(tab, browser, server_url):
    visit(tab, f"{server_url}/stage/lecture#{LECTURE}")
    check_dialog(tab, "Edit")
    press(tab, "Vote")
    code = tab.locator("dialog .ml-room-code").inner_text().replace(" ", "")
    check(tab)
    tab.keyboard.press("Escape")
    with checked_visitor(browser, phone=True) as phone:
        phone.goto(f"{server_url}/vote")
        expect(phone.get_by_role("textbox")).to_be_visible()
        check(phone)
        phone.goto(f"{server_url}/vote/{code}")
        phone.get_by_role("button", name="This").tap()
        expect(phone.get_by_role("status")).to_contain_text("is counted")
        check(phone)
    press(tab, "Close the vote")
    press(tab, "Show the tally")
    check(tab)


@pytest.mark.parametrize("slug", ["glossary", "questions"])
def test_the_pages_of_text(tab, server_url, slug):
    tab.goto(f"{server_url}/{slug}")
    expect(tab.locator("h2").first).to_be_visible()
    wait_until_idle(tab)
    check(tab)


def test_your_data(tab, server_url):
    visit(tab, f"{server_url}/your_data")
    wait_until_idle(tab)
    check(tab)
