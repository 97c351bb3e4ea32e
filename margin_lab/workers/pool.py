"""A pool of worker processes, with a bounded queue of the calls that wait for them.

Unlike the standard library's pools, it can cancel a running call, limits each call's processor
time, and starts and ends workers as the load changes. It is used from one event loop.
"""

import asyncio
import logging
import math
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import TypeVar

from .fair_queue import FairQueue, Job
from .process import WorkerDied, WorkerError, WorkerProcess

Result = TypeVar("Result")

_PREPARE_SECONDS = 120
"""The processor time that a new worker may take to prepare, which can include compiling."""
_REMEMBERED_AFFINITIES = 16
"""A worker is taken to have cached the work of this many of its last calls, as the views do."""


class PoolBusy(Exception):
    """The pool's queue is full, or the pool is closed."""


@dataclass(frozen=True, kw_only=True)
class PoolLimits:
    """How large a pool may grow, and what each of its calls may use.

    Parameters
    ----------
    max_workers, max_queue
        How many calls may run at once, and how many may wait of each kind.
    cpu_seconds
        The processor time that one call may take.
    min_workers, idle_seconds
        So many workers stay ready. Others start on demand, and end after this long without work.
    congested_seconds
        Once a call has waited this long, newer ones of its kind may pass it. See `fair_queue`.
    niceness
        How readily the workers yield the processor to other programs, from 0 to 19.
    max_bytes
        A worker that a call leaves larger than this ends, which gives its memory back.
    """

    max_workers: int
    max_queue: int
    cpu_seconds: float
    min_workers: int = 0
    idle_seconds: float = 300
    congested_seconds: float = math.inf
    niceness: int = 10
    max_bytes: int = 500 * 2**20


class WorkerPool:
    """Each new worker comes from ``start_process``, and calls ``prepare`` before any work."""

    def __init__(
        self,
        limits: PoolLimits,
        *,
        prepare: Callable[[], object] = bool,  # Does nothing, and can be pickled.
        start_process: Callable[[], Awaitable[WorkerProcess]] = WorkerProcess.spawn,
    ) -> None:
        self.limits = limits
        self.closed = False
        self._prepare = prepare
        self._start_process = start_process
        # Those that are still preparing too, each with the affinities of its last calls.
        self._processes: dict[WorkerProcess, deque[Hashable]] = {}
        self._prepared_count = 0
        self._idle: dict[WorkerProcess, asyncio.TimerHandle] = {}  # Each with its idle timer.
        self._starting: set[asyncio.Task[None]] = set()
        # Each waiting call has a future, whose result is the worker that it gets.
        self._queue: FairQueue[asyncio.Future[WorkerProcess]]
        self._queue = FairQueue(congested_seconds=limits.congested_seconds)

    @property
    def waiting(self) -> int:
        """The number of calls that wait for a worker."""
        return len(self._queue)

    @property
    def working(self) -> int:
        """The number of workers that are in use."""
        return self._prepared_count - len(self._idle)

    def is_behind_others(self, job: Job) -> bool:
        """Whether the job waits because all workers are in use, and not for one to start."""
        return self.working >= self.limits.max_workers and self._queue.holds(job)

    async def run(self, function: Callable[[], Result], job: Job | None = None) -> Result:
        """Call a picklable function in a worker, when it is the turn of its ``job``.

        Raises PoolBusy, a WorkerError, or the function's own InputError.
        """
        # One retry, since the worker may have died while idle, through no fault of this call.
        with suppress(WorkerDied):
            async with self.worker(job) as process:
                return await process.call(function, self.limits.cpu_seconds)
        async with self.worker(job) as process:
            return await process.call(function, self.limits.cpu_seconds)

    @asynccontextmanager
    async def worker(self, job: Job | None = None) -> AsyncIterator[WorkerProcess]:
        """Wait for a worker, and keep it for the whole block."""
        job = job or Job()
        process = await self._acquire(job)
        if job.affinity is not None:
            self._processes[process].append(job.affinity)
        start = time.monotonic()
        try:
            yield process
        finally:
            self._queue.charge(job.kind, time.monotonic() - start)
            self._release(process)

    def grow(self, *, at_least: int = 0) -> None:
        """Start as many workers as the limits, the waiting calls and ``at_least`` ask for."""
        if self.closed:
            return
        needed = max(at_least, self.limits.min_workers, self.working + self.waiting)
        missing = min(needed, self.limits.max_workers) - self._prepared_count - len(self._starting)
        for _ in range(missing):
            self._starting.add(asyncio.create_task(self._start_worker()))

    async def ready(self) -> None:
        """Start the ``min_workers``, and wait for them or for the pool to be closed."""
        self.grow()
        await asyncio.gather(*self._starting, return_exceptions=True)

    async def close(self) -> None:
        """Refuse every waiting call, kill every worker, and wait until they have ended."""
        self.closed = True
        for task in self._starting:
            task.cancel()
        for timer in self._idle.values():
            timer.cancel()
        self._idle.clear()
        self._fail_waiting_calls(PoolBusy)
        for process in self._processes:
            process.kill()
        endings = [process.wait_ended() for process in self._processes]
        await asyncio.gather(*self._starting, *endings, return_exceptions=True)

    async def _acquire(self, job: Job) -> WorkerProcess:
        """An idle worker, or else the one that this call gets after waiting."""
        while self._idle:
            # Among equals, the last one used has the warmest caches.
            process = max(
                reversed(self._idle), key=lambda idle: job.affinity in self._processes[idle]
            )
            self._idle.pop(process).cancel()
            if process.alive:
                return process
            self._retire(process)
        if self.closed or self._queue.count(job.kind) >= self.limits.max_queue:
            raise PoolBusy
        waiter = asyncio.get_running_loop().create_future()
        self._queue.add(waiter, job)
        self.grow()
        try:
            return await waiter
        except asyncio.CancelledError:
            self._queue.discard(waiter, job)
            if not waiter.cancelled() and not waiter.exception():
                self._release(waiter.result())  # It got a worker just before it was cancelled.
            raise

    def _cached_only_elsewhere(self, process: WorkerProcess) -> set[Hashable]:
        """The affinities whose work this worker would have to repeat, and another would not."""
        return set().union(*self._processes.values()).difference(self._processes[process])

    def _release(self, process: WorkerProcess) -> None:
        if not process.alive or process.resident_bytes() > self.limits.max_bytes:
            self._retire(process)
        else:
            self._assign(process)

    def _assign(self, process: WorkerProcess) -> None:
        """Give a free worker to the next waiting call. If there is none, it becomes idle."""
        while self._queue:
            waiter = self._queue.pop(time.monotonic(), avoid=self._cached_only_elsewhere(process))
            if not waiter.done():
                waiter.set_result(process)
                return
        loop = asyncio.get_running_loop()
        self._idle[process] = loop.call_later(self.limits.idle_seconds, self._expire, process)

    def _expire(self, process: WorkerProcess) -> None:
        if self._prepared_count > self.limits.min_workers:
            del self._idle[process]
            self._retire(process)

    def _retire(self, process: WorkerProcess) -> None:
        """End a prepared worker, and start another if one is needed."""
        process.kill()
        self._processes.pop(process, None)
        self._prepared_count -= 1
        self.grow()

    async def _start_worker(self) -> None:
        process = None
        try:
            process = await self._start_process()
            self._processes[process] = deque(maxlen=_REMEMBERED_AFFINITIES)
            if self.limits.niceness:
                process.lower_priority(self.limits.niceness)
            await process.call(self._prepare, _PREPARE_SECONDS)
        except Exception:
            logging.getLogger("margin_lab").exception("A worker could not start.")
            if process:
                process.kill()
                self._processes.pop(process, None)
            if not self._prepared_count and len(self._starting) == 1:  # No other worker will come.
                self._fail_waiting_calls(WorkerError)
        else:
            self._prepared_count += 1
            self._assign(process)
        finally:
            self._starting.discard(asyncio.current_task())

    def _fail_waiting_calls(self, error: type[Exception]) -> None:
        while self._queue:
            waiter = self._queue.pop(time.monotonic())
            if not waiter.done():
                waiter.set_exception(error())
