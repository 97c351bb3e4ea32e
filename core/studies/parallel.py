"""Run a study's tasks in this process, in several, or on a Dask cluster."""

import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from functools import partial
from importlib.util import find_spec
from itertools import islice
from typing import Any, TypeVar

import joblib
import pandas as pd

from .. import _checks
from .._errors import InputError
from .study import Study

Result = TypeVar("Result")
Tasks = Iterable[tuple[Any, ...]]


def study_of(
    function: Callable[..., pd.DataFrame],
    tasks: Sequence[tuple[Any, ...]],
    n_jobs: int,
    scheduler: str | None,
) -> Study:
    """The study whose chunks are ``function(*task)``. Bad workers are refused before it starts."""
    _check_workers(n_jobs, scheduler)

    def resume(done: int) -> Iterable[pd.DataFrame]:
        return run_tasks(function, tasks[done:], n_jobs=n_jobs, scheduler=scheduler)

    return Study(partial(resume, 0), len(tasks), resume)


def run_tasks(
    function: Callable[..., Result], tasks: Tasks, *, n_jobs: int = 1, scheduler: str | None = None
) -> Generator[Result, None, None]:
    """Yield ``function(*task)`` for each task, lazily and in order.

    ``n_jobs`` is the number of processes, or −1 for one per core. With ``scheduler``, the address
    of a Dask scheduler, its workers run the tasks instead. Each task carries its own seed, so the
    results do not depend on who runs it. Closing the generator cancels what is left.

    >>> list(run_tasks(pow, [(2, 3), (3, 2)]))
    [8, 9]
    """
    _check_workers(n_jobs, scheduler)
    if scheduler is not None:
        return _on_cluster(function, tasks, scheduler)
    if n_jobs == 1:
        return (function(*task) for task in tasks)
    return _in_processes(function, tasks, n_jobs)


def _check_workers(n_jobs: int, scheduler: str | None) -> None:
    _checks.jobs(n_jobs)
    if scheduler is None:
        return
    if not isinstance(scheduler, str) or not scheduler.strip():
        raise InputError(
            f"scheduler must be None or an address such as 'tcp://host:8786'; got {scheduler!r}."
        )
    if find_spec("distributed") is None:
        raise ImportError('A scheduler needs Dask. In a clone, run: pip install ".[dask]"')


def _in_processes(
    function: Callable[..., Result], tasks: Tasks, n_jobs: int
) -> Generator[Result, None, None]:
    pool = joblib.Parallel(n_jobs=n_jobs, return_as="generator", batch_size=1)
    results = pool(joblib.delayed(function)(*task) for task in tasks)
    try:
        for result in results:  # noqa: UP028 (yield from would close it outside the filter)
            yield result
    finally:
        with warnings.catch_warnings():
            # joblib takes an early stop for a mistake, and warns of the tasks that it drops.
            warnings.filterwarnings("ignore", r"\d+ tasks ", UserWarning)
            results.close()


def _on_cluster(
    function: Callable[..., Result], tasks: Tasks, scheduler: str
) -> Generator[Result, None, None]:
    from distributed import Client

    waiting = iter(tasks)
    # The scheduler cancels a client's tasks when the client closes.
    with Client(scheduler, set_as_default=False) as client:
        ahead = max(16, 4 * sum(client.nthreads().values()))
        running: deque[Any] = deque()
        while True:
            for task in islice(waiting, ahead - len(running)):
                # Bound first, so that Dask does not look for tasks inside the arguments.
                running.append(client.submit(partial(function, *task), pure=False))
            if not running:
                return
            yield running.popleft().result()
