"""The servers that the benchmarks compare: the dashboard, and a minimal Streamlit app."""

import argparse
import time
from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from pathlib import Path

import psutil

from harness.server import LAUNCHER, ROOT, STREAMLIT, Server, serve

MAIN_PAGES = ("margins", "histogram", "near_far", "trees", "rates")

_IDLE_SHARE = 0.05
"""A server counts as idle once it uses less than this share of one core."""

_POLL_SECONDS = 0.5


def dashboard(*, workers: int | None = None, clone: Path = ROOT) -> AbstractContextManager[Server]:
    """The dashboard of this or another ``clone``, by default with the workers that a host gets."""
    env = {"MARGIN_LAB_WORKERS": str(workers)} if workers else {}
    return serve(command=LAUNCHER, small=False, cwd=clone, env=env)


def two_points() -> AbstractContextManager[Server]:
    return serve(command=(*STREAMLIT, str(Path(__file__).with_name("_two_points.py"))))


def megabytes(processes: Iterable[psutil.Process]) -> float:
    """Their proportional set size, in which a shared page counts once. It needs Linux."""
    total = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total / 1e6


def options_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    about = "most seconds to wait for the server to fall idle before measuring"
    parser.add_argument("--idle-timeout", type=float, default=20, help=about)
    return parser


def add_baseline_option(parser: argparse.ArgumentParser) -> None:
    about = "a clone at another commit, whose server is measured too"
    parser.add_argument("--baseline", type=Path, metavar="FOLDER", help=about)


def wait_for_idle(server: Server, timeout: float) -> None:
    """Wait for the end of what a first visit starts in the background, such as the workers."""
    deadline = time.monotonic() + timeout
    while time.monotonic() < deadline:
        before = processor_seconds(server)
        time.sleep(_POLL_SECONDS)
        if processor_seconds(server) - before < _POLL_SECONDS * _IDLE_SHARE:
            return


def processor_seconds(server: Server) -> float:
    total = 0.0
    for process in server.processes():
        with suppress(psutil.NoSuchProcess):
            times = process.cpu_times()
            total += times.user + times.system
    return total
