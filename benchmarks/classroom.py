"""Load a server with a class that drags sliders. Run: python -m benchmarks.classroom

Each student drags for 2 s in every 10 s, and asks for frames as the page does. Unless the class
shares one link, each has settings of their own, and no frame is asked for twice.

- "draft" is the median wait for a picture during a drag.
- "full" is the wait from the end of a drag to its full frame: the median and the 95th percentile.
- "in 8 s" is the share of drags that got it before the next, in each half of the run.
- "untold" counts the other drags whose page never said that it was waiting.
- "replaced" counts the workers that ended.
- "cores" is the server's processor time over the clock's. It is unknown if a worker ended.

The peer is a Streamlit app with one slider and a two-point chart, which draws nothing during a
drag. The clients share the machine with the server.
"""

import asyncio
import random
import time
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from harness.server import Server
from harness.stage import connect
from margin_lab.views.curves import EXACT

from ._servers import (
    add_baseline_option,
    dashboard,
    options_parser,
    processor_seconds,
    two_points,
    wait_for_idle,
)
from ._users import DRAG_SECONDS, STUDIES, WAITED_HEADER, Lecture, Tally, one_link, own_eta, unseen
from .frames import HARD_CURVES

_HEADER = (
    f"{'students':<22}{'frames/s':>9}{'draft ms':>9}{'full ms':>9}{'95th':>7}{'in 8 s':>11}"
    f"{'untold':>8}{'replaced':>9}{'cores':>7}"
)
_BESIDE_CURVES = "beside"
_COSTLIEST = "costliest"
_HARD_COMPARISON = "boundary=checker&gamma=4&alpha=4&d=7&pin=1&a.d=8"
_CURVES_STUDENTS = 20
_POLL_SECONDS = 0.25


def lectures(seconds: float) -> dict[str, Lecture]:
    hall = Lecture(80, seconds)
    return {
        "one": replace(hall, users=1),
        "histogram": hall,
        "histogram-200": replace(hall, users=200),
        "one-link-200": replace(hall, users=200, settings=one_link),
        "curves": replace(hall, page="curves"),
        "typed": replace(hall, settings=own_eta),
        "studies": replace(hall, studies=STUDIES),
    }


def milliseconds(waits: Sequence[float], percentile: int) -> float:
    """One of the waits themselves, since those that never ended are infinite."""
    return 1000 * float(np.percentile(waits, percentile, method="higher")) if waits else np.nan


async def attend(server: Server, lecture: Lecture, rng: random.Random) -> tuple[Tally, int]:
    """The class's tally, and how many of the server's processes ended meanwhile."""
    seen = set()
    attending = asyncio.create_task(lecture.attend(server.url, rng))
    while not attending.done():
        seen.update(server.processes())
        await asyncio.wait([attending], timeout=_POLL_SECONDS)
    return attending.result(), len(seen.difference(server.processes()))


def report(server: Server, name: str, lecture: Lecture, rng: random.Random) -> bool:
    """Print one row. Returns whether all went without an error."""
    start, used = time.monotonic(), processor_seconds(server)
    tally, replaced = asyncio.run(attend(server, lecture, rng))
    seconds = time.monotonic() - start
    rate = tally.frames / seconds
    cores = np.nan if replaced else (processor_seconds(server) - used) / seconds
    halves = np.array_split(np.isfinite(tally.full), min(2, len(tally.full)) or 1)
    shares = " ".join(f"{half.mean():.0%}" for half in halves)
    print(
        f"{name:<22}{rate:>9.1f}{milliseconds(tally.first, 50):>9.0f}"
        f"{milliseconds(tally.full, 50):>9.0f}{milliseconds(tally.full, 95):>7.0f}{shares:>11}"
        f"{tally.left_untold:>8}{replaced:>9}{cores:>7.1f}",
        flush=True,
    )
    for address, runs in tally.studies.items():
        print(f"  {address}: {runs:.2f} runs done")
    for error, times in tally.errors.most_common():
        print(f"  {times} × {error}")
    return not tally.errors


async def full_frame_waits(url: str, seconds: float, rng: random.Random) -> list[float]:
    """Ask for one histogram's full frame after another, each at a new γ, with a pause between."""
    waits, end = [], time.monotonic() + seconds
    async with connect(url, decompress=False) as visitor:
        while (start := time.monotonic()) < end:
            await visitor.get(f"frame/histogram?gamma={unseen(rng)}", raise_for_status=True)
            waits.append(time.monotonic() - start)
            await asyncio.sleep(_POLL_SECONDS)
    return waits


async def beside_curves(url: str, seconds: float, rng: random.Random) -> None:
    alone = await full_frame_waits(url, seconds / 4, rng)
    others = asyncio.create_task(Lecture(_CURVES_STUDENTS, seconds, "curves").attend(url, rng))
    await asyncio.sleep(2 * DRAG_SECONDS)  # Until their full frames are in demand.
    beside = await full_frame_waits(url, seconds - 2 * DRAG_SECONDS, rng)
    reached = np.isfinite((await others).full).mean()
    median, beside_median = milliseconds(alone, 50), milliseconds(beside, 50)
    print(
        f"A histogram's full frame takes {median:.0f} ms alone, and {beside_median:.0f} ms beside "
        f"{_CURVES_STUDENTS} students on /curves: {beside_median / median:.1f} times as long. Its "
        f"95th percentile there is {milliseconds(beside, 95):.0f} ms. Of their drags, "
        f"{reached:.0%} got all curves.",
        flush=True,
    )


async def costliest(server: Server) -> None:
    """Open the costliest curves as the page does, and give the processor time of its requests."""
    async with connect(server.url) as visitor:
        for query in (*HARD_CURVES, _HARD_COMPARISON):
            costs = []
            for draft in (*range(len(EXACT.drafts)), None):
                address = f"frame/curves?{query}" + f"&draft={draft}" * (draft is not None)
                waited = 0
                while waited is not None:
                    before, headers = processor_seconds(server), {WAITED_HEADER: str(waited)}
                    response = await visitor.get(address, headers=headers)
                    costs.append(processor_seconds(server) - before)
                    waited = (await response.json()).get("waited")
            print(
                f"{len(costs)} requests take {sum(costs):.1f} s, and the costliest "
                f"{max(costs):.1f} s, with status {response.status} at last: {query[:60]}",
                flush=True,
            )


def table(server: Server, rows: Sequence[str], seconds: float, idle_timeout: float) -> bool:
    """Returns whether all went without an error."""
    rng, no_errors = random.Random(0), True
    for page in ("histogram", "curves"):  # A first visit to each page loads what it needs.
        Lecture(2, seconds=0.01, page=page).run(server.url, rng)
    print(_HEADER)
    for name in rows:
        wait_for_idle(server, idle_timeout)
        if name == _BESIDE_CURVES:
            asyncio.run(beside_curves(server.url, seconds, rng))
        elif name == _COSTLIEST:
            asyncio.run(costliest(server))
        else:
            no_errors &= report(server, name, lectures(seconds)[name], rng)
    return no_errors


def main() -> None:
    names = [*lectures(seconds=0), _BESIDE_CURVES, _COSTLIEST]
    parser = options_parser(__doc__)
    parser.add_argument("--rows", nargs="+", choices=names, default=names)
    parser.add_argument("--seconds", type=float, default=30, help="for each row")
    parser.add_argument("--no-peer", action="store_true", help="leave out the two-point app")
    add_baseline_option(parser)
    options = parser.parse_args()
    print("Margin Lab")
    with dashboard() as server:
        no_errors = table(server, options.rows, options.seconds, options.idle_timeout)
    if options.baseline:
        print(f"\nMargin Lab in {options.baseline}")
        with dashboard(clone=options.baseline) as server:
            table(server, options.rows, options.seconds, options.idle_timeout)
    if not options.no_peer:
        print(f"\nTwo-point Streamlit app\n{_HEADER}")
        with two_points() as server:
            for users in (1, 80, 200):
                peer = Lecture(users, options.seconds, is_peer=True)
                report(server, str(users), peer, random.Random(0))
    if not no_errors:
        raise SystemExit("Some students met errors.")


if __name__ == "__main__":
    main()
