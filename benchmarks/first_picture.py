"""Time a new server's first picture in Chromium. Run: python -m benchmarks.first_picture

"Start" runs from the command until the server answers, and "picture" from then until the first
visitor has a chart. Each row has a new server, started as `make run` starts it. The first start of
all has no compiled kernels: that must lengthen the start and not the picture. The peer is a
Streamlit app with one two-point chart.

A study is timed from its Run button to its first picture, after five seconds of reading.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from playwright.sync_api import Browser

from core.kernels import warm_up
from harness.browser import chromium, visitor, wait_for_chart, wait_until_ready
from harness.server import LAUNCHER, Server, serve

from ._servers import dashboard, two_points
from ._users import STUDIES

Starter = Callable[[], AbstractContextManager[Server]]


@contextmanager
def never_started_before() -> Iterator[Server]:
    with (
        tempfile.TemporaryDirectory() as empty,
        serve(command=LAUNCHER, env={"NUMBA_CACHE_DIR": empty}, small=False) as server,
    ):
        yield server


def measure(browser: Browser, start: Starter, address: str) -> tuple[float, float]:
    """Seconds to start, and then to the picture."""
    with visitor(browser) as page:
        launched = time.perf_counter()
        with start() as server:
            answering = time.perf_counter()
            page.goto(f"{server.url}/{address}")
            wait_for_chart(page)
            return answering - launched, time.perf_counter() - answering


def measure_study(browser: Browser, address: str) -> float:
    with visitor(browser) as page, dashboard() as server:
        page.goto(f"{server.url}/{address}")
        wait_until_ready(page)
        page.wait_for_timeout(5000)
        pressed = time.perf_counter()
        page.get_by_role("button", name="Run", exact=True).click()
        wait_for_chart(page)
        return time.perf_counter() - pressed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-compile", action="store_true", help="leave out the first start")
    options = parser.parse_args()
    rows: list[tuple[str, Starter, str]] = [
        ("two points", two_points, ""),
        ("home", dashboard, ""),
        ("trees", dashboard, "trees"),
        ("trees on the stage", dashboard, "stage/trees"),
    ]
    if not options.no_compile:
        rows.append(("trees, first start", never_started_before, "trees"))
    warm_up()
    print(f"{'page':<24}{'start s':>8}{'picture s':>11}{'ratio':>7}")
    peer = 0.0
    with chromium() as browser:
        for label, start, address in rows:
            starting, picture = measure(browser, start, address)
            peer = peer or picture
            ratio = picture / peer
            print(f"{label:<24}{starting:>8.1f}{picture:>11.1f}{ratio:>7.1f}", flush=True)
        for address in STUDIES:
            print(f"{address:<32}{measure_study(browser, address):>11.1f}", flush=True)


if __name__ == "__main__":
    main()
