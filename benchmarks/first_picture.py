"""Time a new server's first picture in Chromium. Run: python -m benchmarks.first_picture

"Start" runs from the command until the server answers, and "picture" from then until the first
visitor has a chart. Each row has a new server, started as `make run` starts it. The first start of
all has no compiled kernels: that must lengthen the start and not the picture. The peer is a
Streamlit app with one two-point chart.

A study is timed from its Run button to its first picture, after five seconds of reading.

The slow link is Chromium's own emulation of 1.6 Mbit/s and 150 ms, on a phone's screen, with a
server that has had a visitor before. "Usable" is when the sentence, a slider and the map are on the
page, and "complete" is when Plotly has drawn. Megabytes are those of HTTP, with their headers.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager

from playwright.sync_api import Browser, Page

from core.kernels import warm_up
from harness.browser import chromium, visitor, wait_for_chart, wait_until_ready
from harness.server import LAUNCHER, Server, serve

from ._servers import dashboard, two_points
from ._users import STUDIES

Starter = Callable[[], AbstractContextManager[Server]]

SLOW_LINK = {
    "offline": False,
    "latency": 150,
    "downloadThroughput": 1.6e6 / 8,
    "uploadThroughput": 0.75e6 / 8,
}
"""In milliseconds, and bytes a second."""
SLOW_LINK_PAGES = {
    "home": "",
    "histogram on the stage": "stage/histogram",
    "margins on the stage": "stage/margins",
}
_PLOTLY_CHART = ".js-plotly-plot .main-svg"
_USABLE = (".ml-sentence:not([hidden])", "input[type=range]", ".ml-overlay[style]")
_BYTES = """() => ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type))
    .reduce((sum, entry) => sum + entry.transferSize, 0)"""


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


def report_new_servers(browser: Browser, *, with_first_start: bool) -> None:
    rows: list[tuple[str, Starter, str]] = [
        ("two points", two_points, ""),
        ("home", dashboard, ""),
        ("trees", dashboard, "trees"),
        ("trees on the stage", dashboard, "stage/trees"),
    ]
    if with_first_start:
        rows.append(("trees, first start", never_started_before, "trees"))
    print(f"{'page':<24}{'start s':>8}{'picture s':>11}{'ratio':>7}")
    peer = 0.0
    for label, start, address in rows:
        starting, picture = measure(browser, start, address)
        peer = peer or picture
        ratio = picture / peer
        print(f"{label:<24}{starting:>8.1f}{picture:>11.1f}{ratio:>7.1f}", flush=True)
    for address in STUDIES:
        print(f"{address:<32}{measure_study(browser, address):>11.1f}", flush=True)


def seconds_until(page: Page, selectors: Sequence[str]) -> float:
    """From the start of the visit until each selector matches, by the page's own clock."""
    matched = "all => all.every((one) => document.querySelector(one)) && performance.now()"
    return page.wait_for_function(matched, arg=list(selectors), polling=20).json_value() / 1000


def report_slow_link(browser: Browser, start: Starter, addresses: dict[str, str]) -> None:
    """Print a first and a second visit to each address. ``addresses`` are by their labels."""
    with start() as server:
        for label, address in addresses.items():
            url = f"{server.url}/{address}"
            with visitor(browser) as page:
                page.goto(url)
                wait_for_chart(page)
            with visitor(browser, phone=True) as page:
                devtools = page.context.new_cdp_session(page)
                devtools.send("Network.enable")
                devtools.send("Network.emulateNetworkConditions", SLOW_LINK)
                for visit in ("first", "second"):
                    page.goto("about:blank")
                    page.goto(url, wait_until="commit")
                    usable = seconds_until(
                        page, [_PLOTLY_CHART] if start is two_points else _USABLE
                    )
                    complete = seconds_until(page, [_PLOTLY_CHART])
                    figures = f"{usable:>9.1f}{complete:>12.1f}{page.evaluate(_BYTES) / 1e6:>7.2f}"
                    print(f"{label:<24}{visit:<8}{figures}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-compile", action="store_true", help="leave out the first start")
    parser.add_argument("--slow-link", action="store_true", help="time only the slow link")
    options = parser.parse_args()
    warm_up()
    with chromium() as browser:
        if not options.slow_link:
            report_new_servers(browser, with_first_start=not options.no_compile)
        print(f"{'on a slow link':<24}{'visit':<8}{'usable s':>9}{'complete s':>12}{'MB':>7}")
        report_slow_link(browser, two_points, {"two points": ""})
        report_slow_link(browser, dashboard, SLOW_LINK_PAGES)


if __name__ == "__main__":
    main()
