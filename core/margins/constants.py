"""The smallest constants with which a distribution meets the margin conditions of [BS]."""

import math
from functools import lru_cache

import numpy as np

from .. import _checks
from .._arrays import Floats
from ..distributions.margin import MarginDistribution, check_declared
from ..integrals import level_curves as geometry
from ..integrals.shells import Tail, distance_tail, shells
from ..rules.histogram.expected_risk import MAX_D
from ..theory.bounds import MarginConstants
from .profiles import margin_noise_tail, margin_tail

_LEVELS = np.append(np.geomspace(1e-5, 0.02, 8)[:-1], np.geomspace(0.02, 2, 56))
_NEAREST = 1e-7
"""Closer to the boundary than this, Δ has too few digits for a ratio."""


def margin_constants(P: MarginDistribution) -> MarginConstants:
    """c_ME, c_MNE, c_LC, c_UC, δ* and the boundary's measure for ``P``, to about one per cent."""
    check_declared(P, "margin_constants")
    _checks.integer("d", P.d, 2, MAX_D)
    return _measure(P)


@lru_cache(maxsize=256)
def _measure(P: MarginDistribution) -> MarginConstants:
    length = geometry.length(P.boundary)
    return MarginConstants(
        alpha=P.alpha,
        gamma=P.gamma,
        d=P.d,
        c_me=_tail_constant(margin_tail(P), P.alpha),
        c_mne=_tail_constant(margin_noise_tail(P), P.beta),
        c_lc=_control_constant(P, -1) if P.has_lower_control else math.inf,
        c_uc=_control_constant(P, 1),
        boundary_measure=length * 2 ** (P.d - 2),
        delta_star=_delta_star(P, length),
    )


def _tail_constant(tail: Tail, exponent: float) -> float:
    """The greatest tail(t)^(1/exponent)/t. It is often at a kink, so look closely near the best."""

    def ratios(levels: Floats) -> Floats:
        return np.exp(tail.log_below(levels) / exponent) / levels

    best = _LEVELS[np.argmax(ratios(_LEVELS))]
    return float(ratios(best * np.geomspace(1 / 1.09, 1.09, 17)).max())


def _control_constant(P: MarginDistribution, direction: int) -> float:
    """The greatest (|2η − 1|/Δ^γ)^direction: from the best few of many points, zoom in."""

    def score(x1: Floats, x2: Floats, distance: Floats) -> Floats:
        signal = np.abs(P.signal(x1, x2))
        log_ratio = np.log(signal + 1e-300) - P.gamma * np.log(np.maximum(distance, _NEAREST))
        return np.where(distance > _NEAREST, direction * log_ratio, -np.inf)

    pieces = shells(P.boundary)
    best = np.argmax(score(pieces.x1, pieces.x2, pieces.distance))
    corners = [(a, b) for a in (-1, 1) for b in (-1, 1)]
    spots = np.array([(pieces.x1[best], pieces.x2[best]), *corners, *(r.center for r in P.noise)])
    steps = np.mgrid[-1:1:9j, -1:1:9j].reshape(2, 1, -1)
    for reach in (0.04, 0.008, 0.0016):
        x1, x2 = np.clip(spots.T[:, :, None] + reach * steps, -1, 1)
        scores = score(x1, x2, geometry.sup_distance(P.boundary, x1, x2))
        winners = np.arange(len(spots)), scores.argmax(axis=1)
        spots = np.column_stack([x1[winners], x2[winners]])
    return float(np.exp(scores.max()))


def _delta_star(P: MarginDistribution, length: float) -> float:
    """The last δ before area(Δ ≤ δ) ≤ 4·length·δ first fails."""
    pieces = shells(P.boundary)
    area = pieces.weight(1)
    tube = np.exp(distance_tail(pieces, 4 * area / area.sum(), 1).log_below(_LEVELS))
    excess = tube / (4 * length * _LEVELS) - 1
    if excess.max() <= 0:
        return math.inf
    first = max(1, int(np.argmax(excess > 0)))
    return float(np.interp(0, excess[first - 1 : first + 1], _LEVELS[first - 1 : first + 1]))
