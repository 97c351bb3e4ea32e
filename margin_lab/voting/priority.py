"""Lets votes pass the frames of a class that is dragging sliders."""

import asyncio
import time

_HOLD_SECONDS = 1
"""After a ballot, more are expected for this long."""


class BallotPriority:
    """A ballot takes several turns of the event loop, and each turn serves every waiting frame.

    So while ballots arrive, frames start one at a time, which keeps the turns short. That makes a
    cached frame about half as costly again, and is therefore not done at other times.
    """

    def __init__(self) -> None:
        self._held_until = 0.0
        self._turn = asyncio.Lock()

    def note_ballot(self) -> None:
        self._held_until = time.monotonic() + _HOLD_SECONDS

    async def give_way(self) -> None:
        """Await this before work that a whole class may ask for at once."""
        if time.monotonic() < self._held_until:
            async with self._turn:
                await asyncio.sleep(0)
