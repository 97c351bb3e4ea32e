"""Drops the connection of a client that has stopped reading its response.

Uvicorn has no such timeout. It keeps the unsent bytes for as long as the connection is open, and
does not shut down until they are sent.
"""

import asyncio
from collections.abc import Callable

from starlette.types import ASGIApp, Message, Receive, Scope, Send

_CHECK_SECONDS = 1.0
_STALLED_CHECKS = 30
"""A connection may send nothing for this many checks, which outlasts a gap in Wi-Fi."""
_STOPPING_CHECKS = 3
"""The checks left to any response once the server is stopping. Docker kills it after 10 s."""


class SendTimeout:
    """ASGI middleware. It must come before any that replaces ``receive``."""

    def __init__(self, app: ASGIApp, is_stopping: Callable[[], bool]) -> None:
        self._app = app
        self._is_stopping = is_stopping
        self._watchers: dict[asyncio.WriteTransport, asyncio.Task[None]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # ASGI cannot drop a connection. Uvicorn's `receive` is a method of the object that can.
        transport = getattr(getattr(receive, "__self__", None), "transport", None)
        # With TLS, the event loop itself drops a connection that takes 30 s to close.
        if scope["type"] != "http" or transport is None or transport.get_extra_info("sslcontext"):
            return await self._app(scope, receive, send)

        async def send_and_watch(message: Message) -> None:
            await send(message)
            if transport.get_write_buffer_size() and transport not in self._watchers:
                self._watchers[transport] = asyncio.create_task(self._watch(transport))

        return await self._app(scope, receive, send_and_watch)

    async def _watch(self, transport: asyncio.WriteTransport) -> None:
        """Return once all that was written has been sent, or the connection is dropped."""
        stalled = stopping = 0
        while unsent := transport.get_write_buffer_size():
            if stalled >= _STALLED_CHECKS or stopping >= _STOPPING_CHECKS:
                transport.abort()
                break
            await asyncio.sleep(_CHECK_SECONDS)
            stalled = 0 if transport.get_write_buffer_size() < unsent else stalled + 1
            stopping += self._is_stopping()
        del self._watchers[transport]
