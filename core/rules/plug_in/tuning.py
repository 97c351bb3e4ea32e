"""The plug-in rules' learning curves, at the best k or h for each n. A row is good to about 1%."""

import math
from collections.abc import Iterable, Iterator

import pandas as pd

from ... import _checks, pausing
from ...distributions.planar import PlanarDistribution
from ...integrals.balls.base import covering_radius
from .adaptive_quadrature import curve_stages
from .coarse_quadrature import coarse_quadrature
from .global_search import Tuner
from .limits import Failure, is_pure_noise
from .parameters import PARAMETERS, TuningParameter
from .risks import check_setting

Row = tuple[float, float, float, float, str]
"""The value of k or h, the excess risk, the radius, the approximation error and ``why_not``."""


def tuned_curve(
    P: PlanarDistribution, ns: Iterable[int], rule: str, metric: str = "euclidean"
) -> pd.DataFrame:
    """The expected excess risk at each n, at the best odd k or the best h.

    Parameters
    ----------
    P : PlanarDistribution
        The distribution of the sample and of the test point.
    ns : iterable of int
        The sample sizes.
    rule : {"neighbours", "window"}
        The k-nearest-neighbour rule, or the moving window of radius h.
    metric : {"euclidean", "chebyshev"}, default "euclidean"
        The distance that defines the balls.

    Returns
    -------
    DataFrame
        A row for each of ``ns``, with these columns:

        - ``n``, ``k`` or ``h``, and ``excess_risk``. Where η = ½ everywhere, all k and h have the
          risk 0, and the greatest is given.
        - ``radius``: h, or the typical distance to neighbour k + 1 where the rule errs.
        - ``approximation``: roughly the risk of those same balls with endless data.
        - ``why_not``: from the first n at which the method runs out, the reason. The other columns
          are then NaN.
    """
    check_setting(P, metric)
    _checks.one_of("rule", rule, PARAMETERS)
    sizes = _checks.sample_sizes(ns)
    parameter = PARAMETERS[rule]
    rising = sorted(set(sizes))
    in_order = pausing.collect((P, metric, rule, *rising), _rows(P, metric, parameter, rising))
    rows = dict(zip(rising, in_order, strict=True))
    columns = ["n", parameter.name, "excess_risk", "radius", "approximation", "why_not"]
    return pd.DataFrame([(n, *rows[n]) for n in sizes], columns=columns)


def _rows(
    P: PlanarDistribution, metric: str, parameter: TuningParameter, sizes: list[int]
) -> Iterator[Row]:
    """A row for each of the rising ``sizes``. After a failure, the rest repeat its reason."""
    if is_pure_noise(P):
        radius = covering_radius(P, metric)
        yield from ((parameter.greatest(n, radius), 0.0, radius, 0.0, "") for n in sizes)
        return
    coarse = coarse_quadrature(P, metric)
    tuner = Tuner(coarse, parameter, curve_stages(coarse))
    for done, n in enumerate(sizes):
        result = tuner.optimum(n)
        if isinstance(result, Failure):
            yield from [(math.nan, math.nan, math.nan, math.nan, result.value)] * len(sizes[done:])
            return
        value, estimate = result
        yield value, estimate.risk, estimate.radius, estimate.approximation, ""
