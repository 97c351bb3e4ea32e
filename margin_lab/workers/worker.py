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

LENGTH_BYTES = 8
STOP = bytes(LENGTH_BYTES)
"""An empty message, which asks the worker to give up the call in hand."""

Outcome = Literal["returned", "refused", "failed", "stopped"]

_OWN_PACKAGES = ("core", "margin_lab")


def encode(value: object) -> bytes:
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    return len(data).to_bytes(LENGTH_BYTES) + data


class _Stopped(BaseException):
    pass


class _Worker:
    def __init__(self) -> None:
        self._calls: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._busy = self._unwanted = False

    def listen(self, messages: BinaryIO) -> None:
        """Runs in a thread, so that it hears the server during a call."""
        with suppress(ConnectionError):
            while head := messages.read(LENGTH_BYTES):
                if head != STOP:
                    self._busy, self._unwanted = True, False
                    self._calls.put(messages.read(int.from_bytes(head)))
                    continue
                self._unwanted = True
                while self._busy:
                    _thread.interrupt_main()
                    time.sleep(0.003)
        os._exit(0)

    def interrupt(self, _signal: int, frame: FrameType | None) -> None:
        """Stop only in our own code: a library or an import may not survive being left half done.

        A terminal's Ctrl+C comes here too, and is left to the server.
        """
        if not self._unwanted or frame is None:
            return
        stack = [one.f_globals.get("__name__", "") for one, _ in traceback.walk_stack(frame)]
        computing = stack[0] != __name__ and stack[0].partition(".")[0] in _OWN_PACKAGES
        if computing and "importlib._bootstrap" not in stack:
            self._unwanted = False
            raise _Stopped

    def serve(self, replies: BinaryIO) -> None:
        while True:
            reply = _answer(self._calls.get())
            self._busy = False
            replies.write(reply)
            replies.flush()


def _answer(message: bytes) -> bytes:
    def reply(outcome: Outcome, value: Any = None) -> bytes:
        return encode((outcome, value))

    try:
        call: Callable[[], Any] = pickle.loads(message)
        return reply("returned", call())
    except _Stopped:
        return reply("stopped")
    except InputError as refusal:
        return reply("refused", refusal)
    except Exception:
        logging.getLogger("margin_lab").exception("A computation failed.")
        return reply("failed")


def main() -> None:
    worker = _Worker()
    signal.signal(signal.SIGINT, worker.interrupt)
    messages, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What a computation prints goes to the log, and what it reads is empty.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(sys.stderr.fileno(), 1)
    replies.write(os.getpid().to_bytes(LENGTH_BYTES))
    replies.flush()
    threading.Thread(target=worker.listen, args=(messages,), daemon=True).start()
    worker.serve(replies)


if __name__ == "__main__":
    main()
