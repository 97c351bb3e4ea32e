"""Shared computations, the cache, and the compression of what it keeps."""

import asyncio
import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import core
from margin_lab.workers.partial_gzip import PartialGzip
from margin_lab.workers.result_cache import ResultCache


class Computation:
    def __init__(self):
        self.started = self.cancelled = 0
        self.gate = asyncio.Event()

    async def __call__(self):
        self.started += 1
        try:
            await self.gate.wait()
        except asyncio.CancelledError:
            self.cancelled += 1
            raise
        return b"result"


@pytest.mark.parametrize(("leaving", "started", "cancelled"), [(0, 1, 0), (2, 1, 0), (3, 2, 1)])
def test_equal_requests_share_work_until_all_of_them_leave(run, leaving, started, cancelled):
    results, compute = ResultCache(max_bytes=10**6), Computation()

    async def scenario():
        callers = [asyncio.create_task(results.get("key", compute)) for _ in range(3)]
        await asyncio.sleep(0.01)
        for caller in callers[:leaving]:
            caller.cancel()
        await asyncio.sleep(0.01)
        compute.gate.set()
        return {*await asyncio.gather(*callers[leaving:]), await results.get("key", compute)}

    assert run(scenario()) == {b"result"}
    assert (compute.started, compute.cancelled) == (started, cancelled)


def test_an_error_is_not_kept(run):
    async def refuse():
        raise core.InputError("No.")

    results = ResultCache(max_bytes=10**6)
    with pytest.raises(core.InputError, match="No"):
        run(results.get("key", refuse))
    assert run(results.get("key", lambda: asyncio.sleep(0, b"yes"))) == b"yes"


def test_the_cache_keeps_what_was_used_last_within_its_bytes(run):
    results = ResultCache(max_bytes=10**6)
    for key in range(50):
        run(results.get(key, lambda: asyncio.sleep(0, bytes(10**5))))
        assert results.cached(0)
    assert len(run(results.get("large", lambda: asyncio.sleep(0, bytes(2 * 10**6))))) == 2 * 10**6
    assert [key for key in (*range(50), "large") if results.cached(key)] == [0, *range(42, 50)]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.binary(), st.integers(0, 5000), st.binary(), st.integers(0, 5000))
def test_gzip_reads_a_packed_start_with_any_ending(start, times, ending, endings):
    packed, ending = PartialGzip.of(start * times), ending * endings
    assert gzip.decompress(packed.gzipped(ending)) == packed.plain(ending) == start * times + ending
