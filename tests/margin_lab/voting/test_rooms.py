"""The limits on rooms and phones, and who gives way at them."""

import asyncio
import random
from collections import Counter

import pytest

from harness.server import ROOT
from margin_lab.voting import codes, limits
from margin_lab.voting.fair_share import Origin, over_their_share
from margin_lab.voting.room import Member
from margin_lab.voting.rooms import Rooms, TryLater

HALL, ELSEWHERE = Origin("hall"), Origin("elsewhere")


@pytest.fixture
def rooms(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROOMS", 3)
    monkeypatch.setattr(limits, "MAX_CONNECTED_PHONES", 4)
    return Rooms()


def open_room(rooms, origin):
    key = codes.new_key()
    return asyncio.run(rooms.admit_lecturer(codes.code_of(key), key, Member(origin)))


def test_a_code_stays_the_same_across_releases():
    """A server that is upgraded during a lecture must still know its rooms."""
    assert codes.code_of("0" * 32) == "TXVTHTNF"


def test_one_address_may_have_every_room_until_another_needs_one(rooms):
    in_use, *empty = (open_room(rooms, HALL) for _ in range(3))
    rooms.admit_phone(in_use.code, Member(HALL))
    with pytest.raises(TryLater, match="it has 3 rooms"):
        open_room(rooms, HALL)
    newcomer = open_room(rooms, ELSEWHERE)
    dismissed = [room for room in (in_use, *empty, newcomer) if room.lecturer.dismissal]
    assert dismissed == empty[:1]
    with pytest.raises(TryLater):
        open_room(rooms, HALL)


def test_a_room_without_its_lecturer_gives_way_to_anyone(rooms):
    _, abandoned, _ = (open_room(rooms, HALL) for _ in range(3))
    abandoned.leave(abandoned.lecturer)
    open_room(rooms, HALL)
    with pytest.raises(TryLater, match="No room"):
        rooms.admit_phone(abandoned.code, Member(HALL))


def test_one_address_may_have_every_phone_until_another_needs_a_place(rooms):
    crowded, other = open_room(rooms, HALL), open_room(rooms, ELSEWHERE)
    for _ in range(4):
        rooms.admit_phone(crowded.code, Member(HALL))
    with pytest.raises(TryLater, match="it has 4 phones"):
        rooms.admit_phone(crowded.code, Member(HALL))
    rooms.admit_phone(other.code, Member(ELSEWHERE))
    assert (len(crowded.phones), len(other.phones)) == (3, 1)


def test_places_end_up_shared_evenly_whatever_addresses_a_peer_claims():
    rng = random.Random(0)
    holders = [Member(Origin("liar", str(claimed))) for claimed in range(24)]
    for attempt in range(2000):
        behind_proxy = Origin("proxy", rng.choice("ab"))
        origin = rng.choice([Origin("liar", f"new {attempt}"), behind_proxy])
        if candidates := over_their_share(holders, origin):
            holders.remove(rng.choice(candidates))
            holders.append(Member(origin))
    shares = Counter(one.origin for one in holders)
    assert shares[Origin("proxy", "a")] == shares[Origin("proxy", "b")] == 6


def test_an_idle_room_is_forgotten_though_its_tabs_are_open(rooms):
    idle, recent = open_room(rooms, HALL), open_room(rooms, HALL)
    idle.last_used -= limits.IDLE_HOURS * 3600 + 60
    recent.last_used -= limits.IDLE_HOURS * 3600 - 60
    rooms.forget_idle()
    assert idle.lecturer.dismissal["is_final"]
    rooms.admit_phone(recent.code, Member(HALL))
    with pytest.raises(TryLater, match="No room"):
        rooms.admit_phone(idle.code, Member(HALL))


@pytest.mark.parametrize(("ballots_arrive", "frames_ahead"), [(False, 50), (True, 1)])
def test_frames_give_way_only_while_ballots_arrive(rooms, ballots_arrive, frames_ahead):
    served = []

    async def frame():
        await rooms.priority.give_way()
        served.append("frame")

    async def ballot():
        await asyncio.sleep(0)
        served.append("ballot")

    async def all_at_once():
        await asyncio.gather(*(frame() for _ in range(50)), ballot())

    if ballots_arrive:
        rooms.priority.note_ballot()
    asyncio.run(all_at_once())
    assert (served.index("ballot"), len(served)) == (frames_ahead, 51)


def test_the_guide_states_every_limit():
    guide = (ROOT / "docs" / "voting.md").read_text(encoding="utf-8")
    for name, limit in vars(limits).items():
        assert not name.isupper() or f" {limit:,} " in guide, name
