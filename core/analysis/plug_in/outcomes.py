"""The sum of a plug-in rule's mistakes over one set of nodes."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.special import betainc, betaincinv, ndtr

from ..._arrays import Floats
from ..majority import chance_of_negative
from .ladder import Ladder
from .sums import CELL, Pairs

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


def window(balls: Ladder, n: int, h: float, draft: bool = False) -> Outcome:
    rung = math.log(h / balls.first) / balls.step
    mass, lean = balls.at(rung)
    if draft and n >= 100:  # A window that holds nearly every point needs a longer sum.
        mass = np.minimum(mass, 1 - 17 / n)

    def vote(lean: Floats, rows: Any) -> Floats:
        pairs = mass[rows] + 1j * lean
        # Those longer sums are shared between windows that differ by next to nothing.
        full = n * (1 - pairs.real) < 16
        missing = np.round((1 - pairs.real[full]) * max(50 * n, 1e4)) / max(50 * n, 1e4)
        leans = np.round(lean[full] * (2000 * math.sqrt(n))) / (2000 * math.sqrt(n))
        shared, which = np.unique(1 - missing + 1j * leans, return_inverse=True)
        chance = np.empty(len(pairs))
        chance[~full], chance[full] = _chances(n, pairs[~full]), _chances(n, shared)[which]
        return chance

    return _outcome(balls, np.full(len(mass), rung), lean, n * mass, vote)


def _chances(n: int, pairs: Pairs) -> Floats:
    batches = np.array_split(np.array([pairs.real, pairs.imag]), 1 + len(pairs) // 8192, axis=1)
    return np.concatenate([chance_of_negative(n, *batch) for batch in batches])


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
    parts = [_outcome(balls, *balls.holding(mass, k), k, vote) for mass in masses]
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
