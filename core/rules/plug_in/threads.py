"""A second thread for the longest runs of the kernels, which release the interpreter's lock."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

Result = TypeVar("Result")


def mapped(function: Callable[..., Result], *columns: Iterable[Any], shared: bool) -> list[Result]:
    """As `map`. If the calls are ``shared``, two threads take them, and end with them."""
    if not shared:
        return list(map(function, *columns))
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(function, *columns))
