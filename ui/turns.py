"""Reruns take turns.

Python runs one thread at a time, and NumPy hands over at nearly every call. Many reruns side by
side therefore all finish late, and together do less than they would one after another.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

TURN_SECONDS = 0.2
"""A rerun that takes longer goes on beside the next ones, so that it holds up nobody."""


@dataclass
class _Turn:
    begun: threading.Event = field(default_factory=threading.Event)
    done: threading.Event = field(default_factory=threading.Event)


_last: _Turn | None = None
_lock = threading.Lock()


@contextmanager
def turn() -> Iterator[None]:
    """Wait for those who came earlier."""
    global _last
    mine = _Turn()
    with _lock:
        ahead, _last = _last, mine
    if ahead:
        ahead.begun.wait()
        ahead.done.wait(TURN_SECONDS)
    mine.begun.set()
    try:
        yield
    finally:
        mine.done.set()
