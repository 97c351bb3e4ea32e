"""Starts a server on a free loopback port, and stops it again."""

import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[1]
HOST = "127.0.0.1"
STREAMLIT = (sys.executable, "-m", "streamlit", "run")
DASHBOARD = (*STREAMLIT, str(ROOT / "app.py"))
LAUNCHER = (sys.executable, "-m", "margin_lab")
"""What `make run` and `margin-lab` run."""

SMALL = {"MARGIN_LAB_WORKERS": "1", "MARGIN_LAB_LAZY": "1"}
"""One worker for each kind of work, started when it is first needed."""

_START_SECONDS = 180
_STOP_SECONDS = 15
_WITHOUT_PROXY = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass(frozen=True)
class Server:
    """A running server. ``url`` is its home page, without a closing slash."""

    url: str
    process: subprocess.Popen[bytes]
    log_file: Path

    def log(self) -> str:
        return self.log_file.read_text(encoding="utf-8", errors="replace")

    def processes(self) -> list[psutil.Process]:
        """The server's process and all of its descendants."""
        try:
            main = psutil.Process(self.process.pid)
            return [main, *main.children(recursive=True)]
        except psutil.NoSuchProcess:
            return []


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return probe.getsockname()[1]


def fetch(url: str) -> str:
    with _WITHOUT_PROXY.open(url, timeout=_START_SECONDS) as response:
        return response.read().decode()


@contextmanager
def serve(
    *flags: str,
    command: Sequence[str] = DASHBOARD,
    base_path: str = "",
    cwd: Path = ROOT,
    env: Mapping[str, str] | None = None,
    small: bool = True,
    host: str = HOST,
    port: int = 0,
) -> Iterator[Server]:
    """Run the dashboard, or another ``command`` that takes Streamlit's ``flags``.

    Unless it is ``small``, it has the workers that a host gets. Give a ``port`` to restart on it.
    Replicas can share a port if each has its own loopback address as its ``host``.
    """
    port = port or free_port()
    env = {**(SMALL if small else {}), **(env or {})}
    own_flags = [f"--server.address={host}", f"--server.port={port}", "--server.headless=true"]
    if base_path:
        own_flags.append(f"--server.baseUrlPath={base_path}")
    url = f"http://{host}:{port}/{base_path}".rstrip("/")
    with running([*command, *own_flags, *flags], url, cwd=cwd, env=env) as server:
        yield server


@contextmanager
def running(
    command: Sequence[str], url: str, *, cwd: Path = ROOT, env: Mapping[str, str] | None = None
) -> Iterator[Server]:
    """Run a command, and wait until Streamlit's health check answers under ``url``."""
    with tempfile.TemporaryDirectory() as folder:
        log_file = Path(folder, "server.log")
        with log_file.open("wb") as log:
            process = subprocess.Popen(
                command,
                cwd=cwd,
                env={**os.environ, **(env or {})},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        server = Server(url, process, log_file)
        try:
            _await_health(server)
            yield server
        finally:
            _stop(server)


def _await_health(server: Server) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while server.process.poll() is None and time.monotonic() < deadline:
        try:
            fetch(f"{server.url}/_stcore/health")
        except OSError:
            time.sleep(0.05)
        else:
            return
    raise RuntimeError(f"No server came up at {server.url}:\n{server.log()}")


def _stop(server: Server) -> None:
    """The workers get the signal too: on a busy machine their low priority makes them slow."""
    processes = server.processes() if server.process.poll() is None else []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.terminate()
    with suppress(subprocess.TimeoutExpired):
        server.process.wait(_STOP_SECONDS)
    _, survivors = psutil.wait_procs(processes, timeout=0.5)
    for process in survivors:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    server.process.wait()
