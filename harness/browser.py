"""Launches the machine's own Chromium through Playwright, and opens pages in it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

PROJECTOR: ViewportSize = {"width": 1280, "height": 720}
PHONE: ViewportSize = {"width": 390, "height": 720}
TIMEOUT_MS = 90_000
MISSING = "Chromium is not on PATH. Install it, or set CHROMIUM to the browser's path."

# The full browser builds a window for each visitor, unseen, which takes over a second.
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
_FLAGS = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # Under Playwright, V8 would otherwise parse Plotly's bundle again to find its line numbers.
    "--js-flags=--no-enable-lazy-source-positions",
)
_IDLE = '[data-testid="stApp"][data-test-script-state="notRunning"]'
_READY = '.ml[data-state="ready"]'
_CHART = ".js-plotly-plot .main-svg"


def find_chromium() -> str | None:
    names = (os.environ["CHROMIUM"],) if os.environ.get("CHROMIUM") else _NAMES
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    path = find_chromium()
    if path is None:
        raise FileNotFoundError(MISSING)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=_FLAGS) as browser,
    ):
        yield browser


@contextmanager
def visitor(browser: Browser, phone: bool = False, **options: Any) -> Iterator[Page]:
    """A tab at a projector's size, or on a phone, which shares nothing with any other."""
    touch = {"viewport": PHONE, "has_touch": True, "is_mobile": True}
    device: dict[str, Any] = touch if phone else {"viewport": PROJECTOR}
    with browser.new_context(**device | options) as context:
        context.set_default_timeout(TIMEOUT_MS)
        yield context.new_page()


def _wait_until_visible(page: Page, selector: str) -> None:
    """Polls every 20 ms. A locator's own wait soon slows to twice a second."""
    visible = "selector => document.querySelector(selector)?.checkVisibility()"
    page.wait_for_function(visible, arg=selector, polling=20, timeout=TIMEOUT_MS)


def wait_until_idle(page: Page) -> None:
    """Wait until the Streamlit page's script has run to its end."""
    _wait_until_visible(page, _IDLE)


def wait_until_ready(page: Page) -> None:
    """Wait until the full frame of the newest settings is on screen."""
    _wait_until_visible(page, _READY)


def wait_for_chart(page: Page) -> None:
    _wait_until_visible(page, _CHART)


def open_chart(page: Page, url: str) -> None:
    """Go to a page that has a chart, and wait until it is complete."""
    page.goto(url, timeout=TIMEOUT_MS)
    wait_for_chart(page)
    wait_until_ready(page)
