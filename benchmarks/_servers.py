"""The servers that the benchmarks compare: the dashboard, and a minimal Streamlit app."""

import argparse
import time
from contextlib import AbstractContextManager, suppress
from pathlib import Path

import psutil

from harness.server import LAUNCHER, STREAMLIT, Server, serve

MAIN_PAGES = ("margins", "histogram", "near_far", "trees", "rates")

_IDLE_SHARE = 0.05
"""A server counts as idle once it uses less than this share of one core."""

_POLL_SECONDS = 0.5


def dashboard() -> AbstractContextManager[Server]:
    return serve(command=LAUNCHER, small=False)


def two_points() -> AbstractContextManager[Server]:
    return serve(command=(*STREAMLIT, str(Path(__file__).with_name("_two_points.py"))))


def megabytes(server: Server) -> float:
    """The resident sets of a server and its workers. A library that they share counts in each."""
    total = 0
    for process in server.processes():
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 1e6


def options_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    about = "most seconds to wait for the server to fall idle before measuring"
    parser.add_argument("--idle-timeout", type=float, default=20, help=about)
    return parser


def wait_for_idle(server: Server, timeout: float) -> None:
    """Wait for the end of what a first visit starts in the background, such as the workers."""
    deadline = time.monotonic() + timeout
    while time.monotonic() < deadline:
        before = _processor_seconds(server)
        time.sleep(_POLL_SECONDS)
        if _processor_seconds(server) - before < _POLL_SECONDS * _IDLE_SHARE:
            return


def _processor_seconds(server: Server) -> float:
    total = 0.0
    for process in server.processes():
        with suppress(psutil.NoSuchProcess):
            times = process.cpu_times()
            total += times.user + times.system
    return total
