"""What a user does on a page, and what they then see."""

import html
import re
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from harness.browser import TIMEOUT_MS, visitor, wait_until_ready
from tests.margin_lab.views.every import frame_key_of

expect.set_options(timeout=TIMEOUT_MS / 2)

_NO_STRAY_VALUES = r"""new MutationObserver((changes) => {
    for (const { target, addedNodes } of changes)
        for (const { textContent } of target.closest?.(".ml") ? addedNodes : [])
            if (/=> |\[object |\b(undefined|null|NaN)\b/.test(textContent))
                throw new Error(`A value of the script is on the page: ${textContent}`);
}).observe(document, { childList: true, subtree: true })"""


@contextmanager
def checked_visitor(browser, phone=False, **options):
    """A visitor whose page must throw no error, and never show a function or `undefined`."""
    errors = []
    with visitor(browser, phone, **options) as page:
        page.add_init_script(_NO_STRAY_VALUES)
        page.on("pageerror", lambda error: errors.append(error.stack))
        yield page
    assert not errors


@contextmanager
def frames_delayed(page):
    """No frame arrives until the block ends, as from a slow server."""
    held = []
    page.route(
        "**/frame/**", lambda route: route.fallback() if held is None else held.append(route)
    )
    yield
    waiting, held = held, None
    for route in waiting:
        route.fallback()


def shown(page):
    """The settings of the frame on screen, once it is the newest."""
    wait_until_ready(page)
    return dict(parse_qsl(page.locator(".ml").get_attribute("data-link")))


def in_address(page):
    """The address bar's settings, once it has caught up with the frame."""
    page.wait_for_function(
        """link => Object.entries(link).every(
            ([name, value]) => new URLSearchParams(location.search).get(name) === value)""",
        arg=shown(page),
    )
    return dict(parse_qsl(urlsplit(page.evaluate("location.href")).query))


def sentence(page):
    wait_until_ready(page)
    return " ".join(page.locator(".ml-sentence").text_content().split())


def sentence_of(address):
    """The sentence of a link, computed here and not by the server."""
    text = re.sub("<.*?>", "", frame_key_of(address).frame()["sentence"])
    return " ".join(html.unescape(text).split())


def slider(page, name):
    return page.locator(f"input[type=range][name={name}]")


def type_in(page, name, text):
    box = page.locator(f"[data-value={name}]")
    box.fill(text)
    box.press("Enter")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def on_map(page, x, y):
    """Where a point of the square is on the screen."""
    box = page.locator(".ml-handles").bounding_box()
    return box["x"] + box["width"] * (1 + x) / 2, box["y"] + box["height"] * (1 - y) / 2


def centre_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, end, touch=False, held=lambda: None):
    """With a mouse or a finger. ``held`` runs before it lets go."""
    if not touch:
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*end, steps=3)
        held()
        page.mouse.up()
        return
    screen = page.context.new_cdp_session(page)
    for kind, share in (("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)):
        x, y = (a + share * (b - a) for a, b in zip(start, end, strict=True))
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    page.wait_for_timeout(150)  # A finger stops before it lifts, or the page is flung.
    held()
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    screen.detach()


def downloaded(page, click):
    with page.expect_download() as saving:
        click()
    return saving.value.suggested_filename, saving.value.path().read_bytes()


def go_by_menu(page, group, title):
    page.get_by_test_id("stPopoverButton").filter(has_text=group).click()
    page.get_by_test_id("stPopoverBody").get_by_role("link", name=re.compile(f"^{title}")).click()
    expect(page.locator("h1")).to_have_text(title)
