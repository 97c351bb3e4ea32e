"""Drives the machine's own WebKitGTK through Selenium, on a virtual display."""

import os
import shutil
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from selenium.webdriver import Proxy, Remote, WebKitGTKOptions, WebKitGTKService
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.command import Command
from selenium.webdriver.remote.remote_connection import RemoteConnection

from .server import HOST
from .tab import TIMEOUT_SECONDS, Tab

_NARROW_TOOLBAR = "button { min-width: 0; padding: 0 }"
"""Without this style, the browser's toolbar keeps its window wider than a phone."""

# This driver has no log, and cannot run a script before a page's own. So the listeners start once
# the page has loaded, and an earlier error is read from the banner that web/loader.js shows.
_TAKE_ERRORS = """
    if (!window.uncaught) {
        window.uncaught = [document.querySelector(".ml-script-error")?.textContent];
        addEventListener("error", ({ error }) => uncaught.push(error));
        addEventListener("unhandledrejection", ({ reason }) => uncaught.push(reason));
    }
    return uncaught.splice(0).filter(Boolean).map(String);"""


class WebKitTab(Tab):
    def __init__(self, driver: Remote) -> None:
        super().__init__()
        self._driver = driver

    def open(self, url: str) -> None:
        self._driver.get(url)

    def reload(self) -> None:
        self._driver.refresh()

    def _resize(self, width: int, height: int) -> None:
        beside, above = self.value("[outerWidth - innerWidth, outerHeight - innerHeight]")
        self._driver.set_window_size(width + beside, height + above)

    def _evaluate(self, script: str) -> str:
        self._errors += self._driver.execute_script(_TAKE_ERRORS)
        return self._driver.execute_script(f"return {script}")

    def _perform(self, source: dict[str, Any]) -> None:
        self._driver.execute(Command.W3C_ACTIONS, {"actions": [source]})


@contextmanager
def _session(options: WebKitGTKOptions, env: dict[str, str]) -> Iterator[Remote]:
    """Selenium's manager, which would use the network, has no part in a remote session."""
    service = WebKitGTKService(shutil.which("WebKitWebDriver"), env=env)
    service.start()
    try:
        direct = Proxy({"proxyType": "DIRECT"})
        config = ClientConfig(service.service_url, proxy=direct, timeout=TIMEOUT_SECONDS)
        with Remote(RemoteConnection(client_config=config), options=options) as driver:
            yield driver
    finally:
        service.stop()


def missing() -> str:
    """What must be installed first, or nothing."""
    is_there = shutil.which("WebKitWebDriver") and shutil.which("Xvfb")
    return "" if is_there else "WebKitWebDriver or Xvfb is not on PATH."


@contextmanager
def launch() -> Iterator[Tab]:
    """A new profile, which reaches only the servers under test: its proxy refuses all else."""
    if reason := missing():
        raise FileNotFoundError(reason)
    from xvfbwrapper import Xvfb  # Importing it fails on Windows.

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home, socket.socket() as proxy:
        proxy.bind((HOST, 0))
        options = WebKitGTKOptions()
        options.add_argument("--automation")
        options.add_argument(f"--proxy=http://{HOST}:{proxy.getsockname()[1]}")
        options.add_argument(f"--ignore-host={HOST}")
        style_file = Path(home, ".config", "gtk-3.0", "gtk.css")
        style_file.parent.mkdir(parents=True)
        style_file.write_text(_NARROW_TOOLBAR)
        # GTK would otherwise start a message bus, and Xvfb adds DISPLAY.
        env = {"PATH": os.environ["PATH"], "HOME": home, "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
        with (
            Xvfb(width=1600, height=1200, environ=env, timeout=TIMEOUT_SECONDS),
            _session(options, env) as driver,
        ):
            yield WebKitTab(driver)
