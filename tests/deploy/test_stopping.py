"""SIGTERM ends the server and its workers, even in the middle of a study."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import aclosing, suppress
from importlib.metadata import packages_distributions
from unittest.mock import Mock
from urllib.parse import urlsplit

import psutil
import pytest
import streamlit as st

from harness import voting
from harness.server import HOST, LAUNCHER, ROOT, fetch, free_port, serve
from margin_lab.frames import documents
from margin_lab.server import server as server_module
from margin_lab.workers.environment import CAN_FORK


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def pinned(name):
    return {line.split("==")[0] for line in (ROOT / name).read_text().splitlines()}


@pytest.fixture
def slim_machine(tmp_path):
    """An environment with no programs on the path, where development packages do not import."""
    for_development = pinned("requirements-dev.txt") - pinned("requirements.txt")
    for module, owners in packages_distributions().items():
        if {owner.lower().replace("_", "-") for owner in owners} <= for_development:
            (tmp_path / f"{module}.py").write_text(f"raise ModuleNotFoundError(name={module!r})")
    assert (tmp_path / "hypothesis.py").exists()
    return {"PYTHONPATH": str(tmp_path), "PATH": str(tmp_path)}


def assert_all_end(processes):
    try:
        deadline = time.monotonic() + 60
        while any(map(is_alive, processes)):
            assert time.monotonic() < deadline
            time.sleep(0.05)
    finally:
        for process in filter(is_alive, processes):
            process.kill()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM.")
def test_sigterm_ends_an_open_study_and_vote_and_leaves_no_process_behind(slim_machine, visiting):
    async def terminate_during_a_study(visitor):
        code, key = await voting.new_room(server.url)
        async with (
            voting.lecturer(server.url, code, key, round=voting.new_round()),
            voting.phone(server.url, code) as phone,
            aclosing(visitor.study("variables?view=figure3&figure3_size=full", "a")) as lines,
        ):
            while not (await anext(lines)).get("charts"):
                pass
            processes = server.processes()
            phone.socket.transport.pause_reading()  # As if its screen were locked.
            server.process.terminate()
            last = [line async for line in lines][-1]["study"]
            assert await asyncio.to_thread(server.process.wait, 120) == 0
            phone.socket.transport.abort()
            return processes, last

    with serve(command=LAUNCHER, env=slim_machine) as server:
        processes, last = visiting(server.url, terminate_during_a_study)
        assert_all_end(processes)
        assert last["state"] == "stopped"
        assert "shutting down" in last["note"]
        assert "Traceback" not in server.log()
        # Streamlit's welcome, which would ask an outside service for an address, is not printed.
        assert f"On this machine:  {server.url}" in server.log()
        assert "You can now view" not in server.log()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM.")
def test_sigterm_ends_a_server_whose_client_has_stopped_reading():
    path = f"/stage/assets/{documents.asset_names()['plotly']}"
    with serve() as server, socket.socket() as client:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        client.connect((HOST, urlsplit(server.url).port))
        # Three copies are more than the system's buffers hold.
        client.sendall(3 * f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        assert client.recv(4096).startswith(b"HTTP/1.1 200")
        server.process.terminate()
        server.process.wait(60)
        assert "Traceback" not in server.log()


def test_a_request_to_stop_does_not_wait_for_the_first_workers(monkeypatch, capsys):
    received, handlers = [], {signal.SIGTERM: lambda number, _: received.append(number)}
    monkeypatch.setattr(
        server_module,
        "signal",
        Mock(SIGTERM=signal.SIGTERM, getsignal=handlers.get, signal=handlers.__setitem__),
    )
    monkeypatch.setenv("MARGIN_LAB_WORKERS", "1")
    monkeypatch.delenv("MARGIN_LAB_LAZY", raising=False)
    server = server_module.Server(st.get_option)

    async def start_and_stop():
        asyncio.get_running_loop().call_soon(lambda: handlers[signal.SIGTERM](signal.SIGTERM, None))
        async with server.lifespan(None):
            assert server.service.pools.light.closed

    asyncio.run(start_and_stop())
    assert received == [signal.SIGTERM]
    assert "On this machine" not in capsys.readouterr().out


@pytest.mark.parametrize("forked", [False, True] if CAN_FORK else [False])
def test_a_busy_worker_ends_with_a_server_that_is_killed(tmp_path, forked):
    script = f"""
import asyncio, functools
from tests.margin_lab.workers.work import mark_and_spin
from margin_lab.workers.pool import WorkerPool, PoolLimits
from margin_lab.workers.fork_server import ForkServer
from margin_lab.workers.process import WorkerProcess
call = functools.partial(mark_and_spin, {str(tmp_path / "busy")!r})
start_process = ForkServer(bool).fork if {forked} else WorkerProcess.spawn
limits = PoolLimits(max_workers=1, max_queue=1, cpu_seconds=1000, niceness=0)
asyncio.run(WorkerPool(limits, start_process=start_process).run(call))
"""
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT) as server:
        while server.poll() is None and not (tmp_path / "busy").exists():
            time.sleep(0.05)
        processes = psutil.Process(server.pid).children(recursive=True)
        server.kill()
        assert len(processes) == 1 + forked
        assert_all_end(processes)


@pytest.mark.skipif(not CAN_FORK, reason="Only there does the command load the kernels itself.")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_command_quietly_while_it_compiles(tmp_path, number):
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "MARGIN_LAB_LAZY": "0"}
    command = [*LAUNCHER, f"--server.port={free_port()}", "--server.headless=true"]
    with subprocess.Popen(command, cwd=ROOT, env=env, stderr=subprocess.PIPE) as launcher:
        while launcher.poll() is None and not any(tmp_path.rglob("*.nbc")):
            time.sleep(0.05)
        launcher.send_signal(number)
        assert launcher.communicate(timeout=60) == (None, b"")
        assert launcher.returncode == 0


@pytest.mark.skipif(not CAN_FORK, reason="Only there does the command load the kernels itself.")
@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 1), (signal.SIGTERM, 0)])
def test_the_command_serves_from_its_own_forks_and_a_signal_ends_them_all(number, status):
    """Streamlit's command is built on Click, which answers Ctrl+C with "Aborted!" and status 1."""
    with serve(command=LAUNCHER, env={"MARGIN_LAB_LAZY": "0"}) as server:
        assert '"sentence"' in fetch(f"{server.url}/frame/trees?seed=5")
        processes = server.processes()
        assert len(processes) > 2
        assert len({tuple(process.cmdline()) for process in processes}) == 1
        server.process.send_signal(number)
        assert server.process.wait(60) == status
        assert_all_end(processes)
        assert "Traceback" not in server.log()
