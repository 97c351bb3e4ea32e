"""Joins the server's parts into the arguments of Streamlit's ASGI application."""

from collections.abc import Callable
from typing import Any

from starlette.middleware import Middleware

from core import InputError

from . import compile_cache
from .guard import Guard
from .routes import Routes
from .server import Server
from .transfer_timeout import TransferTimeout


def app_arguments(get_option: Callable[[str], Any]) -> dict[str, Any]:
    """The keyword arguments of `st.App`. ``get_option`` gives Streamlit's settings by name.

    A request passes the guard, then the lab's own routes, and only then reaches Streamlit. A bad
    environment variable, or nowhere to keep compiled code, ends the program with a message, and
    without a traceback.
    """
    try:
        compile_cache.require_writable()
        server = Server(get_option)
    except InputError as bad_setting:
        raise SystemExit(bad_setting) from None
    middleware = [
        Middleware(TransferTimeout, is_stopping=lambda: server.service.pools.light.closed),
        Middleware(Guard, get_option=get_option),
        Middleware(Routes, server=server),
    ]
    return {"middleware": middleware, "lifespan": server.lifespan}
