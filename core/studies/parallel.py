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
"""A task is the tuple of arguments for one call of a function."""

_QUEUED_PER_THREAD = 4
"""Tasks kept submitted for each thread of a cluster, so that one slow task idles few others."""

_FEWEST_QUEUED = 16
"""The same in all, at least. A cluster that is still starting reports no threads."""


def study_of(
    function: Callable[..., pd.DataFrame],
    tasks: Sequence[tuple[Any, ...]],
    n_jobs: int,
    scheduler: str | None,
    description: str = "",
) -> Study:
    """The study whose chunks are ``function(*task)``, for each of the ``tasks``.

    ``n_jobs`` and ``scheduler`` are those of `run_tasks`. They are checked now, and not at the run.
    """
    n_jobs = _checks.jobs(n_jobs)
    _check_scheduler(scheduler)

    def resume(done: int) -> Iterable[pd.DataFrame]:
        return run_tasks(function, tasks[done:], n_jobs=n_jobs, scheduler=scheduler)

    return Study(start=lambda: resume(0), length=len(tasks), resume=resume, description=description)


def run_tasks(
    function: Callable[..., Result], tasks: Tasks, *, n_jobs: int = 1, scheduler: str | None = None
) -> Generator[Result, None, None]:
    """Yield ``function(*task)`` for each task, lazily and in order.

    ``n_jobs`` is the number of processes, or −1 for one per core. With ``scheduler``, the address
    of a Dask scheduler, its workers run the tasks instead. Each task carries its own seed, so the
    results do not depend on where it runs. Closing the generator cancels what is left.

    >>> list(run_tasks(pow, [(2, 3), (3, 2)]))
    [8, 9]
    """
    n_jobs = _checks.jobs(n_jobs)
    _check_scheduler(scheduler)
    if scheduler is not None:
        return _run_on_cluster(function, tasks, scheduler)
    if n_jobs == 1:
        return (function(*task) for task in tasks)
    return _run_in_processes(function, tasks, n_jobs)


def _check_scheduler(scheduler: str | None) -> None:
    if scheduler is None:
        return
    if not isinstance(scheduler, str) or not scheduler.strip():
        raise InputError(
            f"scheduler must be None or an address such as 'tcp://host:8786'; got {scheduler!r}."
        )
    if find_spec("distributed") is None:
        raise ImportError('A scheduler needs Dask. In a clone, run: pip install ".[dask]"')


def _run_in_processes(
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
            warnings.filterwarnings("ignore", message=r"\d+ tasks ", category=UserWarning)
            results.close()


def _run_on_cluster(
    function: Callable[..., Result], tasks: Tasks, scheduler: str
) -> Generator[Result, None, None]:
    """Keep a bounded queue of tasks submitted, and yield the oldest one's result each time."""
    from distributed import Client

    unsubmitted = iter(tasks)
    # The scheduler cancels a client's tasks when the client closes.
    with Client(scheduler, set_as_default=False) as client:
        threads = sum(client.nthreads().values())
        queue_length = max(_FEWEST_QUEUED, _QUEUED_PER_THREAD * threads)
        futures: deque[Any] = deque()
        while True:
            for task in islice(unsubmitted, queue_length - len(futures)):
                # The arguments are bound first, so that Dask does not look for tasks inside them.
                futures.append(client.submit(partial(function, *task), pure=False))
            if not futures:
                return
            yield futures.popleft().result()
