"""The program of a worker process: it makes one call after another for the server.

It first writes its process id. Calls then come on standard input and replies leave on standard
output, as pickles, each after its length. The input's end ends the process, so no worker outlives
a server that is killed.
"""

import _thread
import logging
import os
import pickle
import queue
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Any, BinaryIO, Literal

from core import InputError
from core.integrals.derived_tables import clear_tables

from . import memory

STDIN, STDOUT = 0, 1
LENGTH_BYTES = 8
STOP = bytes(LENGTH_BYTES)
"""An empty message, which asks the worker to abandon its current call."""

Outcome = Literal["returned", "refused", "failed", "stopped"]
"""A reply is a pair: its outcome, and the result or InputError if there is one."""

_OWN_PACKAGES = ("core", "margin_lab")
_INTERRUPT_SECONDS = 0.003
"""A stop is tried again at this interval, until it finds the call in code that may be stopped."""
_IDLE_SECONDS = 1
"""After this long without a call, free memory is given back. A busy worker would take it again."""
KEEP_TABLES_SECONDS = 60
"""A worker that stays idle for this much longer also drops its derived tables."""


def encode(value: object) -> bytes:
    """A message: the length of the value's pickle, and then the pickle."""
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    return len(data).to_bytes(LENGTH_BYTES) + data


class _Stopped(BaseException):
    """Raised inside a call to stop it. It is no Exception, so that the call cannot catch it."""


class _Worker:
    def __init__(self) -> None:
        self._calls: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._busy = False
        self._stop_requested = False

    def listen(self, messages: BinaryIO) -> None:
        """Read the server's messages. This runs in a thread, so that one can arrive in a call."""
        with suppress(ConnectionError):
            while length := messages.read(LENGTH_BYTES):
                if length != STOP:
                    self._busy = True
                    self._stop_requested = False
                    self._calls.put(messages.read(int.from_bytes(length)))
                    continue
                self._stop_requested = True
                while self._busy:
                    _thread.interrupt_main()
                    time.sleep(_INTERRUPT_SECONDS)
        os._exit(0)

    def interrupt(self, _signal: int, frame: FrameType | None) -> None:
        """The handler of SIGINT, which stops the current call if the server has asked for that.

        It stops only our own code, since a library or an import may not survive being left half
        done. A terminal's Ctrl+C comes here too, and is left to the server.
        """
        if not self._stop_requested or frame is None:
            return
        stack = [caller for caller, _ in traceback.walk_stack(frame)]
        if not any(caller.f_code is _reply_to.__code__ for caller in stack):
            return  # The call has not begun, since the worker is still giving memory back.
        modules = [caller.f_globals.get("__name__", "") for caller in stack]
        innermost = modules[0]
        in_own_code = innermost != __name__ and innermost.partition(".")[0] in _OWN_PACKAGES
        if in_own_code and "importlib._bootstrap" not in modules:
            self._stop_requested = False
            raise _Stopped

    def serve(self, replies: BinaryIO) -> None:
        while True:
            reply = _reply_to(self._next_call())
            self._busy = False
            replies.write(reply)
            replies.flush()

    def _next_call(self) -> bytes:
        with suppress(queue.Empty):
            return self._calls.get(timeout=_IDLE_SECONDS)
        memory.release_free_heap()
        with suppress(queue.Empty):
            return self._calls.get(timeout=KEEP_TABLES_SECONDS)
        clear_tables()
        memory.release_free_heap()
        return self._calls.get()


def _reply_to(message: bytes) -> bytes:
    """Make the pickled call, and encode its outcome."""

    def reply(outcome: Outcome, value: Any = None) -> bytes:
        return encode((outcome, value))

    try:
        call: Callable[[], Any] = pickle.loads(message)
        return reply("returned", call())
    except _Stopped:
        return reply("stopped")
    except InputError as error:
        return reply("refused", error)
    except Exception:
        logging.getLogger("margin_lab").exception("A computation failed.")
        return reply("failed")


def main() -> None:
    worker = _Worker()
    signal.signal(signal.SIGINT, worker.interrupt)
    messages = os.fdopen(os.dup(STDIN), "rb")
    replies = os.fdopen(os.dup(STDOUT), "wb")
    # What a computation prints goes to the log, and what it reads is empty.
    os.dup2(os.open(os.devnull, os.O_RDONLY), STDIN)
    os.dup2(sys.stderr.fileno(), STDOUT)
    replies.write(os.getpid().to_bytes(LENGTH_BYTES))
    replies.flush()
    threading.Thread(target=worker.listen, args=(messages,), daemon=True).start()
    worker.serve(replies)


if __name__ == "__main__":
    main()
