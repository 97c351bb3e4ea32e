"""Lets a Streamlit page's thread use the pool for tables, which belongs to the event loop.

Users' tables are read in workers, so that they neither delay frames nor grow the server's memory.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from core import InputError

from .pool import PoolBusy, WorkerPool
from .process import WorkerError

Result = TypeVar("Result")

_active_pools: list[tuple[WorkerPool, asyncio.AbstractEventLoop]] = []


class Unavailable(InputError):
    """The server was too busy, or the work failed. The same call may succeed later."""


def run(function: Callable[..., Result], *arguments: Any) -> Result:
    """Wait in a page's thread for ``function(*arguments)``, which a worker computes in its turn.

    The function must be importable, and what it takes and gives must be picklable. Its InputError
    is raised here. Where no server runs, as in Streamlit's AppTest, this thread makes the call.
    """
    if not _active_pools:
        return function(*arguments)
    pool, loop = _active_pools[-1]
    call = pool.run(partial(function, *arguments))
    try:
        return asyncio.run_coroutine_threadsafe(call, loop).result()
    except PoolBusy:
        raise Unavailable("Too many tables are waiting. Try again in a minute.") from None
    except WorkerError as error:
        raise Unavailable(str(error)) from None


@contextmanager
def served_by(pool: WorkerPool) -> Iterator[None]:
    """Within the block, `run` uses this pool on the current event loop."""
    _active_pools.append((pool, asyncio.get_running_loop()))
    try:
        yield
    finally:
        _active_pools.pop()
