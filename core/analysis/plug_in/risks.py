"""The expected excess risk at one k, or at one h."""

import math
from collections.abc import Callable

from ... import _checks
from ...distributions.margin import MarginDistribution
from ...distributions.planar import PlanarDistribution, check_planar
from ..expected import MAX_D, MAX_N
from .discs import search_discs
from .ladder import SMALLEST, STEP, Ladder, close_ladder, whole_ladder
from .looks import LEAST_RISK, SINGLE, TOO_NARROW, TOO_SHARP, Looks, enough_step
from .outcomes import Outcome, neighbours, window
from .sums import CELL

TOO_FINE = "the votes at the boundary turn on detail finer than the table of integrals"


def window_risk(P: PlanarDistribution, n: int, h: float, metric: str = "euclidean") -> float:
    """The moving-window rule's excess risk under ``P``, averaged over all samples of size ``n``.

    At x the rule takes the majority of the labels within the radius ``h``, in the ``metric``
    "euclidean" or "chebyshev". Ties and empty windows say +1. The cost does not grow with n.
    A ValueError says so if the answer would depend on windows, or on places, too small to
    be resolved.

    >>> from core import MarginDistribution
    >>> round(window_risk(MarginDistribution(), n=2000, h=0.15, metric="chebyshev"), 4)
    0.0032
    """
    check(P, metric)
    n, h = _checks.integer("n", n, 1, MAX_N), _checks.number("h", h, 0, ends="()")
    radius = min(max(h, SMALLEST), 2 * math.sqrt(P.d))
    rough = window(close_ladder(search_discs(P, metric), radius, radius), n, min(h, radius))
    setting = f"h = {h:g} and n = {n:,}"
    return _vouched(P, metric, n, rough, lambda balls: window(balls, n, min(h, radius)), setting)


def neighbour_risk(P: PlanarDistribution, n: int, k: int, metric: str = "euclidean") -> float:
    """The k-nearest-neighbour rule's excess risk under ``P``, averaged over all samples.

    At x the rule takes the majority of the ``k`` nearest of ``n`` labels, in the ``metric``
    "euclidean" or "chebyshev". Ties say +1. The cost does not grow with n. A ValueError says so
    if the answer would depend on neighbourhoods, or on places, too small to be resolved.

    >>> from core import MarginDistribution
    >>> round(neighbour_risk(MarginDistribution(), n=2000, k=61), 3)
    0.002
    """
    check(P, metric)
    n = _checks.integer("n", n, 1, MAX_N)
    k = _checks.integer("k", k, 1, n)
    rough = neighbours(whole_ladder(P, metric, STEP), n, k)
    setting = f"k = {k:,} and n = {n:,}"
    return _vouched(P, metric, n, rough, lambda balls: neighbours(balls, n, k), setting)


def _vouched(
    P: PlanarDistribution,
    metric: str,
    n: int,
    rough: Outcome,
    risk: Callable[[Ladder], Outcome],
    setting: str,
) -> float:
    """The risk on closer nodes than gave the ``rough`` one, or a refusal."""
    search = search_discs(P, metric)
    step = enough_step(search, rough, risk, 0.004)
    found = Looks(search, SINGLE).settle(rough, risk, step) if step else None
    if not is_sound(P, metric, n, found or rough):
        reason = f"{TOO_FINE}. Raise {setting[0]} or lower n"
    elif found is None:
        reason = f"{TOO_NARROW if step else TOO_SHARP}. Lower n"
    else:
        return float(found.risk)
    raise ValueError(f"The risk cannot be computed at {setting}: {reason}.")


def check(P: PlanarDistribution, metric: str) -> None:
    check_planar(P)
    _checks.integer("d", P.d, 2, MAX_D)
    _checks.one_of("metric", metric, ("euclidean", "chebyshev"))


def is_sound(P: PlanarDistribution, metric: str, n: int, found: Outcome) -> bool:
    """Whether the table is fine enough for this outcome.

    Many votes detect a small error in the lean. Where that may matter, a window of the same radius
    is tried on a table of half the resolution, whose error is about four times as large.
    """
    share = CELL / found.radius
    smooth = min(P.beta, 1) if isinstance(P, MarginDistribution) else 0
    if not found.resolved or found.radius < SMALLEST:
        return found.resolved
    if share < 1 / 8 and found.votes * share ** (2 + 2 * smooth) < 1:
        return True
    radius = min(found.radius, 2 * math.sqrt(P.d))
    fine, rough = (
        window(close_ladder(search_discs(P, metric), radius, radius, halved), n, radius).risk
        for halved in (False, True)
    )
    return abs(rough - fine) <= 0.025 * max(fine, found.risk) + LEAST_RISK
