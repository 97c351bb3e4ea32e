import asyncio

import pytest

from harness.stage import connect


@pytest.fixture
def visiting():
    """Runs ``scene(visitor)`` against the server at a URL."""

    async def visit(url, scene):
        async with connect(url) as visitor:
            return await scene(visitor)

    return lambda url, scene: asyncio.run(visit(url, scene))


@pytest.fixture
def get(visiting):
    """The response from a path on the server at a URL, and its body."""

    def fetch(url, path, **options):
        async def scene(visitor):
            response = await visitor.get(path, **options)
            return response, await response.text()

        return visiting(url, scene)

    return fetch
