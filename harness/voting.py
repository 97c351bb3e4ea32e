"""Light stand-ins for the lecturer's browser and for a phone, over real websockets."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any

import orjson
from websockets.asyncio.client import ClientConnection, connect

from . import stage

Message = dict[str, Any]

_TIMEOUT_SECONDS = 60


class Member:
    """One connection to a room. ``received`` holds every message that it has read."""

    def __init__(self, socket: ClientConnection) -> None:
        self.socket = socket
        self.received: list[Message] = []

    async def send(self, **message: Any) -> None:
        await self.socket.send(orjson.dumps(message), text=True)

    async def until(self, is_wanted: Callable[[Message], object] = bool) -> Message:
        """The next message that is wanted, or else the one that ends the connection."""
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            while True:
                self.received.append(message := orjson.loads(await self.socket.recv()))
                if "error" in message or is_wanted(message):
                    return message


def new_id() -> str:
    return secrets.token_hex(16)


def new_round(**question: Any) -> Message:
    """An open vote. The keywords replace parts of its question."""
    default = {"text": "What happens to the risk?", "choices": ["It falls", "It stays", "It rises"]}
    return {"id": new_id(), "question": default | question, "is_open": True, "solution": None}


async def new_room(url: str) -> tuple[str, str]:
    """A room's code, and its key."""
    async with stage.connect(url) as visitor:
        response = await visitor.session.post(f"{url}/vote", raise_for_status=True)
        room = await response.json()
    return room["code"], room["key"]


def lecturer(url: str, code: str, key: str, **greeting: Any) -> AbstractAsyncContextManager[Member]:
    return _member(f"{url}/vote/{code}/lecturer", {"key": key, **greeting})


def phone(url: str, code: str, token: str = "") -> AbstractAsyncContextManager[Member]:
    return _member(f"{url}/vote/{code}/phone", {"token": token or new_id()})


@asynccontextmanager
async def _member(address: str, greeting: Message) -> AsyncIterator[Member]:
    """A connection that has read the answer to its greeting."""
    async with connect(
        f"ws{address.removeprefix('http')}",
        proxy=None,
        ping_interval=None,
        open_timeout=_TIMEOUT_SECONDS,
        max_queue=None,
    ) as socket:
        member = Member(socket)
        await member.send(**greeting)
        await member.until()
        yield member
