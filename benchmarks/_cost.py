"""The time and memory of one call, under caps. It imports nothing of the project."""

import resource
import signal
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

import psutil

CAP_BYTES = 1500 * 10**6
CAP_SECONDS = 20
"""Of processor time, which is also the server's limit for a slow frame."""


class Cost(NamedTuple):
    """``seconds`` are by the clock, and ``processor`` time is summed over all threads."""

    seconds: float
    processor: float
    megabytes: float
    error: str = ""


def _out_of_time(*_: object) -> None:
    raise TimeoutError


def cost(call: Callable[[], object]) -> Cost:
    """The times, and the growth of the resident set. It needs a new process of its own."""
    before = psutil.Process().memory_info()
    resource.setrlimit(resource.RLIMIT_AS, (before.vms + CAP_BYTES, resource.RLIM_INFINITY))
    signal.signal(signal.SIGPROF, _out_of_time)
    signal.setitimer(signal.ITIMER_PROF, CAP_SECONDS)
    start, used, error = time.perf_counter(), time.process_time(), ""
    try:
        call()
    except Exception as raised:
        error = f"{type(raised).__name__} {raised}"[:200]
    signal.setitimer(signal.ITIMER_PROF, 0)
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    times = time.perf_counter() - start, time.process_time() - used
    return Cost(*times, max(peak - before.rss, 0) / 1e6, error)
