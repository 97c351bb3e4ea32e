"""The three decorators with which numba compiles the inner loops.

A kernel is a compiled function that Python calls. Importing this module imports numba, which is
slow, so the modules of kernels are imported only at their first use.
"""

from collections.abc import Callable
from typing import Any

import numba

from ._kernel_cache import KernelCache

# Compiled code releases the GIL, and divides by 0 as NumPy does, without raising. It runs without
# numba's reference counting (_nrt), and so cannot allocate: callers pass in the work space.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}

_NO_WRAPPERS: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}

routine = numba.njit(**_OPTIONS, **_NO_WRAPPERS)
"""For a function that only compiled code calls."""

helper = numba.njit(**_OPTIONS, **_NO_WRAPPERS, forceinline=True)
"""The same, for one so short that it is inlined in its callers."""


def kernel(signature: Any) -> Callable[[Callable[..., Any]], Any]:
    """Compile at once for this one signature, or load the result from the disk cache."""

    def compile_or_load(function: Callable[..., Any]) -> Any:
        dispatcher = numba.njit(**_OPTIONS)(function)
        dispatcher._cache = KernelCache(function)  # Where cache=True would put numba's own.
        dispatcher.compile(signature)
        dispatcher.disable_compile()
        return dispatcher

    return compile_or_load
