"""Load one page with a class of students. Run: python -m benchmarks.classroom

Each student moves γ every 2 to 3 s: to a value not seen before, or from one shared link to any of
the slider's steps. A move asks for a draft, and then for the full frame until the next move.
"First" is the wait for the first picture, and its 95th percentile is set against one student's
median. "Full" gives the share of moves that got their full frame in time, and its median wait.
The peer is a Streamlit app with one slider and a two-point chart, under the same load.
The clients share the machine with the server. Studies start workers of their own, so the target
for memory does not apply to their row.
"""

import random
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from harness.server import Server

from ._servers import MAIN_PAGES, dashboard, megabytes, options_parser, two_points, wait_for_idle
from ._users import STUDIES, Lecture, on_the_steps

WAIT_TARGET = 8
MEMORY_TARGET = 1.2


def milliseconds(waits: Sequence[float], percentile: int) -> float:
    return 1000 * float(np.percentile(waits, percentile)) if waits else np.nan


def table(server: Server, lectures: Sequence[Lecture], idle_timeout: float) -> bool:
    """Returns whether all went without an error. Ratios are to the first lecture's median."""
    rng, alone, no_errors = random.Random(0), 0.0, True
    replace(lectures[0], users=4, seconds=0.01).run(server.url, rng)
    wait_for_idle(server, idle_timeout)
    before = megabytes(server)
    print(f"{'students':<22}{'moves':>6}{'busy':>6}{'first ms':>10}{'95th':>8}{'ratio':>7}", end="")
    print(f"{'full':>7}{'full ms':>9}{'MB':>7}{'ratio':>7}")
    for lecture in lectures:
        wait_for_idle(server, idle_timeout)
        tally, after = lecture.run(server.url, rng), megabytes(server)
        median, slow = milliseconds(tally.first, 50), milliseconds(tally.first, 95)
        alone, moves = alone or median, len(tally.first)
        label = f"{lecture.users} {'shared link' if lecture.values is on_the_steps else 'unseen'}"
        label += " + studies" * bool(lecture.studies)
        print(
            f"{label:<22}{moves:>6}{tally.busy:>6}{median:>10.0f}{slow:>8.0f}{slow / alone:>7.1f}"
            f"{len(tally.full) / max(moves, 1):>7.0%}{milliseconds(tally.full, 50):>9.0f}"
            f"{after:>7.0f}{after / before:>7.2f}",
            flush=True,
        )
        for name, runs in tally.studies.items():
            print(f"  {name}: {runs:.2f} runs done")
        for error, times in tally.errors.most_common():
            print(f"  {times} × {error}")
        no_errors &= not tally.errors
    return no_errors


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--users", type=int, nargs="+", default=[200, 400], help="to unseen values")
    parser.add_argument("--shared", type=int, nargs="*", default=[500, 1000], help="from one link")
    parser.add_argument("--page", choices=MAIN_PAGES, default="histogram")
    parser.add_argument("--seconds", type=float, default=15, help="for each row")
    parser.add_argument("--no-studies", action="store_true", help="leave out the row with studies")
    parser.add_argument("--no-peer", action="store_true", help="leave out the two-point app")
    options = parser.parse_args()
    one = Lecture(1, options.seconds, options.page)
    apart = [replace(one, users=users) for users in options.users]
    shared = [replace(one, users=users, values=on_the_steps) for users in options.shared]
    studying = [] if options.no_studies else [replace(apart[0], studies=STUDIES)]
    print(
        f"Targets: a ratio of waits ≤ {WAIT_TARGET}, and of memory ≤ {MEMORY_TARGET}.\n\nMargin Lab"
    )
    with dashboard() as server:
        no_errors = table(server, [one, *apart, *shared, *studying], options.idle_timeout)
    if not options.no_peer:
        print("\nTwo-point Streamlit app")
        with two_points() as server:
            peers = [replace(lecture, is_peer=True) for lecture in (one, apart[0])]
            table(server, peers, options.idle_timeout)
    if not no_errors:
        raise SystemExit("Some students met errors.")


if __name__ == "__main__":
    main()
