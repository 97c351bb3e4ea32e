"""The addresses that the browser's script calls. They are answered before Streamlit sees them.

- /frame/<page>?<link> gives a frame, as JSON. A request with the header X-Margin-Lab-Waited may get
  status 202 and the seconds that it has waited, and is then repeated with those in the header.
- /study/<page>?<link>&ticket=… runs a study and streams its frames (POST), or stops it (DELETE).
  Blank lines in the stream are its heartbeat.
- /take/<page>/<kind>?<link> gives a download, or status 410 if its study's results are lost.
- /take/homework/exercises lists the exercises, and /take/homework/moodle and /take/homework/sheets
  give their variants.
- /take/lecture/steps and /take/lecture/file give a lecture's steps, or its download. A lecture's
  link is too long for an address, so it is the body of a POST.
- /take/lessons/mistakes gives a teacher's mistakes, but only to a browser on this machine.
- /stage/<page> is a page for presenting, which needs no Streamlit session.
- /stage/assets/…, /stage/qr and /stage/address give the script's files, a QR code, and the
  server's addresses on the local network.
- /static/js/… and /static/css/… are Streamlit's own files, compressed.
- /vote and /vote/<code> are the page on which a phone votes. /vote/<code>/phone and
  /vote/<code>/lecturer are a room's websockets, and /vote/<code>/server names the replica that they
  reach. A POST to /vote gives the key and the code of a new room.

An error is answered as JSON, with a message that is fit for the page.
"""

import asyncio
import re
import secrets
import threading
import zlib
from collections.abc import AsyncGenerator, Callable, Coroutine, Iterator
from contextlib import aclosing, contextmanager
from functools import lru_cache, partial
from http import HTTPStatus
from typing import Any, TypeVar
from urllib.parse import quote

from cachetools import TTLCache, cached
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, RedirectResponse, Response, StreamingResponse
from starlette.routing import Route, Router, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from core import InputError

from ..frames import documents, drawing, lecture_steps, pages
from ..frames.homework.download import HomeworkFile, offer
from ..frames.lecture_file import LectureFile
from ..lessons import lecture, library
from ..voting import codes, sockets
from ..workers.partial_gzip import PartialGzip
from ..workers.pool import PoolBusy
from ..workers.process import WorkerError
from . import lesson_mistakes, network, streamlit_files
from .server import Server
from .service import NotReady, ResultsLost, closing_keys

Result = TypeVar("Result")
AssetReader = Callable[[str], tuple[bytes, str]]
"""Gives the content and media type of the file with a name, or raises KeyError."""

_PREFIXES = ("frame/", "study/", "take/", "stage/", "vote", *streamlit_files.FOLDERS)
_JSON = "application/json"
_NO_STORE = {"Cache-Control": "no-store"}
_NO_SNIFF = {"X-Content-Type-Options": "nosniff"}
_CAN_REDIRECT = "x-margin-lab-first-stop"
"""deploy/nginx.conf sends this header where it will follow an X-Accel-Redirect in the answer."""
_WAITED = "x-margin-lab-waited"
_HEARTBEAT_SECONDS = 2
"""A stream is never silent for longer. web/requests/study_client.js takes silence for a cut."""


class Routes:
    """ASGI middleware that answers the lab's own addresses, and passes the others to ``app``.

    Routes given to Streamlit would have every frame compressed again, and ignore the base path.
    """

    def __init__(self, app: ASGIApp, server: Server) -> None:
        self._streamlit = app
        self._server = server
        self._service = server.service
        base, rooms = server.base_path, server.rooms
        routes = [
            Route(base + "/frame/{page:path}", self._frame),
            Route(base + "/study/{page:path}", self._study, methods=["POST", "DELETE"]),
            Route(base + "/take/homework/exercises", self._homework_offer),
            Route(base + "/take/homework/moodle", partial(self._homework, is_for_moodle=True)),
            Route(base + "/take/homework/sheets", partial(self._homework, is_for_moodle=False)),
            Route(base + "/take/lecture/steps", self._lecture_steps, methods=["POST"]),
            Route(base + "/take/lecture/file", self._lecture_file, methods=["POST"]),
            Route(base + "/take/lessons/mistakes", self._lesson_mistakes),
            Route(base + "/take/{page:path}/{kind}", self._download),
            Route(base + "/stage/assets/{name:path}", self._asset),
            Route(base + "/stage/qr", self._qr_code),
            Route(base + "/stage/address", self._address),
            Route(base + "/stage/lecture", self._lecture_stage),
            Route(base + "/stage/{page:path}", self._stage),
            Route(base + "/static/{name:path}", self._streamlit_file),
            Route(base + "/vote", self._new_room, methods=["POST"]),
            Route(base + "/vote", self._phone_page),
            Route(base + "/vote/{code}/server", self._server_id),
            Route(base + "/vote/{code:path}", self._phone_page),
            WebSocketRoute(base + "/vote/{code}/phone", partial(sockets.serve_phone, rooms)),
            WebSocketRoute(base + "/vote/{code}/lecturer", partial(sockets.serve_lecturer, rooms)),
        ]
        self._router = Router(routes, redirect_slashes=False)
        self._prefixes = tuple(f"{base}/{name}" for name in _PREFIXES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or not scope["path"].startswith(self._prefixes):
            return await self._streamlit(scope, receive, send)
        try:
            return await self._router(scope, receive, send)
        except ClientDisconnect:
            return None
        except NotReady as frame:
            body = {"waited": round(frame.waited, 3), "queued": frame.queued}
            response = JSONResponse(body, HTTPStatus.ACCEPTED)
        except PoolBusy:
            retry = {"Retry-After": "1"}
            response = JSONResponse({"busy": True}, HTTPStatus.SERVICE_UNAVAILABLE, retry)
        except WorkerError as error:
            response = JSONResponse({"error": str(error)}, HTTPStatus.INTERNAL_SERVER_ERROR)
        except ResultsLost as error:
            response = JSONResponse({"error": str(error)}, HTTPStatus.GONE)
        except InputError as error:
            response = JSONResponse({"error": str(error)}, HTTPStatus.BAD_REQUEST)
        except HTTPException as error:
            response = JSONResponse({"error": error.detail}, error.status_code, error.headers)
        response.headers.update(_NO_STORE | _NO_SNIFF)
        return await response(scope, receive, send)

    async def _frame(self, request: Request) -> Response:
        await self._server.rooms.priority.give_way()
        link = _read_link(request)
        frame_key = link.frame_key
        can_redirect = _CAN_REDIRECT in request.headers
        waited = _read_waited(request)
        if study_key := pages.as_study(frame_key):
            if can_redirect:  # Another replica may hold this page's studies.
                return Response(headers={"X-Accel-Redirect": "@studies"})
            study_work = self._service.study_frame(study_key, waited=waited)
            frame, status = await _unless_disconnected(request, study_work)
            ending = closing_keys(link.head | {"study": status})
            return _response(request, frame, _JSON, _NO_STORE, ending)

        ending = closing_keys(link.head)
        # A frame depends on its link and the build alone, so confirming a copy costs nothing.
        etag = f'W/"{self._server.build_id}-{zlib.crc32(ending):x}"'
        headers = {"ETag": etag, "Cache-Control": "no-cache", "X-Accel-Expires": "1"}
        if request.headers.get("if-none-match") == etag:
            return Response(status_code=HTTPStatus.NOT_MODIFIED, headers=headers | _NO_SNIFF)
        body = self._service.cached_frame(frame_key)
        if body is None:
            # While nginx fills its cache it hides a client's leaving, which should stop slow work.
            if can_redirect and frame_key.slow:
                return Response(headers={"X-Accel-Redirect": "@uncached"})
            work = self._service.frame(frame_key, waited=waited)
            body = await _unless_disconnected(request, work)
        return _response(request, body, _JSON, headers, ending)

    async def _study(self, request: Request) -> Response:
        link = _read_link(request)
        frame_key = pages.as_study(link.frame_key)
        if frame_key is None:
            raise InputError("This view has no study to run.")
        ticket = request.query_params.get("ticket") or secrets.token_hex()
        if request.method == "DELETE":
            self._service.pools.studies.withdraw(frame_key.study_key, ticket)
            return Response(status_code=HTTPStatus.NO_CONTENT)
        lines = self._service.stream_study(frame_key, link.head, ticket)
        return _JSONLinesResponse(_with_heartbeat(lines), headers=_NO_STORE | _NO_SNIFF)

    async def _download(self, request: Request) -> Response:
        with _as_not_found():
            download = pages.download(**request.path_params, query=request.query_params)
        return await self._send_file(request, download)

    async def _lesson_mistakes(self, request: Request) -> Response:
        mistakes = []
        if network.is_at_this_machine(request):
            work = lesson_mistakes.find(self._service, computes="computed" in request.query_params)
            mistakes = await _unless_disconnected(request, work)
        return JSONResponse(mistakes, headers=_NO_STORE | _NO_SNIFF)

    async def _lecture_steps(self, request: Request) -> Response:
        read, host = await _read_lecture(request), request.headers["host"]
        content = drawing.to_json(await asyncio.to_thread(lecture_steps.served, read, host))
        return _response(request, PartialGzip.of(content), _JSON, _NO_STORE)

    async def _lecture_file(self, request: Request) -> Response:
        read, host = await _read_lecture(request), request.headers["host"]
        return await self._send_file(request, await asyncio.to_thread(LectureFile.of, read, host))

    async def _homework_offer(self, _request: Request) -> Response:
        return JSONResponse(offer(), headers=_NO_STORE | _NO_SNIFF)

    async def _homework(self, request: Request, *, is_for_moodle: bool) -> Response:
        file = HomeworkFile.read(request.query_params, is_for_moodle=is_for_moodle)
        return await self._send_file(request, file)

    async def _send_file(
        self, request: Request, download: pages.AnyDownload | LectureFile | HomeworkFile
    ) -> Response:
        content = await _unless_disconnected(request, self._service.download(download))
        headers = {"Content-Disposition": f'attachment; filename="{download.filename}"'}
        return _response(request, content, download.media_type, headers | _NO_STORE)

    async def _stage(self, request: Request) -> Response:
        name = request.path_params["page"]
        if name.endswith("/"):  # The page's relative addresses would lead one folder too deep.
            # This address is relative too, since a proxy may have stripped a prefix.
            path = "../" * name.count("/") + quote(name.strip("/"))
            query = request.scope["query_string"].decode("latin-1")
            return RedirectResponse(f"{path}?{query}" if query else path)
        with _as_not_found():
            page = pages.find(name)
        return _stage_response(request, page.topic.title, page.options())

    async def _lecture_stage(self, request: Request) -> Response:
        return _stage_response(request, lecture_steps.TITLE, {"kind": "lecture"})

    async def _asset(self, request: Request) -> Response:
        return await _asset_response(request, documents.asset, request.path_params["name"])

    async def _streamlit_file(self, request: Request) -> Response:
        path = f"static/{request.path_params['name']}"
        return await _asset_response(request, streamlit_files.read, path)

    async def _qr_code(self, request: Request) -> Response:
        image = await self._service.qr_code(request.query_params.get("text", ""))
        return _response(request, image, "image/svg+xml", {"Cache-Control": "max-age=3600"})

    async def _address(self, request: Request) -> Response:
        """Where other devices can reach the server. Only a browser on this machine is told."""
        is_local = network.is_at_this_machine(request)
        hosts = network.local_hosts(self._server.address) if is_local else []
        on_loopback = is_local and network.is_loopback(self._server.address)
        return JSONResponse({"hosts": hosts, "loopback": on_loopback}, headers=_NO_STORE)

    async def _new_room(self, _request: Request) -> Response:
        """Nothing is stored, so any replica can answer."""
        key = codes.new_key()
        code = await asyncio.to_thread(codes.code_of, key)
        return JSONResponse({"key": key, "code": code}, headers=_NO_STORE)

    async def _phone_page(self, request: Request) -> Response:
        # The way back to the root is relative, since a proxy may have stripped a prefix.
        depth = request.scope["path"].removeprefix(f"{self._server.base_path}/").count("/")
        content = _compressed_phone_page("../" * depth or "./")
        return _response(request, content, "text/html", {"Cache-Control": "no-cache"})

    async def _server_id(self, _request: Request) -> Response:
        return JSONResponse({"server": self._server.rooms.server_id}, headers=_NO_STORE)


@lru_cache(maxsize=4)  # Anyone can ask for a path of any depth.
def _compressed_phone_page(root: str) -> PartialGzip:
    return PartialGzip.of(documents.phone_page(root), level=zlib.Z_DEFAULT_COMPRESSION)


@cached(cache={}, condition=threading.Condition())  # A class that arrives at once shares the work.
def _compressed_asset(read: AssetReader, name: str) -> tuple[PartialGzip, str]:
    """An asset and its media type. It is compressed only once, so more tightly than a frame."""
    content, media_type = read(name)
    return PartialGzip.of(content, level=zlib.Z_DEFAULT_COMPRESSION), media_type


async def _asset_response(request: Request, read: AssetReader, name: str) -> Response:
    try:
        content, media_type = await asyncio.to_thread(_compressed_asset, read, name)
    except KeyError:
        message = "There is no such file. Reload the page."
        raise HTTPException(HTTPStatus.NOT_FOUND, message) from None
    # An asset's name changes with its content, so a browser may keep it for a year.
    return _response(request, content, media_type, {"Cache-Control": "max-age=31536000, immutable"})


async def _with_heartbeat(lines: AsyncGenerator[bytes, None]) -> AsyncGenerator[bytes, None]:
    """The lines, and blank ones for as long as the next is awaited, whatever holds it up."""
    async with aclosing(lines):
        while True:
            coming = asyncio.ensure_future(anext(lines, None))
            try:
                while not (await asyncio.wait([coming], timeout=_HEARTBEAT_SECONDS))[0]:
                    yield b"\n"
            finally:
                if coming.cancel():
                    await asyncio.wait([coming])
            if (line := coming.result()) is None:
                return
            yield line


class _JSONLinesResponse(StreamingResponse):
    """Closes its source as soon as the client has left, even between two lines."""

    media_type = "application/x-ndjson"
    body_iterator: Any

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with aclosing(self.body_iterator):
            await _unless_disconnected(Request(scope, receive), self.stream_response(send))


def _link_key(request: Request) -> tuple[Any, ...]:
    """A teacher who has just saved a lesson gets it at once, and its sliders within two seconds."""
    page = request.path_params["page"]
    is_whole_lesson = page == "lessons" and "part" not in request.query_params
    return page, request.scope["query_string"], is_whole_lesson and library.current()


@cached(TTLCache(maxsize=1000, ttl=2), key=_link_key)  # It is most of a cached frame's cost.
def _read_link(request: Request) -> pages.FrameRequest:
    query = {name: text for name, text in request.query_params.items() if name != "ticket"}
    with _as_not_found():
        return pages.request(request.path_params["page"], query)


def _read_waited(request: Request) -> float | None:
    """The seconds for which the page has waited for its frame, if it gives a number of them."""
    text = request.headers.get(_WAITED, "")
    return float(text) if re.fullmatch(r"[0-9]{1,6}(\.[0-9]+)?", text) else None


async def _read_lecture(request: Request) -> lecture.Lecture:
    body = b""
    async for part in request.stream():
        body += part
        if len(body) > lecture.MAX_LINK_LENGTH:
            break  # That is enough to have it refused.
    return lecture.read(body.decode("ascii", errors="replace"))


def _stage_response(request: Request, title: str, options: dict[str, Any]) -> Response:
    content = PartialGzip.of(documents.stage_page(title, options).encode())
    return _response(request, content, "text/html", {"Cache-Control": "no-cache"})


@contextmanager
def _as_not_found() -> Iterator[None]:
    """Give an InputError in the block the status 404."""
    try:
        yield
    except InputError as error:
        raise HTTPException(HTTPStatus.NOT_FOUND, str(error)) from None


def _response(
    request: Request,
    content: PartialGzip,
    media_type: str,
    headers: dict[str, str],
    ending: bytes = b"",
) -> Response:
    """The content and then ``ending``, gzipped if the client accepts that."""
    headers = headers | _NO_SNIFF | {"Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("accept-encoding", ""):
        headers["Content-Encoding"] = "gzip"
        return Response(content.gzipped(ending), headers=headers, media_type=media_type)
    return Response(content.plain(ending), headers=headers, media_type=media_type)


async def _unless_disconnected(request: Request, work: Coroutine[Any, Any, Result]) -> Result:
    """The result of the work. If the client leaves first, cancel it and raise ClientDisconnect."""

    async def wait_for_disconnect() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    working = asyncio.create_task(work)
    disconnect = asyncio.create_task(wait_for_disconnect())
    try:
        await asyncio.wait([working, disconnect], return_when=asyncio.FIRST_COMPLETED)
    finally:
        disconnect.cancel()
        if working.cancel():
            await asyncio.wait([working])
    if working.cancelled():
        raise ClientDisconnect
    return working.result()
