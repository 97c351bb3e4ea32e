"""The margin conditions of [BS] as curves, measured from a distribution."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from .. import _checks
from .._arrays import Floats
from .._slopes import fit_line
from ..distributions.margin import MarginDistribution, check_declared, signal_at
from ..distributions.noise import damping
from ..integrals.shells import Tail, distance_tail, shells, signal_tail

_BANDS = 12
"""Bands of the control profile for each factor e in Δ."""


@dataclass(frozen=True, eq=False)
class Profile:
    """A tail on log-log axes, with its slope at the small end beside the declared exponent.

    ``kind`` says which tail, and ``table`` has the columns level and log10_mass. An infinite slope
    means that there is no mass below some level; for q that level is ``gap``, the least |2η − 1|,
    which is 0 otherwise. ``measured`` and ``declared`` are both None where q has no formula.
    ``caveat`` says why they differ, if close critical centres are the cause.
    """

    kind: str
    table: pd.DataFrame
    measured: float | None
    declared: float | None
    gap: float = 0.0
    caveat: str = ""


def margin_tail(P: MarginDistribution) -> Tail:
    """P_X(Δ < t)."""
    pieces = shells(P.boundary)
    mass = pieces.weight(P.alpha)
    return distance_tail(pieces, mass / mass.sum(), P.alpha)


def margin_noise_tail(P: MarginDistribution) -> Tail:
    """∫ over {Δ < t} of |2η − 1| dP_X."""
    pieces = shells(P.boundary)
    rising = pieces.weight(P.beta, high=P.width) / P.width**P.gamma
    mass = (rising + pieces.weight(P.alpha, low=P.width)) * damping(P.noise, pieces.x1, pieces.x2)
    power = np.where(np.abs(pieces.g) < P.width, P.beta, P.alpha)
    return distance_tail(pieces, mass * sum(P.totals) / mass.sum(), power)


def margin_profile(P: MarginDistribution, kind: str = "margin") -> Profile:
    """Measure an exponent of ``P``. ``kind`` is "margin" (α), "margin_noise" (β) or "noise" (q)."""
    check_declared(P, "margin_profile")
    _checks.one_of("kind", kind, ("margin", "margin_noise", "noise"))
    if kind == "noise":
        tail, declared = signal_tail(P), P.q
        decades = _decades_to_settle(tail) if P.critical_regions else 6 * max(1, P.gamma)
    elif kind == "margin":
        tail, declared, decades = margin_tail(P), P.alpha, 5
    else:
        tail, declared, decades = margin_noise_tail(P), P.beta, 5
    top = 1.0 if kind == "noise" else 2.0
    levels = np.union1d(np.geomspace(10.0**-decades, top, 49), np.geomspace(0.02, top, 24))
    gap = _least_signal(P, tail) if kind == "noise" and declared == np.inf else 0.0
    if gap:
        levels = np.linspace(gap, max(1, 1.01 * gap), 41)[1:]
    logs = tail.log_below(levels) / np.log(10)
    table = pd.DataFrame({"level": levels, "log10_mass": logs})[np.isfinite(logs)]
    if gap or np.isinf(logs[0]):
        measured = np.inf
    else:
        measured = float(fit_line(np.log10(levels[[0, 8]]), logs[[0, 8]]).slope)
    rows = table.reset_index(drop=True)
    if declared is None:
        return Profile(kind, rows, None, None)
    merged = kind == "noise" and measured < 0.95 * declared and _act_as_one(P, levels[8])
    caveat = "critical centres lie so close together that they act as one flatter region here"
    return Profile(kind, rows, measured, declared, gap, caveat if merged else "")


def _act_as_one(P: MarginDistribution, level: float) -> bool:
    """Whether |2η − 1| is below this level even midway between two critical centres."""
    pairs = combinations((region.center for region in P.critical_regions), 2)
    x1, x2 = np.array([np.mean(pair, axis=0) for pair in pairs]).reshape(-1, 2).T
    return bool((np.abs(P.signal(x1, x2)) < level).any())


def _least_signal(P: MarginDistribution, tail: Tail) -> float:
    """Where η jumps. The dips are at the centres of regions, or between those that overlap."""
    x1, x2 = np.array([(1.0, 1.0), *(region.center for region in P.noise)]).T
    return float(min(P.contrast * damping(P.noise, x1, x2).min(), tail.low[tail.mass > 0].min()))


def _decades_to_settle(tail: Tail) -> float:
    """How far down the slope stops changing.

    It is too steep until sources of noise with like exponents have parted. It is too gentle while
    critical regions with close centres act as one, whose flatness is the sum of theirs.
    """
    options = np.array([24.0, 48, 96, 192, 288])
    levels = 10 ** -np.concatenate([options, options * 5 / 6])
    low, high = tail.log_below(levels).reshape(2, -1)
    if np.isinf(low[-1]) or low[-1] == high[-1]:  # No mass, or only what has underflowed to 0.
        return float(options[0])
    slopes = (high - low) / options
    settled = np.isclose(slopes, slopes[-1], rtol=0.005, atol=0)
    return float(options[np.argmax(np.logical_and.accumulate(settled[::-1])[::-1])])


def control_profile(P: MarginDistribution) -> pd.DataFrame:
    """The least and greatest |2η − 1| at each distance: columns distance, least and greatest.

    Each piece of the square counts in every narrow band of Δ that it reaches, with the value that
    it has at the band's middle.
    """
    check_declared(P, "control_profile")
    pieces = shells(P.boundary)
    centres = np.array([region.center for region in P.noise]).reshape(-1, 2)
    x1, x2 = np.append(pieces.x1, centres[:, 0]), np.append(pieces.x2, centres[:, 1])
    distance = np.append(pieces.distance, _distances(P, centres))
    ends = np.pad([pieces.inner, pieces.outer] / np.abs(pieces.g), ((0, 0), (0, len(centres))))
    ends[:, len(pieces.g) :] = 1
    shown = distance > 1e-3
    x1, x2, distance = x1[shown], x2[shown], distance[shown]
    first, last = np.round(np.log(distance * ends[:, shown]) * _BANDS)
    bands = first + np.arange(np.max(last - first) + 1)[:, None]
    middle = np.exp(np.minimum(bands, last) / _BANDS)
    offset = P.boundary.g(x1, x2) * middle / distance
    signal = np.abs(signal_at(P, offset, x1, x2))
    points = pd.DataFrame({"distance": middle.ravel(), "signal": signal.ravel()})
    table = points.groupby("distance")["signal"].agg(least="min", greatest="max").reset_index()
    return table[table["distance"] > 1.25e-3].reset_index(drop=True)  # Lower bands are part full.


def _distances(P: MarginDistribution, planar: Floats) -> Floats:
    if not len(planar):
        return np.empty(0)
    return P.distance(np.pad(planar, ((0, 0), (0, P.d - 2))))
