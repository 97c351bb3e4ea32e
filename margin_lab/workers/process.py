"""The server's end of one worker process."""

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

Result = TypeVar("Result")
Ending = Callable[[], Awaitable[object]]

BUFFER_BYTES = 2**22
_LOOK_SECONDS = 0.05
_PATIENCE_SECONDS = 300
"""By the clock. It ends a call that hangs without using the processor."""

_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
# Not the idle class, in which a study gets no time at all on a busy machine.
_LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)


def command(module: str) -> list[str]:
    return [sys.executable, "-P", "-m", module]


def environment() -> dict[str, str]:
    """A worker finds the modules that the server finds, and its libraries start no threads."""
    return os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)}


class Failed(Exception):
    """A computation gave no result. Its text is fit for a page, and the details are in the log."""

    text = "The computation failed. Try again, or try other settings."

    def __str__(self) -> str:
        return self.text


class Overdue(Failed):
    text = "This takes too long to compute. Try smaller settings."


class Died(Failed):
    pass


class Process:
    """Makes one call at a time. Cancelling a call stops it, and the process can be used again."""

    def __init__(
        self, pid: int, calls: asyncio.StreamWriter, replies: asyncio.StreamReader, ended: Ending
    ) -> None:
        self._calls, self._replies, self.ended = calls, replies, ended
        self._usage = psutil.Process(pid)

    @classmethod
    async def spawn(cls) -> Self:
        """A new interpreter. A fork of the server would share its listening socket, and
        multiprocessing would run whichever page Streamlit has last made the main module."""
        pipe = asyncio.subprocess.PIPE
        child = await asyncio.create_subprocess_exec(
            *command(worker.__name__),
            stdin=pipe,
            stdout=pipe,
            limit=BUFFER_BYTES,
            env=environment(),
        )
        assert child.stdin
        assert child.stdout
        return await cls.greet(child.stdin, child.stdout, child.wait)

    @classmethod
    async def greet(
        cls, calls: asyncio.StreamWriter, replies: asyncio.StreamReader, ended: Ending
    ) -> Self:
        """Wait until a new worker gives its id. It may not be that of the process that was started:
        in a virtual environment on Windows, python.exe only launches the interpreter."""
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                pid = int.from_bytes(await replies.readexactly(worker.LENGTH_BYTES))
            return cls(pid, calls, replies, ended)
        except BaseException:
            calls.close()
            with suppress(ConnectionError):
                await ended()
            raise

    @property
    def alive(self) -> bool:
        return not (self._calls.is_closing() or self._replies.at_eof())

    def lower_priority(self) -> None:
        with suppress(psutil.Error, OSError):  # Some sandboxes allow no change of priority.
            self._usage.nice(_LOW_PRIORITY)

    def resident_bytes(self) -> int:
        with suppress(psutil.Error):
            return self._usage.memory_info().rss
        return 0

    def kill(self) -> None:
        self._calls.close()
        with suppress(psutil.NoSuchProcess):
            self._usage.kill()

    async def call(self, function: Callable[[], Result], seconds: float) -> Result:
        """The function's result or its InputError, within this much processor time."""
        self._calls.write(worker.encode(function))
        reply = asyncio.create_task(self._read())
        try:
            await self._wait(reply, seconds)
        finally:
            if not reply.done():
                await self._stop(reply, grace=min(max(1.0, seconds / 4), 5.0))
        if not reply.done():
            raise Overdue
        if not reply.result():
            raise Died
        outcome, value = pickle.loads(reply.result())
        if outcome == "returned":
            return value
        raise {"refused": value, "stopped": Overdue(), "failed": Failed()}[outcome]

    async def _read(self) -> bytes:
        try:
            length = int.from_bytes(await self._replies.readexactly(worker.LENGTH_BYTES))
            return await self._replies.readexactly(length)
        except (asyncio.IncompleteReadError, ConnectionError):
            self.kill()
            return b""

    async def _wait(self, reply: asyncio.Task[bytes], seconds: float) -> None:
        """Most calls end before the first look at the process, so they cost no look."""
        await asyncio.wait([reply], timeout=_LOOK_SECONDS)
        if reply.done():
            return
        most = self._processor_seconds() + seconds - _LOOK_SECONDS
        latest = time.monotonic() + _PATIENCE_SECONDS
        while not reply.done() and self._processor_seconds() < most and time.monotonic() < latest:
            await asyncio.wait([reply], timeout=_LOOK_SECONDS)

    async def _stop(self, reply: asyncio.Task[bytes], grace: float) -> None:
        """Ask first, since a new process has empty caches, and may take seconds to start."""
        try:
            if self.alive:
                self._calls.write(worker.STOP)
                await self._wait(reply, grace)
        finally:
            if not reply.done():
                self.kill()

    def _processor_seconds(self) -> float:
        with suppress(psutil.Error):
            return sum(self._usage.cpu_times()[:2])
        return 0.0
