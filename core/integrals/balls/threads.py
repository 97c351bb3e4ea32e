"""A second thread for the longest runs of the kernels, which release the interpreter's lock."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

Result = TypeVar("Result")


def thread_map(
    function: Callable[..., Result], *arguments: Iterable[Any], parallel: bool
) -> list[Result]:
    """``list(map(function, *arguments))``, on two threads if ``parallel``.

    The threads end with the call, so that the process can fork safely afterwards.
    """
    if not parallel:
        return list(map(function, *arguments))
    with ThreadPoolExecutor(max_workers=2) as pool:
        return list(pool.map(function, *arguments))
