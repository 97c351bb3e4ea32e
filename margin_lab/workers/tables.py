"""Work on users' tables, away from the frames and from the server's own memory."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from core import InputError

from .pool import Busy, Lane
from .process import Failed

Result = TypeVar("Result")

_served: list[tuple[Lane, asyncio.AbstractEventLoop]] = []


class Unavailable(InputError):
    """The server was too busy, or the work failed. The same call may succeed later."""


def run(function: Callable[..., Result], *arguments: Any) -> Result:
    """Wait in a page's thread for ``function(*arguments)``, which a worker computes in its turn.

    The function must be importable, and what it takes and gives must be picklable. Its InputError
    is raised here. Where no server runs, as in Streamlit's AppTest, this thread makes the call.
    """
    if not _served:
        return function(*arguments)
    lane, loop = _served[-1]
    try:
        return asyncio.run_coroutine_threadsafe(
            lane.run(partial(function, *arguments)), loop
        ).result()
    except Busy:
        raise Unavailable("Too many tables are waiting. Try again in a minute.") from None
    except Failed as failure:
        raise Unavailable(str(failure)) from None


@contextmanager
def served_by(lane: Lane) -> Iterator[None]:
    _served.append((lane, asyncio.get_running_loop()))
    try:
        yield
    finally:
        _served.pop()
