"""What each method makes of one sample."""

import numpy as np
import pandas as pd

from .. import _checks
from ..distributions import support
from ..distributions.base import Distribution
from ..rules.method import Method, blamed
from ..rules.methods import Entrants, entrants
from ..rules.risk import excess_risk
from .parallel import study_of
from .study import Study

_RISK_POINTS = 2**15


def decision_regions(
    P: Distribution,
    n: int = 500,
    methods: Entrants = None,
    seed: int = 0,
    pixels: int = 120,
    n_jobs: int = 1,
    scheduler: str | None = None,
) -> Study:
    """Fit each method that runs at this n on ``P.sample(n, seed)``, one chunk for each.

    ``methods``, ``n_jobs`` and ``scheduler`` are as in `race`.

    Rows: ``method``, ``n``, ``excess_risk``, its ``std_error``, ``labels``, ``reach``, ``name`` and
    ``colour``. ``labels`` is a square array of ±1 with ``pixels`` on a side, where ``labels[i, j]``
    has i along x₁ and j along x₂. It covers ±``reach``, which is 1 on the cube. The other
    coordinates are 0, so for d > 2 the picture is one slice, while the risk is over all of P.
    """
    n = _checks.integer("n", n, 1)
    chosen = entrants(P, methods, "n", n)
    seed, pixels = _checks.integer("seed", seed, 0), _checks.integer("pixels", pixels, 2, 1000)
    _checks.fits_in_memory("The picture", pixels**2 * P.d, "Lower pixels or the dimension.")
    tasks = [(P, n, seed, pixels, method) for method in chosen if method.reaches(n)]
    return study_of(_region, tasks, n_jobs, scheduler)


def _region(P: Distribution, n: int, seed: int, pixels: int, method: Method) -> pd.DataFrame:
    reach = support.reach(P)
    X = support.slice_points(reach * ((2 * np.arange(pixels) + 1) / pixels - 1), P.d)
    fitted = method.fit(P, n, seed)
    with blamed(method, fitted, n, seed):
        risk = excess_risk(P, fitted, points=_RISK_POINTS, seed=seed)
        positive = np.reshape(fitted.predict(X), (pixels, pixels)) > 0
    row = {"method": method.key, "n": n, "excess_risk": risk.value, "std_error": risk.std_error}
    picture = {"labels": np.where(positive, 1, -1).astype(np.int8), "reach": reach}
    return pd.DataFrame([row | picture | {"name": method.name, "colour": method.colour or ""}])
