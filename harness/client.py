"""A light stand-in for a browser: one Streamlit session over a real websocket."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

_TIMEOUT_SECONDS = 120


class PageError(Exception):
    """The page showed an exception, or lacks what was asked for."""


class Client:
    """Each action returns when the run that it started has ended."""

    def __init__(self, socket: ClientConnection, url: str, address: str) -> None:
        self._socket = socket
        self._page, _, self._query = address.partition("?")
        self._url = f"{url}/{self._page}"
        self._script_hash = ""
        self._cached: dict[str, ForwardMsg] = {}
        self._elements: list[Any] = []
        self._fragments: dict[str, str] = {}

    def shown(self, kind: str) -> list[Any]:
        """The elements of a kind, such as ``"plotly_chart"``, that the last run drew."""
        return [getattr(one, kind) for one in self._elements if one.WhichOneof("type") == kind]

    async def slide(self, label: str, value: float) -> None:
        state = WidgetState(id=self._widget("slider", label).id)
        state.double_array_value.data.append(value)
        await self.run(state, fragment=self._fragments[state.id])

    async def run(self, *changed: WidgetState, fragment: str = "") -> None:
        """Ask for a rerun with these widgets changed, of the page or of one ``fragment``."""
        request = BackMsg()
        state = request.rerun_script
        state.page_name, state.page_script_hash = self._page, self._script_hash
        state.query_string, state.context_info.url = self._query, self._url
        state.fragment_id = fragment
        state.widget_states.widgets.extend(changed)
        state.cached_message_hashes.extend(self._cached)
        await self._socket.send(request.SerializeToString())
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            await self._receive_run()
        if errors := self.shown("exception"):
            raise PageError(errors[0].message)

    async def _receive_run(self) -> None:
        """Read messages to the end of a run. Some only refer to a message of the last run."""
        known = self._cached
        self._cached = {}
        while True:
            message = ForwardMsg.FromString(await self._socket.recv(decode=False))
            if message.ref_hash:
                message = known[message.ref_hash]
            if message.metadata.cacheable:
                self._cached[message.hash] = message
            if message.WhichOneof("type") != "script_finished":
                self._apply(message)
            elif message.script_finished == ForwardMsg.FINISHED_WITH_COMPILE_ERROR:
                raise PageError("The page's script does not compile.")
            elif message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return

    def _apply(self, message: ForwardMsg) -> None:
        match message.WhichOneof("type"):
            case "new_session":
                self._elements = []
                self._script_hash = message.new_session.page_script_hash
            case "navigation":
                self._script_hash = message.navigation.page_script_hash
            case "page_info_changed":
                self._query = message.page_info_changed.query_string
            case "page_not_found":
                raise PageError(f"There is no page {self._page!r}.")
            case "delta" if message.delta.HasField("new_element"):
                element = message.delta.new_element
                self._elements.append(element)
                if element.WhichOneof("type") == "slider":
                    self._fragments[element.slider.id] = message.delta.fragment_id

    def _widget(self, kind: str, label: str) -> Any:
        for widget in self.shown(kind):
            if widget.label.startswith(label):
                return widget
        raise PageError(f"The page {self._page!r} has no {kind} labelled {label!r}.")


@asynccontextmanager
async def visit(url: str, address: str = "") -> AsyncIterator[Client]:
    """Open an ``address`` such as ``"histogram?gamma=2"`` on the server at ``url``."""
    stream = f"ws{url.removeprefix('http')}/_stcore/stream"
    async with connect(
        stream, proxy=None, max_size=None, ping_interval=None, open_timeout=_TIMEOUT_SECONDS
    ) as socket:
        client = Client(socket, url, address)
        await client.run()
        yield client
