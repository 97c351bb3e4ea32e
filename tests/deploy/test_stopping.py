"""SIGTERM ends the server and its study workers, even in the middle of a study."""

import asyncio
import sys
from contextlib import suppress
from importlib.metadata import packages_distributions

import psutil
import pytest

from harness.client import visit
from harness.server import LAUNCHER, ROOT, serve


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


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM.")
def test_sigterm_leaves_no_process_behind(slim_machine):
    async def terminate_during_a_study(server):
        async with visit(server.url, "variables?view=figure3") as client:
            await client.click("Run")
            while not any(bar.value for bar in client.shown("progress")):
                assert client.is_polling, "The study ended before it was seen to run."
                await client.poll()
            family = server.processes()
            server.process.terminate()
            return family

    with serve(command=LAUNCHER, env=slim_machine) as server:
        family = asyncio.run(terminate_during_a_study(server))
        try:
            assert server.process.wait(120) == 0
            psutil.wait_procs(list(filter(is_alive, family)), timeout=2)
            assert list(filter(is_alive, family)) == []
            assert "Traceback" not in server.log()
        finally:
            for process in filter(is_alive, family):
                process.kill()
