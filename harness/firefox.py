"""Drives the machine's own Firefox over WebDriver BiDi.

Playwright needs commands that Firefox ESR lacks, and Selenium a driver that Debian does not ship.
"""

import json
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from websockets.sync.client import ClientConnection, connect

from .server import HOST, free_port

MISSING = "Firefox is not on PATH."
ARROW_RIGHT = "\ue014"

_TIMEOUT_SECONDS = 120


def find_firefox() -> str | None:
    return shutil.which("firefox-esr") or shutil.which("firefox")


class Tab:
    """A tab at a projector's size. ``errors`` collects what its pages' scripts throw."""

    def __init__(self, socket: ClientConnection) -> None:
        self._socket, self._ids = socket, count()
        self.errors: list[str] = []
        self._command("session.new", capabilities={})
        self._command("session.subscribe", events=["log.entryAdded"])
        self._context = self._command("browsingContext.create", type="tab")["context"]
        size = {"width": 1280, "height": 720}
        self._command("browsingContext.setViewport", context=self._context, viewport=size)

    def open(self, url: str) -> None:
        self._command("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def value(self, script: str) -> Any:
        """An expression's value, once it is truthy. It must be a string, a number or true."""
        deadline, target = time.monotonic() + _TIMEOUT_SECONDS, {"context": self._context}
        while time.monotonic() < deadline:
            found = self._command(
                "script.evaluate", expression=script, target=target, awaitPromise=True
            )
            if value := found.get("result", {}).get("value"):
                return value
            time.sleep(0.1)
        raise TimeoutError(f"Never true: {script}. The page's errors: {self.errors}")

    def hold(self, selector: str, move_by: int = 0) -> None:
        """Press the mouse on an element's centre, and move it some pixels to the right."""
        box = f"JSON.stringify(document.querySelector({selector!r}).getBoundingClientRect())"
        edges = json.loads(self.value(box))
        x = int(edges["x"] + edges["width"] / 2)
        y = int(edges["y"] + edges["height"] / 2)
        start = {"type": "pointerMove", "x": x, "y": y}
        end = {"type": "pointerMove", "x": x + move_by, "y": y}
        self._perform("pointer", start, {"type": "pointerDown", "button": 0}, end)

    def release(self) -> None:
        self._perform("pointer", {"type": "pointerUp", "button": 0})

    def press(self, key: str) -> None:
        self._perform("key", *({"type": kind, "value": key} for kind in ("keyDown", "keyUp")))

    def _perform(self, device: str, *actions: dict[str, Any]) -> None:
        source = {"type": device, "id": device, "actions": actions}
        self._command("input.performActions", context=self._context, actions=[source])

    def _command(self, method: str, **params: Any) -> Any:
        """Send a command and return its result. Errors that are logged meanwhile are collected."""
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (answer := json.loads(self._socket.recv(_TIMEOUT_SECONDS))).get("id") != number:
            if answer["params"]["type"] == "javascript" and answer["params"]["level"] == "error":
                self.errors.append(answer["params"]["text"])
        if answer["type"] == "error":
            raise RuntimeError(f"{method}: {answer['message']}")
        return answer["result"]


@contextmanager
def firefox() -> Iterator[Tab]:
    """A new profile that looks up no host name, so it reaches only the servers under test."""
    path, port = find_firefox(), free_port()
    if path is None:
        raise FileNotFoundError(MISSING)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        Path(profile, "user.js").write_text('user_pref("network.dns.disabled", true);\n')
        flags = [
            "--headless",
            "--no-remote",
            "--profile",
            profile,
            f"--remote-debugging-port={port}",
        ]
        with subprocess.Popen([path, *flags], stdin=subprocess.DEVNULL) as process:
            try:
                deadline = time.monotonic() + _TIMEOUT_SECONDS
                while not Path(profile, "WebDriverBiDiServer.json").exists():
                    if process.poll() is not None or time.monotonic() > deadline:
                        raise RuntimeError("Firefox did not start.")
                    time.sleep(0.1)
                address = f"ws://{HOST}:{port}/session"
                with connect(address, proxy=None, ping_interval=None, open_timeout=60) as socket:
                    yield Tab(socket)
            finally:
                process.terminate()
