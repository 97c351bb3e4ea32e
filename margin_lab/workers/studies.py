"""Long studies, by their settings. A study runs for as long as some browser tab listens to it."""

import asyncio
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from cachetools import LRUCache

import core

from . import study_rows
from .pool import PoolBusy, WorkerPool
from .process import WorkerDied, WorkerError
from .result_cache import ENTRY_BYTES

State = Literal["idle", "waiting", "running", "stopped", "finished"]
MakeStudy = Callable[[], core.Study]

_UPDATE_SHARE = 1 / 3
_MAX_UPDATE_SECONDS = 2.0
"""Each update costs a picture. So the interval between two is that share of the time that the study
has run, up to this many seconds."""


@dataclass(eq=False)
class Listener:
    """One tab. ``updated`` is set whenever the study has something new to show it."""

    updated: asyncio.Event = field(default_factory=asyncio.Event)
    withdrawn: bool = False

    def withdraw(self) -> None:
        self.withdrawn = True
        self.updated.set()


@dataclass(eq=False)
class StudyRun:
    """One study's state, and its rows so far as batches from `study_rows`.

    ``note`` says why it stopped early, in words for the page. ``listeners`` are by their tickets,
    the random names that tabs give themselves. ``stop_timer`` runs while it has none.
    """

    state: State = "idle"
    note: str = ""
    batches: tuple[bytes, ...] = ()
    chunks_done: int = 0
    chunk_count: int = 0
    listeners: dict[str, Listener] = field(default_factory=dict)
    task: asyncio.Task[None] | None = None
    stop_timer: asyncio.TimerHandle | None = None

    @property
    def share_done(self) -> float:
        return self.chunks_done / self.chunk_count if self.chunk_count else 0.0

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")

    def size(self) -> int:
        """The bytes that it counts for in the cache."""
        return sum(map(len, self.batches)) + ENTRY_BYTES

    def notify(self) -> None:
        for listener in self.listeners.values():
            listener.updated.set()


class StudyManager:
    """Runs studies in a pool, and keeps the rows of those that have ended.

    Parameters
    ----------
    max_bytes
        The limit on the kept rows of all studies. One study may fill half of it.
    max_seconds
        How long a study may run at a time, by the clock. It can then be resumed.
    grace_seconds
        How long a study goes on without a listener, so that a reloaded page can rejoin it.
    """

    def __init__(
        self, pool: WorkerPool, *, max_bytes: int, max_seconds: float, grace_seconds: float
    ) -> None:
        self._pool = pool
        self._max_seconds = max_seconds
        self._grace_seconds = grace_seconds
        self._active: dict[Hashable, StudyRun] = {}
        self._ended: LRUCache[Hashable, StudyRun] = LRUCache(max_bytes, getsizeof=StudyRun.size)
        self._closed = False

    def find(self, key: Hashable) -> StudyRun:
        """The study with this key. One that is unknown is idle, and has no rows."""
        return self._active.get(key) or self._ended.get(key) or StudyRun()

    def queue_position(self, run: StudyRun) -> int:
        """Its position among the waiting studies, from 1, or 0 if it does not wait."""
        queue = [other for other in self._active.values() if other.state == "waiting"]
        return queue.index(run) + 1 if run in queue else 0

    @contextmanager
    def listen(
        self, key: Hashable, make_study: MakeStudy, ticket: str
    ) -> Iterator[tuple[StudyRun, Listener]]:
        """Start, resume or join a study. A ticket that comes again replaces its old listener."""
        run = self.find(key)
        if not run.active and run.state != "finished" and not self._closed:
            self._ended.pop(key, None)
            self._active[key] = run
            run.state = "waiting"
            run.note = ""
            run.task = asyncio.create_task(self._run(key, run, make_study))
        if run.stop_timer:
            run.stop_timer.cancel()
        if ticket in run.listeners:
            run.listeners[ticket].withdraw()
        listener = run.listeners[ticket] = Listener()
        try:
            yield run, listener
        finally:
            if run.listeners.get(ticket) is listener:
                del run.listeners[ticket]
                if run.active and not run.listeners:
                    note = "Stopped, because its page was left or lost its connection."
                    stop = partial(self._end, key, run, note=note)
                    loop = asyncio.get_running_loop()
                    run.stop_timer = loop.call_later(self._grace_seconds, stop)

    def withdraw(self, key: Hashable, ticket: str) -> None:
        """A tab has pressed Stop. The study stops at once, unless others still listen."""
        run = self.find(key)
        if listener := run.listeners.pop(ticket, None):
            listener.withdraw()
        if not run.listeners:
            self._end(key, run, note="")

    def close(self) -> None:
        self._closed = True
        for key, run in list(self._active.items()):
            self._end(key, run, note="Stopped, because the server is shutting down.")

    def _end(self, key: Hashable, run: StudyRun, *, note: str) -> None:
        """Move an active study to the cache. The ``note`` applies only if it is unfinished."""
        if not run.active:
            return
        is_finished = run.share_done == 1
        run.state = "finished" if is_finished else "stopped"
        run.note = "" if is_finished else note
        for pending in (run.task, run.stop_timer):
            if pending:
                pending.cancel()
        del self._active[key]
        if run.size() <= self._ended.maxsize:
            self._ended[key] = run
        run.notify()

    async def _run(self, key: Hashable, run: StudyRun, make_study: MakeStudy) -> None:
        try:
            try:
                note = await self._collect_rows(run, make_study)
            except WorkerDied:  # Once, a new worker goes on from the rows that are kept.
                note = await self._collect_rows(run, make_study)
        except PoolBusy:
            note = "Too many studies are waiting. Try again in a minute."
        except (core.InputError, WorkerError) as error:
            note = str(error)
        self._end(key, run, note=note)

    async def _collect_rows(self, run: StudyRun, make_study: MakeStudy) -> str:
        """Have one worker compute the remaining chunks. Returns why it ended early, if it did."""
        async with self._pool.worker() as process:
            run.state = "running"
            for other in self._active.values():  # Those that wait have moved up in the queue.
                other.notify()
            cpu_seconds = self._pool.limits.cpu_seconds
            start = partial(study_rows.start, make_study, run.chunks_done)
            run.chunk_count = await process.call(start, cpu_seconds)
            started_at = notified_at = time.monotonic()
            while run.chunks_done < run.chunk_count:
                new_chunks, batch = await process.call(study_rows.next_batch, cpu_seconds)
                if not new_chunks:  # The study has fewer chunks than it declared.
                    raise WorkerError
                run.batches += (batch,)
                run.chunks_done += new_chunks
                now = time.monotonic()
                elapsed = now - started_at
                if elapsed > self._max_seconds:
                    return f"Stopped at the limit of {self._max_seconds / 60:g} minutes."
                if run.size() > self._ended.maxsize / 2:
                    return "Stopped, because the server can keep no more of its rows."
                if now - notified_at > min(_UPDATE_SHARE * elapsed, _MAX_UPDATE_SECONDS):
                    run.notify()
                    notified_at = now
        return ""
