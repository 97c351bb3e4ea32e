"""A light stand-in for the browser's script: frames and studies over HTTP."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import aiohttp
import orjson

_TIMEOUT_SECONDS = 180


class Visitor:
    """An ``address`` is a page and its query, such as ``"histogram?gamma=2"``."""

    def __init__(self, session: aiohttp.ClientSession, url: str) -> None:
        self.session, self.url = session, url

    async def get(self, path: str, **options: Any) -> aiohttp.ClientResponse:
        """The response, with its body read."""
        response = await self.session.get(f"{self.url}/{path}", **options)
        await response.read()
        return response

    async def frame(self, address: str) -> dict[str, Any]:
        response = await self.get(f"frame/{address}", raise_for_status=True)
        return await response.json(loads=orjson.loads)

    async def study(self, address: str, ticket: str) -> AsyncIterator[dict[str, Any]]:
        """The lines of a study. Closing the iterator hangs up, as a closed tab does."""
        url = f"{self.url}/study/{address}&ticket={ticket}"
        async with self.session.post(url, raise_for_status=True) as response:
            async for line in response.content:
                if line.strip():  # A blank line is a heartbeat.
                    yield orjson.loads(line)

    async def withdraw(self, address: str, ticket: str) -> None:
        await self.session.delete(f"{self.url}/study/{address}&ticket={ticket}")


@asynccontextmanager
async def connect(url: str, *, decompress: bool = True) -> AsyncIterator[Visitor]:
    """A visitor with connections of its own to the server at ``url``."""
    async with aiohttp.ClientSession(
        timeout=aiohttp.ClientTimeout(_TIMEOUT_SECONDS),
        auto_decompress=decompress,
        read_bufsize=2**23,
    ) as session:
        yield Visitor(session, url)
