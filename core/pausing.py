"""Lets a server compute a long curve in several turns, with other work between them.

A curve's rows come from an iterator. Once the turn's time is up, the iterator is set aside as it
stands, and the next call for that curve goes on with it. So the rows are those of an unbroken run.
"""

import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from cachetools import TTLCache

Row = TypeVar("Row")

_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)

_paused: TTLCache[Hashable, tuple[list[Any], Iterator[Any]]] = TTLCache(maxsize=2, ttl=60)
"""The rows so far, and their iterator. Few are kept, since each may hold tens of megabytes."""


class Paused(BaseException):
    """The turn is over, so make the same call again. It is no Exception, since it is no fault."""


@contextmanager
def pause_after(seconds: float) -> Iterator[None]:
    """In the block, a curve raises Paused at its first new row after this much processor time."""
    _paused.expire()
    token = _deadline.set(time.process_time() + seconds)
    try:
        yield
    finally:
        _deadline.reset(token)


def collect(key: Hashable, rows: Iterator[Row]) -> list[Row]:
    """``list(rows)``. If rows with an equal ``key`` were paused, they are continued instead."""
    deadline = _deadline.get()
    if deadline is None:
        return list(rows)
    collected, rows = _paused.pop(key, ([], rows))
    for row in rows:
        collected.append(row)
        if time.process_time() >= deadline:
            _paused[key] = collected, rows
            raise Paused
    return collected
