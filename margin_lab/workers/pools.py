"""All of a server's workers: a pool for each kind of work, so that none delays a light frame.

docs/deployment.md lists the pools and their limits for those who host a server.
"""

import asyncio
import math
import os
import time
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import joblib
import psutil

from core import InputError

from .fork_server import CAN_FORK, ForkServer
from .partial_gzip import PartialGzip
from .pool import PoolBusy, PoolLimits, WorkerPool
from .process import WorkerProcess, WorkerTimeout
from .result_cache import ResultCache
from .studies import StudyManager

Result = TypeVar("Result")

_MB = 2**20
_BYTES_PER_CORE = 800 * _MB
"""The memory allowed for one core's workers of all kinds."""
_CONGESTION_SECONDS = 3
"""The server counts as congested for this long after a light frame has found others waiting."""
_POLL_SECONDS = 0.005
_MAX_REFINEMENTS_PER_CORE = 200


@dataclass(frozen=True)
class Capacity:
    """How many cores to use. A ``lazy`` server starts no worker before it is needed."""

    cores: int
    lazy: bool = False

    @classmethod
    def from_environment(cls) -> Self:
        """As MARGIN_LAB_WORKERS and MARGIN_LAB_LAZY say, or else all cores that memory allows."""
        # joblib counts only the cores that the affinity mask and a container's quota allow.
        allowed_by_memory = max(1, psutil.virtual_memory().total // _BYTES_PER_CORE)
        default = min(joblib.cpu_count(), allowed_by_memory)
        cores = os.environ.get("MARGIN_LAB_WORKERS") or str(default)
        if not cores.isdecimal() or int(cores) < 1:
            raise InputError(f"MARGIN_LAB_WORKERS must be a whole number from 1; got {cores!r}.")
        return cls(cores=int(cores), lazy=os.environ.get("MARGIN_LAB_LAZY") == "1")


class WorkerPools:
    """The five pools, the cache of their results, and the running studies.

    Workers call ``prepare``, a function at the top level of a module, when they start.

    Attributes
    ----------
    light
        Drafts and quick frames. It alone runs at normal priority.
    slow
        Slow frames, pictures of studies, code and CSV files.
    files, tables, long_running
        Exported HTML files, users' tables, and studies.
    """

    def __init__(self, capacity: Capacity, prepare: Callable[[], object]) -> None:
        cores = capacity.cores
        half_cores = max(1, cores // 2)
        ready_cores = 0 if capacity.lazy else cores
        self._fork_server = ForkServer(prepare)
        start_process = self._fork_server.fork if CAN_FORK else WorkerProcess.spawn

        def pool(**limits: Any) -> WorkerPool:
            return WorkerPool(PoolLimits(**limits), prepare=prepare, start_process=start_process)

        self.light = pool(
            max_workers=cores,
            min_workers=min(ready_cores, 4),
            max_queue=100 * cores,
            cpu_seconds=0.25,
            low_priority=False,
        )
        self.slow = pool(
            max_workers=cores, min_workers=min(ready_cores, 2), max_queue=50 * cores, cpu_seconds=20
        )
        self.files = pool(max_workers=half_cores, max_queue=10, cpu_seconds=120, idle_seconds=60)
        self.long_running = pool(max_workers=cores, max_queue=100, cpu_seconds=120)
        table_limits = PoolLimits(
            max_workers=half_cores,
            max_queue=50,
            cpu_seconds=120,
            idle_seconds=120,
            max_bytes=400 * _MB,
        )
        # These workers build no frame of a view, so they skip ``prepare``.
        self.tables = WorkerPool(table_limits, start_process=start_process)

        self.results: ResultCache[PartialGzip] = ResultCache(max_bytes=64 * _MB)
        self.studies = StudyManager(
            self.long_running, max_bytes=64 * _MB, max_seconds=600, grace_seconds=10
        )

        self._timed_out_kinds: set[Hashable] = set()
        self._congested_at = -math.inf
        self._refinement_slots = asyncio.Semaphore(cores)
        self._congested_refinement_slots = asyncio.Semaphore(half_cores)
        self._refinement_count = 0
        self._max_refinements = _MAX_REFINEMENTS_PER_CORE * cores

    async def run_light(self, function: Callable[[], Result], kind: Hashable) -> Result:
        """Run what should be quick. If it times out, it starts again in the slow pool.

        Later calls of its ``kind`` then let all others go first, until one of them is quick again.
        """
        if self.light.waiting:
            self._congested_at = time.monotonic()
        try:
            result = await self.light.run(function, deferred=kind in self._timed_out_kinds)
        except WorkerTimeout:
            self._timed_out_kinds.add(kind)
            return await self.slow.run(function)
        self._timed_out_kinds.discard(kind)
        return result

    async def run_refinement(self, function: Callable[[], Result]) -> Result:
        """Run what improves a picture that is on screen already. All other slow work goes first.

        Refinements wait here, and not in the pool's queue, so that each checks for congestion just
        before it starts.
        """
        if self._refinement_count >= self._max_refinements:
            raise PoolBusy
        self._refinement_count += 1
        try:
            async with self._refinement_slots, self._throttle():
                return await self.slow.run(function, deferred=True)
        finally:
            self._refinement_count -= 1

    @asynccontextmanager
    async def _throttle(self) -> AsyncIterator[None]:
        """Under congestion, use half the cores, and start when under half the light pool works.

        A low priority alone is not enough: measured with a full class, it doubled the light frames'
        longer waits.
        """
        if time.monotonic() - self._congested_at >= _CONGESTION_SECONDS:
            yield
            return
        async with self._congested_refinement_slots:
            while self.light.working >= self.light.limits.max_workers / 2:
                await asyncio.sleep(_POLL_SECONDS)
            yield

    async def open(self) -> None:
        """Wait for the first light workers, and start the first slow ones."""
        await self.light.ready()
        self.slow.grow()

    async def close(self) -> None:
        """Stop every study, and end every process."""
        self.studies.close()
        pools = (self.light, self.slow, self.files, self.tables, self.long_running)
        await asyncio.gather(*(pool.close() for pool in pools))
        self._fork_server.close()
