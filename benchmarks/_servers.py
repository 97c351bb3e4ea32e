"""The servers that the benchmarks compare: the dashboard, an earlier one, and a minimal app."""

import argparse
import io
import subprocess
import tarfile
import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

import psutil

from harness.server import LAUNCHER, ROOT, STREAMLIT, Server, serve

RERUN_COMMIT = "2446a9b"
"""The last release in which every move was a rerun of a Streamlit script."""

MAIN_PAGES = ("margins", "histogram", "near_far", "trees", "rates")

_IDLE_SHARE = 0.05


def dashboard() -> AbstractContextManager[Server]:
    return serve(command=LAUNCHER, small=False)


@contextmanager
def rerun_source() -> Iterator[Path]:
    archive = subprocess.check_output(["git", "archive", RERUN_COMMIT], cwd=ROOT)
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(folder, filter="data")
        yield Path(folder)


@contextmanager
def rerun_dashboard() -> Iterator[Server]:
    with rerun_source() as folder, serve(command=LAUNCHER, cwd=folder) as server:
        yield server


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
    parser.add_argument("--settle", type=float, default=20, help=about)
    return parser


def settle(server: Server, patience: float) -> None:
    """Wait for the end of what a first visit starts in the background, such as the workers."""
    deadline = time.monotonic() + patience
    while time.monotonic() < deadline:
        before = _processor_seconds(server)
        time.sleep(0.5)
        if _processor_seconds(server) - before < 0.5 * _IDLE_SHARE:
            return


def _processor_seconds(server: Server) -> float:
    total = 0.0
    for process in server.processes():
        with suppress(psutil.NoSuchProcess):
            times = process.cpu_times()
            total += times.user + times.system
    return total
