"""The pool that all users' long studies share.

Studies run in other processes, at a low priority: Python code in a thread of the server
would slow every user's sliders.
"""

import logging
import os
import queue
import threading
import time
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cache

from joblib.externals.loky import ProcessPoolExecutor

from . import limits, worker
from .controls import Settings
from .view import Result, View
from .worker_start import step_back

LEASE_SECONDS = 8.0
"""A study stops if its page has not asked after it for this long."""

_LONGEST_PAUSE = 3.0
"""A new picture comes often at first, then this seldom: each one holds up other users a little."""

_exiting, _starting = threading.Event(), threading.Lock()


@dataclass(eq=False)
class Job:
    """One user's study. ``key`` names the view and the settings that it belongs to."""

    key: Hashable
    view: View
    settings: Settings
    result: Result | None = None
    done: int = 0
    total: int = 0
    started: bool = False
    over: bool = False
    note: str = ""
    """Why it ended early, if it did."""
    asked_at: float = field(default_factory=time.monotonic)

    def stop(self, note: str = "Stopped.") -> None:
        if not self.over:
            self.note, self.over = note, True

    def wanted(self) -> bool:
        if time.monotonic() - self.asked_at > LEASE_SECONDS:
            self.stop("Stopped, because this page was left.")
        return not self.over


class Pool:
    """A few worker processes, and one line for them.

    One process starts at once. Each takes much memory, so the others start when first needed.
    """

    def __init__(self, workers: int) -> None:
        self._line: queue.SimpleQueue[Job] = queue.SimpleQueue()
        self._waiting: list[Job] = []
        self._lock = threading.Lock()
        self._idle = [_start_process()]
        for _ in range(workers):
            threading.Thread(target=self._serve, name="study", daemon=True).start()

    def submit(self, job: Job) -> None:
        with self._lock:
            self._waiting = [one for one in self._waiting if one.wanted() and not one.started]
            if len(self._waiting) >= limits.MAX_WAITING_STUDIES:
                job.stop("Too many studies are waiting. Try again in a minute.")
                return
            self._waiting.append(job)
        self._line.put(job)

    def place(self, job: Job) -> int:
        """A waiting job's place in line, from 1."""
        with self._lock:
            ahead = self._waiting[: self._waiting.index(job)] if job in self._waiting else []
        return 1 + sum(not (one.started or one.over) for one in ahead)

    def _serve(self) -> None:
        while True:
            job = self._line.get()
            if not job.wanted():
                continue
            with self._lock:
                process = self._idle.pop() if self._idle else None
            process = process or _start_process()
            try:
                _run(job, process)
            except ValueError as refusal:
                job.stop(str(refusal))
            except Exception:
                if _exiting.is_set():
                    return
                logging.getLogger(__name__).exception("A study failed.")
                job.stop("The study failed. Try again, or try smaller settings.")
                process.shutdown(wait=False, kill_workers=True)
                process = _start_process()
            self._idle.append(process)


def _start_process() -> ProcessPoolExecutor:
    process = ProcessPoolExecutor(max_workers=1, initializer=step_back, initargs=(os.getpid(),))
    process.submit(worker.prepare)
    # atexit would be too late: by then loky has waited for the chunk in hand.
    threading._register_atexit(_end_process, process)  # type: ignore[attr-defined]
    return process


def _end_process(process: ProcessPoolExecutor) -> None:
    _exiting.set()
    process.shutdown(kill_workers=True)


def _run(job: Job, process: ProcessPoolExecutor) -> None:
    job.started = True
    start = reported = time.monotonic()
    job.total = process.submit(worker.begin, job.view, job.settings).result()
    while job.wanted():
        process.submit(worker.advance).result()
        job.done, now = job.done + 1, time.monotonic()
        finished, too_long = job.done == job.total, now - start > limits.MAX_STUDY_SECONDS
        if finished or too_long or now - reported > min(_LONGEST_PAUSE, (now - start) / 3):
            job.result, reported = process.submit(worker.report).result(), time.monotonic()
        if finished:
            job.stop("")
        elif too_long:
            job.stop(f"Stopped at the limit of {limits.MAX_STUDY_SECONDS // 60} minutes.")


def pool() -> Pool:
    """The server's one pool, started on first use."""
    with _starting:
        return _pool()


@cache
def _pool() -> Pool:
    return Pool(limits.STUDY_WORKERS)
