"""Follow the server's memory while a class uses the pages. Run: python -m benchmarks.memory

In each round the class spends a few seconds on each main page, and no γ comes twice. Memory is the
summed resident set of the server and its workers. It should level off once the caches are full.
The peer is a Streamlit app with one slider and a two-point chart, with a class that it can hold.
"""

import random
from dataclasses import replace

from harness.server import Server

from ._servers import MAIN_PAGES, dashboard, megabytes, options_parser, two_points, wait_for_idle
from ._users import Lecture


def follow(label: str, server: Server, lecture: Lecture, rounds: int, idle_timeout: float) -> None:
    rng, moves = random.Random(0), 0
    for page in MAIN_PAGES:  # A first visit to each page loads what it needs.
        replace(lecture, users=2, seconds=0.01, page=page).run(server.url, rng)
    wait_for_idle(server, idle_timeout)
    before = megabytes(server)
    print(f"{label:<8}{moves:>7}{before:>7.0f}", flush=True)
    for _ in range(rounds):
        for page in MAIN_PAGES:
            tally = replace(lecture, page=page).run(server.url, rng)
            if tally.errors:
                raise SystemExit(f"Students on /{page} met errors: {dict(tally.errors)}")
            moves += len(tally.first)
        after = megabytes(server)
        print(f"{label:<8}{moves:>7}{after:>7.0f}{after / before:>7.2f}", flush=True)


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--users", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=3, help="on each page")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    lecture = Lecture(options.users, options.seconds)
    print(f"{'':<8}{'moves':>7}{'MB':>7}{'ratio':>7}")
    with dashboard() as server:
        follow("ours", server, lecture, options.rounds, options.idle_timeout)
    with two_points() as server:
        small = replace(lecture, users=min(options.users, 30), is_peer=True)
        follow("peer", server, small, rounds=1, idle_timeout=options.idle_timeout)


if __name__ == "__main__":
    main()
