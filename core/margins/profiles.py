"""The margin conditions of [BS] as curves, computed from a distribution of the margin family.

A tail is evaluated in closed form on the pieces of `shells`, and in logarithms, so it can be
followed far below the smallest float. Its exponent is measured as the slope of the secant over the
lowest sixth of its range on log-log axes. No tolerance is enforced, except that near a critical
centre the range is extended until the slope has converged to 0.5%.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from .. import _checks
from .._arrays import Floats
from .._slopes import fit_line
from ..distributions.base import Distribution
from ..distributions.margin import MarginDistribution, as_margin_distribution
from ..integrals.shells import Tail, noise_tail, shells
from .tails import margin_noise_tail, margin_tail

_EXPONENT_NAMES = {"margin": "alpha", "margin_noise": "beta", "noise": "q"}
"""The kinds of profile, and the exponent that each one measures."""

_DISTANCE_DECADES = 5
_SIGNAL_DECADES = 6
"""Tails in Δ start at 10⁻⁵. The tail in |2η − 1| starts at 10⁻⁶, or at 10^(−6γ) for γ > 1, since
|2η − 1| falls like Δ^γ. Both are empirical: low enough for the leading power to dominate."""

_CRITICAL_DECADES = np.array([24.0, 48, 96, 192, 288])
"""The ranges that are tried near a critical centre. The last is near the smallest float."""

_SLOPE_RTOL = 0.005
"""A slope has converged if it is relatively this close to the slope in the lowest range."""

_LEVEL_STEPS = 48
_SLOPE_STEPS = 8
"""The range is divided into 48 geometric steps, and the slope is read over the lowest 8."""

_LOW_SLOPE_RATIO = 0.95
"""A measured q below this share of the declared one is checked for merged critical regions."""

_BANDS_PER_E_FOLD = 12
"""The control profile has this many bands of Δ for each factor e, so a band is 9% wide."""

_SMALLEST_PIECE_DISTANCE = 1e-3
_SMALLEST_BAND_DISTANCE = 1.25e-3
"""The control profile leaves out closer pieces, and so also the lowest bands, which lack some."""


@dataclass(frozen=True, eq=False)
class Profile:
    """The result of `margin_profile`: a tail on log-log axes, and its slope at the small end.

    Attributes
    ----------
    kind : "margin", "margin_noise" or "noise".
    table : the tail, in the columns level and log10_mass.
    measured : the slope. It is infinite if there is no mass below some level.
    declared : the distribution's own exponent. It and ``measured`` are None if q has no formula.
    gap : the least |2η − 1| if q is infinite, and otherwise 0.
    caveat : why the two exponents differ, if close critical centres are the cause.
    """

    kind: str
    table: pd.DataFrame
    measured: float | None
    declared: float | None
    gap: float = 0.0
    caveat: str = ""

    def __repr__(self) -> str:
        name = _EXPONENT_NAMES[self.kind]
        finding = f"{name} has no formula"
        if self.declared is not None:
            finding = f"{name} measured {self.measured:.3g}, declared {self.declared:.3g}"
        if self.gap:
            finding += f", gap {self.gap:.3g}"
        if self.caveat:
            finding += f" ({self.caveat})"
        return f"<Profile {self.kind!r}: {finding}; table of {len(self.table)} levels>"


def margin_profile(P: Distribution, kind: str = "margin") -> Profile:
    """Measure one exponent of a distribution, as the slope of the tail that defines it.

    Parameters
    ----------
    P : a distribution of the margin family.
    kind : "margin" for α, from P_X(Δ < t). "margin_noise" for β, from the integral of |2η − 1| over
        {Δ < t}. "noise" for q, from P_X(|2η − 1| < t).

    Returns
    -------
    A `Profile`.

    Examples
    --------
    >>> round(margin_profile(MarginDistribution(alpha=2)).measured, 2)
    2.0
    """
    P = as_margin_distribution(P, needed_by="margin_profile")
    _checks.one_of("kind", kind, _EXPONENT_NAMES)
    if kind == "noise":
        return _noise_profile(P)
    if kind == "margin":
        tail, declared = margin_tail(P), P.alpha
    else:
        tail, declared = margin_noise_tail(P), P.beta
    table, slope = _tabulate(tail, _levels(_DISTANCE_DECADES, highest=2.0))
    return Profile(kind=kind, table=table, measured=slope, declared=declared)


def _noise_profile(P: MarginDistribution) -> Profile:
    tail = noise_tail(P.level_set)
    declared = P.q
    gap = _least_signal(P, tail) if declared == np.inf else 0.0
    if gap:  # Nothing lies below the gap, so draw the tail from there up to 1.
        # The range is at least 1% wide, so that there is something to draw even if the gap is 1.
        levels = np.linspace(gap, max(1, 1.01 * gap), num=41)[1:]
        table, _ = _tabulate(tail, levels)
        return Profile(kind="noise", table=table, measured=np.inf, declared=declared, gap=gap)

    if P.critical_regions:
        decades = _decades_until_converged(tail)
    else:
        decades = _SIGNAL_DECADES * max(1, P.gamma)
    levels = _levels(decades, highest=1.0)
    table, slope = _tabulate(tail, levels)
    if declared is None:
        return Profile(kind="noise", table=table, measured=None, declared=None)
    caveat = ""
    if slope < _LOW_SLOPE_RATIO * declared and _critical_regions_merge(P, levels[_SLOPE_STEPS]):
        caveat = "critical centres lie so close together that they act as one flatter region here"
    return Profile(kind="noise", table=table, measured=slope, declared=declared, caveat=caveat)


def _levels(decades: float, highest: float) -> Floats:
    """A geometric grid from 10^−decades up, with more points near the top, where a tail bends."""
    whole_range = np.geomspace(10.0**-decades, highest, num=_LEVEL_STEPS + 1)
    return np.union1d(whole_range, np.geomspace(0.02, highest, num=24))


def _tabulate(tail: Tail, levels: Floats) -> tuple[pd.DataFrame, float]:
    """The tail at those rising levels where it is positive, and its slope at the small end."""
    log10_mass = tail.log_below(levels) / np.log(10)
    table = pd.DataFrame({"level": levels, "log10_mass": log10_mass})
    table = table[np.isfinite(log10_mass)].reset_index(drop=True)
    if np.isinf(log10_mass[0]):
        return table, np.inf
    ends = [0, _SLOPE_STEPS]
    return table, float(fit_line(np.log10(levels[ends]), log10_mass[ends]).slope)


def _critical_regions_merge(P: MarginDistribution, level: float) -> bool:
    """Whether |2η − 1| is below this level even midway between some two critical centres."""
    pairs = combinations((region.center for region in P.critical_regions), r=2)
    x1, x2 = np.array([np.mean(pair, axis=0) for pair in pairs]).reshape(-1, 2).T
    return bool((np.abs(P.signal(x1, x2)) < level).any())


def _least_signal(P: MarginDistribution, tail: Tail) -> float:
    """The least |2η − 1|, for an η that jumps at the boundary.

    It lies at the centre of a noise region, or between regions that overlap, where the pieces of
    the tail find it. A corner of the square is tried too, so that there is always a candidate.
    """
    x1, x2 = np.array([(1.0, 1.0), *(region.center for region in P.noise)]).T
    at_centres = P.contrast * P.level_set.noise_factor(x1, x2).min()
    in_pieces = tail.low[tail.mass > 0].min()  # ``low`` is the least |2η − 1| in each piece.
    return float(min(at_centres, in_pieces))


def _decades_until_converged(tail: Tail) -> float:
    """The first of `_CRITICAL_DECADES` from which on the tail's slope no longer changes.

    The slope is too steep while sources of noise with similar exponents all contribute. It is too
    gentle while critical regions with close centres act as one. Their factors then multiply, so the
    powers with which |2η − 1| vanishes there (``flatness``) add up.
    """
    upper_decades = _CRITICAL_DECADES * (_LEVEL_STEPS - _SLOPE_STEPS) / _LEVEL_STEPS
    levels = 10 ** -np.concatenate([_CRITICAL_DECADES, upper_decades])
    log_lower, log_upper = tail.log_below(levels).reshape(2, -1)
    if np.isinf(log_lower[-1]) or log_lower[-1] == log_upper[-1]:
        return float(_CRITICAL_DECADES[0])  # No mass is that low, except where η underflows to ½.
    slopes = (log_upper - log_lower) / _CRITICAL_DECADES  # Up to a common factor.
    agrees = np.isclose(slopes, slopes[-1], rtol=_SLOPE_RTOL, atol=0)
    agrees_from_here_on = np.logical_and.accumulate(agrees[::-1])[::-1]
    return float(_CRITICAL_DECADES[np.argmax(agrees_from_here_on)])


def control_profile(P: Distribution) -> pd.DataFrame:
    """The least and greatest |2η − 1| at each distance Δ, which lower and upper control bound.

    Each piece of the square, and each centre of a noise region, counts in every narrow band of Δ
    that it reaches, with the value that it would have at the middle of the band.

    Parameters
    ----------
    P : a distribution of the margin family.

    Returns
    -------
    A DataFrame with a row for each band, and the columns distance, least and greatest.
    """
    P = as_margin_distribution(P, needed_by="control_profile")
    pieces = shells(P.boundary)
    centres = np.array([region.center for region in P.noise]).reshape(-1, 2)
    x1 = np.append(pieces.x1, centres[:, 0])
    x2 = np.append(pieces.x2, centres[:, 1])
    distance = np.append(pieces.distance, _distances(P, centres))
    # In a piece, |g| runs from inner to outer, and Δ is proportional to it. That gives the least
    # and greatest Δ in each piece, as multiples of Δ at its point. A centre has no width.
    piece_extent = np.array([pieces.inner, pieces.outer]) / np.abs(pieces.g)
    extent = np.hstack([piece_extent, np.ones((2, len(centres)))])

    kept = distance > _SMALLEST_PIECE_DISTANCE
    x1, x2, distance, extent = x1[kept], x2[kept], distance[kept], extent[:, kept]
    first_band, last_band = np.round(np.log(distance * extent) * _BANDS_PER_E_FOLD)
    # A column for each piece. One that reaches fewer bands than the others repeats its last.
    band_offsets = np.arange(np.max(last_band - first_band) + 1)[:, None]
    bands = np.minimum(first_band + band_offsets, last_band)
    band_distance = np.exp(bands / _BANDS_PER_E_FOLD)
    g_at_band = P.boundary.g(x1, x2) * band_distance / distance
    signal = np.abs(P.level_set.signal_at(g_at_band, x1, x2))

    points = pd.DataFrame({"distance": band_distance.ravel(), "signal": signal.ravel()})
    table = points.groupby("distance")["signal"].agg(least="min", greatest="max").reset_index()
    return table[table["distance"] > _SMALLEST_BAND_DISTANCE].reset_index(drop=True)


def _distances(P: MarginDistribution, planar_points: Floats) -> Floats:
    """Δ at points of shape (m, 2), where m may be 0."""
    if not len(planar_points):
        return np.empty(0)
    further_axes = np.zeros((len(planar_points), P.d - 2))
    return P.distance(np.hstack([planar_points, further_axes]))
