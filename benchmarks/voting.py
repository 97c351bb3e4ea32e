"""A class votes while others drag a slider. Run: python -m benchmarks.voting

Each phone votes at a random moment within five seconds. One in ten then changes its vote, and one
in ten sends it twice. "Phone" is the wait from sending a vote to its confirmation, and "count" the
wait until the projector has it. The projector's tally is checked against what the phones chose.

The peer is one phone, which votes 50 times. Ratios set the count's 95th percentile against that
phone's median wait: beside the same sliders, and on an idle server.

Each slider is held, and asks for 15 drafts a second with one in flight, as the page does. Its
values are the slider's steps from one shared link, or values not seen before, which keep every
worker busy. The clients share the machine with the server.
"""

import asyncio
import multiprocessing
import random
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from dataclasses import dataclass, field
from multiprocessing.sharedctypes import Synchronized

from harness import voting
from harness.stage import connect
from margin_lab.model.controls import GAMMA
from margin_lab.server.network import allow_many_connections

from ._servers import dashboard, options_parser, wait_for_idle
from ._users import Values, on_the_steps, unseen
from .classroom import milliseconds

RATIO_TARGET = 10
VOTING_SECONDS = 5
LONE_VOTES = 50
DRAFTS_PER_SECOND = 15
SHARE_THAT_CHANGES = SHARE_THAT_REPEATS = 0.1

_DRAFTS_BEFORE_VOTING = 10
"""For each slider, so that all are under way."""


@dataclass
class Outcome:
    """The waits are in seconds. ``miscounted`` is how many votes were lost, doubled or wrong."""

    phone_waits: list[float] = field(default_factory=list)
    count_waits: list[float] = field(default_factory=list)
    miscounted: int = 0


class Poll:
    """One vote. Its ballots are numbered across all phones, so that each can be followed."""

    def __init__(self, vote: voting.Message) -> None:
        self.outcome = Outcome()
        self._vote = vote
        self._arrivals: dict[int, asyncio.Future[float]] = {}
        self._chosen: dict[voting.Member, int] = {}
        self._counted: dict[str, int] = {}

    async def follow(self, projector: voting.Member) -> None:
        """Count ballots until the vote is closed, and then check the tally."""
        is_open = True
        while is_open:
            (report,) = (await projector.until())["rounds"]
            is_open = report["is_open"]
            for voter, (choice, number) in report["ballots"].items():
                self._counted[voter] = choice
                self._arrivals[number].set_result(time.perf_counter())  # A repeat would raise.
        difference = Counter(self._counted.values())
        difference.subtract(self._chosen.values())
        self.outcome.miscounted = sum(map(abs, difference.values()))

    async def cast(self, phone: voting.Member, rng: random.Random) -> None:
        number = len(self._arrivals) + 1
        self._arrivals[number] = asyncio.get_running_loop().create_future()
        self._chosen[phone] = rng.randrange(len(self._vote["question"]["choices"]))
        ballot = [self._chosen[phone], number]
        start = time.perf_counter()
        await phone.send(round=self._vote["id"], ballot=ballot)
        await phone.until(lambda view: view["ballot"] == ballot)
        self.outcome.phone_waits.append(time.perf_counter() - start)
        self.outcome.count_waits.append(await self._arrivals[number] - start)
        if rng.random() < SHARE_THAT_REPEATS:
            await phone.send(round=self._vote["id"], ballot=ballot)


async def hold_vote(url: str, phone_count: int, rng: random.Random) -> Outcome:
    code, key = await voting.new_room(url)
    vote = voting.new_round()
    poll = Poll(vote)

    async def take_part(phone: voting.Member) -> None:
        if phone_count == 1:
            for _ in range(LONE_VOTES):
                await asyncio.sleep(VOTING_SECONDS / LONE_VOTES)
                await poll.cast(phone, rng)
            return
        await asyncio.sleep(rng.uniform(0, VOTING_SECONDS))
        await poll.cast(phone, rng)
        if rng.random() < SHARE_THAT_CHANGES:
            await poll.cast(phone, rng)

    async with AsyncExitStack() as stack:
        projector = await stack.enter_async_context(voting.lecturer(url, code, key, round=vote))
        joining = (stack.enter_async_context(voting.phone(url, code)) for _ in range(phone_count))
        phones = await asyncio.gather(*joining)
        await projector.send()
        await projector.until(lambda view: view["phones"] == phone_count)
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(poll.follow(projector))
            await asyncio.gather(*map(take_part, phones))
            await projector.send(round=vote | {"is_open": False})
        await asyncio.gather(*(phone.socket.close() for phone in phones))
    return poll.outcome


def _drag(url: str, sliders: int, values: Values, drafts: "Synchronized[int]") -> None:
    """Hold the sliders until this process is ended, and count the ``drafts`` that arrive."""
    rng = random.Random(1)

    async def hold_slider() -> None:
        await asyncio.sleep(rng.random() / DRAFTS_PER_SECOND)
        async with connect(url, decompress=False) as visitor:
            while True:
                due = time.perf_counter() + 1 / DRAFTS_PER_SECOND
                query = f"gamma={GAMMA.spell(values(rng))}&draft=0"
                response = await visitor.get(f"frame/histogram?{query}")
                drafts.value += response.ok
                await asyncio.sleep(due - time.perf_counter())

    async def hold_all() -> None:
        await asyncio.gather(*(hold_slider() for _ in range(sliders)))

    asyncio.run(hold_all())


@contextmanager
def dragging(url: str, sliders: int, values: Values) -> Iterator["Synchronized[int]"]:
    """Gives the count of drafts. A process of their own keeps the sliders from delaying phones."""
    context = multiprocessing.get_context("spawn")
    drafts = context.Value("q", 0)
    process = context.Process(target=_drag, args=(url, sliders, values, drafts))
    process.start()
    try:
        while process.is_alive() and drafts.value < _DRAFTS_BEFORE_VOTING * sliders:
            time.sleep(0.1)
        yield drafts
        if not process.is_alive():
            raise SystemExit("The sliders met an error.")
    finally:
        process.terminate()
        process.join()


def print_row(label: str, outcome: Outcome, drafts: float, peers: tuple[Outcome, Outcome]) -> None:
    slow_count = milliseconds(outcome.count_waits, 95)
    waits = [milliseconds(one, 50) for one in (outcome.phone_waits, outcome.count_waits)]
    waits += [slow_count, milliseconds(outcome.count_waits, 100)]
    ratios = [slow_count / milliseconds(peer.phone_waits, 50) for peer in peers]
    figures = "".join(f"{figure:>10.1f}" for figure in (*waits, *ratios))
    print(f"{label:<20}{outcome.miscounted:>10}{figures}{drafts:>10.0f}", flush=True)


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--phones", type=int, nargs="+", default=[400, 1000])
    parser.add_argument("--sliders", type=int, default=80)
    options = parser.parse_args()
    allow_many_connections()
    rng, miscounted = random.Random(0), 0
    print(f"Targets: no vote miscounted, and a ratio ≤ {RATIO_TARGET}.\n")
    titles = ("miscounted", "phone ms", "count ms", "95th", "worst", "ratio", "to idle", "drafts/s")
    print(f"{'phones, sliders':<20}" + "".join(f"{title:>10}" for title in titles))
    with dashboard() as server:
        wait_for_idle(server, options.idle_timeout)
        idle = asyncio.run(hold_vote(server.url, 1, rng))
        print_row("1, none", idle, drafts=0, peers=(idle, idle))
        for name, values in (("shared link", on_the_steps), ("unseen", unseen)):
            with dragging(server.url, options.sliders, values) as drafts:
                outcomes = []
                for phone_count in (1, *options.phones):
                    drafts_before, start = drafts.value, time.perf_counter()
                    outcomes.append(asyncio.run(hold_vote(server.url, phone_count, rng)))
                    rate = (drafts.value - drafts_before) / (time.perf_counter() - start)
                    print_row(f"{phone_count}, {name}", outcomes[-1], rate, (outcomes[0], idle))
                miscounted += sum(outcome.miscounted for outcome in outcomes)
    if miscounted:
        raise SystemExit("Some votes were miscounted.")


if __name__ == "__main__":
    main()
