"""Simulated users: students who drag a slider, and researchers who keep studies running."""

import asyncio
import math
import random
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count

import aiohttp
from websockets.exceptions import WebSocketException

from harness.client import Client, PageError, visit
from harness.stage import Visitor, connect
from margin_lab.model import links
from margin_lab.model.control_types import Number
from margin_lab.model.controls import ALPHA, GAMMA, S
from margin_lab.server.network import allow_many_connections
from margin_lab.views import catalogue

STUDIES = ("curves?view=race", "variables?view=figure3")
DRAG_SECONDS, CYCLE_SECONDS = 2, 10
"""Each student drags for the first of these times, once in each of the second."""
MOVES_PER_SECOND = 15
"""The most requests that a held slider makes, as measured in Chromium."""
REST_SECONDS = 0.15
"""How long the page's script waits after a move before it asks for more than the first draft."""
WAITED_HEADER = "X-Margin-Lab-Waited"

_FAILURES = (PageError, WebSocketException, aiohttp.ClientError, OSError)
_LEAST_FRAME_BYTES = 2000
_MOVES = DRAG_SECONDS * MOVES_PER_SECOND + 1

Values = Callable[[random.Random], float]


def unseen(rng: random.Random) -> float:
    """Off the slider's steps, so that none comes twice."""
    return round(rng.uniform(0.1, 3.9), 9)


def on_the_steps(rng: random.Random) -> float:
    return rng.choice(GAMMA.grid)


def own_settings(rng: random.Random) -> dict[str, str]:
    return {"alpha": ALPHA.spell(round(rng.uniform(0.5, 2), 6)), "seed": str(rng.randrange(1000))}


def own_eta(rng: random.Random) -> dict[str, str]:
    steepness, height = rng.uniform(1, 5), rng.uniform(0.1, 0.5)
    eta = f"0.5 + 0.4*tanh({steepness:.4f}*(x2 - {height:.4f}*sin(3*x1)))"
    return {"boundary": "formula", "eta": eta}


def one_link(_rng: random.Random) -> dict[str, str]:
    return {}


@dataclass
class Tally:
    """What a class met. Times are in seconds."""

    first: list[float] = field(default_factory=list)
    """From each request for a first draft to its answer."""
    full: list[float] = field(default_factory=list)
    """From each drag's end to its full frame, in order. It is ∞ if the next drag came first."""
    frames: int = 0
    left_untold: int = 0
    """The drags that got no full frame, and were never told to wait."""
    errors: Counter[str] = field(default_factory=Counter)
    studies: dict[str, float] = field(default_factory=dict)
    """How many runs of each study were done, the last one in part."""


class Student:
    """Asks as margin_lab/web/requests/frame_requester.js does, with one request in flight."""

    def __init__(self, visitor: Visitor, page: str, settings: dict[str, str], tally: Tally) -> None:
        _, self._link = catalogue.follow(f"/{page}?{links.encode(settings)}")
        assert not self._link.notices, self._link.notices
        self._slider = S if "eta" in settings else GAMMA  # A typed η has no γ.
        self._visitor, self._page, self._tally = visitor, page, tally
        self._waited: dict[str, float] = {}
        self._failures_in_a_row = 0
        self._was_told = False
        self._rested_at = math.inf

    async def drag(self, rng: random.Random, *, on_steps: bool) -> None:
        """Drag, and then wait for the full frame until the next drag is due."""
        start = time.monotonic()
        rest = start + DRAG_SECONDS
        values = _sweep(self._slider, rng, on_steps=on_steps)
        template = links.encode(self._link.query() | {self._slider.name: "VALUE"})
        queries = [template.replace("VALUE", value) for value in values]
        self._waited, self._was_told = {}, False
        self._rested_at = rest + REST_SECONDS
        number = len(self._tally.full)
        self._tally.full.append(math.inf)
        try:
            async with asyncio.timeout_at(start + CYCLE_SECONDS):
                await self._follow(queries, start)
                drafts = len(self._link.view.drafts)
                for draft in range(1, drafts + 1):
                    await asyncio.sleep(self._rested_at - time.monotonic())
                    while not await self._ask(queries[-1] + f"&draft={draft}" * (draft < drafts)):
                        pass
            self._tally.full[number] = time.monotonic() - rest
        except TimeoutError:
            self._tally.left_untold += not self._was_told

    async def _follow(self, queries: Sequence[str], start: float) -> None:
        """Fetch the first draft of the newest settings, until that of the last has come."""
        shown, last = -1, len(queries) - 1
        while shown < last:
            await asyncio.sleep(start + (shown + 1) / MOVES_PER_SECOND - time.monotonic())
            asked_at = time.monotonic()
            newest = min(max(int((asked_at - start) * MOVES_PER_SECOND), shown + 1), last)
            abort_at = None if newest == last else self._rested_at
            with suppress(TimeoutError):
                async with asyncio.timeout_at(abort_at):
                    address = f"{queries[newest]}&draft=0"
                    if await self._ask(address):
                        shown = newest
                        waited = self._waited.get(address, 0)
                        self._tally.first.append(waited + time.monotonic() - asked_at)

    async def _ask(self, query: str) -> bool:
        """Whether the frame came. Otherwise the page asks again."""
        rested = REST_SECONDS if time.monotonic() >= self._rested_at else 0
        headers = {WAITED_HEADER: str(self._waited.get(query, rested))}
        response = await self._visitor.get(f"frame/{self._page}?{query}", headers=headers)
        if response.status == 503:
            self._was_told = True
            backoff = min(0.25 * 2**self._failures_in_a_row, 3)
            self._failures_in_a_row += 1
            await asyncio.sleep(backoff * (0.5 + random.random()))
            return False
        self._failures_in_a_row = 0
        if response.status == 202:
            answer = await response.json()
            self._waited[query] = answer["waited"]
            self._was_told |= answer["queued"]
            return False
        if response.status != 200 or (response.content_length or 0) < _LEAST_FRAME_BYTES:
            raise PageError(f"No chart came, with status {response.status}.")
        self._tally.frames += 1
        return True


def _sweep(slider: Number, rng: random.Random, *, on_steps: bool) -> list[str]:
    """The values of one drag, a step apart. Unless they are ``on_steps``, none comes twice."""
    first = rng.randrange(len(slider.grid) // 20, len(slider.grid) - _MOVES)
    shift = 0 if on_steps else rng.uniform(0, slider.step)
    values = [slider.spell(round(value + shift, 9)) for value in slider.grid[first:][:_MOVES]]
    return values[:: rng.choice((1, -1))]


async def _drag_streamlit_slider(client: Client, tally: Tally, rng: random.Random) -> None:
    """Streamlit's slider sends nothing until it is let go."""
    await asyncio.sleep(DRAG_SECONDS)
    rest = time.monotonic()
    await client.slide("γ", unseen(rng))
    if not client.shown("plotly_chart"):
        raise PageError("No chart came.")
    tally.frames += 1
    tally.full.append(time.monotonic() - rest)


@dataclass(frozen=True)
class Lecture:
    """A load on one page. Drags start for ``seconds``, and the last ones are then seen through.

    ``settings`` gives each student's own. With ``is_peer`` the server is the two-point app.
    """

    users: int
    seconds: float
    page: str = "histogram"
    settings: Callable[[random.Random], dict[str, str]] = own_settings
    studies: Sequence[str] = ()
    is_peer: bool = False

    def run(self, url: str, rng: random.Random) -> Tally:
        allow_many_connections()
        return asyncio.run(self.attend(url, rng))

    async def attend(self, url: str, rng: random.Random) -> Tally:
        """The clock starts when everyone has the page, and every study has rows."""
        tally = Tally()
        drags: list[Callable[[random.Random], Awaitable[None]]] = []
        async with AsyncExitStack() as stack:
            for _ in range(self.users):
                if self.is_peer:
                    client = await stack.enter_async_context(visit(url))
                    drags.append(partial(_drag_streamlit_slider, client, tally))
                else:
                    visitor = await stack.enter_async_context(connect(url, decompress=False))
                    student = Student(visitor, self.page, self.settings(rng), tally)
                    drags.append(partial(student.drag, on_steps=self.settings is one_link))
            for address in self.studies:
                task = asyncio.create_task(_repeat_study(url, address, tally))
                stack.push_async_callback(_cancel, task)
                while not (task.done() or tally.studies.get(address)):
                    await asyncio.sleep(0.1)
            await asyncio.gather(*(self._keep_dragging(drag, rng, tally) for drag in drags))
        return tally

    async def _keep_dragging(
        self, drag: Callable[[random.Random], Awaitable[None]], rng: random.Random, tally: Tally
    ) -> None:
        start = time.monotonic()
        due = start + rng.uniform(0, min(CYCLE_SECONDS, self.seconds))
        while due < start + self.seconds:
            await asyncio.sleep(due - time.monotonic())
            try:
                await drag(rng)
            except _FAILURES as error:
                tally.errors[repr(error)] += 1
            due += CYCLE_SECONDS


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
