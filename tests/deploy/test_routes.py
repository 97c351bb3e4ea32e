"""The routes of a real server."""

import asyncio
import json
import re
from contextlib import aclosing
from urllib.parse import parse_qsl, urljoin

import pytest

from harness.client import visit
from margin_lab.frames import pages
from margin_lab.views.catalogue import TOPICS
from margin_lab.workers.environment import CAN_FORK

LONG_STUDY = "variables?view=figure3&figure3_size=full&flip=0.15"


@pytest.mark.parametrize("encoding", ["gzip", "identity"])
@pytest.mark.parametrize(
    "address",
    [
        "?draft=0",
        "lessons?lesson=critical",
        "margins?gamma=2",
        "margins?GAMMA=2.0&alpha=<b>&file=mine.csv",
    ],
)
def test_a_frame_is_that_of_its_link(get, server_url, address, encoding):
    page, _, query = address.partition("?")
    wanted = pages.request(page, dict(parse_qsl(query)))
    response, body = get(server_url, f"frame/{address}", headers={"Accept-Encoding": encoding})
    assert response.headers.get("Content-Encoding", "identity") == encoding
    assert json.loads(body) == json.loads(wanted.frame_key.build()) | wanted.head


def test_a_copy_is_confirmed_only_within_its_build(get, server_url):
    first, _ = get(server_url, "frame/margins?gamma=2")
    assert first.headers["Cache-Control"] == "no-cache"
    tag = first.headers["ETag"]
    for sent, status in ((tag, 304), (tag.replace('W/"', 'W/"0'), 200)):
        again, _ = get(server_url, "frame/margins?gamma=2", headers={"If-None-Match": sent})
        assert again.status == status


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("frame/nowhere", 404, "no page"),
        ("frame/your_data?file=mine.csv", 404, "no page"),
        ("stage/nowhere", 404, "no page"),
        ("stage/assets/app.py", 404, "no such file"),
        ("take/margins/everything", 404, "to download"),
        ("take/curves/numbers?view=race&seed=404", 400, "Run"),
        ("stage/qr?text=" + "x" * 4000, 400, "too long"),
        ("study/curves?view=race", 405, "Method"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_gets_its_reason(get, server_url, path, status, words):
    response, body = get(server_url, path)
    assert response.status == status
    assert words in json.loads(body)["error"]


@pytest.mark.parametrize("topic", TOPICS, ids=lambda topic: topic.slug or "home")
def test_a_new_session_opens_the_page_of_its_address(server_url, topic):
    async def menu_links():
        async with visit(server_url, topic.slug) as client:
            return client.shown("page_link")

    links = asyncio.run(menu_links())
    assert {link.page for link in links} == {other.slug for other in TOPICS}
    assert [link.page for link in links if link.disabled] == [topic.slug]


def test_the_stage_may_be_framed_and_its_assets_kept(get, server_url):
    response, page = get(server_url, "stage/histogram")
    assert not {"X-Frame-Options", "Content-Security-Policy"} & set(response.headers)
    names = json.loads(re.search(r'"assets": ?(\{.*?\})', page)[1])
    assert names.keys() >= {"plotly", "style", "modules"}
    for name in names.values():
        asset, _ = get(server_url, f"stage/assets/{name}")
        assert "immutable" in asset.headers["Cache-Control"]


@pytest.mark.parametrize("path", ["histogram/", "histogram/?gamma=2&a=%26", "lecture/"])
def test_a_stage_address_with_a_closing_slash_leads_to_the_one_without(get, server_url, path):
    response, _ = get(server_url, f"stage/{path}", allow_redirects=False)
    proxied = "https://hub.example/user/me/stage/"
    assert urljoin(proxied + path, response.headers["Location"]) == proxied + path.replace("/", "")


def test_a_server_on_loopback_says_so_and_offers_no_other_address(get, server_url):
    assert json.loads(get(server_url, "stage/address")[1]) == {"hosts": [], "loopback": True}


@pytest.mark.skipif(not CAN_FORK, reason="Workers are not forked here.")
def test_workers_come_from_one_thread_and_hold_no_socket_of_the_network(get, server):
    get(server.url, "frame/margins?gamma=2")
    main, *others = server.processes()
    (fork_server,) = main.children()
    assert fork_server.children()
    assert fork_server.num_threads() == 1
    assert main.net_connections()
    assert not any(process.net_connections() for process in others)


def test_stop_states_the_share_of_the_rows_that_are_kept(visiting, server_url):
    async def scenario(visitor):
        assert (await visitor.frame(LONG_STUDY))["study"]["state"] == "idle"
        async with aclosing(visitor.study(LONG_STUDY, "tab")) as stream:
            while not (await anext(stream)).get("charts"):
                pass
            await visitor.withdraw(LONG_STUDY, "tab")
            lines = [line async for line in stream]
        await asyncio.sleep(0.3)
        return lines[-1]["study"], await visitor.frame(LONG_STUDY)

    last, reloaded = visiting(server_url, scenario)
    assert last == reloaded["study"]
    assert last["state"] == "stopped"
    assert 0 < last["done"] < 1
    assert reloaded["charts"]
