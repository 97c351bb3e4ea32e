"""The process that workers are forked from. test_lanes.py tries the workers themselves."""

import asyncio
import os
from contextlib import ExitStack, closing

import psutil
import pytest

from margin_lab.workers.fork_server import FORKS, Nursery
from margin_lab.workers.pool import Lane, Rules
from margin_lab.workers.process import Failed
from tests.margin_lab.workers import work

pytestmark = pytest.mark.skipif(not FORKS, reason="Workers are not forked here.")


@pytest.fixture
def lanes_of(run):
    """Lanes of one worker each, which share a nursery."""
    with ExitStack() as stack:

        def make(prepare, count):
            nursery = stack.enter_context(closing(Nursery(prepare)))
            lanes = [Lane(Rules(1, 10, 60), source=nursery.fork) for _ in range(count)]
            for lane in lanes:
                stack.callback(lambda lane=lane: run(lane.close()))
            return lanes

        yield make


async def in_each(lanes, function):
    return await asyncio.gather(*(lane.run(function) for lane in lanes))


def test_workers_inherit_what_was_prepared_once_and_then_share_nothing(run, lanes_of):
    lanes = lanes_of(work.hoard_a_little, 2)
    (parent,) = set(run(in_each(lanes, os.getppid)))
    assert psutil.Process(parent).nice() == psutil.Process().nice()
    run(lanes[0].run(work.hoard_a_little))
    assert run(in_each(lanes, work.hoarded)) == [2, 1]


def test_a_nursery_that_died_is_replaced_unseen_and_its_workers_live_on(run, lanes_of):
    old, *new = lanes_of(bool, 3)
    worker, parent = run(old.run(os.getpid)), run(old.run(os.getppid))
    psutil.Process(parent).kill()
    (replacement,) = set(run(in_each(new, os.getppid)))
    assert psutil.Process(replacement).ppid() == os.getpid()
    assert replacement != parent
    assert run(old.run(os.getpid)) == worker


def test_a_nursery_that_cannot_start_fails_each_call_and_logs_why(run, lanes_of, capfd):
    (lane,) = lanes_of(work.fail, 1)
    for _ in range(2):
        with pytest.raises(Failed):
            run(lane.run(os.getpid))
    assert "ZeroDivisionError" in capfd.readouterr().err
