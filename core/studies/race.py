"""A race: every method is fitted on the same samples, and judged by its true excess risk."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from .. import _checks
from .._errors import InputError
from ..distributions.base import Distribution
from ..rules.method import Method, failure_context
from ..rules.risk import excess_risk
from ._method_choice import MethodChoice, choose_methods
from .method_columns import METHOD_COLUMNS, method_columns
from .named_distributions import NAME, Distributions, labelled
from .parallel import study_of
from .study import Study

RACE_SIZES = (30, 60, 125, 250, 500, 1000, 2000, 4000)

_COLUMNS = ["method", "n", "repeat", "sample_seed", "excess_risk", "std_error", *METHOD_COLUMNS]
"""Named here so that a chunk in which no method runs has them too."""

_MAX_REPEATS = 10_000
"""All tasks are listed before the race starts, and this bounds that list."""

_TEST_POINTS = 2**13
"""The points of an estimated risk. More would lower its standard error, and slow every fit down."""

_LARGEST_SHARED_CHUNK_N = 250
"""Up to this n fits are quick, and one chunk holds all the methods. Above it, each has its own."""

_LEADING_SIZES = 3
"""This many of the smallest sizes open every round of repeats."""

_DELAY_PER_SIZE = 0.25
"""Each further size starts this many rounds later, so that cheap sizes get error bars early."""


def race(
    P: Distributions,
    ns: Iterable[int] = RACE_SIZES,
    repeats: int = 10,
    methods: MethodChoice = None,
    seed: int = 0,
    n_jobs: int = 1,
    scheduler: str | None = None,
) -> Study:
    """Fit several methods on the same samples, and compute the true excess risk of each fit.

    Parameters
    ----------
    P : the distribution, or a dict of several by name. A name is a text or a number. Each gets the
        race that it would get alone, with the same seed.
    ns : the sample sizes. A method is left out above its ``largest_n``.
    repeats : the number of samples of each size. All samples are independent.
    methods : a dict from names to scikit-learn estimators, keys of `METHODS` or `Method` records,
        or a list of such things. None enters every built-in method that can run on P.
    seed : the rows depend on it, and not on where they are computed.
    n_jobs : the number of processes, or −1 for one per core.
    scheduler : the address of a Dask cluster to run on instead.

    Returns
    -------
    A `Study` with a row for each fit. The three smallest sizes come first. The columns are:

    - ``method``, ``n`` and ``repeat``.
    - ``sample_seed``: every method is fitted on ``P.sample(n, sample_seed)``.
    - ``excess_risk``, and the ``std_error`` of its integration, which is 0 where it is exact.
    - ``name`` and ``colour``, which charts give the method.
    - ``rate``, the key of the method's guarantee in `guarantees`, and ``guarantee``, its exponent.
      That is NaN unless it applies to P.
    - ``best_guarantee``, the largest exponent that applies to P for any rule of that family. It is
      0 if none does, and NaN if P declares no exponents or the method has no family.
    - ``distribution``, a digest of P by which the summaries tell races apart.
    - ``distribution_name``, if P is a dict. If its distributions differ in just one number, such as
      ``gamma``, then ``parameter`` names that number and ``parameter_value`` holds it.

    Examples
    --------
    >>> from core import MarginDistribution
    >>> race(MarginDistribution(), ns=[50, 200], repeats=3, methods=["tree", "svm"])
    <Study: race of tree, svm at n = 50 to 200, repeats = 3; 6 chunks. Call run() for the rows.>
    """
    given = ns if isinstance(ns, Iterable) else ()
    sizes = sorted({_checks.integer("ns", n, low=1) for n in given})
    if not sizes:
        raise InputError(f"ns must list at least one sample size; got {ns!r}.")
    repeats = _checks.integer("repeats", repeats, low=1, high=_MAX_REPEATS)
    seed = _checks.integer("seed", seed, low=0)

    tasks = []
    keys: list[str] = []
    distributions = labelled(P)
    if isinstance(methods, Iterator):  # Each distribution reads them again.
        methods = list(methods)
    for one, labels in distributions:
        try:
            chosen = choose_methods(one, methods, largest_n=sizes[-1], size_argument="ns")
        except InputError as error:
            if NAME not in labels:
                raise
            raise InputError(f"On the distribution {labels[NAME]!r}: {error}") from None
        _checks.fits_in_memory(
            "The largest sample", sizes[-1] * one.d, "Lower ns or the dimension."
        )
        keys += [method.key for method in chosen if method.key not in keys]
        described = [(method, method_columns(one, method)) for method in chosen]
        for n, repeat in _sample_order(sizes, repeats):
            running = [(method, columns) for method, columns in described if method.reaches(n)]
            groups = [running] if n <= _LARGEST_SHARED_CHUNK_N else [[entry] for entry in running]
            tasks += [(one, labels, n, repeat, seed, group) for group in groups]
    span = f"{sizes[0]:,} to {sizes[-1]:,}" if len(sizes) > 1 else f"{sizes[0]:,}"
    description = f"race of {', '.join(keys)} at n = {span}, repeats = {repeats}"
    if len(distributions) > 1:
        description += f", on {len(distributions)} distributions"
    return study_of(_rows_of_one_sample, tasks, n_jobs, scheduler, description)


def _sample_order(sizes: list[int], repeats: int) -> list[tuple[int, int]]:
    """Every pair (n, repeat), in the order in which they are run. ``sizes`` are rising."""
    schedule = []
    for rank, n in enumerate(sizes, start=1):
        delay = _DELAY_PER_SIZE * max(0, rank - _LEADING_SIZES)
        schedule += [(repeat + delay, n, repeat) for repeat in range(repeats)]
    return [(n, repeat) for _, n, repeat in sorted(schedule)]


def _rows_of_one_sample(
    P: Distribution,
    labels: dict[str, Any],
    n: int,
    repeat: int,
    seed: int,
    methods: list[tuple[Method, dict[str, Any]]],
) -> pd.DataFrame:
    """Fit each method on the sample that the race's ``seed``, n and ``repeat`` determine."""
    sample_seed, risk_seed = np.random.SeedSequence([seed, n, repeat]).generate_state(2).tolist()
    rows = []
    for method, columns in methods:
        fitted = method.fit(P, n, sample_seed)
        with failure_context(method, fitted, n, sample_seed):
            # New test points for each sample put the integration's error into the repeats' spread.
            risk = excess_risk(P, fitted, points=_TEST_POINTS, seed=risk_seed)
        rows.append(
            {
                "method": method.key,
                "n": n,
                "repeat": repeat,
                "sample_seed": sample_seed,
                "excess_risk": risk.value,
                "std_error": risk.std_error,
                **columns,
            }
        )
    return pd.DataFrame(rows, columns=_COLUMNS).assign(**labels)
