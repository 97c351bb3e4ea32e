"""Load the histogram page with a class. Run: python -m benchmarks.classroom

Each user has a real websocket on loopback, and moves γ every 2 to 3 s to a value not seen before.
A wait lasts from the request until the page's last message. The yardstick is one user's median.
The last row adds one user who runs races and one who runs Figure 3, and its yardstick is the 95th
percentile of the same class without them. The clients share the machine with the server.
"""

import asyncio
import random
from collections.abc import Sequence
from contextlib import AsyncExitStack

import numpy as np

from harness.client import visit

from ._servers import dashboard, options_parser, settle
from ._users import FAILURES, Tally, researcher, student

PAGE = "histogram"
STUDIES = ("curves?view=race", "variables?view=figure3")
CLASS_TARGET = 8
STUDY_TARGET = 2


async def lecture(
    url: str, rng: random.Random, users: int, seconds: float, studies: Sequence[str] = ()
) -> Tally:
    """The clock starts when everyone has the page, and every study has been started."""
    tally = Tally()
    async with AsyncExitStack() as stack, asyncio.TaskGroup() as group:
        clients = []
        for _ in range(users):
            try:
                clients.append(await stack.enter_async_context(visit(url, PAGE)))
            except FAILURES as error:
                tally.errors[repr(error)] += 1
        researchers = []
        for address in studies:
            started = asyncio.Event()
            researchers.append(group.create_task(researcher(url, address, tally, started)))
            await started.wait()
        await asyncio.gather(*(student(client, rng, seconds, tally) for client in clients))
        for task in researchers:
            task.cancel()
    tally.errors.update(f"{name} made no progress." for name in studies if not tally.studies[name])
    return tally


def percentile(tally: Tally, which: int) -> float:
    """In milliseconds."""
    return 1000 * float(np.percentile(tally.waits, which)) if tally.waits else np.nan


def report(label: str, tally: Tally, yardstick: float, target: str = "") -> None:
    median, slow = percentile(tally, 50), percentile(tally, 95)
    counts = f"{label:<14}{len(tally.waits):>7}{tally.errors.total():>8}"
    print(f"{counts}{median:>11.0f}{slow:>9.0f}{slow / yardstick:>7.1f}  {target}", flush=True)
    for name, runs in tally.studies.items():
        print(f"  {name}: {runs:.2f} runs done")
    for error, count in tally.errors.most_common():
        print(f"  {count} × {error}")


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--users", type=int, nargs="+", default=[30, 100], help="class sizes")
    parser.add_argument("--seconds", type=float, default=45, help="for each row")
    parser.add_argument("--no-studies", action="store_true", help="leave out the last row")
    options = parser.parse_args()
    rng = random.Random(0)
    with dashboard() as server:

        def run(users: int, studies: Sequence[str] = ()) -> Tally:
            settle(server, options.settle)
            return asyncio.run(lecture(server.url, rng, users, options.seconds, studies))

        asyncio.run(lecture(server.url, rng, 1, 2))
        print(f"{'users':<14}{'moves':>7}{'errors':>8}{'median ms':>11}{'95th ms':>9}{'ratio':>7}")
        tallies = [run(1)]
        alone = percentile(tallies[0], 50)
        report("1", tallies[0], alone)
        for users in options.users:
            tallies.append(run(users))
            report(str(users), tallies[-1], alone, f"≤ {CLASS_TARGET} × one user's median")
        if not options.no_studies:
            users = options.users[0]
            tallies.append(run(users, STUDIES))
            target = f"≤ {STUDY_TARGET} × the 95th without studies"
            report(f"{users} + studies", tallies[-1], percentile(tallies[1], 95), target)
    if any(tally.errors for tally in tallies):
        raise SystemExit("Some users met errors.")


if __name__ == "__main__":
    main()
