"""All the rooms of one server: who may enter them, within the limits, and when they end."""

import asyncio
import secrets
import time

from core import InputError

from . import codes, limits
from .fair_share import Origin, over_their_share
from .priority import BallotPriority
from .room import Member, Room

_SWEEP_SECONDS = 60
_NO_ROOM = "No room with this code is open."


class TryLater(InputError):
    """A refusal that may pass with time, so the browser keeps trying."""


class Rooms:
    def __init__(self) -> None:
        self.server_id = secrets.token_hex(8)
        """By this a lecturer's browser notices that a proxy now sends its phones elsewhere."""
        self.priority = BallotPriority()
        self._rooms: dict[str, Room] = {}

    async def admit_lecturer(self, code: str, key: str, lecturer: Member) -> Room:
        """The room with this code. It is made if this server does not have it."""
        if code not in self._rooms and await asyncio.to_thread(codes.code_of, key) == code:
            self._open(Room(code, key, lecturer.origin))
        room = self._rooms.get(code)
        if room is None or not secrets.compare_digest(room.key, key):
            raise InputError("This room belongs to another browser. End it, and open a new vote.")
        room.seat_lecturer(lecturer)
        return room

    def admit_phone(self, code: str, phone: Member) -> Room:
        room = self._rooms.get(code)
        if room is None:
            raise TryLater(_NO_ROOM)
        if sum(len(one.phones) for one in self._rooms.values()) >= limits.MAX_CONNECTED_PHONES:
            self._make_way_for_phone(phone.origin)
        room.seat_phone(phone)
        return room

    def end(self, room: Room, reason: str, *, is_final: bool = True) -> None:
        """Forget the room. Its lecturer is told the reason."""
        if self._rooms.get(room.code) is room:
            del self._rooms[room.code]
        if room.lecturer:
            room.lecturer.dismiss(reason, is_final=is_final)
        for phone in room.phones:
            phone.dismiss(_NO_ROOM)

    def forget_idle(self) -> None:
        oldest_kept = time.monotonic() - limits.IDLE_HOURS * 3600
        for room in [one for one in self._rooms.values() if one.last_used < oldest_kept]:
            self.end(room, f"The room has ended after {limits.IDLE_HOURS} idle hours.")

    async def keep_forgetting_idle(self) -> None:
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            self.forget_idle()

    def _open(self, room: Room) -> None:
        if room.code in self._rooms:  # Another connection opened it while this key was checked.
            return
        if len(self._rooms) >= limits.MAX_ROOMS:
            self._make_way_for_room(room.origin)
        self._rooms[room.code] = room

    def _make_way_for_room(self, origin: Origin) -> None:
        """A room without its lecturer goes first, since that browser can bring it back."""
        full = f"This server is full: it has {limits.MAX_ROOMS} rooms. Waiting for one to end."
        rooms = self._rooms.values()
        candidates = [one for one in rooms if not one.lecturer] or over_their_share(rooms, origin)
        if not candidates:
            raise TryLater(full)
        least_used = min(candidates, key=lambda one: (len(one.phones), one.last_used))
        self.end(least_used, full, is_final=False)

    def _make_way_for_phone(self, origin: Origin) -> None:
        full = f"This server is full: it has {limits.MAX_CONNECTED_PHONES:,} phones. Please wait."
        room_of = {phone: room for room in self._rooms.values() for phone in room.phones}
        candidates = over_their_share(room_of, origin)
        if not candidates:
            raise TryLater(full)
        room_of[candidates[0]].leave(candidates[0])
        candidates[0].dismiss(full)
