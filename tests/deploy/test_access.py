"""Where the server listens, what another site can do with it, and the link that Share gives."""

import runpy
import signal
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from harness.browser import open_chart, wait_until_ready
from harness.server import DASHBOARD, HOST, LAUNCHER, ROOT, SMALL, free_port, running
from margin_lab import cli

RACE = "curves?view=race&methods=histogram&race_n=125&repeats=2&seed=71"


@pytest.mark.parametrize("command", [DASHBOARD, LAUNCHER], ids=["streamlit", "margin-lab"])
def test_by_default_it_listens_on_loopback_and_says_how_to_open_it(command, tmp_path):
    port = free_port()
    command = [*command, f"--server.port={port}", "--server.headless=true"]
    env = SMALL | {"PYTHONPATH": str(ROOT)}
    with running(command, f"http://{HOST}:{port}", cwd=tmp_path, env=env) as server:
        sockets = server.processes()[0].net_connections()
        assert [one.laddr for one in sockets if one.status == psutil.CONN_LISTEN] == [(HOST, port)]
        assert "--classroom" in server.log()


@pytest.fixture
def launch(monkeypatch):
    """The flags that `margin-lab` would give to Streamlit."""
    monkeypatch.setattr(runpy, "run_module", lambda *_, **__: None)
    monkeypatch.setattr(cli, "start_fork_server", lambda: None)
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def flags_for(*flags):
        monkeypatch.setattr(sys, "argv", ["margin-lab", *flags])
        cli.main()
        return sys.argv[3:]

    return flags_for


def test_a_classroom_and_the_image_listen_on_every_interface(launch):
    assert launch("--server.port=1", "--classroom") == [
        "--server.address=0.0.0.0",
        "--server.port=1",
    ]
    assert "STREAMLIT_SERVER_ADDRESS=0.0.0.0" in (ROOT / "Dockerfile").read_text(encoding="utf-8")


def test_a_classroom_does_not_override_a_chosen_address(launch, capsys):
    with pytest.raises(SystemExit):
        launch("--classroom", "--server.address", HOST)
    assert "Give one" in capsys.readouterr().err


@pytest.mark.parametrize("path", ["", "frame/lessons", "stage/lessons", "take/lessons/file"])
def test_a_foreign_host_name_is_refused(get, server_url, path):
    host = f"other.example:{urlsplit(server_url).port}"
    response, body = get(server_url, path, headers={"Host": host, "X-Forwarded-Proto": "http"})
    assert response.status == 403
    assert "--server.allowedHosts" in body


@pytest.mark.parametrize("path", ["frame/lessons", "stage/lessons", "frame/nowhere"])
def test_no_answer_permits_other_sites_to_read_it(get, server_url, path):
    assert "Access-Control-Allow-Origin" not in get(server_url, path)[0].headers


@pytest.fixture
def other_site(tmp_path, page):
    """A tab on an empty site. To a browser, localhost is another site than the lab's 127.0.0.1."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer((HOST, 0), handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        page.goto(f"http://localhost:{site.server_port}/")
        yield page
        site.shutdown()


def test_another_site_can_neither_read_lessons_nor_start_a_study(other_site, server_url):
    fetch = "([url, options]) => fetch(url, options).then((answer) => answer.text(), () => null)"
    assert other_site.evaluate(fetch, [f"{server_url}/frame/lessons", {}]) is None
    for path, method in ((f"study/{RACE}", "POST"), (f"frame/{RACE}", "GET")):
        with other_site.expect_response(f"{server_url}/{path}") as answer:
            options = {"method": method, "mode": "no-cors"}
            other_site.evaluate(fetch, [f"{server_url}/{path}", options])
        assert answer.value.status == 403
    assert other_site.request.get(f"{server_url}/frame/{RACE}").json()["study"]["state"] == "idle"

    connect = """(url) => new Promise((resolve) => Object.assign(new WebSocket(url), {
        onopen: () => resolve("open"), onerror: () => resolve("refused") }))"""
    stream = f"ws{server_url.removeprefix('http')}/_stcore/stream"
    assert other_site.evaluate(connect, stream) == "refused"


@pytest.mark.parametrize("path", [f"stage/{RACE}1", f"{RACE}2&embed=true"], ids=["stage", "lab"])
def test_a_study_runs_in_an_iframe_on_another_site(other_site, server_url, path):
    other_site.set_content(f'<iframe src="{server_url}/{path}" width="1200" height="700"></iframe>')
    frame = other_site.frame_locator("iframe")
    frame.get_by_role("button", name="Run", exact=True).click()
    frame.locator("[data-study=finished]").wait_for(state="attached")


def test_share_names_the_option_that_lets_a_class_in(page, server_url):
    open_chart(page, f"{server_url}/stage/margins")
    page.get_by_role("button", name="Share").click()
    page.get_by_text("margin-lab --classroom").wait_for()
    expect(page.locator(".ml-qr")).to_have_count(0)


@pytest.mark.parametrize(("prefix", "name"), [("", "margins"), ("stage/", "lessons")])
def test_the_link_and_the_qr_code_are_one_address(page, server_url, prefix, name):
    def shared():
        link = page.get_by_label("The link", exact=True).input_value()
        assert parse_qs(urlsplit(page.locator(".ml-qr").get_attribute("src")).query)["text"] == [
            link
        ]
        return link.partition("?")[0]

    hosts, port = ["192.168.1.20", "10.8.0.2"], urlsplit(server_url).port
    page.route("**/stage/address", lambda route: route.fulfill(json={"hosts": hosts}))
    page.goto(f"{server_url}/{prefix}{name}")
    wait_until_ready(page)
    page.get_by_role("button", name="Share").click()
    assert shared() == f"http://{hosts[0]}:{port}/{prefix}{name}"
    page.get_by_label("several addresses").select_option(hosts[1])
    for target, path in (("stage", f"stage/{name}"), ("lab", name)):
        page.get_by_label("The link opens").select_option(target)
        assert shared() == f"http://{hosts[1]}:{port}/{path}"
