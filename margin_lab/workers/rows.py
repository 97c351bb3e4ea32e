"""A study's rows. They are made and read in workers, and the server keeps them as bytes."""

import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import pandas as pd

import core

Result = TypeVar("Result")

_BATCH_SECONDS = 0.25

_coming: Iterator[pd.DataFrame] = iter(())
"""What is left of the study that this worker runs."""


def begin(study: Callable[[], core.Study], done: int) -> int:
    """Go on after the first ``done`` chunks. Returns the number of all its chunks."""
    global _coming
    whole = study()
    _coming = iter(whole.after(done))
    return len(whole)


def advance() -> tuple[int, bytes]:
    """How many chunks a moment's work gives, and their batch: the rows, and each chunk's length."""
    chunks, until = [], time.monotonic() + _BATCH_SECONDS
    for chunk in _coming:
        chunks.append(chunk)
        if time.monotonic() > until:
            break
    if not chunks:
        return 0, b""
    return len(chunks), pickle.dumps((pd.concat(chunks, ignore_index=True), [*map(len, chunks)]))


def call_with(
    function: Callable[..., Result], batches: Sequence[bytes], chunks: int | None = None
) -> Result:
    """``function(rows)``, or ``function()`` if there are no rows yet.

    With ``chunks``, the rows are those of only so many chunks from the start.
    """
    if not batches:
        return function()
    tables: list[pd.DataFrame] = []
    lengths: list[int] = []
    for table, more in map(pickle.loads, batches):
        tables.append(table)
        lengths += more
        if chunks is not None and len(lengths) >= chunks:
            break
    return function(pd.concat(tables, ignore_index=True).iloc[: sum(lengths[:chunks])])
