"""Time a move, from the key press to painted charts. Run: python -m benchmarks.slider

A move is an arrow key on γ in Chromium, to a distribution that the server has not seen. It ends
when every chart shows the new value. "Full" runs on until a draft has become the full frame.
The peer is a Streamlit app with one two-point chart, and the two take turns. The histogram page has
a second row, for its pile of many samples. The last row drags a noise region with the mouse.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page

from harness.browser import chromium, visitor, wait_for_chart, wait_until_idle, wait_until_ready

from ._servers import MAIN_PAGES, dashboard, options_parser, two_points, wait_for_idle

TARGET = 1.2
MOST_MOVES = 10
"""The peer's slider has no more steps for six rows."""

_STOPWATCH = Path(__file__).with_name("_paint.js").read_text(encoding="utf-8")

Move = Callable[[], tuple[float, float]]


@contextmanager
def opened(browser: Browser, url: str) -> Iterator[Page]:
    with visitor(browser) as page:
        page.goto(url)
        wait_for_chart(page)
        wait_until_idle(page)
        if page.locator(".ml").count():
            wait_until_ready(page)
        yield page


def timed(page: Page, act: Callable[[], None]) -> tuple[float, float]:
    """Milliseconds to the first picture, and to the last."""
    page.evaluate(_STOPWATCH)
    act()
    return page.evaluate("window.painted")


def pressing(page: Page, key: str = "ArrowRight") -> Move:
    page.get_by_role("slider", name="γ").first.focus()
    return partial(timed, page, partial(page.keyboard.press, key))


def dragging(page: Page) -> Move:
    handle = page.locator('[data-handle="noise-1"]')
    handle.hover()
    box, steps = handle.bounding_box(), count(1)
    assert box
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.down()
    return partial(timed, page, lambda: page.mouse.move(x + 8 * next(steps), y))


def row(label: str, moves: int, ours: Move, plain: Move) -> None:
    """The first round warms up, and does not count."""
    rounds = [[move() for move in (ours, plain)] for _ in range(1 + moves)]
    (first, full), (peer, _) = np.median(rounds[1:], axis=0)
    print(f"{label:<14}{first:>7.0f}{full:>7.0f}{peer:>12.0f}{first / peer:>7.2f}", flush=True)


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--pages", nargs="*", choices=MAIN_PAGES, default=list(MAIN_PAGES))
    parser.add_argument("--moves", type=int, default=9, choices=range(1, MOST_MOVES + 1))
    options = parser.parse_args()
    with (
        dashboard() as lab,
        two_points() as minimal,
        chromium() as browser,
        opened(browser, minimal.url) as plain,
    ):
        print(f"Medians in ms. Target: a ratio to two points ≤ {TARGET}.")
        print(f"{'':<14}{'first':>7}{'full':>7}{'two points':>12}{'ratio':>7}")
        for name in dict.fromkeys(options.pages):
            # A contrast of its own keeps a page from finding another page's integrals in a cache.
            address = f"{name}?gamma=0.5&contrast={0.9 - 0.001 * MAIN_PAGES.index(name):g}"
            if name == "trees":  # Among fewer points, a step may flip no label and change no chart.
                address += "&n=2000"
            with opened(browser, f"{lab.url}/{address}") as page:
                wait_for_idle(lab, options.idle_timeout)
                row(name, options.moves, pressing(page), pressing(plain))
        if "histogram" in options.pages:
            address = "histogram?view=samples&gamma=0.5&contrast=0.89"
            with opened(browser, f"{lab.url}/{address}") as page:
                row("many samples", options.moves, pressing(page), pressing(plain))
        with opened(browser, f"{lab.url}/margins?noise=-0.55,0.62,0.35,0.6,4") as page:
            row("noise region", options.moves, dragging(page), pressing(plain, "ArrowLeft"))


if __name__ == "__main__":
    main()
