"""Long studies, in a real worker process."""

import asyncio
import os
from contextlib import ExitStack
from functools import partial

import pandas as pd
import psutil
import pytest

import core
from margin_lab.workers import rows
from margin_lab.workers.pool import Lane, Rules
from margin_lab.workers.studies import Studies
from tests.margin_lab.workers import work

RACE = partial(core.race, core.MarginDistribution(), [30, 60], repeats=2, methods=["tree"], seed=5)


@pytest.fixture(scope="module")
def lane(run):
    yield (lane := Lane(Rules(workers=1, queue=2, seconds=60, background=False)))
    run(lane.close())


@pytest.fixture
def studies_of(lane, run):
    made = []

    def make(most_bytes=10**7, most_seconds=600, grace=600):
        made.append(Studies(lane, most_bytes, most_seconds, grace))
        return made[-1]

    yield make
    for studies in made:
        studies.close()
    run(lane.run(os.getpid))


@pytest.fixture
def gated(tmp_path):
    """A study of three chunks, of which the first may be computed."""
    (tmp_path / "0").touch()
    return partial(work.gated_study, tmp_path, 3)


@pytest.fixture
def to_its_end(run, until):
    async def listen(studies, key, study):
        with studies.listen(key, study, "ticket") as (found, _):
            await until(lambda: not found.active)
        return found

    return lambda *arguments: run(listen(*arguments))


def rows_of(found):
    return rows.call_with(lambda table: table, found.batches)


def test_rows_are_those_of_the_study_run_directly_and_are_kept(studies_of, to_its_end):
    studies = studies_of()
    found = to_its_end(studies, "race", RACE)
    assert (found.state, found.share, found.note) == ("finished", 1, "")
    pd.testing.assert_frame_equal(rows_of(found), RACE().run())
    assert to_its_end(studies, "race", partial(divmod, 1, 0)).state == "finished"


def test_a_study_stops_with_its_last_listener_and_goes_on_from_its_rows(
    run, studies_of, gated, until, to_its_end, tmp_path
):
    studies = studies_of()

    async def scene():
        with studies.listen("key", gated, "a") as (found, a), studies.listen("key", gated, "b"):
            await until(lambda: found.done)
            studies.withdraw("key", "a")
            assert (found.state, a.withdrawn) == ("running", True)
            studies.withdraw("key", "b")
            assert (found.state, found.share) == ("stopped", 1 / 3)
        await asyncio.sleep(0.3)

    run(scene())
    assert rows_of(studies.find("key"))["k"].tolist() == [0]
    for gate in "12":
        (tmp_path / gate).touch()
    assert rows_of(to_its_end(studies, "key", gated))["k"].tolist() == [0, 1, 2]
    assert (tmp_path / "made").read_text().split().count("0") == 1


def test_a_reload_rejoins_and_a_study_that_is_left_stops(run, studies_of, gated, until):
    studies = studies_of(grace=0.1)

    async def scene():
        with studies.listen("key", gated, "a") as (found, _):
            await until(lambda: found.done)
        with studies.listen("key", gated, "a") as (_, lost), studies.listen("key", gated, "a"):
            await asyncio.sleep(0.3)
            assert (found.state, lost.withdrawn) == ("running", True)
        await until(lambda: not found.active)
        return found.note

    assert "was left" in run(scene())


def test_studies_wait_in_a_bounded_line_and_move_up(run, studies_of, gated, until):
    studies = studies_of()

    async def scene():
        with ExitStack() as stack:
            runs = []
            for key in range(4):
                runs.append(stack.enter_context(studies.listen(key, gated, "a"))[0])
                await until(lambda: runs[0].done)
            await until(lambda: runs[3].note)
            assert [studies.place(one) for one in runs] == [0, 1, 2, 0]
            assert "Too many" in runs[3].note
            studies.withdraw(1, "a")
            assert studies.place(runs[2]) == 1
            studies.withdraw(0, "a")
            await until(lambda: runs[2].done)
            assert runs[1].done == 0

    run(scene())


@pytest.mark.parametrize(
    ("limits", "note"), [({"most_seconds": 0}, "at the limit"), ({"most_bytes": 8000}, "no more")]
)
def test_a_study_stops_at_a_limit_with_its_rows(studies_of, gated, to_its_end, limits, note):
    found = to_its_end(studies_of(**limits), "key", gated)
    assert (found.state, found.done) == ("stopped", 1)
    assert note in found.note


def test_old_results_make_room_for_new_ones(studies_of, to_its_end):
    size = to_its_end(studies_of(), "race", RACE).size()
    studies = studies_of(most_bytes=int(2.9 * size))
    for key in range(4):
        to_its_end(studies, key, RACE)
    assert (studies.find(0).state, studies.find(3).state) == ("idle", "finished")


def test_a_refusal_is_quoted_and_a_failure_is_not(studies_of, to_its_end):
    studies = studies_of()
    assert "methods must" in to_its_end(studies, 1, partial(RACE, methods=[])).note
    note = to_its_end(studies, 2, partial(divmod, 1, 0)).note
    assert "failed" in note
    assert "zero" not in note


def test_a_study_outlives_its_worker(run, lane, studies_of, gated, until, tmp_path):
    studies, worker = studies_of(), run(lane.run(os.getpid))

    async def scene():
        with studies.listen("key", gated, "a") as (found, _):
            await until(lambda: found.done)
            psutil.Process(worker).kill()
            for gate in "12":
                (tmp_path / gate).touch()
            await until(lambda: not found.active)
        return found

    assert rows_of(run(scene()))["k"].tolist() == [0, 1, 2]
