"""The process that workers are forked from. test_pools.py tries the workers themselves."""

import asyncio
import os
from contextlib import ExitStack, closing

import psutil
import pytest

from margin_lab.workers.fork_server import CAN_FORK, ForkServer
from margin_lab.workers.pool import PoolLimits, WorkerPool
from margin_lab.workers.process import WorkerError
from tests.margin_lab.workers import work

pytestmark = pytest.mark.skipif(not CAN_FORK, reason="Workers are not forked here.")


@pytest.fixture
def pools_of(run):
    """Pools of one worker each, which share a fork server."""
    with ExitStack() as stack:

        def make(prepare, count):
            fork_server = stack.enter_context(closing(ForkServer(prepare)))
            pools = [
                WorkerPool(
                    PoolLimits(max_workers=1, max_queue=10, cpu_seconds=60),
                    start_process=fork_server.fork,
                )
                for _ in range(count)
            ]
            for pool in pools:
                stack.callback(lambda pool=pool: run(pool.close()))
            return pools

        yield make


async def in_each(pools, function):
    return await asyncio.gather(*(pool.run(function) for pool in pools))


def test_workers_inherit_what_was_prepared_once_and_then_share_nothing(run, pools_of):
    pools = pools_of(work.allocate_a_megabyte, 2)
    (parent,) = set(run(in_each(pools, os.getppid)))
    assert psutil.Process(parent).nice() == psutil.Process().nice()
    run(pools[0].run(work.allocate_a_megabyte))
    assert run(in_each(pools, work.allocation_count)) == [2, 1]


def test_a_fork_server_that_died_is_replaced_unseen_and_its_workers_live_on(run, pools_of):
    old, *new = pools_of(bool, 3)
    worker, parent = run(old.run(os.getpid)), run(old.run(os.getppid))
    psutil.Process(parent).kill()
    (replacement,) = set(run(in_each(new, os.getppid)))
    assert psutil.Process(replacement).ppid() == os.getpid()
    assert replacement != parent
    assert run(old.run(os.getpid)) == worker


def test_a_fork_server_that_cannot_start_fails_each_call_and_logs_why(run, pools_of, capfd):
    (pool,) = pools_of(work.fail, 1)
    for _ in range(2):
        with pytest.raises(WorkerError):
            run(pool.run(os.getpid))
    assert "ZeroDivisionError" in capfd.readouterr().err
