"""Follow the server's memory while a hall goes through the pages. Run: python -m benchmarks.memory

In each round the hall spends a few seconds on each main page, and no γ comes twice. Memory is the
summed resident set of the server and its workers. It should level off once the caches are full.
The peer is the release in which each move is a Streamlit rerun, with a class that it can hold.
"""

import random
from dataclasses import replace

from harness.server import Server

from ._servers import MAIN_PAGES, dashboard, megabytes, options_parser, rerun_dashboard, settle
from ._users import Lecture


def follow(label: str, server: Server, lecture: Lecture, rounds: int, patience: float) -> None:
    rng, moves = random.Random(0), 0
    for page in MAIN_PAGES:
        replace(lecture, users=2, seconds=0.01, page=page).give(server.url, rng)
    settle(server, patience)
    before = megabytes(server)
    print(f"{label:<8}{moves:>7}{before:>7.0f}", flush=True)
    for _ in range(rounds):
        for page in MAIN_PAGES:
            tally = replace(lecture, page=page).give(server.url, rng)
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
        follow("frames", server, lecture, options.rounds, options.settle)
    with rerun_dashboard() as server:
        small = replace(lecture, users=min(options.users, 30), reruns=True)
        follow("reruns", server, small, 1, options.settle)


if __name__ == "__main__":
    main()
