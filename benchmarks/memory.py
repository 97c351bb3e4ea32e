"""Follow the memory of a server with one worker through a class. Run: python -m benchmarks.memory

Eighty students drag sliders, as in `classroom`: on the histogram, then on every main page and the
curves, then each with a typed η, and at last beside running studies. Memory is the proportional set
size of the server and its workers: after each part, at its peak, and once the class has left. The
peer is a Streamlit app with one slider and a two-point chart. It needs Linux.
"""

import random
import re
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from harness.server import Server
from margin_lab.workers.worker import KEEP_TABLES_SECONDS

from ._servers import (
    MAIN_PAGES,
    add_baseline_option,
    dashboard,
    megabytes,
    options_parser,
    two_points,
    wait_for_idle,
)
from ._users import STUDIES, Lecture, own_eta

_POLL_SECONDS = 0.1
_SETTLE_SECONDS = 2
"""An idle worker gives its free memory back within this time."""


def anonymous_megabytes(server: Server) -> float:
    """The part that no file backs, so that Linux cannot drop it to keep within a limit."""
    kilobytes = 0
    for process in server.processes():
        with suppress(OSError):  # It may have ended.
            totals = Path(f"/proc/{process.pid}/smaps_rollup").read_text(encoding="ascii")
            kilobytes += sum(map(int, re.findall(r"Pss_Anon: +(\d+)", totals)))
    return kilobytes * 1024 / 1e6


def follow(server: Server, parts: Mapping[str, Sequence[Lecture]], idle_timeout: float) -> None:
    rng = random.Random(0)
    wait_for_idle(server, idle_timeout)
    print(f"{'':<16}{'frames':>7}{'MB':>7}{'peak':>7}{'anonymous peak':>16}")
    print(f"{'at the start':<16}{0:>7}{megabytes(server.processes()):>7.0f}", flush=True)
    for name, lectures in parts.items():
        peak = anonymous_peak = 0.0
        with ThreadPoolExecutor(max_workers=1) as thread:
            running = [thread.submit(lecture.run, server.url, rng) for lecture in lectures]
            while not running[-1].done():
                peak = max(peak, megabytes(server.processes()))
                anonymous_peak = max(anonymous_peak, anonymous_megabytes(server))
                time.sleep(_POLL_SECONDS)
        tallies = [one.result() for one in running]
        if errors := [dict(tally.errors) for tally in tallies if tally.errors]:
            raise SystemExit(f"Students met errors: {errors}")
        wait_for_idle(server, idle_timeout)
        time.sleep(_SETTLE_SECONDS)
        after, frames = megabytes(server.processes()), sum(tally.frames for tally in tallies)
        peak = max(peak, after)
        print(f"{name:<16}{frames:>7}{after:>7.0f}{peak:>7.0f}{anonymous_peak:>16.0f}", flush=True)
    time.sleep(KEEP_TABLES_SECONDS)
    print(f"{'a minute later':<16}{0:>7}{megabytes(server.processes()):>7.0f}", flush=True)


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--users", type=int, default=80)
    parser.add_argument("--seconds", type=float, default=30, help="for each part")
    parser.add_argument("--no-peer", action="store_true", help="leave out the two-point app")
    add_baseline_option(parser)
    options = parser.parse_args()
    hall = Lecture(options.users, options.seconds)
    pages = (*MAIN_PAGES, "curves")
    parts = {
        "histogram": [hall],
        "every page": [
            replace(hall, page=page, seconds=hall.seconds / len(pages)) for page in pages
        ],
        "typed η": [replace(hall, settings=own_eta)],
        "with studies": [replace(hall, studies=STUDIES)],
    }
    print("Margin Lab")
    with dashboard(workers=1) as server:
        follow(server, parts, options.idle_timeout)
    if options.baseline:
        print(f"\nMargin Lab in {options.baseline}")
        with dashboard(workers=1, clone=options.baseline) as server:
            follow(server, parts, options.idle_timeout)
    if not options.no_peer:
        print("\nTwo-point Streamlit app")
        with two_points() as server:
            follow(server, {"one slider": [replace(hall, is_peer=True)]}, options.idle_timeout)


if __name__ == "__main__":
    main()
