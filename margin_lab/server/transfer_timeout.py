"""Drops the connection of a client that has stopped in the middle of an upload or a download.

Uvicorn has no such timeout. It keeps the bytes for as long as the connection is open, and does not
shut down until the transfer is complete.
"""

import asyncio
import sys
from collections.abc import Callable
from contextlib import suppress

from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_CHECK_SECONDS = 1.0
_STALLED_CHECKS = 30
"""A transfer may make no progress for this many checks, which outlasts a gap in Wi-Fi."""
_STOPPING_CHECKS = 3
"""The checks left to any transfer once the server is stopping. Docker kills it after 10 s."""


class TransferTimeout:
    """ASGI middleware. It must come before any that replaces ``receive``."""

    def __init__(self, app: ASGIApp, is_stopping: Callable[[], bool]) -> None:
        self._app = app
        self._is_stopping = is_stopping
        self._downloads: dict[asyncio.WriteTransport, asyncio.Task[None]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # ASGI cannot drop a connection. Uvicorn's `receive` is a method of the object that can.
        transport = getattr(getattr(receive, "__self__", None), "transport", None)
        if scope["type"] != "http" or transport is None:
            return await self._app(scope, receive, send)
        # With TLS, the event loop itself drops a connection that takes 30 s to close.
        is_plain = not transport.get_extra_info("sslcontext")
        unreceived = sys.maxsize  # A body need not state its length, and only progress matters.
        upload: asyncio.Task[None] | None = None

        async def receive_and_watch() -> Message:
            nonlocal unreceived, upload
            upload = upload or asyncio.create_task(self._watch(transport, lambda: unreceived))
            message = await receive()
            unreceived = unreceived - len(message["body"]) if message.get("more_body") else 0
            return message

        async def send_and_watch(message: Message) -> None:
            await send(message)
            if is_plain and transport.get_write_buffer_size():
                self._watch_download(transport)

        if scope["method"] == "GET":  # It uploads nothing, so a frame is spared the watch.
            return await self._app(scope, receive, send_and_watch)
        try:
            with suppress(ClientDisconnect):  # An upload that breaks off is no fault to log.
                await self._app(scope, receive_and_watch, send_and_watch)
        finally:
            if upload:
                upload.cancel()

    def _watch_download(self, transport: asyncio.WriteTransport) -> None:
        """The watch outlasts the request, since the last bytes wait in the transport's buffer."""
        if transport not in self._downloads:
            watch = asyncio.create_task(self._watch(transport, transport.get_write_buffer_size))
            watch.add_done_callback(lambda _: self._downloads.pop(transport))
            self._downloads[transport] = watch

    async def _watch(
        self, transport: asyncio.WriteTransport, bytes_left: Callable[[], int]
    ) -> None:
        """Return once no bytes are left, or the connection is dropped."""
        stalled = stopping = 0
        while left := bytes_left():
            if stalled >= _STALLED_CHECKS or stopping >= _STOPPING_CHECKS:
                transport.abort()
                return
            await asyncio.sleep(_CHECK_SECONDS)
            stalled = 0 if bytes_left() < left else stalled + 1
            stopping += self._is_stopping()
