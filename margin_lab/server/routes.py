"""The addresses that the browser's script calls. They are answered before Streamlit sees them."""

import asyncio
import secrets
import zlib
from collections.abc import Coroutine, Iterator
from contextlib import aclosing, contextmanager
from functools import cache
from typing import Any, TypeVar

from cachetools import TTLCache, cached
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route, Router
from starlette.types import ASGIApp, Receive, Scope, Send

from core import InputError

from ..frames import documents
from ..frames import pages as frames
from ..workers.packing import Packed
from ..workers.pool import Busy
from ..workers.process import Failed
from . import network
from .server import Server
from .service import closing

Result = TypeVar("Result")

_JSON = "application/json"
_NO_STORE = {"Cache-Control": "no-store"}
_NO_SNIFF = {"X-Content-Type-Options": "nosniff"}
_FIRST_STOP = "x-margin-lab-first-stop"
"""Sent by deploy/nginx.conf, which can pass a request on to the replica that should have it."""


class Routes:
    """Middleware. Streamlit's own would compress every frame again, and ignore the base path."""

    def __init__(self, app: ASGIApp, server: Server) -> None:
        self._streamlit, self._server, self._service = app, server, server.service
        paths = {
            "/frame/{page:path}": (self._frame, ["GET"]),
            "/study/{page:path}": (self._study, ["POST", "DELETE"]),
            "/take/{page:path}/{what}": (self._take, ["GET"]),
            "/stage/assets/{name:path}": (self._asset, ["GET"]),
            "/stage/qr": (self._qr, ["GET"]),
            "/stage/address": (self._address, ["GET"]),
            "/stage/{page:path}": (self._stage, ["GET"]),
        }
        base = server.base_path
        self._own = tuple({f"{base}/{path.split('/')[1]}/" for path in paths})
        routes = [Route(base + path, end, methods=verbs) for path, (end, verbs) in paths.items()]
        self._router = Router(routes, redirect_slashes=False)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._streamlit(scope, receive, send)
        if not scope["path"].startswith(self._own):
            return await self._streamlit(scope, receive, send)
        try:
            return await self._router(scope, receive, send)
        except ClientDisconnect:
            return None
        except Busy:
            answer = JSONResponse({"busy": True}, 503, {"Retry-After": "1"})
        except Failed as failure:
            answer = JSONResponse({"error": str(failure)}, 500)
        except InputError as refusal:
            answer = JSONResponse({"error": str(refusal)}, 400)
        except HTTPException as error:
            answer = JSONResponse({"error": error.detail}, error.status_code, error.headers)
        answer.headers.update(_NO_STORE | _NO_SNIFF)
        return await answer(scope, receive, send)

    async def _frame(self, request: Request) -> Response:
        wanted = _read(request)
        order, first_stop = wanted.order, _FIRST_STOP in request.headers
        if study := frames.study_of(order):
            if first_stop:
                return Response(headers={"X-Accel-Redirect": "@studies"})
            frame, status = await _while_wanted(request, self._service.study_frame(study))
            ending = closing(wanted.head | {"study": status})
            return _send(request, frame, _JSON, _NO_STORE, ending)
        ending = closing(wanted.head)
        # A frame depends on its link and the release alone, so confirming a copy costs nothing.
        tag = f'W/"{self._server.release}-{zlib.crc32(ending):x}"'
        headers = {"ETag": tag, "Cache-Control": "no-cache", "X-Accel-Expires": "1"}
        if request.headers.get("if-none-match") == tag:
            return Response(status_code=304, headers=headers | _NO_SNIFF)
        if (kept := self._service.kept(order)) is None:
            # While nginx fills its cache, it hides a client's leaving.
            if first_stop and order.slow:
                return Response(headers={"X-Accel-Redirect": "@uncached"})
            kept = await _while_wanted(request, self._service.frame(order))
        return _send(request, kept, _JSON, headers, ending)

    async def _study(self, request: Request) -> Response:
        wanted = _read(request)
        if not (study := frames.study_of(wanted.order)):
            raise InputError("This view has no study to run.")
        ticket = request.query_params.get("ticket") or secrets.token_hex()
        if request.method == "DELETE":
            self._service.hall.studies.withdraw(study.study_key, ticket)
            return Response(status_code=204)
        return _Lines(
            self._service.follow(study, wanted.head, ticket), headers=_NO_STORE | _NO_SNIFF
        )

    async def _take(self, request: Request) -> Response:
        with _or_not_found():
            wanted = frames.takeaway(**request.path_params, query=request.query_params)
        made = await _while_wanted(request, self._service.takeaway(wanted))
        headers = {"Content-Disposition": f'attachment; filename="{wanted.filename}"'}
        return _send(request, made, wanted.media_type, headers | _NO_STORE)

    async def _stage(self, request: Request) -> Response:
        with _or_not_found():
            page = frames.find(request.path_params["page"])
        content = Packed.of(documents.stage_page(page.topic.title, page.options()).encode())
        return _send(request, content, "text/html", {"Cache-Control": "no-cache"})

    async def _asset(self, request: Request) -> Response:
        try:
            content, kind = await asyncio.to_thread(packed_asset, request.path_params["name"])
        except KeyError:
            raise HTTPException(404, "There is no such file. Reload the page.") from None
        return _send(request, content, kind, {"Cache-Control": "max-age=31536000, immutable"})

    async def _qr(self, request: Request) -> Response:
        code = await self._service.qr(request.query_params.get("text", ""))
        return _send(request, code, "image/svg+xml", {"Cache-Control": "max-age=3600"})

    async def _address(self, request: Request) -> Response:
        is_local = network.is_at_this_machine(request)
        hosts = network.local_hosts(self._server.address) if is_local else []
        on_loopback = is_local and network.is_loopback(self._server.address)
        return JSONResponse({"hosts": hosts, "loopback": on_loopback}, headers=_NO_STORE)


@cache
def packed_asset(name: str) -> tuple[Packed, str]:
    content, media_type = documents.asset(name)
    return Packed.of(content, level=6), media_type


class _Lines(StreamingResponse):
    """Closes its source as soon as the client has left, even between two lines."""

    media_type = "application/x-ndjson"
    body_iterator: Any

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with aclosing(self.body_iterator):
            await _while_wanted(Request(scope, receive), self.stream_response(send))


# Reading a link is most of a cached frame's cost. It is kept briefly, as lessons can be edited.
@cached(
    TTLCache(maxsize=1000, ttl=2),
    key=lambda request: (request.path_params["page"], request.scope["query_string"]),
)
def _read(request: Request) -> frames.Request:
    query = {name: text for name, text in request.query_params.items() if name != "ticket"}
    with _or_not_found():
        return frames.request(request.path_params["page"], query)


@contextmanager
def _or_not_found() -> Iterator[None]:
    try:
        yield
    except InputError as unknown:
        raise HTTPException(404, str(unknown)) from None


def _send(
    request: Request, content: Packed, kind: str, headers: dict[str, str], ending: bytes = b""
) -> Response:
    headers = headers | _NO_SNIFF | {"Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(content.plain(ending), 200, headers, kind)
    return Response(content.gzipped(ending), 200, headers | {"Content-Encoding": "gzip"}, kind)


async def _while_wanted(request: Request, work: Coroutine[Any, Any, Result]) -> Result:
    """The result of the work, which is cancelled if the client leaves first."""

    async def departure() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    working, leaving = asyncio.create_task(work), asyncio.create_task(departure())
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
    finally:
        leaving.cancel()
        if working.cancel():
            await asyncio.wait([working])
    if working.cancelled():
        raise ClientDisconnect
    return working.result()
