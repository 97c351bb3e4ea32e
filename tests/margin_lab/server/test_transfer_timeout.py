"""A real Uvicorn exchanges a large body with clients that are slow, or that stop half way."""

import asyncio
import socket
from contextlib import asynccontextmanager

import pytest
import uvicorn
from starlette.requests import Request
from starlette.responses import Response

from margin_lab.server import transfer_timeout

BODY = bytes(4_000_000)
SOCKET_BUFFER = 65_536
"""Small, so that the system cannot take the whole response off the server's hands."""
PARTS = 100
"""With a pause after each, they take several times as long as a stall may."""
CHECK_SECONDS = 0.005
HEADS = {
    "download": b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n",
    "upload": b"PUT / HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % len(BODY),
}


@pytest.fixture(autouse=True)
def quick_checks(monkeypatch):
    monkeypatch.setattr(transfer_timeout, "_CHECK_SECONDS", CHECK_SECONDS)


async def answer(scope, receive, send):
    """Sends BODY, or the length of an upload. As a study does, it listens long before it ends."""
    received = await Request(scope, receive).body()
    if received:
        listening = asyncio.ensure_future(receive())
        await asyncio.sleep(PARTS * CHECK_SECONDS)
        listening.cancel()
    await Response(b"%d." % len(received) if received else BODY)(scope, receive, send)


@asynccontextmanager
async def transferring(direction):
    """A server, its task, and the streams of a client whose request the server has taken up."""
    is_taken_up = asyncio.Event()

    async def app(*request):
        is_taken_up.set()
        await answer(*request)

    watched = transfer_timeout.TransferTimeout(app, is_stopping=lambda: server.should_exit)
    server = uvicorn.Server(uvicorn.Config(watched, lifespan="off", ws="none", log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SOCKET_BUFFER)
        client = socket.create_connection(listener.getsockname())
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, SOCKET_BUFFER)
        serving = asyncio.create_task(server.serve([listener]))
        reader, writer = await asyncio.open_connection(sock=client)
        try:
            writer.write(HEADS[direction])
            await is_taken_up.wait()
            yield server, serving, reader, writer
        finally:
            writer.close()
            server.should_exit = True
            await serving


@pytest.mark.parametrize("direction", HEADS)
def test_a_client_that_stalls_is_dropped_and_nothing_is_logged(run, until, caplog, direction):
    async def scenario():
        async with transferring(direction) as (server, _, reader, _):
            await until(lambda: not server.server_state.connections)
            assert len(await reader.read()) < len(BODY)

    run(scenario())
    assert not caplog.records


def test_a_slow_download_is_complete(run):
    async def scenario():
        async with transferring("download") as (_, _, reader, _):
            await reader.readuntil(b"\r\n\r\n")
            for _ in range(PARTS):
                await reader.readexactly(len(BODY) // PARTS)
                await asyncio.sleep(CHECK_SECONDS)

    run(scenario())


def test_a_slow_upload_is_complete_and_its_answer_may_take_long(run):
    async def scenario():
        async with transferring("upload") as (_, _, reader, writer):
            for _ in range(PARTS):
                writer.write(bytes(len(BODY) // PARTS))
                await asyncio.sleep(CHECK_SECONDS)
            await reader.readuntil(b"\r\n\r\n")
            assert await reader.readuntil(b".") == b"4000000."

    run(scenario())


@pytest.mark.parametrize("direction", HEADS)
def test_a_stopping_server_does_not_wait_for_the_timeout(run, until, monkeypatch, direction):
    monkeypatch.setattr(transfer_timeout, "_STALLED_CHECKS", float("inf"))

    async def scenario():
        async with transferring(direction) as (server, serving, _, _):
            server.should_exit = True
            await until(serving.done)

    run(scenario())
