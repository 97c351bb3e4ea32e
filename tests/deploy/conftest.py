import asyncio

import pytest

from harness.stage import connect


@pytest.fixture
def visiting():
    """Runs ``scenario(visitor)`` against the server at a URL."""

    async def visit(url, scenario):
        async with connect(url) as visitor:
            return await scenario(visitor)

    return lambda url, scenario: asyncio.run(visit(url, scenario))


@pytest.fixture
def get(visiting):
    """The response from a path on the server at a URL, and its body."""

    def fetch(url, path, **options):
        async def scenario(visitor):
            response = await visitor.get(path, **options)
            return response, await response.text()

        return visiting(url, scenario)

    return fetch
