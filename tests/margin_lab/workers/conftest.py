import asyncio

import pytest


@pytest.fixture(scope="module")
def run():
    """Runs a coroutine in the module's one event loop, with a limit on a hang."""
    with asyncio.Runner() as runner:
        yield lambda work: runner.run(asyncio.wait_for(work, 90))


@pytest.fixture
def until():
    async def wait(condition):
        while not condition():
            await asyncio.sleep(0.01)

    return wait
