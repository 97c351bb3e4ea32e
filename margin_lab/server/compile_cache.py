"""Checks that numba can store compiled kernels. If it cannot, most frames fail."""

import tempfile
from pathlib import Path

from core import InputError

_NOT_WRITABLE = (
    "Margin Lab cannot start, because it has nowhere to keep its compiled code. It can write "
    "neither to its own folder nor to your cache folder. Set the environment variable "
    "NUMBA_CACHE_DIR to a folder that it can write to, and start it again."
)


def require_writable() -> None:
    """Raise InputError unless one of the folders that numba would use is writable."""
    own_folder = Path(__file__).with_name("__pycache__")
    try:
        own_folder.mkdir(exist_ok=True)
        tempfile.TemporaryFile(dir=own_folder).close()
    except OSError:
        import numba  # Only now, since the import is slow and takes memory.

        try:
            numba.njit(cache=True)(lambda: None)  # This finds a folder, and compiles nothing.
        except RuntimeError:
            raise InputError(_NOT_WRITABLE) from None
