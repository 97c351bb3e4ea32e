"""A study's rows. These functions run in workers, and the server keeps the rows only as bytes.

A study yields its rows in chunks. A worker sends the chunks of about a quarter of a second as one
batch: a pickle of their rows in one table, and of each chunk's length.
"""

import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import pandas as pd

import core

Result = TypeVar("Result")

_BATCH_SECONDS = 0.25

_remaining_chunks: Iterator[pd.DataFrame] = iter(())
"""What is left of the study that this worker runs."""


def start(make_study: Callable[[], core.Study], chunks_done: int) -> int:
    """Make this worker continue a study after ``chunks_done``. Returns its number of chunks."""
    global _remaining_chunks
    study = make_study()
    _remaining_chunks = iter(study.after(chunks_done))
    return len(study)


def next_batch() -> tuple[int, bytes]:
    """Compute the next batch. Returns its number of chunks, which is 0 at the end, and itself."""
    deadline = time.monotonic() + _BATCH_SECONDS
    chunks = []
    for chunk in _remaining_chunks:
        chunks.append(chunk)
        if time.monotonic() > deadline:
            break
    if not chunks:
        return 0, b""
    rows = pd.concat(chunks, ignore_index=True)
    lengths = [len(chunk) for chunk in chunks]
    return len(chunks), pickle.dumps((rows, lengths))


def call_with_rows(
    function: Callable[..., Result], batches: Sequence[bytes], chunks: int | None = None
) -> Result:
    """``function(rows)`` for the rows of these batches, or ``function()`` if there is no batch.

    With ``chunks``, the rows are those of only so many chunks from the start.
    """
    if not batches:
        return function()
    tables: list[pd.DataFrame] = []
    lengths: list[int] = []
    for batch_rows, batch_lengths in map(pickle.loads, batches):
        tables.append(batch_rows)
        lengths += batch_lengths
        if chunks is not None and len(lengths) >= chunks:
            break
    row_count = sum(lengths[:chunks])
    return function(pd.concat(tables, ignore_index=True).iloc[:row_count])
