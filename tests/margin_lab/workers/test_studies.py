"""Long studies, in a real worker process."""

import asyncio
import os
from contextlib import ExitStack
from functools import partial

import pandas as pd
import psutil
import pytest

import core
from margin_lab.workers import study_rows
from margin_lab.workers.pool import PoolLimits, WorkerPool
from margin_lab.workers.studies import StudyManager
from tests.margin_lab.workers import work

RACE = partial(core.race, core.MarginDistribution(), [30, 60], repeats=2, methods=["tree"], seed=5)


@pytest.fixture(scope="module")
def pool(run):
    yield (pool := WorkerPool(PoolLimits(max_workers=1, max_queue=2, cpu_seconds=60, niceness=0)))
    run(pool.close())


@pytest.fixture
def studies_of(pool, run):
    made = []

    def make(max_bytes=10**7, max_seconds=600, grace_seconds=600):
        made.append(
            StudyManager(
                pool, max_bytes=max_bytes, max_seconds=max_seconds, grace_seconds=grace_seconds
            )
        )
        return made[-1]

    yield make
    for studies in made:
        studies.close()
    run(pool.run(os.getpid))


@pytest.fixture
def gated(tmp_path):
    """A study of three chunks, of which the first may be computed."""
    (tmp_path / "0").touch()
    return partial(work.gated_study, tmp_path, 3)


@pytest.fixture
def to_its_end(run, until):
    async def listen(studies, key, study):
        with studies.listen(key, study, "ticket") as (study_run, _):
            await until(lambda: not study_run.active)
        return study_run

    return lambda *arguments: run(listen(*arguments))


def rows_of(study_run):
    return study_rows.call_with_rows(lambda table: table, study_run.batches)


def test_rows_are_those_of_the_study_run_directly_and_are_kept(studies_of, to_its_end):
    studies = studies_of()
    study_run = to_its_end(studies, "race", RACE)
    assert (study_run.state, study_run.share_done, study_run.note) == ("finished", 1, "")
    pd.testing.assert_frame_equal(rows_of(study_run), RACE().run())
    assert to_its_end(studies, "race", partial(divmod, 1, 0)).state == "finished"


def test_a_study_stops_with_its_last_listener_and_goes_on_from_its_rows(
    run, studies_of, gated, until, to_its_end, tmp_path
):
    studies = studies_of()

    async def scenario():
        with studies.listen("key", gated, "a") as (study_run, a), studies.listen("key", gated, "b"):
            await until(lambda: study_run.chunks_done)
            studies.withdraw("key", "a")
            assert (study_run.state, a.withdrawn) == ("running", True)
            studies.withdraw("key", "b")
            assert (study_run.state, study_run.share_done) == ("stopped", 1 / 3)
        await asyncio.sleep(0.3)

    run(scenario())
    assert rows_of(studies.find("key"))["k"].tolist() == [0]
    for gate in "12":
        (tmp_path / gate).touch()
    assert rows_of(to_its_end(studies, "key", gated))["k"].tolist() == [0, 1, 2]
    assert (tmp_path / "made").read_text().split().count("0") == 1


def test_a_reload_rejoins_and_a_study_that_is_left_stops(run, studies_of, gated, until):
    studies = studies_of(grace_seconds=0.1)

    async def scenario():
        with studies.listen("key", gated, "a") as (study_run, _):
            await until(lambda: study_run.chunks_done)
        with studies.listen("key", gated, "a") as (_, lost), studies.listen("key", gated, "a"):
            await asyncio.sleep(0.3)
            assert (study_run.state, lost.withdrawn) == ("running", True)
        await until(lambda: not study_run.active)
        return study_run.note

    assert "was left or lost its connection" in run(scenario())


def test_studies_wait_in_a_bounded_queue_and_move_up(run, studies_of, gated, until):
    studies = studies_of()

    async def scenario():
        with ExitStack() as stack:
            runs = []
            for key in range(4):
                runs.append(stack.enter_context(studies.listen(key, gated, "a"))[0])
                await until(lambda: runs[0].chunks_done)
            await until(lambda: runs[3].note)
            assert [studies.queue_position(one) for one in runs] == [0, 1, 2, 0]
            assert "Too many" in runs[3].note
            studies.withdraw(1, "a")
            assert studies.queue_position(runs[2]) == 1
            studies.withdraw(0, "a")
            await until(lambda: runs[2].chunks_done)
            assert runs[1].chunks_done == 0

    run(scenario())


@pytest.mark.parametrize(
    ("limits", "note"), [({"max_seconds": 0}, "at the limit"), ({"max_bytes": 8000}, "no more")]
)
def test_a_study_stops_at_a_limit_with_its_rows(studies_of, gated, to_its_end, limits, note):
    study_run = to_its_end(studies_of(**limits), "key", gated)
    assert (study_run.state, study_run.chunks_done) == ("stopped", 1)
    assert note in study_run.note


def test_old_results_make_room_for_new_ones(studies_of, to_its_end):
    size = to_its_end(studies_of(), "race", RACE).size()
    studies = studies_of(max_bytes=int(2.9 * size))
    for key in range(4):
        to_its_end(studies, key, RACE)
    assert (studies.find(0).state, studies.find(3).state) == ("idle", "finished")


def test_a_refusal_is_quoted_and_a_failure_is_not(studies_of, to_its_end):
    studies = studies_of()
    assert "methods must" in to_its_end(studies, 1, partial(RACE, methods=[])).note
    note = to_its_end(studies, 2, partial(divmod, 1, 0)).note
    assert "failed" in note
    assert "zero" not in note


def test_a_study_outlives_its_worker(run, pool, studies_of, gated, until, tmp_path):
    studies, worker = studies_of(), run(pool.run(os.getpid))

    async def scenario():
        with studies.listen("key", gated, "a") as (study_run, _):
            await until(lambda: study_run.chunks_done)
            psutil.Process(worker).kill()
            for gate in "12":
                (tmp_path / gate).touch()
            await until(lambda: not study_run.active)
        return study_run

    assert rows_of(run(scenario()))["k"].tolist() == [0, 1, 2]
