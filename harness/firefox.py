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
from .tab import TIMEOUT_SECONDS, Tab


class FirefoxTab(Tab):
    def __init__(self, socket: ClientConnection) -> None:
        super().__init__()
        self._socket, self._ids = socket, count()
        self._command("session.new", capabilities={})
        self._command("session.subscribe", events=["log.entryAdded"])
        self._context = self._command("browsingContext.create", type="tab")["context"]

    def open(self, url: str) -> None:
        self._command("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def reload(self) -> None:
        self._command("browsingContext.reload", context=self._context, wait="complete")

    def _resize(self, width: int, height: int) -> None:
        size = {"width": width, "height": height}
        self._command("browsingContext.setViewport", context=self._context, viewport=size)

    def _evaluate(self, script: str) -> str:
        target = {"context": self._context}
        found = self._command(
            "script.evaluate", expression=script, target=target, awaitPromise=True
        )
        return found["result"]["value"]

    def _perform(self, source: dict[str, Any]) -> None:
        self._command("input.performActions", context=self._context, actions=[source])

    def _command(self, method: str, **params: Any) -> Any:
        """Send a command and return its result. Errors that are logged meanwhile are collected."""
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (answer := json.loads(self._socket.recv(TIMEOUT_SECONDS))).get("id") != number:
            if answer["params"]["type"] == "javascript" and answer["params"]["level"] == "error":
                self._errors.append(answer["params"]["text"])
        if answer["type"] == "error":
            raise RuntimeError(f"{method}: {answer['message']}")
        return answer["result"]


def _find_firefox() -> str | None:
    return shutil.which("firefox-esr") or shutil.which("firefox")


def missing() -> str:
    """What must be installed first, or nothing."""
    return "" if _find_firefox() else "Firefox is not on PATH."


@contextmanager
def launch() -> Iterator[Tab]:
    """A new profile that looks up no host name, so it reaches only the servers under test."""
    path, port = _find_firefox(), free_port()
    if path is None:
        raise FileNotFoundError(missing())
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
                deadline = time.monotonic() + TIMEOUT_SECONDS
                while not Path(profile, "WebDriverBiDiServer.json").exists():
                    if process.poll() is not None or time.monotonic() > deadline:
                        raise RuntimeError("Firefox did not start.")
                    time.sleep(0.1)
                address = f"ws://{HOST}:{port}/session"
                with connect(
                    address, proxy=None, ping_interval=None, open_timeout=60, max_size=None
                ) as socket:
                    yield FirefoxTab(socket)
            finally:
                process.terminate()
