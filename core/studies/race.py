"""Every method on the same samples, judged by its true excess risk."""

import hashlib
from collections.abc import Iterable

import numpy as np
import pandas as pd

from .. import _checks
from .._errors import InputError
from ..distributions.base import Distribution
from ..rules.method import Method, blamed
from ..rules.methods import Entrants, entrants
from ..rules.risk import excess_risk
from .parallel import study_of
from .study import Study

RACE_SIZES = (30, 60, 125, 250, 500, 1000, 2000, 4000)

_COLUMNS = ["method", "n", "repeat", "sample_seed", "excess_risk", "std_error", "name", "colour"]
_RISK_POINTS = 2**13
_LABEL_POINTS = 1000
_SMALL_N = 250
"""Up to here one chunk holds all the methods; above it, one method."""


def race(
    P: Distribution,
    ns: Iterable[int] = RACE_SIZES,
    repeats: int = 10,
    methods: Entrants = None,
    seed: int = 0,
    n_jobs: int = 1,
    scheduler: str | None = None,
) -> Study:
    """Fit each method on ``repeats`` samples of each size in ``ns``, up to its ``largest_n``.

    ``methods`` maps names to scikit-learn estimators, keys of `METHODS` or `Method` records, or
    lists such things. None enters every built-in method that can run on P. ``n_jobs`` is a number
    of processes, or −1 for one per core, and ``scheduler`` is the address of a Dask cluster. The
    rows depend on the ``seed``, and not on who computes them.

    Rows: ``method``, ``n``, ``repeat``, ``sample_seed``, ``excess_risk``, the ``std_error`` of its
    integration (0 where exact), and the ``name`` and ``colour`` that charts give the method.
    ``distribution`` is a label of P, by which the summaries tell races apart. All methods see
    ``P.sample(n, sample_seed)``, and samples are independent across sizes and repeats. The three
    smallest sizes come first.
    """
    sizes = sorted({_checks.integer("ns", n, 1) for n in ns}) if isinstance(ns, Iterable) else []
    if not sizes:
        raise InputError(f"ns must list at least one sample size; got {ns!r}.")
    chosen = entrants(P, methods, "ns", sizes[-1])
    _checks.fits_in_memory("The largest sample", sizes[-1] * P.d, "Lower ns or the dimension.")
    repeats = _checks.integer("repeats", repeats, 1, 10_000)
    seed = _checks.integer("seed", seed, 0)

    # Larger sizes lag behind, so that the cheap ones get their error bars early.
    turns = sorted(
        (repeat + max(0, rank - 2) / 4, n, repeat)
        for rank, n in enumerate(sizes)
        for repeat in range(repeats)
    )
    tasks, label = [], _label(P)
    for _, n, repeat in turns:
        able = [method for method in chosen if method.reaches(n)]
        groups = [able] if n <= _SMALL_N else [[method] for method in able]
        tasks += [(P, label, n, repeat, seed, group) for group in groups]
    return study_of(_heat, tasks, n_jobs, scheduler)


def _label(P: Distribution) -> str:
    """P's class and a digest of its repr, or of a sample if the repr only gives an address."""
    content = repr(P).encode()
    if b" at 0x" in content:
        X, _ = P.sample(_LABEL_POINTS, 0)
        content = np.column_stack([X, P.eta(X)]).astype(np.float32).tobytes()
    return f"{type(P).__name__} {hashlib.sha256(content).hexdigest()[:8]}"


def _heat(
    P: Distribution, label: str, n: int, repeat: int, seed: int, methods: list[Method]
) -> pd.DataFrame:
    sample_seed, risk_seed = np.random.SeedSequence([seed, n, repeat]).generate_state(2).tolist()
    rows = []
    for method in methods:
        fitted = method.fit(P, n, sample_seed)
        with blamed(method, fitted, n, sample_seed):
            # New test points for each sample put the integration's error into the repeats' spread.
            risk = excess_risk(P, fitted, points=_RISK_POINTS, seed=risk_seed)
        looks = method.name, method.colour or ""
        rows.append((method.key, n, repeat, sample_seed, risk.value, risk.std_error, *looks))
    return pd.DataFrame(rows, columns=_COLUMNS).assign(distribution=label)
