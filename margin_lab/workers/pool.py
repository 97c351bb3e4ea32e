"""A pool of worker processes, with a bounded queue of the calls that wait for them.

Unlike the standard library's pools, it can cancel a running call, limits each call's processor
time, and starts and ends workers as the load changes. It is used from one event loop.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import TypeVar

from .process import WorkerDied, WorkerError, WorkerProcess

Result = TypeVar("Result")
_Queue = list[asyncio.Future[WorkerProcess]]
"""A future for each waiting call, in order of arrival. Its result is the worker that it gets."""

_PREPARE_SECONDS = 120
"""The processor time that a new worker may take to prepare, which can include compiling."""


class PoolBusy(Exception):
    """The pool's queue is full, or the pool is closed."""


@dataclass(frozen=True, kw_only=True)
class PoolLimits:
    """How large a pool may grow, and what each of its calls may use.

    Parameters
    ----------
    max_workers, max_queue
        How many calls may run at once, and how many may wait in each of the two queues.
    cpu_seconds
        The processor time that one call may take.
    min_workers, idle_seconds
        So many workers stay ready. Others start on demand, and end after this long without work.
    low_priority
        Whether the workers yield the processor to other programs.
    max_bytes
        A worker that a call leaves larger than this ends, which gives its memory back.
    """

    max_workers: int
    max_queue: int
    cpu_seconds: float
    min_workers: int = 0
    idle_seconds: float = 300
    low_priority: bool = True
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
        self._processes: set[WorkerProcess] = set()  # Those that are still preparing, too.
        self._prepared_count = 0
        self._idle: dict[WorkerProcess, asyncio.TimerHandle] = {}  # Each with its idle timer.
        self._starting: set[asyncio.Task[None]] = set()
        self._queue: _Queue = []
        self._deferred_queue: _Queue = []

    @property
    def waiting(self) -> int:
        """The number of calls that wait for a worker."""
        return len(self._queue) + len(self._deferred_queue)

    @property
    def working(self) -> int:
        """The number of workers that are in use."""
        return self._prepared_count - len(self._idle)

    async def run(self, function: Callable[[], Result], *, deferred: bool = False) -> Result:
        """Call a picklable function in a worker. A ``deferred`` call lets all others go first.

        Raises PoolBusy, a WorkerError, or the function's own InputError.
        """
        # One retry, since the worker may have died while idle, through no fault of this call.
        with suppress(WorkerDied):
            async with self.worker(deferred=deferred) as process:
                return await process.call(function, self.limits.cpu_seconds)
        async with self.worker(deferred=deferred) as process:
            return await process.call(function, self.limits.cpu_seconds)

    @asynccontextmanager
    async def worker(self, *, deferred: bool = False) -> AsyncIterator[WorkerProcess]:
        """Wait for a worker, and keep it for the whole block."""
        process = await self._acquire(self._deferred_queue if deferred else self._queue)
        try:
            yield process
        finally:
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

    async def _acquire(self, queue: _Queue) -> WorkerProcess:
        """An idle worker, or else the one that this call gets after waiting in ``queue``."""
        while self._idle:
            process, timer = self._idle.popitem()  # The last one used has the warmest caches.
            timer.cancel()
            if process.alive:
                return process
            self._retire(process)
        if self.closed or len(queue) >= self.limits.max_queue:
            raise PoolBusy
        waiter = asyncio.get_running_loop().create_future()
        queue.append(waiter)
        self.grow()
        try:
            return await waiter
        except asyncio.CancelledError:
            if waiter in queue:
                queue.remove(waiter)
            elif not waiter.cancelled() and not waiter.exception():
                self._release(waiter.result())  # It got a worker just before it was cancelled.
            raise

    def _release(self, process: WorkerProcess) -> None:
        if not process.alive or process.resident_bytes() > self.limits.max_bytes:
            self._retire(process)
        else:
            self._assign(process)

    def _assign(self, process: WorkerProcess) -> None:
        """Give a free worker to the next waiting call. If there is none, it becomes idle."""
        while queue := self._queue or self._deferred_queue:
            waiter = queue.pop(0)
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
        self._processes.discard(process)
        self._prepared_count -= 1
        self.grow()

    async def _start_worker(self) -> None:
        process = None
        try:
            process = await self._start_process()
            self._processes.add(process)
            if self.limits.low_priority:
                process.lower_priority()
            await process.call(self._prepare, _PREPARE_SECONDS)
        except Exception:
            logging.getLogger("margin_lab").exception("A worker could not start.")
            if process:
                process.kill()
                self._processes.discard(process)
            if not self._prepared_count and len(self._starting) == 1:  # No other worker will come.
                self._fail_waiting_calls(WorkerError)
        else:
            self._prepared_count += 1
            self._assign(process)
        finally:
            self._starting.discard(asyncio.current_task())

    def _fail_waiting_calls(self, error: type[Exception]) -> None:
        for queue in (self._queue, self._deferred_queue):
            while queue:
                waiter = queue.pop()
                if not waiter.done():
                    waiter.set_exception(error())
