"""The browser and the tests that use an event loop of their own can share a process."""

import asyncio

from harness.browser import visitor


def test_the_browser_opens(page):
    assert page.evaluate("innerWidth") == 1280


def test_a_later_test_can_run_its_own_event_loop():
    assert asyncio.run(asyncio.sleep(0, "done")) == "done"


def test_the_browser_still_works_after_that(browser):
    with visitor(browser) as page:
        assert page.evaluate("innerHeight") == 720
