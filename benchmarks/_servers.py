"""The two servers that the benchmarks compare. Both read the dashboard's configuration."""

import argparse
import time
from contextlib import AbstractContextManager, suppress
from pathlib import Path

import psutil

from harness.server import LAUNCHER, STREAMLIT, Server, serve

_IDLE_SHARE = 0.05


def dashboard() -> AbstractContextManager[Server]:
    return serve(command=LAUNCHER)


def two_points() -> AbstractContextManager[Server]:
    return serve(command=(*STREAMLIT, str(Path(__file__).with_name("_two_points.py"))))


def options_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    about = "most seconds to wait for the server to fall idle before measuring"
    parser.add_argument("--settle", type=float, default=60, help=about)
    return parser


def settle(server: Server, patience: float) -> None:
    """Wait for the end of what a first visit starts in the background, such as the workers."""
    deadline = time.monotonic() + patience
    while time.monotonic() < deadline:
        before = _processor_seconds(server)
        time.sleep(1)
        if _processor_seconds(server) - before < _IDLE_SHARE:
            return


def _processor_seconds(server: Server) -> float:
    total = 0.0
    for process in server.processes():
        with suppress(psutil.NoSuchProcess):
            times = process.cpu_times()
            total += times.user + times.system
    return total
