import asyncio
from functools import cache

import pytest
from streamlit.components.v2 import manifest_scanner

_scanned_once = cache(manifest_scanner.scan_component_manifests)


@pytest.fixture(autouse=True)
def installed_components(monkeypatch):
    """A server looks through the installed packages once, but each AppTest would do so again."""
    monkeypatch.setattr(manifest_scanner, "scan_component_manifests", _scanned_once)


@pytest.fixture(scope="module")
def run():
    """Runs a coroutine in the module's one event loop, with a limit on a hang."""
    with asyncio.Runner() as runner:
        yield lambda work: runner.run(asyncio.wait_for(work, 90))


@pytest.fixture
def until():
    """A coroutine function that waits for a condition to hold."""

    async def wait(condition):
        while not condition():
            await asyncio.sleep(0.01)

    return wait
