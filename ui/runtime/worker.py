"""What runs inside a study's process: the study, its summaries and its charts."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import pandas as pd
from threadpoolctl import threadpool_limits

from core.classifiers.tree.pruned import warm_up

from . import compute
from .controls import Settings
from .view import Result, View


@dataclass
class _Run:
    view: View
    settings: Settings
    coming: Iterator[pd.DataFrame]
    chunks: list[pd.DataFrame] = field(default_factory=list)


_run: _Run


def prepare() -> None:
    """Load the kernels, and keep to one core."""
    warm_up()
    threadpool_limits(1)


def begin(view: View, settings: Settings) -> int:
    """Start a view's study, and return its number of chunks."""
    global _run
    study = compute.study(view, settings)
    _run = _Run(view, settings, iter(study))
    return len(study)


def advance() -> None:
    _run.chunks.append(next(_run.coming))


def report() -> Result:
    """The result so far, with its ``charts`` as plain data."""
    rows = pd.concat(_run.chunks, ignore_index=True)
    result = compute.summarise(_run.view, _run.settings, rows)
    result.charts = [chart(result).to_dict() for chart in _run.view.charts]
    return result
