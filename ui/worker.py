"""What runs inside a study's process. The study stays here, and its chunks are fetched in turn."""

from collections.abc import Iterator

import pandas as pd
from threadpoolctl import threadpool_limits

from core.classifiers.tree import warm_up

from .view import Step, Values

_chunks: Iterator[pd.DataFrame] = iter(())


def prepare() -> None:
    """Load the kernels, and keep to one core."""
    warm_up()
    threadpool_limits(1)


def begin(step: Step, arguments: Values) -> int:
    """Start a study, and return its number of chunks."""
    global _chunks
    study = step(**arguments)["study"]
    _chunks = iter(study)
    return len(study)


def advance() -> pd.DataFrame | None:
    return next(_chunks, None)
