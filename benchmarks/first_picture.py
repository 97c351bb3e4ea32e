"""Time a new server's first picture in Chromium. Run: python -m benchmarks.first_picture

"Start" runs from the command until the server answers, and "picture" from then until the first
visitor has a chart. Each row is the median over new servers, started as `make run` starts them.
The first start of all has no compiled kernels: that must lengthen the start and not the picture.
The yardstick is a Streamlit app with one two-point chart.

A study is timed from its Run button, pressed on a new server after five seconds of reading.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from statistics import median

from playwright.sync_api import Browser

from core.classifiers.tree.pruned import warm_up
from harness.browser import chromium, open_chart, visitor, wait_for_chart
from harness.server import LAUNCHER, Server, serve

from ._servers import dashboard, two_points

Starter = Callable[[], AbstractContextManager[Server]]


@contextmanager
def never_started_before() -> Iterator[Server]:
    with (
        tempfile.TemporaryDirectory() as empty,
        serve(command=LAUNCHER, env={"NUMBA_CACHE_DIR": empty}) as server,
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


def measure_study(browser: Browser, address: str) -> tuple[float, float]:
    """Seconds to a study's first picture, and to its end."""
    with visitor(browser) as page, dashboard() as server:
        open_chart(page, f"{server.url}/{address}")
        page.wait_for_timeout(5000)
        pressed = time.perf_counter()
        page.get_by_role("button", name="Run", exact=True).click()
        page.wait_for_function("document.querySelector('.scatterlayer .trace')")
        first = time.perf_counter() - pressed
        page.wait_for_function("document.body.textContent.includes('Finished.')", polling=100)
        return first, time.perf_counter() - pressed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--no-compile", action="store_true", help="leave out the first start")
    options = parser.parse_args()
    rows: list[tuple[str, Starter, str]] = [
        ("two points", two_points, ""),
        ("home", dashboard, ""),
        ("trees", dashboard, "trees"),
    ]
    if not options.no_compile:
        rows.append(("trees, first start", never_started_before, "trees"))
    warm_up()
    print(f"{'page':<20}{'start s':>8}{'picture s':>11}{'ratio':>7}")
    yardstick = 0.0
    with chromium() as browser:
        for label, start, address in rows:
            runs = [measure(browser, start, address) for _ in range(options.repeats)]
            starting, picture = map(median, zip(*runs, strict=True))
            yardstick = yardstick or picture
            ratio = picture / yardstick
            print(f"{label:<20}{starting:>8.1f}{picture:>11.1f}{ratio:>7.1f}", flush=True)
        print(f"\n{'study':<24}{'first s':>8}{'end s':>7}")
        for address in ("curves?view=race", "variables?view=figure3"):
            runs = [measure_study(browser, address) for _ in range(options.repeats)]
            first, end = map(median, zip(*runs, strict=True))
            print(f"{address:<24}{first:>8.1f}{end:>7.1f}", flush=True)


if __name__ == "__main__":
    main()
