"""Gives an upload's memory back.

Streamlit keeps each file until its session is collected, and on a quiet server that never happens.
"""

import ctypes
import platform
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache

import streamlit as st
from streamlit import runtime
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

_POLL_SECONDS = 5
_M_MMAP_THRESHOLD = -3  # From glibc's malloc.h.


@cache
def map_large_blocks() -> None:
    """Have glibc return each freed block of over 1 MB. By default it learns to keep up to 32 MB."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 2**20)


def watch(file_id: str, *, widget_key: str, on_session_end: Callable[[], None]) -> threading.Event:
    """Start a thread that removes an uploaded file from Streamlit once the returned event is set.

    It does so too once the session has been disconnected for too long to resume. Then it first
    calls ``on_session_end``, and clears the uploader's state.
    """
    done = threading.Event()
    context = get_script_run_ctx()
    if context is None or not runtime.exists():
        return done
    server = runtime.get_instance()
    files = context.uploaded_file_mgr
    timeout = st.get_option("server.disconnectedSessionTTL") + _POLL_SECONDS

    def poll() -> None:
        last_seen = time.monotonic()
        while not done.wait(_POLL_SECONDS):
            if server.is_active_session(context.session_id):
                last_seen = time.monotonic()
            elif time.monotonic() - last_seen > timeout:
                on_session_end()
                with suppress(KeyError):
                    del context.session_state[widget_key]
                break
        if isinstance(files, MemoryUploadedFileManager):
            files.remove_file(context.session_id, file_id)

    threading.Thread(target=poll, name="upload", daemon=True).start()
    return done
