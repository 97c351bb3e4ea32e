"""The server's start and end: it starts the workers, prints its addresses, and stops them."""

import asyncio
import gc
import hashlib
import platform
import signal
import threading
import webbrowser
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import cached_property
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import core

from ..lessons import library
from ..voting.rooms import Rooms
from ..workers import tables
from ..workers.pools import Capacity
from . import network
from .service import Service

_SOURCE_SUFFIXES = (".py", ".toml", ".json", ".csv")
_CLASSROOM_HINT = """\
  Other devices cannot connect directly. To open the lab to a class on your network, start it with
  margin-lab --classroom, or in a clone with make run FLAGS=--classroom"""


class Server:
    """``get_option`` gives Streamlit's settings by name. The port is final only once it starts."""

    def __init__(self, get_option: Callable[[str], Any]) -> None:
        self._get_option = get_option
        self.service = Service(Capacity.from_environment())
        self.rooms = Rooms()

    @property
    def address(self) -> str | None:
        return self._get_option("server.address")

    @property
    def base_path(self) -> str:
        """Such as "/course/lab", or empty."""
        return f"/{self._get_option('server.baseUrlPath').strip('/')}".rstrip("/")

    @cached_property
    def build_id(self) -> str:
        """A digest of all that a frame depends on, besides its link and a teacher's lesson.

        It is part of each frame's ETag, so no cache serves a frame of other code or libraries.
        Every installed library counts, because optional and indirect ones shape frames too.
        """
        libraries = sorted({f"{one.name}=={one.version}" for one in distributions()})
        digest = hashlib.sha256(" ".join([platform.python_version(), *libraries]).encode())
        for folder in (Path(core.__file__).parent, Path(__file__).parents[1]):
            for file in sorted(folder.rglob("*")):
                if file.suffix in _SOURCE_SUFFIXES and file.is_file():
                    digest.update(file.read_bytes())
        return digest.hexdigest()[:16]

    @asynccontextmanager
    async def lifespan(self, _app: object) -> AsyncIterator[None]:
        """The ASGI lifespan. Requests are answered only once the first workers are ready."""
        pools = self.service.pools
        print(f"Starting Margin Lab, build {self.build_id}.", flush=True)
        network.allow_many_connections()
        library.current()  # This logs the mistakes in a teacher's lessons.
        forgetting = asyncio.create_task(self.rooms.keep_forgetting_idle())
        try:
            _close_on_signal(pools.close)
            await pools.open()
            gc.freeze()  # A full collection of all that is imported would stall every request.
            if not pools.light.closed:  # A signal may have come while the workers started.
                self._print_welcome()
            with tables.served_by(pools.tables):
                yield
        finally:
            forgetting.cancel()
            await pools.close()

    def _print_welcome(self) -> None:
        """Streamlit's own welcome is off, since it asks an outside service for an address."""
        scheme = "https" if self._get_option("server.sslCertFile") else "http"

        def url(host: str) -> str:
            return f"{scheme}://{host}:{self._get_option('server.port')}{self.base_path}/"

        local_host = "localhost" if self.address in network.EVERYWHERE else str(self.address)
        local_url = url(f"[{local_host}]" if ":" in local_host else local_host)
        print(f"\n  On this machine:  {local_url}")
        for host in network.local_hosts(self.address):
            print(f"  On your network:  {url(host)}")
        if network.is_loopback(self.address):
            print(f"\n{_CLASSROOM_HINT}")
        else:
            print("\n  Everyone who can reach this server can read its lessons and run studies.")
        print(flush=True)
        if not self._get_option("server.headless"):
            threading.Thread(target=webbrowser.open, args=(local_url,), daemon=True).start()


def _close_on_signal(close: Callable[[], Any]) -> None:
    """On SIGINT or SIGTERM, start the coroutine ``close()``, and then call Uvicorn's own handler.

    Uvicorn ends the lifespan only after the last response, which a study would hold open.
    """
    if threading.current_thread() is not threading.main_thread():
        return
    loop = asyncio.get_running_loop()
    signals = (signal.SIGINT, signal.SIGTERM)
    uvicorn_handlers = {number: signal.getsignal(number) for number in signals}

    def stop(number: Any, frame: Any) -> None:
        asyncio.run_coroutine_threadsafe(close(), loop)
        if callable(handler := uvicorn_handlers[number]):
            handler(number, frame)

    for number in uvicorn_handlers:
        signal.signal(number, stop)
