"""SIGTERM ends the server and its study workers, even in the middle of a study."""

import asyncio
import sys
from contextlib import suppress

import psutil
import pytest

from harness.client import visit
from harness.server import LAUNCHER, serve
from ui.limits import STUDY_WORKERS


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM.")
def test_sigterm_leaves_no_process_behind():
    async def terminate_during_a_study(server):
        async with visit(server.url, "variables?view=figure3") as client:
            await client.click("Run")
            while len(server.processes()) <= 1 + STUDY_WORKERS:
                await client.poll()
            await client.poll()
            family = server.processes()
            server.process.terminate()
            return family

    with serve(command=LAUNCHER) as server:
        family = asyncio.run(terminate_during_a_study(server))
        try:
            assert server.process.wait(120) == 0
            psutil.wait_procs(list(filter(is_alive, family)), timeout=2)
            assert list(filter(is_alive, family)) == []
            assert "Traceback" not in server.log()
        finally:
            for process in filter(is_alive, family):
                process.kill()
