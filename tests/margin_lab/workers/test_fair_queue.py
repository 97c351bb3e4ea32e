"""The order of a pool's queue, on a simulated clock with one worker."""

import math
import random
from collections import Counter

import pytest

from margin_lab.workers.fair_queue import OVERDUE_SECONDS, FairQueue, Job


def add(queue, **job):
    made = Job(**job)
    queue.add(made, made)
    return made


def serve(queue, arrivals, costs, patience=math.inf):
    """The seconds from each job's arrival to its end, for those that end within ``patience``.

    A caller who gives up leaves the queue, or stops the worker.
    """
    now, waits, queued, coming = 0.0, {}, [], sorted(arrivals, key=lambda job: -job.since)
    while coming or queued:
        if not queued:
            now = max(now, coming[-1].since)
        while coming and coming[-1].since <= now:
            queued.append(coming.pop())
            queue.add(queued[-1], queued[-1])
        for job in [job for job in queued if job.since + patience <= now]:
            queued.remove(job)
            queue.discard(job, job)
        if queued:
            queued.remove(job := queue.pop(now))
            seconds = min(costs[job.kind], job.since + patience - now)
            queue.charge(job.kind, seconds)
            now += seconds
            if seconds == costs[job.kind]:
                waits[job] = now - job.since
    assert not queue
    return waits


def arriving(kind, per_second, seconds):
    rng = random.Random(kind)
    return [Job(kind=kind, since=rng.uniform(0, seconds)) for _ in range(per_second * seconds)]


def test_a_cheap_kind_waits_for_one_costly_call_however_many_are_queued():
    cheap = arriving("cheap", per_second=2, seconds=50)
    costly = arriving("costly", per_second=8, seconds=50)
    waits = serve(FairQueue(), cheap + costly, {"cheap": 0.01, "costly": 0.5})
    assert max(waits[job] for job in cheap) < 0.6
    assert max(waits[job] for job in costly) > 100


def test_kinds_that_always_wait_share_the_time_equally_whatever_they_used_before():
    queue, costs, used = FairQueue(), {"a": 0.01, "b": 0.15, "c": 0.5}, Counter()
    for _ in range(10_000):
        queue.charge("b", costs["b"])
    for kind in costs:
        add(queue, kind=kind, since=0)
    while used.total() < 300:
        kind = queue.pop(now=0).kind
        queue.charge(kind, costs[kind])
        used[kind] += costs[kind]
        add(queue, kind=kind, since=0)
    assert dict(used) == pytest.approx(dict.fromkeys(costs, 100), rel=0.1)


def test_under_overload_most_of_the_worker_s_time_ends_in_answers():
    jobs, costs = arriving("curve", per_second=8, seconds=100), {"curve": 0.5}
    most = 100 / costs["curve"]
    assert len(serve(FairQueue(), jobs, costs, patience=8)) < most / 3
    assert len(serve(FairQueue(congested_seconds=1), jobs, costs, patience=8)) > 0.95 * most


def test_a_short_queue_keeps_its_order():
    queue = FairQueue(congested_seconds=1)
    jobs = [add(queue, since=since) for since in (0.3, 0.1, 0.2)]
    assert [queue.pop(now=1) for _ in jobs] == [jobs[1], jobs[2], jobs[0]]


def test_a_patient_caller_is_served_although_newer_ones_keep_coming():
    queue = FairQueue(congested_seconds=1)
    patient = [add(queue, since=0), add(queue, since=0.5)]
    served = []
    for now in range(1, OVERDUE_SECONDS + 3):
        add(queue, since=now)
        served.append(queue.pop(now))
    assert served[-3::2] == patient


def test_a_job_to_avoid_goes_last_but_leaves_no_worker_idle():
    queue = FairQueue()
    avoided, other = add(queue, affinity="a", since=0), add(queue, affinity="b", since=1)
    assert [queue.pop(now=2, avoid={"a"}) for _ in range(2)] == [other, avoided]
