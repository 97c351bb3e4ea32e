"""How kernels are compiled. Importing this module imports numba, which is slow."""

from collections.abc import Callable
from typing import Any

import numba

from ._kernel_cache import KernelCache

# Without reference counts (_nrt) a kernel cannot allocate, so callers pass in the work space.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}

_INNER: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}

routine = numba.njit(**_OPTIONS, **_INNER)
"""For a function that only kernels call."""

helper = numba.njit(**_OPTIONS, **_INNER, forceinline=True)
"""The same, for one so short that it is copied into its callers."""


def kernel(signature: Any) -> Callable[[Callable[..., Any]], Any]:
    """Compile at once for this one signature, or load the result from the disk cache."""

    def compile_or_load(function: Callable[..., Any]) -> Any:
        dispatcher = numba.njit(**_OPTIONS)(function)
        dispatcher._cache = KernelCache(function)  # Where cache=True would put numba's own.
        dispatcher.compile(signature)
        dispatcher.disable_compile()
        return dispatcher

    return compile_or_load
