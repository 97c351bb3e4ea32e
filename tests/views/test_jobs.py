"""The shared pool, with real worker processes."""

import os
import time
from itertools import count

import pandas as pd
import pytest

import core
from core.studies.study import Study
from ui import jobs, limits
from ui.topics import DEFAULTS
from ui.view import View


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def job_of(make_study):
    view = View("key", "", (), (), str, "", (), study=lambda: {"study": make_study()})
    return jobs.Job("key", view, DEFAULTS)


def endless():
    return job_of(
        lambda: Study(
            lambda: (pd.DataFrame() for _ in iter(lambda: time.sleep(0.01), 1)), length=10**9
        )
    )


@pytest.fixture(scope="module")
def pool():
    return jobs.Pool(workers=1)


@pytest.fixture(autouse=True)
def patient_lease(monkeypatch):
    monkeypatch.setattr(jobs, "LEASE_SECONDS", 600)


def test_rows_are_those_of_the_study_run_directly(pool):
    P = core.MarginDistribution()
    job = job_of(lambda: core.race(P, [30, 60], repeats=2, methods=["tree"], seed=5))
    pool.submit(job)
    wait_for(lambda: job.over)
    assert (job.note, job.done) == ("", job.total)
    expected = core.race(P, [30, 60], repeats=2, methods=["tree"], seed=5).run()
    pd.testing.assert_frame_equal(job.result.rows, expected)


def test_studies_wait_in_a_bounded_line_and_move_up(pool, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WAITING_STUDIES", 2)
    first, second, third, fourth = (endless() for _ in range(4))
    pool.submit(first)
    wait_for(lambda: first.done)
    for job in (second, third, fourth):
        pool.submit(job)
    assert (pool.place(second), pool.place(third), second.started) == (1, 2, False)
    assert "Too many" in fourth.note
    second.stop()
    first.stop()
    wait_for(lambda: third.done)
    assert not second.started
    third.stop()


@pytest.mark.parametrize(
    ("module", "limit", "note"),
    [(jobs, "LEASE_SECONDS", "was left"), (limits, "MAX_STUDY_SECONDS", "at the limit")],
)
def test_a_study_stops_by_itself(pool, monkeypatch, module, limit, note):
    monkeypatch.setattr(module, limit, 0)
    job = endless()
    pool.submit(job)
    wait_for(lambda: job.over)
    assert note in job.note


def test_the_pool_outlives_a_refusal_and_a_failure(pool):
    refused = job_of(lambda: core.race(core.MarginDistribution(), methods=[]))
    broken, sound = job_of(lambda: 1 / 0), endless()
    for job in (refused, broken, sound):
        pool.submit(job)
    wait_for(lambda: sound.done)
    sound.stop()
    assert "methods must list" in refused.note
    assert "failed" in broken.note
    assert "division" not in broken.note


def test_a_second_process_starts_only_when_two_studies_overlap(monkeypatch):
    started, start = [], jobs._start_process
    monkeypatch.setattr(jobs, "_start_process", lambda: started.append(1) or start())
    pool = jobs.Pool(workers=2)

    def running():
        job = job_of(lambda: Study(lambda: (pd.DataFrame([os.getpid()]) for _ in count()), 10**9))
        pool.submit(job)
        wait_for(lambda: job.result)
        return job

    first = running()
    assert len(started) == 1
    second = running()
    first.stop()
    second.stop()
    assert len(started) == 2
    assert len({os.getpid(), first.result.rows.iloc[0, 0], second.result.rows.iloc[0, 0]}) == 3
