"""Has the workers build what the routes ask for, each thing in its own lane."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import orjson

from core import InputError
from core.kernels import warm_up

from ..frames import documents
from ..frames import pages as frames
from ..frames.frame_key import Order
from ..frames.pages import AnyOrder, AnyTakeaway
from ..frames.view_page import Takeaway
from ..workers.packing import Packed
from ..workers.pool import Busy
from ..workers.pools import Hall, Size
from ..workers.process import Failed
from ..workers.rows import call_with
from ..workers.studies import Run

_WARMING_PAGES = ("histogram", "trees", "margins")
_HEARTBEAT_SECONDS = 15
"""A stream is never silent for longer, or a proxy might close it."""


def _prepare() -> None:
    """Load the kernels, and what the libraries import only when they are first used."""
    warm_up()
    try:
        for page in _WARMING_PAGES:
            frames.request(page, {}).order.build()
    except Exception:
        logging.getLogger("margin_lab").exception("A first frame failed.")


def _packed(
    build: Callable[..., bytes], batches: Sequence[bytes] = (), chunks: int | None = None
) -> Packed:
    return Packed.of(call_with(build, batches, chunks))


def _unclosed(order: AnyOrder, batches: Sequence[bytes]) -> Packed:
    return Packed.of(call_with(order.build, batches).rstrip().removesuffix(b"}"))


def closing(keys: dict[str, Any]) -> bytes:
    """What adds these keys to a frame from the service, and closes its JSON object."""
    return b"," + orjson.dumps(keys)[1:]


class Service:
    """Its methods raise Busy, Failed, or the InputError of what they build."""

    def __init__(self, size: Size) -> None:
        self.hall = Hall(size, _prepare)
        self._lazy = size.lazy

    def kept(self, order: AnyOrder) -> Packed | None:
        return self.hall.results.kept(order)

    async def frame(self, order: AnyOrder, run: Run | None = None) -> Packed:
        """A frame that awaits its `closing`. A study's frame shows the rows that it has now."""
        batches = run.batches if run else ()
        if run and run.done:
            assert isinstance(order, Order)
            order = replace(order, chunks=run.done)
        build = partial(_unclosed, order, batches)

        async def compute() -> Packed:
            if batches or order.slow:
                return await (self.hall.refine if order.refines else self.hall.heavy.run)(build)
            assert isinstance(order, Order)
            return await self.hall.quickly(build, kind=(order.page, order.key))

        return await self.hall.results.get(order, compute)

    async def study_frame(self, order: Order) -> tuple[Packed, dict[str, Any]]:
        """The frame of the rows kept, and the study's status when it had just those rows."""
        run = self.hall.studies.find(order.study_key)
        if run.state != "finished" and not self._lazy:
            self.hall.long.grow(1)  # It is then ready by the time that Run is pressed.
        status = self._status(run)
        return await self.frame(order, run), status

    async def takeaway(self, wanted: AnyTakeaway) -> Packed:
        """A study's file holds as many chunks as its order names, or else all that are done."""
        batches: Sequence[bytes] = ()
        chunks = None
        if isinstance(wanted, Takeaway) and wanted.needs_rows:
            run = self.hall.studies.find(wanted.order.study_key)
            batches, chunks = run.batches, wanted.order.chunks or run.done
            if chunks > run.done:
                raise InputError("The server no longer has these results. Reload, and press Run.")
            wanted = replace(wanted, order=replace(wanted.order, chunks=chunks))
        lane = self.hall.files if wanted.what == "file" else self.hall.heavy
        build = partial(_packed, wanted.build, batches, chunks)
        return await self.hall.results.get(wanted, lambda: lane.run(build))

    async def qr(self, text: str) -> Packed:
        build = partial(_packed, partial(documents.qr, text))
        return await self.hall.results.get(("qr", text), lambda: self.hall.quickly(build, "qr"))

    async def follow(self, order: Order, head: dict[str, Any], ticket: str) -> AsyncIterator[bytes]:
        """Lines of JSON, until the study ends or the ticket is withdrawn."""
        shown = None
        with self.hall.studies.listen(order.study_key, order.study, ticket) as (run, listener):
            while True:
                listener.news.clear()
                status = self._status(run)
                if listener.withdrawn and run.active:
                    status |= {"state": "stopped", "place": 0, "note": "It goes on for others."}
                is_last = listener.withdrawn or not run.active
                line = orjson.dumps({"study": status})
                if status["done"] != shown and (run.done or is_last):
                    try:
                        picture = await self.frame(order, run)
                    except (Busy, Failed) as error:
                        if isinstance(error, Busy) and not self.hall.heavy.closed:
                            await asyncio.sleep(1)
                            continue
                        note = str(error) or run.note
                        status |= {"state": "stopped", "done": shown or 0, "note": note}
                        yield orjson.dumps({"study": status}) + b"\n"
                        return
                    line = picture.plain(closing(head | {"study": status}))
                    shown = status["done"]
                yield line + b"\n"
                if is_last:
                    return
                with suppress(TimeoutError):
                    await asyncio.wait_for(listener.news.wait(), _HEARTBEAT_SECONDS)

    def _status(self, run: Run) -> dict[str, Any]:
        place = self.hall.studies.place(run)
        return {"state": run.state, "done": run.share, "place": place, "note": run.note}
