"""Gives memory that a process no longer uses back to Linux. Elsewhere these do nothing."""

import ctypes
import mmap
import sys
from contextlib import suppress

import psutil

_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None


def release_free_heap() -> None:
    """glibc keeps freed memory that lies below any block in use, as a large table's often does."""
    if _LIBC and hasattr(_LIBC, "malloc_trim"):  # musl has none, and needs none.
        _LIBC.malloc_trim(0)


def release_library_pages() -> None:
    """Unmap the pages of libraries' code. Any that is run again is mapped again from its file.

    Loading the kernels touches much of LLVM's code, which is then never used. Read-only data is
    left alone, since the loader may have changed it.
    """
    if _LIBC is None:
        return
    with suppress(psutil.Error, OSError):  # Some sandboxes hide the maps.
        for region in psutil.Process().memory_maps(grouped=False):
            if ".so" in region.path and region.perms == "r-xp" and not region.anonymous:
                start, end = (int(address, 16) for address in region.addr.split("-"))
                size = ctypes.c_size_t(end - start)
                _LIBC.madvise(ctypes.c_void_p(start), size, mmap.MADV_DONTNEED)
