"""What the routes do when the workers are full or fail, and when a client leaves."""

import asyncio
import json
from types import SimpleNamespace

import pytest

from margin_lab.server.routes import Routes
from margin_lab.server.service import Service
from margin_lab.workers.pool import Busy
from margin_lab.workers.pools import Size
from margin_lab.workers.process import Overdue


@pytest.fixture
def service():
    return Service(Size(1, lazy=True))


async def ask(service, path, query="", method="GET", leaves=None):
    """The messages of the response. The client hangs up once ``leaves`` is set."""
    sent = []

    async def receive():
        await (leaves or asyncio.Event()).wait()
        return {"type": "http.disconnect"}

    async def send(message):
        sent.append(message)

    routes = Routes(None, SimpleNamespace(service=service, base_path="", release="1"))
    request = {"method": method, "path": path, "query_string": query.encode(), "headers": []}
    await routes({"type": "http", **request}, receive, send)
    return sent


@pytest.mark.parametrize(
    ("error", "status", "body"),
    [(Busy, 503, {"busy": True}), (Overdue, 500, {"error": Overdue.text})],
)
def test_a_frame_that_cannot_be_had_is_explained_and_not_cached(run, service, error, status, body):
    async def refuse(*_, **__):
        raise error

    service.hall.light.run = service.hall.heavy.run = refuse
    start, content = run(ask(service, "/frame/margins"))
    assert (start["status"], json.loads(content["body"])) == (status, body)
    assert dict(start["headers"])[b"cache-control"] == b"no-store"
    assert (b"retry-after" in dict(start["headers"])) is (error is Busy)


def test_two_spellings_share_one_computation_which_ends_when_both_leave(run, service, until):
    calls, ended, leaves = [], [], asyncio.Event()

    async def forever(*_, **__):
        calls.append(1)
        try:
            await asyncio.Event().wait()
        finally:
            ended.append(1)

    async def scene():
        spellings = ("gamma=2", "GAMMA=2.00&r=0.5")
        asking = [ask(service, "/frame/margins", one, leaves=leaves) for one in spellings]
        both = asyncio.gather(*asking)
        await asyncio.sleep(0.05)
        leaves.set()
        await until(lambda: ended)
        return await both

    service.hall.light.run = service.hall.heavy.run = forever
    assert run(scene()) == [[], []]
    assert calls == [1]


def test_a_closed_stream_no_longer_counts_as_a_listener(run, service):
    leaves, keys = asyncio.Event(), []

    async def never_ends(key, *_):
        keys.append(key)
        leaves.set()

    service.hall.studies._run = never_ends
    run(ask(service, "/study/curves", "view=race&ticket=a", "POST", leaves))
    assert service.hall.studies.find(keys[0]).listeners == {}
    service.hall.studies.close()
