"""The expected excess risk at one k, or at one h."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.special import betainc, betaincinv, ndtr

from ... import _checks
from ..._arrays import Floats
from ...distributions.margin import MarginDistribution
from ...distributions.planar import PlanarDistribution, check_planar
from ..expected import MAX_D, MAX_N
from ..majority import chance_of_negative
from .discs import SINGLE, Care, Discs, search_discs
from .ladder import SMALLEST, Ladder, close_ladder, whole_ladder
from .nodes import focus_on
from .sums import CELL

LEAST_RISK = 1e-14
TOO_FINE = "the votes at the boundary turn on detail finer than the table of integrals"

_BLUR = 0.22
"""The table gets what a ball of r cells adds to the risk wrong by a share of about (_BLUR/r)²."""


class Outcome(NamedTuple):
    """A risk, and how far to trust it.

    ``radius`` is the typical one where mistakes are made, and nearly all are made between ``low``
    and ``high``. ``approximation`` is the risk of the same balls with endless data. ``doubt`` is
    the error that the table may cause. ``votes`` is the typical number of labels in a ball, and
    ``costs`` has each node's part of the risk.
    """

    risk: float
    radius: float
    approximation: float
    doubt: float
    votes: float
    low: float
    high: float
    costs: Floats

    @property
    def resolved(self) -> bool:
        return self.doubt <= 0.005 * self.risk + 1e-300


def window_risk(P: PlanarDistribution, n: int, h: float, metric: str = "euclidean") -> float:
    """The moving-window rule's excess risk under ``P``, averaged over all samples of size ``n``.

    At x the rule takes the majority of the labels within the radius ``h``, in the ``metric``
    "euclidean" or "chebyshev". Ties and empty windows say +1. The cost does not grow with n.
    A ValueError says so if the answer would depend on windows too small to be resolved.

    >>> from core import MarginDistribution
    >>> round(window_risk(MarginDistribution(), n=2000, h=0.15, metric="chebyshev"), 4)
    0.0032
    """
    check(P, metric)
    n, h = _checks.integer("n", n, 1, MAX_N), _checks.number("h", h, 0, ends="()")
    radius = min(max(h, SMALLEST), 2 * math.sqrt(P.d))
    rough = window(close_ladder(search_discs(P, metric), radius, radius), n, min(h, radius))
    found = window(second_look(P, metric, rough, SINGLE), n, min(h, radius))
    if not is_sound(P, metric, n, found):
        raise _refusal(f"h = {h:g} and n = {n:,}", "Raise h or lower n.")
    return float(found.risk)


def neighbour_risk(P: PlanarDistribution, n: int, k: int, metric: str = "euclidean") -> float:
    """The k-nearest-neighbour rule's excess risk under ``P``, averaged over all samples.

    At x the rule takes the majority of the ``k`` nearest of ``n`` labels, in the ``metric``
    "euclidean" or "chebyshev". Ties say +1. The cost does not grow with n. A ValueError says so
    if the answer would depend on neighbourhoods too small to be resolved.

    >>> from core import MarginDistribution
    >>> round(neighbour_risk(MarginDistribution(), n=2000, k=61), 3)
    0.002
    """
    check(P, metric)
    n = _checks.integer("n", n, 1, MAX_N)
    k = _checks.integer("k", k, 1, n)
    rough = neighbours(whole_ladder(P, metric), n, k)
    found = neighbours(second_look(P, metric, rough, SINGLE), n, k)
    if not is_sound(P, metric, n, found):
        raise _refusal(f"k = {k:,} and n = {n:,}", "Raise k or lower n.")
    return float(found.risk)


def check(P: PlanarDistribution, metric: str) -> None:
    check_planar(P)
    _checks.integer("d", P.d, 2, MAX_D)
    _checks.one_of("metric", metric, ("euclidean", "chebyshev"))


def second_look(P: PlanarDistribution, metric: str, rough: Outcome, care: Care) -> Ladder:
    """A ladder on new nodes, crowded where the search's nodes have found the mistakes."""
    nodes = search_discs(P, metric).nodes
    focus = focus_on(nodes, rough.costs.reshape(-1, len(nodes.weight)).sum(axis=0))
    room = 1.05 if rough.low < rough.high else 1
    return close_ladder(Discs(P, metric, care, focus), rough.low / room, rough.high * room)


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


def _refusal(setting: str, remedy: str) -> ValueError:
    return ValueError(f"The risk cannot be computed at {setting}: {TOO_FINE}. {remedy}")


def window(balls: Ladder, n: int, h: float, draft: bool = False) -> Outcome:
    rung = math.log(h / balls.first) / balls.step
    mass, lean = balls.at(rung)
    if draft and n >= 100:  # A window that holds nearly every point needs a longer sum.
        mass = np.minimum(mass, 1 - 17 / n)

    def vote(lean: Floats, rows: Any) -> Floats:
        batches = np.array_split(np.array([mass[rows], lean]), 1 + len(lean) // 8192, axis=1)
        return np.concatenate([chance_of_negative(n, *batch) for batch in batches])

    return _outcome(balls, np.full(len(mass), rung), lean, n * mass, vote)


def neighbours(balls: Ladder, n: int, k: int, draft: bool = False) -> Outcome:
    """Given the ball out to neighbour k + 1, the k labels in it are independent.

    That ball's mass has the law Beta(k + 1, n − k), over which Gauss–Hermite nodes average.
    """

    def vote(lean: Floats, _: object) -> Floats:
        if k % 2 and (k > 200 or draft):
            surprise = -np.log1p(-np.minimum(lean * lean, 1 - 1e-16))
            return ndtr(-np.sign(lean) * np.sqrt((k + 0.5) * surprise))
        return betainc(k // 2 + 1, (k + 1) // 2, np.clip((1 - lean) / 2, 0, 1))

    count = 1 if draft or k > 5000 or k == n else 3 if k > 12 else 7
    points, weights = np.polynomial.hermite_e.hermegauss(count)
    masses = betaincinv(k + 1, n - k, ndtr(points)) if count > 1 else [(k + 1) / (n + 1)]
    parts = [_outcome(balls, *balls.holding(mass), k, vote) for mass in masses]
    mean = Outcome._make(
        np.average(field, axis=0, weights=weights) for field in zip(*parts, strict=True)
    )
    return mean._replace(low=parts[0].low, high=parts[-1].high)


def _outcome(
    balls: Ladder,
    rung: Floats,
    lean: Floats,
    votes: Floats | int,
    vote: Callable[[Floats, Any], Floats],
) -> Outcome:
    """Sum the mistakes. ``vote`` gives the chance of −1 at these leans, for these nodes."""
    chance, doubt = vote(lean, slice(None)), 0.0
    radius = balls.first * np.exp(balls.step * rung)
    if (small := np.flatnonzero(radius < 5 * CELL)).size:
        # A vanishing ball leans as its centre does. What a ball's size adds to that comes from a
        # band about the boundary, which below the first rung narrows with the ball.
        point = vote(balls.signal[small], small)
        added = (chance[small] - point) * np.minimum(radius[small] / balls.first, 1) ** balls.band
        chance[small] = point + added
        error = np.minimum(_BLUR * CELL / radius[small], 0.7) ** 2
        doubt = float(np.abs(balls.weight[small] * added) @ error)
    negative = balls.weight < 0
    cost = np.abs(balls.weight * (chance - negative)) + 1e-150 * np.abs(balls.weight)
    risk = float(cost.sum())
    costly = radius[cost >= 1e-3 * risk / len(cost)]
    return Outcome(
        risk if risk > 1e-140 else 0.0,
        balls.first * math.exp(balls.step * (cost @ rung) / risk),
        float(np.abs(balls.weight) @ ((lean < 0) != negative)),
        doubt,
        float(np.sum(cost * votes) / risk),
        costly.min(),
        costly.max(),
        cost,
    )
