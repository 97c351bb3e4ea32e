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

_LOOK_SECONDS = 5
_M_MMAP_THRESHOLD = -3


@cache
def map_large_blocks() -> None:
    """Have glibc return each freed block of over 1 MB. By default it learns to keep up to 32 MB."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 2**20)


def watch(file_id: str, widget: str, drop: Callable[[], None]) -> threading.Event:
    """Free a file once the event is set, or ``drop`` it once its user is gone for good."""
    done, context = threading.Event(), get_script_run_ctx()
    if context is None or not runtime.exists():
        return done
    server, files = runtime.get_instance(), context.uploaded_file_mgr
    patience = st.get_option("server.disconnectedSessionTTL") + _LOOK_SECONDS

    def look() -> None:
        seen = time.monotonic()
        while not done.wait(_LOOK_SECONDS):
            if server.is_active_session(context.session_id):
                seen = time.monotonic()
            elif time.monotonic() - seen > patience:
                drop()
                with suppress(KeyError):
                    del context.session_state[widget]
                break
        if isinstance(files, MemoryUploadedFileManager):
            files.remove_file(context.session_id, file_id)

    threading.Thread(target=look, name="upload", daemon=True).start()
    return done
