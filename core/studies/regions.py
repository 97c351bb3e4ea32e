"""What each method makes of one sample."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from .. import _checks
from ..analysis.risk import excess_risk
from ..distributions.margin import MarginDistribution
from .methods import METHODS, entrants
from .parallel import check_workers, run_tasks
from .study import Study

_RISK_POINTS = 2**15


def decision_regions(
    P: MarginDistribution,
    n: int = 500,
    methods: Iterable[str] | None = None,
    seed: int = 0,
    pixels: int = 120,
    n_jobs: int = 1,
    scheduler: str | None = None,
) -> Study:
    """Fit each method that runs at this n on ``P.sample(n, seed)``, one chunk for each.

    Rows: ``method``, ``n``, ``excess_risk``, its ``std_error``, and ``labels``: a square array of
    ±1 at the pixels' centres, where ``labels[i, j]`` has i along x₁ and j along x₂. The other
    coordinates are 0, so for d > 2 the picture is one slice, while the risk is the whole cube's.
    """
    n = _checks.integer("n", n, 1)
    keys = entrants(P, methods, n)
    seed, pixels = _checks.integer("seed", seed, 0), _checks.integer("pixels", pixels, 2, 1000)
    check_workers(n_jobs, scheduler)
    tasks = [(P, n, seed, pixels, key) for key in keys if n <= METHODS[key].largest_n]
    return Study(lambda: run_tasks(_region, tasks, n_jobs=n_jobs, scheduler=scheduler), len(tasks))


def _region(P: MarginDistribution, n: int, seed: int, pixels: int, key: str) -> pd.DataFrame:
    _checks.fits_in_memory("The picture", pixels**2 * P.d, "Lower pixels or d.")
    fitted = METHODS[key].factory(P, n).fit(*P.sample(n, seed))
    centres = (2 * np.arange(pixels) + 1) / pixels - 1
    X = np.zeros((pixels**2, P.d))
    X[:, 0], X[:, 1] = centres.repeat(pixels), np.tile(centres, pixels)
    labels = fitted.predict(X).astype(np.int8).reshape(pixels, pixels)
    risk = excess_risk(P, fitted, points=_RISK_POINTS, seed=seed)
    row = {"method": key, "n": n, "excess_risk": risk.value, "std_error": risk.std_error}
    return pd.DataFrame([{**row, "labels": labels}])
