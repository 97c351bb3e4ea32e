"""Keeps other sites from using the lab through a visitor's browser. They may link to or frame it.

Streamlit's own checks cover only its websocket and uploads. They trust every port of this machine,
and for any other origin they ask an outside service for the machine's address. So these come first.
"""

from collections.abc import Callable
from fnmatch import fnmatchcase
from http import HTTPStatus
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from . import network

_OTHER_SITE = (
    "Margin Lab answers only its own pages. Another site can link to it, or put it in an iframe. "
    "A proxy must pass on the browser's Host header, with its port."
)
_UNKNOWN_HOST = (
    "Margin Lab does not answer under this host name. Open the address that it printed when it "
    "started, or start it with --server.allowedHosts and this name."
)


class Guard:
    """ASGI middleware. ``get_option`` gives Streamlit's settings by name."""

    def __init__(self, app: ASGIApp, get_option: Callable[[str], Any]) -> None:
        self._app = app
        self._on_loopback = network.is_loopback(get_option("server.address"))
        self._has_base_path = bool(get_option("server.baseUrlPath").strip("/"))
        self._hosts = [
            name.strip().lower().rstrip(".") for name in get_option("server.allowedHosts")
        ]
        self._origins = {origin.strip() for origin in get_option("server.corsAllowedOrigins")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        handler = self._app
        if scope["type"] != "lifespan" and (reason := self._refusal(scope)):
            if scope["type"] == "websocket":
                handler = WebSocketClose()  # Before the handshake, this sends status 403.
            else:
                handler = JSONResponse(
                    {"error": reason}, HTTPStatus.FORBIDDEN, {"Cache-Control": "no-store"}
                )
        await handler(scope, receive, send)

    def _refusal(self, scope: Scope) -> str | None:
        """Why the request is refused, or None if it may pass."""
        headers = Headers(scope=scope)
        if not self._knows_host(headers, own_port=scope["server"][1]):
            return _UNKNOWN_HOST
        return _OTHER_SITE if self._is_from_another_site(headers) else None

    def _knows_host(self, headers: Headers, own_port: int) -> bool:
        """Against DNS rebinding: a site can point its own name here, and pass as the lab's page."""
        try:
            host = urlsplit(f"//{headers.get('host', '')}")
            name, port = (host.hostname or "").rstrip("."), host.port
        except ValueError:
            return False
        if network.is_loopback(name) or _is_ip_address(name):
            return True
        if self._hosts:
            return any(fnmatchcase(name, pattern) for pattern in self._hosts)
        if not self._on_loopback:
            return True  # A server on a network cannot know all of its names.
        # A proxy on this machine passes on its public name. A script can forge a proxy's headers,
        # but not the port in Host, which is the server's own when a browser connects directly.
        is_direct = port == own_port or (port is None and own_port in network.DEFAULT_PORTS)
        return not is_direct and (self._has_base_path or network.has_proxy_headers(headers))

    def _is_from_another_site(self, headers: Headers) -> bool:
        """Browsers send Origin with each POST, websocket, and request to read from another site."""
        if (origin := headers.get("origin")) is not None:
            return origin.partition("://")[2] != headers.get("host") and origin not in self._origins
        # Such as an <img>, which could read nothing, but would make the workers compute.
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        return is_foreign and headers.get("sec-fetch-mode") != "navigate"


def _is_ip_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
