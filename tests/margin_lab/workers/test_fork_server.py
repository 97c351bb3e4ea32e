"""The process that workers are forked from. test_pools.py tries the workers themselves."""

import asyncio
import os
import subprocess
import sys
from contextlib import ExitStack, closing

import psutil
import pytest

from harness.server import ROOT
from margin_lab.workers.environment import CAN_FORK
from margin_lab.workers.fork_server import ForkServer
from margin_lab.workers.pool import PoolLimits, WorkerPool
from margin_lab.workers.process import WorkerError, worker_environment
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


def test_an_early_fork_shares_the_server_s_memory_but_not_its_sockets_and_is_replaced_if_it_dies():
    script = """
import asyncio, os, socket, psutil
from margin_lab.workers.fork_server import ForkServer
from tests.margin_lab.workers import work

async def main():
    fork_server = ForkServer(work.allocate_a_megabyte)
    for _ in range(2):
        worker = await fork_server.fork()
        parent = psutil.Process(await worker.call(os.getppid, 60))
        print(await worker.call(work.allocation_count, 60), len(parent.net_connections("tcp")))
        worker.kill()
        parent.kill()
    fork_server.close()

work.allocate(1)
ForkServer.start_from_this_process(work.allocate_a_megabyte)
with socket.create_server(("127.0.0.1", 0)):
    asyncio.run(main())
"""
    command = [sys.executable, "-c", script]
    printed = subprocess.check_output(command, cwd=ROOT, env=worker_environment(), text=True)
    assert printed.splitlines() == ["2 0", "1 0"]


def test_a_fork_server_that_cannot_start_fails_each_call_and_logs_why(run, pools_of, capfd):
    (pool,) = pools_of(work.fail, 1)
    for _ in range(2):
        with pytest.raises(WorkerError):
            run(pool.run(os.getpid))
    assert "ZeroDivisionError" in capfd.readouterr().err
