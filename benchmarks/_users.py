"""Simulated users: students who move γ, and researchers who keep studies running."""

import asyncio
import random
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import partial
from itertools import count

import aiohttp
from websockets.exceptions import WebSocketException

from harness.client import Client, PageError, visit
from harness.stage import Visitor, connect
from margin_lab.model import links
from margin_lab.model.controls import GAMMA
from margin_lab.server.network import allow_many_connections
from margin_lab.views import catalogue

STUDIES = ("curves?view=race", "variables?view=figure3")
PAUSE_SECONDS = (2.0, 3.0)
REST_SECONDS = 0.15
"""How long the page's script waits after a move before it asks for more than the first draft."""

_FAILURES = (PageError, WebSocketException, aiohttp.ClientError, OSError)
_LEAST_FRAME_BYTES = 2000

Values = Callable[[random.Random], float]


def unseen(rng: random.Random) -> float:
    """Off the slider's steps, so that none comes twice."""
    return round(rng.uniform(0.1, 3.9), 9)


def on_the_steps(rng: random.Random) -> float:
    return rng.choice(GAMMA.grid)


@dataclass
class Tally:
    """Seconds from each move to its first picture, and to its full one if that came in time."""

    first: list[float] = field(default_factory=list)
    full: list[float] = field(default_factory=list)
    busy: int = 0
    errors: Counter[str] = field(default_factory=Counter)
    studies: dict[str, float] = field(default_factory=dict)
    """How many runs of each study were done, the last one in part."""


class Student:
    """Asks as the page's script does: a draft for each move, and the rest after a pause."""

    def __init__(self, visitor: Visitor, page: str, tally: Tally) -> None:
        _, self._link = catalogue.follow(f"/{page}")
        self._visitor, self._page, self._tally = visitor, page, tally
        self._refining: asyncio.Task[None] | None = None

    async def move(self, gamma: float) -> None:
        if self._refining:
            self._refining.cancel()
        start = time.perf_counter()
        query = links.encode(self._link.query() | {"gamma": GAMMA.spell(gamma)})
        await self._fetch(f"{query}&draft=0")
        self._tally.first.append(time.perf_counter() - start)
        self._refining = asyncio.create_task(self._refine(query, start))

    async def leave(self) -> None:
        if self._refining:
            await asyncio.wait([self._refining], timeout=PAUSE_SECONDS[0])
            self._refining.cancel()

    async def _refine(self, query: str, start: float) -> None:
        drafts = len(self._link.view.drafts)
        try:
            for draft in range(1, drafts + 1):
                await asyncio.sleep(start + REST_SECONDS - time.perf_counter())
                await self._fetch(query + f"&draft={draft}" * (draft < drafts))
            self._tally.full.append(time.perf_counter() - start)
        except _FAILURES as error:
            self._tally.errors[repr(error)] += 1

    async def _fetch(self, query: str) -> None:
        for failures in count():
            response = await self._visitor.get(f"frame/{self._page}?{query}")
            if response.status != 503:
                break
            self._tally.busy += 1
            await asyncio.sleep(min(0.25 * 2**failures, 3) * (0.5 + random.random()))
        if response.status != 200 or (response.content_length or 0) < _LEAST_FRAME_BYTES:
            raise PageError(f"No chart came, with status {response.status}.")


async def _move_streamlit_slider(client: Client, tally: Tally, gamma: float) -> None:
    start = time.perf_counter()
    await client.slide("γ", gamma)
    if not client.shown("plotly_chart"):
        raise PageError("No chart came.")
    for waits in (tally.first, tally.full):
        waits.append(time.perf_counter() - start)


@dataclass(frozen=True)
class Lecture:
    """A load on one page. With ``is_peer`` the server is the two-point Streamlit app."""

    users: int
    seconds: float
    page: str = "histogram"
    values: Values = unseen
    studies: Sequence[str] = ()
    is_peer: bool = False

    def run(self, url: str, rng: random.Random) -> Tally:
        allow_many_connections()
        return asyncio.run(self._run(url, rng))

    async def _run(self, url: str, rng: random.Random) -> Tally:
        """The clock starts when everyone has the page, and every study has rows."""
        tally, students = Tally(), []
        moves: list[Callable[[float], Awaitable[None]]] = []
        async with AsyncExitStack() as stack:
            for _ in range(self.users):
                if self.is_peer:
                    client = await stack.enter_async_context(visit(url))
                    moves.append(partial(_move_streamlit_slider, client, tally))
                else:
                    visitor = await stack.enter_async_context(connect(url, decompress=False))
                    students.append(Student(visitor, self.page, tally))
                    moves.append(students[-1].move)
            for address in self.studies:
                task = asyncio.create_task(_repeat_study(url, address, tally))
                stack.push_async_callback(_cancel, task)
                while not (task.done() or tally.studies.get(address)):
                    await asyncio.sleep(0.1)
            await asyncio.gather(*(self._keep_moving(move, rng, tally) for move in moves))
            await asyncio.gather(*(student.leave() for student in students))
        return tally

    async def _keep_moving(
        self, move: Callable[[float], Awaitable[None]], rng: random.Random, tally: Tally
    ) -> None:
        """Move every 2 to 3 s, or as soon as the last move is answered if that takes longer."""
        start = time.monotonic()
        due = start + rng.uniform(0, min(PAUSE_SECONDS[1], self.seconds))
        while due < start + self.seconds:
            await asyncio.sleep(due - time.monotonic())
            try:
                await move(self.values(rng))
            except _FAILURES as error:
                tally.errors[repr(error)] += 1
            due = max(due + rng.uniform(*PAUSE_SECONDS), time.monotonic())


async def _repeat_study(url: str, address: str, tally: Tally) -> None:
    """Run a study again and again with new seeds, until cancelled."""
    async with connect(url) as visitor:
        for seed in count():
            try:
                async for line in visitor.study(f"{address}&seed={seed}", "researcher"):
                    tally.studies[address] = seed + line["study"]["done"]
            except asyncio.CancelledError:
                await visitor.withdraw(f"{address}&seed={seed}", "researcher")
                raise
            if tally.studies.get(address) != seed + 1:
                tally.errors[f"{address} stopped early."] += 1
                return


async def _cancel(task: asyncio.Task[None]) -> None:
    if task.cancel():
        await asyncio.wait([task])
    else:
        task.result()
