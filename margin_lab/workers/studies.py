"""Long studies, by their settings. One runs for as long as somebody listens to it."""

import asyncio
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from cachetools import LRUCache

import core

from . import rows
from .pool import Busy, Lane
from .process import Died, Failed
from .results import ENTRY_BYTES

State = Literal["idle", "waiting", "running", "stopped", "finished"]

_LONGEST_PAUSE = 2.0
"""New rows are announced often at first, and then this seldom, since each picture has a cost."""


@dataclass(eq=False)
class Listener:
    """``news`` is set whenever the study has something to show."""

    news: asyncio.Event = field(default_factory=asyncio.Event)
    withdrawn: bool = False

    def withdraw(self) -> None:
        self.withdrawn = True
        self.news.set()


@dataclass(eq=False)
class Run:
    """The rows of one study so far: ``done`` chunks of ``total``."""

    state: State = "idle"
    note: str = ""
    batches: tuple[bytes, ...] = ()
    done: int = 0
    total: int = 0
    listeners: dict[str, Listener] = field(default_factory=dict)
    task: asyncio.Task[None] | None = None
    timer: asyncio.TimerHandle | None = None

    @property
    def share(self) -> float:
        return self.done / self.total if self.total else 0.0

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")

    def size(self) -> int:
        return sum(map(len, self.batches)) + ENTRY_BYTES

    def announce(self) -> None:
        for listener in self.listeners.values():
            listener.news.set()


class Studies:
    """A study may run for ``most_seconds`` at a time, and go on for ``grace`` seconds unheard.

    The rows of those that have ended are kept, up to ``most_bytes`` in all.
    """

    def __init__(self, lane: Lane, most_bytes: int, most_seconds: float, grace: float) -> None:
        self._lane, self._most_seconds, self._grace = lane, most_seconds, grace
        self._active: dict[Hashable, Run] = {}
        self._ended: LRUCache[Hashable, Run] = LRUCache(most_bytes, Run.size)
        self._closed = False

    def find(self, key: Hashable) -> Run:
        return self._active.get(key) or self._ended.get(key) or Run()

    def place(self, run: Run) -> int:
        """Its place in line, from 1, or 0 if it does not wait."""
        line = [one for one in self._active.values() if one.state == "waiting"]
        return line.index(run) + 1 if run in line else 0

    @contextmanager
    def listen(
        self, key: Hashable, study: Callable[[], core.Study], ticket: str
    ) -> Iterator[tuple[Run, Listener]]:
        """Start, resume or join a study. A ticket that comes again replaces its old listener."""
        run = self.find(key)
        if not run.active and run.state != "finished" and not self._closed:
            self._ended.pop(key, None)
            self._active[key], run.state, run.note = run, "waiting", ""
            run.task = asyncio.create_task(self._run(key, run, study))
        if run.timer:
            run.timer.cancel()
        if ticket in run.listeners:
            run.listeners[ticket].withdraw()
        listener = run.listeners[ticket] = Listener()
        try:
            yield run, listener
        finally:
            if run.listeners.get(ticket) is listener:
                del run.listeners[ticket]
                if run.active and not run.listeners:
                    left = partial(self._end, key, run, "Stopped, because its page was left.")
                    run.timer = asyncio.get_running_loop().call_later(self._grace, left)

    def withdraw(self, key: Hashable, ticket: str) -> None:
        run = self.find(key)
        if listener := run.listeners.pop(ticket, None):
            listener.withdraw()
        if not run.listeners:
            self._end(key, run, "")

    def close(self) -> None:
        self._closed = True
        for key, run in list(self._active.items()):
            self._end(key, run, "Stopped, because the server is shutting down.")

    def _end(self, key: Hashable, run: Run, note: str) -> None:
        if not run.active:
            return
        run.state, run.note = ("finished", "") if run.share == 1 else ("stopped", note)
        for pending in (run.task, run.timer):
            if pending:
                pending.cancel()
        del self._active[key]
        if run.size() <= self._ended.maxsize:
            self._ended[key] = run
        run.announce()

    async def _run(self, key: Hashable, run: Run, study: Callable[[], core.Study]) -> None:
        try:
            note = None
            with suppress(Died):  # A new worker goes on from the rows that are kept.
                note = await self._work(run, study)
            if note is None:
                note = await self._work(run, study)
        except Busy:
            note = "Too many studies are waiting. Try again in a minute."
        except (core.InputError, Failed) as error:
            note = str(error)
        self._end(key, run, note)

    async def _work(self, run: Run, study: Callable[[], core.Study]) -> str:
        """Returns why it ended early, if it did."""
        async with self._lane.worker() as process:
            run.state = "running"
            for other in self._active.values():
                other.announce()
            seconds = self._lane.rules.seconds
            run.total = await process.call(partial(rows.begin, study, run.done), seconds)
            start = announced = time.monotonic()
            while run.done < run.total:
                count, batch = await process.call(rows.advance, seconds)
                if not count:
                    raise Failed
                run.batches += (batch,)
                run.done += count
                now = time.monotonic()
                if now - start > self._most_seconds:
                    return f"Stopped at the limit of {self._most_seconds / 60:g} minutes."
                if run.size() > self._ended.maxsize / 2:
                    return "Stopped, because the server can keep no more of its rows."
                if now - announced > min(_LONGEST_PAUSE, (now - start) / 3):
                    run.announce()
                    announced = now
        return ""
