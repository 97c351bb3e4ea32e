"""Rooms on a real server, through their websockets."""

import asyncio
import json
from contextlib import AsyncExitStack

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from harness.server import fetch
from harness.voting import lecturer, new_id, new_room, new_round, phone
from margin_lab.voting import limits


def in_a_room(url, scenario):
    """Run ``scenario(code, key, projector, vote)`` in a new room, in which a vote is open."""

    async def start():
        code, key = await new_room(url)
        vote = new_round()
        async with lecturer(url, code, key, round=vote) as projector:
            await scenario(code, key, projector, vote)

    asyncio.run(start())


async def cast(student, vote, ballot):
    """The ballot that is counted for this phone, once the server has read this one."""
    await student.send(round=vote["id"], ballot=ballot)
    return (await student.until())["ballot"]


def test_a_phone_has_one_vote_however_its_ballots_arrive(server_url):
    async def scenario(code, key, projector, vote):
        token = new_id()
        async with phone(server_url, code, token) as old, phone(server_url, code, token) as new:
            assert await cast(old, vote, [0, 1]) == [0, 1]
            assert await cast(new, vote, [2, 3]) == [2, 3]
            assert await cast(new, vote, [2, 3]) == [2, 3]
            assert await cast(old, vote, [1, 2]) == [2, 3]  # It was overtaken on its way.
            assert await cast(new, new_round(), [1, 9]) == [2, 3]  # It is for another question.
            await projector.send(round=vote | {"is_open": False})
            await new.until(lambda view: not view["round"]["is_open"])
            assert await cast(new, vote, [1, 4]) == [2, 3]
        async with lecturer(server_url, code, key) as reloaded:
            (report,) = reloaded.received[0]["rounds"]
        assert list(report["ballots"].values()) == [[2, 3]]
        assert token not in json.dumps(projector.received + reloaded.received)

    in_a_room(server_url, scenario)


def test_what_a_phone_receives_does_not_depend_on_the_other_votes(server_url):
    async def scenario(code, key, projector, vote):
        async with phone(server_url, code) as watcher, phone(server_url, code) as voter:
            await cast(voter, vote, [1, 1])
            await watcher.send()
            assert await watcher.until() == watcher.received[0]
            assert key not in json.dumps(watcher.received)

            solution = {"answer": 2, "link": "stage/histogram?n=200"}
            await projector.send(round=vote | {"solution": solution})
            revealed = (await watcher.until())["round"]
            assert (revealed["solution"], revealed["is_open"]) == (solution, False)

    in_a_room(server_url, scenario)


def test_the_last_ballots_of_a_vote_reach_a_lecturer_who_was_away_until_the_next(server_url):
    async def scenario(code, key, projector, vote):
        await projector.socket.close()
        async with phone(server_url, code) as student:
            await student.send(round=vote["id"], ballot=[1, 1])
            await student.until(lambda view: view["ballot"])
        async with lecturer(server_url, code, key, round=new_round()) as back:
            first, second = back.received[0]["rounds"]
        assert (list(first["ballots"].values()), second["ballots"]) == ([[1, 1]], {})

    in_a_room(server_url, scenario)


def test_only_the_key_opens_a_room_or_runs_it(server_url):
    async def scenario(code, key, projector, vote):
        unopened_code, _ = await new_room(server_url)  # As after a restart.
        for target in (code, unopened_code):
            async with lecturer(server_url, target, new_id(), end=True) as stranger:
                assert "another browser" in stranger.received[0]["error"]
        async with phone(server_url, unopened_code) as early:
            assert early.received == [
                {"error": "No room with this code is open.", "is_final": False}
            ]
        async with phone(server_url, code) as student:
            await student.send(end=True, round=vote | {"is_open": False})
            assert (await student.until())["round"]["is_open"]
            await projector.send(end=True)
            assert "No room" in (await student.until())["error"]

    in_a_room(server_url, scenario)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ({"text": "η" * 501}, "The question has 501 characters, and a vote allows 500."),
        ({"choices": ["a", "b" * 121]}, "A choice has 121 characters, and a vote allows 120."),
        ({"choices": list("abcdefghi")}, "2 to 8 choices, and this question has 9."),
        ({"html": "<p>" * 100_000}, "too long for a vote"),
        ({"choices": [1, 2]}, "cannot read"),
    ],
    ids=range(5),
)
def test_a_question_past_the_limits_is_refused_with_its_cause(server_url, question, said):
    async def scenario(code, key, projector, vote):
        await projector.send(round=new_round(**question))
        assert said in (await projector.until(lambda _: False))["error"]

    in_a_room(server_url, scenario)


def test_unreadable_messages_end_their_own_connection_and_log_nothing(server):
    async def scenario(code, key, projector, vote):
        ballots = ([3, 1], [-1, 1], [True, 1], [0.5, 1], [0, 2**40], [0], "ab")
        messages = [json.dumps({"round": vote["id"], "ballot": one}) for one in ballots]
        for message in (*messages, "{", "[]", "[" * 5000, b"\xff", '{"ballot": [0, 1]}'):
            async with phone(server.url, code) as student:
                await student.socket.send(message)
                assert "Reload the page" in (await student.until())["error"]
        async with lecturer(server.url, code, key) as reloaded:
            assert reloaded.received[0]["rounds"][0]["ballots"] == {}

    in_a_room(server.url, scenario)
    assert "voting" not in server.log()


def test_saved_ballots_fill_a_vote_and_only_its_voters_can_still_change(server_url):
    async def scenario(code, key, projector, vote):
        async with AsyncExitStack() as stack:
            voter, late = [await stack.enter_async_context(phone(server_url, code)) for _ in "ab"]
            await cast(voter, vote, [0, 1])
            saved = {new_id(): [1, 1] for _ in range(limits.MAX_VOTERS - 1)}
            await projector.send(round=vote, ballots=saved)
            assert (await late.until())["refusal"] == "This vote is full: it has 2,000 voters."
            await voter.until()
            assert await cast(late, vote, [2, 1]) is None
            assert await cast(voter, vote, [2, 2]) == [2, 2]

    in_a_room(server_url, scenario)


def test_another_site_cannot_connect(server_url):
    async def scenario():
        address = f"ws{server_url.removeprefix('http')}/vote/BCDFGHJK/phone"
        await connect(address, proxy=None, origin="https://other.example")

    with pytest.raises(InvalidStatus, match="403"):
        asyncio.run(scenario())


def test_the_phone_s_page_is_small_even_uncompressed(server_url):
    page = fetch(f"{server_url}/vote/BCDFGHJK")
    assert len(page.encode()) < 100_000
    assert page == fetch(f"{server_url}/vote/")
    # The root is relative to the page's address, so that a proxy may strip a prefix.
    assert page.replace('{"root":"../"}', '{"root":"./"}') == fetch(f"{server_url}/vote") != page
