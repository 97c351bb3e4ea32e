"""Pools, with real worker processes."""

import asyncio
import os
import runpy
import sys
from contextlib import closing
from dataclasses import replace
from functools import partial

import psutil
import pytest

import core
from harness.server import ROOT
from margin_lab.workers import tables
from margin_lab.workers.environment import CAN_FORK
from margin_lab.workers.fair_queue import Job
from margin_lab.workers.fork_server import ForkServer
from margin_lab.workers.pool import PoolBusy, PoolLimits, WorkerPool
from margin_lab.workers.pools import Capacity, WorkerPools
from margin_lab.workers.process import WorkerError, WorkerProcess, WorkerTimeout
from tests.margin_lab.workers import work


@pytest.fixture(params=["spawned", "forked"] if CAN_FORK else ["spawned"])
def start_process(request):
    with closing(ForkServer(bool)) as fork_server:
        yield fork_server.fork if request.param == "forked" else WorkerProcess.spawn


@pytest.fixture
def pool_of(run, start_process):
    pools = []

    def make(prepare=bool, **limits):
        usual = PoolLimits(max_workers=1, max_queue=10, cpu_seconds=60, niceness=0)
        pools.append(
            WorkerPool(replace(usual, **limits), prepare=prepare, start_process=start_process)
        )
        return pools[-1]

    yield make
    for pool in pools:
        run(pool.close())


@pytest.fixture
def pools(run):
    yield (made := WorkerPools(Capacity(cores=1, lazy=True), prepare=bool))
    run(made.close())


def test_one_worker_outlives_a_refusal_a_failure_and_a_print(run, pool_of, capfd):
    pool = pool_of()
    first = run(pool.run(os.getpid))
    with pytest.raises(core.InputError, match="radius must be"):
        run(pool.run(partial(core.Circle, -1)))
    with pytest.raises(WorkerError) as failure:
        run(pool.run(partial(divmod, 1, 0)))
    run(pool.run(partial(print, "chatter", flush=True)))

    assert run(pool.run(os.getpid)) == first != os.getpid()
    assert "zero" not in str(failure.value)
    log = capfd.readouterr().err
    assert "ZeroDivisionError" in log
    assert "chatter" in log


def test_a_library_s_value_error_is_a_logged_fault_and_no_refusal(run, pool_of, capfd):
    with pytest.raises(WorkerError) as failure:
        run(pool_of().run(partial(int, "x")))
    assert "invalid literal" not in str(failure.value)
    assert "ValueError: invalid literal" in capfd.readouterr().err


def test_calls_run_side_by_side_then_wait_in_order_and_then_are_refused(
    run, pool_of, until, tmp_path
):
    pool, ended = pool_of(max_workers=2, max_queue=2), []

    async def call(name, gate, kind=None):
        worker = await pool.run(partial(work.wait_for_file, tmp_path / gate), Job(kind=kind))
        ended.append(name)
        return worker

    async def scenario():
        running = [asyncio.create_task(call(name, name)) for name in "ab"]
        await asyncio.sleep(0)
        await until(lambda: not pool.waiting)
        queued = [asyncio.create_task(call(name, "a")) for name in (1, 2)]
        queued.append(asyncio.create_task(call("of another kind", "a", kind="unserved")))
        await asyncio.sleep(0)
        with pytest.raises(PoolBusy):
            await call(3, "a")
        (tmp_path / "a").touch()
        await asyncio.gather(*queued)
        (tmp_path / "b").touch()
        return await asyncio.gather(*running)

    assert len(set(run(scenario()))) == 2
    assert ended == ["a", "of another kind", 1, 2, "b"]


def test_cancelled_work_stops_or_never_starts_and_the_worker_stays(run, pool_of, until, tmp_path):
    pool = pool_of(cpu_seconds=1000)

    async def scenario():
        first = await pool.run(os.getpid)
        calls = [partial(work.mark_and_spin, tmp_path / name) for name in ("running", "waiting")]
        tasks = [asyncio.create_task(pool.run(call)) for call in calls]
        await until((tmp_path / "running").exists)
        for task in tasks:
            task.cancel()
        return first, await pool.run(os.getpid)

    first, later = run(scenario())
    assert first == later
    assert not (tmp_path / "waiting").exists()


@pytest.mark.parametrize(("spin", "survives"), [(work.spin, True), (work.spin_in_a_library, False)])
def test_no_call_passes_its_deadline(run, pool_of, spin, survives):
    pool = pool_of(cpu_seconds=0.1)
    first = run(pool.run(os.getpid))
    with pytest.raises(WorkerTimeout):
        run(pool.run(partial(spin, 1000)))
    assert (run(pool.run(os.getpid)) == first) is survives


def test_a_worker_that_died_while_idle_is_replaced_unseen(run, pool_of):
    pool = pool_of()
    first = run(pool.run(os.getpid))
    psutil.Process(first).kill()
    assert run(pool.run(os.getpid)) != first


def test_a_call_that_kills_every_worker_fails_alone(run, pool_of):
    pool = pool_of()
    with pytest.raises(WorkerError):
        run(pool.run(partial(os._exit, 1)))
    assert run(pool.run(partial(pow, 2, 3))) == 8


def test_a_worker_that_cannot_start_fails_the_call_and_does_not_hang_it(run, pool_of):
    with pytest.raises(WorkerError):
        run(pool_of(prepare=partial(divmod, 1, 0)).run(os.getpid))


def test_closing_a_pool_ends_the_wait_for_its_first_workers(run, pool_of, until, tmp_path):
    pool = pool_of(prepare=partial(work.mark_and_spin, tmp_path / "preparing"), min_workers=1)

    async def scenario():
        ready = asyncio.create_task(pool.ready())
        await until((tmp_path / "preparing").exists)
        await pool.close()
        await ready
        with pytest.raises(PoolBusy):
            await pool.run(os.getpid)

    run(scenario())


def test_memory_is_given_back_by_a_large_worker_and_by_an_idle_one(run, pool_of, until):
    pool = pool_of(max_bytes=60 * 2**20, idle_seconds=0.2)
    large = run(pool.run(partial(work.allocate, 80)))
    idle = run(pool.run(os.getpid))
    assert idle != large
    run(until(lambda: not any(map(psutil.pid_exists, (large, idle)))))


@pytest.mark.skipif(sys.platform != "linux", reason="It reads Linux's scheduling class.")
def test_background_work_is_nice_but_not_in_the_idle_class(run, pool_of):
    worker = run(pool_of(niceness=10).run(os.getpid))
    assert psutil.Process(worker).nice() >= 10
    assert os.sched_getscheduler(worker) == os.sched_getscheduler(0)


@pytest.mark.skipif(sys.platform == "win32", reason="The launcher here is a shell script.")
def test_priority_and_deadline_reach_an_interpreter_behind_a_launcher(run, tmp_path, monkeypatch):
    """As in a virtual environment on Windows."""
    launcher = tmp_path / "python"
    launcher.write_text(f'#!/bin/sh\n"{sys.executable}" "$@"\nexit $?\n')
    launcher.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(launcher))
    pool = WorkerPool(PoolLimits(max_workers=1, max_queue=10, cpu_seconds=0.1))
    try:
        worker = psutil.Process(run(pool.run(os.getpid)))
        assert worker.ppid() != os.getpid()
        assert worker.nice() >= 10
        with pytest.raises(WorkerTimeout):
            run(pool.run(partial(work.spin, 5)))
    finally:
        run(pool.close())


def test_background_work_runs_where_priority_cannot_be_set(run, pool_of, monkeypatch):
    def refuse(*_):
        raise psutil.AccessDenied

    monkeypatch.setattr(psutil.Process, "nice", refuse)
    assert run(pool_of(niceness=10).run(partial(pow, 2, 3))) == 8


def test_light_work_passes_full_pools_and_moves_over_if_it_turns_out_slow(
    run, pools, until, tmp_path
):
    async def scenario():
        others = (pools.slow, pools.files, pools.tables, pools.long_running)
        held = [pool.run(partial(work.wait_for_file, tmp_path / "go")) for pool in others]
        blocked = asyncio.gather(*held)
        light = await pools.run_light(os.getpid, Job())
        await until(lambda: not any(pool.waiting for pool in others))
        slow = asyncio.create_task(pools.run_light(partial(work.spin, 0.5), Job(key="slow")))
        await until(lambda: pools.slow.waiting)
        assert await pools.run_light(os.getpid, Job()) == light
        assert not slow.done()
        (tmp_path / "go").touch()
        assert await slow == (await blocked)[0] != light
        assert await pools.run_light(os.getpid, Job(key="slow")) == await slow

    run(scenario())


def test_a_call_returns_to_the_worker_that_has_its_work_unless_that_one_is_busy(
    run, pool_of, until, tmp_path
):
    pool = pool_of(max_workers=2, min_workers=2)

    def held(gate, affinity):
        call = partial(work.wait_for_file, tmp_path / gate)
        return asyncio.create_task(pool.run(call, Job(affinity=affinity)))

    async def scenario():
        await pool.ready()
        (tmp_path / "open").touch()
        a, b = await asyncio.gather(held("open", "a"), held("open", "b"))
        assert [await held("open", name) for name in "abba"] == [a, b, b, a]

        busy_a, busy_b = held("a", "a"), held("b", "b")
        for_a, for_b = held("open", "a"), held("b again", "b")
        await until(lambda: pool.waiting == 2)
        (tmp_path / "b").touch()
        await busy_b
        await until(lambda: pool.waiting == 1)
        assert not for_a.done()
        (tmp_path / "b again").touch()
        assert await for_b == await for_a == b
        (tmp_path / "a").touch()
        assert await busy_a == a != b

    run(scenario())


def test_a_page_s_thread_has_its_table_read_in_a_worker(run, pool_of):
    async def in_a_thread(pool, *call):
        with tables.served_by(pool):
            return await asyncio.to_thread(tables.run, *call)

    pool = pool_of()
    assert run(in_a_thread(pool, os.getpid)) != os.getpid() == tables.run(os.getpid)
    assert run(in_a_thread(pool, bytes.upper, b"a" * 20_000_000)) == b"A" * 20_000_000
    with pytest.raises(core.InputError, match="radius must be"):
        run(in_a_thread(pool, core.Circle, -1))
    with pytest.raises(tables.Unavailable, match="Too many"):
        run(in_a_thread(pool_of(max_queue=0), os.getpid))


@pytest.mark.parametrize("text", ["0", "-1", "two", "1.5"])
def test_a_bad_number_of_workers_is_refused_by_name(monkeypatch, text):
    monkeypatch.setenv("MARGIN_LAB_WORKERS", text)
    with pytest.raises(core.InputError, match="MARGIN_LAB_WORKERS"):
        Capacity.from_environment()
    with pytest.raises(SystemExit, match="MARGIN_LAB_WORKERS"):
        runpy.run_path(str(ROOT / "app.py"))
