"""The order in which waiting calls get a pool's workers.

Each kind of call has a queue of its own, and the kind that has lately had the least of the workers'
time goes next, as in a fair-share scheduler. So a cheap or rare kind passes a costly or frequent
one, no kind starves, and no cost need be known in advance.

Within a kind, the oldest call goes first. But under overload that would serve each caller just as
it gives up, and so serve nobody. A congested kind may therefore take its newest call first, which
is known as adaptive LIFO. Calls that are overdue then get every second turn.
"""

import math
import time
from collections import Counter
from collections.abc import Collection, Hashable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

Item = TypeVar("Item")

OVERDUE_SECONDS = 10
"""A caller who has waited this long is unlikely to be just passing through these settings."""

_HALF_LIFE_SECONDS = 5
"""A kind's past use counts half once the workers have done this much more work. That is long
beside most calls, and short beside a lecture."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Job:
    """What a pool needs to know to schedule a call.

    Parameters
    ----------
    key
        What the call computes. Callers who share one computation have equal keys.
    kind
        Calls of one kind take about equally long. Kinds share the workers' time equally.
    affinity
        Calls with equal values reuse one another's work if they run in the same worker.
    since
        When the caller began to wait, by `time.monotonic`.
    """

    key: Hashable = None
    kind: Hashable = None
    affinity: Hashable = None
    since: float = field(default_factory=time.monotonic)


class FairQueue(Generic[Item]):
    """A kind counts as congested once one of its jobs has waited for ``congested_seconds``."""

    def __init__(self, *, congested_seconds: float = math.inf) -> None:
        self._congested_seconds = congested_seconds
        self._waiting: dict[Hashable, dict[Item, Job]] = {}  # No kind's entry is empty.
        self._keys: Counter[Hashable] = Counter()
        self._recent_seconds: dict[Hashable, float] = {}
        self._served_overdue_last: set[Hashable] = set()

    def __len__(self) -> int:
        return sum(map(len, self._waiting.values()))

    def count(self, kind: Hashable) -> int:
        return len(self._waiting.get(kind, ()))

    def holds(self, job: Job) -> bool:
        """Whether a job with the same key waits."""
        return job.key in self._keys

    def add(self, item: Item, job: Job) -> None:
        self._waiting.setdefault(job.kind, {})[item] = job
        self._keys[job.key] += 1

    def discard(self, item: Item, job: Job) -> None:
        if not self._waiting.get(job.kind, {}).pop(item, None):
            return
        if not self._waiting[job.kind]:
            del self._waiting[job.kind]
        self._keys[job.key] -= 1
        if not self._keys[job.key]:
            del self._keys[job.key]

    def charge(self, kind: Hashable, seconds: float) -> None:
        """Note that a call of this kind has held a worker for so long."""
        decay = 0.5 ** (seconds / _HALF_LIFE_SECONDS)
        recent = {other: used * decay for other, used in self._recent_seconds.items()}
        recent[kind] = recent.get(kind, 0) + seconds
        self._recent_seconds = recent

    def pop(self, now: float, avoid: Collection[Hashable] = ()) -> Item:
        """Remove and return the next item. Jobs with an affinity in ``avoid`` go last."""
        kinds = sorted(self._waiting, key=lambda kind: self._recent_seconds.get(kind, 0))
        for skipped in (avoid, ()):
            for kind in kinds:
                waiting = self._waiting[kind].items()
                jobs = {item: job for item, job in waiting if job.affinity not in skipped}
                if jobs:
                    item = self._next_of_kind(kind, jobs, now)
                    self.discard(item, jobs[item])
                    return item
        raise IndexError("The queue is empty.")

    def _next_of_kind(self, kind: Hashable, jobs: dict[Item, Job], now: float) -> Item:
        oldest_first = sorted(jobs, key=lambda item: jobs[item].since)
        longest_wait = now - jobs[oldest_first[0]].since
        if longest_wait < self._congested_seconds:
            return oldest_first[0]
        if longest_wait >= OVERDUE_SECONDS and kind not in self._served_overdue_last:
            self._served_overdue_last.add(kind)
            return oldest_first[0]
        self._served_overdue_last.discard(kind)
        return oldest_first[-1]
