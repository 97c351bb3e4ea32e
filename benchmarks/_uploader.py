"""A simulated user who uploads a file to the own-data page, as Streamlit's browser code does."""

import asyncio
from uuid import uuid4

import aiohttp
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from harness.client import PageError

_TIMEOUT_SECONDS = 600


async def upload(url: str, name: str, content: bytes) -> None:
    """Return once the table is fitted. The server must not ask for its XSRF cookie."""
    stream = f"ws{url.removeprefix('http')}/_stcore/stream"
    async with (
        asyncio.timeout(_TIMEOUT_SECONDS),
        connect(stream, proxy=None, max_size=None, ping_interval=None) as socket,
        aiohttp.ClientSession() as http,
    ):
        request = BackMsg()
        state = request.rerun_script
        state.page_name, state.query_string = "your_data", "data=none"
        messages = await _run(socket, request)
        session = messages[0].new_session.initialize.session_id
        uploader = next(filter(None, (one.delta.new_element.file_uploader.id for one in messages)))

        form, file_id = aiohttp.FormData(), uuid4().hex
        form.add_field("file", content, filename=name)
        address = f"{url}/_stcore/upload_file/{session}/{file_id}"
        await http.put(address, data=form, raise_for_status=True)
        files = state.widget_states.widgets.add(id=uploader).file_uploader_state_value
        files.uploaded_file_info.add(name=name, size=len(content), file_id=file_id)
        messages = await _run(socket, request)
        if not any(
            "core.held_out(" in one.delta.new_element.bidi_component.json for one in messages
        ):
            raise PageError(f"{name} was not fitted.")


async def _run(socket: ClientConnection, request: BackMsg) -> list[ForwardMsg]:
    await socket.send(request.SerializeToString())
    messages: list[ForwardMsg] = []
    while not messages or not messages[-1].HasField("script_finished"):
        messages.append(ForwardMsg.FromString(await socket.recv(decode=False)))
    return messages
