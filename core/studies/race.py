"""Every method on the same samples, judged by its true excess risk."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from .. import _checks
from ..analysis.risk import excess_risk
from ..distributions.margin import MarginDistribution
from .methods import METHODS, entrants
from .parallel import check_workers, run_tasks
from .study import Study

RACE_SIZES = (30, 60, 125, 250, 500, 1000, 2000, 4000)

_RISK_POINTS = 2**13
_SMALL_N = 250
"""Up to here one chunk holds all the methods; above it, one method."""


def race(
    P: MarginDistribution,
    ns: Iterable[int] = RACE_SIZES,
    repeats: int = 10,
    methods: Iterable[str] | None = None,
    seed: int = 0,
    n_jobs: int = 1,
    scheduler: str | None = None,
) -> Study:
    """Fit each method on ``repeats`` samples of each size, up to the method's ``largest_n``.

    Rows: ``method``, ``n``, ``repeat``, ``sample_seed``, ``excess_risk`` and the ``std_error`` of
    its integration, 0 where exact. All methods see ``P.sample(n, sample_seed)``, and samples are
    independent across sizes and repeats. The three smallest sizes come first.
    """
    sizes = sorted({_checks.integer("ns", n, 1) for n in ns}) if isinstance(ns, Iterable) else []
    if not sizes:
        raise ValueError(f"ns must list at least one sample size; got {ns!r}.")
    keys = entrants(P, methods, sizes[0])
    _checks.integer("ns", sizes[-1], 1, max(METHODS[key].largest_n for key in keys))
    repeats = _checks.integer("repeats", repeats, 1, 10_000)
    seed = _checks.integer("seed", seed, 0)
    check_workers(n_jobs, scheduler)

    # Larger sizes lag behind, so that the cheap ones get their error bars early.
    turns = sorted(
        (repeat + max(0, rank - 2) / 4, n, repeat)
        for rank, n in enumerate(sizes)
        for repeat in range(repeats)
    )
    tasks = []
    for _, n, repeat in turns:
        able = [key for key in keys if n <= METHODS[key].largest_n]
        groups = [able] if n <= _SMALL_N else [[key] for key in able]
        tasks += [(P, n, repeat, seed, group) for group in groups]
    return Study(lambda: run_tasks(_heat, tasks, n_jobs=n_jobs, scheduler=scheduler), len(tasks))


def _heat(P: MarginDistribution, n: int, repeat: int, seed: int, keys: list[str]) -> pd.DataFrame:
    sample_seed, risk_seed = np.random.SeedSequence([seed, n, repeat]).generate_state(2).tolist()
    X, y = P.sample(n, sample_seed)
    rows = []
    for key in keys:
        fitted = METHODS[key].factory(P, n).fit(X, y)
        # New test points for each sample put the integration's error into the repeats' spread.
        risk = excess_risk(P, fitted, points=_RISK_POINTS, seed=risk_seed)
        rows.append((key, n, repeat, sample_seed, risk.value, risk.std_error))
    columns = ["method", "n", "repeat", "sample_seed", "excess_risk", "std_error"]
    return pd.DataFrame(rows, columns=columns)
