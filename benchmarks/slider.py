"""Time the γ slider, from key press to painted charts. Run: python -m benchmarks.slider

Each move is an arrow key in Chromium, to a distribution that the server has not seen. It ends with
the frame after the last change to any chart on the page. The yardstick is a Streamlit app with one
two-point chart and the same configuration, whose moves alternate with the page's.
"""

from argparse import Namespace
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from harness.browser import chromium, open_chart, visitor
from harness.server import Server

from ._servers import dashboard, options_parser, settle, two_points

PAGES = ("margins", "histogram", "near_far", "trees", "rates")
TARGET = 3
MOST_MOVES = 60
"""The slider has no more steps to the right of where it starts."""

_WARM_UP_MOVES = 2
_STOPWATCH = Path(__file__).with_name("_paint.js").read_text(encoding="utf-8")


def move(page: Page) -> float:
    """Milliseconds for one step of γ."""
    page.get_by_role("slider", name="γ").first.focus()
    page.evaluate(_STOPWATCH)
    page.keyboard.press("ArrowRight")
    return page.evaluate("window.painted")


def measure(
    browser: Browser, lab: Server, peer: Server, name: str, options: Namespace
) -> tuple[float, float, float]:
    """The page's median and slowest move, and the yardstick's median."""
    # A contrast of its own keeps a page from finding another page's results in the cache.
    address = f"{name}?gamma=0.5&contrast={0.9 - 0.001 * PAGES.index(name):g}"
    if name == "trees":  # Among fewer points, a step may flip no label and so change no chart.
        address += "&n=2000"
    with visitor(browser) as page, visitor(browser) as plain:
        open_chart(page, f"{lab.url}/{address}")
        open_chart(plain, peer.url)
        settle(lab, options.settle)
        pairs = [(move(page), move(plain)) for _ in range(_WARM_UP_MOVES + options.moves)]
    ours, theirs = zip(*pairs[_WARM_UP_MOVES:], strict=True)
    return median(ours), max(ours), median(theirs)


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--pages", nargs="+", choices=PAGES, default=PAGES)
    parser.add_argument("--moves", type=int, default=15, help=f"per page, 1 to {MOST_MOVES}")
    options = parser.parse_args()
    if not 1 <= options.moves <= MOST_MOVES:
        parser.error(f"--moves must be from 1 to {MOST_MOVES}; got {options.moves}.")
    with dashboard() as lab, two_points() as peer, chromium() as browser:
        print(f"{'page':<10}{'median ms':>11}{'slowest':>9}{'two points':>12}{'ratio':>7}  target")
        for name in dict.fromkeys(options.pages):
            ours, slowest, theirs = measure(browser, lab, peer, name, options)
            row = f"{name:<10}{ours:>11.0f}{slowest:>9.0f}{theirs:>12.0f}{ours / theirs:>7.2f}"
            print(f"{row}  ≤ {TARGET}", flush=True)


if __name__ == "__main__":
    main()
