"""Runs a view's steps, through one cache that all users share and that is bounded in bytes.

A key holds every setting that a step's result depends on, and nothing else ever enters the
cache. Uploads and the rows of a study never do.
"""

import pickle
import threading
from collections.abc import Hashable

import pandas as pd
from cachetools import LRUCache

from core.studies.study import Study

from . import controls, limits
from .controls import Settings
from .view import Result, Step, Values, View, parameters

_ENTRY_BYTES = 16_000
"""What the Python objects around an entry's arrays take, roughly."""

_cache: LRUCache[Hashable, tuple[Values, int]] = LRUCache(limits.CACHE_BYTES, lambda kept: kept[1])
_lock = threading.Lock()


def inputs(settings: Settings) -> Values:
    """What a view's first step can ask for."""
    return {**settings, "P": controls.distribution(settings)}


def arguments(step: Step, values: Values) -> Values:
    return {name: values[name] for name in parameters(step)}


def compute(view: View, settings: Settings) -> Result:
    """Run the steps of a view that has no study."""
    values = inputs(settings)
    origins: dict[str, Hashable] = dict(values)
    for step in view.steps:
        key = step, tuple(origins[name] for name in parameters(step))
        made = _cached(key, step, arguments(step, values))
        origins |= dict.fromkeys(made, key)
        values |= made
    return Result(**values)


def study(view: View, settings: Settings) -> Study:
    """A view's study, not yet started."""
    assert view.study
    return view.study(**arguments(view.study, inputs(settings)))["study"]


def summarise(view: View, settings: Settings, rows: pd.DataFrame) -> Result:
    """Run the steps of a view on the rows that its study has given so far."""
    values = inputs(settings) | {"rows": rows}
    for step in view.steps:
        values |= step(**arguments(step, values))
    return Result(**values)


def _cached(key: Hashable, step: Step, given: Values) -> Values:
    with _lock:
        if key in _cache:
            return _cache[key][0]
    made = {name: value for name, value in step(**given).items() if name not in given}
    if (size := _size(made)) <= limits.CACHE_BYTES // 2:
        with _lock:
            _cache[key] = made, size
    return made


def _size(values: Values) -> int:
    arrays: list[pickle.PickleBuffer] = []
    rest = pickle.dumps(values, protocol=5, buffer_callback=arrays.append)
    return _ENTRY_BYTES + len(rest) + sum(memoryview(array).nbytes for array in arrays)
