"""Results by their keys: equal requests share one computation, and one entry of the cache."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable, Sized
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from cachetools import LRUCache

Result = TypeVar("Result", bound=Sized)

ENTRY_BYTES = 4000
"""About what a key takes. Without this charge, small results could fill the memory."""

_MAX_SHARE = 0.25
"""A result that would take more of the cache than this is not stored, as it would evict so much."""


@dataclass
class _Computation(Generic[Result]):
    task: asyncio.Task[Result]
    waiters: int = 0


class ResultCache(Generic[Result]):
    """Keeps the most recently used results, up to ``max_bytes``. A result's length is its size."""

    def __init__(self, max_bytes: int) -> None:
        self._cache: LRUCache[Hashable, Result] = LRUCache(maxsize=max_bytes, getsizeof=_size)
        self._running: dict[Hashable, _Computation[Result]] = {}

    def cached(self, key: Hashable) -> Result | None:
        return self._cache.get(key)

    async def get(
        self, key: Hashable, compute: Callable[[], Coroutine[Any, Any, Result]]
    ) -> Result:
        """The cached result, that of a computation under way, or else that of ``compute()``.

        A computation is cancelled when the last caller who waits for it is. Errors are not cached.
        """
        if (cached := self.cached(key)) is not None:
            return cached
        # One that has failed may still have waiters who are yet to wake.
        if key not in self._running or _has_failed(self._running[key].task):
            self._running[key] = _Computation(asyncio.create_task(compute()))
        computation = self._running[key]
        computation.waiters += 1
        try:
            result = await asyncio.shield(computation.task)
        finally:
            computation.waiters -= 1
            if not computation.waiters:
                if self._running.get(key) is computation:
                    del self._running[key]
                computation.task.cancel()
        if _size(result) <= _MAX_SHARE * self._cache.maxsize:
            self._cache[key] = result
        return result


def _has_failed(task: asyncio.Task[Any]) -> bool:
    return task.done() and (task.cancelled() or task.exception() is not None)


def _size(result: Sized) -> int:
    return len(result) + ENTRY_BYTES
