"""The websockets of lecturers and phones.

Each message is a JSON object, and is followed by the sender's newest view of the room. So an empty
one tests the connection. A message may be repeated without harm.

- A lecturer's first message has the room's ``key``. Any message may have the current ``round``,
  with the ``ballots`` that the browser has saved for it, or ``end``.
- A phone's first message has its ``token``. Any message may have a ``ballot`` for a ``round``.

Uvicorn closes every websocket when it shuts down, so none of these holds it up.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

import orjson
from starlette.websockets import WebSocket, WebSocketDisconnect

from core import InputError

from . import messages
from .fair_share import Origin
from .messages import Message
from .room import Member
from .rooms import Rooms, TryLater

_GREETING_SECONDS = 20
"""A connection counts against no limit before its first message, so it may not stay silent."""
_LONGEST_ADDRESS = 45


async def serve_lecturer(rooms: Rooms, socket: WebSocket) -> None:
    await _serve(rooms, socket, _follow_lecturer)


async def serve_phone(rooms: Rooms, socket: WebSocket) -> None:
    await _serve(rooms, socket, _follow_phone)


class _Connection(Member):
    def __init__(self, socket: WebSocket) -> None:
        forwarded = socket.headers.get("x-forwarded-for", "")[-_LONGEST_ADDRESS:]
        super().__init__(Origin(socket.client.host if socket.client else "", forwarded))
        self.code: str = socket.path_params["code"]
        self._socket = socket

    async def receive(self) -> Message:
        event = await self._socket.receive()
        if event["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        return messages.parse(event.get("text"))

    async def send(self, message: Message) -> None:
        try:
            await self._socket.send_text(orjson.dumps(message).decode())
        except RuntimeError:  # Uvicorn has just closed a connection that missed its ping.
            raise WebSocketDisconnect from None

    async def converse(
        self, greeting: Message, handle: Callable[[Message], None], view: Callable[[], Message]
    ) -> None:
        """Handle each message and send each new view, until the browser leaves or is dismissed."""

        async def listen() -> None:
            message = greeting
            try:
                while not self.dismissal:
                    handle(message)
                    self.outdated.set()
                    message = await self.receive()
            finally:
                self.outdated.set()

        self.outdated.clear()  # The first view must already follow the greeting.
        listening = asyncio.create_task(listen())
        try:
            while await self.outdated.wait() and not (self.dismissal or listening.done()):
                self.outdated.clear()
                await self.send(view())
        finally:
            if not listening.cancel():
                listening.result()


async def _serve(
    rooms: Rooms,
    socket: WebSocket,
    follow: Callable[[Rooms, _Connection, Message], Awaitable[None]],
) -> None:
    """Accept the connection, and ``follow`` it from its first message. Then say why it ends."""
    connection = _Connection(socket)
    with suppress(WebSocketDisconnect, TimeoutError):
        await socket.accept()
        try:
            async with asyncio.timeout(_GREETING_SECONDS):
                greeting = await connection.receive()
            await follow(rooms, connection, greeting)
        except InputError as refusal:
            connection.dismiss(str(refusal), is_final=not isinstance(refusal, TryLater))
        if connection.dismissal:
            await connection.send(connection.dismissal)
            await socket.close()


async def _follow_lecturer(rooms: Rooms, lecturer: _Connection, greeting: Message) -> None:
    key = messages.identifier(greeting.get("key"))
    room = await rooms.admit_lecturer(lecturer.code, key, lecturer)

    def handle(message: Message) -> None:
        if message.get("end"):
            rooms.end(room, "The room has ended.")
        elif message.get("round"):
            state = messages.round_state(message["round"])
            room.set_round(state, messages.ballots(message.get("ballots", {})))

    def view() -> Message:
        return room.lecturer_view() | {"server": rooms.server_id}

    try:
        await lecturer.converse(greeting, handle, view)
    finally:
        room.leave(lecturer)


async def _follow_phone(rooms: Rooms, phone: _Connection, greeting: Message) -> None:
    token = messages.identifier(greeting.get("token"))
    room = rooms.admit_phone(phone.code, phone)

    def handle(message: Message) -> None:
        if message.get("ballot"):
            round_id = messages.identifier(message.get("round"))
            room.vote(token, round_id, messages.ballot(message["ballot"]))
            rooms.priority.note_ballot()

    try:
        await phone.converse(greeting, handle, lambda: room.phone_view(token))
    finally:
        room.leave(phone)
