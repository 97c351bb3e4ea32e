"""A real Uvicorn sends a large response to clients that read it slowly, or not at all."""

import asyncio
import socket
from contextlib import asynccontextmanager

import pytest
import uvicorn
from starlette.responses import Response

from margin_lab.server import send_timeout

BODY = bytes(4_000_000)
SOCKET_BUFFER = 65_536
"""Small, so that the system cannot take the whole response off the server's hands."""


@pytest.fixture(autouse=True)
def quick_checks(monkeypatch):
    monkeypatch.setattr(send_timeout, "_CHECK_SECONDS", 0.005)


@asynccontextmanager
async def downloading():
    """A server, its task, and the stream of a response whose headers have been read."""
    app = send_timeout.SendTimeout(Response(BODY), is_stopping=lambda: server.should_exit)
    server = uvicorn.Server(uvicorn.Config(app, lifespan="off", ws="none", log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SOCKET_BUFFER)
        client = socket.create_connection(listener.getsockname())
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, SOCKET_BUFFER)
        serving = asyncio.create_task(server.serve([listener]))
        reader, writer = await asyncio.open_connection(sock=client)
        try:
            writer.write(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
            await reader.readuntil(b"\r\n\r\n")
            yield server, serving, reader
        finally:
            writer.close()
            server.should_exit = True
            await serving


def test_a_client_that_stops_reading_is_dropped(run, until):
    async def scenario():
        async with downloading() as (server, _, reader):
            await until(lambda: not server.server_state.connections)
            assert len(await reader.read()) < len(BODY)

    run(scenario())


def test_a_slow_client_gets_everything(run):
    async def scenario():
        parts = 100  # With a pause after each, they take several times as long as a stall may.
        async with downloading() as (_, _, reader):
            for _ in range(parts):
                await reader.readexactly(len(BODY) // parts)
                await asyncio.sleep(send_timeout._CHECK_SECONDS)

    run(scenario())


def test_a_stopping_server_does_not_wait_for_the_timeout(run, until, monkeypatch):
    monkeypatch.setattr(send_timeout, "_STALLED_CHECKS", float("inf"))

    async def scenario():
        async with downloading() as (server, serving, _):
            server.should_exit = True
            await until(serving.done)

    run(scenario())
