"""Lanes, with real worker processes."""

import asyncio
import os
import runpy
import sys
import time
from contextlib import closing
from dataclasses import replace
from functools import partial

import psutil
import pytest

import core
from harness.server import ROOT
from margin_lab.workers import tables
from margin_lab.workers.fork_server import FORKS, Nursery
from margin_lab.workers.pool import Busy, Lane, Rules
from margin_lab.workers.pools import Hall, Size
from margin_lab.workers.process import Failed, Overdue, Process
from tests.margin_lab.workers import work


@pytest.fixture(params=["spawned", "forked"] if FORKS else ["spawned"])
def source(request):
    with closing(Nursery(bool)) as nursery:
        yield nursery.fork if request.param == "forked" else Process.spawn


@pytest.fixture
def lane_of(run, source):
    lanes = []

    def make(prepare=bool, **rules):
        lanes.append(Lane(replace(Rules(1, 10, 60, background=False), **rules), prepare, source))
        return lanes[-1]

    yield make
    for lane in lanes:
        run(lane.close())


@pytest.fixture
def hall(run):
    yield (made := Hall(Size(1, lazy=True), bool))
    run(made.close())


def test_one_worker_outlives_a_refusal_a_failure_and_a_print(run, lane_of, capfd):
    lane = lane_of()
    first = run(lane.run(os.getpid))
    with pytest.raises(core.InputError, match="radius must be"):
        run(lane.run(partial(core.Circle, -1)))
    with pytest.raises(Failed) as failure:
        run(lane.run(partial(divmod, 1, 0)))
    run(lane.run(partial(print, "chatter", flush=True)))

    assert run(lane.run(os.getpid)) == first != os.getpid()
    assert "zero" not in str(failure.value)
    log = capfd.readouterr().err
    assert "ZeroDivisionError" in log
    assert "chatter" in log


def test_calls_run_side_by_side_then_wait_in_order_and_then_are_refused(
    run, lane_of, until, tmp_path
):
    lane, ended = lane_of(workers=2, queue=2), []

    async def call(name, gate, last=False):
        worker = await lane.run(partial(work.wait_for_file, tmp_path / gate), last=last)
        ended.append(name)
        return worker

    async def scene():
        running = [asyncio.create_task(call(name, name)) for name in "ab"]
        await asyncio.sleep(0)
        await until(lambda: not lane.waiting)
        queued = [asyncio.create_task(call(name, "a", name == "last")) for name in ("last", 1, 2)]
        await asyncio.sleep(0)
        with pytest.raises(Busy):
            await call(3, "a")
        (tmp_path / "a").touch()
        await asyncio.gather(*queued)
        (tmp_path / "b").touch()
        return await asyncio.gather(*running)

    assert len(set(run(scene()))) == 2
    assert ended == ["a", 1, 2, "last", "b"]


def test_cancelled_work_stops_or_never_starts_and_the_worker_stays(run, lane_of, until, tmp_path):
    lane = lane_of(seconds=1000)

    async def scene():
        first = await lane.run(os.getpid)
        calls = [partial(work.mark_and_spin, tmp_path / name) for name in ("running", "waiting")]
        tasks = [asyncio.create_task(lane.run(call)) for call in calls]
        await until((tmp_path / "running").exists)
        for task in tasks:
            task.cancel()
        return first, await lane.run(os.getpid)

    first, later = run(scene())
    assert first == later
    assert not (tmp_path / "waiting").exists()


@pytest.mark.parametrize(("spin", "survives"), [(work.spin, True), (work.spin_in_a_library, False)])
def test_no_call_passes_its_deadline(run, lane_of, spin, survives):
    lane = lane_of(seconds=0.1)
    first = run(lane.run(os.getpid))
    with pytest.raises(Overdue):
        run(lane.run(partial(spin, 1000)))
    assert (run(lane.run(os.getpid)) == first) is survives


def test_a_worker_that_died_while_idle_is_replaced_unseen(run, lane_of):
    lane = lane_of()
    first = run(lane.run(os.getpid))
    psutil.Process(first).kill()
    assert run(lane.run(os.getpid)) != first


def test_a_call_that_kills_every_worker_fails_alone(run, lane_of):
    lane = lane_of()
    with pytest.raises(Failed):
        run(lane.run(partial(os._exit, 1)))
    assert run(lane.run(partial(pow, 2, 3))) == 8


def test_a_worker_that_cannot_start_fails_the_call_and_does_not_hang_it(run, lane_of):
    with pytest.raises(Failed):
        run(lane_of(prepare=partial(divmod, 1, 0)).run(os.getpid))


def test_closing_a_lane_ends_the_wait_for_its_first_workers(run, lane_of, until, tmp_path):
    lane = lane_of(prepare=partial(work.mark_and_spin, tmp_path / "preparing"), kept=1)

    async def scene():
        ready = asyncio.create_task(lane.ready())
        await until((tmp_path / "preparing").exists)
        await lane.close()
        await ready
        with pytest.raises(Busy):
            await lane.run(os.getpid)

    run(scene())


def test_memory_is_given_back_by_a_large_worker_and_by_an_idle_one(run, lane_of, until):
    lane = lane_of(most_bytes=60 * 2**20, idle_seconds=0.2)
    large = run(lane.run(partial(work.hoard, 80)))
    idle = run(lane.run(os.getpid))
    assert idle != large
    run(until(lambda: not any(map(psutil.pid_exists, (large, idle)))))


@pytest.mark.skipif(sys.platform != "linux", reason="It reads Linux's scheduling class.")
def test_background_work_is_nice_but_not_in_the_idle_class(run, lane_of):
    worker = run(lane_of(background=True).run(os.getpid))
    assert psutil.Process(worker).nice() >= 10
    assert os.sched_getscheduler(worker) == os.sched_getscheduler(0)


@pytest.mark.skipif(sys.platform == "win32", reason="The launcher here is a shell script.")
def test_priority_and_deadline_reach_an_interpreter_behind_a_launcher(run, tmp_path, monkeypatch):
    """As in a virtual environment on Windows."""
    launcher = tmp_path / "python"
    launcher.write_text(f'#!/bin/sh\n"{sys.executable}" "$@"\nexit $?\n')
    launcher.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(launcher))
    lane = Lane(Rules(1, 10, seconds=0.1))
    try:
        worker = psutil.Process(run(lane.run(os.getpid)))
        assert worker.ppid() != os.getpid()
        assert worker.nice() >= 10
        with pytest.raises(Overdue):
            run(lane.run(partial(work.spin, 5)))
    finally:
        run(lane.close())


def test_background_work_runs_where_priority_cannot_be_set(run, lane_of, monkeypatch):
    def refuse(*_):
        raise psutil.AccessDenied

    monkeypatch.setattr(psutil.Process, "nice", refuse)
    assert run(lane_of(background=True).run(partial(pow, 2, 3))) == 8


def test_light_work_passes_full_lanes_and_moves_over_if_it_turns_out_slow(
    run, hall, until, tmp_path
):
    async def scene():
        others = (hall.heavy, hall.files, hall.tables, hall.long)
        held = [lane.run(partial(work.wait_for_file, tmp_path / "go")) for lane in others]
        blocked = asyncio.gather(*held)
        light = await hall.quickly(os.getpid, "light")
        await until(lambda: not any(lane.waiting for lane in others))
        slow = asyncio.create_task(hall.quickly(partial(work.spin, 0.5), "slow"))
        await until(lambda: hall.heavy.waiting)
        assert await hall.quickly(os.getpid, "light") == light
        assert not slow.done()
        (tmp_path / "go").touch()
        assert await slow == (await blocked)[0] != light

    run(scene())


def test_in_a_crowd_a_refinement_waits_for_a_lull(run, hall, until, tmp_path):
    async def scene():
        worker = await hall.refine(os.getpid)
        held = partial(work.wait_for_file, tmp_path / "go")
        await hall.quickly(os.getpid, "light")
        crowd = asyncio.gather(*(hall.quickly(held, "light") for _ in range(3)))
        await until(lambda: hall.light.waiting == 2)
        refined = asyncio.create_task(hall.refine(os.getpid))
        await asyncio.sleep(0)
        assert hall.heavy.working == 0
        assert await hall.heavy.run(os.getpid) == worker  # It holds no worker meanwhile.
        assert not refined.done()
        (tmp_path / "go").touch()
        await crowd
        assert await refined == worker

    run(scene())


def test_200_refinements_a_core_may_wait_and_other_slow_work_passes_them(
    run, hall, until, tmp_path
):
    async def scene():
        held = partial(work.wait_for_file, tmp_path / "go")
        first = asyncio.create_task(hall.refine(held))
        await until(lambda: hall.heavy.working)
        rest = asyncio.gather(*(hall.refine(time.monotonic) for _ in range(199)))
        slow = asyncio.create_task(hall.heavy.run(time.monotonic))
        await asyncio.sleep(0)
        with pytest.raises(Busy):
            await hall.refine(held)
        (tmp_path / "go").touch()
        await first
        assert await slow < min(await rest)

    run(scene())


def test_a_page_s_thread_has_its_table_read_in_a_worker(run, lane_of):
    async def in_a_thread(lane, *call):
        with tables.served_by(lane):
            return await asyncio.to_thread(tables.run, *call)

    lane = lane_of()
    assert run(in_a_thread(lane, os.getpid)) != os.getpid() == tables.run(os.getpid)
    assert run(in_a_thread(lane, bytes.upper, b"a" * 20_000_000)) == b"A" * 20_000_000
    with pytest.raises(core.InputError, match="radius must be"):
        run(in_a_thread(lane, core.Circle, -1))
    with pytest.raises(tables.Unavailable, match="Too many"):
        run(in_a_thread(lane_of(queue=0), os.getpid))


@pytest.mark.parametrize("text", ["0", "-1", "two", "1.5"])
def test_a_bad_number_of_workers_is_refused_by_name(monkeypatch, text):
    monkeypatch.setenv("MARGIN_LAB_WORKERS", text)
    with pytest.raises(core.InputError, match="MARGIN_LAB_WORKERS"):
        Size.from_environment()
    with pytest.raises(SystemExit, match="MARGIN_LAB_WORKERS"):
        runpy.run_path(str(ROOT / "app.py"))
