"""One room: its current vote, who is connected, and what each of them is told."""

import asyncio
import hashlib
import time
from collections.abc import Mapping

from core import InputError

from . import limits
from .fair_share import Origin
from .messages import Ballot, Message, RoundState

_PSEUDONYM_LENGTH = 16


class Member:
    """A connected browser. It is sent the newest state, so nothing queues up for a slow one."""

    def __init__(self, origin: Origin) -> None:
        self.origin = origin
        self.outdated = asyncio.Event()
        self.dismissal: Message | None = None
        """Its last message, once its connection is to end."""

    def dismiss(self, reason: str, *, is_final: bool = False) -> None:
        """End the connection. Unless that ``is_final``, the browser tries again."""
        self.dismissal = self.dismissal or {"error": reason, "is_final": is_final}
        self.outdated.set()


class Round:
    """A vote with its ballots, by each voter's pseudonym."""

    def __init__(self, state: RoundState) -> None:
        self.state = state
        self.ballots: dict[str, Ballot] = {}
        self.unreported: set[str] = set()
        """The voters whose ballot the lecturer has not yet been sent."""

    def pseudonym(self, token: str) -> str:
        """It differs from vote to vote, and does not give away the phone's token."""
        return hashlib.sha256(f"{self.state.id} {token}".encode()).hexdigest()[:_PSEUDONYM_LENGTH]

    def has_place_for(self, voter: str) -> bool:
        return voter in self.ballots or len(self.ballots) < limits.MAX_VOTERS

    def record(self, voter: str, ballot: Ballot) -> bool:
        """Keep the ballot unless it is a repeat, or was overtaken. Returns whether it was kept."""
        if ballot.choice >= len(self.state.question.choices):
            raise InputError("This question has no such choice. Reload the page.")
        earlier = self.ballots.get(voter)
        if not self.has_place_for(voter) or (earlier and earlier.sequence >= ballot.sequence):
            return False
        self.ballots[voter] = ballot
        self.unreported.add(voter)
        return True

    def report(self) -> Message:
        """The ballots that are new since the last report."""
        voters, self.unreported = self.unreported, set()
        ballots = {voter: tuple(self.ballots[voter]) for voter in voters}
        return {"id": self.state.id, "is_open": self.state.is_open, "ballots": ballots}


class Room:
    """``origin`` is that of its lecturer."""

    def __init__(self, code: str, key: str, origin: Origin) -> None:
        self.code = code
        self.key = key
        self.origin = origin
        self.lecturer: Member | None = None
        self.phones: set[Member] = set()
        self.last_used = time.monotonic()
        self._round: Round | None = None
        self._previous_round: Round | None = None
        """Its last ballots may arrive while the lecturer's next question is on its way."""

    def seat_lecturer(self, lecturer: Member) -> None:
        if self.lecturer:
            self.lecturer.dismiss("The room is now run from another tab.")
        self.lecturer = lecturer
        self.origin = lecturer.origin
        for one in self._rounds():
            one.unreported = set(one.ballots)
        self._update_everyone()

    def seat_phone(self, phone: Member) -> None:
        self.phones.add(phone)
        self._update_lecturer()

    def leave(self, member: Member) -> None:
        if member is self.lecturer:
            self.lecturer = None
            self._update_everyone()
        elif member in self.phones:
            self.phones.remove(member)
            self._update_lecturer()

    def set_round(self, state: RoundState, saved_ballots: Mapping[str, Ballot]) -> None:
        """Follow the lecturer. ``saved_ballots`` are those that the lecturer's browser has kept."""
        current = self._round
        if current and (current.state.id, current.state.question) == (state.id, state.question):
            current.state = state
        else:
            self._previous_round = current
            self._round = current = Round(state)
        for voter, ballot in saved_ballots.items():
            current.record(voter, ballot)
        self.last_used = time.monotonic()
        self._update_everyone()

    def vote(self, token: str, round_id: str, ballot: Ballot) -> None:
        """A ballot for a closed or earlier vote is left out. The phone's next view shows that."""
        current = self._round
        if current is None or current.state.id != round_id or not current.state.is_open:
            return
        if current.record(current.pseudonym(token), ballot):
            self.last_used = time.monotonic()
            self._update_lecturer()

    def lecturer_view(self) -> Message:
        return {"phones": len(self.phones), "rounds": [one.report() for one in self._rounds()]}

    def phone_view(self, token: str) -> Message:
        """All that a phone is ever told. It holds no ballot but the phone's own, and no count."""
        view: Message = {"has_lecturer": self.lecturer is not None, "round": None, "ballot": None}
        if current := self._round:
            voter = current.pseudonym(token)
            view["round"] = current.state
            if ballot := current.ballots.get(voter):
                view["ballot"] = tuple(ballot)
            if not current.has_place_for(voter):
                view["refusal"] = f"This vote is full: it has {limits.MAX_VOTERS:,} voters."
        return view

    def _rounds(self) -> list[Round]:
        return [one for one in (self._previous_round, self._round) if one]

    def _update_lecturer(self) -> None:
        if self.lecturer:
            self.lecturer.outdated.set()

    def _update_everyone(self) -> None:
        self._update_lecturer()
        for phone in self.phones:
            phone.outdated.set()
