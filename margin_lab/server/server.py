"""A server's life: it starts the workers, says where it listens, and ends them again."""

import asyncio
import gc
import hashlib
import signal
import threading
import webbrowser
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import core

from ..workers import tables
from ..workers.pools import Size
from . import network
from .service import Service

_LIBRARIES = ("numpy", "pandas", "plotly", "scikit-learn", "scipy")
_SOURCES = (".py", ".toml", ".json", ".csv")
_HOW_TO_OPEN = """\
  Other devices cannot connect directly. To open the lab to a class on your network, start it with
  margin-lab --classroom, or in a clone with make run FLAGS=--classroom"""


class Server:
    """``option`` gives Streamlit's settings by name. The port is final only once it starts."""

    def __init__(self, option: Callable[[str], Any]) -> None:
        self._option = option
        self.service = Service(Size.from_environment())

    @property
    def address(self) -> str | None:
        return self._option("server.address")

    @property
    def base_path(self) -> str:
        """Such as "/course/lab", or empty."""
        return f"/{self._option('server.baseUrlPath').strip('/')}".rstrip("/")

    @cached_property
    def release(self) -> str:
        """A digest of all that a frame depends on, besides its link and a teacher's lesson."""
        digest = hashlib.sha256(" ".join(map(version, _LIBRARIES)).encode())
        for folder in (Path(core.__file__).parent, Path(__file__).parents[1]):
            for file in sorted(folder.rglob("*")):
                if file.suffix in _SOURCES and file.is_file():
                    digest.update(file.read_bytes())
        return digest.hexdigest()[:16]

    @asynccontextmanager
    async def lifespan(self, _app: object) -> AsyncIterator[None]:
        hall = self.service.hall
        print(f"Starting Margin Lab, build {self.release}.", flush=True)
        network.allow_many_connections()
        try:
            _on_request_to_stop(hall.close)
            await hall.open()
            gc.freeze()  # A full collection of all that is imported would stall every request.
            if not hall.light.closed:
                self._welcome()
            with tables.served_by(hall.tables):
                yield
        finally:
            await hall.close()

    def _welcome(self) -> None:
        """Streamlit's own welcome is off, since it asks an outside service for an address."""
        scheme = "https" if self._option("server.sslCertFile") else "http"

        def url(host: str) -> str:
            return f"{scheme}://{host}:{self._option('server.port')}{self.base_path}/"

        own = "localhost" if self.address in network.EVERYWHERE else str(self.address)
        here = url(f"[{own}]" if ":" in own else own)
        print(f"\n  On this machine:  {here}")
        for host in network.local_hosts(self.address):
            print(f"  On your network:  {url(host)}")
        if network.is_loopback(self.address):
            print(f"\n{_HOW_TO_OPEN}")
        else:
            print("\n  Everyone who can reach this server can read its lessons and run studies.")
        print(flush=True)
        if not self._option("server.headless"):
            threading.Thread(target=webbrowser.open, args=(here,), daemon=True).start()


def _on_request_to_stop(close: Callable[[], Any]) -> None:
    """Uvicorn ends the lifespan only after the last response, which a study would hold open."""
    if threading.current_thread() is not threading.main_thread():
        return
    loop = asyncio.get_running_loop()
    uvicorn_s = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def stop(number: Any, frame: Any) -> None:
        asyncio.run_coroutine_threadsafe(close(), loop)
        if callable(handler := uvicorn_s[number]):
            handler(number, frame)

    for number in uvicorn_s:
        signal.signal(number, stop)
