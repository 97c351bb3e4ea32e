"""What the routes do when the workers are full or fail, and when a client leaves."""

import asyncio
import json
from dataclasses import replace
from types import SimpleNamespace

import pytest

from margin_lab.server import routes as routes_module
from margin_lab.server import service as service_module
from margin_lab.server.routes import Routes
from margin_lab.server.service import Service
from margin_lab.voting.rooms import Rooms
from margin_lab.workers.partial_gzip import PartialGzip
from margin_lab.workers.pool import PoolBusy
from margin_lab.workers.pools import Capacity
from margin_lab.workers.process import WorkerTimeout


@pytest.fixture
def service():
    return Service(Capacity(cores=1, lazy=True))


async def ask(service, path, query="", method="GET", leaves=None, headers=(), sent=None):
    """The messages of the response. The client hangs up once ``leaves`` is set."""
    sent = [] if sent is None else sent

    async def receive():
        await (leaves or asyncio.Event()).wait()
        return {"type": "http.disconnect"}

    async def send(message):
        sent.append(message)

    server = SimpleNamespace(service=service, rooms=Rooms(), base_path="", build_id="1")
    routes = Routes(None, server)
    request = {"method": method, "path": path, "query_string": query.encode(), "headers": headers}
    await routes({"type": "http", **request}, receive, send)
    return sent


@pytest.mark.parametrize(
    ("error", "status", "body"),
    [(PoolBusy, 503, {"busy": True}), (WorkerTimeout, 500, {"error": WorkerTimeout.text})],
)
def test_a_frame_that_cannot_be_had_is_explained_and_not_cached(run, service, error, status, body):
    async def refuse(*_, **__):
        raise error

    service.pools.light.run = service.pools.slow.run = refuse
    start, content = run(ask(service, "/frame/margins"))
    assert (start["status"], json.loads(content["body"])) == (status, body)
    assert dict(start["headers"])[b"cache-control"] == b"no-store"
    assert (b"retry-after" in dict(start["headers"])) is (error is PoolBusy)


def test_two_spellings_share_one_computation_which_ends_when_both_leave(run, service, until):
    calls, ended, leaves = [], [], asyncio.Event()

    async def forever(*_, **__):
        calls.append(1)
        try:
            await asyncio.Event().wait()
        finally:
            ended.append(1)

    async def scenario():
        spellings = ("gamma=2", "GAMMA=2.00&r=0.5")
        asking = [ask(service, "/frame/margins", one, leaves=leaves) for one in spellings]
        both = asyncio.gather(*asking)
        await asyncio.sleep(0.05)
        leaves.set()
        await until(lambda: ended)
        return await both

    service.pools.light.run = service.pools.slow.run = forever
    assert run(scenario()) == [[], []]
    assert calls == [1]


@pytest.mark.parametrize("query", ["draft=0", ""])  # The second frame can hold a study.
def test_a_queued_page_is_told_so_and_keeps_its_place(run, service, monkeypatch, until, query):
    monkeypatch.setattr(service_module, "_NOTICE_SECONDS", 0.01)
    slow = service.pools.slow
    slow.limits = replace(slow.limits, max_workers=0)  # So that no worker is ever free.

    async def scenario():
        start, content = await ask(
            service, "/frame/curves", query, headers=[(b"x-margin-lab-waited", b"100.5")]
        )
        assert start["status"] == 202
        assert dict(start["headers"])[b"cache-control"] == b"no-store"
        assert json.loads(content["body"])["queued"]
        assert 100.5 < json.loads(content["body"])["waited"] < 200
        await until(lambda: not slow.waiting)

        # A script that knows nothing of the header just waits, as does one that garbles it.
        for headers in ([], [(b"x-margin-lab-waited", b"nan")]):
            leaves = asyncio.Event()
            asyncio.get_running_loop().call_later(0.1, leaves.set)
            assert await ask(service, "/frame/curves", query, leaves=leaves, headers=headers) == []

    run(scenario())


def test_a_frame_that_is_being_computed_is_not_reported_as_queued(run, service, monkeypatch):
    monkeypatch.setattr(service_module, "_NOTICE_SECONDS", 0.001)

    async def take_long(*_):
        await asyncio.sleep(0.05)
        return PartialGzip.of(b'{"charts":[]')

    service.pools.slow.run = take_long
    headers = [(b"x-margin-lab-waited", b"0")]
    start, _ = run(ask(service, "/frame/curves", "draft=0", headers=headers))
    assert start["status"] == 200


def test_a_frame_that_takes_turns_is_asked_for_again_by_a_page_and_awaited_by_a_script(
    run, service
):
    turns = [None, None, PartialGzip.of(b'{"charts":[]')]

    async def take_turn(*_):
        await asyncio.sleep(0.01)
        return turns.pop(0)

    async def scenario():
        return await asyncio.gather(
            *(
                ask(service, "/frame/curves", "draft=1", headers=headers)
                for headers in ([], [(b"x-margin-lab-waited", b"0")], [])
            )
        )

    service.pools.slow.run = take_turn
    script, page, other_script = run(scenario())
    assert [sent[0]["status"] for sent in (script, page, other_script)] == [200, 202, 200]
    assert json.loads(page[1]["body"])["queued"] is False
    assert not turns


@pytest.mark.parametrize("is_full", [True, False])
def test_the_heartbeat_goes_on_while_a_picture_waits(run, service, monkeypatch, until, is_full):
    monkeypatch.setattr(routes_module, "_HEARTBEAT_SECONDS", 0.001)
    leaves, asked, runs, sent = asyncio.Event(), [], [], []

    async def give_rows(_key, study_run, _make_study):
        runs.append(study_run)
        study_run.batches, study_run.chunks_done, study_run.chunk_count = (b"",), 1, 2
        study_run.notify()

    async def never_draw(*_):
        asked.append(len(sent))
        if is_full:
            raise PoolBusy
        await asyncio.Event().wait()

    async def scenario():
        asking = ask(service, "/study/curves", "view=race", "POST", leaves, sent=sent)
        streaming = asyncio.create_task(asking)
        await until(lambda: asked and len(sent) > asked[0] + 3)
        leaves.set()
        await streaming

    service.pools.studies._run, service.pools.slow.run = give_rows, never_draw
    run(scenario())
    assert {message["body"] for message in sent[asked[0] :]} == {b"\n"}
    assert runs[0].listeners == {}
    service.pools.studies.close()


def test_a_closed_stream_no_longer_counts_as_a_listener(run, service):
    leaves, keys = asyncio.Event(), []

    async def never_ends(key, *_):
        keys.append(key)
        leaves.set()

    service.pools.studies._run = never_ends
    run(ask(service, "/study/curves", "view=race&ticket=a", "POST", leaves))
    assert service.pools.studies.find(keys[0]).listeners == {}
    service.pools.studies.close()
