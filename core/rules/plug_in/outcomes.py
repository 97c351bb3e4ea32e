"""The sum of a plug-in rule's mistakes over one set of nodes."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from scipy.special import betainc, betaincinv, ndtr

from ..._arrays import Floats
from ...distributions.margin import MarginDistribution
from ...theory.majority import chance_of_negative
from .focus import Focus
from .ladder import Ladder
from .mixture import Balls
from .table import CELL, SMALLEST

Vote = Callable[[Floats, Any], Floats]
"""From leans, and the index of their balls, to the chance that the vote goes to −1."""

_BLUR = 0.22
"""The table gets what a ball of r cells adds to the risk wrong by a share of about (_BLUR/r)²."""

_BATCH = 8192


class Outcome(NamedTuple):
    """A risk, and how far to trust it.

    ``radius`` is the typical one where mistakes are made, and nearly all are made between ``low``
    and ``high``. ``approximation`` is the risk of the same balls with endless data. ``doubt`` is
    the error that the table may cause. ``votes`` is the typical number of labels in a ball, and
    ``costs`` has each ball's part of the risk. Adaptive quadrature adds its last ``focus``.
    """

    risk: float
    radius: float
    approximation: float
    doubt: float
    votes: float
    low: float
    high: float
    costs: Floats
    focus: Focus | None = None

    @property
    def resolved(self) -> bool:
        return self.doubt <= 0.005 * self.risk + 1e-300


def window(balls: Balls, n: int, h: float) -> Outcome:
    mass, lean = (one[None] for one in balls.at(h))
    vote = _window_vote(n, mass)
    return _outcome(balls, np.full(mass.shape, h), lean, n * mass, vote, np.ones(1))


def neighbours(balls: Balls, n: int, k: int) -> Outcome:
    """Given the ball out to neighbour k + 1, the k labels in it are independent.

    That ball's mass has the law Beta(k + 1, n − k), over which Gauss–Hermite nodes average.
    """

    def vote(lean: Floats, _: object) -> Floats:
        if k % 2 and k > 200:
            return _normal_vote(k, lean)
        return betainc(k // 2 + 1, (k + 1) // 2, np.clip((1 - lean) / 2, 0, 1))

    levels, shares = _hermite(1 if k > 5000 or k == n else 3 if k > 12 else 7)
    masses = betaincinv(k + 1, n - k, levels) if len(levels) > 1 else np.array([(k + 1) / (n + 1)])
    return _outcome(balls, *balls.holding(masses, k), k, vote, shares)


def scan_windows(balls: Ladder, n: int, hs: Floats) -> tuple[Floats, Floats]:
    """Each ball's radius, and roughly its part of the risk, with a row for each h."""
    mass, lean = np.stack([balls.at(h) for h in hs], axis=1)
    if n >= 100:  # A window that holds nearly every point would need a longer sum.
        mass = np.minimum(mass, 1 - 17 / n)
    radius = np.broadcast_to(hs[:, None], mass.shape)
    return radius, _costs(balls, radius, lean, _window_vote(n, mass))[0]


def scan_neighbours(balls: Ladder, n: int, ks: Floats) -> tuple[Floats, Floats]:
    """Each ball's radius, and roughly its part of the risk, with a row for each odd k."""
    radius, lean = balls.holding((ks + 1) / (n + 1), 1)
    k = np.broadcast_to(ks[:, None], lean.shape)
    return radius, _costs(balls, radius, lean, lambda lean, at: _normal_vote(k[at], lean))[0]


@cache
def _hermite(count: int) -> tuple[Floats, Floats]:
    """Levels of a law at which to take its quantiles, and their shares in a mean."""
    points, weights = np.polynomial.hermite_e.hermegauss(count)
    return ndtr(points), weights / weights.sum()


def _normal_vote(k: Floats | int, lean: Floats) -> Floats:
    surprise = -np.log1p(-np.minimum(lean * lean, 1 - 1e-16))
    return ndtr(-np.sign(lean) * np.sqrt((k + 0.5) * surprise))


def _window_vote(n: int, masses: Floats) -> Vote:
    def vote(lean: Floats, at: Any) -> Floats:
        mass, chance = masses[at], np.empty(lean.shape)
        full = n * (1 - mass) < 16
        chance[~full] = chance_of_negative(n, mass[~full], lean[~full])
        if full.any():  # Their longer sums are shared by windows that differ by next to nothing.
            missing = np.round((1 - mass[full]) * max(50 * n, 1e4)) / max(50 * n, 1e4)
            leans = np.round(lean[full] * (2000 * math.sqrt(n))) / (2000 * math.sqrt(n))
            shared, which = np.unique(1 - missing + 1j * leans, return_inverse=True)
            batches = np.array_split(shared, 1 + len(shared) // _BATCH)
            chances = [chance_of_negative(n, batch.real, batch.imag) for batch in batches]
            chance[full] = np.concatenate(chances)[which]
        return chance

    return vote


def _costs(balls: Balls, radius: Floats, lean: Floats, vote: Vote) -> tuple[Floats, Floats]:
    """Each ball's part of the risk, and of the table's error, in rows like those of ``lean``."""
    chance, doubt = vote(lean, ...), np.zeros(lean.shape)
    if (small := np.nonzero(radius < 5 * CELL))[0].size:
        # A vanishing ball leans as its centre does. What a ball's size adds to that comes from a
        # band about the boundary, which narrows with a ball that is too small to be measured.
        band = min(balls.P.alpha, 1) if isinstance(balls.P, MarginDistribution) else 1
        point = vote(balls.signal[small[1]], small)
        added = (chance[small] - point) * np.minimum(radius[small] / SMALLEST, 1) ** band
        chance[small] = point + added
        doubt[small] = np.abs(added) * np.minimum(_BLUR * CELL / radius[small], 0.7) ** 2
    size = np.abs(balls.weight)
    return size * (np.abs(chance - (balls.weight < 0)) + 1e-150), size * doubt


def radii_of_mistakes(radius: Floats, cost: Floats) -> tuple[float, float]:
    """The least and the greatest radius of the balls that bear all but 0.1% of the cost."""
    costly = radius[cost >= 1e-3 * cost.mean()]
    return float(costly.min()), float(costly.max())


def _outcome(
    balls: Balls, radius: Floats, lean: Floats, votes: Floats | int, vote: Vote, shares: Floats
) -> Outcome:
    """The mean over the rows of ``radius`` and ``lean``, which have these ``shares``."""
    cost, doubt = _costs(balls, radius, lean, vote)
    cost *= shares[:, None]
    risk, wrong = float(cost.sum()), (lean < 0) != (balls.weight < 0)
    return Outcome(
        risk if risk > 1e-140 else 0.0,
        math.exp(np.sum(cost * np.log(radius)) / risk),
        float(shares @ (wrong * np.abs(balls.weight)).sum(axis=1)),
        float(shares @ doubt.sum(axis=1)),
        float(np.sum(cost * votes) / risk),
        *radii_of_mistakes(radius, cost),
        cost.sum(axis=0),
    )
