"""Two servers under a base path, behind a real nginx with the example configuration.

They share one name, as under Compose.
"""

import asyncio
import time
from contextlib import aclosing
from urllib.parse import urlsplit

import pytest

from deploy.healthcheck import is_healthy
from harness import nginx, voting
from harness.browser import open_chart, visitor, wait_for_chart, wait_until_ready
from harness.server import free_port, serve
from tests.deploy.test_routes import LONG_STUDY

RACE = "view=race&methods=histogram&race_n=125&repeats=2"
SENTENCE = ".ml-sentence"


@pytest.fixture(scope="module")
def replicas():
    shared = {"base_path": nginx.BASE_PATH, "port": free_port()}
    with serve(host="127.0.0.1", **shared) as first, serve(host="127.0.0.2", **shared) as second:
        yield first, second


@pytest.fixture(scope="module")
def url(unavailable, request):
    if nginx.find_nginx() is None:
        unavailable(nginx.MISSING)
    if not nginx.can_mount_hosts():
        unavailable(nginx.NO_NAMESPACE)
    with nginx.proxy(*request.getfixturevalue("replicas"), as_compose=True) as front:
        yield front.url


def test_frames_are_spread_over_both_servers_and_come_again_from_the_cache(url, replicas, get):
    paths = [f"frame/margins?gamma={k / 10}" for k in range(20)]
    first = [get(url, path) for path in paths]
    assert {response.headers["X-Cache"] for response, _ in first} == {"MISS"}
    assert all(len(replica.processes()) > 1 for replica in replicas)
    time.sleep(2)
    for path, (_, body) in zip(paths, first, strict=True):
        response, again = get(url, path)
        assert (response.headers["X-Cache"], again) == ("REVALIDATED", body)


def test_a_slow_frame_is_computed_outside_the_cache_and_then_enters_it(url, get):
    (first, body), (second, again) = (get(url, "frame/histogram?s=0.03") for _ in range(2))
    assert (first.headers.get("X-Cache"), second.headers.get("X-Cache")) == (None, "MISS")
    assert '"charts"' in body
    assert again == body


def test_a_study_its_frames_and_its_numbers_meet_on_one_server(url, visiting):
    async def scenario(student):
        lines = [line async for line in student.study(f"curves?{RACE}", "tab")]
        assert lines[-1]["study"] == {"state": "finished", "done": 1, "place": 0, "note": ""}
        pictures = [line for line in lines if "charts" in line]
        for spelling in (f"{RACE}&r=0.{k}" for k in range(1, 10)):
            frame = await student.frame(f"curves?{spelling}")
            assert (frame["study"]["state"], frame["charts"]) == (
                "finished",
                pictures[-1]["charts"],
            )
            numbers = await student.get(f"take/curves/numbers?{spelling}", raise_for_status=True)
            assert numbers.headers["Content-Disposition"].startswith("attachment")

    visiting(url, scenario)


def test_stop_reaches_its_study(url, visiting):
    async def scenario(student):
        async with aclosing(student.study(LONG_STUDY, "tab")) as stream:
            await anext(stream)
            await student.withdraw(LONG_STUDY, "tab")
            return [line async for line in stream][-1]["study"]["state"]

    assert visiting(url, scenario) == "stopped"


def test_rooms_are_spread_over_both_servers_and_their_phones_follow(url, visiting):
    async def server_of_a_new_room(student):
        code, key = await voting.new_room(url)
        vote = voting.new_round()
        async with voting.lecturer(url, code, key, round=vote) as projector:
            for _ in range(3):
                async with voting.phone(url, code) as phone:
                    assert phone.received[0]["round"]["id"] == vote["id"]
        routed_to = await (await student.get(f"vote/{code}/server")).json()
        assert routed_to["server"] == projector.received[0]["server"]
        return routed_to["server"]

    async def scenario(student):
        servers = set()
        async with asyncio.timeout(60):
            while len(servers) < 2:
                servers.add(await server_of_a_new_room(student))

    visiting(url, scenario)


def test_every_upload_reaches_the_server_of_its_session(url, page):
    page.goto(f"{url}/your_data")
    for name in ("first.csv", "second.csv"):
        table = {"name": name, "mimeType": "text/csv", "buffer": b"x,y\n1,0\n2,1\n"}
        with page.expect_response(lambda one: one.request.method == "PUT") as upload:
            page.locator("input[type=file]").set_input_files(table)
        assert upload.value.ok


@pytest.mark.usefixtures("url")
def test_listed_servers_on_loopback_answer_under_the_public_name_of_their_proxy(replicas, visiting):
    own_page = {"Host": "lab.example.edu", "Origin": "https://lab.example.edu"}

    async def scenario(student):
        senders = (own_page, own_page | {"Origin": "https://other.example"})
        return [(await student.get("stage/lessons", headers=one)).status for one in senders]

    with nginx.proxy(*replicas) as front:
        assert visiting(front.url, scenario) == [200, 403]


def test_a_visit_stays_under_the_base_path_and_its_link_reproduces_it(url, page, browser):
    asked, sockets = [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("websocket", lambda socket: sockets.append(socket.url))
    open_chart(page, f"{url}/margins?gamma=0.5")
    before = page.locator(SENTENCE).inner_text()
    page.locator("input[type=range][name=gamma]").press("ArrowRight")
    page.locator('.ml[data-link*="gamma=0.55"]').wait_for()
    wait_until_ready(page)
    page.wait_for_url(f"{url}/margins?*gamma=0.55*")

    assert sockets == [f"ws{url.removeprefix('http')}/_stcore/stream"]
    assert [one for one in asked if not one.startswith((url, "data:", "blob:"))] == []
    assert page.get_by_test_id("stAppDeployButton").count() == 0
    with visitor(browser) as other:
        other.goto(page.url.replace("/margins?", "/stage/margins?"))
        wait_for_chart(other)
        assert other.locator(SENTENCE).inner_text() == page.locator(SENTENCE).inner_text() != before


@pytest.mark.parametrize(("base", "healthy"), [("/lab/", True), ("", False), ("other", False)])
def test_the_health_check_follows_the_base_path(replicas, base, healthy):
    flags = [f"--server.port={urlsplit(replicas[0].url).port}", "--server.baseUrlPath", base]
    assert is_healthy(flags) is healthy
