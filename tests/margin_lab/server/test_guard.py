"""Which requests the guard passes on, for each way of running the server."""

import pytest

from margin_lab.server.guard import Guard

DEFAULTS = {
    "server.address": "127.0.0.1",
    "server.baseUrlPath": "",
    "server.allowedHosts": [],
    "server.corsAllowedOrigins": [],
}
OPEN = {"server.address": "0.0.0.0"}
UNDER_A_PATH = {"server.baseUrlPath": "lab"}
LISTED = {"server.allowedHosts": ["*.Example.edu"]}
FORWARDED = {"x-forwarded-proto": "https"}


async def is_passed_on(kind, options, headers, port=8501):
    passed, sent = [], []

    async def app(*_):
        passed.append(True)

    async def send(message):
        sent.append(message)

    lines = [(name.encode(), text.encode()) for name, text in headers.items()]
    scope = {"type": kind, "headers": lines, "server": ("127.0.0.1", port)}
    await Guard(app, (DEFAULTS | options).__getitem__)(scope, None, send)
    assert passed or sent[0].get("status") == 403 or sent[0]["type"] == "websocket.close"
    return bool(passed)


@pytest.mark.parametrize("kind", ["http", "websocket"])
@pytest.mark.parametrize(
    ("options", "host", "headers", "passes"),
    [
        ({}, "localhost:8501", {}, True),
        ({}, "lab.localhost:8501", {}, True),
        ({}, "[::1]:8501", {}, True),
        ({}, "localhost:9000", {}, True),  # A tunnel.
        ({}, "other.example:8501", {}, False),
        ({}, "other.example", {}, False),
        ({}, "localhost.other.example:8501", {}, False),
        ({}, "127.0.0.1.other.example:8501", {}, False),
        ({}, "localhost:port", {}, False),
        ({}, "[", {}, False),
        ({}, "", {}, False),
        ({"server.address": "localhost"}, "other.example:8501", {}, False),
        ({}, "lab.example.edu", FORWARDED, True),
        (UNDER_A_PATH, "lab.example.edu:8080", {}, True),
        (UNDER_A_PATH, "other.example:8501", FORWARDED, False),
        (OPEN, "teacher.local:8501", {}, True),
        (LISTED, "lab.example.edu:8501", {}, True),
        (LISTED, "other.example", FORWARDED, False),
        (LISTED | OPEN, "other.example:8501", {}, False),
        (LISTED | OPEN, "192.168.1.20:8501", {}, True),
    ],
)
def test_host_names(run, kind, options, host, headers, passes):
    assert run(is_passed_on(kind, options, {"host": host} | headers)) is passes


def test_on_port_80_a_host_without_a_port_is_no_sign_of_a_proxy(run):
    assert not run(is_passed_on("http", {}, {"host": "other.example"} | FORWARDED, port=80))


@pytest.mark.parametrize("kind", ["http", "websocket"])
@pytest.mark.parametrize("options", [{}, OPEN])
@pytest.mark.parametrize(
    ("headers", "passes"),
    [
        ({"origin": "http://localhost:8501"}, True),
        ({"origin": "https://trusted.example"}, True),
        ({"origin": "http://localhost:8888"}, False),
        ({"origin": "https://other.example"}, False),
        ({"origin": "null"}, False),
        ({"origin": "https://other.example", "sec-fetch-mode": "navigate"}, False),  # A form.
        ({"sec-fetch-site": "cross-site", "sec-fetch-mode": "navigate"}, True),
        ({"sec-fetch-site": "cross-site", "sec-fetch-mode": "no-cors"}, False),
        ({"sec-fetch-site": "same-site", "sec-fetch-mode": "no-cors"}, False),
        ({"sec-fetch-site": "same-origin", "sec-fetch-mode": "no-cors"}, True),
    ],
)
def test_senders(run, kind, options, headers, passes):
    options = options | {"server.corsAllowedOrigins": ["https://trusted.example"]}
    assert run(is_passed_on(kind, options, {"host": "localhost:8501"} | headers)) is passes
