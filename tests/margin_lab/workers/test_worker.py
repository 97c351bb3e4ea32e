"""What a worker keeps between calls. test_pools.py tries its calls."""

import pickle
import signal
import sys
from functools import partial

import pytest

from core.integrals.derived_tables import derived_table, tables_of
from margin_lab.workers import memory, worker


@pytest.mark.parametrize(("idle_periods", "tables_left"), [(1, 1), (2, 0)])
def test_tables_outlast_a_pause_but_not_a_long_one(monkeypatch, idle_periods, tables_left):
    idle, releases = worker._Worker(), []

    def release():
        releases.append(None)
        if len(releases) == idle_periods:
            idle._calls.put(b"a call")

    monkeypatch.setattr(worker, "_IDLE_SECONDS", 0)
    monkeypatch.setattr(worker, "KEEP_TABLES_SECONDS", 0)
    monkeypatch.setattr(memory, "release_free_heap", release)
    owner = object()
    derived_table(keep=1)(repr)(owner)
    assert idle._next_call() == b"a call"
    assert len(tables_of(owner)) == tables_left


def interrupt_our_code():
    """What happens when the server's request to stop finds the worker in one of our modules."""
    stopping = worker._Worker()
    stopping._stop_requested = True
    names = {"__name__": "core.any", "handle": partial(stopping.interrupt, signal.SIGINT)}
    exec("handle(frame())", names | {"frame": sys._getframe})


def test_a_request_to_stop_ends_a_call_but_not_the_worker_between_calls():
    interrupt_our_code()
    reply = worker._reply_to(pickle.dumps(interrupt_our_code))
    assert pickle.loads(reply[worker.LENGTH_BYTES :]) == ("stopped", None)
