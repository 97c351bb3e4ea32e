"""One real server and one real browser for each test process."""

import asyncio
import gc
import os
from contextlib import contextmanager

import pytest

from harness.browser import MISSING, chromium, find_chromium, visitor
from harness.server import serve

gc.disable()  # Imports make many objects and little garbage.


def pytest_collection_finish():
    gc.freeze()
    gc.enable()


@pytest.fixture(scope="session")
def unavailable():
    """Skip for want of a program. In CI, where everything must run, fail."""
    return pytest.fail if os.environ.get("CI", "").lower() in {"true", "1"} else pytest.skip


@pytest.fixture(scope="session")
def server():
    with serve() as started:
        yield started


@pytest.fixture(scope="session")
def server_url(server):
    """The dashboard's home page, without a closing slash."""
    return server.url


@pytest.fixture(scope="session")
def browser(unavailable):
    if find_chromium() is None:
        unavailable(MISSING)
    with chromium() as launched:
        loop = asyncio.get_running_loop()
        yield launched
        asyncio._set_running_loop(loop)  # The last test may have hidden it.


@pytest.fixture
def page(browser):
    """A new visitor's tab, 1280 × 720."""
    with visitor(browser) as tab:
        yield tab


@contextmanager
def _no_running_loop():
    loop = asyncio._get_running_loop()
    asyncio._set_running_loop(None)
    try:
        yield
    finally:
        if loop and not loop.is_closed():
            asyncio._set_running_loop(loop)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """Hide Playwright's event loop from the tests that have no browser.

    It counts as running for as long as the browser is open, which breaks Dask and `asyncio.run`.
    """
    if "browser" in getattr(item, "fixturenames", ()):
        return (yield)
    with _no_running_loop():
        return (yield)
