"""A process that loads everything once, and forks workers, which are then ready at once.

It holds none of the server's sockets, since it is a new interpreter or was forked before the server
opened any. Its standard input is a socket, on which each new worker's own socket arrives. The
input's end ends the process.
"""

import asyncio
import gc
import os
import pkgutil
import signal
import socket
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

import psutil

from . import memory, worker
from .process import BUFFER_BYTES, WorkerProcess, python_command, worker_environment

_Running = tuple[psutil.Process, socket.socket]
"""A fork server, and the socket on which it takes requests."""

_started_early: dict[Callable[[], object], _Running] = {}
"""By their ``prepare``, the fork servers that no `ForkServer` has taken over yet."""


class ForkServer:
    """The server's end. The process starts with the first `fork`, and first calls ``prepare``."""

    def __init__(self, prepare: Callable[[], object]) -> None:
        self._command = [*python_command(__name__), f"{prepare.__module__}:{prepare.__qualname__}"]
        self._running = _started_early.pop(prepare, None)

    @staticmethod
    def start_from_this_process(prepare: Callable[[], object]) -> None:
        """Call ``prepare`` here, and then fork the process for the next `ForkServer`.

        The two share more memory than if the fork prepared itself, since that writes to many pages.
        This process must have no open socket. If it has a second thread, it is not forked.
        """
        _prepare_to_fork(prepare)
        if psutil.Process().num_threads() > 1:
            return
        requests, child_end = socket.socketpair()
        if pid := os.fork():
            child_end.close()
            _started_early[prepare] = psutil.Process(pid), requests
            return
        try:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is left to the server.
            requests.close()
            os.dup2(child_end.fileno(), worker.STDIN)
            child_end.close()
            _serve()
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(0)  # It must never go on to run the server.

    async def fork(self) -> WorkerProcess:
        """A new worker. If the fork server has died, another takes its place."""
        requests = self._connection()
        with suppress(ConnectionError, EOFError):
            return await _request_worker(requests)
        if requests is self._connection():  # No other call has replaced it yet.
            self.close()
        return await _request_worker(self._connection())

    def close(self) -> None:
        """End the fork server. Its workers live on, until their pools end them."""
        if self._running:
            child, requests = self._running
            self._running = None
            requests.close()
            with suppress(psutil.NoSuchProcess):
                child.kill()
            child.wait()

    def _connection(self) -> socket.socket:
        """The socket to the fork server, which is started if it does not run."""
        if not self._running:
            requests, child_end = socket.socketpair()
            with child_end:
                env = worker_environment()
                child = psutil.Popen(self._command, stdin=child_end.fileno(), env=env)
            self._running = child, requests
        return self._running[1]


async def _request_worker(requests: socket.socket) -> WorkerProcess:
    """Send the fork server one end of a new socket, and wait for a worker to answer on it."""
    server_end, child_end = socket.socketpair()
    with server_end, child_end:
        socket.send_fds(requests, [b"+"], [child_end.fileno()])
        replies, calls = await asyncio.open_connection(sock=server_end.dup(), limit=BUFFER_BYTES)
    return await WorkerProcess.handshake(calls, replies, calls.wait_closed)


def _become_worker(connection: int) -> NoReturn:
    """Run a worker in this forked process, with the socket as its standard input and output."""
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        os.dup2(connection, worker.STDIN)
        os.dup2(connection, worker.STDOUT)
        os.close(connection)
        worker.main()
    finally:
        os._exit(1)


def _prepare_to_fork(prepare: Callable[[], object]) -> None:
    prepare()
    memory.release_free_heap()
    memory.release_library_pages()
    gc.freeze()  # A collection writes to each object, and so would copy every shared page.
    sys.stdout.flush()


def _serve() -> None:
    """Fork a worker for each request."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # So that a worker that ends leaves no zombie.
    requests = socket.socket(fileno=worker.STDIN)
    while True:
        _, connections, _, _ = socket.recv_fds(requests, bufsize=1, maxfds=1)
        if not connections:
            return
        (connection,) = connections
        if os.fork() == 0:
            _become_worker(connection)
        os.close(connection)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is left to the server.
    _prepare_to_fork(pkgutil.resolve_name(sys.argv[1]))
    _serve()
