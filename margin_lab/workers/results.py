"""Results by their keys: equal requests share one computation, and one entry of the cache."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable, Sized
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from cachetools import LRUCache

Result = TypeVar("Result", bound=Sized)

ENTRY_BYTES = 4000
"""About what a key takes. Without it, small results could fill the memory."""


@dataclass
class _Computation(Generic[Result]):
    task: asyncio.Task[Result]
    waiting: int = 0


class Results(Generic[Result]):
    """Keeps the results used last, up to ``most_bytes``. A result's length is its size."""

    def __init__(self, most_bytes: int) -> None:
        self._kept: LRUCache[Hashable, Result] = LRUCache(most_bytes, _size)
        self._running: dict[Hashable, _Computation[Result]] = {}

    def kept(self, key: Hashable) -> Result | None:
        return self._kept.get(key)

    async def get(
        self, key: Hashable, compute: Callable[[], Coroutine[Any, Any, Result]]
    ) -> Result:
        """The computation is cancelled when the last caller who waits for it is."""
        if (kept := self.kept(key)) is not None:
            return kept
        if (shared := self._running.get(key)) is None:
            shared = self._running[key] = _Computation(asyncio.create_task(compute()))
        shared.waiting += 1
        try:
            result = await asyncio.shield(shared.task)
        finally:
            shared.waiting -= 1
            if not shared.waiting:
                del self._running[key]
                shared.task.cancel()
        if _size(result) <= self._kept.maxsize / 4:
            self._kept[key] = result
        return result


def _size(result: Sized) -> int:
    return len(result) + ENTRY_BYTES
