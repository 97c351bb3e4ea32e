"""The decision regions of several methods that are fitted on one sample."""

import numpy as np
import pandas as pd

from .. import _checks
from ..distributions import support
from ..distributions.base import Distribution
from ..rules.method import Method, failure_context
from ..rules.risk import excess_risk
from ._method_choice import MethodChoice, choose_methods
from .parallel import study_of
from .study import Study

_TEST_POINTS = 2**15
"""The points of an estimated risk. It is four times a race's, since no repeats are averaged."""

_MAX_PIXELS = 1000


def decision_regions(
    P: Distribution,
    n: int = 500,
    methods: MethodChoice = None,
    seed: int = 0,
    pixels: int = 120,
    n_jobs: int = 1,
    scheduler: str | None = None,
) -> Study:
    """Fit several methods on ``P.sample(n, seed)``, and predict on a square grid of points.

    Parameters
    ----------
    P : the distribution.
    n : the sample size. A method is left out above its ``largest_n``.
    methods, n_jobs, scheduler : as in `race`.
    seed : the seed of the sample, and of the test points of estimated risks.
    pixels : the number of grid points along x₁ and along x₂.

    Returns
    -------
    A `Study` with one chunk of one row for each method. The columns are:

    - ``method`` and ``n``.
    - ``excess_risk`` over all of P, and the ``std_error`` of its integration.
    - ``labels``, a square array of ±1 in which ``labels[i, j]`` has i along x₁ and j along x₂.
      The other coordinates are 0, so for d > 2 it is one slice.
    - ``reach``: the grid covers ±reach on both axes. It is 1 on the cube.
    - ``name`` and ``colour``, which charts give the method.
    """
    n = _checks.integer("n", n, low=1)
    chosen = choose_methods(P, methods, largest_n=n, size_argument="n")
    seed = _checks.integer("seed", seed, low=0)
    pixels = _checks.integer("pixels", pixels, low=2, high=_MAX_PIXELS)
    _checks.fits_in_memory("The picture", pixels**2 * P.d, "Lower pixels or the dimension.")
    running = [method for method in chosen if method.reaches(n)]
    tasks = [(P, n, seed, pixels, method) for method in running]
    description = f"decision regions of {', '.join(one.key for one in running)} at n = {n:,}"
    return study_of(_row_of_one_method, tasks, n_jobs, scheduler, description)


def _row_of_one_method(
    P: Distribution, n: int, seed: int, pixels: int, method: Method
) -> pd.DataFrame:
    reach = support.reach(P)
    pixel_centres = reach * ((2 * np.arange(pixels) + 1) / pixels - 1)
    X = support.slice_points(pixel_centres, P.d)
    fitted = method.fit(P, n, seed)
    with failure_context(method, fitted, n, seed):
        risk = excess_risk(P, fitted, points=_TEST_POINTS, seed=seed)
        positive = np.reshape(fitted.predict(X), (pixels, pixels)) > 0
    row = {
        "method": method.key,
        "n": n,
        "excess_risk": risk.value,
        "std_error": risk.std_error,
        "labels": np.where(positive, 1, -1).astype(np.int8),
        "reach": reach,
        "name": method.name,
        "colour": method.colour or "",
    }
    return pd.DataFrame([row])
