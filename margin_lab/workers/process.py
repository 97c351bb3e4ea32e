"""The server's end of one worker process. `worker` is the other end, and gives the protocol."""

import asyncio
import os
import pickle
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Self, TypeVar

import psutil

from . import worker
from .environment import NO_THREADS

Result = TypeVar("Result")

BUFFER_BYTES = 2**22

_POLL_SECONDS = 0.05
"""How often a running call's processor time is read."""
_HANG_SECONDS = 300
"""By the clock. This limit ends a call that hangs without using the processor."""
_MIN_STOP_SECONDS = 1.0
_MAX_STOP_SECONDS = 5.0
"""A call that is asked to stop gets a quarter of its own limit to do so, within these bounds."""


def python_command(module: str) -> list[str]:
    """The command that runs a module. With -P, the working folder cannot shadow a package."""
    return [sys.executable, "-P", "-m", module]


def worker_environment() -> dict[str, str]:
    """A worker finds the modules that the server finds, and its libraries start no threads."""
    return os.environ | NO_THREADS | {"PYTHONPATH": os.pathsep.join(sys.path)}


class WorkerError(Exception):
    """A computation gave no result. Its text is fit for a page, and the details are in the log."""

    text = "The computation failed. Try again, or try other settings."

    def __str__(self) -> str:
        return self.text


class WorkerTimeout(WorkerError):
    """The call passed its limit on time."""

    text = "This takes too long to compute. Try smaller settings."


class WorkerDied(WorkerError):
    """The process ended before it replied."""


class WorkerProcess:
    """Makes one call at a time. Cancelling a call stops it, and the process can be used again.

    ``calls`` and ``replies`` are the worker's input and output. ``wait_ended`` waits for its end.
    """

    def __init__(
        self,
        pid: int,
        calls: asyncio.StreamWriter,
        replies: asyncio.StreamReader,
        wait_ended: Callable[[], Awaitable[object]],
    ) -> None:
        self.wait_ended = wait_ended
        self._calls = calls
        self._replies = replies
        self._process = psutil.Process(pid)

    @classmethod
    async def spawn(cls) -> Self:
        """Start a worker in a new interpreter.

        A fork of the server would share its listening socket, and `multiprocessing` would run
        whichever script Streamlit has last made the main module.
        """
        child = await asyncio.create_subprocess_exec(
            *python_command(worker.__name__),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            limit=BUFFER_BYTES,
            env=worker_environment(),
        )
        assert child.stdin
        assert child.stdout
        return await cls.handshake(child.stdin, child.stdout, child.wait)

    @classmethod
    async def handshake(
        cls,
        calls: asyncio.StreamWriter,
        replies: asyncio.StreamReader,
        wait_ended: Callable[[], Awaitable[object]],
    ) -> Self:
        """Wait until a new worker sends its process id.

        That may not be the id of the process that was started: in a virtual environment on
        Windows, python.exe only launches the interpreter.
        """
        try:
            async with asyncio.timeout(_HANG_SECONDS):
                pid = int.from_bytes(await replies.readexactly(worker.LENGTH_BYTES))
            return cls(pid, calls, replies, wait_ended)
        except BaseException:
            calls.close()
            with suppress(ConnectionError):
                await wait_ended()
            raise

    @property
    def alive(self) -> bool:
        return not (self._calls.is_closing() or self._replies.at_eof())

    def lower_priority(self, niceness: int) -> None:
        # Windows has classes of priority, and other systems a niceness. The idle class is not used,
        # since in it a study gets no time at all on a busy machine.
        with suppress(psutil.Error, OSError):  # Some sandboxes allow no change of priority.
            self._process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", niceness))

    def resident_bytes(self) -> int:
        with suppress(psutil.Error):
            return self._process.memory_info().rss
        return 0

    def kill(self) -> None:
        self._calls.close()
        with suppress(psutil.NoSuchProcess):
            self._process.kill()

    async def call(self, function: Callable[[], Result], cpu_seconds: float) -> Result:
        """The function's result, within this much processor time.

        Its InputError is raised here. Any other failure becomes a WorkerError.
        """
        self._calls.write(worker.encode(function))
        reply = asyncio.create_task(self._read_reply())
        try:
            await self._wait(reply, cpu_seconds)
        finally:
            if not reply.done():  # The time is up, or the caller was cancelled.
                grace = min(max(cpu_seconds / 4, _MIN_STOP_SECONDS), _MAX_STOP_SECONDS)
                await self._stop(reply, grace)
        if not reply.done():
            raise WorkerTimeout
        if not reply.result():
            raise WorkerDied
        outcome, value = pickle.loads(reply.result())
        if outcome == "returned":
            return value
        if outcome == "refused":
            raise value
        raise WorkerTimeout if outcome == "stopped" else WorkerError

    async def _read_reply(self) -> bytes:
        """The next reply's pickle, which is empty if the worker has died."""
        try:
            length = int.from_bytes(await self._replies.readexactly(worker.LENGTH_BYTES))
            return await self._replies.readexactly(length)
        except (asyncio.IncompleteReadError, ConnectionError):
            self.kill()
            return b""

    async def _wait(self, reply: asyncio.Task[bytes], cpu_seconds: float) -> None:
        """Wait for the reply, or until the worker has used this much more processor time."""
        # Most calls end within the first interval, and so never cost a reading of the process.
        await asyncio.wait([reply], timeout=_POLL_SECONDS)
        if reply.done():
            return
        cpu_limit = self._cpu_seconds_used() + cpu_seconds - _POLL_SECONDS
        deadline = time.monotonic() + _HANG_SECONDS
        while not reply.done():
            if self._cpu_seconds_used() >= cpu_limit or time.monotonic() >= deadline:
                return
            await asyncio.wait([reply], timeout=_POLL_SECONDS)

    async def _stop(self, reply: asyncio.Task[bytes], grace_seconds: float) -> None:
        """Ask the worker to stop, and kill it only if it does not.

        A new process has empty caches, and may take seconds to start.
        """
        try:
            if self.alive:
                self._calls.write(worker.STOP)
                await self._wait(reply, grace_seconds)
        finally:
            if not reply.done():
                self.kill()

    def _cpu_seconds_used(self) -> float:
        with suppress(psutil.Error):
            times = self._process.cpu_times()
            return times.user + times.system
        return 0.0
