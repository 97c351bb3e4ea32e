"""A process that loads everything once, and forks workers, which are then ready at once.

It is a new interpreter, so its forks hold none of the server's sockets. Its standard input is a
socket, on which each new worker's own socket arrives. The input's end ends the process.
"""

import asyncio
import gc
import os
import pkgutil
import signal
import socket
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from . import worker
from .process import BUFFER_BYTES, Process, command, environment

FORKS = sys.platform == "linux"
"""Windows cannot fork, and on macOS the system's libraries may not survive it."""

# Arrow's allocator would start a thread, and a process with threads cannot be forked safely.
_NO_THREAD = {"JE_ARROW_MALLOC_CONF": "background_thread:false"}


class Nursery:
    """The server's end. The process starts at the first need, and first calls ``prepare``."""

    def __init__(self, prepare: Callable[[], object]) -> None:
        self._command = [*command(__name__), f"{prepare.__module__}:{prepare.__qualname__}"]
        self._running: tuple[subprocess.Popen[bytes], socket.socket] | None = None

    async def fork(self) -> Process:
        orders = self._open()
        with suppress(ConnectionError, EOFError):  # It may have died since the last fork.
            return await _order_worker(orders)
        if orders is self._open():
            self.close()
        return await _order_worker(self._open())

    def close(self) -> None:
        """Its workers live on, until the server ends them."""
        if self._running:
            (child, orders), self._running = self._running, None
            orders.close()
            child.kill()
            child.wait()

    def _open(self) -> socket.socket:
        if not self._running:
            orders, theirs = socket.socketpair()
            with theirs:
                env = environment() | _NO_THREAD
                child = subprocess.Popen(self._command, stdin=theirs.fileno(), env=env)
            self._running = child, orders
        return self._running[1]


async def _order_worker(orders: socket.socket) -> Process:
    ours, theirs = socket.socketpair()
    with ours, theirs:
        socket.send_fds(orders, [b"+"], [theirs.fileno()])
        replies, calls = await asyncio.open_connection(sock=ours.dup(), limit=BUFFER_BYTES)
    return await Process.greet(calls, replies, calls.wait_closed)


def _become_worker(connection: int) -> NoReturn:
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        os.dup2(connection, 0)
        os.dup2(connection, 1)
        os.close(connection)
        worker.main()
    finally:
        os._exit(1)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # A terminal's Ctrl+C is left to the server.
    pkgutil.resolve_name(sys.argv[1])()
    gc.freeze()  # A collection writes to each object, and so would copy every shared page.
    sys.stdout.flush()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # So that a worker that ends leaves no zombie.
    orders = socket.socket(fileno=0)
    while connections := socket.recv_fds(orders, 1, 1)[1]:
        if os.fork() == 0:
            _become_worker(*connections)
        os.close(*connections)


if __name__ == "__main__":
    main()
