"""A race: every method is fitted on the same samples, and judged by its true excess risk."""

import hashlib
from collections.abc import Iterable

import numpy as np
import pandas as pd

from .. import _checks
from .._errors import InputError
from ..distributions.base import Distribution
from ..rules.method import Method, failure_context
from ..rules.risk import excess_risk
from ._method_choice import MethodChoice, choose_methods
from .parallel import study_of
from .study import Study

RACE_SIZES = (30, 60, 125, 250, 500, 1000, 2000, 4000)

_COLUMNS = [
    "method", "n", "repeat", "sample_seed", "excess_risk", "std_error", "name", "colour",
    "distribution",
]  # fmt: skip
"""Named here so that a chunk in which no method runs has them too."""

_MAX_REPEATS = 10_000
"""All tasks are listed before the race starts, and this bounds that list."""

_TEST_POINTS = 2**13
"""The points of an estimated risk. More would lower its standard error, and slow every fit down."""

_FINGERPRINT_POINTS = 1000
"""The size of the sample that identifies a distribution whose repr does not."""

_LARGEST_SHARED_CHUNK_N = 250
"""Up to this n fits are quick, and one chunk holds all the methods. Above it, each has its own."""

_LEADING_SIZES = 3
"""This many of the smallest sizes open every round of repeats."""

_DELAY_PER_SIZE = 0.25
"""Each further size starts this many rounds later, so that cheap sizes get error bars early."""


def race(
    P: Distribution,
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
    P : the distribution.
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
    - ``distribution``, a label of P by which the summaries tell races apart.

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
    chosen = choose_methods(P, methods, largest_n=sizes[-1], size_argument="ns")
    _checks.fits_in_memory("The largest sample", sizes[-1] * P.d, "Lower ns or the dimension.")
    repeats = _checks.integer("repeats", repeats, low=1, high=_MAX_REPEATS)
    seed = _checks.integer("seed", seed, low=0)

    label = _distribution_label(P)
    tasks = []
    for n, repeat in _sample_order(sizes, repeats):
        running = [method for method in chosen if method.reaches(n)]
        groups = [running] if n <= _LARGEST_SHARED_CHUNK_N else [[method] for method in running]
        tasks += [(P, label, n, repeat, seed, group) for group in groups]
    keys = ", ".join(method.key for method in chosen)
    span = f"{sizes[0]:,} to {sizes[-1]:,}" if len(sizes) > 1 else f"{sizes[0]:,}"
    description = f"race of {keys} at n = {span}, repeats = {repeats}"
    return study_of(_rows_of_one_sample, tasks, n_jobs, scheduler, description)


def _sample_order(sizes: list[int], repeats: int) -> list[tuple[int, int]]:
    """Every pair (n, repeat), in the order in which they are run. ``sizes`` are rising."""
    schedule = []
    for rank, n in enumerate(sizes, start=1):
        delay = _DELAY_PER_SIZE * max(0, rank - _LEADING_SIZES)
        schedule += [(repeat + delay, n, repeat) for repeat in range(repeats)]
    return [(n, repeat) for _, n, repeat in sorted(schedule)]


def _distribution_label(P: Distribution) -> str:
    """P's class and a digest of its repr, or of a sample if the repr only gives an address."""
    content = repr(P).encode()
    if b" at 0x" in content:
        X, _ = P.sample(_FINGERPRINT_POINTS, 0)
        content = np.column_stack([X, P.eta(X)]).astype(np.float32).tobytes()
    return f"{type(P).__name__} {hashlib.sha256(content).hexdigest()[:8]}"


def _rows_of_one_sample(
    P: Distribution, label: str, n: int, repeat: int, seed: int, methods: list[Method]
) -> pd.DataFrame:
    """Fit each method on the sample that the race's ``seed``, n and ``repeat`` determine."""
    sample_seed, risk_seed = np.random.SeedSequence([seed, n, repeat]).generate_state(2).tolist()
    rows = []
    for method in methods:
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
                "name": method.name,
                "colour": method.colour or "",
                "distribution": label,
            }
        )
    return pd.DataFrame(rows, columns=_COLUMNS)
