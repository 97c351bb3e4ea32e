"""All of a server's workers, in lanes, so that no long work stands before a light frame."""

import asyncio
import math
import os
import time
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import Self, TypeVar

import joblib
import psutil

from core import InputError

from .fork_server import FORKS, Nursery
from .packing import Packed
from .pool import Busy, Lane, Rules
from .process import Overdue, Process
from .results import Results
from .studies import Studies

Result = TypeVar("Result")

_CROWDED_SECONDS, _LOOK_SECONDS = 3, 0.005
_MB = 2**20
_BYTES_PER_CORE = 800 * _MB


@dataclass(frozen=True)
class Size:
    """How many cores to use. A ``lazy`` server starts no worker before it is needed."""

    cores: int
    lazy: bool = False

    @classmethod
    def from_environment(cls) -> Self:
        """joblib counts only the cores that the affinity mask and a container's quota allow."""
        fitting = max(1, psutil.virtual_memory().total // _BYTES_PER_CORE)
        cores = os.environ.get("MARGIN_LAB_WORKERS") or str(min(joblib.cpu_count(), fitting))
        if not cores.isdecimal() or int(cores) < 1:
            raise InputError(f"MARGIN_LAB_WORKERS must be a whole number from 1; got {cores!r}.")
        return cls(int(cores), os.environ.get("MARGIN_LAB_LAZY") == "1")


class Hall:
    """Workers call ``prepare``, a function at the top of a module, when they start."""

    def __init__(self, size: Size, prepare: Callable[[], object]) -> None:
        cores, kept = size.cores, 0 if size.lazy else size.cores
        half = max(1, cores // 2)
        self._nursery = Nursery(prepare)
        lane = partial(Lane, source=self._nursery.fork if FORKS else Process.spawn)
        self.light = lane(Rules(cores, 100 * cores, 0.25, min(kept, 4), background=False), prepare)
        self.heavy = lane(Rules(cores, 50 * cores, 20, min(kept, 2)), prepare)
        self.files = lane(Rules(half, 10, 120, idle_seconds=60), prepare)
        self.tables = lane(Rules(half, 50, 120, idle_seconds=120, most_bytes=400 * _MB))
        self.long = lane(Rules(cores, 100, 120), prepare)
        self.results: Results[Packed] = Results(64 * _MB)
        self.studies = Studies(self.long, 64 * _MB, most_seconds=600, grace=10)
        self._overran: set[Hashable] = set()
        self._crowded_at = -math.inf
        self._turns, self._crowded_turns = asyncio.Semaphore(cores), asyncio.Semaphore(half)
        self._refining, self._most_refining = 0, 200 * cores

    async def quickly(self, function: Callable[[], Result], kind: Hashable) -> Result:
        """Run what should be light. If it is not, it starts again among the heavy work.

        Calls of its ``kind`` then let all others go first, until one of them is light again.
        """
        if self.light.waiting:
            self._crowded_at = time.monotonic()
        try:
            result = await self.light.run(function, last=kind in self._overran)
        except Overdue:
            self._overran.add(kind)
            return await self.heavy.run(function)
        self._overran.discard(kind)
        return result

    async def refine(self, function: Callable[[], Result]) -> Result:
        """Run what improves a picture that is on screen already. All other heavy work goes first.

        Refinements wait here, and not in the lane's line, so that each can heed the crowd.
        """
        if self._refining >= self._most_refining:
            raise Busy
        self._refining += 1
        try:
            async with self._turns, self._lull():
                return await self.heavy.run(function, last=True)
        finally:
            self._refining -= 1

    @asynccontextmanager
    async def _lull(self) -> AsyncIterator[None]:
        """While light frames have to queue, keep to half the cores, and start only in a lull.

        Measured in a full hall, a low priority alone doubles the light frames' longer waits.
        """
        if time.monotonic() - self._crowded_at >= _CROWDED_SECONDS:
            yield
            return
        async with self._crowded_turns:
            while 2 * self.light.working >= self.light.rules.workers:
                await asyncio.sleep(_LOOK_SECONDS)
            yield

    async def open(self) -> None:
        await self.light.ready()
        self.heavy.grow()

    async def close(self) -> None:
        self.studies.close()
        lanes = (self.light, self.heavy, self.files, self.tables, self.long)
        await asyncio.gather(*(lane.close() for lane in lanes))
        self._nursery.close()
