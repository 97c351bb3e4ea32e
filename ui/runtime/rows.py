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
    """How many chunks a moment's work gives, and their rows."""
    chunks, until = [], time.monotonic() + _BATCH_SECONDS
    for chunk in _coming:
        chunks.append(chunk)
        if time.monotonic() > until:
            break
    return len(chunks), pickle.dumps(pd.concat(chunks, ignore_index=True)) if chunks else b""


def call_with(function: Callable[..., Result], batches: Sequence[bytes]) -> Result:
    """``function(rows)``, or ``function()`` if there are no rows yet."""
    if not batches:
        return function()
    return function(pd.concat(map(pickle.loads, batches), ignore_index=True))
