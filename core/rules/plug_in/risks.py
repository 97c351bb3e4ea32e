"""The expected excess risk at one k or one h, by adaptive quadrature, to about 0.5%."""

from functools import partial

from ... import _checks
from ..._errors import InputError
from ...distributions.planar import PlanarDistribution, check_planar
from ...integrals.balls.base import covering_radius
from ...integrals.balls.mixture import accurate_balls
from .adaptive_quadrature import SINGLE_RISK_STAGES, AdaptiveQuadrature, Estimator
from .coarse_quadrature import CoarseQuadrature, coarse_quadrature
from .estimates import RiskEstimate, neighbour_estimate, window_estimate
from .limits import Failure, is_pure_noise, table_suffices


def window_risk(P: PlanarDistribution, n: int, h: float, metric: str = "euclidean") -> float:
    """The moving-window rule's excess risk, averaged over all samples of size ``n``.

    At x the rule takes the majority of the labels within the distance ``h``. Ties and empty windows
    say +1. Nothing is sampled, and the cost does not grow with n.

    Parameters
    ----------
    P : MarginDistribution, CustomDistribution or another PlanarDistribution
        The distribution of the sample and of the test point.
    n : int
        The sample size.
    h : float
        The window's radius, above 0.
    metric : {"euclidean", "chebyshev"}, default "euclidean"
        The distance, which makes the window a ball or a cube.

    Returns
    -------
    float
        The expected excess risk, to about 0.5%.

    Raises
    ------
    InputError
        If the answer depends on windows, or on regions, that are too small to be resolved.

    Examples
    --------
    >>> from core import MarginDistribution
    >>> round(window_risk(MarginDistribution(), n=2000, h=0.15, metric="chebyshev"), 4)
    0.0032
    """
    check_setting(P, metric)
    n = _checks.sample_size(n)
    h = _checks.number("h", h, low=0, ends="()")
    if is_pure_noise(P):
        return 0.0
    coarse = _coarse_or_refuse(P, metric)
    radius = min(h, covering_radius(P, metric))
    estimator = partial(window_estimate, n=n, h=radius)
    pilot = estimator(accurate_balls(coarse.direct, low=radius, high=radius))
    return _risk_or_refuse(coarse, n, estimator, pilot, name="h", value=f"{h:g}")


def neighbour_risk(P: PlanarDistribution, n: int, k: int, metric: str = "euclidean") -> float:
    """The k-nearest-neighbour rule's excess risk, averaged over all samples of size ``n``.

    At x the rule takes the majority of the ``k`` nearest labels. Ties say +1. Nothing is sampled,
    and the cost does not grow with n.

    Parameters
    ----------
    P : MarginDistribution, CustomDistribution or another PlanarDistribution
        The distribution of the sample and of the test point.
    n : int
        The sample size.
    k : int
        The number of neighbours, from 1 to n.
    metric : {"euclidean", "chebyshev"}, default "euclidean"
        The distance by which the neighbours are chosen.

    Returns
    -------
    float
        The expected excess risk, to about 0.5%.

    Raises
    ------
    InputError
        If the answer depends on neighbourhoods, or on regions, that are too small to be resolved.

    Examples
    --------
    >>> from core import MarginDistribution
    >>> round(neighbour_risk(MarginDistribution(), n=2000, k=61), 3)
    0.002
    """
    check_setting(P, metric)
    n = _checks.sample_size(n)
    k = _checks.integer("k", k, low=1, high=n)
    if is_pure_noise(P):
        return 0.0
    coarse = _coarse_or_refuse(P, metric)
    estimator = partial(neighbour_estimate, n=n, k=k)
    pilot = estimator(coarse.interpolated)
    return _risk_or_refuse(coarse, n, estimator, pilot, name="k", value=f"{k:,}")


def check_setting(P: PlanarDistribution, metric: str) -> None:
    """Refuse a distribution or a metric for which the plug-in rules have no exact risk."""
    check_planar(P)
    _checks.integer("d", P.d, low=2, high=_checks.MAX_D)
    _checks.one_of("metric", metric, ("euclidean", "chebyshev"))


def _coarse_or_refuse(P: PlanarDistribution, metric: str) -> CoarseQuadrature:
    coarse = coarse_quadrature(P, metric)
    if coarse.misses_signal:
        raise InputError(
            f"The risk cannot be computed: {Failure.TOO_CONCENTRATED}. "
            "Widen the region where η differs from ½."
        )
    return coarse


def _risk_or_refuse(
    coarse: CoarseQuadrature,
    n: int,
    estimator: Estimator,
    pilot: RiskEstimate,
    name: str,
    value: str,
) -> float:
    """Refine the ``pilot`` estimate. A refusal quotes the ``name`` and ``value`` of k or h."""
    result = AdaptiveQuadrature(coarse, SINGLE_RISK_STAGES).integrate(estimator, pilot)
    if not table_suffices(coarse, n, pilot if isinstance(result, Failure) else result):
        reason = f"{Failure.TABLE_TOO_COARSE}. Raise {name} or lower n"
    elif isinstance(result, Failure):
        reason = f"{result}. Lower n"
    else:
        return float(result.risk)
    raise InputError(f"The risk cannot be computed at {name} = {value} and n = {n:,}: {reason}.")
