"""A lane: some worker processes, and one line of calls that wait for them."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import TypeVar

from .process import Died, Failed, Process

Result = TypeVar("Result")

_START_SECONDS = 120


class Busy(Exception):
    """The line is full."""


@dataclass(frozen=True)
class Rules:
    """At most ``workers`` calls run, for ``seconds`` of processor time each, and ``queue`` wait.

    ``kept`` workers stay ready. The others start on demand, and end after ``idle_seconds`` without
    work. One that a call leaves larger than ``most_bytes`` ends too, which gives its memory back.
    """

    workers: int
    queue: int
    seconds: float
    kept: int = 0
    background: bool = True
    idle_seconds: float = 300
    most_bytes: int = 500 * 2**20


class Lane:
    """Each new worker comes from ``source``, and calls ``prepare`` before it takes any work."""

    def __init__(
        self,
        rules: Rules,
        prepare: Callable[[], object] = bool,
        source: Callable[[], Awaitable[Process]] = Process.spawn,
    ) -> None:
        self.rules, self._prepare, self._source = rules, prepare, source
        self._all: set[Process] = set()
        self._idle: dict[Process, asyncio.TimerHandle] = {}
        self._starting: set[asyncio.Task[None]] = set()
        self._line: list[asyncio.Future[Process]] = []
        self._last_line: list[asyncio.Future[Process]] = []
        self._serving = 0
        self.closed = False

    @property
    def waiting(self) -> int:
        return len(self._line) + len(self._last_line)

    @property
    def working(self) -> int:
        return self._serving - len(self._idle)

    async def run(self, function: Callable[[], Result], *, last: bool = False) -> Result:
        """Call a picklable function in a worker. With ``last``, all other calls go first."""
        with suppress(Died):  # It may have died while idle, through no fault of this call.
            async with self.worker(last=last) as process:
                return await process.call(function, self.rules.seconds)
        async with self.worker(last=last) as process:
            return await process.call(function, self.rules.seconds)

    @asynccontextmanager
    async def worker(self, *, last: bool = False) -> AsyncIterator[Process]:
        """A worker to oneself, in one's turn."""
        process = await self._turn(self._last_line if last else self._line)
        try:
            yield process
        finally:
            self._release(process)

    def grow(self, least: int = 0) -> None:
        """Start the workers that are kept or waited for, and have at ``least`` this many."""
        needed = max(least, self.rules.kept, self.working + self.waiting)
        for _ in range(min(needed, self.rules.workers) - self._serving - len(self._starting)):
            if not self.closed:
                self._starting.add(asyncio.create_task(self._start()))

    async def ready(self) -> None:
        """Start the workers that are kept, and wait for them or for the lane to be closed."""
        self.grow()
        await asyncio.gather(*self._starting, return_exceptions=True)

    async def close(self) -> None:
        self.closed = True
        for task in self._starting:
            task.cancel()
        while self._idle:
            self._idle.popitem()[1].cancel()
        self._refuse_all(Busy)
        processes = list(self._all)
        for process in processes:
            process.kill()
        endings = (process.ended() for process in processes)
        await asyncio.gather(*self._starting, *endings, return_exceptions=True)

    async def _turn(self, line: list[asyncio.Future[Process]]) -> Process:
        while self._idle:
            process, timer = self._idle.popitem()  # The last one used has the warmest caches.
            timer.cancel()
            if process.alive:
                return process
            self._retire(process)
        if self.closed or len(line) >= self.rules.queue:
            raise Busy
        line.append(turn := asyncio.get_running_loop().create_future())
        self.grow()
        try:
            return await turn
        except asyncio.CancelledError:
            if turn in line:
                line.remove(turn)
            elif not turn.cancelled() and not turn.exception():
                self._release(turn.result())
            raise

    def _release(self, process: Process) -> None:
        if not process.alive or process.resident_bytes() > self.rules.most_bytes:
            self._retire(process)
        else:
            self._offer(process)

    def _offer(self, process: Process) -> None:
        while line := self._line or self._last_line:
            if not (turn := line.pop(0)).done():
                turn.set_result(process)
                return
        loop = asyncio.get_running_loop()
        self._idle[process] = loop.call_later(self.rules.idle_seconds, self._expire, process)

    def _expire(self, process: Process) -> None:
        if self._serving > self.rules.kept:
            del self._idle[process]
            self._retire(process)

    def _retire(self, process: Process) -> None:
        process.kill()
        self._all.discard(process)
        self._serving -= 1
        self.grow()

    async def _start(self) -> None:
        process = None
        try:
            process = await self._source()
            self._all.add(process)
            if self.rules.background:
                process.lower_priority()
            await process.call(self._prepare, _START_SECONDS)
        except Exception:
            logging.getLogger("margin_lab").exception("A worker could not start.")
            if process:
                process.kill()
                self._all.discard(process)
            if not self._serving and len(self._starting) == 1:
                self._refuse_all(Failed)
        else:
            self._serving += 1
            self._offer(process)
        finally:
            self._starting.discard(asyncio.current_task())

    def _refuse_all(self, error: type[Exception]) -> None:
        for line in (self._line, self._last_line):
            while line:
                if not (turn := line.pop()).done():
                    turn.set_exception(error())
