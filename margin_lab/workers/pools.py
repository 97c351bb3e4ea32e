"""All of a server's workers: a pool for each kind of work, so that none delays a light frame.

docs/deployment.md lists the pools and their limits for those who host a server.
"""

import asyncio
import os
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import joblib
import psutil
from cachetools import LRUCache

from core import InputError

from .environment import CAN_FORK
from .fair_queue import Job
from .fork_server import ForkServer
from .partial_gzip import PartialGzip
from .pool import PoolLimits, WorkerPool
from .process import WorkerProcess, WorkerTimeout
from .result_cache import ResultCache
from .studies import StudyManager

Result = TypeVar("Result")

_MB = 2**20
_BYTES_PER_CORE = 800 * _MB
"""The memory allowed for one core's workers of all kinds."""
_CONGESTED_SECONDS = 1
"""A slow frame that has waited this long may well be out of date before it is drawn. Light frames
keep their order, since a whole class's are drawn in a second or two."""
_SLOW_NICENESS = 5
"""On a core that they share, Linux then gives a slow frame a quarter of the time against a light
one, and three quarters against a study."""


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

    ``prepare`` is a function at the top level of a module. The fork server calls it once for all
    workers. Where there is none, each worker calls it when it starts.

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
            if CAN_FORK:
                return WorkerPool(PoolLimits(**limits), start_process=start_process)
            return WorkerPool(PoolLimits(**limits), prepare=prepare, start_process=start_process)

        self.light = pool(
            max_workers=cores,
            min_workers=min(ready_cores, 4),
            max_queue=100 * cores,
            cpu_seconds=0.25,
            niceness=0,
        )
        self.slow = pool(
            max_workers=cores,
            min_workers=min(ready_cores, 2),
            max_queue=100 * cores,
            cpu_seconds=20,
            congested_seconds=_CONGESTED_SECONDS,
            niceness=_SLOW_NICENESS,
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

        self.results: ResultCache[PartialGzip] = ResultCache(max_bytes=min(cores, 4) * 16 * _MB)
        self.studies = StudyManager(
            self.long_running, max_bytes=64 * _MB, max_seconds=600, grace_seconds=10
        )

        # A page that is told to wait asks again, and should not try the light pool each time.
        self._timed_out: LRUCache[Hashable, bool] = LRUCache(maxsize=100 * cores)

    async def run_light(self, function: Callable[[], Result], job: Job) -> Result:
        """Run what should be quick. If it times out, it starts again in the slow pool."""
        if job.key not in self._timed_out:
            try:
                return await self.light.run(function, job)
            except WorkerTimeout:
                self._timed_out[job.key] = True
        return await self.slow.run(function, job)

    def is_behind_others(self, job: Job) -> bool:
        """Whether this frame waits for other work to end."""
        return self.light.is_behind_others(job) or self.slow.is_behind_others(job)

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
