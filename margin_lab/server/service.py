"""Has the workers build what the routes ask for, each thing in its own pool, through the cache.

A frame is cached as an open JSON object: one that lacks its last brace. Each answer completes it
with `closing_keys`, so links that differ only in their notices or spelling share one entry.
"""

import asyncio
import logging
import math
import time
from collections.abc import AsyncGenerator, Callable, Coroutine, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import orjson

from core import InputError, pausing
from core.kernels import warm_up

from ..frames import documents, pages
from ..frames.frame_key import FrameKey
from ..frames.homework.download import HomeworkFile
from ..frames.lecture_file import LectureFile
from ..frames.pages import AnyDownload, AnyFrameKey
from ..frames.view_page import Download
from ..workers.fair_queue import Job
from ..workers.partial_gzip import PartialGzip
from ..workers.pool import PoolBusy
from ..workers.pools import Capacity, WorkerPools
from ..workers.process import WorkerError
from ..workers.studies import StudyRun
from ..workers.study_rows import call_with_rows

_WARM_UP_PAGES = ("histogram", "trees", "margins")
_STATUS_SECONDS = 15
"""A study's status is sent again after this long, since its place in the queue may have changed."""
_RETRY_SECONDS = 1
_NOTICE_SECONDS = 1
"""A page is told after this long that its frame is still queued."""
_TURN_SECONDS = 1.5
"""The processor time after which a curve gives up its worker, once it has its next row. The
costliest rows take about 3 s."""
_MAX_SECONDS_IN_TURNS = 60
"""A frame that has been awaited for longer is finished in one turn. In a crowd, what one turn has
done may be dropped before the next."""


class NotReady(Exception):
    """The frame is ``queued``, or has had a turn and needs another. Ask again, with ``waited``."""

    def __init__(self, job: Job, *, queued: bool) -> None:
        self.waited = time.monotonic() - job.since
        self.queued = queued


class ResultsLost(InputError):
    """A file was to hold more of a study than the server has, as after a restart."""


class _TurnOver(Exception):
    """A worker has paused the frame, and holds what it has done."""


def closing_keys(keys: dict[str, Any]) -> bytes:
    """The bytes that add these keys to an open frame, and close its JSON object."""
    return b"," + orjson.dumps(keys).removeprefix(b"{")


class Service:
    """Its methods raise PoolBusy, a WorkerError, or the InputError of what they build."""

    def __init__(self, capacity: Capacity) -> None:
        self.pools = WorkerPools(capacity, prepare=prepare_worker)
        self._lazy = capacity.lazy

    def cached_frame(self, frame_key: AnyFrameKey) -> PartialGzip | None:
        return self.pools.results.cached(frame_key)

    async def frame(
        self, frame_key: AnyFrameKey, run: StudyRun | None = None, *, waited: float | None = None
    ) -> PartialGzip:
        """The open frame. For a study, it shows the rows that ``run`` has now.

        A caller who says how many seconds it has ``waited`` for this frame keeps its place in the
        queue, and gets NotReady in place of a long silence.
        """
        batches = run.batches if run else ()
        if run and run.chunks_done:
            assert isinstance(frame_key, FrameKey)
            frame_key = replace(frame_key, chunks=run.chunks_done)
        job = Job(
            key=frame_key,
            # A page that has waited is at rest, and should not queue behind those that drag.
            kind=(frame_key.kind, bool(waited) and getattr(frame_key, "draft", None) == 0),
            affinity=frame_key.affinity,
            since=time.monotonic() - (waited or 0),
        )
        run_in_pool = self.pools.slow.run if batches or frame_key.slow else self.pools.run_light

        async def take_turn() -> PartialGzip:
            may_pause = time.monotonic() - job.since < _MAX_SECONDS_IN_TURNS
            seconds = _TURN_SECONDS if may_pause else math.inf
            frame = await run_in_pool(partial(_build_open_frame, frame_key, batches, seconds), job)
            if frame is None:
                raise _TurnOver
            return frame

        while True:
            result = self.pools.results.get(frame_key, take_turn)
            try:
                return await (result if waited is None else self._unless_queued(job, result))
            except _TurnOver:
                if waited is not None:
                    raise NotReady(job, queued=False) from None

    async def _unless_queued(
        self, job: Job, result: Coroutine[Any, Any, PartialGzip]
    ) -> PartialGzip:
        """The result, or NotReady. A computation that has started is never given up."""
        task = asyncio.create_task(result)
        try:
            while True:
                await asyncio.wait([task], timeout=_NOTICE_SECONDS)
                if task.done():
                    return task.result()
                if self.pools.is_behind_others(job):
                    raise NotReady(job, queued=True)
        finally:
            task.cancel()

    async def study_frame(
        self, frame_key: FrameKey, *, waited: float | None = None
    ) -> tuple[PartialGzip, dict[str, Any]]:
        """The open frame of a study's kept rows, and its status when it had just those rows."""
        run = self.pools.studies.find(frame_key.study_key)
        if run.state != "finished" and not self._lazy:
            self.pools.long_running.grow(at_least=1)  # So that it is ready when Run is pressed.
        status = self._status(run)
        return await self.frame(frame_key, run, waited=waited), status

    async def download(self, download: AnyDownload | LectureFile | HomeworkFile) -> PartialGzip:
        """The file. That of a study holds as many chunks as its key names, or all that are done."""
        batches: Sequence[bytes] = ()
        chunks = None
        if isinstance(download, Download) and download.needs_rows:
            run = self.pools.studies.find(download.frame_key.study_key)
            batches = run.batches
            chunks = download.frame_key.chunks or run.chunks_done
            if chunks > run.chunks_done:
                raise ResultsLost(
                    "The server has lost these results, so only the picture can be saved. "
                    "Close this box and press Run to compute them again."
                )
            download = replace(download, frame_key=replace(download.frame_key, chunks=chunks))
        pool = self.pools.files if download.kind == "file" else self.pools.slow
        build = partial(_build_compressed, download.build, batches, chunks)
        affinity = download.frame_key.affinity if isinstance(download, Download) else None
        job = Job(kind=download.kind, affinity=affinity)
        return await self.pools.results.get(download, partial(pool.run, build, job))

    async def qr_code(self, text: str) -> PartialGzip:
        build = partial(_build_compressed, partial(documents.qr, text))
        job = Job(key=("qr", text), kind="qr")
        return await self.pools.results.get(job.key, partial(self.pools.run_light, build, job))

    async def stream_study(
        self, frame_key: FrameKey, head: dict[str, Any], ticket: str
    ) -> AsyncGenerator[bytes, None]:
        """Run or join a study, and yield lines of JSON until it ends or the ticket is withdrawn.

        Every line has the study's status. If there are new rows, it is a whole frame with ``head``.
        """
        share_shown = None
        listening = self.pools.studies.listen(frame_key.study_key, frame_key.study, ticket)
        with listening as (run, listener):
            while True:
                listener.updated.clear()
                status = self._status(run)
                if listener.withdrawn and run.active:
                    status |= {"state": "stopped", "place": 0, "note": "It goes on for others."}
                is_last_line = listener.withdrawn or not run.active
                line = orjson.dumps({"study": status})
                if status["done"] != share_shown and (run.chunks_done or is_last_line):
                    try:
                        frame = await self.frame(frame_key, run)
                    except (PoolBusy, WorkerError) as error:
                        if isinstance(error, PoolBusy) and not self.pools.slow.closed:
                            await asyncio.sleep(_RETRY_SECONDS)
                            continue
                        # No picture can be drawn, so the status claims only what is on screen.
                        note = str(error) or run.note
                        status |= {"state": "stopped", "done": share_shown or 0, "note": note}
                        yield orjson.dumps({"study": status}) + b"\n"
                        return
                    line = frame.plain(closing_keys(head | {"study": status}))
                    share_shown = status["done"]
                yield line + b"\n"
                if is_last_line:
                    return
                with suppress(TimeoutError):
                    await asyncio.wait_for(listener.updated.wait(), _STATUS_SECONDS)

    def _status(self, run: StudyRun) -> dict[str, Any]:
        position = self.pools.studies.queue_position(run)
        return {"state": run.state, "done": run.share_done, "place": position, "note": run.note}


# The functions below run in workers.


def prepare_worker() -> None:
    """Load the kernels, and what the libraries import only when they are first used."""
    warm_up()
    try:
        for page in _WARM_UP_PAGES:
            pages.request(page, {}).frame_key.build()
    except Exception:
        logging.getLogger("margin_lab").exception("A first frame failed.")


def _build_compressed(
    build: Callable[..., bytes], batches: Sequence[bytes] = (), chunks: int | None = None
) -> PartialGzip:
    return PartialGzip.of(call_with_rows(build, batches, chunks))


def _build_open_frame(
    frame_key: AnyFrameKey, batches: Sequence[bytes], turn_seconds: float
) -> PartialGzip | None:
    """None if the frame needs another turn."""
    try:
        with pausing.pause_after(turn_seconds):
            frame = call_with_rows(frame_key.build, batches)
    except pausing.Paused:
        return None
    return PartialGzip.of(frame.rstrip().removesuffix(b"}"))
