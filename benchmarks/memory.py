"""Follow the server's memory over many reruns. Run: python -m benchmarks.memory

Every rerun has a γ not seen before. Visitors come one after another, to each page in turn, and
leave after 20 reruns. Memory is the resident set, in which a library that several processes share
counts in each. The yardstick is a Streamlit app with one two-point chart, visited in the same way.
"""

import asyncio
import random
from contextlib import suppress
from itertools import cycle

import psutil

from harness.client import PageError, visit
from harness.server import Server

from ._servers import dashboard, options_parser, settle, two_points
from ._users import new_gamma

PAGES = ("histogram", "trees", "margins", "near_far", "rates")
RERUNS_PER_VISIT = 20
ROWS = 10
TARGET_MB = 1000


async def one_visit(server: Server, page: str, reruns: int, rng: random.Random) -> None:
    async with visit(server.url, page) as client:
        for _ in range(reruns):
            await client.slide("γ", new_gamma(rng))
            if not client.shown("plotly_chart"):
                raise PageError(f"No chart came on /{page}.")


def megabytes(server: Server) -> tuple[float, float]:
    """Of the server itself, and of its workers together."""
    sizes = []
    for process in server.processes():
        with suppress(psutil.NoSuchProcess):
            sizes.append(process.memory_info().rss / 1e6)
    return sizes[0], sum(sizes[1:])


def report(reruns: int, lab: Server, peer: Server) -> float:
    own, workers = megabytes(lab)
    total, plain = own + workers, sum(megabytes(peer))
    print(f"{reruns:>7}{own:>11.0f}{workers:>9.0f}{total:>7.0f}{plain:>12.0f}", flush=True)
    return total


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--reruns", type=int, default=2000)
    parser.add_argument("--pages", nargs="+", choices=PAGES, default=PAGES)
    options = parser.parse_args()
    if options.reruns < ROWS:
        parser.error(f"--reruns must be at least {ROWS}; got {options.reruns}.")
    rng, pages, done = random.Random(0), cycle(options.pages), 0
    with dashboard() as lab, two_points() as peer:
        for page in options.pages:
            asyncio.run(one_visit(lab, page, 0, rng))
        asyncio.run(one_visit(peer, "", 0, rng))
        settle(lab, options.settle)
        print(f"{'reruns':>7}{'server MB':>11}{'workers':>9}{'total':>7}{'two points':>12}")
        totals = [report(done, lab, peer)]
        for row in range(1, ROWS + 1):
            while reruns := min(RERUNS_PER_VISIT, options.reruns * row // ROWS - done):
                asyncio.run(one_visit(lab, next(pages), reruns, rng))
                asyncio.run(one_visit(peer, "", reruns, rng))
                done += reruns
            totals.append(report(done, lab, peer))
    growth = totals[-1] - totals[ROWS // 2]
    print(f"Highest {max(totals):.0f} MB (target ≤ {TARGET_MB}); second half {growth:+.0f} MB.")


if __name__ == "__main__":
    main()
